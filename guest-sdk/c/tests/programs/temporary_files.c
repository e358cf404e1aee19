/* ranks: 2. Temporary files get fresh names, and tmpfile works even with nowhere to write. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "check.h"

static void check_scratch_stream(FILE *stream) {
    int value = 0;
    CHECK(stream);
    for (int i = 0; i < 1000; i++) fprintf(stream, "%5d\n", i);
    CHECK(fseek(stream, 6 * 777, SEEK_SET) == 0 && fscanf(stream, "%d", &value) == 1 &&
          value == 777);
    CHECK(fseek(stream, 2, SEEK_END) == 0 && fputc('x', stream) == 'x' && ftell(stream) == 6003);
    CHECK(fseek(stream, -2, SEEK_CUR) == 0 && fgetc(stream) == 0 && fgetc(stream) == 'x' &&
          fgetc(stream) == EOF);
    CHECK(fclose(stream) == 0);
}

int main(void) {
    MPI_Init(NULL, NULL);
    char first[] = "dataXXXXXX", second[] = "dataXXXXXX.txt", folder[] = "workXXXXXX",
         short_template[] = "XXX";
    CHECK(write(mkstemp(first), "x", 1) == 1 && unlink(first) == 0);
    CHECK(mkstemps(second, 4) >= 0 && strncmp(first, second, 10) != 0 && unlink(second) == 0);
    CHECK(mkdtemp(folder) && rmdir(folder) == 0);
    CHECK(mkstemp(short_template) == -1 && errno == EINVAL);
    CHECK(access(tmpnam(NULL), F_OK) == -1);

    FILE *on_disk = tmpfile();
    CHECK(fileno(on_disk) >= 0);
    check_scratch_stream(on_disk);

    /* The granted folder is the first descriptor after the standard streams. */
    CHECK(close(3) == 0);
    FILE *in_memory = tmpfile();
    CHECK(fileno(in_memory) == -1);
    check_scratch_stream(in_memory);
    return finish();
}
