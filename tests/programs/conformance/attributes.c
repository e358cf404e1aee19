/* ranks: 2. Attributes with their callbacks, and names, on communicators, datatypes and windows. */
#include "forms.h"

static char values[4];
static void *found, *deleted;
static int key;

/* A copy points one further, and a deletion leaves its value in the extra state. */
#define CALLBACKS(kind, Handle)                                                                    \
    static int copy_##kind(Handle object, int key, void *state, void *in, void *out, int *flag) {  \
        *(char **)out = (char *)in + 1;                                                            \
        *flag = 1;                                                                                 \
        return MPI_SUCCESS;                                                                        \
    }                                                                                              \
    static int delete_##kind(Handle object, int key, void *value, void *state) {                   \
        *(void **)state = value;                                                                   \
        return MPI_SUCCESS;                                                                        \
    }
CALLBACKS(comm, MPI_Comm)
CALLBACKS(type, MPI_Datatype)
CALLBACKS(window, MPI_Win)

/* Leaves values + 2 attached. */
#define CHECK_SETTING(object, set, get, delete)                                                    \
    do {                                                                                           \
        set(object, key, values);                                                                  \
        CHECK(ANSWER(get, object, key, &found) && found == values);                                \
        set(object, key, values + 1);                                                              \
        CHECK(deleted == values);                                                                  \
        delete(object, key);                                                                       \
        CHECK(deleted == values + 1 && !ANSWER(get, object, key, &found));                         \
        set(object, key, values + 2);                                                              \
    } while (0)

/* A freed key lasts as long as its attributes. */
#define CHECK_FREEING(free_key, free_object, object, value)                                        \
    do {                                                                                           \
        free_key(&key);                                                                            \
        free_object(&object);                                                                      \
        CHECK(key == MPI_KEYVAL_INVALID && deleted == value);                                      \
    } while (0)

#define IS_NAMED(kind, object, expected)                                                           \
    (ANSWER(MPI_##kind##_get_name, object, name) == strlen(expected) && strcmp(name, expected) == 0)

static void check_callbacks(MPI_Datatype type, MPI_Win window) {
    MPI_Comm comm;
    MPI_Comm_create_keyval(copy_comm, delete_comm, &key, &deleted);
    CHECK_SETTING(WORLD, MPI_Comm_set_attr, MPI_Comm_get_attr, MPI_Comm_delete_attr);
    MPI_Comm_dup(WORLD, &comm);
    CHECK_FREEING(MPI_Comm_free_keyval, MPI_Comm_free, comm, values + 3);

    MPI_Keyval_create(MPI_DUP_FN, delete_comm, &key, &deleted);
    CHECK_SETTING(MPI_COMM_SELF, MPI_Attr_put, MPI_Attr_get, MPI_Attr_delete);
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    CHECK_FREEING(MPI_Keyval_free, MPI_Comm_free, comm, values + 2);

    MPI_Type_create_keyval(copy_type, delete_type, &key, &deleted);
    CHECK_SETTING(type, MPI_Type_set_attr, MPI_Type_get_attr, MPI_Type_delete_attr);
    MPI_Type_dup(type, &type);
    CHECK_FREEING(MPI_Type_free_keyval, MPI_Type_free, type, values + 3);

    MPI_Win_create_keyval(copy_window, delete_window, &key, &deleted);
    CHECK_SETTING(window, MPI_Win_set_attr, MPI_Win_get_attr, MPI_Win_delete_attr);
    CHECK_FREEING(MPI_Win_free_keyval, MPI_Win_free, window, values + 2);
}

static void check_freeing_twice(void) {
    return_errors();
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_set_attr(WORLD, key, values);
    CHECK(MPI_Comm_free_keyval(INTS(key)) == MPI_SUCCESS);
    CHECK(MPI_Comm_free_keyval(INTS(key)) == MPI_SUCCESS);
    CHECK(MPI_Comm_delete_attr(WORLD, key) == MPI_SUCCESS);
    FAILS(MPI_ERR_KEYVAL, MPI_Comm_free_keyval(&key));
}

static void check_names(MPI_Datatype type, MPI_Win window) {
    char name[MPI_MAX_OBJECT_NAME];
    CHECK(IS_NAMED(Comm, WORLD, "MPI_COMM_WORLD") && IS_NAMED(Type, MPI_2INT, "MPI_2INT"));
    CHECK(IS_NAMED(Type, type, "") && IS_NAMED(Type, MPI_UB, "MPI_UB"));
    CHECK(IS_NAMED(Comm, MPI_COMM_NULL, "MPI_COMM_NULL") &&
          IS_NAMED(Win, MPI_WIN_NULL, "MPI_WIN_NULL"));
    CHECK(IS_NAMED(Type, MPI_DATATYPE_NULL, "MPI_DATATYPE_NULL"));
    CHECK(IS_NAMED(Type, MPI_LONG_LONG, "MPI_LONG_LONG_INT") &&
          IS_NAMED(Type, MPI_C_FLOAT_COMPLEX, "MPI_C_COMPLEX"));
    MPI_Comm_set_name(WORLD, " all  ");
    MPI_Type_set_name(type, "pair");
    MPI_Win_set_name(window, "view");
    CHECK(IS_NAMED(Comm, WORLD, " all") && IS_NAMED(Type, type, "pair") &&
          IS_NAMED(Win, window, "view"));
}

static int predefined(int key) {
    CHECK(ANSWER(MPI_Comm_get_attr, WORLD, key, &found));
    return *(int *)found;
}

int main(void) {
    begin();
    MPI_Datatype type;
    MPI_Win window;
    MPI_Type_contiguous(2, MPI_INT, &type);
    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &window);
    check_names(type, window);
    check_callbacks(type, window);
    CHECK(predefined(MPI_TAG_UB) == 0x7fffffff && predefined(MPI_UNIVERSE_SIZE) == size);
    CHECK(predefined(MPI_APPNUM) == 0 && predefined(MPI_LASTUSEDCODE) == MPI_ERR_LASTCODE);
    check_freeing_twice();
    return end();
}
