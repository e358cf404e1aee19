/* Only the root has the array, but every rank fills it in.
 *
 *     wasmpi check -n 2 null-pointer.c
 */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int *values = rank == 0 ? malloc(2 * sizeof *values) : NULL, own;
    for (int i = 0; i < 2; i++) values[i] = i; /* ! */
    MPI_Scatter(values, 1, MPI_INT, &own, 1, MPI_INT, 0, MPI_COMM_WORLD);
    free(values);

    MPI_Finalize();
    return 0;
}
