/* The specialiser runs a kernel on symbolic values, and what it cannot decide becomes typed IR.
 * So constant branches are never typed, loops over tuples unroll, and calls are inlined.
 *
 * This header is shared by the files of this folder alone. All failures unwind through the arena.
 */
#ifndef JIT_TYPING_TYPER_H
#define JIT_TYPING_TYPER_H

#include "jit/ir/grammar.h"
#include "jit/ir/site.h"
#include "jit/runtime/helpers.h"
#include "jit/typing/specialise.h"
#include "jit/typing/value.h"

/* One way into a junction: where its last instructions go, and the values that it brings. */
typedef struct edge {
    cursor at;
    const value **values;
} edge;

/* Where paths meet: the end of `construct`. */
typedef struct junction {
    inst *construct;
    struct {
        edge *items;
        size_t count;
    } edges;
} junction;

typedef struct loop_exits {
    const assigned_list *assigned;
    junction *breaks, *continues;
} loop_exits;

/* A kernel being inlined, or a module's top level. */
typedef struct frame {
    const kernel *kernel;
    origin origin; /* what is being run now */
    size_t before; /* globals are those bound before this position */
    const value **locals;
    const value **parameters; /* as they arrived */
    junction returns;
    const type *declared_result;
    const loop_exits *loop;
    struct frame *caller;
    jibe_op *replaces; /* the standard operator whose overload is being called from here */
    int depth;
    bool fastmath, unchecked_bounds, numpy_errors, is_library;
} frame;

typedef struct typer {
    arena *memory;
    program *code;
    const specialise_job *job;
    const compile_host *host;
    const codegen_options *options;
    specialisation *result;

    function *function;
    frame *frame;
    inst *loop;        /* the innermost around the cursor */
    inst *stack_floor; /* in a function that is called, not inlined */
    uintptr_t own_stack_floor;

    struct lessons *lessons; /* kept when specialising starts again */
    struct outlined *outlined;
    struct inlined_kernel *inlined;
    struct known_global *globals;
    struct settled_loop *settled;
    const unit *settling; /* whose constants are being computed */
    inst_list written;    /* roots of the memory written so far; NULL for "anything" */
    size_t lazy_count, consumer_count;
} typer;

/* What one attempt learns for the next. */
typedef struct lessons {
    uint64_t pinned_arguments;
    struct {
        size_t *items; /* lazy arrays, by order of making, that are cheaper to store at once */
        size_t count;
    } eager;
    size_t known_eager; /* how many of them are from the attempt before */
} lessons;

/* ---- Failing, at compile time and at run time (diagnose.c) ---- */

_Noreturn void refuse(typer *self, const char *format, ...) JIBE_PRINTF(2);
void must(typer *self, jibe_error *error);
const site *site_here(typer *self, jibe_error_kind kind, const char *message);

/* Raises at run time if `condition` holds. The numbers fill the message's marks. */
void fail_if(typer *self, inst *condition, jibe_error_kind kind, const char *message);
void fail_with(typer *self, inst *condition, jibe_error_kind kind, const char *message,
               size_t count, inst *const *numbers);

/* Raises at run time, and abandons the statement: nothing after it can run. */
_Noreturn void raise_here(typer *self, jibe_error_kind kind, const char *message);
_Noreturn void dead_end(typer *self);

/* Runs `work`, and tells whether control comes out of it. */
bool reaches_end(typer *self, void (*work)(typer *self, void *context), void *context);

/* Refuses a kernel that would exhaust the compiler's stack or patience. */
void check_limits(typer *self);

/* Tuples share their items, so `t = (t, t)` doubles the work of each later walk for nothing. */
const value *check_size(typer *self, const value *made);

const char *number_mark(jibe_kind type);

/* User's text, with nothing in it that a site would take for a mark. */
const char *plain_text(typer *self, const char *string);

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
const value *value_compound(typer *self, value_kind kind, size_t count, const value *const *items);
const value *value_sizes(typer *self, int count, inst *const *sizes);
bool value_is_constant(const value *tested);
bool value_is_integer(const value *tested);
type value_type(typer *self, const value *described);
const char *value_describe(typer *self, const value *described);

/* The value inside one that may be None, which is then a run-time error. */
const value *value_present(typer *self, const value *optional);
inst *value_truth(typer *self, const value *tested);

/* An integer as an int64 index or size. `role` names it in the refusal of anything else. */
inst *value_index(typer *self, const value *integer, const char *role);

/* ---- Python's unbounded integers, at compile time (bigint.c) ---- */

const value *bigint_parse(typer *self, const char *digits, int radix);
const value *bigint_fold(typer *self, jibe_operator operation, const value *left,
                         const value *right);
const value *bigint_convert(typer *self, const value *big, jibe_kind kind);
const char *bigint_spell(typer *self, const value *big);

/* ---- Scalars (convert.c, arithmetic.c, compare.c, power.c) ---- */

typedef enum conversion {
    CONVERT_UNSAFE, /* `astype`: integers wrap and floats saturate */
    CONVERT_STORE,  /* into an element: a float or a Python int out of range is an error */
    CONVERT_EXACT,  /* at a merge: any change of value is an error */
} conversion;

/* NumPy 2's result type. */
jibe_kind promote(jibe_kind left, jibe_kind right);
const value *convert(typer *self, const value *scalar, jibe_kind kind, conversion rule);

/* `elementwise` gives an array element's behaviour, which raises nothing for a zero divisor. */
const value *scalar_binary(typer *self, jibe_operator operation, const value *left,
                           const value *right, bool elementwise);
const value *scalar_unary(typer *self, jibe_operator operation, const value *operand);
const value *scalar_compare(typer *self, jibe_operator operation, const value *left,
                            const value *right);
const value *scalar_power(typer *self, const value *base, const value *exponent, bool elementwise);
const value *scalar_math(typer *self, int function, const value *first, const value *second);
const value *scalar_abs(typer *self, const value *operand);

/* The type that both operands of an arithmetic operator are converted to. */
jibe_kind operand_kind(jibe_operator operation, jibe_kind left, jibe_kind right);
void check_divisor(typer *self, inst *is_zero, jibe_kind kind, const char *message);
void check_finite(typer *self, inst *result, inst *first, inst *second);

/* ---- Operators on any values (operator.c) ---- */

const value *apply_binary(typer *self, jibe_operator operation, const value *left,
                          const value *right);
const value *apply_unary(typer *self, jibe_operator operation, const value *operand);
const value *apply_elementwise(typer *self, jibe_operator operation, const arguments *operands);
const value *apply_in_place(typer *self, jibe_operator operation, const value *left,
                            const value *right);

/* ---- Merging (form.c, junction.c) ---- */

/* A form is a value with NULL for each instruction that is not the same on every path. These parts
 * are what a merge, or a call that is not inlined, has to pass. Instructions made after `boundary`
 * count as parts. */
const value *form_of(typer *self, const value *original, uint32_t boundary);
const value *form_join(typer *self, const value *left, const value *right, bool carried);
const value *form_of_all(typer *self, size_t count, const value *const *values, uint32_t boundary);
bool form_equal(const value *left, const value *right);

/* Forgets even the constants, but for what is part of a type. */
const value *form_general(typer *self, const value *form);

typedef struct part {
    jibe_kind type;
    bool is_owner;
    uint32_t held_since;
    inst *content;
} part;

typedef struct part_list {
    part *items;
    size_t count;
    uint32_t held_since; /* for assembling: of slots that have taken over the arrays' memory */
} part_list;

/* Takes a value apart, converting it to the form. With NULL, every part is zero. */
part_list form_split(typer *self, const value *form, const value *whole);
const value *form_assemble(typer *self, const value *form, const part_list *parts);

/* Records that control goes from the cursor to the junction; with `leave`, by a jump. */
void junction_enter(typer *self, junction *meeting, const value **values, bool leave);

/* Merges `count` values, and moves the cursor past the construct. NULL if nothing arrives. */
const value **junction_merge(typer *self, junction *meeting, size_t count);

/* Starts a block that paths may leave early, with the cursor inside. */
junction junction_open(typer *self);

/* Runs `arm` for both outcomes of `condition` and merges the `count` values that each gives. An
 * arm that gives NULL does not reach the merge. */
typedef const value **(*branch_arm)(typer *self, bool taken, void *context);
const value **branch(typer *self, inst *condition, size_t count, branch_arm arm, void *context);

/* One of two values that are both computed already. */
const value *choose(typer *self, inst *condition, const value *chosen, const value *otherwise);

/* Refuses a value that failed to merge. */
const value *merged(typer *self, const value *result, const char *what);

/* ---- Expressions and statements (expression.c, names.c, statement.c, loop.c, iterate.c) ---- */

/* `evaluate` never gives a value that may be None; `evaluate_optional` can. */
const value *evaluate(typer *self, const expr *node);
const value *evaluate_optional(typer *self, const expr *node);
inst *evaluate_condition(typer *self, const expr *node);

const value *global_value(typer *self, const char *name);

/* A module-level expression; NULL if it needs work at run time. */
const value *constant_value(typer *self, const unit *source, size_t before, const expr *node);
const value *binding_value(typer *self, const unit *source, binding *constant);
const value *attribute_value(typer *self, const value *base, const char *name);
const value *namespace_member(typer *self, const value *space, const char *name);

/* A value of the host's, as a constant. Arrays are referred to, not copied. */
const value *host_value(typer *self, const jibe_value *given);

/* These tell whether control comes out at the end. */
bool run_statements(typer *self, const stmt_list *statements);
bool run_loop(typer *self, const stmt *loop);
bool run_assert(typer *self, const stmt *statement);
void run_raise(typer *self, const stmt *statement);
void assign(typer *self, const expr *target, const value *assigned);
const value **save_locals(typer *self, const assigned_list *assigned);
void restore_locals(typer *self, const assigned_list *assigned, const value **values);

/* The locals that a path brings to a loop's head (`to_head`) or to a statement's end. */
const value **live_locals(typer *self, const assigned_list *assigned, bool to_head);

const value *make_range(typer *self, const arguments *args, unsigned loop_flags);

/* A value that, like Python's iterators, gives its items only once. */
const value *make_iterator(typer *self, value_kind kind, size_t count, const value *const *items);
const value *make_flat(typer *self, const array *walked);

/* Uses up an iterator; the value that comes back can be read freely. */
const value *iteration_prepare(typer *self, const value *iterated);
inst *iteration_length(typer *self, const value *iterated);
const value *iteration_item(typer *self, const value *iterated, inst *position);
bool iteration_unrolls(const value *iterated);

/* All the items of something whose length is a constant. */
value_list iteration_items(typer *self, const value *iterated);

inst *range_length(program *code, inst *start, inst *stop, inst *step);
const value *array_row(typer *self, const array *base, inst *position);
const value *tuple_item(typer *self, const value *tuple, inst *position);

/* Whether an index has masks or index arrays, so that reading through it makes a copy. */
bool subscript_copies(const value *index);
const value *subscript_read(typer *self, const value *base, const value *index);
void subscript_write(typer *self, const value *base, const value *index, const value *stored);

/* ---- Calls (call.c, outline.c, native.c, box.c, library.c, builtins.c, primitives.c) ---- */

const value *call_value(typer *self, const value *called, const arguments *args);
const value *call_op(typer *self, jibe_op *op, const arguments *args);

/* Calls `std::name` if it has an overload other than the standard one for this call; else NULL. */
const value *try_overloaded(typer *self, const char *name, const arguments *args);
const value *call_standard(typer *self, const char *name, const arguments *args);
jibe_op *find_standard(typer *self, const char *name);

/* With `is_entry` it is the body of a function, whose callers add their own frames to errors. */
const value *call_inline(typer *self, const kernel *called, const value **parameters,
                         const type *declared_result, bool is_entry);
bool should_outline(typer *self, const kernel *called, const value **parameters);
const value *call_outlined(typer *self, const kernel *called, const value **parameters,
                           const type *declared_result);
const value *call_native(typer *self, const native_callee *called, const arguments *args);
void observe_enter(typer *self, jibe_op *op, const arguments *args);

/* Converts to the type that a signature declares. */
const value *cast_declared(typer *self, const value *given, const type *declared);

/* A call whose error, if it returns one, ends the function. */
inst *call_fallible(typer *self, const char *name, size_t count, inst *const *args);
inst *external_address(typer *self, const char *name, const void *address);
function *function_begin(typer *self, const char *name);
inst *function_parameter(typer *self, jibe_kind type);
inst *function_slot(typer *self);

/* Between values and `jibe_value`s in memory. A box borrows, and lasts until it is made again. */
void box_into(typer *self, const value *boxed, inst *place);
inst *box_all(typer *self, size_t count, const value *const *values);
inst *box_array(typer *self, const array *boxed);

/* Writes a function's result, which its reader must release. No array may be used after it. */
void box_owned(typer *self, const value *boxed, inst *place);

/* `held_since` is 0 for an argument, whose type is trusted. Otherwise it is the id of the slot that
 * holds a native callee's result, whose type is checked. */
const value *unbox(typer *self, const type *expected, inst *place, uint32_t held_since);
const value *unbox_array(typer *self, const type *expected, inst *descriptor, uint32_t held_since);
inst *box_lacks_scalar(typer *self, inst *place, jibe_kind kind);
#define WRONG_RESULT "the native overload's result does not have the type that it declared"

inst *load_field(typer *self, jibe_kind type, inst *pointer, size_t offset);
void store_field(typer *self, inst *pointer, size_t offset, inst *stored);

typedef struct builtin {
    const char *path;
    int least, most; /* arguments, all positional; `most` is -1 for any number and keywords */
    const value *(*call)(typer *self, const arguments *args);
} builtin;

/* Each list ends with a NULL path. */
extern const builtin python_builtins[], primitives[];

const value *library_value(typer *self, const char *path);
const value *call_library(typer *self, const char *path, const arguments *args);
int dtype_if_named(const value *name); /* or -1 */
jibe_dtype dtype_named(typer *self, const value *name);
bool is_python_builtin(typer *self, const char *name);

/* Whether `word` is among `words`, which are separated by spaces. */
bool is_listed(const char *words, const char *word);

/* Takes the last part of a path, with its dot, or NULL. */
bool exception_named(const char *dotted_name, jibe_error_kind *kind);

/* The value as a constant. If it comes from the call's arguments, specialises on them. */
const value *require_constant(typer *self, const value *needed, const char *role);

/* ---- Arrays (array.c, fusion.c, assign.c) ---- */

void array_set_strides(typer *self, array *laid_out, layout order);
layout array_layout(typer *self, const array *tested);
inst *array_is_contiguous(typer *self, const array *stored, layout order); /* at run time */

/* Records that all that is reached through the array's data pointer lies within the array. */
void array_mark_root(typer *self, const array *whole);
region array_region(const array *stored);
inst *array_size(typer *self, const array *measured);
void array_check_size(typer *self, const array *checked);
const array *array_allocate(typer *self, jibe_dtype dtype, int rank, inst *const *shape,
                            layout order, bool zeroed);

/* A view of `base` with the rank, shape and picks of `selection`. */
const array *array_view(typer *self, const array *base, const array *selection);
const array *array_permute(typer *self, const array *base, const int *axes);
const array *array_transpose(typer *self, const array *base);
const array *array_broadcast(typer *self, const array *base, int rank, inst *const *shape);
const value *array_load(typer *self, const array *stored, inst *const *index);
void array_store(typer *self, const array *stored, inst *const *index, const value *element);
void array_check_writable(typer *self, const array *written);
inst *pick_apply(program *code, pick chosen, inst *const *index);

/* Tells lazy arrays that memory has changed: that behind `pointer`, or with NULL any. */
void note_write(typer *self, inst *pointer);

/* Gives one element of a lazy array from those of its operands. */
typedef struct element_rule {
    const value *(*apply)(typer *self, const struct element_rule *rule, const arguments *elements);
    jibe_operator operation;
    const value *called;
    const kernel *kernel;
    jibe_op *op; /* the standard operator that `kernel` defines */
} element_rule;

/* Applies `rule` to each element of the broadcast operands. With no array among them, just once. */
const value *array_map(typer *self, element_rule rule, const arguments *operands);

/* Sets the rank and shape of `result` to those that the operands broadcast to. */
void broadcast_shape(typer *self, const arguments *operands, array *result);
int lazy_rank(const struct lazy *source);

/* The array whose every element is its own index along `axis`. */
const value *array_indices(typer *self, int rank, inst *const *shape, int axis);

/* The array in memory, computing it if it is lazy. */
const array *array_stored(typer *self, const array *given);

/* The array, ready to be read by a loop nest that starts at the cursor. */
const array *array_fused(typer *self, const array *given);
const value *array_element(typer *self, const array *fused, inst *const *index);

typedef struct array_list {
    const array **items;
    size_t count;
    bool uses_indices;
} array_list;

/* Adds the views of memory that a fused array reads, each with that array's shape. */
void array_leaves(typer *self, const array *fused, array_list *leaves);
layout array_best_order(const array_list *leaves);

/* Trip counts that visit every element: the shape, or one long row if all leaves allow it. */
void array_loop_shape(typer *self, const array *shaped, const array_list *leaves, inst **counts);

/* Stores `from`, a scalar or a fused array with the shape of `to` that does not overlap it. */
void array_fill(typer *self, const array *to, const value *from, bool in_any_order);

/* array_broadcast, with a check that the array fits the shape. */
const array *array_stretch(typer *self, const array *source, int rank, inst *const *shape);

/* Whether a write to `target` could change what the fused `source` reads. With `in_step` they have
 * one shape, and each element is read just before its counterpart is written. */
inst *array_overlaps(typer *self, const array *target, const array *source, bool in_step);

/* `to[...] = from`, with NumPy's broadcasting, conversion and answer when they overlap. */
void array_assign(typer *self, const array *to, const value *from);

#endif
