/* Scenarios for deadlock reports, checks, seeds and traces. The first argument names one. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank, size, value;

static void send_to(int to, int tag) { MPI_Send(&rank, 1, MPI_INT, to, tag, WORLD); }

static int receive_from(int from, int tag) {
    int sender;
    MPI_Recv(&sender, 1, MPI_INT, from, tag, WORLD, IGNORE);
    return sender;
}

static void ring_of_receives(void) { receive_from((rank + 1) % size, 0); }

static void wrong_tag(void) { rank == 0 ? send_to(1, 8) : (void)receive_from(0, 7); }

static void wrong_destination(void) {
    if (rank == 0) send_to(2, 0);
    if (rank == 1) receive_from(0, 0);
}

static void wrong_communicator(void) {
    MPI_Comm reversed;
    MPI_Comm_split(WORLD, 0, -rank, &reversed);
    if (rank == 0) send_to(1, 0);
    if (rank == 1) MPI_Probe(size - 1, 0, reversed, IGNORE);
}

static void large_sends(void) {
    static char large[1 << 20];
    MPI_Request request;
    MPI_Isend(large, sizeof large, MPI_CHAR, 1 - rank, 0, WORLD, &request);
    MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
}

static void barrier_without_last(void) { rank < size - 1 ? (void)MPI_Barrier(WORLD) : (void)receive_from(0, 0); }

static void any_order(void) {
    if (rank > 0) return send_to(0, 0);
    for (int i = 1; i < size; i++) printf("%d ", receive_from(MPI_ANY_SOURCE, 0));
    printf("\n");
}

static void any_order_posted(void) {
    if (rank > 0) return send_to(0, 0);
    int senders[8];
    MPI_Request requests[8];
    for (int i = 1; i < size; i++) MPI_Irecv(&senders[i], 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &requests[i]);
    MPI_Waitall(size - 1, &requests[1], MPI_STATUSES_IGNORE);
}

static void any_order_probed(void) {
    if (rank > 0) return send_to(0, 0);
    for (int i = 1; i < size; i++) {
        MPI_Status status;
        for (int found = 0; !found;) MPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &found, &status);
        if (receive_from(MPI_ANY_SOURCE, 0) != status.MPI_SOURCE) MPI_Abort(WORLD, 1);
    }
}

/* Each sender waits for the one before to have been received. */
static void one_order(void) {
    if (rank > 0) return receive_from(0, 1), send_to(0, 0);
    for (int i = 1; i < size; i++) {
        send_to(i, 1);
        if (receive_from(MPI_ANY_SOURCE, 0) != i) MPI_Abort(WORLD, 1);
    }
}

/* Rank 2 sends only once rank 1's first message has met a receive, which must be the wildcard. */
static void order_by_synchronous_send(void) {
    if (rank == 1) MPI_Ssend(&rank, 1, MPI_INT, 0, 0, WORLD), send_to(2, 1);
    if (rank == 2) receive_from(1, 1), send_to(0, 0);
    if (rank > 0) return;
    int senders[2];
    MPI_Request requests[2];
    for (int i = 0; i < 2; i++) MPI_Irecv(&senders[i], 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &requests[i]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    if (senders[0] != 1) MPI_Abort(WORLD, 1);
}

/* The wildcard is posted before the barrier, and can still take a message from after it. */
static void late_rival(void) {
    MPI_Request request;
    if (rank == 0) MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &request);
    if (rank == 1) MPI_Isend(&rank, 1, MPI_INT, 0, 0, WORLD, &request);
    usleep(1000);
    MPI_Barrier(WORLD);
    rank == 2 ? send_to(0, 0) : (void)MPI_Wait(&request, IGNORE);
    if (rank == 0 && receive_from(MPI_ANY_SOURCE, 0) != 2) MPI_Abort(WORLD, 3);
}

static void send_across_broadcast(void) {
    if (rank == 1) receive_from(0, 0);
    MPI_Bcast(&value, 1, MPI_INT, 0, WORLD);
    if (rank == 0) send_to(1, 0);
}

static void different_roots(void) { MPI_Bcast(&value, 1, MPI_INT, rank, WORLD); }

static void different_operations(void) { MPI_Allreduce(&rank, &value, 1, MPI_INT, rank ? MPI_MAX : MPI_SUM, WORLD); }

static void different_counts(void) {
    int own[2] = {0}, all[4], counts[] = {2, 2}, starts[] = {0, 2};
    MPI_Gatherv(own, 2 - rank, MPI_INT, all, counts, starts, MPI_INT, 0, WORLD);
}

static void reordered_structure(void) {
    struct {
        double real;
        int whole;
    } pair = {0};
    MPI_Datatype own, types[] = {MPI_DOUBLE, MPI_INT, MPI_DOUBLE};
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8, 0} + rank, types + rank, &own);
    MPI_Type_commit(&own);
    rank == 0 ? MPI_Send(&pair, 1, own, 1, 0, WORLD) : MPI_Recv(&pair, 1, own, 0, 0, WORLD, IGNORE);
    MPI_Type_free(&own);
}

static void exchange_columns(int written_column) {
    static volatile double grid[8][8];
    MPI_Datatype column;
    MPI_Request requests[2];
    MPI_Type_vector(8, 1, 8, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    MPI_Recv_init((double *)&grid[0][0], 1, column, 1 - rank, 0, WORLD, &requests[0]);
    MPI_Send_init((double *)&grid[0][1], 1, column, 1 - rank, 0, WORLD, &requests[1]);
    for (int step = 0; step < 3; step++) {
        MPI_Startall(2, requests);
        for (int row = 0; row < 8; row++) grid[row][written_column] = grid[row][1];
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        for (int row = 0; row < 8; row++) grid[row][1] = grid[row][0];
    }
    for (int i = 0; i < 2; i++) MPI_Request_free(&requests[i]);
    MPI_Type_free(&column);
}

static void beside_columns(void) { exchange_columns(2); }

static void into_column(void) { exchange_columns(1); }

static void cleared_by_library(void) {
    size_t bytes = 1000 * size;
    char *buffer = calloc(bytes, 1);
    MPI_Request request;
    MPI_Ibcast(buffer + bytes - 3, 3, MPI_CHAR, 0, WORLD, &request);
    if (rank == 1) memset(buffer, 1, bytes);
    MPI_Wait(&request, IGNORE);
}

static void tested_then_read(void) {
    int received, sum = 0;
    MPI_Request request;
    MPI_Irecv(&received, 1, MPI_INT, 1 - rank, 0, WORLD, &request);
    send_to(1 - rank, 0);
    for (int done = 0; !done; sum += done ? received : 0) MPI_Test(&request, &done, IGNORE);
    if (sum != 1 - rank) MPI_Abort(WORLD, 1);
}

static void put_under_lock(int kind) {
    MPI_Win window;
    MPI_Win_create(&value, sizeof value, 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_lock(kind, 0, 0, window);
    MPI_Put(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    MPI_Win_unlock(0, window);
    MPI_Win_free(&window);
}

static void exclusive_puts(void) { put_under_lock(MPI_LOCK_EXCLUSIVE); }

static void shared_puts(void) { put_under_lock(MPI_LOCK_SHARED); }

static void appends_input(void) {
    char line[32] = "", before[32] = "";
    if (rank == 0) {
        FILE *log = fopen("log", "a+");
        if (!log || !fgets(line, sizeof line, stdin) || fread(before, 1, 31, log) != 4) MPI_Abort(WORLD, 1);
        fputs(line, log);
        fclose(log);
    }
    any_order();
}

static void everything_that_varies(void) {
    unsigned noise;
    char line[32] = "";
    struct timespec now;
    getentropy(&noise, sizeof noise);
    for (volatile unsigned i = 0; i < noise % 100; i++) continue;
    any_order();
    usleep(noise % 1000);
    clock_gettime(CLOCK_REALTIME, &now);
    fgets(line, sizeof line, stdin);
    printf("%d %u %.9f %lld.%09ld %s\n", rank, noise, MPI_Wtime(), (long long)now.tv_sec, now.tv_nsec, line);
}

static void timed_transfer(void) {
    static char large[1000000];
    double start = MPI_Wtime();
    for (int hop = 0; hop < 100; hop++) {
        if (hop % 2 == rank) MPI_Send(large, value, MPI_CHAR, 1 - rank, 0, WORLD);
        if (hop % 2 != rank) MPI_Recv(large, value, MPI_CHAR, 1 - rank, 0, WORLD, IGNORE);
    }
    if (rank == 0) printf("%.9f\n", (MPI_Wtime() - start) / 100);
}

static void timed_work(void) {
    double start = MPI_Wtime();
    for (volatile int i = 0; i < 20000000 / size; i++) continue;
    MPI_Barrier(WORLD);
    if (rank == 0) printf("%.9f\n", MPI_Wtime() - start);
}

/* Rank 0 makes no call while it waits, and the others sleep for an hour. */
static void spins_on_window(void) {
    static volatile int flag;
    MPI_Win window;
    MPI_Win_create((int *)&flag, sizeof flag, 1, MPI_INFO_NULL, WORLD, &window);
    while (rank == 0 && !flag) continue;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Put(&size, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    MPI_Win_unlock(0, window);
    MPI_Win_free(&window);
    sleep(3600);
}

static void traced(void) {
    MPI_Sendrecv_replace(&value, 1, MPI_INT, (rank + 1) % size, 5, MPI_ANY_SOURCE, 5, WORLD, IGNORE); /* Traced */
    MPI_Allreduce(&rank, &value, 1, MPI_INT, MPI_SUM, WORLD);
}

#define SCENARIO(name) {#name, name}
static const struct {
    const char *name;
    void (*play)(void);
} scenarios[] = {
    SCENARIO(ring_of_receives), SCENARIO(wrong_tag), SCENARIO(wrong_destination),
    SCENARIO(wrong_communicator), SCENARIO(large_sends), SCENARIO(barrier_without_last),
    SCENARIO(any_order), SCENARIO(any_order_posted), SCENARIO(any_order_probed),
    SCENARIO(one_order), SCENARIO(order_by_synchronous_send), SCENARIO(late_rival),
    SCENARIO(send_across_broadcast), SCENARIO(different_roots), SCENARIO(different_operations),
    SCENARIO(different_counts), SCENARIO(reordered_structure), SCENARIO(beside_columns),
    SCENARIO(into_column), SCENARIO(cleared_by_library), SCENARIO(tested_then_read),
    SCENARIO(exclusive_puts), SCENARIO(shared_puts), SCENARIO(appends_input),
    SCENARIO(everything_that_varies), SCENARIO(timed_transfer), SCENARIO(timed_work),
    SCENARIO(spins_on_window), SCENARIO(traced),
};

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    value = argc > 2 ? atoi(argv[2]) : 0;
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) != 0) continue;
        scenarios[i].play();
        return MPI_Finalize();
    }
    return 2;
}
