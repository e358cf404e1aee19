/* std::filesystem::copy_file uses sendfile wherever it finds the header. */
#include <sys/sendfile.h>
#include <unistd.h>

#include "../replaceable.h"

REPLACEABLE ssize_t sendfile(int destination, int source, off_t *offset, size_t count) {
    char buffer[65536];
    off_t start = offset ? *offset : lseek(source, 0, SEEK_CUR);
    ssize_t moved = pread(source, buffer, count < sizeof buffer ? count : sizeof buffer, start);
    if (moved > 0) moved = write(destination, buffer, moved);
    if (moved <= 0) return moved;
    if (offset) *offset += moved;
    else lseek(source, moved, SEEK_CUR);
    return moved;
}
