/* Rank 0 sends a short message and a long one. Rank 1 is late for both. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

enum { SHORT = 100, LONG = 50000, LATE_MICROSECONDS = 20 };
static char buffer[LONG];

static void transfer(int rank, int bytes) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        double start = MPI_Wtime();
        MPI_Send(buffer, bytes, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
        double seconds = MPI_Wtime() - start;
        printf("sending %d bytes took %.1f microseconds\n", bytes, seconds * 1e6);
    } else if (rank == 1) {
        usleep(LATE_MICROSECONDS); /* Stands for other work. */
        MPI_Recv(buffer, bytes, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    transfer(rank, SHORT);
    transfer(rank, LONG);

    MPI_Finalize();
    return 0;
}
