/* A ready send is made while its receiver is still busy.
 *
 *     wasmpi check -n 2 ready-send.c
 */
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int value = 42;
    if (rank == 0) {
        MPI_Rsend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD); /* ! */
    } else {
        usleep(1000);
        MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* ! */
    }

    MPI_Finalize();
    return 0;
}
