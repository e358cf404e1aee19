/* Each program here is a set of scenarios. Its first argument names the one to play, and the tests
 * of the command and the library check what comes of it. */
#include "../programs/check.h"

typedef struct {
    const char *name;
    void (*play)(void);
} Scenario;

#define SCENARIO(function) {#function, function}
#define SCENARIOS(...)                                                                             \
    int main(int argc, char **argv) {                                                              \
        const Scenario all[] = {__VA_ARGS__, {NULL, NULL}};                                        \
        return play(all, argc, argv);                                                              \
    }

/* The arguments after the scenario's name. */
static char **words;

static inline int play(const Scenario *scenario, int argc, char **argv) {
    begin();
    CHECK(argc > 1);
    while (scenario->name && strcmp(scenario->name, argv[1]) != 0) scenario++;
    CHECK(scenario->name != NULL);
    words = argv + 2;
    scenario->play();
    return MPI_Finalize();
}

static inline int number(int index) { return atoi(words[index]); }

/* Never calls the host. */
static inline void spin(void) {
    for (volatile unsigned turns = 0;; turns++) {}
}

/* Waits for a message that never comes. */
static inline void wait_for_ever(void) {
    MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 999, WORLD, MPI_STATUS_IGNORE);
}
