#include "src/modules/symbol.h"

#include "jit/kernel/namespace.h"
#include "src/core/check.h"
#include "src/modules/import.h"
#include "src/modules/standard.h"

#include <string.h>

/* How many imports and aliases a name may pass through. A circle of them ends here. */
enum { MAX_STEPS = 64 };

typedef struct search {
    arena *memory;
    const jibe_module *asker;
    code *user;
    bool may_be_missing;
    int steps;
} search;

static bool has_root(const char *path, const char *root) {
    size_t length = strlen(root);
    return strncmp(path, root, length) == 0 && (!path[length] || path[length] == '.');
}

static bool is_library(const char *path) {
    static const char *const roots[] = {"bisect", "builtins",    "cmath",    "collections",
                                        "copy",   "dataclasses", "enum",     "functools",
                                        "heapq",  "itertools",   "jibe",     "math",
                                        "numba",  "numpy",       "operator", "random"};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        if (has_root(path, roots[i])) {
            return true;
        }
    }
    return false;
}

static symbol value_symbol(jibe_value value) {
    return (symbol){.kind = SYMBOL_VALUE, .value = value};
}

/* Source that is not trusted gets the steps towards `jibe.ops.namespace.name` as namespaces, so
 * that the compiler asks about each attribute, wherever the value has been passed by then. */
static symbol library_symbol(const search *state, const char *path) {
    symbol found = {.kind = SYMBOL_LIBRARY, .path = path};
    if (state->asker->options.trusted ||
        (strcmp(path, "jibe") != 0 && !has_root(path, "jibe.ops"))) {
        return found;
    }
    const char *name = namespace_operator_at(state->memory, path);
    if (!name || state->may_be_missing) {
        return (symbol){.kind = SYMBOL_NAMESPACE};
    }
    if (namespace_of_operator(name) == NAMESPACE_OTHER &&
        (strstr(name, "::_") || !module_may_use(state->asker, name, strcspn(name, ":")))) {
        arena_throw(state->memory,
                    jibe_error_new(JIBE_ERROR_IMPORT,
                                   "source that is not trusted may not use '%s', which its host "
                                   "has not handed to it",
                                   name));
    }
    return found;
}

/* Source that is not trusted sees another module's public names, but neither its private ones nor
 * the inside of what it imports. */
static bool may_see(const jibe_module *importer, const jibe_module *module, const char *name) {
    bool is_own = !module->options.trusted && module->origin.root == importer->origin.root;
    return importer->options.trusted || is_own || (*name != '_' && !strchr(name, '.'));
}

const jibe_value *symbol_host_global(const jibe_module *module, const char *name) {
    for (size_t i = 0; i < module->options.constant_count; i++) {
        if (strcmp(module->options.constants[i].name, name) == 0) {
            return &module->options.constants[i].value;
        }
    }
    return NULL;
}

jibe_error *symbol_use_module(code *user, jibe_module *module) {
    if (!module->loaded) {
        return jibe_error_new(JIBE_ERROR_LOOKUP, "the module of %s has been freed",
                              module->unit->file);
    }
    if (user) {
        TRY(code_hold(user, &module->shared));
        TRY(watch(&user->inputs, &module->changed));
    }
    return NULL;
}

static void count_step(search *state, const char *name) {
    if (++state->steps > MAX_STEPS) {
        arena_throw(
            state->memory,
            jibe_error_new(
                JIBE_ERROR_IMPORT,
                "'%s' is defined in terms of itself, or through over %d imports and aliases", name,
                MAX_STEPS));
    }
}

static symbol find_bound(search *state, jibe_module *module, const char *name, size_t before,
                         const binding *ignored);

/* The standard files share helpers as `from ops.numpy.views import _along`. */
static symbol follow_standard_import(search *state, const char *path) {
    const char *file = strchr(path, '.') + 1, *name = strrchr(path, '.') + 1;
    jibe_module *module;
    THROW_IF(state->memory,
             standard_module(arena_copy_text(state->memory, file, name - 1 - file), &module));
    return module ? find_bound(state, module, name, SIZE_MAX, NULL)
                  : (symbol){.kind = SYMBOL_MISSING};
}

/* Tries each prefix of the path as a module, shortest first, and the rest as a name in it. */
static symbol follow_import(search *state, jibe_module *importer, const binding *import,
                            const char *path) {
    arena *memory = state->memory;
    if (is_library(path)) {
        return library_symbol(state, path);
    }
    if (importer->origin.standard) {
        return follow_standard_import(state, path);
    }
    count_step(state, path);
    const char *last_module = NULL;
    for (const char *end = path; *end;) {
        end += 1 + strcspn(end + 1, ".");
        const char *prefix = arena_copy_text(memory, path, end - path);
        jibe_module *module = import_module(memory, importer, prefix);
        if (!module) {
            continue;
        }
        if (!*end) {
            return (symbol){.kind = SYMBOL_NAMESPACE};
        }
        /* A package that imports its own submodule must not find that very import. */
        symbol found = may_see(importer, module, end + 1)
                           ? find_bound(state, module, end + 1, SIZE_MAX, import)
                           : (symbol){.kind = SYMBOL_MISSING};
        if (found.kind != SYMBOL_MISSING) {
            return found;
        }
        last_module = prefix;
    }
    if (state->may_be_missing || import_is_package(memory, importer, path)) {
        return (symbol){.kind = SYMBOL_NAMESPACE};
    }
    if (last_module) {
        arena_throw(memory, jibe_error_new(JIBE_ERROR_IMPORT, "module '%s' has no '%s'",
                                           last_module, path + strlen(last_module) + 1));
    }
    arena_throw(memory, jibe_error_new(
                            JIBE_ERROR_IMPORT,
                            "cannot import '%s': a kernel can use numpy, math, cmath, random, "
                            "jibe and other kernel files%s",
                            path, importer->options.trusted ? "" : " that its host hands to it"));
}

static symbol find_bound(search *state, jibe_module *module, const char *name, size_t before,
                         const binding *ignored) {
    THROW_IF(state->memory, symbol_use_module(state->user, module));
    const char *attributes = name + strcspn(name, ".");
    binding *bound =
        unit_find(module->unit, arena_copy_text(state->memory, name, attributes - name), before);
    if (!bound || bound == ignored) {
        const jibe_value *given = symbol_host_global(module, name);
        return given ? value_symbol(*given) : (symbol){.kind = SYMBOL_MISSING};
    }
    if (bound->kind == BINDING_IMPORT) {
        return follow_import(state, module, bound,
                             arena_format(state->memory, "%s%s", bound->path, attributes));
    }
    if (*attributes) {
        return (symbol){.kind = SYMBOL_MISSING};
    }
    if (bound->kind == BINDING_KERNEL) {
        return value_symbol(jibe_op_value(module->ops[bound->position]));
    }
    return (symbol){.kind = SYMBOL_GLOBAL, .unit = module->unit, .binding = bound};
}

symbol symbol_find(arena *memory, jibe_module *module, const char *name, size_t before,
                   code *user) {
    search state = {.memory = memory, .asker = module, .user = user};
    symbol found = find_bound(&state, module, name, before, NULL);
    if (found.kind != SYMBOL_MISSING) {
        return found;
    }
    /* A formula has nowhere to write `import math`. A host with `look_up` decides for itself. */
    if (!module->options.look_up && is_library(name)) {
        return library_symbol(&state, arena_copy_string(memory, name));
    }
    return found;
}

void symbol_load_import(arena *memory, jibe_module *module, const binding *import) {
    follow_import(&(search){.memory = memory, .asker = module, .may_be_missing = true}, module,
                  import, import->path);
}

const char *symbol_dotted_name(arena *memory, const expr *spelled) {
    if (spelled->kind != EXPR_ATTRIBUTE) {
        return spelled->kind == EXPR_NAME ? spelled->text : NULL;
    }
    const char *object = symbol_dotted_name(memory, spelled->left);
    return object ? arena_format(memory, "%s.%s", object, spelled->text) : NULL;
}

jibe_op *symbol_find_op(arena *memory, jibe_module *module, const char *name, size_t before) {
    search aliases = {.memory = memory};
    symbol found = symbol_find(memory, module, name, before, NULL);
    for (const char *alias; found.kind == SYMBOL_GLOBAL &&
                            (alias = symbol_dotted_name(memory, found.binding->value));) {
        count_step(&aliases, name);
        found = symbol_find(memory, found.unit->owner, alias, found.binding->position, NULL);
    }
    if (found.kind == SYMBOL_VALUE && found.value.kind == JIBE_OP) {
        return found.value.as.op;
    }
    const char *qualified =
        found.kind == SYMBOL_LIBRARY ? namespace_operator_at(memory, found.path) : NULL;
    if (!qualified) {
        arena_throw(memory, jibe_error_new(JIBE_ERROR_LOOKUP, "%s has no kernel named '%s'",
                                           module->unit->file, name));
    }
    jibe_op *op;
    THROW_IF(memory, op_intern(qualified, &op));
    return op;
}
