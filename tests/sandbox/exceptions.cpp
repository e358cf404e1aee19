/* C++ exceptions, which live on a heap of the host's. */
#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace solver {
[[gnu::noinline]] void diverge(int step) {
    if (step >= 0) throw std::runtime_error("it diverged");
}
} // namespace solver

/* Catches as many as the argument says, and then lets one go if there is another argument. */
int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int caught = 0;
    for (int step = std::atoi(argv[1]); step > 0; step--) {
        try {
            solver::diverge(step);
        } catch (const std::exception &) {
            caught++;
        }
    }
    MPI_Barrier(MPI_COMM_WORLD);
    std::printf("caught %d\n", caught);
    if (argc > 2) solver::diverge(0);
    return MPI_Finalize();
}
