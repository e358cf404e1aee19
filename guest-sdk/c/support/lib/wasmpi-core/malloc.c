/* The heap: chunks with boundary tags, in bins by size, carved from the top of the memory.
 *
 * zig's allocator rounds every size up to a power of two and gives each power a page of its own.
 * This one packs small blocks together, wastes at most 19 bytes on each, and never writes to fresh
 * memory, so an idle rank stays small. Every operation takes constant time, except for emptying
 * the quick lists. */
#include <errno.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "../replaceable.h"

enum {
    ALIGNMENT = 16,
    HEADER_BYTES = 4,
    PAGE_BYTES = 65536,
    /* Freed chunks up to this size wait unmerged in a quick list for the next request. */
    QUICK_LIMIT_BYTES = 512,
    /* Each power of two is split into this many bins. */
    BINS_PER_LEVEL = 16,
    LEVELS = 25,
};
#define LARGEST_REQUEST_BYTES (SIZE_MAX - 2 * PAGE_BYTES)

/* The low bits of a header. A BINNED chunk repeats its size in its last word. It has no BINNED
 * neighbour, and does not touch the top. */
enum { BINNED = 1, FOLLOWS_BINNED = 2, RELEASED = 4 };

typedef struct Chunk {
    size_t header;
    /* The user's block starts here. */
    struct Chunk *next, *previous;
} Chunk;

static Chunk *quick_lists[QUICK_LIMIT_BYTES / ALIGNMENT + 1];
static Chunk *bins[LEVELS * BINS_PER_LEVEL];
static uint32_t filled_levels;
static uint16_t filled_bins[LEVELS];

/* [top, limit) is unused, and all zeros from `untouched` on. One more header fits at `limit`. */
static uintptr_t top, limit, untouched;

extern char __heap_base, __heap_end;

static size_t size_of(const Chunk *chunk) { return chunk->header & -ALIGNMENT; }
static Chunk *at(Chunk *chunk, size_t offset) { return (Chunk *)((uintptr_t)chunk + offset); }
static Chunk *chunk_of(void *block) { return (Chunk *)((uintptr_t)block - HEADER_BYTES); }
static size_t chunk_size_for(size_t bytes) {
    return (bytes + HEADER_BYTES + ALIGNMENT - 1) & -ALIGNMENT;
}

static unsigned bin_of(size_t size) {
    size_t units = size / ALIGNMENT;
    if (units < BINS_PER_LEVEL) return units;
    unsigned shift = __builtin_clz(BINS_PER_LEVEL) - __builtin_clz(units);
    return shift * BINS_PER_LEVEL + (units >> shift);
}

static void add_to_bin(Chunk *chunk, size_t size) {
    unsigned bin = bin_of(size);
    *chunk = (Chunk){size | BINNED | RELEASED, bins[bin], NULL};
    at(chunk, size - HEADER_BYTES)->header = size;
    at(chunk, size)->header |= FOLLOWS_BINNED;
    if (chunk->next) chunk->next->previous = chunk;
    bins[bin] = chunk;
    filled_bins[bin / BINS_PER_LEVEL] |= 1u << bin % BINS_PER_LEVEL;
    filled_levels |= 1u << bin / BINS_PER_LEVEL;
}

static void take_from_bin(Chunk *chunk) {
    chunk->header = size_of(chunk);
    at(chunk, size_of(chunk))->header &= ~FOLLOWS_BINNED;
    if (chunk->next) chunk->next->previous = chunk->previous;
    if (chunk->previous) {
        chunk->previous->next = chunk->next;
        return;
    }
    unsigned bin = bin_of(size_of(chunk)), level = bin / BINS_PER_LEVEL;
    bins[bin] = chunk->next;
    if (!bins[bin]) filled_bins[level] &= ~(1u << bin % BINS_PER_LEVEL);
    if (!filled_bins[level]) filled_levels &= ~(1u << level);
}

/* The first chunk of the size's own bin if it is large enough, or else one from a larger bin. */
static Chunk *find_binned(size_t size) {
    unsigned bin = bin_of(size), level = bin / BINS_PER_LEVEL;
    if (bins[bin] && size_of(bins[bin]) >= size) return bins[bin];
    uint32_t larger = filled_bins[level] & (~1u << bin % BINS_PER_LEVEL);
    if (!larger) {
        uint32_t levels = filled_levels & (~1u << level);
        if (!levels) return NULL;
        level = __builtin_ctz(levels);
        larger = filled_bins[level];
    }
    return bins[level * BINS_PER_LEVEL + __builtin_ctz(larger)];
}

/* Gives a chunk back, merged with its free neighbours. */
static void release(Chunk *chunk) {
    size_t size = size_of(chunk);
    if (chunk->header & FOLLOWS_BINNED) {
        size_t size_before = at(chunk, -HEADER_BYTES)->header;
        chunk = at(chunk, -size_before);
        take_from_bin(chunk);
        size += size_before;
    }
    Chunk *after = at(chunk, size);
    if ((uintptr_t)after == top) {
        chunk->header = RELEASED;
        top = (uintptr_t)chunk;
        return;
    }
    if (after->header & BINNED) {
        take_from_bin(after);
        size += size_of(after);
    }
    add_to_bin(chunk, size);
}

/* Cuts a chunk in two, and returns the second part. */
static Chunk *split(Chunk *chunk, size_t size) {
    Chunk *rest = at(chunk, size);
    rest->header = size_of(chunk) - size;
    chunk->header -= rest->header;
    return rest;
}

static void shrink(Chunk *chunk, size_t size) {
    if (size_of(chunk) > size) release(split(chunk, size));
}

static void empty_quick_lists(void) {
    for (size_t list = 1; list <= QUICK_LIMIT_BYTES / ALIGNMENT; list++) {
        for (Chunk *chunk; (chunk = quick_lists[list]);) {
            quick_lists[list] = chunk->next;
            release(chunk);
        }
    }
}

static void start_region(uintptr_t start, uintptr_t end) {
    if (top) {
        /* A header that is never released keeps merges from leaving the old region. */
        ((Chunk *)limit)->header = 0;
        if (top < limit) add_to_bin((Chunk *)top, limit - top);
    }
    top = untouched = start + ALIGNMENT - HEADER_BYTES;
    limit = end - HEADER_BYTES;
}

static bool add_pages(size_t pages) {
    size_t first_page = __builtin_wasm_memory_grow(0, pages);
    if (first_page == SIZE_MAX) return false;
    /* sbrk, too, may have grown the memory. */
    if (first_page * PAGE_BYTES == limit + HEADER_BYTES) limit += pages * PAGE_BYTES;
    else start_region(first_page * PAGE_BYTES, (first_page + pages) * PAGE_BYTES);
    return true;
}

static bool make_room_at_top(size_t size) {
    if (!top && &__heap_base < &__heap_end)
        start_region((uintptr_t)&__heap_base, (uintptr_t)&__heap_end);
    while (limit - top < size) {
        size_t needed = (size - (limit - top) - 1) / PAGE_BYTES + 1;
        /* Growing is a system call on the host, so take some spare pages while there are any. */
        if (!add_pages(needed + __builtin_wasm_memory_size(0) / 32) && !add_pages(needed))
            return false;
    }
    return true;
}

static void raise_top(size_t size) {
    top += size;
    if (untouched < top) untouched = top;
}

__attribute__((noinline)) static void *allocate_slowly(size_t bytes) {
    if (bytes > LARGEST_REQUEST_BYTES) return errno = ENOMEM, NULL;
    size_t size = chunk_size_for(bytes);
    Chunk *chunk = find_binned(size);
    if (!chunk && limit - top < size) {
        empty_quick_lists();
        chunk = find_binned(size);
    }
    if (chunk) {
        take_from_bin(chunk);
        shrink(chunk, size);
    } else {
        if (!make_room_at_top(size)) return errno = ENOMEM, NULL;
        chunk = (Chunk *)top;
        chunk->header = size;
        raise_top(size);
    }
    return &chunk->next;
}

static inline void *allocate(size_t bytes) {
    if (bytes > QUICK_LIMIT_BYTES - HEADER_BYTES) return allocate_slowly(bytes);
    Chunk **list = &quick_lists[chunk_size_for(bytes) / ALIGNMENT], *chunk = *list;
    if (!chunk) return allocate_slowly(bytes);
    *list = chunk->next;
    chunk->header &= ~RELEASED;
    return &chunk->next;
}

__attribute__((cold, noinline)) static void refuse_block(void) {
    fputs("free: the block is free already, or does not come from malloc\n", stderr);
    abort();
}

static inline void deallocate(void *block) {
    if (!block) return;
    Chunk *chunk = chunk_of(block);
    if (chunk->header & RELEASED || (uintptr_t)block % ALIGNMENT || (char *)block < &__heap_base)
        refuse_block();
    chunk->header |= RELEASED;
    if (size_of(chunk) > QUICK_LIMIT_BYTES) return release(chunk);
    Chunk **list = &quick_lists[size_of(chunk) / ALIGNMENT];
    chunk->next = *list;
    *list = chunk;
}

static bool resize_in_place(Chunk *chunk, size_t size) {
    if (size > size_of(chunk)) {
        size_t missing = size - size_of(chunk);
        Chunk *after = at(chunk, size_of(chunk));
        /* Making room may move the top to another region. */
        if ((uintptr_t)after == top && make_room_at_top(missing) && (uintptr_t)after == top) {
            raise_top(missing);
            chunk->header += missing;
        } else if ((uintptr_t)after != top && after->header & BINNED && size_of(after) >= missing) {
            take_from_bin(after);
            chunk->header += size_of(after);
        } else {
            return false;
        }
    }
    shrink(chunk, size);
    return true;
}

static void *allocate_aligned(size_t alignment, size_t bytes) {
    if (alignment & (alignment - 1)) return errno = EINVAL, NULL;
    if (alignment <= ALIGNMENT) return allocate(bytes);
    void *block = allocate(__builtin_elementwise_add_sat(bytes, alignment));
    if (!block) return NULL;
    Chunk *chunk = chunk_of(block);
    size_t gap = -(uintptr_t)block & (alignment - 1);
    if (gap) {
        chunk = split(chunk, gap);
        release(chunk_of(block));
    }
    shrink(chunk, chunk_size_for(bytes));
    return &chunk->next;
}

static size_t saturating_product(size_t count, size_t bytes) {
    size_t product;
    return __builtin_mul_overflow(count, bytes, &product) ? SIZE_MAX : product;
}

REPLACEABLE void *malloc(size_t bytes) { return allocate(bytes); }
REPLACEABLE void free(void *block) { deallocate(block); }
REPLACEABLE size_t malloc_usable_size(void *block) {
    return block ? size_of(chunk_of(block)) - HEADER_BYTES : 0;
}
REPLACEABLE void *aligned_alloc(size_t alignment, size_t bytes) {
    return allocate_aligned(alignment, bytes);
}
REPLACEABLE void *memalign(size_t alignment, size_t bytes) {
    return aligned_alloc(alignment, bytes);
}
REPLACEABLE void *valloc(size_t bytes) { return aligned_alloc(PAGE_BYTES, bytes); }

REPLACEABLE int posix_memalign(void **result, size_t alignment, size_t bytes) {
    if (alignment < sizeof(void *)) return EINVAL;
    void *block = allocate_aligned(alignment, bytes);
    if (!block) return errno;
    *result = block;
    return 0;
}

REPLACEABLE void *calloc(size_t count, size_t element_bytes) {
    size_t bytes = saturating_product(count, element_bytes);
    uintptr_t zeros_start = untouched;
    void *block = allocate(bytes);
    if (block && (uintptr_t)block < zeros_start) {
        size_t dirty_bytes = zeros_start - (uintptr_t)block;
        __builtin_memset(block, 0, bytes < dirty_bytes ? bytes : dirty_bytes);
    }
    return block;
}

REPLACEABLE void *realloc(void *block, size_t bytes) {
    if (!block) return allocate(bytes);
    Chunk *chunk = chunk_of(block);
    if (bytes <= LARGEST_REQUEST_BYTES && resize_in_place(chunk, chunk_size_for(bytes)))
        return block;
    void *moved = allocate(bytes);
    if (!moved) return NULL;
    __builtin_memcpy(moved, block, size_of(chunk) - HEADER_BYTES);
    deallocate(block);
    return moved;
}

REPLACEABLE void *reallocarray(void *block, size_t count, size_t element_bytes) {
    return realloc(block, saturating_product(count, element_bytes));
}
