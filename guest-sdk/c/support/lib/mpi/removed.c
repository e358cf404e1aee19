/* The functions that MPI 3 removed, in terms of their successors. */
#include <mpi.h>
#include <stdbool.h>
#include <stdlib.h>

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

/* The outermost of a structure's MPI_LB markers, or of its MPI_UB markers. */
typedef struct {
    bool marked;
    MPI_Aint offset;
} Bound;

static int resize_to_markers(Bound lower, Bound upper, MPI_Datatype *type) {
    MPI_Datatype unmarked = *type;
    if (!lower.marked) PMPI_Type_lb(unmarked, &lower.offset);
    if (!upper.marked) PMPI_Type_ub(unmarked, &upper.offset);
    int error = PMPI_Type_create_resized(unmarked, lower.offset, upper.offset - lower.offset, type);
    PMPI_Type_free(&unmarked);
    return error;
}

PROFILED(int, Type_struct,
         (int count, const int *lengths, const MPI_Aint *offsets, const MPI_Datatype *types,
          MPI_Datatype *result)) {
    if (count <= 0 || !lengths || !offsets || !types)
        return PMPI_Type_create_struct(count, lengths, offsets, types, result);
    int *kept_lengths = calloc(count, sizeof *kept_lengths);
    MPI_Aint *kept_offsets = calloc(count, sizeof *kept_offsets);
    MPI_Datatype *kept_types = calloc(count, sizeof *kept_types);
    int kept = 0, error = MPI_ERR_NO_MEM;
    Bound lower = {0}, upper = {0};
    if (kept_lengths && kept_offsets && kept_types) {
        for (int i = 0; i < count; i++) {
            if (types[i] == MPI_LB) {
                if (lengths[i] > 0 && (!lower.marked || offsets[i] < lower.offset))
                    lower = (Bound){true, offsets[i]};
            } else if (types[i] == MPI_UB) {
                if (lengths[i] > 0 && (!upper.marked || offsets[i] > upper.offset))
                    upper = (Bound){true, offsets[i]};
            } else {
                kept_lengths[kept] = lengths[i];
                kept_offsets[kept] = offsets[i];
                kept_types[kept++] = types[i];
            }
        }
        error = PMPI_Type_create_struct(kept, kept_lengths, kept_offsets, kept_types, result);
    } else {
        PMPI_Comm_call_errhandler(MPI_COMM_SELF, error);
    }
    free(kept_lengths);
    free(kept_offsets);
    free(kept_types);
    return error == MPI_SUCCESS && (lower.marked || upper.marked)
               ? resize_to_markers(lower, upper, result)
               : error;
}
