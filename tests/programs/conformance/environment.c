/* ranks: 2. Starting and ending MPI, and the questions about the library and its ABI. */
#include "forms.h"
#include <stdint.h>

#define FLAG(function) (function(&answer), answer)
#define CHECK_CONVERSION(kind, handle)                                                             \
    CHECK(MPI_##kind##_toint(handle) == (intptr_t)handle &&                                        \
          MPI_##kind##_fromint((intptr_t)handle) == handle)

static void check_library(void) {
    char text[MPI_MAX_LIBRARY_VERSION_STRING];
    int version[2];
    MPI_Info info;
    MPI_Comm parent;
    MPI_Get_version(&version[0], &version[1]);
    CHECK(HOLDS(version, MPI_VERSION, MPI_SUBVERSION));
    MPI_Abi_get_version(&version[0], &version[1]);
    CHECK(HOLDS(version, MPI_ABI_VERSION, MPI_ABI_SUBVERSION));
    CHECK(ANSWER(MPI_Get_library_version, text) > 7 && strncmp(text, "wasmpi ", 7) == 0);
    MPI_Get_processor_name(text, &answer);
    CHECK(answer > 0 && answer == strlen(text));
    MPI_Abi_get_info(&info);
    CHECK(has_hint(info, "mpi_aint_size", "4") && has_hint(info, "mpi_count_size", "8"));
    MPI_Get_hw_resource_info(&info);
    CHECK(ANSWER(MPI_Info_get_nkeys, info) == 0);
    MPI_Comm_get_parent(&parent);
    CHECK(parent == MPI_COMM_NULL && MPI_Pcontrol(1, "ignored") == MPI_SUCCESS);
}

static void check_fortran(void) {
    MPI_Info info;
    int truth, falsehood;
    MPI_Abi_get_fortran_info(&info);
    CHECK(info == MPI_INFO_NULL && !ANSWER(MPI_Abi_get_fortran_booleans, 4, &truth, &falsehood));
    MPI_Abi_set_fortran_info(hint("mpi_integer_size", "4"));
    MPI_Abi_set_fortran_booleans(4, INTS(-1), INTS(0));
    MPI_Abi_get_fortran_info(&info);
    CHECK(has_hint(info, "mpi_integer_size", "4"));
    CHECK(ANSWER(MPI_Abi_get_fortran_booleans, 4, &truth, &falsehood) && truth == -1 &&
          falsehood == 0);
    FAILS(MPI_ERR_ABI, MPI_Abi_set_fortran_info(info));
}

static void check_conversions(void) {
    CHECK_CONVERSION(Comm, WORLD);
    CHECK_CONVERSION(Errhandler, MPI_ERRORS_RETURN);
    CHECK_CONVERSION(File, MPI_FILE_NULL);
    CHECK_CONVERSION(Group, MPI_GROUP_EMPTY);
    CHECK_CONVERSION(Info, MPI_INFO_ENV);
    CHECK_CONVERSION(Message, MPI_MESSAGE_NO_PROC);
    CHECK_CONVERSION(Op, MPI_SUM);
    CHECK_CONVERSION(Request, MPI_REQUEST_NULL);
    CHECK_CONVERSION(Session, MPI_SESSION_NULL);
    CHECK_CONVERSION(Type, MPI_INT);
    CHECK_CONVERSION(Win, MPI_WIN_NULL);
}

static void check_memory(void) {
    char *memory;
    MPI_Alloc_mem(1 << 20, MPI_INFO_NULL, &memory);
    CHECK((uintptr_t)memory % 16 == 0);
    memory[(1 << 20) - 1] = 1;
    FAILS(MPI_ERR_BASE, MPI_Free_mem(memory + 1));
    CHECK(MPI_Free_mem(memory) == MPI_SUCCESS);
}

int main(int argc, char **argv) {
    CHECK(!FLAG(MPI_Initialized));
    CHECK(ANSWER(MPI_Init_thread, &argc, &argv, MPI_THREAD_MULTIPLE) == MPI_THREAD_SERIALIZED);
    MPI_Comm_rank(WORLD, &rank);
    return_errors();
    double start = MPI_Wtime();
    CHECK(FLAG(MPI_Query_thread) == MPI_THREAD_SERIALIZED && FLAG(MPI_Is_thread_main));
    check_library();
    check_fortran();
    check_conversions();
    check_memory();
    CHECK(MPI_Wtime() > start && MPI_Wtick() > 0 && !FLAG(MPI_Finalized));
    int code = end();
    CHECK(FLAG(MPI_Initialized) && FLAG(MPI_Finalized));
    return code;
}
