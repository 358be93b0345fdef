/* Errors.
 *
 * A call that can fail returns a `jibe_error *`, NULL on success. The caller owns the error and
 * frees it with jibe_error_free. Several threads may read an error at once, and any may free it. */
#ifndef JIBE_ERROR_H
#define JIBE_ERROR_H

#include <jibe/export.h>

#include <stdbool.h>
#include <stddef.h>

JIBE_BEGIN_DECLS

/* Each kind, with the name of the Python exception that stands for it. */
#define JIBE_ERROR_KINDS(X)                              \
    X(JIBE_ERROR_SYNTAX, "SyntaxError")                  \
    X(JIBE_ERROR_TYPING, "TypingError")                  \
    X(JIBE_ERROR_TARGET, "TargetError")                  \
    X(JIBE_ERROR_INDEX, "IndexError")                    \
    X(JIBE_ERROR_ZERO_DIVISION, "ZeroDivisionError")     \
    X(JIBE_ERROR_VALUE, "ValueError")                    \
    X(JIBE_ERROR_OVERFLOW, "OverflowError")              \
    X(JIBE_ERROR_RECURSION, "RecursionError")            \
    X(JIBE_ERROR_MEMORY, "MemoryError")                  \
    X(JIBE_ERROR_ASSERTION, "AssertionError")            \
    X(JIBE_ERROR_TYPE, "TypeError")                      \
    X(JIBE_ERROR_UNBOUND, "UnboundLocalError")           \
    X(JIBE_ERROR_FLOATING_POINT, "FloatingPointError")   \
    X(JIBE_ERROR_ARITHMETIC, "ArithmeticError")          \
    X(JIBE_ERROR_RUNTIME, "RuntimeError")                \
    X(JIBE_ERROR_NOT_IMPLEMENTED, "NotImplementedError") \
    X(JIBE_ERROR_KEY, "KeyError")                        \
    X(JIBE_ERROR_LOOKUP, "LookupError")                  \
    X(JIBE_ERROR_EXCEPTION, "Exception")                 \
    X(JIBE_ERROR_LINALG, "LinAlgError")                  \
    X(JIBE_ERROR_IMPORT, "ImportError")                  \
    X(JIBE_ERROR_IO, "OSError")                          \
    X(JIBE_ERROR_CANCELLED, "KeyboardInterrupt")         \
    X(JIBE_ERROR_INTERNAL, "SystemError")

typedef enum jibe_error_kind {
#define JIBE_ERROR_ENUMERATOR(kind, name) kind,
    JIBE_ERROR_KINDS(JIBE_ERROR_ENUMERATOR)
#undef JIBE_ERROR_ENUMERATOR
} jibe_error_kind;

typedef struct jibe_error jibe_error;

/* A place in kernel source. Lines and columns count from 1, columns in characters; 0 is unknown. */
typedef struct jibe_frame {
    const char *file;
    const char *function; /* "" outside any kernel */
    const char *text;     /* the source line, or "" */
    int line;
    int column;
} jibe_frame;

/* Makes an error for a callback to return. Never NULL: without memory it is a memory error. */
JIBE_API JIBE_NEVER_NULL jibe_error *jibe_error_new(jibe_error_kind kind, const char *format, ...)
    JIBE_PRINTF(2);

/* In a function that returns `jibe_error *`: returns the call's error, if it gives one. */
#define JIBE_TRY(call)                       \
    do {                                     \
        jibe_error *jibe_try_error = (call); \
        if (jibe_try_error) {                \
            return jibe_try_error;           \
        }                                    \
    } while (0)

/* Frees an error. NULL is allowed. */
JIBE_API void jibe_error_free(jibe_error *error);

JIBE_API jibe_error_kind jibe_error_get_kind(const jibe_error *error);

/* The name of the Python exception. It is the kind's name, unless a kernel raised a class that has
 * no kind of its own: "TimeoutError" comes with JIBE_ERROR_IO. The error owns the text. */
JIBE_API const char *jibe_error_name(const jibe_error *error);

/* The same, but for a class of the user's own it names the built-in base. The text is static. */
JIBE_API const char *jibe_error_builtin_name(const jibe_error *error);

/* Such as "IndexError". The text is static. */
JIBE_API const char *jibe_error_kind_name(jibe_error_kind kind);

/* The whole diagnostic: `file:line:col: error: IndexError: cause`, the source line with a caret,
 * and the chain of calls. With no location it is the cause alone. It is UTF-8 that is safe to
 * print: control characters but newlines and tabs are escaped, as are stray bytes. The error owns
 * it. */
JIBE_API const char *jibe_error_message(const jibe_error *error);

/* The cause alone, with nothing escaped. The error owns the text. */
JIBE_API const char *jibe_error_cause(const jibe_error *error);

/* Whether its cause is the repr of what it was raised with: of the tuple of several arguments, or
 * of one that is a Python number or None. */
JIBE_API bool jibe_error_lists_arguments(const jibe_error *error);

/* For an exception whose class has members, the repr of a tuple with the name and the value of each
 * attribute, `args` included. Otherwise it is empty. The error owns the text. */
JIBE_API const char *jibe_error_state(const jibe_error *error);

/* Frame 0 is where the error arose, and each later one is its caller. NULL past the last. The
 * error owns the frame and its strings. */
JIBE_API const jibe_frame *jibe_error_frame(const jibe_error *error, size_t index);

/* Lets a host's own exception travel through Jibe. The error takes over the payload: `release` runs
 * when the error is freed or given another, or at once if it cannot hold one. `release` also
 * identifies the payload: jibe_error_payload, which lends it, gives NULL for another host's. */
JIBE_API void jibe_error_set_payload(jibe_error *error, void *payload, void (*release)(void *));
JIBE_API void *jibe_error_payload(const jibe_error *error, void (*release)(void *));

JIBE_END_DECLS

#endif
