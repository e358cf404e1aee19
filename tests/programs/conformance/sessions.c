/* ranks: 3. A program that uses sessions and never calls MPI_Init. */
#include "forms.h"

static void check_process_sets(MPI_Session session) {
    char name[MPI_MAX_PSET_NAME_LEN];
    int room = 0;
    MPI_Info info;
    CHECK(ANSWER(MPI_Session_get_num_psets, session, MPI_INFO_NULL) == 2);
    MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 0, &room, NULL);
    MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 0, &room, name);
    CHECK(room == sizeof "mpi://WORLD" && strcmp(name, "mpi://WORLD") == 0);
    MPI_Session_get_pset_info(session, name, &info);
    CHECK(has_hint(info, "mpi_size", "3"));
    MPI_Session_get_info(session, &info);
    CHECK(has_hint(info, "thread_level", "MPI_THREAD_SERIALIZED"));
}

int main(void) {
    for (int round = 0; round < 2; round++) {
        MPI_Session session;
        MPI_Group group;
        MPI_Comm comm;
        int sum, is_initialized;
        MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
        check_process_sets(session);
        MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
        MPI_Comm_create_from_group(group, "everyone", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
        MPI_Comm_rank(comm, &rank);
        MPI_Allreduce(INTS(rank + round), &sum, 1, MPI_INT, MPI_SUM, comm);
        MPI_Initialized(&is_initialized);
        CHECK(sum == 3 + 3 * round && !is_initialized);
        MPI_Comm_free(&comm);
        MPI_Session_finalize(&session);
        CHECK(session == MPI_SESSION_NULL);
    }
    if (rank == 0) puts("ok");
    return 0;
}
