/* Marks a library function that gives way to a program's own of the same name. */
#define REPLACEABLE __attribute__((weak))
