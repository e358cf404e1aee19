/* ranks: 4. The set operations on groups keep the order that MPI prescribes. */
#include "forms.h"

int main(void) {
    begin();
    MPI_Group first = GROUP(3, 0, 1), second = GROUP(2, 1, 3), made;
    CHECK(ANSWER(MPI_Group_size, first) == 3);
    CHECK(ANSWER(MPI_Group_rank, first) == INTS(1, 2, MPI_UNDEFINED, 0)[rank]);
    CHECK(ANSWER(MPI_Group_compare, first, GROUP(0, 1, 3)) == MPI_SIMILAR);
    CHECK(ANSWER(MPI_Group_compare, first, second) == MPI_UNEQUAL);
    int translated[4];
    MPI_Group_translate_ranks(first, 4, INTS(0, 1, 2, MPI_PROC_NULL), second, translated);
    CHECK(HOLDS(translated, 2, MPI_UNDEFINED, 1, MPI_PROC_NULL));

    MPI_Group_union(first, second, &made);
    CHECK(same_group(made, GROUP(3, 0, 1, 2)));
    MPI_Group_intersection(first, second, &made);
    CHECK(same_group(made, GROUP(3, 1)));
    MPI_Group_difference(first, second, &made);
    CHECK(same_group(made, GROUP(0)));
    MPI_Group_excl(first, 1, INTS(1), &made);
    CHECK(same_group(made, GROUP(3, 1)));
    MPI_Group_range_incl(first, 1, (int[][3]){{2, 0, -2}}, &made);
    CHECK(same_group(made, GROUP(1, 3)));
    MPI_Group_range_excl(first, 1, (int[][3]){{0, 2, 1}}, &made);
    CHECK(made == MPI_GROUP_EMPTY);

    return_errors();
    FAILS(MPI_ERR_RANK, MPI_Group_incl(first, 2, INTS(1, 1), &made));
    FAILS(MPI_ERR_RANK, MPI_Group_incl(first, 1, INTS(3), &made));
    made = first;
    MPI_Group_free(&first);
    CHECK(first == MPI_GROUP_NULL);
    FAILS(MPI_ERR_GROUP, MPI_Group_size(made, &answer));
    return end();
}
