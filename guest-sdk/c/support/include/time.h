/* Adds Linux's clocks. WASI has no measure of processor time, so elapsed time stands in. */
#include_next <time.h>

#ifndef WASMPI_TIME_H
#define WASMPI_TIME_H

#ifdef __WASMPI_POSIX_NAMES
#ifndef CLOCK_PROCESS_CPUTIME_ID
#define CLOCK_PROCESS_CPUTIME_ID CLOCK_MONOTONIC
#define CLOCK_THREAD_CPUTIME_ID CLOCK_MONOTONIC
#endif
#define CLOCK_MONOTONIC_RAW CLOCK_MONOTONIC
#define CLOCK_MONOTONIC_COARSE CLOCK_MONOTONIC
#define CLOCK_REALTIME_COARSE CLOCK_REALTIME

__BEGIN_DECLS
void tzset(void);
__END_DECLS
#endif

#endif
