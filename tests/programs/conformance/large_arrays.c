/* ranks: 2. Arrays that are copied past the caches, and that go to a file in several pieces. */
#include "../check.h"

enum { COUNT = (13 << 18) + 5, BYTES = COUNT * sizeof(int), GUARD = 0x55 };

static int holds_only(const char *room, int offset, const int *values) {
    return room[offset - 1] == GUARD && memcmp(room + offset, values, BYTES) == 0 &&
           room[offset + BYTES] == GUARD;
}

int main(void) {
    begin();
    int *own = counting_from(rank, COUNT), *other = counting_from(1 - rank, COUNT);
    char *room = malloc(BYTES + 64);
    MPI_Status status;

    memset(room, GUARD, BYTES + 64);
    MPI_Sendrecv(own, BYTES, MPI_BYTE, 1 - rank, 0, room + 3, BYTES + 9, MPI_BYTE, 1 - rank, 0,
                 WORLD, &status);
    CHECK(count_of(&status, MPI_BYTE) == BYTES && holds_only(room, 3, other));

    MPI_File file;
    int mode = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
    CHECK(MPI_File_open(MPI_COMM_SELF, rank ? "1" : "0", mode, MPI_INFO_NULL, &file) == MPI_SUCCESS);
    CHECK(MPI_File_write_at(file, 7, own, BYTES, MPI_BYTE, MPI_STATUS_IGNORE) == MPI_SUCCESS);
    memset(room, GUARD, BYTES + 64);
    CHECK(MPI_File_read_at(file, 7, room + 1, BYTES + 9, MPI_BYTE, &status) == MPI_SUCCESS);
    CHECK(count_of(&status, MPI_BYTE) == BYTES && holds_only(room, 1, own));
    MPI_File_close(&file);
    return end();
}
