/* ranks: 1. The buffers for buffered sends: the process's, a communicator's and a session's. */
#include "forms.h"

#define LONG 20000
#define ROOM (LONG * (int)sizeof(int) + MPI_BSEND_OVERHEAD)

static char buffer[ROOM];
static int *values, received[LONG];
static void *address;
static MPI_Count room;

/* The buffer has room for one message, and a flush waits until that is received. */
static void fill(MPI_Comm comm) {
    CHECK(MPI_Bsend(values, LONG, MPI_INT, 0, 0, comm) == MPI_SUCCESS);
    FAILS(MPI_ERR_BUFFER, MPI_Bsend(values, LONG, MPI_INT, 0, 0, comm));
}

static void drain(MPI_Comm comm) {
    int flushed;
    MPI_Test(&pending, &flushed, MPI_STATUS_IGNORE);
    CHECK(!flushed);
    BLANK(received);
    MPI_Recv(received, LONG, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
    CHECK(counts_from(0, received, LONG));
    MPI_Wait(&pending, MPI_STATUS_IGNORE);
}

static void check_detached(MPI_Comm comm) {
    CHECK(address == buffer && room == ROOM);
    address = NULL;
    FAILS(MPI_ERR_BUFFER, MPI_Bsend(values, 1, MPI_INT, 0, 0, comm));
}

int main(void) {
    begin();
    return_errors();
    values = counting_from(0, LONG);
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://SELF", &group);
    MPI_Comm_create_from_group(group, "buffers", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm);
    FOR_EACH_WIDTH {
        WIDE(Buffer_attach, buffer, ROOM);
        fill(WORLD);
        MPI_Buffer_iflush(&pending);
        drain(WORLD);
        CHECK(MPI_Buffer_flush() == MPI_SUCCESS);
        WIDE(Buffer_detach, &address, COUNT_OUT(room));
        check_detached(WORLD);

        WIDE(Comm_attach_buffer, comm, buffer, ROOM);
        fill(comm);
        FAILS(MPI_ERR_BUFFER, MPI_Bsend(values, 1, MPI_INT, 0, 0, WORLD));
        MPI_Comm_iflush_buffer(comm, &pending);
        drain(comm);
        CHECK(MPI_Comm_flush_buffer(comm) == MPI_SUCCESS);
        WIDE(Comm_detach_buffer, comm, &address, COUNT_OUT(room));
        check_detached(comm);

        WIDE(Session_attach_buffer, session, buffer, ROOM);
        fill(comm);
        MPI_Session_iflush_buffer(session, &pending);
        drain(comm);
        CHECK(MPI_Session_flush_buffer(session) == MPI_SUCCESS);
        WIDE(Session_detach_buffer, session, &address, COUNT_OUT(room));
        check_detached(comm);
    }
    MPI_Comm_free(&comm);
    MPI_Session_finalize(&session);
    return end();
}
