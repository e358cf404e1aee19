/* ranks: 5. Intercommunicators between two ranks and three, and the collectives across them. */
#include "forms.h"

static int is_small;

static void check_collectives(MPI_Comm inter) {
    int local = ANSWER(MPI_Comm_rank, inter), found[3];
    /* Rank 1 of the small group, which is rank 3 of the world, is the root. */
    int root = !is_small ? 1 : local == 1 ? MPI_ROOT : MPI_PROC_NULL;
    found[0] = rank;
    COLLECTIVE(Bcast, Ibcast, found, 1, MPI_INT, root, inter);
    CHECK(found[0] == (rank == 1 ? 1 : 3));
    BLANK(found);
    COLLECTIVE(Gather, Igather, &rank, 1, MPI_INT, found, 1, MPI_INT, root, inter);
    CHECK(rank == 3 ? HOLDS(found, 0, 2, 4) : found[0] == -1);
    COLLECTIVE(Scatter, Iscatter, INTS(7, 8, 9), 1, MPI_INT, found, 1, MPI_INT, root, inter);
    CHECK(is_small || found[0] == 7 + local);
    COLLECTIVE(Reduce, Ireduce, &rank, found, 1, MPI_INT, MPI_SUM, root, inter);
    CHECK(rank != 3 || found[0] == 6);
    COLLECTIVE(Allreduce, Iallreduce, &rank, found, 1, MPI_INT, MPI_SUM, inter);
    CHECK(found[0] == (is_small ? 6 : 4));
    COLLECTIVE(Allgather, Iallgather, &rank, 1, MPI_INT, found, 1, MPI_INT, inter);
    CHECK(is_small ? HOLDS(found, 0, 2, 4) : HOLDS(found, 1, 3));
    COLLECTIVE(Alltoall, Ialltoall, counting_from(10 * rank, 3), 1, MPI_INT, found, 1, MPI_INT,
               inter);
    CHECK(found[1] == (is_small ? 20 : 30) + local);
    COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, counting_from(0, 6), found,
               is_small ? 3 : 2, MPI_INT, MPI_SUM, inter);
    CHECK(found[0] == (is_small ? 9 : 4) * local);
}

int main(void) {
    begin();
    is_small = rank % 2;
    MPI_Group small = GROUP(1, 3), big = GROUP(0, 2, 4), group;
    MPI_Group own = is_small ? small : big, other = is_small ? big : small;
    MPI_Comm half, inter, second, merged;
    MPI_Comm_split(WORLD, is_small, 0, &half);
    MPI_Intercomm_create(half, 1, WORLD, is_small ? 2 : 3, 4, &inter);
    CHECK(ANSWER(MPI_Comm_test_inter, inter) &&
          ANSWER(MPI_Comm_remote_size, inter) == 2 + is_small);
    MPI_Comm_remote_group(inter, &group);
    CHECK(same_group(group, other));
    FOR_EACH_FORM_TO (PERSISTENT) check_collectives(inter);

    MPI_Intercomm_create_from_groups(own, 0, other, 0, "halves", MPI_INFO_NULL,
                                     MPI_ERRORS_ARE_FATAL, &second);
    CHECK(ANSWER(MPI_Comm_compare, inter, second) == MPI_CONGRUENT);
    MPI_Intercomm_merge(second, !is_small, &merged);
    MPI_Comm_group(merged, &group);
    CHECK(same_group(group, GROUP(1, 3, 0, 2, 4)));

    /* Rank 4's colour has nobody on the other side. */
    MPI_Comm_split(inter, rank / 2, 0, &second);
    CHECK((second == MPI_COMM_NULL) == (rank == 4));
    if (rank != 4) {
        int partner;
        MPI_Sendrecv(&rank, 1, MPI_INT, 0, 0, &partner, 1, MPI_INT, 0, 0, second,
                     MPI_STATUS_IGNORE);
        CHECK(partner == (rank ^ 1));
    }
    return end();
}
