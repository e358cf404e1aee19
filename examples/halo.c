/* Heat spreads along a rod. Each rank computes its piece while the edges travel. */
#include <mpi.h>
#include <stdio.h>

enum { CELLS = 6000, STEPS = 4 };

/* Cells 1 to CELLS are ours. Cells 0 and CELLS + 1, the halo, are copies of the neighbours'. */
static double now[CELLS + 2], next[CELLS + 2];

static void update(int first, int last) {
    for (int i = first; i <= last; i++) next[i] = (now[i - 1] + 2 * now[i] + now[i + 1]) / 4;
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int right = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;
    if (rank == 0) now[CELLS] = 100;

    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int step = 0; step < STEPS; step++) {
        MPI_Request requests[4];
        MPI_Irecv(&now[0], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(&now[CELLS + 1], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[1]);
        MPI_Isend(&now[1], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[2]);
        MPI_Isend(&now[CELLS], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[3]);

        update(2, CELLS - 1); /* The interior needs no halo. */
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        update(1, 1);
        update(CELLS, CELLS);

        for (int i = 1; i <= CELLS; i++) now[i] = next[i];
    }
    double seconds = MPI_Wtime() - start;
    if (rank == 0) printf("%.2f degrees after %.1f microseconds\n", now[CELLS], seconds * 1e6);

    MPI_Finalize();
    return 0;
}
