/* Adds temporary files, and the macros that read the status of a command. */
#include_next <stdlib.h>

#ifndef WASMPI_STDLIB_H
#define WASMPI_STDLIB_H

#ifdef __WASMPI_POSIX_NAMES
#include <bits/wait_status.h>

__BEGIN_DECLS
int mkstemp(char *);
int mkstemps(char *, int);
int mkostemp(char *, int);
char *mkdtemp(char *);
__END_DECLS
#endif

#endif
