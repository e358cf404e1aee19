/* Takes more and more of something. */
#include "scenario.h"
#include <unistd.h>
#include <wasi/api.h>

static void *volatile kept;

/* Touches that many MiB, and keeps them for that many milliseconds. */
static void touch(void) {
    for (int mebibytes = number(0); mebibytes > 0; mebibytes--) {
        kept = malloc(1 << 20);
        memset(kept, 1, 1 << 20);
    }
    usleep(1000 * number(1));
}

static void reserve(void) {
    kept = malloc((size_t)number(0) << 20);
    CHECK(kept != NULL);
    usleep(100000);
}

static void exhaust(void) {
    do kept = malloc(256 << 20);
    while (kept);
    abort();
}

static volatile int depth;

__attribute__((noinline)) static void descend(void) {
    if (++depth < 200000) descend();
    else sleep(1000);
    depth--;
}

static void handles(void) {
    for (MPI_Datatype type;;) MPI_Type_contiguous(2, MPI_INT, &type);
}

static void queued_messages(void) {
    static char bytes[1 << 16];
    if (rank == 1) spin();
    for (MPI_Request request;;) {
        MPI_Isend(bytes, sizeof bytes, MPI_BYTE, 1, 0, WORLD, &request);
        MPI_Request_free(&request);
    }
}

static void deep_datatype(void) {
    for (MPI_Datatype type = MPI_INT;;) MPI_Type_dup(type, &type);
}

static void long_array(void) {
    MPI_Datatype type;
    int count = 100 << 20, *zeros = malloc(count * sizeof *zeros);
    MPI_Type_create_indexed_block(count, 1, zeros, MPI_INT, &type);
}

static void large_datatypes(void) {
    enum { BLOCKS = 1 << 16 };
    int *places = malloc(BLOCKS * sizeof *places);
    for (int i = 0; i < BLOCKS; i++) places[i] = 3 * i + rand() % 2;
    for (MPI_Datatype type;;) MPI_Type_create_indexed_block(BLOCKS, 1, places, MPI_INT, &type);
}

static void fail_again(MPI_Comm *comm, int *code, ...) { MPI_Comm_call_errhandler(*comm, *code); }

static void nested_callbacks(void) {
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(fail_again, &handler);
    MPI_Comm_set_errhandler(WORLD, handler);
    MPI_Comm_call_errhandler(WORLD, MPI_ERR_OTHER);
}

/* A single call with 2^58 bytes to move, in blocks that all lie on top of each other. */
static void endless_call(void) {
    static char from[8], to[8];
    MPI_Datatype pile, piles;
    MPI_Type_create_hvector(1 << 29, 1, 0, MPI_BYTE, &pile);
    MPI_Type_create_hvector(1 << 29, 1, 0, pile, &piles);
    MPI_Type_commit(&piles);
    MPI_Sendrecv(from, 1, piles, 0, 0, to, 1, piles, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
}

static void endless_randomness(void) {
    for (kept = malloc(64 << 20);;) CHECK(__wasi_random_get(kept, 64 << 20) == 0);
}

SCENARIOS(SCENARIO(touch), SCENARIO(reserve), SCENARIO(exhaust), SCENARIO(descend),
          SCENARIO(handles), SCENARIO(queued_messages), SCENARIO(deep_datatype),
          SCENARIO(long_array), SCENARIO(large_datatypes), SCENARIO(nested_callbacks),
          SCENARIO(endless_call), SCENARIO(endless_randomness))
