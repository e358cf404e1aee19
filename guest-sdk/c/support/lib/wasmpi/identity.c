/* Who and where a rank is. None of it tells anything about the host. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../replaceable.h"

enum { NOBODY = 65534 };

/* Programs seed generators and name files by it, so ranks must differ. */
REPLACEABLE pid_t getpid(void) {
    static pid_t pid;
    while (pid <= 1) {
        if (getentropy(&pid, sizeof pid) != 0) abort();
        pid &= 0x3fffffff;
    }
    return pid;
}

REPLACEABLE pid_t getppid(void) { return 1; }
REPLACEABLE uid_t getuid(void) { return NOBODY; }
REPLACEABLE uid_t geteuid(void) { return NOBODY; }
REPLACEABLE gid_t getgid(void) { return NOBODY; }
REPLACEABLE gid_t getegid(void) { return NOBODY; }

REPLACEABLE int gethostname(char *name, size_t capacity) {
    const char *given = getenv("HOSTNAME");
    if (strlcpy(name, given ? given : "localhost", capacity) < capacity) return 0;
    errno = ENAMETOOLONG;
    return -1;
}
