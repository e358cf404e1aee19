/* Does what its argument says, to see how the page copes. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void pass_around(int rank, int size, int rounds) {
    for (int round = 0, heard; round != rounds; round++)
        MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % size, 0, &heard, 1, MPI_INT,
                     (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void cancel_a_send(void) {
    MPI_Request request;
    MPI_Issend("x", 1, MPI_CHAR, 1, 7, MPI_COMM_WORLD, &request);
    usleep(10);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const char *what = argc > 1 ? argv[1] : "";

    if (!strcmp(what, "spin"))
        for (volatile int forever = 1; forever;) {}
    if (!strcmp(what, "shout"))
        for (;;) puts("more");
    if (!strcmp(what, "talk")) pass_around(rank, size, atoi(argv[2]));
    if (!strcmp(what, "cancel") && rank == 0) cancel_a_send();
    if (!strcmp(what, "trap") && rank == 1) abort();
    if (!strcmp(what, "echo"))
        for (int word = 2; word < argc; word++) printf("%d says [%s]\n", rank, argv[word]);

    MPI_Finalize();
    return 0;
}
