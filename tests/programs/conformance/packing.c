/* ranks: 1. Packing and unpacking, natively and as big-endian external32. */
#include "forms.h"

static MPI_Datatype every_other;
static unsigned char packed[32];
static MPI_Count position, needed;
static int found[3];

static void check_native(void) {
    WIDE(Pack_size, 2, every_other, WORLD, COUNT_OUT(needed));
    WIDE(Pack, INTS(1, 2, 3), 1, every_other, packed, 32, COUNT_OUT(position), WORLD);
    WIDE(Pack, INTS(4, 5), 2, MPI_INT, packed, 32, (void *)&position, WORLD);
    CHECK(needed == 16 && position == 16 && HOLDS(packed, 1, 3, 4, 5));
    BLANK(found);
    position = 8;
    WIDE(Unpack, packed, 16, (void *)&position, found, 1, every_other, WORLD);
    CHECK(position == 16 && HOLDS(found, 4, -1, 5));
    FAILS(MPI_ERR_TRUNCATE, WIDE(Unpack, packed, 16, (void *)&position, found, 1, MPI_INT, WORLD));
}

static void check_external(void) {
    MPI_Aint address = -2;
    WIDE(Pack_external_size, "external32", 3, MPI_AINT, COUNT_OUT(needed));
    WIDE(Pack_external, "external32", INTS(0x102, 0, 3), 1, every_other, packed, 32,
         COUNT_OUT(position));
    WIDE(Pack_external, "external32", &address, 1, MPI_AINT, packed, 32, (void *)&position);
    CHECK(needed == 24 && position == 16);
    CHECK(memcmp(packed, "\0\0\1\2\0\0\0\3\xff\xff\xff\xff\xff\xff\xff\xfe", 16) == 0);
    address = 0;
    WIDE(Unpack_external, "external32", packed, 16, COUNT_OUT(position), found, 2, MPI_INT);
    WIDE(Unpack_external, "external32", packed, 16, (void *)&position, &address, 1, MPI_AINT);
    CHECK(HOLDS(found, 0x102, 3) && address == -2);
}

int main(void) {
    begin();
    return_errors();
    MPI_Type_vector(2, 1, 2, MPI_INT, &every_other);
    MPI_Type_commit(&every_other);
    FOR_EACH_WIDTH {
        check_native();
        check_external();
    }
    return end();
}
