/* ranks: 2. C that gcc 12 accepts with warnings: implicit types, missing headers, void main. */
#include "check.h"

static twice(value) { return 2 * value; }

void main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int *seconds = argv;
    CHECK(time(NULL) > 1000000000 && seconds);
    CHECK(twice(21) == 42);
    finish();
}
