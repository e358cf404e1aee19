/* libc buffers whole blocks unless it sees a terminal, and a trap would lose them. */
#include <stdio.h>

__attribute__((constructor(101))) static void buffer_output_by_line(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
}
