/* Calls that have nothing to do with one thread, one time zone and no file permissions. */
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "../replaceable.h"

REPLACEABLE void flockfile(FILE *) {}
REPLACEABLE int ftrylockfile(FILE *) { return 0; }
REPLACEABLE void funlockfile(FILE *) {}
REPLACEABLE void tzset(void) {}
REPLACEABLE void sync(void) {}

REPLACEABLE mode_t umask(mode_t mask) {
    static mode_t current = 022;
    mode_t previous = current;
    current = mask & 0777;
    return previous;
}
