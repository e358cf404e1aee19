/* The ranks share the work of adding up the squares from 1 to the argument. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROOT = 0 };

int main(int argc, char **argv) {
    int rank, size, last = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    if (rank == ROOT) last = argc > 1 ? atoi(argv[1]) : 10000;
    MPI_Bcast(&last, 1, MPI_INT, ROOT, MPI_COMM_WORLD);

    double part = 0, total = 0;
    for (double n = rank + 1; n <= last; n += size) part += n * n;

    MPI_Reduce(&part, &total, 1, MPI_DOUBLE, MPI_SUM, ROOT, MPI_COMM_WORLD);
    if (rank == ROOT) printf("the squares up to %d add up to %.0f\n", last, total);

    MPI_Finalize();
    return 0;
}
