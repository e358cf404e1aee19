/* The functions of <omp.h>. A request for more threads is one that a runtime may turn down. */
#include <omp.h>
#include <time.h>

#include "../replaceable.h"
#include "runtime.h"

REPLACEABLE int omp_get_thread_num(void) { return 0; }
REPLACEABLE int omp_get_num_threads(void) { return 1; }
REPLACEABLE int omp_get_max_threads(void) { return 1; }
REPLACEABLE int omp_get_thread_limit(void) { return 1; }
REPLACEABLE int omp_get_num_procs(void) { return 1; }
REPLACEABLE void omp_set_num_threads(int) {}
REPLACEABLE int omp_get_dynamic(void) { return 0; }
REPLACEABLE void omp_set_dynamic(int) {}
REPLACEABLE int omp_get_nested(void) { return 0; }
REPLACEABLE void omp_set_nested(int) {}
REPLACEABLE int omp_get_max_active_levels(void) { return 1; }
REPLACEABLE void omp_set_max_active_levels(int) {}
REPLACEABLE omp_proc_bind_t omp_get_proc_bind(void) { return omp_proc_bind_false; }
REPLACEABLE int omp_get_cancellation(void) { return 0; }

static omp_sched_t schedule = omp_sched_static;
static int chunk_size;

REPLACEABLE void omp_get_schedule(omp_sched_t *kind, int *size) {
    *kind = schedule, *size = chunk_size;
}
REPLACEABLE void omp_set_schedule(omp_sched_t kind, int size) {
    schedule = kind, chunk_size = size;
}

static int is_enclosing(int level) { return level >= 0 && level <= __wasmpi_openmp_level; }

/* A region with one thread is not an active one. */
REPLACEABLE int omp_in_parallel(void) { return 0; }
REPLACEABLE int omp_get_active_level(void) { return 0; }
REPLACEABLE int omp_get_level(void) { return __wasmpi_openmp_level; }
REPLACEABLE int omp_get_ancestor_thread_num(int level) { return is_enclosing(level) ? 0 : -1; }
REPLACEABLE int omp_get_team_size(int level) { return is_enclosing(level) ? 1 : -1; }
REPLACEABLE int omp_get_num_teams(void) { return 1; }
REPLACEABLE int omp_get_team_num(void) { return 0; }
REPLACEABLE int omp_get_num_devices(void) { return 0; }
REPLACEABLE int omp_is_initial_device(void) { return 1; }

REPLACEABLE void omp_init_lock(omp_lock_t *lock) { lock->depth = 0; }
REPLACEABLE void omp_destroy_lock(omp_lock_t *) {}
REPLACEABLE void omp_set_lock(omp_lock_t *lock) { lock->depth = 1; }
REPLACEABLE void omp_unset_lock(omp_lock_t *lock) { lock->depth = 0; }
REPLACEABLE int omp_test_lock(omp_lock_t *lock) { return lock->depth ? 0 : ++lock->depth; }
REPLACEABLE void omp_init_nest_lock(omp_nest_lock_t *lock) { lock->depth = 0; }
REPLACEABLE void omp_destroy_nest_lock(omp_nest_lock_t *) {}
REPLACEABLE void omp_set_nest_lock(omp_nest_lock_t *lock) { lock->depth++; }
REPLACEABLE void omp_unset_nest_lock(omp_nest_lock_t *lock) { lock->depth--; }
REPLACEABLE int omp_test_nest_lock(omp_nest_lock_t *lock) { return ++lock->depth; }

static double seconds_from(int (*read)(clockid_t, struct timespec *)) {
    struct timespec time;
    read(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

REPLACEABLE double omp_get_wtime(void) { return seconds_from(clock_gettime); }
REPLACEABLE double omp_get_wtick(void) { return seconds_from(clock_getres); }
