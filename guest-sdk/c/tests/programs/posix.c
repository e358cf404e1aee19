/* ranks: 2. The POSIX calls that WASI's libc lacks work, or fail as documented. */
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "check.h"

static void check_identity(void) {
    int pid = getpid(), lowest, highest;
    CHECK(pid > 1 && pid == getpid());
    MPI_Allreduce(&pid, &lowest, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    MPI_Allreduce(&pid, &highest, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    CHECK(lowest != highest);
    char name[64];
    CHECK(gethostname(name, sizeof name) == 0 && strlen(name) > 1);
    CHECK(gethostname(name, 1) == -1 && errno == ENAMETOOLONG);
}

static void check_processes(void) {
    CHECK(fork() == -1 && errno == ENOSYS);
    CHECK(system("true") == -1 && errno == ENOSYS && system(NULL) == 0);
    CHECK(popen("true", "r") == NULL && errno == ENOSYS);
    CHECK(wait(NULL) == -1 && errno == ECHILD);
    CHECK(WIFEXITED(3 << 8) && WEXITSTATUS(3 << 8) == 3 && WIFSIGNALED(SIGKILL));
}

static void check_resources(void) {
    struct rusage usage;
    CHECK(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss >= 8192);
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur == 8 << 20);
    volatile char large[7 << 20];
    large[0] = 1;
    CHECK(large[0] == 1);
    struct timespec now;
    CHECK(clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now) == 0);
}

static int caught;
static void note_signal(int number, siginfo_t *details, void *context) {
    caught += number == details->si_signo;
}

static void check_signals(void) {
    struct sigaction action = {.sa_sigaction = note_signal, .sa_flags = SA_SIGINFO}, previous;
    sigemptyset(&action.sa_mask);
    CHECK(sigaction(SIGUSR1, &action, &previous) == 0 && previous.sa_handler == SIG_DFL);
    CHECK(sigaction(SIGUSR1, NULL, &previous) == 0 && previous.sa_sigaction == note_signal);
    CHECK(kill(getpid(), SIGUSR1) == 0 && caught == 1);
}

int main(int argc, char **argv, char **environment) {
    MPI_Init(&argc, &argv);
    CHECK(environment == environ);
    check_processes();
    check_resources();
    check_signals();
    CHECK(strcmp(basename("some/folder/file"), "file") == 0);
    CHECK(sizeof(__int8_t) == 1 && sizeof(__int64_t) == 8);
    char text[32];
    snprintf(text, sizeof text, "%.20Lf", 1.0L / 3);
    CHECK(strcmp(text, "0.33333333333333333333") == 0);
    check_identity();
    return finish();
}
