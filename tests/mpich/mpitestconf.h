/* What the suite's configure script would find out about wasmpi's toolchain. */
#define THREAD_PACKAGE_NAME THREAD_PACKAGE_NONE
#define POINTERINT_t long

#define HAVE_MEMORY_H 1
#define HAVE_STDARG_H 1
#define HAVE_STDINT_H 1
#define HAVE_STDLIB_H 1
#define HAVE_STRING_H 1
#define HAVE_SYS_TIME_H 1
#define HAVE_UNISTD_H 1

#define HAVE__BOOL 1
#define HAVE_DOUBLE__COMPLEX 1
#define HAVE_FLOAT__COMPLEX 1
#define HAVE_LONG_DOUBLE 1
#define HAVE_LONG_DOUBLE__COMPLEX 1
#define HAVE_LONG_LONG 1
#define USE_LONG_DOUBLE_COMPLEX 1

#define HAVE_MPI_INTEGER16 1
#define HAVE_MPI_IO 1
#define HAVE_MPI_WIN_CREATE 1
#define MPIO_USES_MPI_REQUEST 1

/* Without these, some tests do nothing unless the library is MPICH. */
#define TEST_HINDEXED_BLOCK 1
#define TEST_NEIGHB_COLL 1

/* MPI 4.1 took these extensions in, under other names. */
#define MPIX_Delete_error_class MPI_Remove_error_class
#define MPIX_Delete_error_code MPI_Remove_error_code
#define MPIX_Delete_error_string MPI_Remove_error_string
