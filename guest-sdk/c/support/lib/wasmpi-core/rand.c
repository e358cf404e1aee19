/* The sequence of glibc's rand and random, so that a program prints what it does on Linux:
 * x[n] = x[n - 31] + x[n - 3], started from the Park-Miller generator. */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "../replaceable.h"

enum { LONG_LAG = 31, SHORT_LAG = 3, WARM_UP_STEPS = 310 };

static uint32_t history[LONG_LAG];
static unsigned oldest, recent;
static bool seeded;

static int step(void) {
    uint32_t value = history[oldest] += history[recent];
    if (++oldest == LONG_LAG) oldest = 0;
    if (++recent == LONG_LAG) recent = 0;
    return value >> 1;
}

static void restart(unsigned seed) {
    history[0] = seed ? seed : 1;
    for (int i = 1; i < LONG_LAG; i++) {
        int64_t value = (int32_t)history[i - 1] * INT64_C(16807) % INT32_MAX;
        history[i] = value < 0 ? value + INT32_MAX : value;
    }
    oldest = SHORT_LAG;
    recent = 0;
    seeded = true;
    for (int i = 0; i < WARM_UP_STEPS; i++) step();
}

static int next(void) {
    if (!seeded) restart(1);
    return step();
}

REPLACEABLE void srand(unsigned seed) { restart(seed); }
REPLACEABLE void srandom(unsigned seed) { restart(seed); }
REPLACEABLE int rand(void) { return next(); }
REPLACEABLE long random(void) { return next(); }
