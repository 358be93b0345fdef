/* Functions as values: closures, and the generators that calling some of them gives. */
#ifndef JIT_SPECIALISE_EVALUATION_FUNCTIONS_H
#define JIT_SPECIALISE_EVALUATION_FUNCTIONS_H

#include "jit/specialise/evaluation/evaluation.h"
#include "jit/specialise/merging/choice.h"

/* ---- Closures (closure.c) ---- */

/* The flags of a VALUE_FUNCTION that only stands for something among a detached function's items.
 */
enum {
    REFERS_BACK = 1,     /* the detached function that it is a part of */
    REFERS_TO_LOCAL = 2, /* the variable `before` of its definer, which is still running */
};

/* A nested function is called with itself after its arguments. */
static inline size_t parameter_count(const kernel *called) {
    return called->parameters.count + (called->enclosing != NULL);
}

/* Whether there is a function in them that uses a running activation: `definer`, if that is given.
 */
bool holds_attached(size_t count, const value *const *values, const activation *definer);

const value *call_choice(typer *self, const value *choice, const arguments *args);

/* The value with each function in it made independent of the activation that defines it, by taking
 * along the variables that it uses. With a `definer`, only the functions from there. */
const value *closure_detach(typer *self, const value *given, const activation *definer);

/* A container with one item, all zeros. */
const value *container_of_one(typer *self, container_type *held);

/* A `nonlocal` variable that a detached function uses is *boxed*: its value is in a container.
 * These two read and write any variable of the function that is running. */
const value *local_value(typer *self, int local);
void local_assign(typer *self, int local, const value *assigned);

/* ---- Running a function's body in place (call.c) ---- */

const value *run_inline(typer *self, const kernel *called, const value **parameters,
                        const type *declared_result, bool is_entry,
                        const struct consumer *consumer);

/* ---- Generators (generator.c) ---- */

/* What a generator's `yield` hands each item to. */
typedef struct consumer {
    /* Runs in the consumer's activation, and tells whether the generator goes on. */
    bool (*take)(typer *self, const value *item, void *context);
    void *context;
    const stmt *loop;
    cell_list places;   /* the variables that `take` may assign */
    const value *state; /* in place of the above, if a `yield` is to suspend it; see resume.c */

    /* generator_run fills these in. */
    activation *activation;
    const struct try_scope *trying;
    bool is_users; /* the items end up in code that the user wrote */
    bool spreads;  /* they end up in a tuple, so the loops that give them must be unrolled */
} consumer;

/* The library's function that makes a tuple of a generator's items. */
#define SPREADING_HELPER "_spread_items"

const value *generator_new(typer *self, const kernel *called, const value **parameters);

static inline bool is_generator(const value *tested) {
    return is_object_of(tested, "generator");
}

/* Takes a generator from iteration_prepare, and tells whether it can come to its end. */
bool generator_run(typer *self, const value *generator, consumer *taker);
bool run_yield(typer *self, const stmt *statement);

/* ---- Generators that are suspended and resumed (resume.c) ---- */

/* Runs one with a state to its next `yield`. Gives a tuple of the item, or None at the end. */
const value *generator_resume(typer *self, const arguments *args);

static inline bool is_resuming(const typer *self) {
    return self->activation->consumer && self->activation->consumer->state;
}

/* The rest are for statements that hold a `yield`, in a generator that is being resumed. */
void run_resuming(typer *self, const stmt_list *statements);
bool run_suspension(typer *self, const stmt *statement);

/* Whether control goes into the body of an `if`, a `while` or a `for`. */
inst *resuming_test(typer *self, const stmt *statement);
void resuming_loop_begin(typer *self, const stmt *loop);
void resuming_loop_end(typer *self, const stmt *loop);
bool run_statement(typer *self, const stmt *statement);

/* ---- Displays, comprehensions and f-strings (display.c) ---- */

const value *evaluate_display(typer *self, const expr *node);

/* The arguments of `_format_joined` for an f-string. */
arguments evaluate_pieces(typer *self, const expr *node);

/* Evaluates the items of a display or a call, spreading the starred ones (expression.c). */
arguments evaluate_items(typer *self, const expr_list *nodes);
const value *evaluate_function(typer *self, const expr *node);

/* ---- What has no items by position (iterate.c) ---- */

iterator_use *iterator_use_new(typer *self, container_type *state);

/* An iterator such as `enumerate` gives, as a resumable generator if it is known to need that. */
const value *iterator_as_inferred(typer *self, const value *made);

/* Whether a loop over it runs a generator, or asks an object what to loop over. */
bool is_streamed(const value *iterated);

/* ---- Leaving a function, and exceptions (statement.c, try.c, raise.c) ---- */

void run_return(typer *self, const value *result);
bool run_finally(typer *self, const stmt *statement);

/* Takes a `return` to the innermost `finally`, which returns the result once it has run. */
void finally_enter(typer *self, const value *result);

/* The id of an exception class, as exception_matches takes it. Refuses any other value. */
const char *exception_id(typer *self, const value *class);

/* `isinstance`, for what `except ... as` gave. */
inst *exception_is(typer *self, const value *exception, const value *classes);

/* ---- Loops that are specialised more than once (locals.c, try.c) ---- */

/* with_cells, for a statement that is known to run code that may assign cells. */
const stmt *with_all_cells(typer *self, const stmt *statement);

/* Drops the jumps, from `first` on, that were made in passes that have been thrown away. */
void drop_discarded(join_point *meeting, size_t first);

#endif
