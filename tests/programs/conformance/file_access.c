/* ranks: 2. Every way to write a file and to read it back: each pointer, in each form. */
#include "forms.h"

static MPI_File file;
static MPI_Status status;
static int sent[2], found[2];

#define DIRECT(verb, suffix, ...)                                                                  \
    (form == BLOCKING ? WIDE(File_##verb##suffix, file, __VA_ARGS__, 2, MPI_INT, &status)          \
                      : (WIDE(File_i##verb##suffix, file, __VA_ARGS__, 2, MPI_INT, &pending),      \
                         MPI_Wait(&pending, &status)))
#define SPLIT(verb, suffix, buffer, ...)                                                           \
    (WIDE(File_##verb##suffix##_begin, file, __VA_ARGS__, 2, MPI_INT),                             \
     MPI_File_##verb##suffix##_end(file, buffer, &status))

/* Each rank writes two new numbers and reads them again. Together they start the file. */
#define ROUND_TRIP(write, read)                                                                    \
    do {                                                                                           \
        sent[0] += 10, sent[1] += 10;                                                              \
        prepare(), write, check_written();                                                         \
        prepare(), read;                                                                           \
        CHECK(HOLDS(found, sent[0], sent[1]) && count_of(&status, MPI_INT) == 2);                  \
    } while (0)

/* Independent accesses through the shared pointer go in rank order only if they take turns. */
#define IN_TURN(access) (rank == 0 ? (access, MPI_Barrier(WORLD)) : (MPI_Barrier(WORLD), access))

static void prepare(void) {
    BLANK(found);
    MPI_Status_set_elements(&status, MPI_INT, 0);
    MPI_File_seek(file, 2 * rank, MPI_SEEK_SET);
    MPI_File_seek_shared(file, 0, MPI_SEEK_SET);
}

static void check_written(void) {
    int all[4];
    CHECK(count_of(&status, MPI_INT) == 2);
    MPI_Barrier(WORLD);
    MPI_File_read_at(file, 0, all, 4, MPI_INT, MPI_STATUS_IGNORE);
    CHECK(counts_from(sent[0] - 2 * rank, all, 4));
}

int main(void) {
    begin();
    sent[0] = 2 * rank, sent[1] = 2 * rank + 1;
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(WORLD, "access", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    MPI_File_set_atomicity(file, 1);
    FOR_EACH_FORM_TO (NONBLOCKING) {
        ROUND_TRIP(DIRECT(write, , sent), DIRECT(read, , found));
        ROUND_TRIP(DIRECT(write, _all, sent), DIRECT(read, _all, found));
        ROUND_TRIP(DIRECT(write, _at, 2 * rank, sent), DIRECT(read, _at, 2 * rank, found));
        ROUND_TRIP(DIRECT(write, _at_all, 2 * rank, sent), DIRECT(read, _at_all, 2 * rank, found));
        ROUND_TRIP(IN_TURN(DIRECT(write, _shared, sent)), IN_TURN(DIRECT(read, _shared, found)));
    }
    FOR_EACH_WIDTH {
        ROUND_TRIP(SPLIT(write, _all, sent, sent), SPLIT(read, _all, found, found));
        ROUND_TRIP(SPLIT(write, _at_all, sent, 2 * rank, sent),
                   SPLIT(read, _at_all, found, 2 * rank, found));
        ROUND_TRIP(SPLIT(write, _ordered, sent, sent), SPLIT(read, _ordered, found, found));
        ROUND_TRIP(WIDE(File_write_ordered, file, sent, 2, MPI_INT, &status),
                   WIDE(File_read_ordered, file, found, 2, MPI_INT, &status));
    }
    MPI_File_close(&file);
    return end();
}
