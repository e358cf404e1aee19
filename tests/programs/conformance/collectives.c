/* ranks: 3. The collectives that move data, in every form, and in place. */
#include "forms.h"

#define TYPES ((MPI_Datatype[]){MPI_INT, MPI_INT, MPI_INT})
/* Rank i has i + 1 ints, and they lie in reverse order with a gap. */
#define VARIED COUNTS(1, 2, 3), OFFSETS(6, 4, 0)
#define GATHERED 20, 21, 22, -1, 10, 11, 0

static int own[7], all[7];

static void reset(void) {
    for (int i = 0; i < 7; i++) own[i] = 10 * rank + i;
    BLANK(all);
}

static void check_rooted(void) {
    reset();
    COLLECTIVE(Bcast, Ibcast, own, 2, MPI_INT, 2, WORLD);
    CHECK(HOLDS(own, 20, 21, 10 * rank + 2));
    reset();
    COLLECTIVE(Gather, Igather, own, 2, MPI_INT, all, 1, MPI_2INT, 1, WORLD);
    CHECK(rank == 1 ? HOLDS(all, 0, 1, 10, 11, 20, 21, -1) : all[0] == -1);
    reset();
    COLLECTIVE(Gatherv, Igatherv, own, rank + 1, MPI_INT, all, VARIED, MPI_INT, 1, WORLD);
    CHECK(rank == 1 ? HOLDS(all, GATHERED) : all[0] == -1);
    reset();
    COLLECTIVE(Scatter, Iscatter, own, 2, MPI_INT, all, 2, MPI_INT, 1, WORLD);
    CHECK(HOLDS(all, 10 + 2 * rank, 11 + 2 * rank, -1));
    reset();
    COLLECTIVE(Scatterv, Iscatterv, own, VARIED, MPI_INT, all, rank + 1, MPI_INT, 1, WORLD);
    CHECK(counts_from(INTS(16, 14, 10)[rank], all, rank + 1) && all[rank + 1] == -1);
}

static void check_exchanges(void) {
    reset();
    COLLECTIVE(Allgather, Iallgather, own, 2, MPI_INT, all, 2, MPI_INT, WORLD);
    CHECK(HOLDS(all, 0, 1, 10, 11, 20, 21, -1));
    reset();
    COLLECTIVE(Allgatherv, Iallgatherv, own, rank + 1, MPI_INT, all, VARIED, MPI_INT, WORLD);
    CHECK(HOLDS(all, GATHERED));
    reset();
    COLLECTIVE(Alltoall, Ialltoall, own, 1, MPI_INT, all, 1, MPI_INT, WORLD);
    CHECK(HOLDS(all, rank, 10 + rank, 20 + rank, -1));
    reset();
    COLLECTIVE(Alltoallv, Ialltoallv, own, COUNTS(rank + 1, rank + 1, rank + 1), OFFSETS(0, 0, 0),
               MPI_INT, all, VARIED, MPI_INT, WORLD);
    CHECK(HOLDS(all, GATHERED));
    reset();
    COLLECTIVE(Alltoallw, Ialltoallw, own, COUNTS(1, 1, 1), OFFSETS(0, 4, 8), TYPES, all,
               COUNTS(1, 1, 1), OFFSETS(12, 4, 0), TYPES, WORLD);
    CHECK(HOLDS(all, 20 + rank, 10 + rank, -1, rank));
}

static void check_in_place(void) {
    reset();
    COLLECTIVE(Gather, Igather, rank == 1 ? MPI_IN_PLACE : own, 1, MPI_INT, own, 1, MPI_INT, 1,
               WORLD);
    CHECK(rank != 1 || HOLDS(own, 0, 11, 20, 13));
    reset();
    COLLECTIVE(Scatter, Iscatter, own, 1, MPI_INT, rank == 1 ? MPI_IN_PLACE : own, 1, MPI_INT, 1,
               WORLD);
    CHECK(own[0] == (rank == 2 ? 12 : 10));
    reset();
    COLLECTIVE(Allgather, Iallgather, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, own, 1, MPI_INT, WORLD);
    CHECK(HOLDS(own, 0, 11, 22));
    reset();
    COLLECTIVE(Alltoall, Ialltoall, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, own, 1, MPI_INT, WORLD);
    CHECK(HOLDS(own, rank, 10 + rank, 20 + rank));
}

/* The others' barrier cannot end before rank 0 has come, which waits for their word. */
static void check_barrier(void) {
    if (rank == 0)
        for (int other = 1; other < size; other++)
            MPI_Recv(NULL, 0, MPI_INT, other, 0, WORLD, MPI_STATUS_IGNORE);
    if (form == NONBLOCKING) MPI_Ibarrier(WORLD, &pending);
    else MPI_Barrier_init(WORLD, MPI_INFO_NULL, &pending), MPI_Start(&pending);
    if (rank != 0) {
        int is_over;
        MPI_Test(&pending, &is_over, MPI_STATUS_IGNORE);
        CHECK(!is_over);
        MPI_Send(NULL, 0, MPI_INT, 0, 0, WORLD);
    }
    MPI_Wait(&pending, MPI_STATUS_IGNORE);
    if (form == PERSISTENT) MPI_Request_free(&pending);
}

/* Every rank but the root learns that it did not get what the root has. */
static void check_mismatch(void) {
    return_errors();
    CHECK((MPI_Bcast(own, rank == 0 ? 1 : 2, MPI_INT, 0, WORLD) == MPI_SUCCESS) == (rank == 0));
    CHECK((MPI_Bcast(own, rank == 0 ? 2 : 1, MPI_INT, 0, WORLD) == MPI_SUCCESS) == (rank == 0));
}

int main(void) {
    begin();
    FOR_EACH_FORM_TO (PERSISTENT) {
        check_rooted();
        check_exchanges();
        check_in_place();
        if (form != BLOCKING) check_barrier();
    }
    check_mismatch();
    return end();
}
