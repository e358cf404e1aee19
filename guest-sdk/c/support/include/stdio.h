/* Adds temporary files, pipes to commands, and the locks of a single thread. */

/* libc lacks these two, and declares them with a warning. */
#pragma push_macro("tmpfile")
#pragma push_macro("tmpnam")
#define tmpfile __wasi_missing_tmpfile
#define tmpnam __wasi_missing_tmpnam
#include_next <stdio.h>
#pragma pop_macro("tmpfile")
#pragma pop_macro("tmpnam")

#ifndef WASMPI_STDIO_H
#define WASMPI_STDIO_H

#define L_tmpnam 20
#define TMP_MAX 10000

__BEGIN_DECLS
FILE *tmpfile(void);
char *tmpnam(char *);
#ifdef __WASMPI_POSIX_NAMES
#define P_tmpdir "/tmp"
FILE *popen(const char *, const char *);
int pclose(FILE *);
void flockfile(FILE *);
int ftrylockfile(FILE *);
void funlockfile(FILE *);
#endif
__END_DECLS

#endif
