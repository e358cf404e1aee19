/* ranks: 2. Opening, sizing and deleting files, their views and their pointers. */
#include "forms.h"

#define OFFSET(function, ...) (function(__VA_ARGS__, &offset), offset)

static MPI_File file;
static MPI_Offset offset;

static void check_questions(int mode) {
    MPI_Group group;
    MPI_Info info;
    MPI_File_get_group(file, &group);
    CHECK(same_group(group, GROUP(0, 1)) && ANSWER(MPI_File_get_amode, file) == mode);
    CHECK(MPI_File_set_info(file, hint("unknown", "ignored")) == MPI_SUCCESS);
    MPI_File_get_info(file, &info);
    CHECK(has_hint(info, "filename", "numbers") && !has_hint(info, "unknown", "ignored"));
    CHECK(!ANSWER(MPI_File_get_atomicity, file));
    MPI_File_set_atomicity(file, 1);
    CHECK(ANSWER(MPI_File_get_atomicity, file));
}

static void check_sizes(void) {
    MPI_File_preallocate(file, 100);
    MPI_File_preallocate(file, 50);
    CHECK(OFFSET(MPI_File_get_size, file) == 100);
    MPI_File_set_size(file, 4);
    CHECK(OFFSET(MPI_File_get_size, file) == 4);
}

/* The ranks' big-endian ints take turns, after four bytes. */
static void check_view(void) {
    MPI_Datatype spaced, elementary, filetype;
    char representation[MPI_MAX_DATAREP_STRING], bytes[16];
    MPI_Count extent;
    MPI_Type_create_resized(MPI_INT, 0, 8, &spaced);
    MPI_Type_commit(&spaced);
    MPI_File_set_view(file, 4 + 4 * rank, MPI_INT, spaced, "external32", MPI_INFO_NULL);
    MPI_File_get_view(file, &offset, &elementary, &filetype, representation);
    CHECK(offset == 4 + 4 * rank && elementary == MPI_INT &&
          strcmp(representation, "external32") == 0);
    FOR_EACH_WIDTH {
        WIDE(File_get_type_extent, file, filetype, COUNT_OUT(extent));
        CHECK(extent == 8);
    }
    MPI_File_write_all(file, INTS(1 + rank, 3 + rank), 2, MPI_INT, MPI_STATUS_IGNORE);
    CHECK(MPI_File_sync(file) == MPI_SUCCESS && OFFSET(MPI_File_get_position, file) == 2);
    CHECK(OFFSET(MPI_File_get_byte_offset, file, 1) == 12 + 4 * rank);
    MPI_Barrier(WORLD);
    MPI_File_seek(file, -1, MPI_SEEK_END);
    CHECK(OFFSET(MPI_File_get_position, file) == 1);

    MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
    MPI_Status status;
    MPI_File_read_at(file, 4, bytes, 16, MPI_BYTE, &status);
    CHECK(memcmp(bytes, "\0\0\0\1\0\0\0\2\0\0\0\3\0\0\0\4", 16) == 0);
    MPI_File_read_at(file, 15, bytes, 16, MPI_BYTE, &status);
    CHECK(count_of(&status, MPI_BYTE) == 5);
}

/* Views the file through two copies, `stride` ints apart, of the ints 0, 1 and 3. */
static int view_twice(int stride) {
    MPI_Datatype inner, filetype;
    MPI_Type_indexed(2, INTS(2, 1), INTS(0, 3), MPI_INT, &inner);
    MPI_Type_create_hvector(2, 1, 4 * stride, inner, &filetype);
    MPI_Type_commit(&filetype);
    return MPI_File_set_view(file, 0, MPI_INT, filetype, "native", MPI_INFO_NULL);
}

int main(void) {
    begin();
    int mode = MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR;
    CHECK(MPI_File_open(WORLD, "numbers", mode, MPI_INFO_NULL, &file) == MPI_SUCCESS);
    MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
    check_questions(mode);
    check_sizes();
    check_view();
    MPI_File_set_errhandler(file, MPI_ERRORS_RETURN);
    CHECK(view_twice(4) == MPI_SUCCESS);
    FAILS(MPI_ERR_IO, view_twice(3));
    MPI_File_close(&file);
    CHECK(file == MPI_FILE_NULL);
    FAILS(MPI_ERR_FILE_EXISTS, MPI_File_open(WORLD, "numbers", mode, MPI_INFO_NULL, &file));

    MPI_File_open(WORLD, "numbers", MPI_MODE_RDONLY | MPI_MODE_APPEND, MPI_INFO_NULL, &file);
    CHECK(OFFSET(MPI_File_get_position, file) == 20 &&
          OFFSET(MPI_File_get_position_shared, file) == 20);
    FAILS(MPI_ERR_READ_ONLY, MPI_File_write(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE));
    CHECK(view_twice(3) == MPI_SUCCESS);
    FAILS(MPI_ERR_IO, view_twice(2));
    MPI_File_close(&file);
    if (rank == 0) CHECK(MPI_File_delete("numbers", MPI_INFO_NULL) == MPI_SUCCESS);
    FAILS(MPI_ERR_NO_SUCH_FILE,
          MPI_File_open(WORLD, "numbers", MPI_MODE_RDONLY, MPI_INFO_NULL, &file));
    return end();
}
