/* What all of the specialiser stands on. Every failure unwinds through the arena. */
#ifndef JIT_SPECIALISE_CORE_CORE_H
#define JIT_SPECIALISE_CORE_CORE_H

#include "jit/ir/site.h"
#include "jit/kernel/grammar.h"
#include "jit/runtime/helpers/helpers.h"
#include "jit/specialise/core/typer.h"
#include "jit/support/exception.h"

/* ---- Failing, at compile time and at run time (diagnose.c) ---- */

_Noreturn void refuse(typer *self, const char *format, ...) JIBE_PRINTF(2);
void must(typer *self, jibe_error *error);
const site *site_here(typer *self, jibe_error_kind kind, const char *message);

/* Raises at run time if `condition` holds. The numbers fill the message's marks. */
void fail_if(typer *self, inst *condition, jibe_error_kind kind, const char *message);
void fail_with(typer *self, inst *condition, jibe_error_kind kind, const char *message,
               size_t count, inst *const *numbers);

/* The same for a limit of Jibe's, where CPython raises nothing and so would run no `except`. */
void fail_past_handlers(typer *self, inst *condition, jibe_error_kind kind, const char *message,
                        size_t count, inst *const *numbers);

/* Raises at run time, whether or not the class has a kind of its own. */
void raise_class(typer *self, exception_class raised, const char *message, size_t count,
                 inst *const *numbers);

/* Raises at run time, and abandons the statement: nothing after it can run. */
_Noreturn void raise_here(typer *self, jibe_error_kind kind, const char *message);
_Noreturn void dead_end(typer *self);

/* Runs `work`, and tells whether control comes out of it. */
bool reaches_end(typer *self, void (*work)(typer *self, void *context), void *context);

/* The same, but it returns what `work` throws, other than a dead end. */
jibe_error *try_work(typer *self, void (*work)(typer *self, void *context), void *context,
                     bool *has_reached_end);

/* Refuses a kernel that would exhaust the compiler's stack or patience. */
void check_limits(typer *self);
_Noreturn void refuse_limit(typer *self, const char *message);

/* Tuples share their items, so `t = (t, t)` doubles the work of each later walk for nothing. */
const value *check_size(typer *self, const value *made);

const char *number_mark(jibe_kind type);

/* User's text, with nothing in it that a site would take for a mark. */
const char *plain_text(typer *self, const char *string);

/* ---- Failures inside a `try` (catch.c) ---- */

/* Whether the cursor is in the body of a `try`, and of one that takes this built-in class. */
bool is_in_try(const typer *self);
bool is_caught(const typer *self, const char *raised);

/* call_fallible, for an error that a clause may take. */
inst *call_catchable(typer *self, const char *name, size_t count, inst *const *args);

/* ---- Small pieces of typed IR (emit.c) ---- */

function *function_begin(typer *self, const char *name);
inst *function_parameter(typer *self, jibe_kind type);

/* A call whose error, if it returns one, ends the function. */
inst *call_fallible(typer *self, const char *name, size_t count, inst *const *args);
inst *external_address(typer *self, const char *name, const void *address);

inst *field_address(typer *self, inst *pointer, size_t offset);
inst *load_field(typer *self, jibe_kind type, inst *pointer, size_t offset);
void store_field(typer *self, inst *pointer, size_t offset, inst *stored);
void store_scalar(typer *self, inst *pointer, size_t offset, const value *scalar);

inst *range_length(program *code, inst *start, inst *stop, inst *step);

/* ---- Shapes and strides (layout.c) ---- */

inst *array_size(typer *self, const array *measured);
void array_set_strides(typer *self, array *laid_out, layout order);
layout array_layout(typer *self, const array *tested);
inst *array_is_contiguous(typer *self, const array *stored, layout order); /* at run time */

/* ---- Values (value.c) ---- */

const value *value_new(typer *self, value content);
const value *value_scalar(typer *self, jibe_kind kind, inst *real);
const value *value_complex(typer *self, jibe_kind kind, inst *real, inst *imaginary);
const value *value_int(typer *self, int64_t number);
const value *value_bool(typer *self, bool truth);
const value *value_float(typer *self, double number);
const value *value_text(typer *self, value_kind kind, const char *content);
const value *value_dtype(typer *self, jibe_dtype dtype);
const value *value_array(typer *self, const array *content);
const value *value_of_class(typer *self, const value *content, array_class class);
const value *value_compound(typer *self, value_kind kind, size_t count, const value *const *items);
const value *value_sizes(typer *self, int count, inst *const *sizes);
array *array_copy(typer *self, const array *original);
const value **values_copy(typer *self, size_t count, const value *const *items);
bool value_is_constant(const value *tested);
bool value_is_integer(const value *tested);
const type *value_type(typer *self, const value *described);
const char *value_describe(typer *self, const value *described);

/* The value inside one that may be None, which is then a run-time error. */
const value *value_present(typer *self, const value *optional);

/* ---- Instances of classes (instance.c) ---- */

const value *value_object(typer *self, const char *class_name, const arguments *named_fields);

/* NULL if it has no such field. */
const value *object_field(const value *object, const char *name);

/* The class whose methods apply to a value, or NULL. A constant string's is "str". */
const char *value_class(const value *instance);
bool is_object_of(const value *tested, const char *class_name);

/* A constant string as the `str` object that holds its characters in memory. */
const value *string_at_run_time(typer *self, const value *string);

const char *object_describe(typer *self, const value *object);

/* ---- Specialising on arguments (pin.c) ---- */

/* The value as a constant. If it comes from the call's arguments, specialises on them. */
const value *require_constant(typer *self, const value *needed, const char *role);

/* Lets require_constant trace numbers back to an argument, if that can be a constant. */
void offer_for_pinning(const value *argument, size_t position);

/* ---- Starting again (attempt.c) ---- */

/* Runs `work` on a fresh copy of `model`, again after each restart. Throws on the model's arena. */
specialisation *specialise_with(const typer *model, void (*work)(typer *self, void *context),
                                void *context);

/* Call it once `restart_state` says what to do otherwise. It throws the address of the mark. */
_Noreturn void restart(typer *self);
extern max_align_t restart_mark;

/* ---- Values that are constants to the source but not to the code (assumed.c) ---- */

/* The `argument` of a number that is an item of a tuple, in a loop that is not unrolled, and of
 * the outcome of comparing a string argument with a constant. */
enum { TUPLE_ITEM_ARGUMENT = -1, STRING_TEST_ARGUMENT = -2 };

/* The parts of the function's arguments that would make the value a constant, or 0. */
part_set constant_sources(typer *self, const inst *subject);
void part_sets_add(part_sets *sets, part_set added);

/* The code would differ if this number were a constant. */
void note_deciding(typer *self, const inst *number);
void note_sources(typer *self, part_set sources, bool unrolls);
void note_overflow_check(typer *self, const inst *condition);

/* After `==`, `!=` or `in`, to which a method gave `outcome`, or else NULL. */
void note_comparison(typer *self, const value *left, const value *right, const value *outcome);
void note_branch(typer *self, const inst *construct);

/* The code would differ if the branches from this id on were decided. */
void note_branches_since(typer *self, uint32_t construct, bool unrolls);

/* Tells whether the merge did more to a type than take a number to 64 bits. */
bool note_merge(typer *self, const inst *construct, size_t count, const value *const *arriving,
                const value *merged);

/* ---- Names (spelling.c) ---- */

/* What follows `prefix` in `path`, or NULL. */
const char *after_prefix(const char *path, const char *prefix);

/* Whether `word` is among `words`, which are separated by spaces. */
bool is_listed(const char *words, const char *word);

/* Takes the last part of a path, with its dot, or NULL. */
bool exception_named(const char *dotted_name, exception_class *found);

int dtype_spelled(const char *name);   /* or -1 */
int dtype_if_named(const value *name); /* or -1 */
jibe_dtype dtype_named(typer *self, const value *name);

#endif
