/* The calls that clang makes for OpenMP's directives, answered for teams of one thread.
 * Ignoring the directives would not do: a private variable would leak out of its region. */
#include <stddef.h>
#include <stdint.h>

/* Nearly every call starts with the directive's place in the source and the caller's thread. */
#define CALLER void *, int32_t

/* How many parallel regions enclose the running code. */
extern int __wasmpi_openmp_level;
