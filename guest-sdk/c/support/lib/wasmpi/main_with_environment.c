/* Calls a main of three parameters. clang renames one of two to __main_argc_argv. */
#include <wasi/libc-environ.h>

int main(int count, char **arguments, char **environment);

int __main_argc_argv(int count, char **arguments) {
    return main(count, arguments, __wasilibc_get_environ());
}
