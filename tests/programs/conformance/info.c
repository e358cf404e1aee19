/* ranks: 2. Info objects, which work before MPI_Init too. */
#include "forms.h"

int main(int argc, char **argv) {
    MPI_Info info = hint("colour", "red"), copy;
    begin();
    char text[MPI_MAX_INFO_KEY];
    int length = 3;
    MPI_Info_set(info, "shape", "round");
    MPI_Info_set(info, "colour", "green");
    MPI_Info_dup(info, &copy);
    MPI_Info_delete(info, "colour");
    CHECK(ANSWER(MPI_Info_get_nkeys, info) == 1 && ANSWER(MPI_Info_get_nkeys, copy) == 2);
    MPI_Info_get_nthkey(copy, 1, text);
    CHECK(strcmp(text, "shape") == 0);
    CHECK(ANSWER(MPI_Info_get, copy, "colour", 3, text) && strcmp(text, "gre") == 0);
    CHECK(ANSWER(MPI_Info_get_string, copy, "colour", &length, text));
    CHECK(strcmp(text, "gr") == 0 && length == 6);
    CHECK(ANSWER(MPI_Info_get_valuelen, copy, "shape", &length) && length == 5);
    CHECK(!ANSWER(MPI_Info_get_valuelen, info, "colour", &length));

    return_errors();
    FAILS(MPI_ERR_INFO_NOKEY, MPI_Info_delete(info, "colour"));
    FAILS(MPI_ERR_INFO_KEY, MPI_Info_set(info, "", "nothing"));
    MPI_Info_free(&info);
    CHECK(info == MPI_INFO_NULL);

    MPI_Info_create_env(argc, argv, &info);
    CHECK(has_hint(info, "maxprocs", "2") && has_hint(MPI_INFO_ENV, "maxprocs", "2"));
    return end();
}
