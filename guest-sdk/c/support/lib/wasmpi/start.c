/* Calls a main that takes arguments. clang itself defines __main_void for `int main(void)`.
 * libc's version refers to main weakly, so that a program without one would link and then trap. */
#include "../arguments.h"

int __main_argc_argv(int count, char **arguments);

int __main_void(void) {
    __wasi_size_t count;
    char **arguments = fetch_arguments(&count);
    return __main_argc_argv(count, arguments);
}
