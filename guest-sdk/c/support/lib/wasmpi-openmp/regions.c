/* Parallel regions, and the synchronisation that one thread passes straight through. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime.h"

int __wasmpi_openmp_level;

enum { MOST_VARIABLES = 128 };

/* A region is a function of its variables, and WebAssembly wants it called with exactly that many.
 * CASES_n makes n cases, each with one argument more than the case before. */
#define CASE(count, ...)                                                                           \
    case count: return ((void (*)())region)(__VA_ARGS__);
#define MORE_1(first) , variables[first]
#define MORE_2(first) MORE_1(first) MORE_1(first + 1)
#define MORE_4(first) MORE_2(first) MORE_2(first + 2)
#define MORE_8(first) MORE_4(first) MORE_4(first + 4)
#define MORE_16(first) MORE_8(first) MORE_8(first + 8)
#define MORE_32(first) MORE_16(first) MORE_16(first + 16)
#define MORE_64(first) MORE_32(first) MORE_32(first + 32)
#define CASES_2(n, ...) CASE(n, __VA_ARGS__) CASE(n + 1, __VA_ARGS__ MORE_1(n))
#define CASES_4(n, ...) CASES_2(n, __VA_ARGS__) CASES_2(n + 2, __VA_ARGS__ MORE_2(n))
#define CASES_8(n, ...) CASES_4(n, __VA_ARGS__) CASES_4(n + 4, __VA_ARGS__ MORE_4(n))
#define CASES_16(n, ...) CASES_8(n, __VA_ARGS__) CASES_8(n + 8, __VA_ARGS__ MORE_8(n))
#define CASES_32(n, ...) CASES_16(n, __VA_ARGS__) CASES_16(n + 16, __VA_ARGS__ MORE_16(n))
#define CASES_64(n, ...) CASES_32(n, __VA_ARGS__) CASES_32(n + 32, __VA_ARGS__ MORE_32(n))
#define CASES_128(n, ...) CASES_64(n, __VA_ARGS__) CASES_64(n + 64, __VA_ARGS__ MORE_64(n))

#pragma clang diagnostic ignored "-Wdeprecated-non-prototype"
static void run_region(void *region, int32_t count, va_list list) {
    int32_t thread = 0;
    void *variables[MOST_VARIABLES];
    for (int i = 0; i < count && i < MOST_VARIABLES; i++) variables[i] = va_arg(list, void *);
    switch (count) { CASES_128(0, &thread, &thread) }
    fprintf(stderr, "an OpenMP region uses %d outer variables, and the limit is %d\n", count,
            MOST_VARIABLES - 1);
    abort();
}

void __kmpc_fork_call(void *, int32_t count, void *region, ...) {
    va_list list;
    va_start(list, region);
    __wasmpi_openmp_level++;
    run_region(region, count, list);
    __wasmpi_openmp_level--;
    va_end(list);
}

void __kmpc_fork_teams(void *, int32_t count, void *region, ...) {
    va_list list;
    va_start(list, region);
    run_region(region, count, list);
    va_end(list);
}

void __kmpc_serialized_parallel(CALLER) { __wasmpi_openmp_level++; }
void __kmpc_end_serialized_parallel(CALLER) { __wasmpi_openmp_level--; }

int32_t __kmpc_global_thread_num(void *) { return 0; }
void __kmpc_push_num_threads(CALLER, int32_t) {}
void __kmpc_push_num_teams(CALLER, int32_t, int32_t) {}
void __kmpc_push_proc_bind(CALLER, int32_t) {}

int32_t __kmpc_master(CALLER) { return 1; }
void __kmpc_end_master(CALLER) {}
int32_t __kmpc_masked(CALLER, int32_t chosen_thread) { return chosen_thread == 0; }
void __kmpc_end_masked(CALLER) {}
int32_t __kmpc_single(CALLER) { return 1; }
void __kmpc_end_single(CALLER) {}
void __kmpc_copyprivate(CALLER, size_t, void *, void *, int32_t) {}
void __kmpc_critical(CALLER, void *) {}
void __kmpc_critical_with_hint(CALLER, void *, uint32_t) {}
void __kmpc_end_critical(CALLER, void *) {}
void __kmpc_barrier(CALLER) {}
void __kmpc_flush(void *) {}

/* Cancellation is off, as it is by default everywhere. */
int32_t __kmpc_cancel(CALLER, int32_t) { return 0; }
int32_t __kmpc_cancel_barrier(CALLER) { return 0; }
int32_t __kmpc_cancellationpoint(CALLER, int32_t) { return 0; }

/* 1 tells the caller to fold its own part into the result, without atomics. */
int32_t __kmpc_reduce(CALLER, int32_t, size_t, void *, void *, void *) { return 1; }
int32_t __kmpc_reduce_nowait(CALLER, int32_t, size_t, void *, void *, void *) { return 1; }
void __kmpc_end_reduce(CALLER, void *) {}
void __kmpc_end_reduce_nowait(CALLER, void *) {}
