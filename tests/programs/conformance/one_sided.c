/* ranks: 4. Puts, gets and atomics, with and without a request, and their range checks. */
#include "forms.h"

#define ROUNDS 200
#define ACCESS(name, with_request, ...)                                                            \
    do {                                                                                           \
        if (form == BLOCKING) WIDE(name, __VA_ARGS__, window);                                     \
        else complete(WIDE(with_request, __VA_ARGS__, window, &pending));                          \
        MPI_Win_flush_all(window);                                                                 \
    } while (0)

static MPI_Win window;
static MPI_Datatype every_other;
enum { COUNTER = 3, WINNER, SUM, SLOTS };

static void check_accesses(int target) {
    int found[3], first[] = {1, 2, 3}, second[] = {10, 20};
    ACCESS(Put, Rput, first, 3, MPI_INT, target, 0, 3, MPI_INT);
    ACCESS(Accumulate, Raccumulate, second, 2, MPI_INT, target, 0, 1, every_other, MPI_SUM);
    ACCESS(Get_accumulate, Rget_accumulate, second, 2, MPI_INT, found, 2, MPI_INT, target, 1, 2,
           MPI_INT, MPI_MAX);
    CHECK(HOLDS(found, 2, 23));
    ACCESS(Get, Rget, found, 3, MPI_INT, target, 0, 3, MPI_INT);
    CHECK(HOLDS(found, 11, 10, 23));
}

static void check_atomics(void) {
    int one = 1, zero = 0, claim = rank + 1, ticket, tickets = 0, winner, winners;
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Fetch_and_op(&one, &ticket, MPI_INT, 0, COUNTER, MPI_SUM, window);
        MPI_Win_flush(0, window);
        tickets += ticket;
    }
    MPI_Allreduce(MPI_IN_PLACE, &tickets, 1, MPI_INT, MPI_SUM, WORLD);
    CHECK(tickets == size * ROUNDS * (size * ROUNDS - 1) / 2);
    MPI_Compare_and_swap(&claim, &zero, &winner, MPI_INT, 0, WINNER, window);
    MPI_Win_flush(0, window);
    MPI_Allreduce(INTS(winner == 0), &winners, 1, MPI_INT, MPI_SUM, WORLD);
    CHECK(winners == 1);
}

/* wasmpi has read a short operand by the time that the call returns. */
static void check_reused_operand(void) {
    int sum, target = size - 1 - rank;
    for (int term = 1; term <= ROUNDS; term++)
        MPI_Accumulate(&term, 1, MPI_INT, target, SUM, 1, MPI_INT, MPI_SUM, window);
    MPI_Fetch_and_op(NULL, &sum, MPI_INT, target, SUM, MPI_NO_OP, window);
    MPI_Win_flush(target, window);
    CHECK(sum == ROUNDS * (ROUNDS + 1) / 2);
}

/* Long enough to be combined in place, with a tail, and aligned differently on each side. */
static void check_long_accumulate(int target) {
    enum { COUNT = 5003 };
    static int sums[COUNT + 2], terms[COUNT + 3];
    MPI_Win long_window;
    for (int i = 0; i < COUNT; i++) sums[i + 1] = i, terms[i + 3] = 7 * i;
    MPI_Win_create(sums, sizeof sums, sizeof(int), MPI_INFO_NULL, WORLD, &long_window);
    MPI_Win_fence(0, long_window);
    MPI_Accumulate(terms + 3, COUNT, MPI_INT, target, 1, COUNT, MPI_INT, MPI_SUM, long_window);
    MPI_Accumulate(terms + 3, COUNT, MPI_INT, 0, 1, COUNT, MPI_INT, MPI_SUM, long_window);
    MPI_Win_fence(0, long_window);
    int wrong = sums[0] != 0 || sums[COUNT + 1] != 0;
    for (int i = 0; i < COUNT; i++) wrong += sums[i + 1] != i * (rank == 0 ? 8 + 7 * size : 8);
    CHECK(wrong == 0);
    MPI_Win_free(&long_window);
}

int main(void) {
    begin();
    int slots[SLOTS] = {0};
    MPI_Type_vector(2, 1, 2, MPI_INT, &every_other);
    MPI_Type_commit(&every_other);
    MPI_Win_create(slots, sizeof slots, sizeof(int), MPI_INFO_NULL, WORLD, &window);
    MPI_Win_lock_all(0, window);
    FOR_EACH_FORM_TO (NONBLOCKING) check_accesses(size - 1 - rank);
    check_atomics();
    check_reused_operand();
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    FAILS(MPI_ERR_RMA_RANGE, MPI_Put(INTS(1, 2), 2, MPI_INT, 0, SLOTS - 2, 1, every_other, window));
    FAILS(MPI_ERR_DISP, MPI_Get(&answer, 1, MPI_INT, 0, -1, 1, MPI_INT, window));
    MPI_Win_unlock_all(window);
    FAILS(MPI_ERR_RMA_SYNC, MPI_Get(&answer, 1, MPI_INT, 0, 0, 1, MPI_INT, window));
    MPI_Win_free(&window);
    check_long_accumulate(size - 1 - rank);
    return end();
}
