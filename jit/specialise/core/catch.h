/* Failures inside a `try` (catch.c). */
#ifndef JIT_SPECIALISE_CORE_CATCH_H
#define JIT_SPECIALISE_CORE_CATCH_H

#include "jit/specialise/core/core.h"

/* Most failures have a class that is known when compiling, so catching one is only a jump. */
typedef struct failure {
    const char
        *raised; /* its built-in class; NULL if that is not known, or no clause may take it */
    const char *own_name; /* as in an exception_class */
    const site *site;
    size_t count;
    inst *const *numbers; /* as the bits of int64s */
    const value *held; /* the error, if one has been made: an array of its cause, which owns it */
    const value *args; /* the exception's `args`; NULL if that is its cause alone */
} failure;

typedef struct except_clause {
    struct {
        const char **items; /* see exception_matches */
        size_t count;
    } classes;
    bool binds;    /* it has `as`, so each failure brings an error */
    bool reraises; /* it may pass the error on */
    join_point entry;
    struct {
        failure *items; /* for each edge */
        size_t count;
    } failures;
} except_clause;

/* An edge brings the variables at `places`, and has room for these. */
enum { ERROR_WHICH, ERROR_HELD, ERROR_ARGS, ERROR_NUMBERS };
enum { ERROR_VALUES = ERROR_NUMBERS + SITE_MAX_NUMBERS };

typedef struct try_scope {
    const struct try_scope *outer;
    const activation *activation;
    except_clause *clauses;
    size_t clause_count;
    cell_list places;
} try_scope;

/* The clause that would catch a class here, or NULL. */
const except_clause *catching_clause(const typer *self, exception_class raised);

/* Jumps to the clause that catches it, or else fails. With no condition, control cannot go on. */
void emit_failure(typer *self, inst *condition, failure failed);

/* A failure of a class, with a site here. The message has a mark for each number. */
failure failure_of(typer *self, exception_class raised, const char *message, size_t count,
                   inst *const *numbers);

/* Gives a failure whose message is empty the UTF-8 in an array as its cause. */
void failure_set_cause(typer *self, failure *failed, const array *utf8);

/* Whether a held error is of a class, which is named as in a clause. */
inst *held_error_is(typer *self, const value *held, const char *class_id);

#endif
