/* The receiver forgets the zero that ends a string.
 *
 *     wasmpi check -n 2 truncation.c
 */
#include <mpi.h>

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    char text[] = "hello";
    if (rank == 0) {
        MPI_Send(text, sizeof text, MPI_CHAR, 1, 0, MPI_COMM_WORLD); /* ! */
    } else {
        MPI_Recv(text, 5, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* ! */
    }

    MPI_Finalize();
    return 0;
}
