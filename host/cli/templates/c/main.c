#include <mpi.h>
#include <stdio.h>

enum { STEPS = 1000000 };

/* Integrates 4 / (1 + x^2) from 0 to 1. Each rank takes its share of the steps. */
int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    double pi = 0;
    for (int step = rank; step < STEPS; step += size) {
        double x = (step + 0.5) / STEPS;
        pi += 4 / (1 + x * x) / STEPS;
    }
    MPI_Allreduce(MPI_IN_PLACE, &pi, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) printf("%d ranks found that pi is about %.6f\n", size, pi);
    return MPI_Finalize();
}
