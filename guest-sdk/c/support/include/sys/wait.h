/* A rank has no children, so waiting for one fails with ECHILD. */
#ifndef WASMPI_SYS_WAIT_H
#define WASMPI_SYS_WAIT_H

#include <bits/wait_status.h>
#include <signal.h>
#include <sys/types.h>

__BEGIN_DECLS
pid_t wait(int *);
pid_t waitpid(pid_t, int *, int);
__END_DECLS

#endif
