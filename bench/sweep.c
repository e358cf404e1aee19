/* Times every family of MPI calls. The same source builds natively and for WebAssembly.
 *
 *   sweep CASE/BYTES...   reports "CASE/BYTES MICROSECONDS" for each on standard error
 *
 * Each step checks both ends of what it receives, so a fast wrong answer aborts the job. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
enum { WINDOW = 16, DEPTH = 2048, BATCHES = 5, FILE_BLOCK = 64 };
static const double BATCH_SECONDS = 0.002, ENOUGH_SECONDS = 0.1;

static int rank, size, left, right, bytes, doubles, *counts, *starts;
static unsigned char *out, *in, *exposed;
static MPI_Request requests[DEPTH];
static MPI_Datatype type;
static MPI_Comm circle;
static MPI_Win window;
static MPI_File file;

static void expect(int holds) {
    if (holds) return;
    fprintf(stderr, "rank %d: wrong result\n", rank);
    MPI_Abort(WORLD, 1);
}

static unsigned char *block(unsigned char *buffer, int index) {
    return buffer + (size_t)index * bytes;
}

static void stamp(unsigned char *message, int value) {
    if (bytes) message[0] = message[bytes - 1] = value;
}

static void check(const unsigned char *message, int value) {
    expect(!bytes || (message[0] == (value & 255) && message[bytes - 1] == (value & 255)));
}

static void stamp_vector(int index, int value) {
    double *vector = (double *)out + (size_t)index * doubles;
    if (doubles) vector[0] = vector[doubles - 1] = value;
}

/* Of the first `ranks` ranks, each of which brought `i + rank`. */
static void check_sum(int i, int ranks) {
    double *vector = (double *)in, sum = (double)i * ranks + ranks * (ranks - 1.0) / 2;
    expect(!doubles || (vector[0] == sum && vector[doubles - 1] == sum));
}

/* Each case runs step `i` and returns how many operations that was. */

typedef int Send(const void *, int, MPI_Datatype, int, int, MPI_Comm);

static int bounce(int i, Send *send) {
    stamp(out, i);
    if (rank == 0) send(out, bytes, MPI_BYTE, 1, 0, WORLD);
    MPI_Recv(in, bytes, MPI_BYTE, 1 - rank, 0, WORLD, IGNORE);
    if (rank == 1) send(out, bytes, MPI_BYTE, 0, 0, WORLD);
    check(in, i);
    return 2;
}

static int pingpong(int i) { return bounce(i, MPI_Send); }
static int ssend(int i) { return bounce(i, MPI_Ssend); }

static int stream(int i) {
    for (int m = 0; m < WINDOW; m++) {
        stamp(block(out, m), i + m);
        if (rank == 0) MPI_Isend(block(out, m), bytes, MPI_BYTE, 1, 0, WORLD, &requests[m]);
        else MPI_Irecv(block(in, m), bytes, MPI_BYTE, 0, 0, WORLD, &requests[m]);
    }
    MPI_Waitall(WINDOW, requests, MPI_STATUSES_IGNORE);
    for (int m = 0; rank == 1 && m < WINDOW; m++) check(block(in, m), i + m);
    if (rank == 1) MPI_Send(NULL, 0, MPI_BYTE, 0, 1, WORLD);
    else MPI_Recv(NULL, 0, MPI_BYTE, 1, 1, WORLD, IGNORE);
    return WINDOW;
}

static int sendrecv(int i) {
    stamp(out, i + rank);
    MPI_Sendrecv(out, bytes, MPI_BYTE, right, 0, in, bytes, MPI_BYTE, left, 0, WORLD, IGNORE);
    check(in, i + left);
    return 1;
}

static int waitall(int i) {
    stamp(out, i + rank);
    MPI_Irecv(block(in, 0), bytes, MPI_BYTE, left, 0, WORLD, &requests[0]);
    MPI_Irecv(block(in, 1), bytes, MPI_BYTE, right, 1, WORLD, &requests[1]);
    MPI_Isend(out, bytes, MPI_BYTE, right, 0, WORLD, &requests[2]);
    MPI_Isend(out, bytes, MPI_BYTE, left, 1, WORLD, &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    check(block(in, 0), i + left), check(block(in, 1), i + right);
    return 1;
}

static int test(int i) {
    stamp(out, i + rank);
    MPI_Irecv(in, bytes, MPI_BYTE, left, 0, WORLD, &requests[0]);
    MPI_Send(out, bytes, MPI_BYTE, right, 0, WORLD);
    for (int done = 0; !done;) MPI_Test(requests, &done, IGNORE);
    check(in, i + left);
    return 1;
}

static int probe_and_receive(int i, int polls) {
    MPI_Status status;
    int length;
    stamp(out, i + rank);
    MPI_Isend(out, bytes, MPI_BYTE, right, 0, WORLD, requests);
    if (!polls) MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
    for (int found = !polls; !found;) MPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &found, &status);
    MPI_Get_count(&status, MPI_BYTE, &length);
    MPI_Recv(in, length, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, WORLD, IGNORE);
    MPI_Wait(requests, IGNORE);
    check(in, i + left);
    return 1;
}

static int probe(int i) { return probe_and_receive(i, 0); }
static int iprobe(int i) { return probe_and_receive(i, 1); }

static int sender_of(int tag) { return 1 + tag % (size - 1); }

/* Thousands of messages wait at rank 0, which asks for the newest first, from any source. */
static int wildcard(int i) {
    int sent = 0;
    stamp(out, i);
    for (int tag = rank - 1; rank > 0 && tag < DEPTH; tag += size - 1)
        MPI_Isend(out, bytes, MPI_BYTE, 0, tag, WORLD, &requests[sent++]);
    MPI_Barrier(WORLD);
    for (int tag = DEPTH - 1; rank == 0 && tag >= 0; tag--) {
        MPI_Status status;
        MPI_Recv(in, bytes, MPI_BYTE, MPI_ANY_SOURCE, tag, WORLD, &status);
        expect(status.MPI_SOURCE == sender_of(tag)), check(in, i);
    }
    MPI_Waitall(sent, requests, MPI_STATUSES_IGNORE);
    MPI_Barrier(WORLD);
    return DEPTH;
}

static int waitany(int i) {
    stamp(out, i);
    for (int tag = 0; rank == 0 && tag < DEPTH; tag++)
        MPI_Irecv(block(in, tag), bytes, MPI_BYTE, sender_of(tag), tag, WORLD, &requests[tag]);
    MPI_Barrier(WORLD);
    for (int tag = rank - 1; rank > 0 && tag < DEPTH; tag += size - 1)
        MPI_Send(out, bytes, MPI_BYTE, 0, tag, WORLD);
    for (int done = 0, index; rank == 0 && done < DEPTH; done++) {
        MPI_Waitany(DEPTH, requests, &index, IGNORE);
        check(block(in, index), i);
    }
    return DEPTH;
}

static int barrier(int i) {
    (void)i;
    MPI_Barrier(WORLD);
    return 1;
}

static int bcast(int i) {
    if (rank == i % size) stamp(in, i);
    MPI_Bcast(in, bytes, MPI_BYTE, i % size, WORLD);
    check(in, i);
    return 1;
}

static int gather(int i) {
    stamp(out, i + rank);
    MPI_Gather(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, i % size, WORLD);
    for (int peer = 0; rank == i % size && peer < size; peer++) check(block(in, peer), i + peer);
    return 1;
}

static int scatter(int i) {
    for (int peer = 0; rank == i % size && peer < size; peer++) stamp(block(out, peer), i + peer);
    MPI_Scatter(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, i % size, WORLD);
    check(in, i + rank);
    return 1;
}

static int allgather(int i) {
    stamp(out, i + rank);
    MPI_Allgather(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, WORLD);
    check(block(in, left), i + left), check(block(in, right), i + right);
    return 1;
}

static int exchange_blocks(int i, int varied) {
    stamp(block(out, left), i + rank), stamp(block(out, right), i + rank);
    if (varied) MPI_Alltoallv(out, counts, starts, MPI_BYTE, in, counts, starts, MPI_BYTE, WORLD);
    else MPI_Alltoall(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, WORLD);
    check(block(in, left), i + left), check(block(in, right), i + right);
    return 1;
}

static int alltoall(int i) { return exchange_blocks(i, 0); }
static int alltoallv(int i) { return exchange_blocks(i, 1); }

static int neighbors(int i) {
    stamp(out, i + rank);
    MPI_Neighbor_allgather(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, circle);
    check(block(in, 0), i + left), check(block(in, 1), i + right);
    return 1;
}

static int reduce(int i) {
    stamp_vector(0, i + rank);
    MPI_Reduce(out, in, doubles, MPI_DOUBLE, MPI_SUM, i % size, WORLD);
    if (rank == i % size) check_sum(i, size);
    return 1;
}

static int allreduce(int i) {
    stamp_vector(0, i + rank);
    MPI_Allreduce(out, in, doubles, MPI_DOUBLE, MPI_SUM, WORLD);
    check_sum(i, size);
    return 1;
}

static int iallreduce(int i) {
    stamp_vector(0, i + rank);
    MPI_Iallreduce(out, in, doubles, MPI_DOUBLE, MPI_SUM, WORLD, requests);
    MPI_Wait(requests, IGNORE);
    check_sum(i, size);
    return 1;
}

static int reduce_scatter(int i) {
    for (int peer = 0; peer < size; peer++) stamp_vector(peer, i + rank);
    MPI_Reduce_scatter_block(out, in, doubles, MPI_DOUBLE, MPI_SUM, WORLD);
    check_sum(i, size);
    return 1;
}

static int scan(int i) {
    stamp_vector(0, i + rank);
    MPI_Scan(out, in, doubles, MPI_DOUBLE, MPI_SUM, WORLD);
    check_sum(i, rank + 1);
    return 1;
}

static int typed(int i) {
    out[0] = i + rank;
    MPI_Sendrecv(out, 1, type, right, 0, in, 1, type, left, 0, WORLD, IGNORE);
    expect(!doubles || in[0] == ((i + left) & 255));
    return 1;
}

static int pack(int i) {
    int position = 0;
    out[0] = i;
    MPI_Pack(out, 1, type, in, 8 * doubles, &position, WORLD);
    expect(!doubles || in[0] == (i & 255));
    return 1;
}

static int comm_dup(int i) {
    MPI_Comm comm;
    (void)i;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_free(&comm);
    return 1;
}

static int comm_split(int i) {
    MPI_Comm comm;
    MPI_Comm_split(WORLD, (rank + i) % 2, -rank, &comm);
    MPI_Comm_free(&comm);
    return 1;
}

static int put_fence(int i) {
    stamp(out, i + rank);
    MPI_Put(out, bytes, MPI_BYTE, right, i % 2 * bytes, bytes, MPI_BYTE, window);
    MPI_Win_fence(0, window);
    check(block(exposed, i % 2), i + left);
    return 1;
}

static int put_lock(int i) {
    stamp(out, i);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, right, 0, window);
    MPI_Put(out, bytes, MPI_BYTE, right, 0, bytes, MPI_BYTE, window);
    MPI_Win_unlock(right, window);
    return 1;
}

static int get_flush(int i) {
    stamp(in, i);
    MPI_Get(in, bytes, MPI_BYTE, right, 0, bytes, MPI_BYTE, window);
    MPI_Win_flush(right, window);
    check(in, 0);
    return 1;
}

static int accumulate(int i) {
    stamp_vector(0, i);
    MPI_Accumulate(out, doubles, MPI_DOUBLE, right, 0, doubles, MPI_DOUBLE, MPI_SUM, window);
    MPI_Win_flush(right, window);
    return 1;
}

static int fetch_and_op(int i) {
    int one = 1, before;
    MPI_Fetch_and_op(&one, &before, MPI_INT, right, 0, MPI_SUM, window);
    MPI_Win_flush(right, window);
    expect(before == i);
    return 1;
}

static int write_read(int i) {
    stamp(out, i + rank);
    MPI_File_write_at(file, (MPI_Offset)rank * bytes, out, bytes, MPI_BYTE, IGNORE);
    MPI_File_read_at(file, (MPI_Offset)rank * bytes, in, bytes, MPI_BYTE, IGNORE);
    check(in, i + rank);
    return 2;
}

static int write_read_all(int i) {
    stamp(out, i + rank);
    MPI_File_write_at_all(file, 0, out, bytes, MPI_BYTE, IGNORE);
    MPI_File_read_at_all(file, 0, in, bytes, MPI_BYTE, IGNORE);
    check(in, i + rank);
    return 2;
}

static int print(int i) {
    printf("rank %d has reached step %d\n", rank, i);
    fflush(stdout);
    return 1;
}

/* What some cases need beforehand. */

static void make_circle(void) { MPI_Cart_create(WORLD, 1, &size, &(int){1}, 0, &circle); }

static void make_vector(void) {
    MPI_Type_vector(doubles, 1, 2, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
}

/* Blocks of one and of three numbers in turn, as the fields of a struct might be. */
static void make_indexed(void) {
    int blocks = (doubles + 1) / 2, *lengths = malloc((2 * blocks + 1) * sizeof(int));
    int *offsets = lengths + blocks;
    for (int b = 0; b < blocks; b++) lengths[b] = 1 + b % 2 * 2, offsets[b] = b / 2 * 6 + b % 2 * 2;
    MPI_Type_indexed(blocks, lengths, offsets, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    free(lengths);
}

static void make_window(void) {
    MPI_Win_allocate(16 * doubles + 8, 1, MPI_INFO_NULL, WORLD, &exposed, &window);
    memset(exposed, 0, 16 * doubles + 8);
    MPI_Barrier(WORLD);
}

static void make_fenced_window(void) { make_window(), MPI_Win_fence(0, window); }
static void make_locked_window(void) { make_window(), MPI_Win_lock_all(0, window); }

static void make_file(void) {
    int mode = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
    expect(MPI_File_open(WORLD, "sweep.data", mode, MPI_INFO_NULL, &file) == MPI_SUCCESS);
}

/* The ranks' short blocks take turns in the file. */
static void make_interleaved_file(void) {
    MPI_Datatype own;
    make_file();
    MPI_Type_contiguous(FILE_BLOCK, MPI_BYTE, &own);
    MPI_Type_create_resized(own, 0, size * FILE_BLOCK, &type);
    MPI_Type_commit(&type), MPI_Type_free(&own);
    MPI_File_set_view(file, rank * FILE_BLOCK, MPI_BYTE, type, "native", MPI_INFO_NULL);
}

enum { PER_RANK = -1 };

static const struct Case {
    const char *name;
    int (*step)(int);
    /* How many messages the buffers hold. */
    int blocks;
    void (*prepare)(void);
} CASES[] = {
    {"pingpong", pingpong, 1},
    {"ssend", ssend, 1},
    {"stream", stream, WINDOW},
    {"sendrecv", sendrecv, 1},
    {"waitall", waitall, 2},
    {"test", test, 1},
    {"probe", probe, 1},
    {"iprobe", iprobe, 1},
    {"wildcard", wildcard, 1},
    {"waitany", waitany, DEPTH},
    {"barrier", barrier, 0},
    {"bcast", bcast, 1},
    {"gather", gather, PER_RANK},
    {"scatter", scatter, PER_RANK},
    {"allgather", allgather, PER_RANK},
    {"alltoall", alltoall, PER_RANK},
    {"alltoallv", alltoallv, PER_RANK},
    {"neighbors", neighbors, 2, make_circle},
    {"reduce", reduce, 1},
    {"allreduce", allreduce, 1},
    {"iallreduce", iallreduce, 1},
    {"reduce-scatter", reduce_scatter, PER_RANK},
    {"scan", scan, 1},
    {"vector", typed, 2, make_vector},
    {"indexed", typed, 2, make_indexed},
    {"pack", pack, 2, make_vector},
    {"comm-dup", comm_dup, 0},
    {"comm-split", comm_split, 0},
    {"put-fence", put_fence, 1, make_fenced_window},
    {"put-lock", put_lock, 1, make_window},
    {"get-flush", get_flush, 1, make_locked_window},
    {"accumulate", accumulate, 1, make_locked_window},
    {"fetch-and-op", fetch_and_op, 0, make_locked_window},
    {"file", write_read, 1, make_file},
    {"file-all", write_read_all, 1, make_interleaved_file},
    {"print", print, 0},
};

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Unlike MPI_Wtime, this clock is the same in all ranks of every library. */
static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

/* The median of a few batches, each long enough to time. Slow steps get fewer. Ranks that share a
 * core take turns, so a batch lasts from the first rank's start to the last rank's end. */
static double microseconds_per_operation(int (*step)(int)) {
    double samples[BATCHES], spent = 0, wanted = BATCH_SECONDS * (size < 32 ? 1 : 4);
    int i = 0, steps = 1, taken = 0;
    step(i++);
    while (taken < BATCHES && (taken == 0 || spent < ENOUGH_SECONDS)) {
        MPI_Barrier(WORLD);
        double operations = 0, ends[2] = {-seconds()};
        for (int s = 0; s < steps; s++) operations += step(i++);
        ends[1] = seconds();
        MPI_Allreduce(MPI_IN_PLACE, ends, 2, MPI_DOUBLE, MPI_MAX, WORLD);
        double elapsed = ends[0] + ends[1];
        spent += elapsed;
        if (elapsed < wanted) steps *= elapsed < wanted / 8 ? 4 : 2, taken = 0;
        else samples[taken++] = elapsed / operations * 1e6;
    }
    qsort(samples, taken, sizeof *samples, by_value);
    return samples[(taken - 1) / 2];
}

static double measure(const struct Case *chosen) {
    size_t length = (size_t)(chosen->blocks == PER_RANK ? size : chosen->blocks) * doubles * 8 + 64;
    out = malloc(length), in = malloc(length);
    expect(out && in);
    /* Unlike zeros, these make the system hand over real pages. */
    memset(out, 0x3f, length), memset(in, 0x3f, length);
    for (int peer = 0; chosen->blocks == PER_RANK && peer < size; peer++)
        counts[peer] = bytes, starts[peer] = peer * bytes;
    type = MPI_DATATYPE_NULL, circle = MPI_COMM_NULL, window = MPI_WIN_NULL, file = MPI_FILE_NULL;
    if (chosen->prepare) chosen->prepare();

    double time = microseconds_per_operation(chosen->step);

    if (chosen->prepare == make_locked_window) MPI_Win_unlock_all(window);
    if (window != MPI_WIN_NULL) MPI_Win_free(&window);
    if (file != MPI_FILE_NULL) MPI_File_close(&file);
    if (circle != MPI_COMM_NULL) MPI_Comm_free(&circle);
    if (type != MPI_DATATYPE_NULL) MPI_Type_free(&type);
    MPI_Barrier(WORLD);
    free(out), free(in);
    return time;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    left = (rank + size - 1) % size, right = (rank + 1) % size;
    counts = malloc(size * sizeof *counts), starts = malloc(size * sizeof *starts);
    for (int a = 1; a < argc; a++) {
        char name[32];
        expect(sscanf(argv[a], "%31[^/]/%d", name, &bytes) == 2);
        doubles = (bytes + 7) / 8;
        for (size_t c = 0; c < sizeof CASES / sizeof *CASES; c++) {
            if (strcmp(name, CASES[c].name) != 0) continue;
            double time = measure(&CASES[c]);
            if (rank == 0) fprintf(stderr, "%s %.4f\n", argv[a], time);
        }
    }
    MPI_Finalize();
}
