/* ranks: 3. The library remembers the host's answers about predefined handles, but no errors. */
#include "check.h"

static int errors;

static void count_and_forgive(MPI_Comm *comm, int *code, ...) { errors++, *code = MPI_SUCCESS; }

static void check_type(MPI_Datatype type, int expected_size, int expected_extent) {
    int size = -1;
    MPI_Aint lower = -1, extent = -1;
    MPI_Count large_size = -1, true_lower = -1, true_extent = -1;
    MPI_Type_size(type, &size);
    MPI_Type_size_c(type, &large_size);
    MPI_Type_get_extent(type, &lower, &extent);
    MPI_Type_get_true_extent_x(type, &true_lower, &true_extent);
    CHECK(size == expected_size && large_size == size && true_extent == size);
    CHECK(lower == 0 && true_lower == 0 && extent == expected_extent);
}

static void check_answers(int round) {
    check_type(MPI_INT, 4, 4);
    check_type(MPI_DOUBLE_INT, 12, 16);

    /* Each round's type may get the handle of the one before. */
    MPI_Datatype derived;
    MPI_Type_contiguous(round, MPI_CHAR, &derived);
    check_type(derived, round, round);
    MPI_Type_free(&derived);

    int rank, size, sum;
    CHECK(MPI_Comm_rank(MPI_COMM_SELF, &rank) == MPI_SUCCESS && rank == 0);
    CHECK(MPI_Comm_size(MPI_COMM_SELF, &size) == MPI_SUCCESS && size == 1);
    CHECK(MPI_Comm_size(MPI_COMM_WORLD, &size) == MPI_SUCCESS && size == 3);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    CHECK(sum == 0 + 1 + 2);
}

static void check_errors(void) {
    char *end_of_memory = (char *)(__builtin_wasm_memory_size(0) << 16);
    int untouched = 7;
    errors = 0;
    MPI_Type_size(MPI_DATATYPE_NULL, &untouched);
    MPI_Comm_rank(MPI_COMM_NULL, &untouched);
    MPI_Type_size(MPI_INT, NULL);
    MPI_Type_size(MPI_INT, (int *)(end_of_memory - 3));
    MPI_Type_get_extent(MPI_INT, &(MPI_Aint){0}, NULL);
    CHECK(errors == 5 && untouched == 7);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(count_and_forgive, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    for (int round = 1; round <= 3; round++) check_answers(round), check_errors();

    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    finish();
    CHECK(MPI_Comm_rank(MPI_COMM_WORLD, &(int){0}) == MPI_ERR_OTHER);
    return 0;
}
