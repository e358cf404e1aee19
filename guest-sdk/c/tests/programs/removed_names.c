/* ranks: 2. The names that MPI 3 removed, and the conversions for Fortran. */
#include "check.h"

static int errors;
static void count_error(MPI_Comm *comm, int *code, ...) { errors++; }

static void check_bounds(MPI_Datatype type, MPI_Aint expected_lower, MPI_Aint expected_upper) {
    MPI_Aint lower, upper, extent;
    MPI_Type_lb(type, &lower);
    MPI_Type_ub(type, &upper);
    MPI_Type_extent(type, &extent);
    CHECK(lower == expected_lower && upper == expected_upper && extent == upper - lower);
    MPI_Type_free(&type);
}

static void check_datatypes(void) {
    int lengths[] = {1, 2, 1};
    MPI_Aint offsets[] = {-8, 4, 32}, address;
    MPI_Datatype types[] = {MPI_LB, MPI_INT, MPI_UB}, type;
    MPI_Type_struct(3, lengths, offsets, types, &type);
    check_bounds(type, -8, 32);
    MPI_Type_struct(2, lengths + 1, offsets + 1, types + 1, &type);
    check_bounds(type, 4, 32);
    MPI_Type_struct(1, lengths + 1, offsets + 1, types + 1, &type);
    check_bounds(type, 4, 12);
    MPI_Type_hindexed(3, lengths, offsets, MPI_INT, &type);
    check_bounds(type, -8, 36);
    MPI_Type_hvector(3, 1, 16, MPI_INT, &type);
    check_bounds(type, 0, 36);
    MPI_Address(lengths, &address);
    CHECK(address == (MPI_Aint)lengths);
}

static void check_handlers(void) {
    MPI_Errhandler made, found;
    MPI_Errhandler_create(count_error, &made);
    MPI_Errhandler_set(MPI_COMM_SELF, made);
    MPI_Errhandler_get(MPI_COMM_SELF, &found);
    MPI_Comm_call_errhandler(MPI_COMM_SELF, MPI_ERR_OTHER);
    CHECK(found == made && errors == 1);
    MPI_Errhandler_free(&found);
    MPI_Errhandler_free(&made);
}

static void check_conversions(void) {
    CHECK(MPI_Comm_f2c(MPI_Comm_c2f(MPI_COMM_WORLD)) == MPI_COMM_WORLD);
    CHECK(MPI_Type_f2c(MPI_Type_c2f(MPI_DOUBLE)) == MPI_DOUBLE);
    MPI_Status status = {.MPI_TAG = 7}, back;
    MPI_Fint numbers[MPI_F_STATUS_SIZE];
    MPI_Status_c2f(&status, numbers);
    MPI_Status_f2c(numbers, &back);
    CHECK(numbers[MPI_F_TAG] == 7 && back.MPI_TAG == 7);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    check_datatypes();
    check_handlers();
    check_conversions();
    return finish();
}
