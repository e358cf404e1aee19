/* Each rank wants to pass its number to the right. None of them ever does. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, size, heard;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int left = (rank + size - 1) % size, right = (rank + 1) % size;

    MPI_Recv(&heard, 1, MPI_INT, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(&rank, 1, MPI_INT, right, 0, MPI_COMM_WORLD);
    printf("rank %d heard from rank %d\n", rank, heard);

    MPI_Finalize();
    return 0;
}
