/* Starts the definition of PMPI_name, with MPI_name as an alias that a profiler may replace. */
#define PROFILED(result, name, parameters)                                                         \
    __attribute__((weak, alias("PMPI_" #name))) result MPI_##name parameters;                      \
    result PMPI_##name parameters
