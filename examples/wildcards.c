/* Every other rank sends two letters to rank 0, which takes them as they come. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    if (rank == 0) {
        for (int i = 0; i < 2 * (size - 1); i++) {
            char letter;
            MPI_Status status;
            MPI_Recv(&letter, 1, MPI_CHAR, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
            printf("%c from rank %d, with tag %d\n", letter, status.MPI_SOURCE, status.MPI_TAG);
        }
    } else {
        MPI_Send("A", 1, MPI_CHAR, 0, 1, MPI_COMM_WORLD);
        MPI_Send("B", 1, MPI_CHAR, 0, 2, MPI_COMM_WORLD);
    }

    MPI_Finalize();
    return 0;
}
