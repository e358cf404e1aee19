/* A merge sort. It compares less than zig's qsort and moves whole words, and it is stable like
 * glibc's, so that equal keys come out as they do on Linux. */
#include <stdlib.h>

#include "../replaceable.h"

typedef struct {
    size_t width;
    /* One of the two is set. */
    int (*compare)(const void *, const void *);
    int (*compare_with)(const void *, const void *, void *);
    void *context;
    /* Room for half of the elements, or NULL if the heap has none. */
    char *spare;
} Sort;

static inline int is_after(const Sort *sort, const void *left, const void *right) {
    return (sort->compare ? sort->compare(left, right)
                          : sort->compare_with(left, right, sort->context)) > 0;
}

__attribute__((always_inline)) static inline void merge(const Sort *sort, char *out, char *right,
                                                        char *end, size_t width) {
    char *left = sort->spare, *left_end = left + (right - out);
    __builtin_memcpy(left, out, left_end - left);
    /* The outcome of a comparison is unpredictable, so nothing branches on it. */
    for (; left < left_end && right < end; out += width) {
        size_t takes_right = is_after(sort, left, right);
        __builtin_memcpy(out, takes_right ? right : left, width);
        right += width & -takes_right;
        left += width & (takes_right - 1);
    }
    __builtin_memcpy(out, left, left_end - left);
}

static void merge_sort(const Sort *sort, char *base, size_t count) {
    size_t half = count / 2;
    char *middle = base + half * sort->width, *end = base + count * sort->width;
    if (half > 1) merge_sort(sort, base, half);
    if (count - half > 1) merge_sort(sort, middle, count - half);
    switch (sort->width) {
    case 4: return merge(sort, base, middle, end, 4);
    case 8: return merge(sort, base, middle, end, 8);
    case 16: return merge(sort, base, middle, end, 16);
    default: return merge(sort, base, middle, end, sort->width);
    }
}

static void swap(char *left, char *right, size_t width) {
    for (size_t i = 0; i < width; i++) {
        char byte = left[i];
        left[i] = right[i];
        right[i] = byte;
    }
}

static void sift_down(const Sort *sort, char *base, size_t parent, size_t count) {
    size_t width = sort->width;
    while (parent < count / 2) {
        size_t child = 2 * parent + 1;
        if (child + 1 < count && is_after(sort, base + (child + 1) * width, base + child * width))
            child++;
        if (!is_after(sort, base + child * width, base + parent * width)) return;
        swap(base + child * width, base + parent * width, width);
        parent = child;
    }
}

static void heap_sort(const Sort *sort, char *base, size_t count) {
    for (size_t parent = count / 2; parent-- > 0;) sift_down(sort, base, parent, count);
    while (--count > 0) {
        swap(base, base + count * sort->width, sort->width);
        sift_down(sort, base, 0, count);
    }
}

static void run(Sort sort, void *base, size_t count) {
    if (count < 2) return;
    sort.spare = malloc(count / 2 * sort.width);
    if (sort.spare) merge_sort(&sort, base, count);
    else heap_sort(&sort, base, count);
    free(sort.spare);
}

REPLACEABLE void qsort(void *base, size_t count, size_t width,
                       int (*compare)(const void *, const void *)) {
    run((Sort){.width = width, .compare = compare}, base, count);
}

REPLACEABLE void qsort_r(void *base, size_t count, size_t width,
                         int (*compare)(const void *, const void *, void *), void *context) {
    run((Sort){.width = width, .compare_with = compare, .context = context}, base, count);
}
