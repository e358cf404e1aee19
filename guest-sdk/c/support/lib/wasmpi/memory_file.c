/* What tmpfile returns to a rank that may write to no folder. */
#include "memory_file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *bytes;
    off_t capacity, length, position;
} MemoryFile;

static ssize_t read_bytes(void *cookie, char *buffer, size_t count) {
    MemoryFile *file = cookie;
    if (file->position >= file->length) return 0;
    if (count > file->length - file->position) count = file->length - file->position;
    memcpy(buffer, file->bytes + file->position, count);
    file->position += count;
    return count;
}

static ssize_t write_bytes(void *cookie, const char *buffer, size_t count) {
    MemoryFile *file = cookie;
    off_t end = file->position + count;
    if (count == 0) return 0;
    if (end > file->capacity) {
        char *larger = end > SSIZE_MAX ? NULL : realloc(file->bytes, end + end / 2);
        if (!larger) return errno = ENOSPC, -1;
        file->bytes = larger;
        file->capacity = end + end / 2;
    }
    if (file->position > file->length)
        memset(file->bytes + file->length, 0, file->position - file->length);
    memcpy(file->bytes + file->position, buffer, count);
    file->position = end;
    if (file->length < end) file->length = end;
    return count;
}

static int seek(void *cookie, off_t *offset, int whence) {
    MemoryFile *file = cookie;
    off_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? file->position : file->length;
    if (*offset < -origin || *offset > SSIZE_MAX - origin) return errno = EINVAL, -1;
    *offset = file->position = origin + *offset;
    return 0;
}

static int discard(void *cookie) {
    free(((MemoryFile *)cookie)->bytes);
    free(cookie);
    return 0;
}

FILE *__wasmpi_open_memory_file(void) {
    MemoryFile *file = calloc(1, sizeof *file);
    FILE *stream =
        file ? fopencookie(file, "w+",
                           (cookie_io_functions_t){read_bytes, write_bytes, seek, discard})
             : NULL;
    if (!stream) free(file);
    return stream;
}
