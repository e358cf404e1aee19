/* The scenarios that every language runs. Each rank reports what it saw. It is also valid C++. */
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define FOUR(label, array) printf(label " %d %d %d %d\n", array[0], array[1], array[2], array[3])

enum { CELLS = 4096 };
static int rank, size, left, right;

static void ring(void) {
    int token[4] = {1}, count;
    MPI_Status status;
    if (rank == 0) MPI_Send(token, 1, MPI_INT, right, 10, WORLD);
    MPI_Recv(token, 4, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    printf("ring %d %d %d %d\n", token[0], status.MPI_SOURCE, status.MPI_TAG, count);
    token[0] = 10 * token[0] + rank + 1;
    if (rank != 0) MPI_Send(token, 1, MPI_INT, right, 10 + rank, WORLD);
}

static void halo(void) {
    static double own[CELLS], from_left[CELLS], from_right[CELLS];
    for (int cell = 0; cell < CELLS; cell++) own[cell] = rank * CELLS + cell;
    for (int step = 0; step < 3; step++) {
        MPI_Request requests[4];
        MPI_Irecv(from_left, CELLS, MPI_DOUBLE, left, 0, WORLD, &requests[0]);
        MPI_Irecv(from_right, CELLS, MPI_DOUBLE, right, 1, WORLD, &requests[1]);
        MPI_Isend(own, CELLS, MPI_DOUBLE, right, 0, WORLD, &requests[2]);
        MPI_Isend(own, CELLS, MPI_DOUBLE, left, 1, WORLD, &requests[3]);
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        for (int cell = 0; cell < CELLS; cell++) own[cell] = from_left[cell] + 2 * from_right[cell];
        printf("halo %.0f %.0f\n", own[0], own[CELLS - 1]);
    }
}

static int was_cancelled(MPI_Request request) {
    int flag;
    MPI_Status status;
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &flag);
    return flag;
}

static void cancel(void) {
    int value = -1, found;
    MPI_Request request;
    MPI_Irecv(&value, 1, MPI_INT, left, 1, WORLD, &request);
    printf("unmatched receive %d\n", was_cancelled(request));
    MPI_Issend(&rank, 1, MPI_INT, right, 2, WORLD, &request);
    printf("unmatched send %d\n", was_cancelled(request));
    MPI_Barrier(WORLD);
    MPI_Iprobe(left, 2, WORLD, &found, MPI_STATUS_IGNORE);
    printf("left behind %d\n", found);

    MPI_Irecv(&value, 1, MPI_INT, left, 3, WORLD, &request);
    MPI_Ssend(&rank, 1, MPI_INT, right, 3, WORLD);
    MPI_Barrier(WORLD);
    int cancelled = was_cancelled(request);
    printf("matched receive %d %d\n", cancelled, value);
}

static void collectives(void) {
    int own[4], all[4] = {0}, one = rank + 1, result = 0;
    for (int index = 0; index < 4; index++) own[index] = 10 * rank + index;
    MPI_Gather(&one, 1, MPI_INT, all, 1, MPI_INT, 1, WORLD);
    FOUR("gather", all);
    MPI_Allgather(own, 1, MPI_INT, all, 1, MPI_INT, WORLD);
    FOUR("allgather", all);
    MPI_Alltoall(own, 1, MPI_INT, all, 1, MPI_INT, WORLD);
    FOUR("alltoall", all);
    MPI_Allreduce(own, all, 4, MPI_INT, MPI_MAX, WORLD);
    FOUR("allreduce", all);
    MPI_Reduce(&one, &result, 1, MPI_INT, MPI_PROD, 3, WORLD);
    printf("reduce %d\n", result);
    MPI_Scan(&one, &result, 1, MPI_INT, MPI_SUM, WORLD);
    printf("scan %d\n", result);
    MPI_Scatter(own, 1, MPI_INT, &result, 1, MPI_INT, 2, WORLD);
    printf("scatter %d\n", result);
    MPI_Bcast(own, 4, MPI_INT, 3, WORLD);
    FOUR("broadcast", own);

    int half_rank, half_size;
    MPI_Comm half, copy;
    MPI_Comm_split(WORLD, rank % 2, -rank, &half);
    MPI_Comm_dup(half, &copy);
    MPI_Comm_rank(copy, &half_rank);
    MPI_Comm_size(copy, &half_size);
    MPI_Allreduce(&one, &result, 1, MPI_INT, MPI_SUM, copy);
    printf("split %d %d %d\n", half_rank, half_size, result);
    MPI_Comm_free(&copy);
    MPI_Comm_free(&half);
}

static void errors(void) {
    int pair[2] = {0};
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    printf("no such rank %d\n", MPI_Send(pair, 2, MPI_INT, size, 0, WORLD) == MPI_ERR_RANK);
    MPI_Send(pair, 2, MPI_INT, right, 0, WORLD);
    int code = MPI_Recv(pair, 1, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
    printf("truncated %d\n", code == MPI_ERR_TRUNCATE);
    MPI_Sendrecv(&rank, 1, MPI_INT, right, 0, pair, 1, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
    printf("afterwards %d\n", pair[0]);
}

struct particle {
    uint8_t kind;
    double mass;
    int16_t charge;
};

static void shift(const void *out, void *in, MPI_Datatype type, int distance) {
    int to = (rank + distance) % size, from = (rank + size - distance) % size;
    MPI_Sendrecv(out, 1, type, to, 0, in, 1, type, from, 0, WORLD, MPI_STATUS_IGNORE);
}

static void exchange(void) {
    const int ones[] = {1, 1, 1};
    const MPI_Aint offsets[] = {offsetof(struct particle, kind), offsetof(struct particle, mass),
                                offsetof(struct particle, charge)};
    const MPI_Datatype fields[] = {MPI_UINT8_T, MPI_DOUBLE, MPI_INT16_T};
    MPI_Datatype particle_type;
    MPI_Type_create_struct(3, ones, offsets, fields, &particle_type);
    MPI_Type_commit(&particle_type);

    int64_t integer = ((int64_t)rank << 40) + 1, their_integer;
    float real = rank + 0.25f, their_real;
    struct particle own = {(uint8_t)(200 + rank), rank + 0.5, (int16_t)-rank}, theirs;
    for (int distance = 1; distance < size; distance++) {
        shift(&integer, &their_integer, MPI_INT64_T, distance);
        shift(&real, &their_real, MPI_FLOAT, distance);
        shift(&own, &theirs, particle_type, distance);
        printf("received %lld %g %d %g %d\n", their_integer, 4 * their_real, theirs.kind,
               2 * theirs.mass, -theirs.charge);
    }
    MPI_Allreduce(MPI_IN_PLACE, &own.mass, 1, MPI_DOUBLE, MPI_SUM, WORLD);
    printf("total %g\n", 2 * own.mass);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    left = (rank + size - 1) % size, right = (rank + 1) % size;
    if (strcmp(argv[1], "ring") == 0) ring();
    if (strcmp(argv[1], "halo") == 0) halo();
    if (strcmp(argv[1], "cancel") == 0) cancel();
    if (strcmp(argv[1], "collectives") == 0) collectives();
    if (strcmp(argv[1], "errors") == 0) errors();
    if (strcmp(argv[1], "exchange") == 0) exchange();
    return MPI_Finalize();
}
