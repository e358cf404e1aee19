/* Adds umask. */
#include_next <sys/stat.h>

#ifndef WASMPI_SYS_STAT_H
#define WASMPI_SYS_STAT_H

__BEGIN_DECLS
mode_t umask(mode_t);
__END_DECLS

#endif
