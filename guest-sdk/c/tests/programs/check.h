/* A program here passes when it exits with 0 and rank 0 prints "ok". */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check_at(!!(condition), #condition, __FILE__, __LINE__)

static inline void check_at(int holds, const char *text, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
    exit(1);
}

static inline int finish(void) {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) puts("ok");
    return MPI_Finalize();
}
