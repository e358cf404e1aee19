/* sigaction and kill, on top of libc's signal and raise. Nothing interrupts a rank, so masks have
 * nothing to block, and an alarm never rings. */
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "../replaceable.h"

static struct sigaction actions[NSIG];

static void run_action(int number) {
    struct sigaction action = actions[number];
    if (action.sa_flags & SA_RESETHAND) signal(number, SIG_DFL);
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, &(siginfo_t){.si_signo = number, .si_pid = getpid()}, NULL);
    else action.sa_handler(number);
}

REPLACEABLE int sigaction(int number, const struct sigaction *action, struct sigaction *previous) {
    void (*handler)(int) = signal(number, SIG_DFL);
    if (handler == SIG_ERR) return -1;
    struct sigaction replaced =
        handler == run_action ? actions[number] : (struct sigaction){.sa_handler = handler};
    if (action) {
        actions[number] = *action;
        handler = action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN
                      ? action->sa_handler
                      : run_action;
    }
    signal(number, handler);
    if (previous) *previous = replaced;
    return 0;
}

REPLACEABLE int kill(pid_t pid, int number) {
    if (pid != 0 && pid != getpid()) return errno = ESRCH, -1;
    return number == 0 ? 0 : raise(number);
}

REPLACEABLE int sigemptyset(sigset_t *set) { return *set = 0; }
REPLACEABLE int sigfillset(sigset_t *set) { return sigemptyset(set); }
REPLACEABLE int sigaddset(sigset_t *, int number) {
    return number > 0 && number < NSIG ? 0 : (errno = EINVAL, -1);
}
REPLACEABLE unsigned alarm(unsigned) { return 0; }
