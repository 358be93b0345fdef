#include "src/modules/standard.h"

#include "jit/ir/math.h"
#include "jit/kernel/namespace.h"
#include "jit/support/error.h"
#include "src/modules/linking.h"
#include "src/modules/source.h"
#include "src/modules/standard_files.h"

#include <string.h>

const standard_alias standard_aliases[] = {
    {"abs", "absolute"},
    {"acos", "arccos"},
    {"acosh", "arccosh"},
    {"asin", "arcsin"},
    {"asinh", "arcsinh"},
    {"atan", "arctan"},
    {"atan2", "arctan2"},
    {"atanh", "arctanh"},
    {"bitwise_invert", "invert"},
    {"bitwise_left_shift", "left_shift"},
    {"bitwise_not", "invert"},
    {"bitwise_right_shift", "right_shift"},
    {"concat", "concatenate"},
    {"conj", "conjugate"},
    {"mod", "remainder"},
    {"permute_dims", "transpose"},
    {"pow", "power"},
    {"true_divide", "divide"},
    {0},
};

/* The name that an alias stands for, or NULL. */
static const char *resolve_alias(const char *name) {
    const standard_alias *each = standard_aliases;
    while (each->alias && (*each->alias != *name || strcmp(each->alias, name) != 0)) {
        each++;
    }
    return each->name;
}

/* The first file from `file` on that has a `def` of that name, or NULL. */
static const standard_file *next_defining(const standard_file *file, const char *name) {
    for (; file->name; file++) {
        for (const char *const *defined = file->defines; *defined; defined++) {
            if (**defined == *name && strcmp(*defined, name) == 0) {
                return file;
            }
        }
    }
    return NULL;
}

static const char *short_name_in_math(const char *name);

/* The file with a public name in a namespace, or NULL. `std` stands for those with short names. */
static const standard_file *find_public(standard_namespace wanted, const char *name) {
    const standard_file *best = NULL;
    /* `std::gamma` is the function in `math`, and not the distribution. */
    standard_namespace latest = wanted != NAMESPACE_STD    ? wanted
                                : short_name_in_math(name) ? NAMESPACE_LINALG
                                                           : NAMESPACE_RANDOM;
    for (const standard_file *file = standard_files;
         *name != '_' && (file = next_defining(file, name)); file++) {
        standard_namespace space = namespace_of_path(file->module);
        if (wanted <= space && space <= latest) {
            best = file;
            latest = space;
        }
    }
    return best;
}

static const char *bare_name(const char *qualified) {
    return strrchr(qualified, ':') + 1;
}

static const standard_file *file_of(const char *qualified) {
    standard_namespace space = namespace_of_operator(qualified);
    return space == NAMESPACE_OTHER ? NULL : find_public(space, bare_name(qualified));
}

bool standard_defines(const char *qualified) {
    return file_of(qualified) != NULL;
}

/* A function of the C library is one operator for `math` and NumPy, so that a target overloads it
 * once. Not so where the two give different answers: `math.floor` gives an int, and
 * `math.remainder` rounds to the nearest. */
static const char *short_name_in_math(const char *name) {
    static const char *const renamed[][2] = {
        {"gamma", "gamma"},  {"floor", NULL}, {"ceil", NULL},   {"trunc", NULL},
        {"remainder", NULL}, {"rint", NULL},  {"tgamma", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(renamed); i++) {
        if (strcmp(renamed[i][0], name) == 0) {
            return renamed[i][1];
        }
    }
    const char *aliased = resolve_alias(name);
    return math_find(name) < 0 ? NULL : aliased ? aliased : name;
}

const char *standard_short_name(const char *qualified) {
    standard_namespace space = namespace_of_operator(qualified);
    if (space > NAMESPACE_MATH) {
        return NULL;
    }
    const char *name = qualified + strlen(namespace_name(space)) + 1;
    if (*name++ != ':') {
        return NULL;
    }
    if (space == NAMESPACE_MATH) {
        return short_name_in_math(name);
    }
    const char *aliased = space <= NAMESPACE_NUMPY ? resolve_alias(name) : NULL;
    if (aliased || space == NAMESPACE_STD) {
        return aliased;
    }
    /* A host may implement a function of NumPy's that no file does, under either name. */
    const standard_file *home = find_public(NAMESPACE_STD, name);
    bool is_own = home ? namespace_of_path(home->module) == space
                       : space == NAMESPACE_NUMPY && !short_name_in_math(name);
    return is_own ? name : NULL;
}

/* For each file, its module once it is loaded. They are held for good. */
static jibe_module **modules;

static jibe_error *load_file(const standard_file *file, jibe_module **module) {
    if (!modules) {
        size_t count = 0;
        while (standard_files[count].name) {
            count++;
        }
        modules = (jibe_module **)memory_zeroed(count * sizeof *modules);
        if (!modules) {
            return error_out_of_memory();
        }
    }
    jibe_module **kept = &modules[file - standard_files];
    if (!*kept) {
        unit *parsed;
        TRY(source_parse(file->name, file->source, strlen(file->source), 1, &parsed));
        parsed->is_standard = true;
        const char *space = namespace_name(namespace_of_path(file->module));
        TRY(module_load(parsed, &(jibe_module_options){.trusted = true},
                        &(module_origin){.standard = space}, kept));
    }
    *module = *kept;
    return NULL;
}

jibe_error *standard_load(jibe_op *op) {
    if (op->standard && !op->standard_loaded) {
        jibe_module *module;
        TRY(load_file(file_of(op->name), &module));
        op->standard_loaded = true;
    }
    return NULL;
}

jibe_error *standard_module(const char *path, jibe_module **module) {
    *module = NULL;
    const standard_file *file = standard_files;
    while (file->name && strcmp(file->module, path) != 0) {
        file++;
    }
    return file->name ? load_file(file, module) : NULL;
}

jibe_error *standard_helper(const char *name, jibe_op **helper) {
    *helper = NULL;
    const standard_file *file = next_defining(standard_files, name);
    if (file) {
        jibe_module *module;
        TRY(load_file(file, &module));
        *helper = module->ops[unit_find(module->unit, name, SIZE_MAX)->position];
    }
    return NULL;
}
