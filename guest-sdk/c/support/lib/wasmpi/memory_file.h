#include <stdio.h>

/* An empty stream for reading and writing that lives in the heap. It has no descriptor. */
FILE *__wasmpi_open_memory_file(void);
