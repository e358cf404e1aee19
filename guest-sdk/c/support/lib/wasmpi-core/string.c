/* Scans and comparisons of 16 bytes at a time. zig's go byte by byte. */
#include <stdint.h>
#include <string.h>
#include <wasm_simd128.h>

#include "../replaceable.h"

enum { STRIDE = sizeof(v128_t), PAGE_BYTES = 65536 };

/* Memory ends on a page, so a load that stays in its page cannot trap. */
static int can_load(const void *address) {
    return (uintptr_t)address % PAGE_BYTES <= PAGE_BYTES - STRIDE;
}

static unsigned differences(const void *left, const void *right) {
    return wasm_i8x16_bitmask(wasm_i8x16_ne(wasm_v128_load(left), wasm_v128_load(right)));
}

static unsigned matches(const void *bytes, int wanted) {
    return wasm_i8x16_bitmask(wasm_i8x16_eq(wasm_v128_load(bytes), wasm_i8x16_splat(wanted)));
}

/* The offset of the first such byte. It is `limit` or more if there is none before that. */
static inline size_t find(const void *bytes, int wanted, size_t limit) {
    size_t skipped = (uintptr_t)bytes % STRIDE;
    unsigned found = matches((const void *)((uintptr_t)bytes - skipped), wanted) >> skipped;
    if (found) return __builtin_ctz(found);
    for (size_t offset = STRIDE - skipped; offset < limit; offset += STRIDE) {
        found = matches((const char *)bytes + offset, wanted);
        if (found) return offset + __builtin_ctz(found);
    }
    return limit;
}

REPLACEABLE size_t strlen(const char *text) { return find(text, 0, SIZE_MAX); }

REPLACEABLE void *memchr(const void *bytes, int wanted, size_t count) {
    size_t offset = count ? find(bytes, wanted, count) : 0;
    return offset < count ? (char *)bytes + offset : NULL;
}

REPLACEABLE int memcmp(const void *left_bytes, const void *right_bytes, size_t count) {
    const unsigned char *left = left_bytes, *right = right_bytes;
    while (count > 0) {
        size_t step = 1;
        if (count >= STRIDE || (can_load(left) && can_load(right))) {
            step = count < STRIDE ? count : STRIDE;
            size_t same = __builtin_ctz(differences(left, right) | 1u << STRIDE);
            if (same < step) return left[same] - right[same];
        } else if (*left != *right) {
            return *left - *right;
        }
        left += step, right += step, count -= step;
    }
    return 0;
}

REPLACEABLE int strcmp(const char *left_text, const char *right_text) {
    const unsigned char *left = (const void *)left_text, *right = (const void *)right_text;
    for (;;) {
        if (can_load(left) && can_load(right)) {
            unsigned stops = differences(left, right) | matches(left, 0);
            if (stops) return left[__builtin_ctz(stops)] - right[__builtin_ctz(stops)];
            left += STRIDE, right += STRIDE;
        } else {
            if (*left != *right || !*left) return *left - *right;
            left++, right++;
        }
    }
}
