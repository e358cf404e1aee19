/* ranks: 1. Random use of the heap keeps blocks apart, aligned and intact, and reuses memory. */
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include "check.h"

enum { SLOTS = 500, STEPS = 60000, PAGE_BYTES = 65536 };

static struct {
    unsigned char *bytes, fill;
    size_t count;
} slots[SLOTS];

static int is_filled(const unsigned char *bytes, size_t count, unsigned char fill) {
    return count == 0 || (bytes[0] == fill && memcmp(bytes, bytes + 1, count - 1) == 0);
}

static size_t pages(void) { return __builtin_wasm_memory_size(0); }

static void replace_block(int slot) {
    unsigned char *block = slots[slot].bytes;
    size_t old_count = slots[slot].count, count = rand() % (2 << rand() % 18), alignment = 16;
    CHECK(is_filled(block, old_count, slots[slot].fill));
    int way = rand() % 4;
    if (way != 0) free(block);
    if (way == 0) block = realloc(block, count);
    if (way == 1) block = malloc(count);
    if (way == 2) block = calloc(count, 1);
    if (way == 3) block = aligned_alloc(alignment = 1 << rand() % 14, count);
    CHECK(block && (uintptr_t)block % alignment == 0 && malloc_usable_size(block) >= count);
    if (way == 0) CHECK(is_filled(block, old_count < count ? old_count : count, slots[slot].fill));
    if (way == 2) CHECK(is_filled(block, count, 0));
    slots[slot].bytes = memset(block, slots[slot].fill = rand(), slots[slot].count = count);
}

int main(void) {
    MPI_Init(NULL, NULL);
    size_t pages_at_start = pages();
    for (int step = 0; step < STEPS; step++) {
        replace_block(rand() % SLOTS);
        /* Someone else grows the memory, which splits the heap into regions. */
        if (step < 2000 && step % 100 == 0) memset(sbrk(PAGE_BYTES), 0xff, PAGE_BYTES);
    }
    CHECK((pages() - pages_at_start) * PAGE_BYTES < 20 << 20);

    static void *volatile kept;
    volatile size_t huge = SIZE_MAX;
    CHECK(!(kept = malloc(huge)) && !(kept = malloc(huge - 3 * PAGE_BYTES)) &&
          !(kept = calloc(huge / 2, 4)));
    CHECK(!(kept = realloc(slots[0].bytes, huge - 3 * PAGE_BYTES)) &&
          !(kept = aligned_alloc(64, huge - 63)));
    CHECK(is_filled(slots[0].bytes, slots[0].count, slots[0].fill));
    CHECK(posix_memalign((void **)&kept, 24, 1) == EINVAL);

    /* More than half of the address space fits in one block, again and again. */
    for (int round = 0; round < 3; round++) {
        CHECK(kept = malloc(3u << 30));
        free(kept);
    }
    return finish();
}
