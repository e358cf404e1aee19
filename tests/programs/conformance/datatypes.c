/* ranks: 1. Each constructor selects the right elements, has the right bounds, and tells its making. */
#include "forms.h"

static MPI_Datatype made;

/* The type selects these elements of an array of ints, and its extent is that many ints. */
#define CHECK_MADE(combiner, extent, ...)                                                          \
    check_made(combiner, extent, LENGTH(__VA_ARGS__), INTS(__VA_ARGS__))

static void check_made(int combiner, int extent, int count, const int *selected) {
    int found[16], lowest = selected[0], highest = selected[0];
    MPI_Count first, second, unused;
    MPI_Type_commit(&made);
    MPI_Sendrecv(counting_from(0, 32), 1, made, 0, 0, found, count, MPI_INT, 0, 0, WORLD,
                 MPI_STATUS_IGNORE);
    for (int i = 0; i < count; i++) {
        CHECK(found[i] == selected[i]);
        if (selected[i] < lowest) lowest = selected[i];
        if (selected[i] > highest) highest = selected[i];
    }
    WIDE(Type_size, made, COUNT_OUT(first));
    MPI_Type_size_x(made, &second);
    CHECK(first == 4 * count && second == first);
    WIDE(Type_get_extent, made, COUNT_OUT(unused), COUNT_OUT(first));
    MPI_Type_get_extent_x(made, &unused, &second);
    CHECK(first == 4 * extent && second == first);
    WIDE(Type_get_true_extent, made, COUNT_OUT(first), COUNT_OUT(second));
    CHECK(first == 4 * lowest && second == 4 * (highest + 1 - lowest));
    MPI_Type_get_true_extent_x(made, &first, &unused);
    CHECK(first == 4 * lowest && unused == second);
    CHECK(ANSWER(MPI_Type_get_envelope_c, made, &unused, &unused, &unused, &unused) == combiner);
    MPI_Type_free(&made);
    CHECK(made == MPI_DATATYPE_NULL);
}

static void check_constructors(void) {
    WIDE(Type_contiguous, 3, MPI_INT, &made);
    CHECK_MADE(MPI_COMBINER_CONTIGUOUS, 3, 0, 1, 2);
    WIDE(Type_vector, 2, 2, 3, MPI_INT, &made);
    CHECK_MADE(MPI_COMBINER_VECTOR, 5, 0, 1, 3, 4);
    WIDE(Type_create_hvector, 3, 1, 8, MPI_INT, &made);
    CHECK_MADE(MPI_COMBINER_HVECTOR, 5, 0, 2, 4);
    WIDE(Type_indexed, 3, COUNTS(2, 0, 1), COUNTS(5, 30, 1), MPI_INT, &made);
    CHECK_MADE(MPI_COMBINER_INDEXED, 6, 5, 6, 1);
    WIDE(Type_create_hindexed, 2, COUNTS(1, 2), COUNTS(16, 4), MPI_INT, &made);
    CHECK_MADE(MPI_COMBINER_HINDEXED, 4, 4, 1, 2);
    WIDE(Type_create_indexed_block, 2, 2, COUNTS(4, 0), MPI_INT, &made);
    CHECK_MADE(MPI_COMBINER_INDEXED_BLOCK, 6, 4, 5, 0, 1);
    WIDE(Type_create_hindexed_block, 2, 1, COUNTS(8, 20), MPI_INT, &made);
    CHECK_MADE(MPI_COMBINER_HINDEXED_BLOCK, 4, 2, 5);
    /* The double's alignment pads the extent. */
    WIDE(Type_create_struct, 2, COUNTS(1, 1), COUNTS(0, 8), (MPI_Datatype[]){MPI_DOUBLE, MPI_INT},
         &made);
    CHECK_MADE(MPI_COMBINER_STRUCT, 4, 0, 1, 2);
    WIDE(Type_create_resized, MPI_INT, -4, 20, &made);
    CHECK_MADE(MPI_COMBINER_RESIZED, 5, 0);
    WIDE(Type_create_subarray, 2, COUNTS(3, 4), COUNTS(2, 2), COUNTS(1, 1), MPI_ORDER_C, MPI_INT,
         &made);
    CHECK_MADE(MPI_COMBINER_SUBARRAY, 12, 5, 6, 9, 10);
    WIDE(Type_create_subarray, 2, COUNTS(3, 4), COUNTS(2, 2), COUNTS(1, 1), MPI_ORDER_FORTRAN,
         MPI_INT, &made);
    CHECK_MADE(MPI_COMBINER_SUBARRAY, 12, 4, 5, 7, 8);
    WIDE(Type_create_darray, 4, 3, 2, COUNTS(3, 7),
         INTS(MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC), INTS(MPI_DISTRIBUTE_DFLT_DARG, 2),
         INTS(2, 2), MPI_ORDER_C, MPI_INT, &made);
    CHECK_MADE(MPI_COMBINER_DARRAY, 21, 16, 17, 20);
    MPI_Type_dup(MPI_2INT, &made);
    CHECK_MADE(MPI_COMBINER_DUP, 2, 0, 1);
}

/* A marker overrules its own bound only, in the types built from its type too. */
static void check_markers(void) {
    MPI_Datatype marked;
    MPI_Type_create_struct(2, INTS(1, 1), OFFSETS(0, 12), (MPI_Datatype[]){MPI_INT, MPI_UB},
                           &marked);
    MPI_Type_create_struct(2, INTS(1, 2), OFFSETS(8, 0), (MPI_Datatype[]){marked, MPI_INT}, &made);
    CHECK_MADE(MPI_COMBINER_STRUCT, 5, 2, 0, 1);
    MPI_Type_create_struct(2, INTS(1, 2), OFFSETS(4, 0), (MPI_Datatype[]){MPI_LB, MPI_INT}, &made);
    CHECK_MADE(MPI_COMBINER_STRUCT, 1, 0, 1);
}

static void check_contents(void) {
    int numbers[4];
    MPI_Aint stride;
    MPI_Count counts[4];
    MPI_Datatype old;
    MPI_Type_create_hvector(2, 3, 40, MPI_FLOAT, &made);
    MPI_Type_get_envelope(made, &numbers[0], &numbers[1], &numbers[2], &numbers[3]);
    CHECK(HOLDS(numbers, 2, 1, 1, MPI_COMBINER_HVECTOR));
    MPI_Type_get_contents(made, 4, 1, 1, numbers, &stride, &old);
    CHECK(HOLDS(numbers, 2, 3) && stride == 40 && old == MPI_FLOAT);
    MPI_Type_create_hvector_c(2, 3, 1LL << 40, MPI_SHORT, &made);
    MPI_Type_get_envelope_c(made, &counts[0], &counts[1], &counts[2], &counts[3], numbers);
    CHECK(counts[0] == 0 && counts[1] == 0 && counts[2] == 3 && counts[3] == 1);
    MPI_Type_get_contents_c(made, 0, 0, 4, 1, NULL, NULL, counts, &old);
    CHECK(counts[0] == 2 && counts[1] == 3 && counts[2] == 1LL << 40 && old == MPI_SHORT);
}

static void check_predefined(void) {
    MPI_Type_get_value_index(MPI_DOUBLE, MPI_INT, &made);
    CHECK(made == MPI_DOUBLE_INT);
    MPI_Type_match_size(MPI_TYPECLASS_REAL, 8, &made);
    CHECK(made == MPI_REAL8);
    MPI_Type_create_f90_integer(10, &made);
    CHECK(ANSWER(MPI_Type_size, made) == 8);
    MPI_Type_create_f90_real(6, MPI_UNDEFINED, &made);
    CHECK(ANSWER(MPI_Type_size, made) == 4);
    MPI_Type_create_f90_complex(7, 30, &made);
    CHECK(ANSWER(MPI_Type_size, made) == 16);
}

static void check_addresses(void) {
    int values[] = {7, 8, 9}, found[2];
    MPI_Aint addresses[2];
    MPI_Get_address(&values[2], &addresses[0]);
    addresses[1] = MPI_Aint_add(addresses[0], -8);
    CHECK(MPI_Aint_diff(addresses[0], addresses[1]) == 8);
    MPI_Type_create_hindexed_block(2, 1, addresses, MPI_INT, &made);
    MPI_Type_commit(&made);
    MPI_Sendrecv(MPI_BOTTOM, 1, made, 0, 0, found, 2, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    CHECK(HOLDS(found, 9, 7));
}

int main(void) {
    begin();
    FOR_EACH_WIDTH {
        check_constructors();
        check_markers();
    }
    check_contents();
    check_predefined();
    check_addresses();
    return end();
}
