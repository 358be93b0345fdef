/* Reading a kernel's decorators and annotations into its options and patterns. */
#include "jit/kernel/draft.h"
#include "jit/kernel/meaning.h"
#include "jit/support/memory.h"

#include <string.h>

typedef enum decorator_kind {
    DECORATOR_UNKNOWN,
    DECORATOR_JIT,
    DECORATOR_VECTORIZE,
    DECORATOR_OVERLOAD,
} decorator_kind;

typedef struct decoration {
    jibe_builder *builder;
    kernel *decorated;
    decorator_kind kind;
} decoration;

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0) {
        names++;
    }
    return *names != NULL;
}

#define IS_AMONG(name, ...) is_among(name, (const char *const[]){__VA_ARGS__, NULL})

static _Noreturn void reject(const decoration *use, scoped_expr value, const char *option,
                             const char *wanted) {
    draft_fail(use->builder, JIBE_ERROR_TYPING, value.node->where, "`%s` must be %s", option,
               wanted);
}

static bool read_flag(const decoration *use, const char *option, scoped_expr value) {
    bool negated = value.node->kind == EXPR_UNARY && value.node->operation == JIBE_NOT;
    const expr *flag =
        negated ? meaning_follow(scoped_part(value, value.node->left)).node : value.node;
    if (flag->kind == EXPR_INT) {
        return (flag->text[strspn(flag->text, "0")] != '\0') != negated;
    }
    if (flag->kind != EXPR_BOOL) {
        reject(use, value, option, "True or False, or a constant that is");
    }
    return (flag->number != 0) != negated;
}

static const char *read_string(const decoration *use, const char *option, scoped_expr value) {
    if (value.node->kind != EXPR_STRING) {
        reject(use, value, option, "a string, or a constant that is one");
    }
    return value.node->text;
}

/* Numba takes a set of LLVM's flags too. They permit and never demand, so fast-math is on only if
 * they permit all that it does. */
static bool read_fastmath(const decoration *use, scoped_expr value) {
    static const char *const needed[] = {"arcp", "contract", "nsz", "reassoc"};
    if (value.node->kind != EXPR_TUPLE && value.node->kind != EXPR_LIST &&
        value.node->kind != EXPR_SET) {
        return read_flag(use, "fastmath", value);
    }
    unsigned permitted = 0, all = (1U << COUNT_OF(needed)) - 1;
    for (size_t i = 0; i < value.node->items.count; i++) {
        scoped_expr flag = scoped_part(value, value.node->items.items[i]);
        const char *name = read_string(use, "fastmath", flag);
        unsigned own = strcmp(name, "fast") == 0 ? all : 0;
        for (size_t k = 0; k < COUNT_OF(needed); k++) {
            own |= (unsigned)(strcmp(name, needed[k]) == 0) << k;
        }
        if (!own && !IS_AMONG(name, "afn", "ninf", "nnan")) {
            reject(use, flag, "fastmath",
                   "made of the flags afn, arcp, contract, fast, ninf, nnan, nsz and reassoc");
        }
        permitted |= own;
    }
    return permitted == all;
}

static rule_set read_rules(const decoration *use, scoped_expr value) {
    for (int i = 0; i < RULE_SET_COUNT; i++) {
        if (strcmp(rule_table[i].name, read_string(use, "rules", value)) == 0) {
            return (rule_set)i;
        }
    }
    reject(use, value, "rules", "\"numpy\" or \"numba\"");
}

static void read_target(const decoration *use, const char *name) {
    kernel *decorated = use->decorated;
    if (use->kind == DECORATOR_OVERLOAD) {
        decorated->overload_target = name;
    } else if (use->kind == DECORATOR_VECTORIZE && IS_AMONG(name, "cpu", "parallel")) {
        /* To Numba's vectorize these two say only whether to use threads. */
        decorated->options.parallel |= strcmp(name, "parallel") == 0;
    } else {
        decorated->options.fixed_target = name;
    }
}

static void read_signature(const decoration *use, scoped_expr value) {
    kernel *decorated = use->decorated;
    signature read;
    if (!meaning_signature(value, &read)) {
        draft_fail(
            use->builder, JIBE_ERROR_TYPING, value.node->where,
            "cannot read this signature; write one like \"float64(int32, float32[:, ::1])\"");
    }
    if (read.parameters.count != decorated->parameters.count) {
        draft_fail(use->builder, JIBE_ERROR_TYPING, value.node->where,
                   "the signature has %zu parameter%s, but %s() has %zu", read.parameters.count,
                   read.parameters.count == 1 ? "" : "s", decorated->name,
                   decorated->parameters.count);
    }
    ARENA_PUSH(use->builder->memory, decorated->options.signatures, read);
}

static void read_signatures(const decoration *use, scoped_expr value) {
    if (value.node->kind != EXPR_LIST) {
        read_signature(use, value);
        return;
    }
    for (size_t i = 0; i < value.node->items.count; i++) {
        read_signature(use, scoped_part(value, value.node->items.items[i]));
    }
}

/* The parser turns a decorator's `{"x": t}` into `dict(x=t)`. */
static void read_locals(const decoration *use, scoped_expr value) {
    const char *wanted = "a dict from names to types, written in the decorator";
    if (value.node->kind != EXPR_CALL || value.node->left->kind != EXPR_NAME ||
        strcmp(value.node->left->text, "dict") != 0) {
        reject(use, value, "locals", wanted);
    }
    kernel *decorated = use->decorated;
    arena *memory = use->builder->memory;
    draft_use_nodes(use->builder, decorated->locals.count);
    const type **types = ARENA_ARRAY(memory, const type *, decorated->locals.count);
    for (size_t i = 0; i < value.node->items.count; i++) {
        const expr *entry = value.node->items.items[i];
        const type *read =
            entry->kind == EXPR_KEYWORD ? meaning_type(scoped_part(value, entry->left)) : NULL;
        if (!read) {
            reject(use, scoped_part(value, entry), "locals", wanted);
        }
        for (size_t k = 0; k < decorated->locals.count; k++) {
            types[k] = strcmp(decorated->locals.items[k], entry->text) == 0 ? read : types[k];
        }
    }
    decorated->options.local_types = types;
}

static void read_option(const decoration *use, scoped_expr keyword) {
    kernel_options *options = &use->decorated->options;
    const char *name = keyword.node->text;
    scoped_expr value = meaning_follow(scoped_part(keyword, keyword.node->left));
    draft_use_nodes(use->builder, draft_of(value.node)->size);
    if (IS_AMONG(name, "nopython", "inline", "forceinline", "debug", "looplift", "identity") ||
        (value.node->kind == EXPR_NONE && IS_AMONG(name, "target", "boundscheck", "signature"))) {
        return; /* they change no result here */
    }
    if (strcmp(name, "target") == 0) {
        read_target(use, read_string(use, name, value));
    } else if (strcmp(name, "fastmath") == 0) {
        options->fastmath = read_fastmath(use, value);
        options->inherits_fastmath = false;
    } else if (strcmp(name, "rules") == 0) {
        options->rules = read_rules(use, value);
    } else if (strcmp(name, "boundscheck") == 0) {
        options->unchecked_bounds = !read_flag(use, name, value);
    } else if (strcmp(name, "parallel") == 0) {
        options->parallel = read_flag(use, name, value);
    } else if (strcmp(name, "cache") == 0) {
        options->cache = read_flag(use, name, value);
    } else if (strcmp(name, "nogil") == 0) {
        options->nogil = read_flag(use, name, value);
    } else if (strcmp(name, "error_model") == 0) {
        if (!IS_AMONG(read_string(use, name, value), "python", "numpy")) {
            reject(use, value, name, "\"python\" or \"numpy\"");
        }
        options->numpy_errors = strcmp(value.node->text, "numpy") == 0;
        options->inherits_error_model = false;
    } else if (strcmp(name, "locals") == 0) {
        read_locals(use, value);
    } else if (IS_AMONG(name, "signature", "signature_or_function", "ftylist_or_function")) {
        read_signatures(use, value);
    } else if (strcmp(name, "forceobj") != 0 || read_flag(use, name, value)) {
        draft_fail(use->builder, JIBE_ERROR_TYPING, keyword.node->where,
                   "the option '%s' is not supported; there are target, fastmath, boundscheck, "
                   "parallel, cache, nogil, nopython, inline, error_model, locals and rules",
                   name);
    }
}

static void read_overloaded(const decoration *use, scoped_expr written) {
    const expr *root = written.node;
    while (root->kind == EXPR_ATTRIBUTE) {
        root = root->left;
    }
    if (root->kind != EXPR_NAME || use->decorated->overload_of) {
        draft_fail(use->builder, JIBE_ERROR_TYPING, written.node->where,
                   "a kernel overloads one operator, given by its name");
    }
    use->decorated->overload_of = written.node;
}

static void read_arguments(const decoration *use, scoped_expr call, size_t first) {
    for (size_t i = first; i < call.node->items.count; i++) {
        scoped_expr argument = scoped_part(call, call.node->items.items[i]);
        if (argument.node->kind == EXPR_KEYWORD) {
            read_option(use, argument);
        } else if (use->kind == DECORATOR_OVERLOAD && i == 0) {
            read_overloaded(use, argument);
        } else if (use->kind == DECORATOR_OVERLOAD && i == 1) {
            read_target(use, read_string(use, "target", meaning_follow(argument)));
        } else if (i > 0) {
            reject(use, argument, "an option", "given by keyword");
        } else if (meaning_follow(argument).node->kind != EXPR_NONE) {
            read_signatures(use, meaning_follow(argument));
        }
    }
}

/* `decorator` has been followed, and may be a call. */
static decorator_kind kind_of(scoped_expr decorator) {
    if (decorator.node->kind == EXPR_CALL) {
        decorator.node = decorator.node->left;
    }
    const char *name = NULL;
    known_library library = meaning_library(decorator, &name);
    if (library != LIBRARY_JIBE && library != LIBRARY_BUILTINS) { /* the second: not imported */
        return DECORATOR_UNKNOWN;
    }
    return IS_AMONG(name, "jit", "njit", "register_jitable") ? DECORATOR_JIT
           : strcmp(name, "vectorize") == 0                  ? DECORATOR_VECTORIZE
           : strcmp(name, "overload") == 0                   ? DECORATOR_OVERLOAD
                                                             : DECORATOR_UNKNOWN;
}

/* The file still loads, and only a call that reaches this kernel fails. */
static void refuse_kernel(jibe_builder *builder, kernel *refused, const expr *decorator) {
    const char *message = decorator->kind == EXPR_REFUSED
                              ? decorator->text
                              : "this decorator is not supported; kernels take jit, njit, "
                                "vectorize and overload, imported from jibe";
    builder->where = decorator->where;
    stmt *statement = ARENA_NEW(builder->memory, stmt);
    *statement = (stmt){STMT_EXPRESSION, decorator->where,
                        .value = draft_add_expr(builder, &(expr){EXPR_REFUSED, .text = message})};
    refused->body = (stmt_list){0};
    ARENA_PUSH(builder->memory, refused->body, statement);
    refused->declares_only = false;
    refused->yield_count = 0;
}

static void apply(jibe_builder *builder, kernel *decorated, scoped_expr written) {
    scoped_expr decorator = meaning_follow(written);
    decoration use = {builder, decorated, kind_of(decorator)};
    if (use.kind == DECORATOR_UNKNOWN) {
        refuse_kernel(builder, decorated, written.node);
        return;
    }
    decorated->options.vectorize |= use.kind == DECORATOR_VECTORIZE;
    bool is_call = decorator.node->kind == EXPR_CALL;
    if (use.kind != DECORATOR_OVERLOAD &&
        meaning_rules(is_call ? scoped_part(decorator, decorator.node->left) : decorator) ==
            RULES_NUMBA) {
        decorated->options.rules = RULES_NUMBA;
    }
    if (is_call) {
        read_arguments(&use, decorator, 0);
    }
    if (use.kind == DECORATOR_OVERLOAD && !decorated->overload_of) {
        draft_fail(builder, JIBE_ERROR_TYPING, written.node->where,
                   "say what this overloads: @overload(name, target=\"cpu\")");
    }
}

/* What follows from the options, once all are read. */
static void settle_options(kernel_options *options) {
    bool inherits = kernel_could_inherit(options);
    options->numpy_errors |=
        options->vectorize && rule_table[options->rules].divides_by_error_model;
    options->inherits_fastmath &= inherits;
    options->inherits_error_model &= inherits;
}

void draft_read_declarations(jibe_builder *builder, const draft_kernel *declared) {
    kernel *made = declared->made;
    scoped_expr scope = {NULL, builder, made->position};
    made->options.inherits_fastmath = made->options.inherits_error_model = true;
    made->options.rules = declared->decorators.count ? RULES_NUMPY : made->unit->rules;
    for (size_t i = 0; i < declared->annotations.count; i++) {
        const expr *annotation = declared->annotations.items[i];
        if (annotation) {
            made->parameters.items[i].accepts = meaning_pattern(scoped_part(scope, annotation));
        }
    }
    for (size_t i = declared->decorators.count; i-- > 0;) {
        apply(builder, made, scoped_part(scope, declared->decorators.items[i]));
    }
    for (size_t i = 0; i < declared->options.count; i++) {
        read_option(&(decoration){builder, made, DECORATOR_JIT},
                    scoped_part(scope, declared->options.items[i]));
    }
    settle_options(&made->options);
}

/* `fast = njit(slow, fastmath=True)` and `fast = njit(fastmath=True)(slow)` define a kernel. */
void draft_read_wrapper(jibe_builder *builder, binding *constant) {
    scoped_expr call = {constant->value, builder, constant->position};
    if (call.node->kind != EXPR_CALL || call.node->items.count == 0) {
        return;
    }
    scoped_expr name = meaning_follow(scoped_part(call, call.node->items.items[0]));
    scoped_expr decorator = meaning_follow(scoped_part(call, call.node->left));
    decorator_kind kind = kind_of(decorator);
    const binding *wrapped = name.node->kind == EXPR_NAME ? meaning_binding(name) : NULL;
    if (!wrapped || wrapped->kind != BINDING_KERNEL || kind == DECORATOR_UNKNOWN ||
        kind == DECORATOR_OVERLOAD) {
        return;
    }
    const kernel *original = wrapped->kernel;
    kernel *wrapper = ARENA_NEW(builder->memory, kernel);
    *wrapper = *original;
    wrapper->name = constant->name;
    wrapper->position = constant->position;
    wrapper->options = (kernel_options){.inherits_fastmath = true, .inherits_error_model = true};
    wrapper->overload_of = NULL;
    wrapper->overload_target = NULL;
    apply(builder, wrapper, decorator);
    read_arguments(&(decoration){builder, wrapper, kind}, call, 1);
    settle_options(&wrapper->options);
    constant->kind = BINDING_KERNEL;
    constant->kernel = wrapper;
    constant->value = NULL;
}
