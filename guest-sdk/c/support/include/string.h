/* Adds GNU's basename, which leaves its argument as it is. */
#include_next <string.h>

#ifndef WASMPI_STRING_H
#define WASMPI_STRING_H

#if defined(_GNU_SOURCE) && !defined(basename)
__BEGIN_DECLS
char *basename(const char *) __asm__("__wasmpi_gnu_basename");
__END_DECLS
#endif

#endif
