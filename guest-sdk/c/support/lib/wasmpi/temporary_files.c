/* Temporary files and folders. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../replaceable.h"
#include "memory_file.h"

#define PLACEHOLDER "XXXXXX"
enum { PLACEHOLDER_LENGTH = sizeof PLACEHOLDER - 1, ATTEMPTS = 100 };

/* Fills in the template until `create` accepts the name, and returns what that returned. */
static int create_unique(char *template, int suffix_length, int (*create)(const char *, int),
                         int flags) {
    int start = (int)strlen(template) - suffix_length - PLACEHOLDER_LENGTH;
    if (suffix_length < 0 || start < 0 ||
        memcmp(template + start, PLACEHOLDER, PLACEHOLDER_LENGTH) != 0) {
        errno = EINVAL;
        return -1;
    }
    char *letters = template + start;
    for (int attempt = 0; attempt < ATTEMPTS && getentropy(letters, PLACEHOLDER_LENGTH) == 0;
         attempt++) {
        for (int i = 0; i < PLACEHOLDER_LENGTH; i++)
            letters[i] = "abcdefghijklmnopqrstuvwxyz012345"[letters[i] & 31];
        int result = create(template, flags);
        if (result >= 0) return result;
        if (errno != EEXIST) break;
    }
    memcpy(letters, PLACEHOLDER, PLACEHOLDER_LENGTH);
    return -1;
}

static int create_file(const char *path, int flags) {
    return open(path, flags | O_RDWR | O_CREAT | O_EXCL, 0600);
}
static int create_folder(const char *path, int) { return mkdir(path, 0700); }

REPLACEABLE int mkstemp(char *template) { return create_unique(template, 0, create_file, 0); }
REPLACEABLE int mkstemps(char *template, int suffix_length) {
    return create_unique(template, suffix_length, create_file, 0);
}
REPLACEABLE int mkostemp(char *template, int flags) {
    return create_unique(template, 0, create_file, flags);
}
REPLACEABLE char *mkdtemp(char *template) {
    return create_unique(template, 0, create_folder, 0) == 0 ? template : NULL;
}

/* Opens a file in the first granted folder that takes one, and removes its name. */
static int open_nameless(char *path, size_t capacity) {
    const char *folders[] = {getenv("TMPDIR"), P_tmpdir, "."};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        if (!folders[i] ||
            (size_t)snprintf(path, capacity, "%s/tmp" PLACEHOLDER, folders[i]) >= capacity)
            continue;
        int descriptor = mkstemp(path);
        if (descriptor < 0) continue;
        unlink(path);
        return descriptor;
    }
    return -1;
}

REPLACEABLE FILE *tmpfile(void) {
    char path[PATH_MAX];
    int descriptor = open_nameless(path, sizeof path);
    return descriptor < 0 ? __wasmpi_open_memory_file() : fdopen(descriptor, "w+");
}

REPLACEABLE char *tmpnam(char *name) {
    static char own_name[L_tmpnam];
    if (!name) name = own_name;
    int descriptor = open_nameless(name, L_tmpnam);
    return descriptor >= 0 && close(descriptor) == 0 ? name : NULL;
}
