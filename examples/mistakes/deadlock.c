/* Each rank receives before it sends, so neither ever gets to its send.
 *
 *     wasmpi check -n 2 deadlock.c
 */
#include <mpi.h>

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int other = 1 - rank, value;
    MPI_Recv(&value, 1, MPI_INT, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* ! */
    MPI_Send(&rank, 1, MPI_INT, other, 0, MPI_COMM_WORLD);

    MPI_Finalize();
    return 0;
}
