/* As in glibc, including this header selects POSIX's basename over the one in <string.h>. */
#define basename __xpg_basename
#include_next <libgen.h>
