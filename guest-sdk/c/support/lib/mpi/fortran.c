/* Conversions to and from Fortran's integers, which the standard ABI leaves out. */
#include <mpi.h>

#include "profiled.h"

#define DEFINE_CONVERSIONS(name, type)                                                             \
    PROFILED(MPI_Fint, name##_c2f, (type handle)) { return PMPI_##name##_toint(handle); }          \
    PROFILED(type, name##_f2c, (MPI_Fint number)) { return PMPI_##name##_fromint(number); }

WASMPI_FOR_EACH_HANDLE(DEFINE_CONVERSIONS)

_Static_assert(sizeof(MPI_Status) == MPI_F_STATUS_SIZE * sizeof(MPI_Fint),
               "the layouts are the same");

static int copy_status(void *to, const void *from) {
    if (!to || !from) {
        PMPI_Comm_call_errhandler(MPI_COMM_SELF, MPI_ERR_ARG);
        return MPI_ERR_ARG;
    }
    __builtin_memcpy(to, from, sizeof(MPI_Status));
    return MPI_SUCCESS;
}

PROFILED(int, Status_c2f, (const MPI_Status *status, MPI_Fint *numbers)) {
    return copy_status(numbers, status);
}
PROFILED(int, Status_f2c, (const MPI_Fint *numbers, MPI_Status *status)) {
    return copy_status(status, numbers);
}
