/* The ways in which a job can end. */
#include "scenario.h"
#include <assert.h>
#include <unistd.h>

static void barrier(void) {
    MPI_Barrier(WORLD);
    if (rank == 0) printf("%d ranks met\n", size);
}

/* Only the last rank goes on. */
static void single_out(void) {
    if (rank < size - 1) wait_for_ever();
    printf("last words");
    fflush(stdout);
}

__attribute__((noinline)) static void store_at(volatile int *address) {
    *address = 1; /* The faulty line. */
}

static void wild_pointer(void) {
    single_out();
    store_at((int *)0x70000000);
}

static void all_trap(void) { store_at((int *)0x70000000); }

static void all_trap_elsewhere(void) { store_at((int *)0x70000000 + rank); }

static void all_send_to_nobody(void) { MPI_Send(NULL, 0, MPI_INT, size + rank, 0, WORLD); }

static void division(void) {
    volatile int zero = 0;
    printf("%d\n", size / zero);
}

static void assertion(void) { assert(size == 0); }

static void mpi_abort(void) {
    single_out();
    MPI_Abort(WORLD, number(0));
}

static void early_exit(void) {
    single_out();
    exit(number(0));
}

static void late_exit(void) {
    MPI_Finalize();
    if (rank == 0) usleep(300000), puts("rank 0 went on");
    exit(rank == 1 ? number(0) : 0);
}

static volatile int depth;

__attribute__((noinline)) static void descend(void) {
    if (++depth > 0) descend();
    depth--;
}

__attribute__((noinline)) static void descend_with_array(void) {
    volatile char array[4096];
    array[depth % 4096] = 1;
    if (++depth > 0) descend_with_array();
    depth -= array[depth % 4096];
}

static void huge_array(void) {
    volatile char array[400 << 20];
    array[rank] = 1;
}

static void deadlock(void) {
    if (rank == 2) MPI_Barrier(WORLD);
    MPI_Recv(NULL, 0, MPI_INT, (rank + 1) % size, 7, WORLD, MPI_STATUS_IGNORE);
}

static void spin_after_a_line(void) {
    printf("rank %d spins\n", rank);
    spin();
}

/* Ranks 0 and 1 spin from the start, and the others still talk. */
static void spin_and_talk(void) {
    if (rank < 2) spin();
    for (int round = 0; round < 100; round++)
        MPI_Sendrecv(NULL, 0, MPI_INT, 5 - rank, 0, NULL, 0, MPI_INT, 5 - rank, 0, WORLD,
                     MPI_STATUS_IGNORE);
    usleep(1000);
    if (rank == 3) MPI_Abort(WORLD, 42);
    wait_for_ever();
}

/* Each rank is busy in its own way. */
static void never_end(void) {
    if (rank == 0) spin();
    while (rank == 1) is_waiting(0, 0);
    if (rank == 2) sleep(1000000);
    wait_for_ever();
}

static void traffic(void) {
    static char bytes[1000];
    if (rank == 0) MPI_Send(bytes, sizeof bytes, MPI_BYTE, 1, 0, WORLD);
    if (rank == 1) MPI_Recv(bytes, sizeof bytes, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
}

SCENARIOS(SCENARIO(barrier), SCENARIO(wild_pointer), SCENARIO(all_trap),
          SCENARIO(all_trap_elsewhere), SCENARIO(all_send_to_nobody), SCENARIO(division),
          SCENARIO(assertion), SCENARIO(mpi_abort), SCENARIO(early_exit), SCENARIO(late_exit),
          SCENARIO(descend), SCENARIO(descend_with_array), SCENARIO(huge_array), SCENARIO(deadlock),
          SCENARIO(spin_after_a_line), SCENARIO(spin_and_talk), SCENARIO(never_end),
          SCENARIO(traffic))
