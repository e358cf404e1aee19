/* Fetches the command line, for the start-up code of each form of main. */
#include <stdlib.h>
#include <sysexits.h>
#include <wasi/api.h>

static inline char **fetch_arguments(__wasi_size_t *count) {
    __wasi_size_t text_size;
    if (__wasi_args_sizes_get(count, &text_size) != 0) _Exit(EX_OSERR);
    uint8_t **arguments = calloc(1, (*count + 1) * sizeof *arguments + text_size);
    if (!arguments) _Exit(EX_OSERR);
    if (__wasi_args_get(arguments, (uint8_t *)(arguments + *count + 1)) != 0) _Exit(EX_OSERR);
    return (char **)arguments;
}
