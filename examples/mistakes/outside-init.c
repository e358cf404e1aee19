/* The rank is asked for before MPI has started.
 *
 *     wasmpi check -n 2 outside-init.c
 */
#include <mpi.h>

int main(int argc, char **argv) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank); /* ! */
    MPI_Init(&argc, &argv);

    MPI_Finalize();
    return 0;
}
