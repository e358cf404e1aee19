/* ranks: 2. The neighbourhood collectives, in a grid where one rank is the neighbour on both sides. */
#include "forms.h"

#define TYPES ((MPI_Datatype[]){MPI_INT, MPI_INT, MPI_INT, MPI_INT})
#define ONE_EACH COUNTS(1, 1, 1, 1)

int main(void) {
    begin();
    /* The neighbours in the second dimension are MPI_PROC_NULL. */
    MPI_Comm grid;
    MPI_Cart_create(WORLD, 2, INTS(2, 1), INTS(1, 0), 0, &grid);
    int *own = counting_from(10 * rank, 4), theirs = 10 * (1 - rank), found[4];
    FOR_EACH_FORM_TO (PERSISTENT) {
        BLANK(found);
        COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, own, 1, MPI_INT, found, 1, MPI_INT,
                   grid);
        CHECK(HOLDS(found, theirs, theirs, -1, -1));
        COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, own, 1, MPI_INT, found, 1, MPI_INT, grid);
        CHECK(HOLDS(found, theirs + 1, theirs, -1, -1));
        BLANK(found);
        COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv, own, 1, MPI_INT, found, ONE_EACH,
                   OFFSETS(3, 2, 1, 0), MPI_INT, grid);
        CHECK(HOLDS(found, -1, -1, theirs, theirs));
        COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv, own, ONE_EACH, OFFSETS(0, 1, 2, 3),
                   MPI_INT, found, ONE_EACH, OFFSETS(3, 2, 1, 0), MPI_INT, grid);
        CHECK(HOLDS(found, -1, -1, theirs, theirs + 1));
        COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw, own, ONE_EACH, OFFSETS(8, 12, 0, 4),
                   TYPES, found, ONE_EACH, OFFSETS(12, 8, 4, 0), TYPES, grid);
        CHECK(HOLDS(found, -1, -1, theirs + 2, theirs + 3));
    }

    MPI_Comm alone;
    MPI_Dist_graph_create_adjacent(WORLD, 0, NULL, MPI_UNWEIGHTED, 0, NULL, MPI_UNWEIGHTED,
                                   MPI_INFO_NULL, 0, &alone);
    CHECK(MPI_Neighbor_alltoall(NULL, 1, MPI_INT, NULL, 1, MPI_INT, alone) == MPI_SUCCESS);
    return end();
}
