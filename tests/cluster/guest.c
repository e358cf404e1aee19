/* Scenarios that only mean something across machines. */
#include "../sandbox/scenario.h"
#include <unistd.h>

enum { COUNT = 1 << 20 };

static void whereabouts(void) {
    char name[MPI_MAX_PROCESSOR_NAME];
    int length;
    MPI_Get_processor_name(name, &length);
    printf("rank %d of %d on %s\n", rank, size, name);
}

/* More than a pipe holds, in lines of many lengths, each written in two pieces. */
static void chatter(void) {
    static char piece[10000];
    memset(piece, 'a' + rank, sizeof piece);
    for (int line = 0; line < number(0); line++) {
        FILE *stream = line % 2 ? stderr : stdout;
        fprintf(stream, "%d %d ", rank, line);
        fflush(stream);
        fprintf(stream, "%.*s\n", line * 50, piece);
    }
}

static void pass_round(int *values) {
    MPI_Sendrecv_replace(values, COUNT, MPI_INT, (rank + 1) % size, 0, (rank + size - 1) % size, 0,
                         WORLD, MPI_STATUS_IGNORE);
}

/* Each rank sends 4 MiB to the next. */
static void bulk(void) {
    int *values = counting_from(rank, COUNT);
    pass_round(values);
    CHECK(counts_from((rank + size - 1) % size, values, COUNT));
}

static void endless_traffic(void) {
    int *values = counting_from(rank, COUNT);
    pass_round(values);
    MPI_Barrier(WORLD);
    if (rank == size - 1) whereabouts(), fflush(stdout);
    for (;;) pass_round(values);
}

/* All others wait for the last rank, which says nothing for some seconds. That is no deadlock. */
static void long_silence(void) {
    if (rank == size - 1) sleep(number(0));
    MPI_Barrier(WORLD);
}

SCENARIOS(SCENARIO(whereabouts), SCENARIO(chatter), SCENARIO(bulk), SCENARIO(endless_traffic),
          SCENARIO(long_silence))
