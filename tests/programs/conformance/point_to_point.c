/* ranks: 2. Every send mode, receive and probe, in every form, with short and long messages. */
#include "forms.h"

#define LONG 20000
#define SEND(name, nonblocking, ...)                                                               \
    (form == BLOCKING      ? WIDE(name, __VA_ARGS__)                                               \
     : form == NONBLOCKING ? complete(WIDE(nonblocking, __VA_ARGS__, &pending))                    \
                           : complete(WIDE(name##_init, __VA_ARGS__, &pending)))

static int received[4][LONG];

static void check_status(const MPI_Status *status, int tag, int count) {
    MPI_Count found;
    WIDE(Get_count, status, MPI_INT, COUNT_OUT(found));
    CHECK(status->MPI_SOURCE == 1 - rank && status->MPI_TAG == tag && found == count);
}

static void check_modes(const int *values, int count) {
    MPI_Status status;
    BLANK(received);
    if (rank == 0) {
        MPI_Barrier(WORLD);
        SEND(Send, Isend, values, count, MPI_INT, 1, 0, WORLD);
        SEND(Ssend, Issend, values, count, MPI_INT, 1, 1, WORLD);
        SEND(Bsend, Ibsend, values, count, MPI_INT, 1, 2, WORLD);
        SEND(Rsend, Irsend, values, count, MPI_INT, 1, 3, WORLD);
        return;
    }
    MPI_Request ready;
    WIDE(Irecv, received[3], LONG, MPI_INT, 0, 3, WORLD, &ready);
    MPI_Barrier(WORLD);
    WIDE(Recv, received[0], LONG, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
    check_status(&status, 0, count);
    WIDE(Recv_init, received[1], LONG, MPI_INT, 0, 1, WORLD, &pending);
    MPI_Startall(1, &pending);
    MPI_Wait(&pending, &status);
    MPI_Request_free(&pending);
    check_status(&status, 1, count);
    MPI_Wait(&ready, &status);
    check_status(&status, 3, count);
    MPI_Probe(0, MPI_ANY_TAG, WORLD, &status);
    check_status(&status, 2, count);
    MPI_Recv(received[2], count, MPI_INT, 0, 2, WORLD, MPI_STATUS_IGNORE);
    for (int tag = 0; tag < 4; tag++) CHECK(counts_from(0, received[tag], count));
}

static void check_exchanges(const int *values, int count) {
    MPI_Status status;
    int other = 1 - rank, *into = received[0];
    BLANK(received[0]);
#define BOTH values + rank, count, MPI_INT, other, 5, into, LONG, MPI_INT, other, 5, WORLD
    form == BLOCKING ? WIDE(Sendrecv, BOTH, &status) : WIDE(Isendrecv, BOTH, &pending);
    if (form == NONBLOCKING) MPI_Wait(&pending, &status);
    check_status(&status, 5, count);
    CHECK(counts_from(other, into, count));
#define IN_PLACE into, count, MPI_INT, other, 6, other, 6, WORLD
    if (form == BLOCKING) WIDE(Sendrecv_replace, IN_PLACE, &status);
    else complete(WIDE(Isendrecv_replace, IN_PLACE, &pending));
    CHECK(counts_from(rank, into, count));
}

static void check_matched(const int *values, int count) {
    MPI_Request sent;
    MPI_Message message;
    MPI_Status status;
    BLANK(received[0]);
    MPI_Isend(values, count, MPI_INT, 1 - rank, 7, WORLD, &sent);
    if (form == BLOCKING) MPI_Mprobe(1 - rank, 7, WORLD, &message, &status);
    else
        for (int found = 0; !found;) MPI_Improbe(1 - rank, 7, WORLD, &found, &message, &status);
    check_status(&status, 7, count);
    CHECK(!is_waiting(1 - rank, 7));
    if (form == BLOCKING) WIDE(Mrecv, received[0], count, MPI_INT, &message, &status);
    else complete(WIDE(Imrecv, received[0], count, MPI_INT, &message, &pending));
    CHECK(message == MPI_MESSAGE_NULL && counts_from(0, received[0], count));
    MPI_Wait(&sent, MPI_STATUS_IGNORE);
}

int main(void) {
    begin();
    int *values = counting_from(0, LONG + 1);
    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
    for (int count = 2; count <= LONG; count *= 100) {
        FOR_EACH_FORM_TO (PERSISTENT) check_modes(values, count);
        FOR_EACH_FORM_TO (NONBLOCKING) {
            check_exchanges(values, count);
            check_matched(values, count);
        }
    }
    MPI_Status status;
    MPI_Sendrecv(NULL, 0, MPI_DATATYPE_NULL, 1 - rank, 8, NULL, 0, MPI_DATATYPE_NULL, 1 - rank, 8,
                 WORLD, &status);
    check_status(&status, 8, 0);
    return end();
}
