/* Wild arguments, and ranks that misbehave while their messages are under way. */
#include "scenario.h"
#include <limits.h>
#include <stdint.h>

enum { LARGE = 4 << 20 };

static char *end_of_memory(void) { return (char *)(__builtin_wasm_memory_size(0) << 16); }

static int class_of_send(const void *buffer, int count, MPI_Datatype type, MPI_Comm comm) {
    MPI_Request request;
    return class_of(MPI_Isend(buffer, count, type, 0, 0, comm, &request));
}

static MPI_Datatype strided(int count, MPI_Aint stride) {
    MPI_Datatype type;
    MPI_Type_create_hvector(count, 1, stride, MPI_INT, &type);
    MPI_Type_commit(&type);
    return type;
}

static void return_errors(void) {
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
}

static void wild_pointers(void) {
    static int values[4];
    MPI_Request request;
    return_errors();
    CHECK(class_of_send(end_of_memory() - 4, 2, MPI_INT, WORLD) == MPI_ERR_BUFFER);
    CHECK(class_of_send((void *)(UINTPTR_MAX - 3), 2, MPI_INT, WORLD) == MPI_ERR_BUFFER);
    CHECK(class_of_send(NULL, 1, MPI_INT, WORLD) == MPI_ERR_BUFFER);
    CHECK(class_of_send(values, -1, MPI_INT, WORLD) == MPI_ERR_COUNT);
    CHECK(class_of_send(values, (1 << 30) + 1, MPI_INT, WORLD) != MPI_SUCCESS);
    CHECK(class_of_send(values, 1, strided(2, 1 << 30), WORLD) == MPI_ERR_BUFFER);
    CHECK(class_of_send(values, 1, strided(2, -(1 << 30)), WORLD) == MPI_ERR_BUFFER);
    /* In 32 bits, the last block would come round to the first. */
    CHECK(class_of_send(values, 1, strided(5, 1 << 30), WORLD) == MPI_ERR_BUFFER);
    CHECK(class_of_send(values, INT_MAX, strided(2, INT_MAX), WORLD) != MPI_SUCCESS);
    CHECK(MPI_Irecv(end_of_memory() - 4, 2, MPI_INT, 0, 0, WORLD, &request) != MPI_SUCCESS);
    CHECK(MPI_Comm_rank(WORLD, (int *)(end_of_memory() - 2)) != MPI_SUCCESS);
    CHECK(MPI_Waitall(2, (MPI_Request *)(end_of_memory() - 4), MPI_STATUSES_IGNORE) != MPI_SUCCESS);
    CHECK(MPI_Comm_set_name(WORLD, end_of_memory()) != MPI_SUCCESS);
    CHECK(!is_waiting(MPI_ANY_SOURCE, MPI_ANY_TAG));
}

static void wild_handles(void) {
    MPI_Comm comm, stale;
    MPI_Request request, done;
    MPI_Datatype type = strided(1, 4);
    int value = 0;
    return_errors();
    MPI_Comm_dup(WORLD, &comm);
    stale = comm;
    MPI_Comm_free(&comm);
    MPI_Comm_dup(WORLD, &comm);
    CHECK(class_of_send(&value, 1, MPI_INT, stale) == MPI_ERR_COMM);
    CHECK(class_of_send(&value, 1, MPI_INT, (MPI_Comm)0x12345678) == MPI_ERR_COMM);
    CHECK(class_of_send(&value, 1, MPI_INT, (MPI_Comm)type) == MPI_ERR_COMM);
    CHECK(class_of_send(&value, 1, (MPI_Datatype)comm, WORLD) == MPI_ERR_TYPE);
    MPI_Isend(&value, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &request);
    done = request;
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(class_of(MPI_Wait(&done, MPI_STATUS_IGNORE)) == MPI_ERR_REQUEST);
}

/* The word is the function's index, or "mistyped". */
static void wild_callback(void) {
    MPI_Op op;
    int in = 1, out = 2;
    void *function = strcmp(words[0], "mistyped") ? (void *)number(0) : (void *)return_errors;
    MPI_Op_create((MPI_User_function *)function, 1, &op);
    MPI_Reduce_local(&in, &out, 1, MPI_INT, op);
}

static int agree_on_deletion(MPI_Comm comm, int key, void *value, void *extra) {
    int one = 1;
    return MPI_Allreduce(&one, value, 1, MPI_INT, MPI_SUM, WORLD);
}

static void reentrant_callback(void) {
    MPI_Comm comm;
    int key, agreed = 0;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, agree_on_deletion, &key, NULL);
    MPI_Comm_set_attr(comm, key, &agreed);
    MPI_Comm_free(&comm);
    CHECK(agreed == size);
}

static void growth(void) {
    MPI_Request requests[2];
    for (int round = 0; round < 8; round++) {
        int *sent = counting_from(round + rank, LARGE / 4);
        /* Memory that is new since the last call. */
        int *received = (int *)(__builtin_wasm_memory_grow(0, LARGE >> 16) << 16);
        MPI_Irecv(received, LARGE, MPI_BYTE, 1 - rank, 0, WORLD, &requests[0]);
        MPI_Isend(sent, LARGE, MPI_BYTE, 1 - rank, 0, WORLD, &requests[1]);
        for (int page = 0; page < 200; page++) __builtin_wasm_memory_grow(0, 1);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        CHECK(counts_from(round + 1 - rank, received, LARGE / 4));
    }
}

/* Each byte that arrives is one that the buffer held at some time. */
static void changing_buffer(void) {
    char *bytes = memset(malloc(LARGE), 1, LARGE);
    for (int round = 0; round < 8; round++) {
        if (rank == 0) {
            MPI_Request request;
            MPI_Isend(bytes, LARGE, MPI_BYTE, 1, 0, WORLD, &request);
            for (int done = 0, fill = 0; !done; MPI_Test(&request, &done, MPI_STATUS_IGNORE))
                memset(bytes, 1 + fill++ % 2, LARGE);
        } else {
            MPI_Recv(memset(bytes, 0, LARGE), LARGE, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
            for (int i = 0; i < LARGE; i++) CHECK(bytes[i] == 1 || bytes[i] == 2);
        }
    }
}

/* Rank 0 traps or exits with large sends and receives under way. */
static void vanish(void) {
    enum { TRANSFERS = 8 };
    MPI_Request requests[2 * TRANSFERS];
    char *sent = calloc(LARGE, 1);
    for (int i = 0; i < TRANSFERS; i++) {
        MPI_Irecv(malloc(LARGE), LARGE, MPI_BYTE, 1 - rank, i, WORLD, &requests[2 * i]);
        MPI_Isend(sent, LARGE, MPI_BYTE, 1 - rank, i, WORLD, &requests[2 * i + 1]);
    }
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    if (rank == 0 && !strcmp(words[0], "trap")) __builtin_trap();
    if (rank == 0) exit(3);
    MPI_Waitall(2 * TRANSFERS, requests, MPI_STATUSES_IGNORE);
    wait_for_ever();
}

/* Rank 1 never calls MPI again, so rank 0 must end the job. */
static void cancel_while_peer_computes(void) {
    MPI_Request small, large;
    MPI_Barrier(WORLD);
    if (rank == 1) spin();
    MPI_Issend(&rank, 1, MPI_INT, 1, 0, WORLD, &small);
    MPI_Isend(calloc(LARGE, 1), LARGE, MPI_BYTE, 1, 0, WORLD, &large);
    CHECK(cancels(&small) && cancels(&large));
    MPI_Abort(WORLD, 42);
}

static void lock_while_peer_computes(void) {
    static volatile int exposed = 7;
    int fetched, added = 1;
    MPI_Win window;
    MPI_Win_create((int *)&exposed, sizeof exposed, 1, MPI_INFO_NULL, WORLD, &window);
    if (rank == 1) {
        while (exposed == 7) {}
    } else {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, window);
        MPI_Fetch_and_op(&added, &fetched, MPI_INT, 1, 0, MPI_SUM, window);
        MPI_Win_unlock(1, window);
        CHECK(fetched == 7);
        MPI_Abort(WORLD, 42);
    }
    spin();
}

SCENARIOS(SCENARIO(wild_pointers), SCENARIO(wild_handles), SCENARIO(wild_callback),
          SCENARIO(reentrant_callback), SCENARIO(growth), SCENARIO(changing_buffer),
          SCENARIO(vanish), SCENARIO(cancel_while_peer_computes),
          SCENARIO(lock_while_peer_computes))
