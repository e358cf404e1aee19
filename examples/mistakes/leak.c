/* Each step makes a communicator, and none frees it.
 *
 *     wasmpi check -n 2 leak.c
 */
#include <mpi.h>

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    for (int step = 0; step < 10; step++) {
        MPI_Comm half;
        MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half); /* ! */
        MPI_Barrier(half);
    }

    MPI_Finalize();
    return 0;
}
