/* Lets one check serve a function, its `_c` twin, and their nonblocking and persistent forms. */
#include "../check.h"

static int large;
static enum { BLOCKING, NONBLOCKING, PERSISTENT } form;
static MPI_Request pending;

#define FOR_EACH_WIDTH for (large = 0; large <= 1; large++)
#define FOR_EACH_FORM_TO(last)                                                                     \
    FOR_EACH_WIDTH                                                                                 \
        for (form = BLOCKING; form <= last; form++)

#define WIDE(name, ...) (large ? MPI_##name##_c(__VA_ARGS__) : MPI_##name(__VA_ARGS__))

/* Runs a collective to its end, in the current form. */
#define COLLECTIVE(name, nonblocking, ...)                                                         \
    (form == BLOCKING      ? WIDE(name, __VA_ARGS__)                                               \
     : form == NONBLOCKING ? complete(WIDE(nonblocking, __VA_ARGS__, &pending))                    \
                           : complete(WIDE(name##_init, __VA_ARGS__, MPI_INFO_NULL, &pending)))

#define INTS(...) ((int[]){__VA_ARGS__})
#define LENGTH(...) (sizeof INTS(__VA_ARGS__) / sizeof(int))
/* An array of `int` or `MPI_Aint`, which have the same size. */
#define OFFSETS(...) ((void *)INTS(__VA_ARGS__))
/* An array of `int`, or of `MPI_Count` for a `_c` twin. */
#define COUNTS(...) (large ? (void *)(MPI_Count[]){__VA_ARGS__} : OFFSETS(__VA_ARGS__))
/* Such a result, stored in a zeroed `MPI_Count`. */
#define COUNT_OUT(count) ((count) = 0, (void *)&(count))

#define HOLDS(array, ...) (memcmp(array, INTS(__VA_ARGS__), sizeof INTS(__VA_ARGS__)) == 0)
#define FAILS(error_class, call) CHECK(class_of(call) == error_class)
/* Makes a call whose last argument is an `int` result, and gives that. */
#define ANSWER(function, ...) (function(__VA_ARGS__, &answer), answer)
static int answer;

/* Takes `pending` from the call that made it to its end. */
static inline int complete(int code) {
    if (code != MPI_SUCCESS) return code;
    if (form == PERSISTENT) MPI_Start(&pending);
    code = MPI_Wait(&pending, MPI_STATUS_IGNORE);
    if (form == PERSISTENT) MPI_Request_free(&pending);
    return code;
}

static inline void return_errors(void) {
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
}

/* Marks ints as not yet received. */
#define BLANK(array) memset(array, -1, sizeof(array))

static inline int has_hint(MPI_Info info, const char *key, const char *expected) {
    char value[MPI_MAX_INFO_VAL];
    int room = sizeof value;
    return ANSWER(MPI_Info_get_string, info, key, &room, value) && strcmp(value, expected) == 0;
}

static inline MPI_Info hint(const char *key, const char *value) {
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, key, value);
    return info;
}

/* The group of the listed ranks of MPI_COMM_WORLD. */
#define GROUP(...) group_of(LENGTH(__VA_ARGS__), INTS(__VA_ARGS__))
static inline MPI_Group group_of(int count, const int *ranks) {
    MPI_Group world, group;
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, count, ranks, &group);
    MPI_Group_free(&world);
    return group;
}

static inline int same_group(MPI_Group first, MPI_Group second) {
    return ANSWER(MPI_Group_compare, first, second) == MPI_IDENT;
}
