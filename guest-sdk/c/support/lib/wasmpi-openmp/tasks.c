/* Tasks. Each runs as soon as it is made, which honours every dependence and leaves none to wait for. */
#include <stdio.h>
#include <stdlib.h>

#include "runtime.h"

typedef struct Task Task;
typedef int32_t Routine(int32_t thread, Task *);

/* clang's layout. The task's private variables follow. */
struct Task {
    void *shared;
    Routine *run;
    int32_t resume_point;
    Routine *destroy_privates;
};

enum { HAS_DESTRUCTORS = 8, ALIGNMENT = 64 };

/* Ours, in front of the task. An untied task submits itself again to resume, so runs nest. */
typedef struct {
    _Alignas(ALIGNMENT) int32_t flags;
    int runs_in_progress;
} Record;

static Record *record_of(Task *task) { return (Record *)task - 1; }

Task *__kmpc_omp_task_alloc(CALLER, int32_t flags, size_t task_bytes, size_t shared_bytes,
                            Routine *run) {
    task_bytes = __builtin_align_up(task_bytes, ALIGNMENT);
    Record *record = aligned_alloc(ALIGNMENT, sizeof *record + task_bytes + shared_bytes);
    if (!record) {
        perror("cannot make an OpenMP task");
        abort();
    }
    *record = (Record){.flags = flags};
    Task *task = (Task *)(record + 1);
    task->shared = (char *)task + task_bytes;
    task->run = run;
    task->resume_point = 0;
    return task;
}

void __kmpc_omp_task_begin_if0(CALLER, Task *task) { record_of(task)->runs_in_progress++; }

void __kmpc_omp_task_complete_if0(CALLER, Task *task) {
    Record *record = record_of(task);
    if (--record->runs_in_progress > 0) return;
    if (record->flags & HAS_DESTRUCTORS) task->destroy_privates(0, task);
    free(record);
}

static int32_t run_now(Task *task) {
    __kmpc_omp_task_begin_if0(NULL, 0, task);
    task->run(0, task);
    __kmpc_omp_task_complete_if0(NULL, 0, task);
    return 0;
}

int32_t __kmpc_omp_task(CALLER, Task *task) { return run_now(task); }
int32_t __kmpc_omp_task_with_deps(CALLER, Task *task, int32_t, void *, int32_t, void *) {
    return run_now(task);
}

/* The task holds the bounds of the whole loop. Its "last iteration" flag follows them and the step. */
void __kmpc_taskloop(CALLER, Task *task, int32_t, uint64_t *, uint64_t *last, int64_t, int32_t,
                     int32_t, uint64_t, void (*prepare)(Task *, Task *, int32_t)) {
    if (prepare) *(int32_t *)(last + 2) = 1;
    run_now(task);
}

int32_t __kmpc_omp_taskwait(CALLER) { return 0; }
void __kmpc_omp_taskwait_deps_51(CALLER, int32_t, void *, int32_t, void *, int32_t) {}
int32_t __kmpc_omp_taskyield(CALLER, int32_t) { return 0; }
void __kmpc_taskgroup(CALLER) {}
void __kmpc_end_taskgroup(CALLER) {}

/* Tasks reduce straight into the shared variable. */
void *__kmpc_taskred_init(int32_t, int32_t, void *variables) { return variables; }
void *__kmpc_taskred_modifier_init(CALLER, int32_t, int32_t, void *variables) { return variables; }
void __kmpc_task_reduction_modifier_fini(CALLER, int32_t) {}
void *__kmpc_task_reduction_get_th_data(int32_t, void *, void *variable) { return variable; }
