/* ranks: 1. Waiting for, testing and peeking at several requests, and the fields of a status. */
#include "forms.h"

static MPI_Request requests[3];
static MPI_Status statuses[3];
static int received[3], indices[3], found, which;

static void deliver(int tag) { MPI_Send(INTS(10 + tag), 1, MPI_INT, 0, tag, WORLD); }

static void post_three(void) {
    for (int tag = 0; tag < 3; tag++)
        MPI_Irecv(&received[tag], 1, MPI_INT, 0, tag, WORLD, &requests[tag]);
}

static void check_peeking(void) {
    post_three();
    MPI_Request_get_status_any(3, requests, &which, &found, statuses);
    CHECK(!found && which == MPI_UNDEFINED);
    deliver(1);
    MPI_Request_get_status(requests[1], &found, statuses);
    CHECK(found && statuses[0].MPI_TAG == 1);
    MPI_Request_get_status_any(3, requests, &which, &found, statuses);
    CHECK(found && which == 1);
    deliver(2);
    MPI_Request_get_status_some(3, requests, &found, indices, statuses);
    CHECK(found == 2 && HOLDS(indices, 1, 2) && statuses[1].MPI_TAG == 2);
    MPI_Request_get_status_all(3, requests, &found, statuses);
    CHECK(!found);
    deliver(0);
    MPI_Request_get_status_all(3, requests, &found, statuses);
    CHECK(found && requests[0] != MPI_REQUEST_NULL);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    CHECK(HOLDS(received, 10, 11, 12));
}

static void check_testing(void) {
    post_three();
    MPI_Test(&requests[0], &found, statuses);
    CHECK(!found);
    deliver(2);
    MPI_Testall(3, requests, &found, statuses);
    CHECK(!found && requests[2] != MPI_REQUEST_NULL);
    MPI_Testany(3, requests, &which, &found, statuses);
    CHECK(found && which == 2 && requests[2] == MPI_REQUEST_NULL);
    MPI_Testsome(3, requests, &found, indices, statuses);
    CHECK(found == 0);
    deliver(1);
    MPI_Waitany(3, requests, &which, statuses);
    CHECK(which == 1 && statuses[0].MPI_TAG == 1);
    deliver(0);
    MPI_Waitsome(3, requests, &found, indices, statuses);
    CHECK(found == 1 && indices[0] == 0);
    MPI_Waitsome(3, requests, &found, indices, statuses);
    CHECK(found == MPI_UNDEFINED);
}

static void check_error_in_status(void) {
    return_errors();
    post_three();
    deliver(0);
    MPI_Send(INTS(1, 2), 2, MPI_INT, 0, 1, WORLD);
    deliver(2);
    FAILS(MPI_ERR_IN_STATUS, MPI_Waitall(3, requests, statuses));
    CHECK(statuses[0].MPI_ERROR == MPI_SUCCESS && statuses[2].MPI_ERROR == MPI_SUCCESS);
    FAILS(MPI_ERR_TRUNCATE, statuses[1].MPI_ERROR);
}

static void check_fields(void) {
    MPI_Status status;
    MPI_Count count;
    MPI_Status_set_source(&status, 4);
    MPI_Status_set_tag(&status, 5);
    MPI_Status_set_error(&status, 6);
    MPI_Status_set_cancelled(&status, 1);
    CHECK(status.MPI_SOURCE == 4 && ANSWER(MPI_Status_get_source, &status) == 4);
    CHECK(status.MPI_TAG == 5 && ANSWER(MPI_Status_get_tag, &status) == 5);
    CHECK(status.MPI_ERROR == 6 && ANSWER(MPI_Status_get_error, &status) == 6);
    CHECK(ANSWER(MPI_Test_cancelled, &status));
    FOR_EACH_WIDTH {
        WIDE(Status_set_elements, &status, MPI_2INT, 3 + 2 * large);
        WIDE(Get_elements, &status, MPI_2INT, COUNT_OUT(count));
        CHECK(count == 3 + 2 * large && count_of(&status, MPI_2INT) == MPI_UNDEFINED);
    }
    MPI_Status_set_elements_x(&status, MPI_INT, 1LL << 40);
    MPI_Get_elements_x(&status, MPI_INT, &count);
    CHECK(count == 1LL << 40 && count_of(&status, MPI_INT) == MPI_UNDEFINED);
}

int main(void) {
    begin();
    check_peeking();
    check_testing();
    check_fields();
    check_error_in_status();
    return end();
}
