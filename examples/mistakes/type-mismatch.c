/* An int is sent and a float received. MPI copies the bytes and converts nothing.
 *
 *     wasmpi check -n 2 type-mismatch.c
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int sent = 42;
    float received;
    if (rank == 0) {
        MPI_Send(&sent, 1, MPI_INT, 1, 0, MPI_COMM_WORLD); /* ! */
    } else {
        MPI_Recv(&received, 1, MPI_FLOAT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* ! */
        printf("received %g\n", received);
    }

    MPI_Finalize();
    return 0;
}
