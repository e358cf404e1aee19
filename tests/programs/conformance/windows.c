/* ranks: 3. Each kind of window, under each kind of epoch. */
#include "forms.h"

static MPI_Win window;
static int previous, next;

static void put_next(MPI_Aint place, int value) {
    static int sent;
    sent = value;
    MPI_Put(&sent, 1, MPI_INT, next, place, 1, MPI_INT, window);
}

/* Checks a passive epoch's put once every rank has completed its own. */
static void check_arrived(const int *own, int value) {
    MPI_Barrier(WORLD);
    MPI_Win_sync(window);
    CHECK(*own == value);
    MPI_Barrier(WORLD);
}

/* `place` is where the next rank's window has its `own`. */
static void check_epochs(int *own, MPI_Aint place, int flavor) {
    int *found;
    CHECK(ANSWER(MPI_Win_get_attr, window, MPI_WIN_CREATE_FLAVOR, &found) && *found == flavor);
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
    put_next(place, rank);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    CHECK(*own == previous);

    for (int polls = 0; polls <= 1; polls++) {
        MPI_Win_post(GROUP(previous), 0, window);
        MPI_Win_start(GROUP(next), 0, window);
        put_next(place, 10 + polls);
        MPI_Win_complete(window);
        if (polls)
            while (!ANSWER(MPI_Win_test, window)) continue;
        else MPI_Win_wait(window);
        CHECK(*own == 10 + polls);
    }
    MPI_Barrier(WORLD);

    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, next, 0, window);
    put_next(place, 20);
    MPI_Win_flush_local(next, window);
    MPI_Win_unlock(next, window);
    check_arrived(own, 20);
    MPI_Win_lock_all(0, window);
    put_next(place, 21);
    MPI_Win_flush(next, window);
    check_arrived(own, 21);
    put_next(place, 22);
    MPI_Win_flush_local_all(window);
    MPI_Win_flush_all(window);
    check_arrived(own, 22);
    MPI_Win_unlock_all(window);
}

static void check_questions(int *base) {
    MPI_Group group;
    MPI_Info info;
    int *found;
    CHECK(ANSWER(MPI_Win_get_attr, window, MPI_WIN_BASE, &found) && found == base);
    CHECK(ANSWER(MPI_Win_get_attr, window, MPI_WIN_SIZE, &found) && *found == 8);
    CHECK(ANSWER(MPI_Win_get_attr, window, MPI_WIN_DISP_UNIT, &found) && *found == 4);
    MPI_Win_get_group(window, &group);
    CHECK(same_group(group, GROUP(0, 1, 2)));
    MPI_Win_set_info(window, hint("accumulate_ordering", "none"));
    MPI_Win_get_info(window, &info);
    CHECK(has_hint(info, "accumulate_ordering", "none") && has_hint(info, "no_locks", "false"));
}

static void check_dynamic(void) {
    int own;
    MPI_Aint places[3];
    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &window);
    MPI_Win_attach(window, &own, sizeof own);
    MPI_Get_address(&own, &places[rank]);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_AINT, places, 1, MPI_AINT, WORLD);
    check_epochs(&own, places[next], MPI_WIN_FLAVOR_DYNAMIC);
    MPI_Win_detach(window, &own);
    MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
    MPI_Win_fence(0, window);
    put_next(places[next], 99);
    FAILS(MPI_ERR_RMA_RANGE, MPI_Win_fence(0, window));
    CHECK(own == 22);
    MPI_Win_free(&window);
}

int main(void) {
    begin();
    previous = (rank + 2) % 3, next = (rank + 1) % 3;
    FOR_EACH_WIDTH {
        int own[2], *base, *found;
        WIDE(Win_create, own, 8, 4, MPI_INFO_NULL, WORLD, &window);
        check_epochs(&own[1], 1, MPI_WIN_FLAVOR_CREATE);
        check_questions(own);
        MPI_Win_free(&window);
        WIDE(Win_allocate, 8, 4, MPI_INFO_NULL, WORLD, &base, &window);
        check_epochs(&base[1], 1, MPI_WIN_FLAVOR_ALLOCATE);
        check_questions(base);
        MPI_Win_free(&window);

        MPI_Aint bytes, unit;
        WIDE(Win_allocate_shared, 12, 2, MPI_INFO_NULL, MPI_COMM_SELF, &base, &window);
        WIDE(Win_shared_query, window, 0, &bytes, (void *)&unit, &found);
        CHECK(bytes == 12 && unit == 2 && found == base);
        MPI_Win_free(&window);
        CHECK(window == MPI_WIN_NULL);
    }
    check_dynamic();
    return end();
}
