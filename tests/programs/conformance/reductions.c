/* ranks: 3. The reductions in every form, with each built-in operation and with a program's own. */
#include "forms.h"
#include <complex.h>

static int own[6], result[6];

/* Writes one number after another, which does not commute. */
static void append(const int *lower, int *upper, MPI_Count count) {
    for (int i = 0; i < count; i++) {
        int shift = 10;
        while (shift <= upper[i]) shift *= 10;
        upper[i] += lower[i] * shift;
    }
}

static void append_few(void *lower, void *upper, int *count, MPI_Datatype *type) {
    CHECK(*type == MPI_INT);
    append(lower, upper, *count);
}

static void append_many(void *lower, void *upper, MPI_Count *count, MPI_Datatype *type) {
    CHECK(*type == MPI_INT);
    append(lower, upper, *count);
}

static void *input(int in_place) {
    for (int i = 0; i < 6; i++) result[i] = own[i] = rank + 1 + i;
    if (!in_place) BLANK(result);
    return in_place ? MPI_IN_PLACE : own;
}

/* Element i of the ranks below `ranks`, combined. */
static int expected(MPI_Op op, int ranks, int i) {
    int value = 0;
    for (int other = 0; other < ranks; other++)
        value = (op == MPI_SUM ? 1 : 10) * value + other + 1 + i;
    return value;
}

static void check_result(MPI_Op op, int ranks, int first, int count) {
    for (int i = 0; i < count; i++) CHECK(result[i] == expected(op, ranks, first + i));
}

static void check_collectives(MPI_Op op, int in_place) {
    COLLECTIVE(Reduce, Ireduce, input(in_place && rank == 1), result, 6, MPI_INT, op, 1, WORLD);
    if (rank == 1) check_result(op, size, 0, 6);
    COLLECTIVE(Allreduce, Iallreduce, input(in_place), result, 6, MPI_INT, op, WORLD);
    check_result(op, size, 0, 6);
    COLLECTIVE(Scan, Iscan, input(in_place), result, 6, MPI_INT, op, WORLD);
    check_result(op, rank + 1, 0, 6);
    COLLECTIVE(Exscan, Iexscan, input(in_place), result, 6, MPI_INT, op, WORLD);
    if (rank > 0) check_result(op, rank, 0, 6);
    COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, input(in_place), result, 2, MPI_INT, op,
               WORLD);
    check_result(op, size, 2 * rank, 2);
    COLLECTIVE(Reduce_scatter, Ireduce_scatter, input(in_place), result, COUNTS(1, 2, 3), MPI_INT,
               op, WORLD);
    check_result(op, size, INTS(0, 1, 3)[rank], rank + 1);
}

#define CHECK_LOCAL(type, datatype, op, lower, upper, combined)                                    \
    do {                                                                                           \
        type value = upper;                                                                        \
        WIDE(Reduce_local, &(type){lower}, &value, 1, datatype, op);                               \
        CHECK(value == (combined));                                                                \
    } while (0)

static void check_built_in(void) {
    CHECK_LOCAL(signed char, MPI_SIGNED_CHAR, MPI_MIN, -3, 5, -3);
    CHECK_LOCAL(unsigned char, MPI_UNSIGNED_CHAR, MPI_MAX, 200, 5, 200);
    CHECK_LOCAL(long long, MPI_LONG_LONG, MPI_PROD, 1 << 30, 8, 1LL << 33);
    CHECK_LOCAL(long double, MPI_LONG_DOUBLE, MPI_SUM, 0x1p-100L, 1, 1 + 0x1p-100L);
    CHECK_LOCAL(double complex, MPI_C_DOUBLE_COMPLEX, MPI_PROD, 1 + 2 * I, 3 + I, 1 + 7 * I);
    CHECK_LOCAL(short, MPI_SHORT, MPI_BAND, 12, 10, 8);
    CHECK_LOCAL(long, MPI_LONG, MPI_BOR, 12, 10, 14);
    CHECK_LOCAL(char, MPI_BYTE, MPI_BXOR, 12, 10, 6);
    CHECK_LOCAL(int, MPI_INT, MPI_LAND, 4, 2, 1);
    CHECK_LOCAL(_Bool, MPI_C_BOOL, MPI_LOR, 1, 0, 1);
    CHECK_LOCAL(unsigned, MPI_UNSIGNED, MPI_LXOR, 4, 2, 0);
    struct {
        double value;
        int index;
    } mine = {rank == 0 ? 2.5 : -1, rank}, found;
    MPI_Allreduce(&mine, &found, 1, MPI_DOUBLE_INT, MPI_MINLOC, WORLD);
    CHECK(found.value == -1 && found.index == 1);
    MPI_Allreduce(&mine, &found, 1, MPI_DOUBLE_INT, MPI_MAXLOC, WORLD);
    CHECK(found.value == 2.5 && found.index == 0);
}

int main(void) {
    begin();
    FOR_EACH_FORM_TO (PERSISTENT) {
        MPI_Op op;
        large ? MPI_Op_create_c(append_many, 0, &op) : MPI_Op_create(append_few, 0, &op);
        CHECK(!ANSWER(MPI_Op_commutative, op) && ANSWER(MPI_Op_commutative, MPI_SUM));
        for (int in_place = 0; in_place <= 1; in_place++) {
            check_collectives(MPI_SUM, in_place);
            check_collectives(op, in_place);
        }
        CHECK_LOCAL(int, MPI_INT, op, 1, 2, 12);
        MPI_Op_free(&op);
        CHECK(op == MPI_OP_NULL);
        check_built_in();
    }
    return_errors();
    FAILS(MPI_ERR_OP, MPI_Allreduce(own, result, 1, MPI_FLOAT, MPI_BAND, WORLD));
    FAILS(MPI_ERR_BUFFER, MPI_Allreduce(own, own, 1, MPI_INT, MPI_SUM, WORLD));
    FAILS(MPI_ERR_BUFFER, MPI_Exscan(own, own, 1, MPI_INT, MPI_SUM, WORLD));
    CHECK(MPI_Exscan(own, rank == 0 ? NULL : result, 1, MPI_INT, MPI_SUM, WORLD) == MPI_SUCCESS);

    /* Only rank 0 calls the function, and no rank may think that it has a result. */
    MPI_Op uncallable;
    MPI_Op_create((MPI_User_function *)99999, 1, &uncallable);
    CHECK(MPI_Allreduce(own, result, 1, MPI_INT, uncallable, WORLD) != MPI_SUCCESS);
    MPI_Op_free(&uncallable);
    return end();
}
