/* ranks: 2. Partitioned requests match in the order of their making, whatever their partitions. */
#include "forms.h"

int main(void) {
    begin();
    int values[2][12];
    MPI_Request requests[2];
    for (int i = 0; i < 2; i++) {
        if (rank == 0)
            MPI_Psend_init(values[i], 6, 2, MPI_INT, 1, 0, WORLD, MPI_INFO_NULL, &requests[i]);
        else MPI_Precv_init(values[i], 3, 4, MPI_INT, 0, 0, WORLD, MPI_INFO_NULL, &requests[i]);
    }
    for (int round = 0; round < 3; round++) {
        BLANK(values);
        MPI_Startall(2, requests);
        for (int i = 1; i >= 0; i--) {
            int first = 100 * round + 20 * i;
            if (rank == 0) {
                memcpy(values[i], counting_from(first, 12), sizeof values[i]);
                MPI_Pready(5, requests[i]);
                MPI_Pready_range(1, 2, requests[i]);
                MPI_Pready_list(3, INTS(4, 0, 3), requests[i]);
            } else {
                while (!ANSWER(MPI_Parrived, requests[i], 2)) continue;
                CHECK(counts_from(first + 8, values[i] + 8, 4));
            }
            MPI_Status status;
            MPI_Wait(&requests[i], &status);
            CHECK(rank == 0 || status.MPI_SOURCE == 0 && count_of(&status, MPI_INT) == 12);
            CHECK(counts_from(first, values[i], 12));
        }
    }
    for (int i = 0; i < 2; i++) MPI_Request_free(&requests[i]);
    return end();
}
