/* Rank 0 cancels its receives after as many microseconds as the argument says. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int patience = argc > 1 ? atoi(argv[1]) : 30;

    if (rank == 0) {
        int answers[size];
        MPI_Request requests[size];
        for (int from = 1; from < size; from++)
            MPI_Irecv(&answers[from], 1, MPI_INT, from, 0, MPI_COMM_WORLD, &requests[from]);

        usleep(patience);
        for (int from = 1; from < size; from++) MPI_Cancel(&requests[from]);

        for (int from = 1; from < size; from++) {
            int cancelled;
            MPI_Status status;
            MPI_Wait(&requests[from], &status);
            MPI_Test_cancelled(&status, &cancelled);
            printf("receive from rank %d: %s\n", from, cancelled ? "cancelled" : "already matched");
            /* The message comes all the same, and something must receive it. */
            if (cancelled) MPI_Recv(&answers[from], 1, MPI_INT, from, 0, MPI_COMM_WORLD, &status);
        }
    } else {
        usleep(20 * rank); /* Higher ranks think for longer. */
        MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }

    MPI_Finalize();
    return 0;
}
