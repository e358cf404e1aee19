/* One variable is sent and received into at the same time.
 *
 *     wasmpi check -n 2 buffer-overlap.c
 */
#include <mpi.h>

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int other = 1 - rank, value = rank;
    MPI_Request requests[2];
    MPI_Irecv(&value, 1, MPI_INT, other, 0, MPI_COMM_WORLD, &requests[0]); /* ! */
    MPI_Isend(&value, 1, MPI_INT, other, 0, MPI_COMM_WORLD, &requests[1]); /* ! */
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

    MPI_Finalize();
    return 0;
}
