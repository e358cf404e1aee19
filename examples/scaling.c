/* Finds pi as the area under 4 / (1 + x * x), in as many slices as the argument says. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int slices = argc > 1 ? atoi(argv[1]) : 200000;

    double width = 1.0 / slices, area = 0, pi;
    for (int slice = rank; slice < slices; slice += size) {
        double x = (slice + 0.5) * width;
        area += 4 / (1 + x * x) * width;
    }

    MPI_Allreduce(&area, &pi, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) printf("pi is about %.8f\n", pi);

    MPI_Finalize();
    return 0;
}
