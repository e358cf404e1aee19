/* Prints the nanoseconds that 8 bytes take one way, and those of a nonblocking swap of 8 bytes. */
#include <mpi.h>
#include <stdio.h>

enum { ROUNDS = 50000 };

static int64_t ping_pong(int peer, int64_t out) {
    int64_t in;
    if (peer == 1) MPI_Send(&out, 1, MPI_INT64_T, peer, 0, MPI_COMM_WORLD);
    MPI_Recv(&in, 1, MPI_INT64_T, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (peer == 0) MPI_Send(&out, 1, MPI_INT64_T, peer, 0, MPI_COMM_WORLD);
    return in;
}

static int64_t swap(int peer, int64_t out) {
    int64_t in;
    MPI_Request requests[2];
    MPI_Irecv(&in, 1, MPI_INT64_T, peer, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(&out, 1, MPI_INT64_T, peer, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    return in;
}

/* The rounds before 0 warm up. */
static double nanoseconds(int64_t (*step)(int, int64_t), int peer) {
    double start = 0;
    for (int round = -ROUNDS / 10; round < ROUNDS; round++) {
        if (round == 0) start = MPI_Wtime();
        if (step(peer, round) != round) MPI_Abort(MPI_COMM_WORLD, 1);
    }
    return (MPI_Wtime() - start) * 1e9 / ROUNDS;
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double one_way = nanoseconds(ping_pong, 1 - rank) / 2, both_ways = nanoseconds(swap, 1 - rank);
    if (rank == 0) fprintf(stderr, "%f %f\n", one_way, both_ways);
    return MPI_Finalize();
}
