/* `jibe run`. */
#include "cli.h"
#include "npy.h"
#include "print_result.h"

#include <stdio.h>

typedef jibe_error *(*caller)(const session *loaded, jibe_value *result);

static jibe_error *call_under(const jibe_mode *mode, caller call, const session *loaded,
                              jibe_value *result) {
    jibe_mode_scope scope;
    JIBE_TRY(jibe_mode_push(NULL, &scope, mode));
    jibe_error *error = call(loaded, result);
    return first_error(error, jibe_mode_exit(&scope));
}

static jibe_error *call_traced(const session *loaded, jibe_value *result) {
    if (!loaded->asked->options[OPTION_TRACE].count) {
        return session_call(loaded, result);
    }
    jibe_mode *trace;
    JIBE_TRY(jibe_trace_mode_new(NULL, NULL, &trace));
    jibe_error *error = call_under(trace, session_call, loaded, result);
    jibe_mode_free(trace);
    return error;
}

static jibe_error *save_text(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    if (!file) {
        return file_error("write", path);
    }
    bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written ? NULL : file_error("write", path);
}

static jibe_error *report_profile(const jibe_mode *profile, const request *asked) {
    char *text;
    if (asked->options[OPTION_PROFILE].count) {
        JIBE_TRY(jibe_profile_table(profile, &text));
        (void)fputs(text, stderr);
        jibe_text_free(text);
    }
    if (!asked->options[OPTION_PROFILE_JSON].count) {
        return NULL;
    }
    JIBE_TRY(jibe_profile_json(profile, &text));
    jibe_error *error = save_text(asked->options[OPTION_PROFILE_JSON].items[0], text);
    jibe_text_free(text);
    return error;
}

static jibe_error *call_profiled(const session *loaded, jibe_value *result) {
    const words *options = loaded->asked->options;
    if (!options[OPTION_PROFILE].count && !options[OPTION_PROFILE_JSON].count) {
        return call_traced(loaded, result);
    }
    jibe_mode *profile;
    JIBE_TRY(jibe_profile_mode_new(&profile));
    jibe_error *error = call_under(profile, call_traced, loaded, result);
    error = first_error(error, report_profile(profile, loaded->asked));
    jibe_mode_free(profile);
    return error;
}

/* Sees a scalar as an array of rank 0. False for anything but an array or a scalar. */
static bool view_as_array(jibe_value *value, jibe_array *view) {
    jibe_kind kind = value->kind;
    switch (kind) {
    case JIBE_ENCODED: return view_as_array(&value->as.tuple.items[1], view);
    case JIBE_ARRAY: *view = *value->as.array; return true;
    case JIBE_PY_BOOL: kind = JIBE_BOOL; break;
    case JIBE_PY_INT: kind = JIBE_I64; break;
    case JIBE_PY_FLOAT: kind = JIBE_F64; break;
    case JIBE_PY_COMPLEX: kind = JIBE_C128; break;
    default: break;
    }
    *view = (jibe_array){.data = &value->as, .dtype = kind};
    return jibe_dtype_size(kind) != 0;
}

static jibe_error *refuse_to_save(const jibe_value *result) {
    char *type;
    JIBE_TRY(jibe_value_format_type(result, &type));
    jibe_error *error = jibe_error_new(
        JIBE_ERROR_VALUE,
        "each --out saves one array or number that the kernel returns, but it returned %s", type);
    jibe_text_free(type);
    return error;
}

static jibe_error *save(jibe_value *result, const words *paths) {
    bool is_tuple = result->kind == JIBE_TUPLE || result->kind == JIBE_LIST;
    jibe_value *items = is_tuple ? result->as.tuple.items : result;
    bool savable = paths->count == (is_tuple ? result->count : 1);
    jibe_array view;
    for (size_t i = 0; savable && i < paths->count; i++) {
        savable = view_as_array(&items[i], &view);
    }
    if (!savable) {
        return refuse_to_save(result);
    }
    for (size_t i = 0; i < paths->count; i++) {
        (void)view_as_array(&items[i], &view);
        bool is_encoded = items[i].kind == JIBE_ENCODED;
        JIBE_TRY(npy_write(paths->items[i], &view,
                           is_encoded ? items[i].as.tuple.items[0].as.string : NULL));
    }
    return NULL;
}

static jibe_error *run_once(session *loaded) {
    JIBE_TRY(session_read_arguments(loaded));
    const words *paths = &loaded->asked->options[OPTION_OUT];
    jibe_value result = jibe_none();
    jibe_error *error = call_profiled(loaded, &result);
    if (!error) {
        error = paths->count ? save(&result, paths) : print_result(&result);
    }
    jibe_value_release(&result);
    return error;
}

jibe_error *command_run(session *loaded) {
    return session_for_each_target(loaded, run_once);
}
