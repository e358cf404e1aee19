#include <iomanip>
#include <iostream>
#include <mpi.h>

// Integrates 4 / (1 + x²) from 0 to 1, over every `stride`th step from `first`.
static double share_of_pi(int first, int stride) {
    constexpr int steps = 1'000'000;
    double sum = 0;
    for (int step = first; step < steps; step += stride) {
        const double x = (step + 0.5) / steps;
        sum += 4 / (1 + x * x);
    }
    return sum / steps;
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    double share = share_of_pi(rank, size), pi;
    MPI_Reduce(&share, &pi, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) {
        std::cout << size << " ranks found that pi is about " << std::setprecision(7) << pi << '\n';
    }
    return MPI_Finalize();
}
