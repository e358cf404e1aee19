/* What a rank has used, and may use. */
#include <errno.h>
#include <sys/resource.h>
#include <time.h>

#include "../replaceable.h"

enum { PAGE_KIB = 64 };

extern char __stack_low, __stack_high;

REPLACEABLE int getrusage(int who, struct rusage *usage) {
    if (who != RUSAGE_SELF && who != RUSAGE_CHILDREN) return errno = EINVAL, -1;
    *usage = (struct rusage){0};
    if (who == RUSAGE_SELF) {
        long long microseconds = clock() / (CLOCKS_PER_SEC / 1000000);
        usage->ru_utime = (struct timeval){microseconds / 1000000, microseconds % 1000000};
        usage->ru_maxrss = __builtin_wasm_memory_size(0) * PAGE_KIB;
    }
    return 0;
}

REPLACEABLE int getrlimit(int resource, struct rlimit *limit) {
    if (resource < RLIMIT_CPU || resource > RLIMIT_AS) return errno = EINVAL, -1;
    limit->rlim_cur = limit->rlim_max =
        resource == RLIMIT_STACK ? (rlim_t)(&__stack_high - &__stack_low) : RLIM_INFINITY;
    return 0;
}

REPLACEABLE int setrlimit(int, const struct rlimit *) { return errno = EPERM, -1; }
