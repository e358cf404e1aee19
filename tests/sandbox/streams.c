/* Standard input and output, arguments and the environment. */
#include "scenario.h"
#include <unistd.h>

static void introduce(void) {
    int *program, is_set;
    MPI_Comm_get_attr(WORLD, MPI_APPNUM, &program, &is_set);
    printf("rank %d of %d in program %d:", rank, size, is_set ? *program : -1);
    for (char **word = words; *word; word++) printf(" <%s>", *word);
    printf("\n");
}

static void environment(void) {
    extern char **environ;
    for (char **variable = environ; *variable; variable++) puts(*variable);
}

static void count_input(void) {
    int count = 0;
    while (getchar() != EOF) count++;
    printf("rank %d read %d bytes\n", rank, count);
}

static void prompt(void) {
    if (rank == 1) puts("rank 1 runs meanwhile");
    if (rank != 0) return;
    printf("number? ");
    fflush(stdout);
    int answer;
    CHECK(scanf("%d", &answer) == 1);
    printf("got %d\n", answer);
}

/* Each line goes out in pieces, and the other ranks run between them. */
static void lines_in_pieces(void) {
    for (int line = 0; line < 50; line++) {
        for (int piece = 0; piece < 10; piece++) {
            printf("%d", rank);
            fflush(stdout);
            MPI_Barrier(WORLD);
        }
        printf("\n");
    }
}

static void both_streams(void) {
    printf("out\nunfinished");
    fprintf(stderr, "error\n");
}

static void every_byte(void) {
    for (int byte = 0; byte < 256; byte++) putchar(byte);
}

/* A byte at a time, with pauses, so that sequences and characters arrive in pieces. */
static void escapes(void) {
    for (const char *text = "\033]0;title\007\033[2J\033[6n\033[31mré\033cd\n"; *text; text++) {
        write(1, text, 1);
        usleep(2000);
    }
}

static void endless_lines(void) {
    for (;;) puts("a line that is written again and again and again and again and again");
}

static void endless_line(void) {
    static char piece[1 << 16];
    memset(piece, 'x', sizeof piece);
    for (;;) write(1, piece, sizeof piece);
}

SCENARIOS(SCENARIO(introduce), SCENARIO(environment), SCENARIO(count_input), SCENARIO(prompt),
          SCENARIO(lines_in_pieces), SCENARIO(both_streams), SCENARIO(every_byte),
          SCENARIO(escapes), SCENARIO(endless_lines), SCENARIO(endless_line))
