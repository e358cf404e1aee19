/* ranks: 4. Every way to make an intracommunicator, and what it takes over. */
#include "forms.h"

#define NO_WILDCARD "mpi_assert_no_any_tag"

static MPI_Comm made;

/* Checks that the communicator has the group and works, and frees it. */
static void check_made(MPI_Group expected) {
    int own = ANSWER(MPI_Group_rank, expected), members = 0;
    CHECK((made == MPI_COMM_NULL) == (own == MPI_UNDEFINED));
    if (made == MPI_COMM_NULL) return;
    MPI_Group group;
    MPI_Comm_group(made, &group);
    CHECK(same_group(group, expected) && ANSWER(MPI_Comm_rank, made) == own);
    MPI_Allreduce(INTS(1), &members, 1, MPI_INT, MPI_SUM, made);
    CHECK(members == ANSWER(MPI_Group_size, expected) && !ANSWER(MPI_Comm_test_inter, made));
    MPI_Comm_free(&made);
    CHECK(made == MPI_COMM_NULL);
}

static int asserts_no_wildcard(MPI_Comm comm) {
    MPI_Info info;
    MPI_Comm_get_info(comm, &info);
    return has_hint(info, NO_WILDCARD, "true");
}

static void check_duplicates(void) {
    for (form = BLOCKING; form <= NONBLOCKING; form++) {
        MPI_Info info = hint(NO_WILDCARD, "true");
        if (form == BLOCKING) MPI_Comm_dup_with_info(WORLD, info, &made);
        else complete(MPI_Comm_idup_with_info(WORLD, info, &made, &pending));
        CHECK(asserts_no_wildcard(made));
        MPI_Comm parent = made;
        form == BLOCKING ? MPI_Comm_dup(parent, &made)
                         : complete(MPI_Comm_idup(parent, &made, &pending));
        CHECK(!asserts_no_wildcard(made));
        MPI_Comm_set_info(made, info);
        CHECK(asserts_no_wildcard(made));
        CHECK(ANSWER(MPI_Comm_compare, made, made) == MPI_IDENT);
        CHECK(ANSWER(MPI_Comm_compare, made, parent) == MPI_CONGRUENT);
        check_made(GROUP(0, 1, 2, 3));
        MPI_Comm_disconnect(&parent);
        CHECK(parent == MPI_COMM_NULL);
    }
}

int main(void) {
    begin();
    check_duplicates();
    MPI_Comm_split(WORLD, 0, -rank, &made);
    CHECK(ANSWER(MPI_Comm_compare, made, WORLD) == MPI_SIMILAR);
    check_made(GROUP(3, 2, 1, 0));
    MPI_Comm_split(WORLD, rank == 1 ? MPI_UNDEFINED : rank % 2, 0, &made);
    check_made(rank % 2 ? GROUP(3) : GROUP(0, 2));
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &made);
    check_made(GROUP(rank));
    MPI_Comm_create(WORLD, GROUP(2, 0, 3), &made);
    check_made(GROUP(2, 0, 3));
    if (rank != 2) {
        MPI_Comm_create_group(WORLD, GROUP(1, 3, 0), 9, &made);
        check_made(GROUP(1, 3, 0));
    }
    return end();
}
