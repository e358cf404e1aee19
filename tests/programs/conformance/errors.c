/* ranks: 1. Errors reach the handler of the right object, and a program can add codes. */
#include "forms.h"

static void *reported_object;
static int reported_code;

#define HANDLER(kind)                                                                              \
    static void note_##kind(MPI_##kind *object, int *code, ...) {                                  \
        reported_object = *object;                                                                 \
        reported_code = *code;                                                                     \
    }
HANDLER(Comm)
HANDLER(File)
HANDLER(Session)
HANDLER(Win)

#define CHECK_HANDLER(kind, object, initial, error_class, bad_call)                                \
    do {                                                                                           \
        MPI_Errhandler made, found;                                                                \
        MPI_##kind##_get_errhandler(object, &found);                                               \
        CHECK(found == initial);                                                                   \
        MPI_##kind##_create_errhandler(note_##kind, &made);                                        \
        MPI_##kind##_set_errhandler(object, made);                                                 \
        MPI_##kind##_get_errhandler(object, &found);                                               \
        CHECK(found == made);                                                                      \
        MPI_Errhandler_free(&found);                                                               \
        MPI_Errhandler_free(&made);                                                                \
        FAILS(error_class, bad_call);                                                              \
        CHECK(reported_object == object && class_of(reported_code) == error_class);                \
        CHECK(MPI_##kind##_call_errhandler(object, MPI_ERR_OTHER) == MPI_SUCCESS);                 \
        CHECK(reported_code == MPI_ERR_OTHER && made == MPI_ERRHANDLER_NULL);                      \
    } while (0)

static void check_handlers(void) {
    MPI_File file;
    MPI_Session session;
    MPI_Win window;
    MPI_Group group;
    MPI_File_open(WORLD, "errors", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ABORT, &session);
    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &window);
    CHECK_HANDLER(File, file, MPI_ERRORS_RETURN, MPI_ERR_ARG,
                  MPI_File_seek(file, -1, MPI_SEEK_SET));
    CHECK_HANDLER(Session, session, MPI_ERRORS_ABORT, MPI_ERR_ARG,
                  MPI_Group_from_session_pset(session, "?", &group));
    CHECK_HANDLER(Win, window, MPI_ERRORS_ARE_FATAL, MPI_ERR_RMA_SYNC, MPI_Win_unlock(0, window));
    CHECK_HANDLER(Comm, WORLD, MPI_ERRORS_ARE_FATAL, MPI_ERR_RANK,
                  MPI_Send(NULL, 0, MPI_INT, 1, 0, WORLD));
    CHECK_HANDLER(Comm, MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL, MPI_ERR_TYPE,
                  MPI_Type_size(MPI_DATATYPE_NULL, &answer));
    MPI_File_close(&file);
    MPI_Session_finalize(&session);
    MPI_Win_free(&window);
}

static void forgive(MPI_Comm *comm, int *code, ...) { *code = MPI_SUCCESS; }

static void check_replaced_code(void) {
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(forgive, &handler);
    MPI_Comm_set_errhandler(WORLD, handler);
    CHECK(MPI_Send(NULL, 0, MPI_INT, 1, 0, WORLD) == MPI_SUCCESS);
}

static void check_codes(void) {
    char text[MPI_MAX_ERROR_STRING];
    int added_class, code;
    MPI_Add_error_class(&added_class);
    MPI_Add_error_code(added_class, &code);
    MPI_Add_error_string(code, "too hot");
    CHECK(added_class > MPI_ERR_LASTCODE && class_of(code) == added_class);
    CHECK(ANSWER(MPI_Error_string, code, text) == 7 && strcmp(text, "too hot") == 0);
    FAILS(MPI_ERR_ARG, MPI_Remove_error_class(added_class));
    MPI_Remove_error_string(code);
    CHECK(ANSWER(MPI_Error_string, code, text) == 0);
    CHECK(MPI_Remove_error_code(code) == MPI_SUCCESS &&
          MPI_Remove_error_class(added_class) == MPI_SUCCESS);
    FAILS(MPI_ERR_ARG, MPI_Error_class(code, &answer));
    MPI_Error_string(MPI_ERR_RANK, text, &answer);
    CHECK(strstr(text, "MPI_ERR_RANK") && strstr(text, "dest = 1"));
}

int main(void) {
    begin();
    check_handlers();
    check_codes();
    check_replaced_code();
    char port[MPI_MAX_PORT_NAME];
    FAILS(MPI_ERR_UNSUPPORTED_OPERATION, MPI_Open_port(MPI_INFO_NULL, port));
    return end();
}
