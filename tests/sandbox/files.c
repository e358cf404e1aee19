/* Tries things with files, and prints "yes" or "no" for each. */
#include "scenario.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wasi/api.h>

static int opens_with_mpi(const char *path, int mode) {
    MPI_File file;
    return MPI_File_open(MPI_COMM_SELF, path, mode, MPI_INFO_NULL, &file) == MPI_SUCCESS &&
           MPI_File_close(&file) == MPI_SUCCESS;
}

static int writes(const char *path) {
    FILE *file = fopen(path, "w");
    return file && fputs("the guest's", file) >= 0 && fclose(file) == 0;
}

static int succeeds(const char *verb, const char *path, const char *other) {
    struct stat status;
    if (!strcmp(verb, "read")) return open(path, O_RDONLY) >= 0;
    if (!strcmp(verb, "write")) return writes(path);
    if (!strcmp(verb, "stat")) return stat(path, &status) == 0;
    if (!strcmp(verb, "mkdir")) return mkdir(path, 0777) == 0;
    if (!strcmp(verb, "rmdir")) return rmdir(path) == 0;
    if (!strcmp(verb, "unlink")) return unlink(path) == 0;
    if (!strcmp(verb, "rename")) return rename(path, other) == 0;
    if (!strcmp(verb, "link")) return link(path, other) == 0;
    if (!strcmp(verb, "symlink")) return symlink(path, other) == 0;
    if (!strcmp(verb, "mpi_read")) return opens_with_mpi(path, MPI_MODE_RDONLY);
    if (!strcmp(verb, "mpi_write")) return opens_with_mpi(path, MPI_MODE_WRONLY | MPI_MODE_CREATE);
    CHECK(!strcmp(verb, "mpi_delete"));
    return MPI_File_delete(path, MPI_INFO_NULL) == MPI_SUCCESS;
}

/* Each word is VERB=PATH or VERB=PATH=PATH. */
static void attempt(void) {
    for (char **word = words; *word; word++) {
        char *verb = strtok(*word, "="), *path = strtok(NULL, "="), *other = strtok(NULL, "=");
        puts(succeeds(verb, path, other) ? "yes" : "no");
    }
}

static void no_sockets(void) {
    __wasi_fd_t accepted;
    for (__wasi_fd_t fd = 0; fd < 8; fd++) {
        CHECK(__wasi_sock_accept(fd, 0, &accepted) != 0);
        CHECK(__wasi_sock_shutdown(fd, __WASI_SDFLAGS_RD) != 0);
    }
}

static void long_path(void) {
    char *path = calloc(1 << 20, 1);
    memset(path, 'x', (1 << 20) - 1);
    CHECK(__wasi_path_create_directory(3, path) == __WASI_ERRNO_NAMETOOLONG);
}

static void keep_opening(void) {
    for (;;) open(words[0], O_RDONLY);
}

static void keep_opening_with_mpi(void) {
    for (MPI_File file;;)
        MPI_File_open(MPI_COMM_SELF, words[0], MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
}

static void open_and_close(void) {
    for (int round = 0; round < 200; round++) {
        CHECK(close(open(words[0], O_RDONLY)) == 0);
        CHECK(opens_with_mpi(words[0], MPI_MODE_RDONLY));
    }
}

SCENARIOS(SCENARIO(attempt), SCENARIO(no_sockets), SCENARIO(long_path), SCENARIO(keep_opening),
          SCENARIO(keep_opening_with_mpi), SCENARIO(open_and_close))
