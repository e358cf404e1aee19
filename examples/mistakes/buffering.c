/* Each rank sends before it receives. That works only while MPI buffers the message.
 *
 *     wasmpi check -n 2 buffering.c
 */
#include <mpi.h>

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int other = 1 - rank, value;
    MPI_Send(&rank, 1, MPI_INT, other, 0, MPI_COMM_WORLD); /* ! */
    MPI_Recv(&value, 1, MPI_INT, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);

    MPI_Finalize();
    return 0;
}
