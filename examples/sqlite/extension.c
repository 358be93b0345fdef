/* A loadable SQLite extension: `SELECT jibe_define('def f(x): ...')` makes each `def` of the source
 * an SQL function of the connection. See README.md. */
#include <jibe/jibe.h>

#include <sqlite3ext.h>
#include <stdlib.h>
#include <string.h>

SQLITE_EXTENSION_INIT1

enum { MAX_ARGUMENTS = 32, MEMORY_LIMIT = 256 << 20 };

/* SQLite uses a connection from one thread at a time, so the counts here need no lock. */
typedef struct source {
    jibe_module *module;
    int users;
} source;

/* SQLite refuses to replace a function while a statement runs, so a new definition goes here. */
typedef struct function {
    struct connection *owner;
    struct function *next;
    source *source;
    jibe_op *kernel;
    char name[];
} function;

typedef struct connection {
    function *functions;
    int users; /* jibe_define, and each function */
} connection;

static void release_source(source *released) {
    if (released && --released->users == 0) {
        jibe_module_free(released->module);
        free(released);
    }
}

static void release_connection(void *context) {
    connection *released = context;
    if (--released->users == 0) {
        free(released);
    }
}

static void free_function(void *context) {
    function *freed = context, **link = &freed->owner->functions;
    while (*link != freed) {
        link = &(*link)->next;
    }
    *link = freed->next;
    release_source(freed->source);
    release_connection(freed->owner);
    free(freed);
}

static jibe_error *out_of_memory(void) {
    return jibe_error_new(JIBE_ERROR_MEMORY, "out of memory");
}

static void report(sqlite3_context *call, jibe_error *error) {
    if (error) {
        sqlite3_result_error(call, jibe_error_message(error), -1);
        jibe_error_free(error);
    }
}

/* Jibe compiles a kernel for the value of each string, so text is refused. */
static jibe_error *read_argument(sqlite3_value *given, jibe_array *bytes, jibe_value *read) {
    switch (sqlite3_value_type(given)) {
    case SQLITE_INTEGER: *read = jibe_int(sqlite3_value_int64(given)); return NULL;
    case SQLITE_FLOAT: *read = jibe_float(sqlite3_value_double(given)); return NULL;
    case SQLITE_BLOB: {
        void *data = (void *)sqlite3_value_blob(given);
        int64_t length = sqlite3_value_bytes(given);
        *read = jibe_array_value(bytes);
        return jibe_array_init(bytes, data, JIBE_U8, 1, &length, NULL, JIBE_ARRAY_READONLY);
    }
    default: return jibe_error_new(JIBE_ERROR_TYPE, "a kernel takes numbers and blobs, not text");
    }
}

static jibe_error *write_result(sqlite3_context *call, const jibe_value *result) {
    switch (result->kind) {
    case JIBE_NONE: sqlite3_result_null(call); break;
    case JIBE_PY_BOOL:
    case JIBE_BOOL: sqlite3_result_int(call, result->as.b); break;
    case JIBE_I8: sqlite3_result_int(call, result->as.i8); break;
    case JIBE_I16: sqlite3_result_int(call, result->as.i16); break;
    case JIBE_I32: sqlite3_result_int(call, result->as.i32); break;
    case JIBE_U8: sqlite3_result_int(call, result->as.u8); break;
    case JIBE_U16: sqlite3_result_int(call, result->as.u16); break;
    case JIBE_U32: sqlite3_result_int64(call, result->as.u32); break;
    case JIBE_PY_INT:
    case JIBE_I64: sqlite3_result_int64(call, result->as.i64); break;
    case JIBE_U64:
        if (result->as.u64 > INT64_MAX) {
            return jibe_error_new(JIBE_ERROR_OVERFLOW, "the result is too big for an SQL integer");
        }
        sqlite3_result_int64(call, result->as.i64);
        break;
    case JIBE_F32: sqlite3_result_double(call, result->as.f32); break;
    case JIBE_PY_FLOAT:
    case JIBE_F64: sqlite3_result_double(call, result->as.f64); break;
    case JIBE_STRING: sqlite3_result_text(call, result->as.string, -1, SQLITE_TRANSIENT); break;
    default:
        return jibe_error_new(JIBE_ERROR_TYPE, "SQL takes a real number, a string or None back");
    }
    return NULL;
}

/* A column's type can change from row to row, and jibe_call compiles for each that it meets. */
static void call_kernel(sqlite3_context *call, int count, sqlite3_value **given) {
    const function *called = sqlite3_user_data(call);
    jibe_value args[MAX_ARGUMENTS], result;
    jibe_array blobs[MAX_ARGUMENTS];
    jibe_error *error = NULL;
    if (count > MAX_ARGUMENTS) {
        error = jibe_error_new(JIBE_ERROR_TYPE, "a kernel takes at most %d values", MAX_ARGUMENTS);
    }
    for (int i = 0; !error && i < count; i++) {
        if (sqlite3_value_type(given[i]) == SQLITE_NULL) {
            return; /* the result is NULL too */
        }
        error = read_argument(given[i], &blobs[i], &args[i]);
    }
    error = error ? error : jibe_call(called->kernel, args, (size_t)count, &result);
    if (!error) {
        error = write_result(call, &result);
        jibe_value_release(&result);
    }
    report(call, error);
}

static jibe_error *define_function(sqlite3_context *call, source *from, const char *name) {
    jibe_op *kernel;
    jibe_error *error = jibe_module_find(from->module, name, &kernel);
    if (error) {
        return error;
    }
    connection *owner = sqlite3_user_data(call);
    function *defined = owner->functions;
    while (defined && sqlite3_stricmp(defined->name, name) != 0) {
        defined = defined->next;
    }
    if (!defined) {
        size_t size = strlen(name) + 1;
        defined = malloc(sizeof *defined + size);
        if (!defined) {
            return out_of_memory();
        }
        *defined = (function){.owner = owner, .next = owner->functions};
        memcpy(defined->name, name, size);
        owner->functions = defined;
        owner->users++;
        sqlite3 *database = sqlite3_context_db_handle(call);
        int status = sqlite3_create_function_v2(database, name, -1, SQLITE_UTF8, defined,
                                                call_kernel, NULL, NULL, free_function);
        if (status != SQLITE_OK) { /* SQLite has called free_function */
            return jibe_error_new(JIBE_ERROR_VALUE, "cannot define %s: %s", name,
                                  status == SQLITE_BUSY ? "SQLite has a function of that name"
                                                        : sqlite3_errstr(status));
        }
    }
    from->users++;
    release_source(defined->source);
    defined->source = from;
    defined->kernel = kernel;
    return NULL;
}

/* The module is unnamed, so connections do not see one another's kernels. By default a string's
 * source reads no file and keeps its bounds checks. */
static void define(sqlite3_context *call, int count, sqlite3_value **given) {
    (void)count;
    const char *text = (const char *)sqlite3_value_text(given[0]);
    source *loaded = text ? calloc(1, sizeof *loaded) : NULL;
    if (!loaded) {
        report(call, text ? out_of_memory()
                          : jibe_error_new(JIBE_ERROR_TYPE, "jibe_define takes source text"));
        return;
    }
    loaded->users = 1;
    const jibe_module_options options = {.file = "<sql>", .memory_limit = MEMORY_LIMIT};
    jibe_value names = jibe_none();
    jibe_error *error = jibe_module_from_text(text, (size_t)sqlite3_value_bytes(given[0]), &options,
                                              &loaded->module);
    error = error ? error : jibe_module_list(loaded->module, &names);
    for (uint32_t i = 0; !error && i < names.count; i++) {
        error = define_function(call, loaded, names.as.tuple.items[i].as.string);
    }
    sqlite3_result_int64(call, names.count);
    report(call, error);
    jibe_value_release(&names);
    release_source(loaded);
}

/* NOLINTNEXTLINE(misc-use-internal-linkage): SQLite finds it by name */
JIBE_API int sqlite3_extension_init(sqlite3 *database, char **message,
                                    const sqlite3_api_routines *api);

int sqlite3_extension_init(sqlite3 *database, char **message, const sqlite3_api_routines *api) {
    (void)message;
    SQLITE_EXTENSION_INIT2(api);
    connection *state = calloc(1, sizeof *state);
    if (!state) {
        return SQLITE_NOMEM;
    }
    state->users = 1;
    /* Direct only: the views and triggers of a database file must not bring code with them. */
    return sqlite3_create_function_v2(database, "jibe_define", 1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                      state, define, NULL, NULL, release_connection);
}
