/* Building kernels from C, with no source text. A builder stands for one kernel file:
 *
 *     jibe_builder *b;
 *     jibe_error *error = jibe_builder_new("demo.c", &b);
 *     jibe_build_def(b, "square");
 *     jibe_expr *x = jibe_build_parameter(b, "x");
 *     jibe_build_return(b, jibe_expr_binary(b, x, JIBE_MULTIPLY, x));
 *     jibe_build_end(b);
 *
 * and jibe_module_from_builder then takes it over. Each construct means what it does in Python.
 *
 * The first failure sticks: later calls do nothing, those that make an expression give NULL, and
 * making the module returns the error. So check once, at the end. A NULL builder is ignored.
 *
 * The builder copies the strings and lists that it is given, and owns its expressions. One may be
 * used any number of times, in any of that builder's kernels; it is evaluated anew at each use.
 * One thread at a time may use a builder. */
#ifndef JIBE_BUILDER_H
#define JIBE_BUILDER_H

#include <jibe/error.h>
#include <jibe/operators.h>

#include <stdbool.h>
#include <stdint.h>

JIBE_BEGIN_DECLS

/* Limits on a kernel file, however it is made. Passing one is a syntax error. */
#define JIBE_MAX_SOURCE_BYTES (16 << 20)
#define JIBE_MAX_NODES (1 << 21)      /* expressions and statements, counted at each use */
#define JIBE_MAX_EXPRESSION_DEPTH 200 /* `a + b + c` is 3 deep */
#define JIBE_MAX_BLOCK_DEPTH 200      /* each `elif` is one deeper */
#define JIBE_MAX_PARAMETERS 255
#define JIBE_MAX_LOCALS 32768
#define JIBE_MAX_NAME_BYTES 1024
#define JIBE_MAX_INT_DIGITS 4300

typedef struct jibe_builder jibe_builder;
typedef struct jibe_expr jibe_expr;

/* `file` is the name that diagnostics show. On failure the builder is NULL. */
JIBE_API jibe_error *jibe_builder_new(const char *file, jibe_builder **builder);

/* Frees a builder that was not made into a module, and its expressions. NULL is allowed. */
JIBE_API void jibe_builder_free(jibe_builder *builder);

/* The first failure so far, which the builder owns, or NULL. */
JIBE_API const jibe_error *jibe_builder_error(const jibe_builder *builder);

/* Sets the location of whatever is built from now on. Both count from 1; 0 is unknown. */
JIBE_API void jibe_builder_at(jibe_builder *builder, int line, int column);

/* Gives the text that diagnostics quote, which starts at line `first_line` of the file. */
JIBE_API void jibe_builder_quote(jibe_builder *builder, const char *source, size_t length,
                                 int first_line);

/* Expressions. */

JIBE_API jibe_expr *jibe_expr_none(jibe_builder *builder);
JIBE_API jibe_expr *jibe_expr_ellipsis(jibe_builder *builder);
JIBE_API jibe_expr *jibe_expr_bool(jibe_builder *builder, bool value);
JIBE_API jibe_expr *jibe_expr_int(jibe_builder *builder, int64_t value);
JIBE_API jibe_expr *jibe_expr_float(jibe_builder *builder, double value);
JIBE_API jibe_expr *jibe_expr_imaginary(jibe_builder *builder, double value);
JIBE_API jibe_expr *jibe_expr_string(jibe_builder *builder, const char *utf8);

JIBE_API jibe_expr *jibe_expr_bytes(jibe_builder *builder, const void *bytes, size_t length);

/* An f-string. Each piece is a string or a field. */
JIBE_API jibe_expr *jibe_expr_joined(jibe_builder *builder, jibe_expr *const *pieces, size_t count);

/* `{value!conversion:format}`, in an f-string. The conversion is 'r', 's', 'a' or 0. The format is
 * a string, an f-string or NULL. */
JIBE_API jibe_expr *jibe_expr_field(jibe_builder *builder, jibe_expr *value, char conversion,
                                    jibe_expr *format);

/* An integer of any size, from bare digits in radix 2, 8, 10 or 16. */
JIBE_API jibe_expr *jibe_expr_digits(jibe_builder *builder, const char *digits, int radix);

/* A local or global name. A dotted one, such as "np.linalg.norm", makes the attributes too. */
JIBE_API jibe_expr *jibe_expr_name(jibe_builder *builder, const char *name);
JIBE_API jibe_expr *jibe_expr_attribute(jibe_builder *builder, jibe_expr *object, const char *name);

/* `object[index]`. The index of `a[i, j]` is a tuple. */
JIBE_API jibe_expr *jibe_expr_subscript(jibe_builder *builder, jibe_expr *object, jibe_expr *index);

/* `start:stop:step`, in an index. Each may be NULL. */
JIBE_API jibe_expr *jibe_expr_slice(jibe_builder *builder, jibe_expr *start, jibe_expr *stop,
                                    jibe_expr *step);

JIBE_API jibe_expr *jibe_expr_tuple(jibe_builder *builder, jibe_expr *const *items, size_t count);
JIBE_API jibe_expr *jibe_expr_list(jibe_builder *builder, jibe_expr *const *items, size_t count);
JIBE_API jibe_expr *jibe_expr_set(jibe_builder *builder, jibe_expr *const *items, size_t count);

/* Each entry is a tuple of a key and a value, or is starred, for `**mapping`. */
JIBE_API jibe_expr *jibe_expr_dict(jibe_builder *builder, jibe_expr *const *entries, size_t count);
JIBE_API jibe_expr *jibe_expr_call(jibe_builder *builder, jibe_expr *callee, jibe_expr *const *args,
                                   size_t count);

/* In C, stands for a list and its count: `jibe_expr_call(b, f, JIBE_EXPRS(x, y))`. */
#define JIBE_EXPRS(...) \
    (jibe_expr *[]){__VA_ARGS__}, sizeof((jibe_expr *[]){__VA_ARGS__}) / sizeof(jibe_expr *)

/* `*value`, in a call or a display, and `name=value`, in a call. */
JIBE_API jibe_expr *jibe_expr_starred(jibe_builder *builder, jibe_expr *value);
JIBE_API jibe_expr *jibe_expr_keyword(jibe_builder *builder, const char *name, jibe_expr *value);

JIBE_API jibe_expr *jibe_expr_unary(jibe_builder *builder, jibe_operator operation,
                                    jibe_expr *operand);

/* Arithmetic, `and`, `or`, or a single comparison. */
JIBE_API jibe_expr *jibe_expr_binary(jibe_builder *builder, jibe_expr *left,
                                     jibe_operator operation, jibe_expr *right);

/* A chain such as `a < b <= c`: `count` operands, with one comparison fewer. */
JIBE_API jibe_expr *jibe_expr_compare(jibe_builder *builder, const jibe_operator *comparisons,
                                      jibe_expr *const *operands, size_t count);

/* `then if condition else otherwise`. */
JIBE_API jibe_expr *jibe_expr_conditional(jibe_builder *builder, jibe_expr *condition,
                                          jibe_expr *then, jibe_expr *otherwise);

/* `name := value`. */
JIBE_API jibe_expr *jibe_expr_named(jibe_builder *builder, const char *name, jibe_expr *value);

/* `lambda parameters: body`. Each parameter is a name, a keyword that gives its default, or a
 * starred name. */
JIBE_API jibe_expr *jibe_expr_lambda(jibe_builder *builder, jibe_expr *const *parameters,
                                     size_t count, jibe_expr *body);

typedef enum jibe_comprehension_kind {
    JIBE_GENERATOR_EXPRESSION,
    JIBE_LIST_COMPREHENSION,
    JIBE_SET_COMPREHENSION,
    JIBE_DICT_COMPREHENSION, /* its element is a tuple of a key and a value */
} jibe_comprehension_kind;

/* `for target in value`, or with a NULL target, `if value`. */
typedef struct jibe_clause {
    jibe_expr *target, *value;
} jibe_clause;

/* `[element clauses]` and the like. The first clause is a `for`. */
JIBE_API jibe_expr *jibe_expr_comprehension(jibe_builder *builder, jibe_comprehension_kind kind,
                                            jibe_expr *element, const jibe_clause *clauses,
                                            size_t count);

/* A compile error with this message, if typing reaches it. */
JIBE_API jibe_expr *jibe_expr_refused(jibe_builder *builder, const char *message);

/* Parses exactly one expression, such as a user's formula. Its first line is the current one. */
JIBE_API jibe_expr *jibe_expr_parse(jibe_builder *builder, const char *source);

/* The top level. A later meaning of a name hides an earlier one. */

/* Makes `name` stand for a dotted `path`: ("numpy", "np"), or ("math.sqrt", "sqrt"). */
JIBE_API void jibe_build_import(jibe_builder *builder, const char *path, const char *name);
JIBE_API void jibe_build_constant(jibe_builder *builder, const char *name, jibe_expr *value);

/* Documents the open kernel or, at the top level, the file. */
JIBE_API void jibe_build_docstring(jibe_builder *builder, const char *docstring);

/* Opens a kernel, which jibe_build_end closes. With no statements it only declares an operator.
 * Inside a kernel it opens a nested function, which takes parameters and statements alike. */
JIBE_API void jibe_build_def(jibe_builder *builder, const char *name);

/* Adds a plain parameter to the open kernel, before its statements, and gives its name. */
JIBE_API jibe_expr *jibe_build_parameter(jibe_builder *builder, const char *name);

typedef enum jibe_parameter_kind {
    JIBE_POSITIONAL_ONLY,
    JIBE_POSITIONAL_OR_KEYWORD,
    JIBE_REST, /* `*args` */
    JIBE_KEYWORD_ONLY,
} jibe_parameter_kind;

/* The same for any parameter. The annotation, such as the string "f64[:]", and the default may be
 * NULL. */
JIBE_API jibe_expr *jibe_build_parameter_with(jibe_builder *builder, const char *name,
                                              jibe_parameter_kind kind, jibe_expr *annotation,
                                              jibe_expr *default_value);

/* Gives the open kernel one of the keyword options of `@jit`, such as "target" or "fastmath". */
JIBE_API void jibe_build_option(jibe_builder *builder, const char *name, jibe_expr *value);

/* Makes the open kernel an overload of the operator that `name` stands for, which may be dotted.
 * A NULL target is `generic`. */
JIBE_API void jibe_build_overload(jibe_builder *builder, const char *name, const char *target);

/* Decorates the open kernel, as `@decorator` would. */
JIBE_API void jibe_build_decorator(jibe_builder *builder, jibe_expr *decorator);

/* Statements, which go at the end of the innermost open block. */

JIBE_API void jibe_build_expression(jibe_builder *builder, jibe_expr *value);
JIBE_API void jibe_build_assign(jibe_builder *builder, jibe_expr *target, jibe_expr *value);

/* `targets[0] = targets[1] = value`. */
JIBE_API void jibe_build_assign_each(jibe_builder *builder, jibe_expr *const *targets, size_t count,
                                     jibe_expr *value);

/* `target += value` and the like. */
JIBE_API void jibe_build_augment(jibe_builder *builder, jibe_expr *target, jibe_operator operation,
                                 jibe_expr *value);
JIBE_API void jibe_build_delete(jibe_builder *builder, jibe_expr *target);
JIBE_API void jibe_build_break(jibe_builder *builder);
JIBE_API void jibe_build_continue(jibe_builder *builder);

/* Lets the open nested function assign a variable of a function around it. */
JIBE_API void jibe_build_nonlocal(jibe_builder *builder, const char *name);

/* `value` and `message` may be NULL. */
JIBE_API void jibe_build_return(jibe_builder *builder, jibe_expr *value);
JIBE_API void jibe_build_yield(jibe_builder *builder, jibe_expr *value);
JIBE_API void jibe_build_yield_from(jibe_builder *builder, jibe_expr *iterable);
JIBE_API void jibe_build_assert(jibe_builder *builder, jibe_expr *condition, jibe_expr *message);
JIBE_API void jibe_build_raise(jibe_builder *builder, jibe_expr *exception);

/* A bare `raise`, in an `except` clause. */
JIBE_API void jibe_build_reraise(jibe_builder *builder);

/* Each of these opens a block. One jibe_build_end closes it, with all its clauses. */
JIBE_API void jibe_build_if(jibe_builder *builder, jibe_expr *condition);
JIBE_API void jibe_build_while(jibe_builder *builder, jibe_expr *condition);
JIBE_API void jibe_build_for(jibe_builder *builder, jibe_expr *target, jibe_expr *iterable);
JIBE_API void jibe_build_try(jibe_builder *builder);

/* A `try` needs an `except` or a `finally`. `classes` is a class, a tuple of them, or NULL for any.
 */
JIBE_API void jibe_build_except(jibe_builder *builder, jibe_expr *classes);
JIBE_API void jibe_build_except_as(jibe_builder *builder, jibe_expr *classes, const char *name);
JIBE_API void jibe_build_finally(jibe_builder *builder);
JIBE_API void jibe_build_elif(jibe_builder *builder, jibe_expr *condition);
JIBE_API void jibe_build_else(jibe_builder *builder);
JIBE_API void jibe_build_end(jibe_builder *builder);

JIBE_END_DECLS

#endif
