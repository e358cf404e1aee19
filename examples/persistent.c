/* Numbers go around a ring until every rank has added them all. Two requests carry them. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int left = (rank + size - 1) % size, right = (rank + 1) % size;
    int outgoing = rank + 1, incoming = 0, sum = outgoing;

    MPI_Request requests[2];
    MPI_Recv_init(&incoming, 1, MPI_INT, left, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Send_init(&outgoing, 1, MPI_INT, right, 0, MPI_COMM_WORLD, &requests[1]);

    for (int round = 1; round < size; round++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        sum += incoming;
        outgoing = incoming;
    }
    printf("rank %d has the sum %d\n", rank, sum);

    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    MPI_Finalize();
    return 0;
}
