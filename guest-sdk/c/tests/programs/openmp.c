/* ranks: 2. OpenMP's constructs give the results of a team of one. */
#include <omp.h>

#include "check.h"

#ifndef _OPENMP
#error "build with -fopenmp"
#endif

static int own;
#pragma omp threadprivate(own)

static int fibonacci(int n) {
    int a, b;
    if (n < 2) return n;
#pragma omp task shared(a) untied
    a = fibonacci(n - 1);
#pragma omp task shared(b) if (n > 5) depend(out : b)
    b = fibonacci(n - 2);
#pragma omp taskwait
    return a + b;
}

static void check_regions(void) {
    int hidden = 1, copied = 2, visits = 0;
    long double total = 0;
    own = 3;
#pragma omp parallel num_threads(4) private(hidden) firstprivate(copied) copyin(own)               \
    proc_bind(close)
    {
        hidden = copied++ + own;
        CHECK(hidden == 5 && omp_get_num_threads() == 1 && omp_get_thread_num() == 0 &&
              omp_get_level() == 1);
#pragma omp single copyprivate(hidden)
        visits++;
#pragma omp master
        visits++;
#pragma omp barrier
#pragma omp critical(named)
        visits++;
#pragma omp atomic
        total += 2;
#pragma omp flush
#pragma omp sections
        {
            visits++;
#pragma omp section
            visits++;
        }
#pragma omp parallel if (visits < 0)
        CHECK(omp_get_level() == 2);
    }
    CHECK(hidden == 1 && copied == 2 && visits == 5 && total == 2 && omp_get_level() == 0);
}

static void check_loops(void) {
    int sum = 0, last = 0;
#pragma omp parallel for reduction(+ : sum) lastprivate(last) schedule(static, 3)
    for (int i = 10; i > 0; i--) sum += last = i;
    CHECK(sum == 55 && last == 1);
#pragma omp parallel for schedule(dynamic) ordered
    for (long long i = 0; i < 4; i++) {
#pragma omp parallel for schedule(guided) collapse(2)
        for (unsigned j = 0; j < 2; j++)
            for (unsigned k = 0; k < 3; k++) sum++;
#pragma omp ordered
        last = last * 10 + i;
    }
    CHECK(sum == 79 && last == 10123);
#pragma omp taskloop reduction(+ : sum) lastprivate(last) grainsize(2)
    for (int i = 0; i < 7; i++) sum += last = i;
    CHECK(sum == 100 && last == 6);
#pragma omp target teams distribute parallel for reduction(+ : sum) map(tofrom : sum)
    for (int i = 0; i < 5; i++) sum += i;
    CHECK(sum == 110);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    check_regions();
    check_loops();
    CHECK(fibonacci(12) == 144);
    omp_lock_t lock;
    omp_init_lock(&lock);
    CHECK(omp_test_lock(&lock) && !omp_test_lock(&lock));
    CHECK(omp_get_wtick() > 0);
    return finish();
}
