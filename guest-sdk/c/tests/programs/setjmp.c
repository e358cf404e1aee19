/* ranks: 2. longjmp returns to the right setjmp, through libc's frames too. */
#include <setjmp.h>

#include "check.h"

static jmp_buf outer;
static sigjmp_buf inner;

static int compare_and_leave(const void *left, const void *right) {
    siglongjmp(inner, *(const int *)left + *(const int *)right);
}

static void sort_then_leave(void) {
    int values[] = {2, 3};
    switch (sigsetjmp(inner, 1)) {
    case 0: qsort(values, 2, sizeof *values, compare_and_leave); break;
    case 5: longjmp(outer, 0);
    }
    CHECK(!"the jumps were taken");
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    volatile int returns = 0;
    if (setjmp(outer) == 1) returns++;
    if (returns < 3) sort_then_leave();
    CHECK(returns == 3);
    return finish();
}
