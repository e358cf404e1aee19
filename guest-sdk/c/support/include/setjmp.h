/* clang turns only setjmp and longjmp into exceptions, so the variants become those. */
#include_next <setjmp.h>

#ifndef WASMPI_SETJMP_H
#define WASMPI_SETJMP_H

#define _setjmp setjmp
#define _longjmp longjmp
#define sigsetjmp(buffer, saves_mask) setjmp(buffer)
#define siglongjmp longjmp

#endif
