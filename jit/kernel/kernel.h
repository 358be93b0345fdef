/* The kernel IR: generic over types and targets, structured, with a location on each node.
 *
 * The builder makes a unit, which is immutable once finished and may be read by many threads. */
#ifndef JIT_KERNEL_KERNEL_H
#define JIT_KERNEL_KERNEL_H

#include "jit/kernel/rules.h"
#include "jit/types/type.h"

#include <jibe/builder.h>

#include <sys/types.h>

typedef struct location {
    int line, column;
} location;

typedef struct jibe_expr expr;

typedef struct expr_list {
    const expr **items;
    size_t count;
} expr_list;

typedef enum expr_kind {
    EXPR_NONE,
    EXPR_ELLIPSIS,
    EXPR_BOOL,          /* number is 0 or 1 */
    EXPR_INT,           /* text holds the digits, with no sign, prefix or underscore, in `radix` */
    EXPR_FLOAT,         /* number */
    EXPR_IMAGINARY,     /* number */
    EXPR_STRING,        /* text */
    EXPR_BYTES,         /* text, of `length` bytes */
    EXPR_JOINED,        /* an f-string: items, each a string or a field */
    EXPR_FIELD,         /* {left!text:right}, where text may be empty; right is the format */
    EXPR_NAME,          /* text, local */
    EXPR_ATTRIBUTE,     /* left.text */
    EXPR_SUBSCRIPT,     /* left[right]; `a[i, j]` has a tuple on the right */
    EXPR_SLICE,         /* three items, each EXPR_NONE where left out */
    EXPR_TUPLE,         /* items */
    EXPR_LIST,          /* items */
    EXPR_SET,           /* items */
    EXPR_DICT,          /* items, each a tuple of a key and a value, or starred for `**` */
    EXPR_STARRED,       /* *left, in a call, a display or an assignment target */
    EXPR_KEYWORD,       /* text=left, in a call */
    EXPR_CALL,          /* left(items) */
    EXPR_UNARY,         /* operation left */
    EXPR_BINARY,        /* left operation right: arithmetic, bitwise, `and`, `or` */
    EXPR_COMPARE,       /* items[0] comparisons[0] items[1] comparisons[1] ... */
    EXPR_CONDITIONAL,   /* left if condition else right */
    EXPR_NAMED,         /* left := right */
    EXPR_FUNCTION,      /* function, a lambda or a nested `def`; items are its defaults, in order */
    EXPR_COMPREHENSION, /* function, a generator, whose one argument is items[0] */
    EXPR_REFUSED,       /* Python outside the language; text says what to write, if it is reached */
} expr_kind;

#define CLASS_REFUSAL \
    "classes are not supported, except a NamedTuple and an exception class with an empty body"

enum { NOT_LOCAL = -1 };

struct jibe_expr {
    expr_kind kind;
    location where;
    jibe_operator operation;
    const jibe_operator *comparisons;
    const expr *left, *right, *condition;
    expr_list items;
    const char *text;
    size_t length;
    double number;
    int radix;
    bool in_parentheses;
    bool assigns, calls; /* it holds a `:=`, or a call, outside the bodies of its lambdas */
    const struct kernel *function;
    int local; /* index among the kernel's locals, or NOT_LOCAL for a global */
};

/* `and`, `or` or a conditional, which may skip an operand. */
static inline bool expr_is_choice(const expr *node) {
    return node->kind == EXPR_CONDITIONAL ||
           (node->kind == EXPR_BINARY &&
            (node->operation == JIBE_AND || node->operation == JIBE_OR));
}

typedef struct stmt stmt;

typedef struct stmt_list {
    stmt **items;
    size_t count;
} stmt_list;

typedef enum stmt_kind {
    STMT_EXPRESSION, /* value */
    STMT_ASSIGN,     /* targets[0] = targets[1] = ... = value; annotations are dropped */
    STMT_AUGMENT,    /* targets[0] operation= value */
    STMT_IF,         /* if value: body, else: otherwise */
    STMT_WHILE,      /* while value: body, else: otherwise */
    STMT_FOR,        /* for targets[0] in value: body, else: otherwise */
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN, /* value, which is EXPR_NONE for a bare return */
    STMT_ASSERT, /* assert value, message (which may be NULL) */
    STMT_RAISE,  /* raise value */
    STMT_RERAISE,
    STMT_TRY,    /* try: body. `otherwise` has its clauses, and then the statements of its `else` */
    STMT_EXCEPT, /* except value as targets[0]: body, where both may be left out */
    STMT_FINALLY, /* try: body, finally: otherwise. Any clauses belong to a `try` in the body. */
    STMT_DELETE,  /* del targets[0] */
    STMT_YIELD,   /* value */
} stmt_kind;

/* A local that an `if`, a `try` or a loop assigns inside it, so that its values may merge. A
 * `yield` lists those of its whole function. */
typedef struct assigned_local {
    int local;
    bool live_at_head; /* may be read unassigned from a loop's test, or from a `try`'s handlers */
    bool live_after;   /* may be read after the whole statement before it is assigned again */
} assigned_local;

typedef struct assigned_list {
    assigned_local *items;
    size_t count;
} assigned_list;

/* `pass` and docstrings leave no statement. One that is refused is an EXPR_REFUSED expression. A
 * nested `def` assigns an EXPR_FUNCTION, `match` is an `if`, and `yield from` is a `for`. */
struct stmt {
    stmt_kind kind;
    location where;
    jibe_operator operation;
    expr_list targets;
    const expr *value, *message;
    stmt_list body, otherwise;
    assigned_list assigned;
    int first_yield, last_yield; /* that it is or holds, numbered from 1 in its function; or 0 */
    int yielding_loop;           /* of a `for` that holds one: its number among those, from 0 */
};

static inline size_t try_clause_count(const stmt *statement) {
    size_t count = 0;
    while (count < statement->otherwise.count &&
           statement->otherwise.items[count]->kind == STMT_EXCEPT) {
        count++;
    }
    return count;
}

static inline stmt_list try_else(const stmt *statement) {
    size_t clauses = try_clause_count(statement);
    return (stmt_list){statement->otherwise.items + clauses, statement->otherwise.count - clauses};
}

typedef struct parameter {
    const char *name;
    jibe_parameter_kind kind;
    const expr *default_value; /* evaluated among the unit's globals; NULL when required */
    pattern accepts;           /* from the annotation; narrows overloads only */
} parameter;

/* One of Numba's explicit signatures: arguments and the result are cast to it. */
typedef struct kernel_options {
    const char *fixed_target; /* NULL for a flexible kernel */
    bool fastmath, unchecked_bounds, parallel, cache, nogil, numpy_errors;
    rule_set rules;
    bool inherits_fastmath, inherits_error_model; /* from each caller */
    bool vectorize;                               /* a scalar kernel applied element by element */
    bool is_formula; /* its author may not know Python, so what only looks right is refused */
    struct {
        signature *items;
        size_t count;
    } signatures;
    const type **local_types; /* from `locals=`: NULL, or for each local its type or NULL */
} kernel_options;

/* Numba compiles signatures at the decorator, where there is no caller to inherit from. */
static inline bool kernel_could_inherit(const kernel_options *options) {
    return rule_table[options->rules].inherits_options && !options->signatures.count &&
           !options->vectorize;
}

typedef struct unit unit;

/* How a local is shared between a function and those nested in it. */
typedef struct local_sharing {
    int outer;        /* the same variable in the enclosing function, or NOT_LOCAL */
    bool is_captured; /* another function uses it too */
    bool is_rebound;  /* it belongs to this function, and a nested one declares it `nonlocal` */
} local_sharing;

typedef struct kernel {
    const unit *unit;
    const char *name, *docstring;
    location where;
    size_t position; /* of its binding in the unit */
    struct {
        parameter *items;
        size_t count;
    } parameters;
    struct {
        const char **items; /* the parameters come first */
        size_t count;
    } locals;
    struct {
        local_sharing *items; /* for each local */
        size_t count;
    } sharing;
    expr_list nonlocals; /* names */
    stmt_list body;
    size_t node_count;
    const struct kernel *enclosing; /* of a function that is nested in another */
    uint64_t serial;    /* no other function of this process has it, even once this one is freed */
    int yield_count;    /* a generator has some */
    stmt whole;         /* of a generator: it only lists all the locals that the body assigns */
    int yielding_loops; /* how many of its `for` loops hold one */
    bool is_comprehension;         /* the body is a nest of `for` and `if` around one `yield` */
    jibe_comprehension_kind makes; /* of a comprehension */
    bool is_lambda;                /* the body is one `return` */
    bool declares_only;            /* the body is `...` or `pass` */
    kernel_options options;
    const expr *overload_of;     /* from @overload: a name or dotted name; else NULL */
    const char *overload_target; /* NULL means `generic` */
} kernel;

typedef enum binding_kind {
    BINDING_IMPORT,   /* path: `import a.b as c` and `from a import b as c` both give "a.b" */
    BINDING_KERNEL,   /* kernel */
    BINDING_CONSTANT, /* value, evaluated among the bindings before this one */
} binding_kind;

/* What one top-level statement gives a name. A later binding of the name hides an earlier one. */
typedef struct binding {
    binding_kind kind;
    const char *name;
    location where;
    size_t position;
    const char *path;
    const kernel *kernel;
    const expr *value;

    /* These two change: a constant that needs run-time work, such as an array, is computed
     * once, by the first compile that meets it. The unit releases the value and frees its box. */
    _Atomic(jibe_value *) computed;
    bool is_settled; /* it has been computed, or found not to need it */
} binding;

/* One source file, or what one builder made. */
struct unit {
    arena memory;
    const char *file, *docstring;
    struct {
        const char **items; /* empty for a unit built without source; see unit_frame */
        size_t count;
        int first; /* the line of items[0] */
    } lines;
    struct {
        binding **items;
        size_t count;
    } bindings;
    struct binding_index *index;

    /* These change too, as jit/specialise/constants.c goes through the constants. */
    pid_t settling_in; /* the process that is doing so now, or 0 */
    bool is_settled;   /* it has once come to the end */
    bool is_standard;  /* it holds standard operators, which alone may use the primitives */
    bool is_trusted;   /* otherwise it must not see memory that nothing has written */
    rule_set rules;    /* of a `def` with no decorator: Numba's, if the unit imports it */
    bool may_print;
    void *owner; /* for whoever loads the unit; the compiler only hands it back */
};

void unit_forget_constants(const unit *source);
void unit_free(unit *freed);

/* The last binding of `name` at a position below `before`, or NULL. SIZE_MAX sees them all. */
binding *unit_find(const unit *searched, const char *name, size_t before);

/* The frame for a location. It borrows from the unit and from `function`. */
jibe_frame unit_frame(const unit *source, const char *function, location where);

/* Visits each name that a `:=` in the expression assigns. The expression may be NULL. */
void expr_visit_assigned(const expr *node, void (*visit)(void *context, const expr *name),
                         void *context);

void expr_print(text *out, const expr *node);
void unit_print(text *out, const unit *printed);
void kernel_print(text *out, const kernel *printed);
void kernel_print_parameters(text *out, const kernel *printed);

/* Binds a call's arguments as Python does. `keywords` is NULL, or has a name or NULL for each
 * argument. Writes each argument's parameter index to `parameter_of`, and returns NULL; or returns
 * why the call does not fit, in `memory`. */
const char *kernel_bind(arena *memory, const kernel *callee, size_t count,
                        const char *const *keywords, size_t *parameter_of);

/* Whether the last argument is the `out` that a vectorized kernel takes after its own. */
bool kernel_is_given_out(const kernel *callee, size_t count, const char *const *keywords);

#endif
