/* GNU's basename. <string.h> gives it this name, since libc has POSIX's. */
#include <string.h>

#include "../replaceable.h"

REPLACEABLE char *basename(const char *path) {
    const char *slash = strrchr(path, '/');
    return (char *)(slash ? slash + 1 : path);
}
