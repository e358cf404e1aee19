/* Only the root calls the broadcast. The others must call it too: that is how they receive.
 *
 *     wasmpi check -n 2 collective-mismatch.c
 */
#include <mpi.h>

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int value = 42;
    if (rank == 0) MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD); /* ! */
    MPI_Barrier(MPI_COMM_WORLD);                                     /* ! */

    MPI_Finalize();
    return 0;
}
