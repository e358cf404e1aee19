/* ranks: 1. The tool interface offers nothing, and says so with the right code each time. */
#include "forms.h"

#define GIVES(code, name, ...) CHECK(MPI_T_##name(__VA_ARGS__) == code)
#define IS_ZERO(name) CHECK((answer = 1, MPI_T_##name(&answer)) == MPI_SUCCESS && answer == 0)

static void check_indices(void) {
    const int code = MPI_T_ERR_INVALID_INDEX;
    GIVES(code, category_get_categories, 0, 0, NULL);
    GIVES(code, category_get_cvars, 0, 0, NULL);
    GIVES(code, category_get_events, 0, 0, NULL);
    GIVES(code, category_get_pvars, 0, 0, NULL);
    GIVES(code, category_get_num_events, 0, &answer);
    GIVES(code, category_get_info, 0, 0, 0, 0, 0, 0, 0, 0);
    GIVES(code, cvar_get_info, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    GIVES(code, event_get_info, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    GIVES(code, pvar_get_info, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    GIVES(code, source_get_info, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    GIVES(code, source_get_timestamp, 0, &(MPI_Count){0});
    GIVES(code, cvar_handle_alloc, 0, NULL, &(MPI_T_cvar_handle){0}, &answer);
    GIVES(code, event_handle_alloc, 0, NULL, MPI_INFO_NULL, &(MPI_T_event_registration){0});
}

static void check_handles(void) {
    const int code = MPI_T_ERR_INVALID_HANDLE;
    MPI_Info info;
    GIVES(code, cvar_handle_free, &(MPI_T_cvar_handle){MPI_T_CVAR_HANDLE_NULL});
    GIVES(code, cvar_read, MPI_T_CVAR_HANDLE_NULL, &answer);
    GIVES(code, cvar_write, MPI_T_CVAR_HANDLE_NULL, &answer);
    GIVES(code, enum_get_info, MPI_T_ENUM_NULL, &answer, NULL, NULL);
    GIVES(code, enum_get_item, MPI_T_ENUM_NULL, 0, &answer, NULL, NULL);
    GIVES(code, event_callback_get_info, NULL, MPI_T_CB_REQUIRE_NONE, &info);
    GIVES(code, event_callback_set_info, NULL, MPI_T_CB_REQUIRE_NONE, MPI_INFO_NULL);
    GIVES(code, event_copy, NULL, &answer);
    GIVES(code, event_get_source, NULL, &answer);
    GIVES(code, event_get_timestamp, NULL, &(MPI_Count){0});
    GIVES(code, event_handle_free, NULL, NULL, NULL);
    GIVES(code, event_handle_get_info, NULL, &info);
    GIVES(code, event_handle_set_info, NULL, MPI_INFO_NULL);
    GIVES(code, event_read, NULL, 0, &answer);
    GIVES(code, event_register_callback, NULL, MPI_T_CB_REQUIRE_NONE, MPI_INFO_NULL, NULL, NULL);
    GIVES(code, event_set_dropped_handler, NULL, NULL);
}

static void check_session(void) {
    MPI_T_pvar_session session;
    MPI_T_pvar_handle none = MPI_T_PVAR_HANDLE_NULL;
    GIVES(MPI_SUCCESS, pvar_session_create, &session);
    GIVES(MPI_T_ERR_INVALID_INDEX, pvar_handle_alloc, session, 0, NULL, &none, &answer);
    GIVES(MPI_SUCCESS, pvar_start, session, MPI_T_PVAR_ALL_HANDLES);
    GIVES(MPI_SUCCESS, pvar_reset, session, MPI_T_PVAR_ALL_HANDLES);
    GIVES(MPI_T_ERR_INVALID_HANDLE, pvar_stop, session, none);
    GIVES(MPI_T_ERR_INVALID_HANDLE, pvar_read, session, none, &answer);
    GIVES(MPI_T_ERR_INVALID_HANDLE, pvar_readreset, session, none, &answer);
    GIVES(MPI_T_ERR_INVALID_HANDLE, pvar_write, session, none, &answer);
    GIVES(MPI_SUCCESS, pvar_session_free, &session);
    GIVES(MPI_T_ERR_INVALID_SESSION, pvar_handle_free, session, &none);
}

int main(void) {
    GIVES(MPI_T_ERR_NOT_INITIALIZED, cvar_get_num, &answer);
    CHECK(ANSWER(MPI_T_init_thread, MPI_THREAD_FUNNELED) == MPI_THREAD_FUNNELED);
    begin();
    IS_ZERO(category_changed);
    IS_ZERO(category_get_num);
    IS_ZERO(cvar_get_num);
    IS_ZERO(event_get_num);
    IS_ZERO(pvar_get_num);
    IS_ZERO(source_get_num);
    GIVES(MPI_T_ERR_INVALID_NAME, category_get_index, "any", &answer);
    GIVES(MPI_T_ERR_INVALID_NAME, cvar_get_index, "any", &answer);
    GIVES(MPI_T_ERR_INVALID_NAME, event_get_index, "any", &answer);
    GIVES(MPI_T_ERR_INVALID_NAME, pvar_get_index, "any", MPI_T_PVAR_CLASS_LEVEL, &answer);
    check_indices();
    check_handles();
    check_session();
    CHECK(MPI_T_finalize() == MPI_SUCCESS && MPI_T_finalize() == MPI_T_ERR_NOT_INITIALIZED);
    return end();
}
