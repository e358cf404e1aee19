/* Chooses the cheapest precision that is enough. Both give the correctly rounded result. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum precision { FLOAT, DOUBLE, LONG_DOUBLE };

double __wasmpi_scan_double(FILE *, int, int);
long double __wasmpi_scan_quad(FILE *, int, int);
int __wasmpi_print_double(FILE *, const char *, va_list);
int __wasmpi_print_quad(FILE *, const char *, va_list);

/* The heart of strtod, scanf and their relatives. */
long double __floatscan(FILE *file, int precision, int may_back_up) {
    return precision == LONG_DOUBLE ? __wasmpi_scan_quad(file, precision, may_back_up)
                                    : __wasmpi_scan_double(file, precision, may_back_up);
}

/* In double precision, musl prints a digit too many for %.12a. */
static int needs_quad(const char *format) {
    while ((format = strchr(format, '%'))) {
        /* Flags, widths and positions are all below 'A'. */
        do format++;
        while ((*format && *format != '%' && *format < 'A') || *format == 'l');
        if (*format == 'L' || *format == 'a' || *format == 'A') return 1;
        if (*format == '%') format++;
    }
    return 0;
}

__attribute__((__weak__)) int vfprintf(FILE *file, const char *format, va_list arguments) {
    return needs_quad(format) ? __wasmpi_print_quad(file, format, arguments)
                              : __wasmpi_print_double(file, format, arguments);
}
