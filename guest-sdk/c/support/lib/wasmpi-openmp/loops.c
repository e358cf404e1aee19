/* Shared loops. Whatever the schedule, the one thread gets all iterations as one chunk. */
#include <stdbool.h>

#include "runtime.h"

/* The loop whose chunk has yet to be fetched. Nothing runs between its start and that fetch. */
static struct {
    bool pending;
    uint64_t first, last, step;
} dispatched;

#define DEFINE_LOOPS(suffix, Index, Step)                                                          \
    void __kmpc_for_static_init_##suffix(CALLER, int32_t, int32_t *has_last, Index *first,         \
                                         Index *last, Step *stride, Step, Step) {                  \
        *has_last = 1;                                                                             \
        *stride = *last - *first + 1;                                                              \
    }                                                                                              \
    void __kmpc_dispatch_init_##suffix(CALLER, int32_t, Index first, Index last, Step step,        \
                                       Step) {                                                     \
        dispatched = (typeof(dispatched)){true, first, last, step};                                \
    }                                                                                              \
    int32_t __kmpc_dispatch_next_##suffix(CALLER, int32_t *has_last, Index *first, Index *last,    \
                                          Step *step) {                                            \
        if (!dispatched.pending) return 0;                                                         \
        dispatched.pending = false;                                                                \
        *first = dispatched.first, *last = dispatched.last, *step = dispatched.step;               \
        return *has_last = 1;                                                                      \
    }                                                                                              \
    void __kmpc_dispatch_fini_##suffix(CALLER) {}

DEFINE_LOOPS(4, int32_t, int32_t)
DEFINE_LOOPS(4u, uint32_t, int32_t)
DEFINE_LOOPS(8, int64_t, int64_t)
DEFINE_LOOPS(8u, uint64_t, int64_t)

void __kmpc_for_static_fini(CALLER) {}
void __kmpc_dispatch_deinit(CALLER) {}
void __kmpc_ordered(CALLER) {}
void __kmpc_end_ordered(CALLER) {}
void __kmpc_doacross_init(CALLER, int32_t, void *) {}
void __kmpc_doacross_wait(CALLER, void *) {}
void __kmpc_doacross_post(CALLER, void *) {}
void __kmpc_doacross_fini(CALLER) {}
