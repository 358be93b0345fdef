/* What compiled code calls. Every helper is linked by its name, from helpers_find. */
#ifndef JIT_RUNTIME_HELPERS_HELPERS_H
#define JIT_RUNTIME_HELPERS_HELPERS_H

#include "jit/runtime/values/state.h"

/* The address of a function that compiled code may call, the C library's included, or NULL. */
void *helpers_find(const char *name);

enum { HELPER_MAX_PARAMETERS = 7 };

/* JIBE_OBJECT stands for any pointer, and JIBE_NONE for `void` and for no more parameters. */
typedef struct helper_signature {
    jibe_kind result, parameters[HELPER_MAX_PARAMETERS];
} helper_signature;

/* NULL unless the typed IR may call it. */
const helper_signature *helpers_signature(const char *name);

/* A site is a constant in the object: a byte for the error's kind, the message, and then for each
 * frame its line and column as two int32s, its file, function and text. A line of -1 ends it. These
 * marks in the message stand for the next of the check's numbers. */
#define SITE_INT "\001"
#define SITE_UNSIGNED "\002"
#define SITE_FLOAT "\003"
enum { SITE_MAX_NUMBERS = 3 };

/* Is added to the kind of an error that no `except` catches. */
enum { SITE_LIMIT = 0x40 };

/* Is added to the kind of an error with several arguments, which its message lists. */
enum { SITE_ARGUMENTS = 0x80 };

/* A message may start with one of these, and then two names that each end with one: a built-in
 * exception class, and the user's subclass of it, which may be empty. */
#define SITE_CLASS "\004"

jibe_error *jibe_rt_raise(const char *site, int64_t first, int64_t second, int64_t third);

/* The same, for a site whose message names only a class. The cause ends at a NUL, if it has one. */
jibe_error *jibe_rt_raise_text(const char *site, const char *utf8, int64_t length);

/* An error that a `try` has met, as a buffer that frees it. */
typedef struct held_error {
    jibe_buffer *owner;
    const char *cause;
    int64_t length;
} held_error;

/* Takes the error over, or returns it if no clause may catch it. */
jibe_error *jibe_rt_hold_error(jibe_error *error, held_error *held);
int64_t jibe_rt_error_is(const jibe_buffer *owner, const char *class_id);
int64_t jibe_rt_error_name_byte(const jibe_buffer *owner, int64_t position);
jibe_error *jibe_rt_raise_again(const jibe_buffer *owner);

/* Adds the site's frames to a callee's error. */
jibe_error *jibe_rt_trace(jibe_error *error, const char *site);

jibe_error *jibe_rt_observe_enter(run_state *state, jibe_op *op, const jibe_value *args,
                                  size_t count, const char *site);
void jibe_rt_observe_leave(run_state *state);

/* The lowest address that this thread's stack may safely reach. */
uintptr_t jibe_rt_stack_floor(void);

/* A recursion error unless a frame of that size fits above the floor. */
jibe_error *jibe_rt_check_stack(uint64_t bytes);

/* Python's `left / right` on integers, rounded once. */
double jibe_rt_true_divide(int64_t left, int64_t right);

/* Each place in a function that gets hold of memory has a slot, which keeps it until it is
 * released, that place runs again or the function ends. Arrays borrow from slots, so views cost
 * nothing. */
typedef struct buffer_slot {
    jibe_buffer *held;
    jibe_buffer *spare; /* an earlier one, which the function no longer uses through this slot */
    int64_t is_dead;    /* nor does it use `held` */
} buffer_slot;

/* Reuses memory that nothing else holds: the slot's own or, for a large array, what another of the
 * function's `count` slots no longer uses. `limit` is 0 for none. */
jibe_error *jibe_rt_allocate(run_state *state, buffer_slot *slot, int64_t bytes, int64_t zeroed,
                             int64_t limit, buffer_slot *slots, int64_t count);

void jibe_rt_retain(jibe_buffer *buffer);
void jibe_rt_keep(run_state *state, buffer_slot *slot, jibe_buffer *owned);

/* Moves a native callee's result into a buffer. `*result` stays readable while that lives. */
jibe_error *jibe_rt_hold_value(jibe_value *result, jibe_buffer **holder);

/* Makes an owned value of an array that need not be described. If `slot`, which may be NULL, holds
 * the memory, its reference moves to the value. After an error, `result` is as it was. */
jibe_error *jibe_rt_return_array(buffer_slot *slot, jibe_array *layout, jibe_value *result);

void jibe_rt_release(run_state *state, buffer_slot *slots, int64_t count);

/* Copies between arrays of one shape and type that do not overlap. */
void jibe_rt_copy(const jibe_array *to, const jibe_array *from);

/* Copies the bytes of the second array, which is contiguous, to the first. */
jibe_error *jibe_rt_copy_block(const jibe_value *args);

/* For each row of a C-ordered matrix of unsigned keys: sorts it between two ranks, as sort_ranks
 * does; or writes the order that would sort it to a second such matrix. */
jibe_error *jibe_rt_sort(const jibe_value *args);
jibe_error *jibe_rt_argsort(const jibe_value *args);

#endif
