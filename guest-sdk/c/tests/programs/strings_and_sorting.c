/* ranks: 1. The replaced string functions, qsort and rand agree with their definitions. */
#include <string.h>
#include <unistd.h>

#include "check.h"

enum { PAGE_BYTES = 65536, LONGEST = 50 };

/* Strings that end where the memory does would show a read past their end. */
static void check_strings(void) {
    char *end = (char *)sbrk(PAGE_BYTES) + PAGE_BYTES, other[LONGEST + 1];
    for (int gap = 1; gap < 20; gap++) {
        for (int length = 0; length <= LONGEST; length++) {
            char *text = end - gap - length;
            memset(end - 100, 0, 100);
            memset(text, 'a', length);
            memcpy(other, text, length + 1);
            CHECK(strlen(text) == length && memchr(text, 0, length) == NULL &&
                  memchr(text, 0, -1) == text + length);
            CHECK(strcmp(text, other) == 0 && memcmp(text, other, length + 1) == 0);
            for (int at = 0; at < length; at++) {
                text[at] = '\xe9';
                CHECK(memchr(text, 0xe9, length) == text + at && memchr(text, 0xe9, at) == NULL);
                CHECK(strcmp(text, other) > 0 && strcmp(other, text) < 0);
                CHECK(memcmp(text, other, length) > 0 && memcmp(other, text, length) < 0 &&
                      memcmp(text, other, at) == 0);
                text[at] = 'a';
            }
        }
    }
}

static int by_first_byte(const void *left, const void *right) {
    return *(const char *)left - *(const char *)right;
}

/* Each element is a key, then its place before the sort. */
static void check_sort(size_t width, int count, int is_stable) {
    static unsigned char elements[200 * 20];
    int places = 0;
    for (int i = 0; i < count; i++) memset(elements + i * width, i, width);
    for (int i = 0; i < count; i++) elements[i * width] = rand() % 10;
    qsort(elements, count, width, by_first_byte);
    for (int i = 0; i < count; i++) {
        unsigned char *element = elements + i * width;
        places += element[width - 1];
        if (i > 0) CHECK(memcmp(element - width, element, is_stable ? width : 1) <= 0);
    }
    CHECK(places == count * (count - 1) / 2);
}

static void use_up_the_heap(void) {
    static void *volatile kept;
    for (size_t bytes = 1u << 31; bytes > 0; bytes /= 2)
        while ((kept = malloc(bytes))) continue;
}

int main(void) {
    MPI_Init(NULL, NULL);
    CHECK(rand() == 1804289383 && random() == 846930886);
    srand(42);
    CHECK(rand() == 71876166);
    check_strings();
    for (size_t width = 2; width <= 20; width++)
        for (int count = 0; count < 200; count += 1 + count / 4) check_sort(width, count, 1);
    use_up_the_heap();
    check_sort(12, 199, 0);
    return finish();
}
