/* ranks: 2. A program's own MPI_X replaces the library's, and reaches the host through PMPI_X. */
#include "check.h"

static int barriers;

int MPI_Barrier(MPI_Comm comm) {
    barriers++;
    return PMPI_Barrier(comm);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    CHECK(MPI_Barrier(MPI_COMM_WORLD) == MPI_SUCCESS && barriers == 1);
    return finish();
}
