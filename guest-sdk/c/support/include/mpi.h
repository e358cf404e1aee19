/* MPI for wasmpi guests: the standard ABI, and the names beyond it that programs use. */
#ifndef WASMPI_MPI_H
#define WASMPI_MPI_H

#ifndef __wasm__
#error "This mpi.h is for wasmpi's compilers. Build with CC=mpicc and CXX=mpicxx."
#endif

#define WASMPI 1

#include <mpi_abi.h>
/* Programs rely on other MPIs to include these. */
#include <stddef.h>
#include <stdio.h>

__BEGIN_DECLS

#define WASMPI_DECLARE(result, name, parameters)                                                   \
    __attribute__((nomerge)) result MPI_##name parameters;                                         \
    __attribute__((nomerge)) result PMPI_##name parameters;

/* Conversions to and from Fortran's integers. */
typedef int MPI_Fint;

#define WASMPI_FOR_EACH_HANDLE(apply)                                                              \
    apply(Comm, MPI_Comm)                                                                          \
    apply(Errhandler, MPI_Errhandler)                                                              \
    apply(File, MPI_File)                                                                          \
    apply(Group, MPI_Group)                                                                        \
    apply(Info, MPI_Info)                                                                          \
    apply(Message, MPI_Message)                                                                    \
    apply(Op, MPI_Op)                                                                              \
    apply(Request, MPI_Request)                                                                    \
    apply(Session, MPI_Session)                                                                    \
    apply(Type, MPI_Datatype)                                                                      \
    apply(Win, MPI_Win)
#define WASMPI_DECLARE_CONVERSIONS(name, type)                                                     \
    WASMPI_DECLARE(MPI_Fint, name##_c2f, (type))                                                   \
    WASMPI_DECLARE(type, name##_f2c, (MPI_Fint))

WASMPI_FOR_EACH_HANDLE(WASMPI_DECLARE_CONVERSIONS)
WASMPI_DECLARE(int, Status_c2f, (const MPI_Status *, MPI_Fint *))
WASMPI_DECLARE(int, Status_f2c, (const MPI_Fint *, MPI_Status *))

#define MPI_F_STATUS_IGNORE ((MPI_Fint *)0)
#define MPI_F_STATUSES_IGNORE ((MPI_Fint *)0)

/* What MPI 3 removed. The host knows the two markers, by values that the ABI leaves unused. */
#define MPI_LB ((MPI_Datatype)0x204)
#define MPI_UB ((MPI_Datatype)0x205)
#define MPI_COMBINER_HVECTOR_INTEGER 197
#define MPI_COMBINER_HINDEXED_INTEGER 198
#define MPI_COMBINER_STRUCT_INTEGER 199

typedef MPI_Comm_errhandler_function MPI_Handler_function, MPI_Comm_errhandler_fn;
typedef MPI_File_errhandler_function MPI_File_errhandler_fn;
typedef MPI_Win_errhandler_function MPI_Win_errhandler_fn;

WASMPI_DECLARE(int, Address, (const void *, MPI_Aint *))
WASMPI_DECLARE(int, Errhandler_create, (MPI_Handler_function *, MPI_Errhandler *))
WASMPI_DECLARE(int, Errhandler_get, (MPI_Comm, MPI_Errhandler *))
WASMPI_DECLARE(int, Errhandler_set, (MPI_Comm, MPI_Errhandler))
WASMPI_DECLARE(int, Type_extent, (MPI_Datatype, MPI_Aint *))
WASMPI_DECLARE(int, Type_hindexed,
               (int, const int *, const MPI_Aint *, MPI_Datatype, MPI_Datatype *))
WASMPI_DECLARE(int, Type_hvector, (int, int, MPI_Aint, MPI_Datatype, MPI_Datatype *))
WASMPI_DECLARE(int, Type_lb, (MPI_Datatype, MPI_Aint *))
WASMPI_DECLARE(int, Type_struct,
               (int, const int *, const MPI_Aint *, const MPI_Datatype *, MPI_Datatype *))
WASMPI_DECLARE(int, Type_ub, (MPI_Datatype, MPI_Aint *))

__END_DECLS

#endif
