/* Calls `void main(int, char **)`, which clang renames. */
#include "../arguments.h"

void __main_argc_argv(int count, char **arguments);

int __main_void(void) {
    __wasi_size_t count;
    char **arguments = fetch_arguments(&count);
    __main_argc_argv(count, arguments);
    return 0;
}
