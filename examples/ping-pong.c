/* Ranks 0 and 1 time a message that goes back and forth. The argument is its size in bytes. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUND_TRIPS = 4, TAG = 0 };

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int bytes = argc > 1 ? atoi(argv[1]) : 8;
    char *ball = calloc(bytes, 1);

    MPI_Barrier(MPI_COMM_WORLD); /* Start the clock when both are ready. */
    double start = MPI_Wtime();
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
        if (rank == 0) {
            MPI_Send(ball, bytes, MPI_CHAR, 1, TAG, MPI_COMM_WORLD);
            MPI_Recv(ball, bytes, MPI_CHAR, 1, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else if (rank == 1) {
            MPI_Recv(ball, bytes, MPI_CHAR, 0, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Send(ball, bytes, MPI_CHAR, 0, TAG, MPI_COMM_WORLD);
        }
    }
    double one_way = (MPI_Wtime() - start) / (2 * ROUND_TRIPS);
    if (rank == 0) printf("%d bytes take %.1f microseconds one way\n", bytes, one_way * 1e6);

    free(ball);
    MPI_Finalize();
    return 0;
}
