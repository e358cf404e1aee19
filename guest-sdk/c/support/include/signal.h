/* Adds sigaction and kill. The only signals that a rank gets are those it sends itself. */
#include_next <signal.h>

#ifndef WASMPI_SIGNAL_H
#define WASMPI_SIGNAL_H

#ifdef __WASMPI_POSIX_NAMES
#define __NEED_pid_t
#define __NEED_sigset_t
#include <bits/alltypes.h>

#define SA_SIGINFO 4
#define SA_ONSTACK 0x08000000
#define SA_RESTART 0x10000000
#define SA_NODEFER 0x40000000
#define SA_RESETHAND 0x80000000

typedef struct {
    int si_signo, si_errno, si_code;
    pid_t si_pid;
    void *si_addr;
} siginfo_t;

struct sigaction {
    __extension__ union {
        void (*sa_handler)(int);
        void (*sa_sigaction)(int, siginfo_t *, void *);
    };
    sigset_t sa_mask;
    int sa_flags;
};

__BEGIN_DECLS
int sigaction(int, const struct sigaction *, struct sigaction *);
int sigemptyset(sigset_t *);
int sigfillset(sigset_t *);
int sigaddset(sigset_t *, int);
int kill(pid_t, int);
__END_DECLS
#endif

#endif
