/* ranks: 6. Grids, graphs and distributed graphs tell back what they were made from. */
#include "forms.h"

static int first[4], second[4], third[4], fourth[4];

static void check_grid(void) {
    MPI_Comm grid, row;
    int dims[3] = {0, 5, 0};
    MPI_Dims_create(360, 3, dims);
    CHECK(HOLDS(dims, 9, 5, 8));
    MPI_Dims_create(5040, 3, memset(dims, 0, sizeof dims));
    CHECK(HOLDS(dims, 21, 16, 15));
    MPI_Dims_create(14112, 4, memset(first, 0, sizeof first));
    CHECK(HOLDS(first, 14, 14, 9, 8));
    CHECK(ANSWER(MPI_Cart_map, WORLD, 1, INTS(4), INTS(0)) == (rank < 4 ? rank : MPI_UNDEFINED));
    MPI_Cart_create(WORLD, 2, INTS(2, 3), INTS(0, 1), 0, &grid);
    CHECK(ANSWER(MPI_Topo_test, grid) == MPI_CART && ANSWER(MPI_Cartdim_get, grid) == 2);
    MPI_Cart_get(grid, 2, first, second, third);
    CHECK(HOLDS(first, 2, 3) && HOLDS(second, 0, 1) && HOLDS(third, rank / 3, rank % 3));
    MPI_Cart_coords(grid, 5, 2, first);
    CHECK(HOLDS(first, 1, 2) && ANSWER(MPI_Cart_rank, grid, INTS(1, -2)) == 4);
    MPI_Cart_shift(grid, 0, 1, &first[0], &first[1]);
    CHECK(rank < 3 ? HOLDS(first, MPI_PROC_NULL, rank + 3) : HOLDS(first, rank - 3, MPI_PROC_NULL));
    MPI_Cart_sub(grid, INTS(0, 1), &row);
    MPI_Cart_get(row, 1, first, second, third);
    CHECK(first[0] == 3 && second[0] == 1 && third[0] == rank % 3);
}

static void check_graph(void) {
    MPI_Comm star;
    int ends[] = {2, 3, 4}, edges[] = {1, 2, 0, 0};
    CHECK(ANSWER(MPI_Graph_map, WORLD, 3, ends, edges) == (rank < 3 ? rank : MPI_UNDEFINED));
    MPI_Graph_create(WORLD, 3, ends, edges, 0, &star);
    CHECK((star == MPI_COMM_NULL) == (rank >= 3));
    if (rank >= 3) return;
    MPI_Graphdims_get(star, &first[0], &first[1]);
    CHECK(ANSWER(MPI_Topo_test, star) == MPI_GRAPH && HOLDS(first, 3, 4));
    MPI_Graph_get(star, 3, 4, first, second);
    CHECK(HOLDS(first, 2, 3, 4) && HOLDS(second, 1, 2, 0, 0));
    MPI_Graph_neighbors(star, 0, 4, first);
    CHECK(ANSWER(MPI_Graph_neighbors_count, star, 0) == 2 && HOLDS(first, 1, 2));
}

/* Each rank has an edge to the next, which weighs its own rank. */
static void check_ring(MPI_Comm ring, int previous, int next) {
    MPI_Dist_graph_neighbors_count(ring, &first[0], &first[1], &first[2]);
    CHECK(ANSWER(MPI_Topo_test, ring) == MPI_DIST_GRAPH && HOLDS(first, 1, 1, 1));
    MPI_Dist_graph_neighbors(ring, 4, first, second, 4, third, fourth);
    CHECK(first[0] == previous && second[0] == previous && third[0] == next && fourth[0] == rank);
}

int main(void) {
    begin();
    CHECK(ANSWER(MPI_Topo_test, WORLD) == MPI_UNDEFINED);
    check_grid();
    check_graph();
    MPI_Comm ring;
    int previous = (rank + 5) % 6, next = (rank + 1) % 6;
    MPI_Dist_graph_create_adjacent(WORLD, 1, &previous, &previous, 1, &next, &rank, MPI_INFO_NULL,
                                   0, &ring);
    check_ring(ring, previous, next);
    MPI_Dist_graph_create(WORLD, 1, &next, INTS(1), INTS((rank + 2) % 6), &next, MPI_INFO_NULL, 0,
                          &ring);
    check_ring(ring, previous, next);
    return_errors();
    FAILS(MPI_ERR_ARG, MPI_Cart_create(WORLD, 1, INTS(7), INTS(0), 0, &ring));
    CHECK(ring == MPI_COMM_NULL);
    return end();
}
