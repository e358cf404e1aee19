/* The functions that MPI 3 removed, in terms of their successors. */
#include <mpi.h>

#include "profiled.h"

PROFILED(int, Address, (const void *location, MPI_Aint *address)) {
    return PMPI_Get_address(location, address);
}

PROFILED(int, Errhandler_create, (MPI_Handler_function * function, MPI_Errhandler *handler)) {
    return PMPI_Comm_create_errhandler(function, handler);
}

PROFILED(int, Errhandler_get, (MPI_Comm comm, MPI_Errhandler *handler)) {
    return PMPI_Comm_get_errhandler(comm, handler);
}

PROFILED(int, Errhandler_set, (MPI_Comm comm, MPI_Errhandler handler)) {
    return PMPI_Comm_set_errhandler(comm, handler);
}

PROFILED(int, Type_hindexed,
         (int count, const int *lengths, const MPI_Aint *offsets, MPI_Datatype element,
          MPI_Datatype *result)) {
    return PMPI_Type_create_hindexed(count, lengths, offsets, element, result);
}

PROFILED(int, Type_hvector,
         (int count, int length, MPI_Aint stride, MPI_Datatype element, MPI_Datatype *result)) {
    return PMPI_Type_create_hvector(count, length, stride, element, result);
}

PROFILED(int, Type_extent, (MPI_Datatype type, MPI_Aint *extent)) {
    return PMPI_Type_get_extent(type, &(MPI_Aint){0}, extent);
}

PROFILED(int, Type_lb, (MPI_Datatype type, MPI_Aint *lower)) {
    return PMPI_Type_get_extent(type, lower, &(MPI_Aint){0});
}

PROFILED(int, Type_ub, (MPI_Datatype type, MPI_Aint *upper)) {
    MPI_Aint lower;
    int error = PMPI_Type_get_extent(type, &lower, upper);
    if (error == MPI_SUCCESS) *upper += lower;
    return error;
}

PROFILED(int, Type_struct,
         (int count, const int *lengths, const MPI_Aint *offsets, const MPI_Datatype *types,
          MPI_Datatype *result)) {
    return PMPI_Type_create_struct(count, lengths, offsets, types, result);
}
