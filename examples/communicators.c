/* The ranks split into teams, and each team adds up its members' world ranks. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int rank, team_rank, sum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int colour = rank / 4, key = rank;
    MPI_Comm team;
    MPI_Comm_split(MPI_COMM_WORLD, colour, key, &team);
    MPI_Comm_rank(team, &team_rank);

    usleep(rank == 0 ? 20 : 5); /* Stands for work, of which rank 0 has the most. */
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, team);
    printf("world rank %d is rank %d of team %d, whose sum is %d\n", rank, team_rank, colour, sum);

    MPI_Comm_free(&team);
    MPI_Finalize();
    return 0;
}
