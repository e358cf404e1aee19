/* A rank cannot start a process or duplicate a descriptor. Programs that only might do so link. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../replaceable.h"

static int fail(int error) {
    errno = error;
    return -1;
}

REPLACEABLE pid_t fork(void) { return fail(ENOSYS); }
REPLACEABLE int execl(const char *, const char *, ...) { return fail(ENOSYS); }
REPLACEABLE int execlp(const char *, const char *, ...) { return fail(ENOSYS); }
REPLACEABLE int execv(const char *, char *const[]) { return fail(ENOSYS); }
REPLACEABLE int execve(const char *, char *const[], char *const[]) { return fail(ENOSYS); }
REPLACEABLE int execvp(const char *, char *const[]) { return fail(ENOSYS); }
REPLACEABLE int pipe(int[2]) { return fail(ENOSYS); }
REPLACEABLE int dup(int) { return fail(ENOSYS); }
REPLACEABLE int dup2(int, int) { return fail(ENOSYS); }
REPLACEABLE FILE *popen(const char *, const char *) { return fail(ENOSYS), NULL; }
REPLACEABLE int pclose(FILE *) { return fail(ENOSYS); }
REPLACEABLE pid_t wait(int *) { return fail(ECHILD); }
REPLACEABLE pid_t waitpid(pid_t, int *, int) { return fail(ECHILD); }

/* A null command asks whether there is a shell. */
REPLACEABLE int system(const char *command) { return command ? fail(ENOSYS) : 0; }
