/* Two ranks put into the same cell in one epoch.
 *
 *     wasmpi check -n 3 window-conflict.c
 */
#include <mpi.h>

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int cell = 0;
    MPI_Win window;
    MPI_Win_create(&cell, sizeof cell, sizeof cell, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    if (rank > 0) MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, window); /* ! */
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);

    MPI_Finalize();
    return 0;
}
