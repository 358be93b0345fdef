/* Running a kernel's code. Statements hold expressions, which call kernels, which hold statements,
 * so from the operators on these files call one another. */
#ifndef JIT_SPECIALISE_EVALUATION_EVALUATION_H
#define JIT_SPECIALISE_EVALUATION_EVALUATION_H

#include "jit/specialise/boundary/boundary.h"

/* ---- Conditions and indices (coerce.c) ---- */

inst *value_truth(typer *self, const value *tested);

/* An integer as an int64 index or size. `role` names it in the refusal of anything else. */
inst *value_index(typer *self, const value *integer, const char *role);

/* ---- Variables (locals.c) ---- */

/* The activation that a local belongs to, which for a captured one is another; and its index there.
 */
const activation *local_owner(const activation *user, int *local);

/* Where a local's value is kept. Indices past the kernel's locals stand for the cells. */
const value **local_place(const activation *user, int local);

/* Whether evaluating an expression may assign variables, and which. */
bool may_assign(const typer *self, const expr *node);
assigned_list assigned_by(typer *self, const expr *node);

/* An `if` or a loop, whose list of assigned variables has the cells too if it holds a call. */
const stmt *with_cells(typer *self, const stmt *statement);

const value **save_locals(typer *self, const assigned_list *assigned);
void restore_locals(typer *self, const assigned_list *assigned, const value **values);

/* The locals that a path brings to a loop's head (`to_head`) or to a statement's end. */
const value **live_locals(typer *self, const assigned_list *assigned, bool to_head);

/* ---- Lambdas and nested functions (closure.c) ---- */

bool holds_function(size_t count, const value *const *values);

/* Gives a new activation its cells, and refuses a function whose variables are gone. */
void closure_enter(typer *self, activation *entered);

/* What a `return` brings to the end of the call: its result, and then the callers' cells. */
const value **closure_returning(typer *self, const value *result);

/* Takes the merge of those, refuses a function that would outlive the call, and gives the result.
 */
const value *closure_leave(typer *self, const value **returned, bool is_entry);

/* ---- Things to loop over (iterate.c) ---- */

const value *make_range(typer *self, const arguments *args, unsigned loop_flags);

/* A value that, like Python's iterators, gives its items only once. */
const value *make_iterator(typer *self, value_kind kind, size_t count, const value *const *items);
const value *make_flat(typer *self, const array *walked);

/* Uses up an iterator; the value that comes back can be read freely. */
const value *iteration_prepare(typer *self, const value *iterated);
inst *iteration_length(typer *self, const value *iterated);
const value *iteration_item(typer *self, const value *iterated, inst *position);
bool iteration_unrolls(const value *iterated);

/* Whether each tuple in it has constant items of one type, so that a real loop could read them. */
bool iteration_can_roll(typer *self, const value *iterated);

/* A loop can take a length that stops at the largest int. Counting from the end cannot. */
inst *iteration_exact_length(typer *self, const value *iterated);

/* All the items of something whose length is a constant. */
value_list iteration_items(typer *self, const value *iterated);

/* ---- Operators (operator.c, power.c, subscript.c, assign.c) ---- */

const value *apply_binary(typer *self, jibe_operator operation, const value *left,
                          const value *right);
const value *apply_unary(typer *self, jibe_operator operation, const value *operand);

/* An operator as its ufunc applies it, with the target's overloads for numbers. */
const value *apply_ufunc(typer *self, jibe_operator operation, const arguments *operands);

/* An operator on arrays. In the library's own code it follows no overload. */
const value *apply_elementwise(typer *self, jibe_operator operation, const arguments *operands);
const value *apply_in_place(typer *self, jibe_operator operation, const value *left,
                            const value *right);
const value *scalar_power(typer *self, const value *base, const value *exponent, bool elementwise);

/* An index counted from the start. `message` shows the index and then the size, if it fails. */
inst *checked_position(typer *self, inst *index, inst *size, const char *message);
pick slice_pick(typer *self, const value *slice, inst *size, inst **length);

/* Whether an index has masks or index arrays, so that reading through it makes a copy. */
bool subscript_copies(const value *index);
const value *subscript_read(typer *self, const value *base, const value *index);
void subscript_write(typer *self, const value *base, const value *index, const value *stored);

/* `to[...] = from`, with NumPy's broadcasting, conversion and answer when they overlap. */
void array_assign(typer *self, const array *to, const value *from);

/* ---- The operators behind syntax (syntax_operator.c) ---- */

/* `syntax` is a jibe_operator, or this. */
enum { SYNTAX_ABS = JIBE_NOT + 1 };

/* These give NULL when the compiler's own code will do. The first is for what the user wrote, on
 * numbers or arrays, and the second for one element inside a ufunc. */
const value *syntax_dispatch(typer *self, int syntax, const arguments *operands);
const value *syntax_try_overload(typer *self, int syntax, const arguments *operands);

/* ---- Objects, whose behaviour is in their classes' methods (object.c) ---- */

/* `name` is a special method's without its underscores: "len" for `__len__`. */
bool has_special(typer *self, const value *object, const char *name);

/* NULL if the value's class has no such method. `args` come after the object, and may be NULL. */
const value *call_special(typer *self, const value *object, const char *name,
                          const arguments *args);

/* Each of these gives NULL, or false, when no method applies. */
const value *object_attribute(typer *self, const value *object, const char *name);
bool object_set_attribute(typer *self, const value *object, const char *name, const value *stored);
const value *object_binary(typer *self, jibe_operator operation, const value *left,
                           const value *right);
const value *object_in_place(typer *self, jibe_operator operation, const value *left,
                             const value *right);
const value *object_unary(typer *self, jibe_operator operation, const value *operand);

/* What an argument's class does in place of a NumPy function, such as "sort". */
const value *object_numpy_function(typer *self, const char *name, const arguments *args);

/* The value with each object in it that NumPy takes for an array converted to one. */
const value *objects_as_arrays(typer *self, const value *given);

/* `args` with one more in front. */
arguments arguments_after(typer *self, const value *first, const arguments *args);

/* ---- Tuples, and the lists that are still tuples to the compiler (list.c) ---- */

enum { MAX_TUPLE_ITEMS = 1 << 16 };

/* A tuple or an optional with `change` applied to its items; the same value if that changes none.
 */
const value *with_each_item(typer *self, const value *given,
                            const value *(*change)(typer *self, const value *item));

/* A new tuple, or a new list if `model` is one. */
const value *sequence_like(typer *self, const value *model, const char *role, size_t count,
                           const value *const *items);
const value *sequence_attribute(typer *self, const value *sequence, const char *name);
bool has_fixed_length(typer *self, const value *iterated);
const value *list_display(typer *self, const expr *node);
const value *list_from(typer *self, const arguments *args);

/* `list * times`, or NULL if that can stay a tuple. */
const value *list_repeat(typer *self, const value *list, const value *times);

/* ---- Python's buffers (buffer.c) ---- */

/* An item, a row or a slice of the buffer's array, as the buffer gives it. */
const value *buffer_item(typer *self, const value *buffer, const value *selected);
const value *buffer_read(typer *self, const value *buffer, const value *index);
void buffer_write(typer *self, const value *buffer, const value *index, const value *stored);
const value *buffer_attribute(typer *self, const value *buffer, const char *name);

/* The value as NumPy takes it: each buffer in it is an array, and each number has one type. */
const value *as_numpy_operand(typer *self, const value *given);

/* ---- Expressions (expression.c, names.c, constants.c, attribute.c) ---- */

/* `evaluate` never gives a value that may be None; `evaluate_optional` can. */
const value *evaluate(typer *self, const expr *node);
const value *evaluate_optional(typer *self, const expr *node);
inst *evaluate_condition(typer *self, const expr *node);

const value *global_value(typer *self, const char *name);
const value *namespace_member(typer *self, const value *space, const char *name);
const value *attribute_value(typer *self, const value *base, const char *name);
void attribute_write(typer *self, const value *base, const char *name, const value *stored);

/* A module-level expression; NULL if it needs work at run time. */
const value *constant_value(typer *self, const unit *source, size_t before, const expr *node);
const value *binding_value(typer *self, const unit *source, binding *constant);

/* ---- What a formula may not hold (formula.c) ---- */

/* The first looks at an expression before its operands are evaluated, and the second after. */
void formula_check_syntax(typer *self, const expr *node);
void formula_check_operands(typer *self, const expr *node, const value *left, const value *right,
                            const arguments *args);

/* ---- Statements (statement.c, loop.c, try.c, raise.c) ---- */

/* These tell whether control comes out at the end. */
bool run_statements(typer *self, const stmt_list *statements);
bool run_loop(typer *self, const stmt *loop);
bool run_try(typer *self, const stmt *statement);
bool run_assert(typer *self, const stmt *statement);

/* What the parser makes of `class Name(Base): pass`, given the name and the base. */
const value *derive_exception(typer *self, const arguments *args);

bool find_exception_class(const value *class, exception_class *found);
void run_reraise(typer *self);
void run_raise(typer *self, const stmt *statement);
void assign(typer *self, const expr *target, const value *assigned);

/* ---- Calls (call.c, inlining.c, call_graph.c, callee.c) ---- */

const value *call_value(typer *self, const value *called, const arguments *args);
const value *call_op(typer *self, jibe_op *op, const arguments *args);

/* Calls `std::name` if it has an overload other than the standard one for this call; else NULL. */
const value *try_overloaded(typer *self, const char *name, const arguments *args);
const value *call_if_overloaded(typer *self, jibe_op *op, const arguments *args);
const value *call_standard(typer *self, const char *name, const arguments *args);
jibe_op *find_standard(typer *self, const char *name);

/* With `is_entry` it is the body of a function, whose callers add their own activations to errors.
 */
const value *call_inline(typer *self, const kernel *called, const value **parameters,
                         const type *declared_result, bool is_entry);

/* Whether a call with these parameters would be recursive. */
bool is_running(typer *self, const kernel *called, const value **parameters);

/* Inlines the kernel or calls it as a function, as its size decides. */
const value *call_bound(typer *self, const kernel *called, const value **parameters,
                        const type *declared_result);

/* What tells one callable from another. */
typedef struct call_pattern {
    const kernel *kernel;
    const type *declared_result;
    const value *parameters; /* an abstract tuple */
    part_list parts;         /* of the arguments of one call */
    part_set pinned;         /* those of them that are constants to the function too */
    byte_list wanted_result; /* packed, if its containers must hold more than they would */
    bool is_recursive;       /* so it cannot be inlined, and failing to type it is an error */
} call_pattern;

/* Finds the callable, or types it. With `needs_code`, it is also sure to get machine code. */
callable *callable_for(typer *self, const call_pattern *wanted, bool needs_code);

/* Types the body once, in the callable's own arena. Tells whether its result or effects grew. */
jibe_error *callable_type_once(typer *caller, callable *subject, const call_pattern *wanted,
                               const char *packed_parameters, bool *has_grown);

/* An abstract value, or NULL if it never returns. Its containers have the types learnt here. */
const value *callable_result(typer *self, const callable *callee);
const value *callable_call(typer *self, callable *callee, const call_pattern *given);

/* ---- Long constant tuples (table.c) ---- */

/* A tuple is kept as a table in memory from this many items on. */
enum { LEAST_TABLE_ITEMS = 9 };

/* Whether the items are constants of one type. */
bool table_is_uniform(typer *self, const value *tuple);

/* The item at a position that is in range; NULL unless the items are constants that merge. */
const value *table_item(typer *self, const value *tuple, inst *position);

/* ---- Python's and NumPy's names (library.c, builtins.c, primitives.c) ---- */

const value *library_value(typer *self, const char *path);
bool is_binary_ufunc(const char *path);

/* Under Numba's rules, the helper `_numba_numpy_clip` for "numpy." and "clip", if there is one. */
jibe_op *find_replacement(typer *self, const char *module, const char *path);
const value *call_library(typer *self, const char *path, const arguments *args);

typedef struct builtin {
    const char *path;
    int least, most; /* arguments, all positional; `most` is -1 for any number and keywords */
    const value *(*call)(typer *self, const arguments *args);
} builtin;

/* Each list ends with a NULL path. */
extern const builtin python_builtins[], primitives[], container_primitives[];

#endif
