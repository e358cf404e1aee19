/* ranks: 1. Conversions and hypot round correctly, whichever precision computes them. */
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "check.h"

static int prints(const char *expected, const char *format, ...) {
    char text[100];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return strcmp(text, expected) == 0;
}

static void check_printing(void) {
    CHECK(prints("0.1000000000000000055511151", "%.25f", 0.1));
    CHECK(prints("0.1000000000000000000000000", "%.25Lf", 0.1L));
    CHECK(prints("2 4 0.12 4.94066e-324", "%.0f %.0f %.2f %g", 2.5, 3.5, 0.125, DBL_TRUE_MIN));
    CHECK(prints("0x1.555555555555p-2", "%.12la", 1.0 / 3));
    CHECK(prints("1% +1.0e+4000", "%d%% %+*.*Le", 1, 3, 1, 1e4000L));
    CHECK(prints("2.5 1", "%2$Lg %1$d", 1, 2.5L));
}

static void check_scanning(void) {
    CHECK(strtod("9007199254740993", NULL) == 0x1p53);
    CHECK(strtod("9007199254740993.00000000000000000001", NULL) == 0x1p53 + 2);
    CHECK(strtod("2.4703282292062328e-324", NULL) == DBL_TRUE_MIN);
    CHECK(strtof("1.00000005960464477539062500000001", NULL) == 1 + FLT_EPSILON);
    errno = 0;
    CHECK(strtod("1.7976931348623158e308", NULL) == DBL_MAX && errno == 0);
    CHECK(strtod("1.7976931348623159e308", NULL) == INFINITY && errno == ERANGE);

    float single;
    double usual;
    long double quad;
    CHECK(sscanf("0.1 0.1 0.1", "%f %lf %Lf", &single, &usual, &quad) == 3);
    CHECK(single == 0.1f && usual == 0.1 && quad == 0.1L);
}

static void check_hypot(void) {
    /* The compiler would otherwise answer by itself. */
    double (*volatile length)(double, double) = hypot;
    float (*volatile short_length)(float, float) = hypotf;
    for (int i = 0; i < 20000; i++) {
        int exponent = rand() % 1990 - 1000;
        double x = ldexp(1 + drand48(), exponent), y = ldexp(-drand48(), exponent + rand() % 30);
        long double exact = sqrtl((long double)x * x + (long double)y * y);
        CHECK(length(x, y) == (double)exact);
    }
    CHECK(length(3 * DBL_TRUE_MIN, 4 * DBL_TRUE_MIN) == 5 * DBL_TRUE_MIN);
    CHECK(length(0, -0.0) == 0 && length(-2, 0) == 2 && length(DBL_MAX, DBL_MAX) == INFINITY);
    CHECK(length(NAN, -INFINITY) == INFINITY && isnan(length(NAN, 1)) && isnan(length(0, NAN)));
    CHECK(short_length(0x3p120f, 0x4p120f) == 0x5p120f && short_length(NAN, INFINITY) == INFINITY);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    check_printing();
    check_scanning();
    check_hypot();
    return finish();
}
