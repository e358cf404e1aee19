/* The last rank sends to a neighbour that does not exist.
 *
 *     wasmpi check -n 3 invalid-call.c
 */
#include <mpi.h>

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int value = rank;
    if (rank > 0) MPI_Recv(&value, 1, MPI_INT, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(&value, 1, MPI_INT, rank + 1, 0, MPI_COMM_WORLD); /* ! */

    MPI_Finalize();
    return 0;
}
