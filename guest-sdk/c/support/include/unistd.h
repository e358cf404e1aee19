/* Adds the calls about processes and users. */
#include_next <unistd.h>

#ifndef WASMPI_UNISTD_H
#define WASMPI_UNISTD_H

__BEGIN_DECLS
pid_t getppid(void);
uid_t getuid(void);
uid_t geteuid(void);
gid_t getgid(void);
gid_t getegid(void);
unsigned alarm(unsigned);
void sync(void);

/* These fail with ENOSYS. */
pid_t fork(void);
int execl(const char *, const char *, ...);
int execlp(const char *, const char *, ...);
int execv(const char *, char *const[]);
int execve(const char *, char *const[], char *const[]);
int execvp(const char *, char *const[]);
int pipe(int[2]);
int dup(int);
int dup2(int, int);
__END_DECLS

#endif
