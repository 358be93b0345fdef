#include "src/modules/linking.h"

#include "jit/kernel/namespace.h"
#include "src/core/check.h"
#include "src/modules/symbol.h"
#include "src/registry/overload.h"

#include <string.h>

static jibe_op *new_private_op(jibe_module *module, const char *name) {
    jibe_op *op = ARENA_NEW(&module->memory, jibe_op);
    op_init_private(op, name, module);
    ARENA_PUSH(&module->memory, module->private_ops, op); // NOLINT(bugprone-sizeof-expression)
    return op;
}

static const char *copy_global_name(jibe_module *module, const char *name) {
    if (!name) {
        arena_throw(&module->memory,
                    jibe_error_new(JIBE_ERROR_VALUE, "a module's constant or native has no name"));
    }
    return arena_copy_string(&module->memory, name);
}

static void add_host_globals(jibe_module *module, const jibe_module_options *given) {
    arena *memory = &module->memory;
    if ((given->constant_count && !given->constants) || (given->native_count && !given->natives)) {
        arena_throw(memory,
                    jibe_error_new(JIBE_ERROR_VALUE, "a module's constants or natives are NULL"));
    }
    jibe_named_constant *globals =
        ARENA_ARRAY(memory, jibe_named_constant, given->constant_count + given->native_count);
    size_t *count = &module->options.constant_count;
    module->options.constants = globals;
    for (size_t i = 0; i < given->native_count; i++) {
        const char *name = copy_global_name(module, given->natives[i].name);
        const jibe_value *known = symbol_host_global(module, name);
        if (!known) {
            globals[*count] =
                (jibe_named_constant){name, jibe_op_value(new_private_op(module, name))};
            known = &globals[(*count)++].value;
        }
        THROW_IF(memory, overload_add_native(known->as.op, NULL, &given->natives[i].native, NULL));
    }
    for (size_t i = 0; i < given->constant_count; i++) {
        globals[*count].name = copy_global_name(module, given->constants[i].name);
        THROW_IF(memory, jibe_value_copy(&given->constants[i].value, &globals[*count].value));
        ++*count;
    }
}

/* Each step below is run on every binding before the next step is. */
typedef struct step_work {
    jibe_module *module;
    const binding *bound;
    arena scratch;
} step_work;

static void define_operator(void *context) {
    step_work *work = context;
    jibe_module *module = work->module;
    const kernel *defined = work->bound->kernel;
    if (work->bound->kind != BINDING_KERNEL) {
        return;
    }
    if (defined->options.unchecked_bounds && !module->options.trusted) {
        arena_throw(&work->scratch,
                    jibe_error_new(
                        JIBE_ERROR_VALUE,
                        "'%s' turns bounds checks off, which source that is not trusted may not do",
                        defined->name));
    }
    jibe_op **op = &module->ops[work->bound->position];
    if (!*op) {
        THROW_IF(&work->scratch,
                 op_intern(arena_format(&work->scratch, "%s::%s",
                                        module->origin.standard ? module->origin.standard
                                                                : module->options.name,
                                        defined->name),
                           op));
    }
    THROW_IF(&work->scratch, overload_add_kernel(*op, NULL, defined, true, NULL));
}

/* Importing a file registers its overloads. One that is missing matters only if it is used. A
 * standard file has none, and waits until it is needed. */
static void load_import(void *context) {
    step_work *work = context;
    if (work->bound->kind == BINDING_IMPORT && !work->module->origin.standard) {
        symbol_load_import(&work->scratch, work->module, work->bound);
    }
}

static jibe_error *check_may_overload(const jibe_module *module, const jibe_op *op) {
    if (module->options.trusted) {
        return NULL;
    }
    bool is_own = op->owner && op->owner->origin.root == module->origin.root;
    if (!is_own && !module->origin.root->options.name) {
        return jibe_error_new(JIBE_ERROR_VALUE,
                              "an unnamed module that is not trusted may not overload '%s'",
                              op->name);
    }
    /* The library's unchecked loops, and every other module, rely on what these give. */
    if (op_is_of_library(op)) {
        return jibe_error_new(JIBE_ERROR_VALUE, "source that is not trusted may not overload '%s'",
                              op->name);
    }
    return NULL;
}

static void add_overload(void *context) {
    step_work *work = context;
    jibe_module *module = work->module;
    const kernel *added = work->bound->kernel;
    if (work->bound->kind != BINDING_KERNEL || !added->overload_of) {
        return;
    }
    jibe_op *op =
        symbol_find_op(&work->scratch, module,
                       symbol_dotted_name(&work->scratch, added->overload_of), added->position);
    jibe_error *refusal = check_may_overload(module, op);
    if (refusal) {
        op_remove_if_unused(op);
        arena_throw(&work->scratch, refusal);
    }
    THROW_IF(&work->scratch, overload_add_kernel(op, added->overload_target, added, false, NULL));
}

static jibe_error *for_each_binding(jibe_module *module, void (*step)(void *context)) {
    const unit *source = module->unit;
    for (size_t i = 0; i < source->bindings.count; i++) {
        step_work work = {.module = module, .bound = source->bindings.items[i]};
        jibe_error *error = arena_try(&work.scratch, step, &work);
        arena_free(&work.scratch);
        if (error) {
            jibe_frame frame = unit_frame(source, "", work.bound->where);
            return error_add_frame(error, &frame);
        }
    }
    return NULL;
}

typedef struct preparation {
    jibe_module *module;
    const jibe_module_options *given;
    const module_origin *origin;
} preparation;

/* Does all that needs the module's own memory. Release callbacks wait for the load to succeed. */
static void prepare(void *context) {
    preparation *work = context;
    jibe_module *module = work->module;
    const jibe_module_options *given = work->given;
    arena *memory = &module->memory;
    module->options = (jibe_module_options){
        .trusted = given->trusted,
        .memory_limit = given->memory_limit,
        .thread_limit = given->thread_limit,
        .resolve_import = given->resolve_import,
        .look_up = given->look_up,
        .look_up_first = given->look_up_first,
        .context = given->context,
    };
    module->unit->is_trusted = given->trusted;
    module->unit->may_print = given->trusted || given->may_print;
    module->options.name = arena_copy_string(memory, given->name);
    module->options.import_path = arena_copy_string(memory, given->import_path);
    module->options.namespaces = arena_copy_string(memory, given->namespaces);
    module->origin.real_path = arena_copy_string(memory, work->origin->real_path);
    module->origin.directory = arena_copy_string(memory, work->origin->directory);
    module->origin.import_name = arena_copy_string(memory, work->origin->import_name);
    add_host_globals(module, given);
    module->natives = ARENA_ARRAY(memory, jibe_native, given->native_count);

    const unit *source = module->unit;
    module->ops = ARENA_ARRAY(memory, jibe_op *, source->bindings.count);
    for (size_t i = 0; i < source->bindings.count; i++) {
        const binding *bound = source->bindings.items[i];
        bool is_public = (given->name || (module->origin.standard && bound->name[0] != '_')) &&
                         unit_find(source, bound->name, SIZE_MAX) == bound;
        if (bound->kind == BINDING_KERNEL && !is_public) {
            module->ops[bound->position] = new_private_op(module, bound->name);
        }
    }
    if (given->name) {
        THROW_IF(memory, module_take_name(module));
    }
}

static jibe_error *link_module(jibe_module *module, const jibe_module_options *options,
                               const module_origin *origin) {
    preparation work = {.module = module, .given = options, .origin = origin};
    TRY(arena_try(&module->memory, prepare, &work));
    TRY(for_each_binding(module, define_operator));
    TRY(for_each_binding(module, load_import));
    return for_each_binding(module, add_overload);
}

static jibe_error *check_options(const jibe_module_options *options) {
    const char *name = options->name;
    if (name && (!*name || strchr(name, ':') || namespace_is_reserved(name))) {
        return jibe_error_new(
            JIBE_ERROR_VALUE,
            "'%s' cannot name a module: a name is not empty, has no colon and is not a standard "
            "namespace, such as std, numpy or math",
            name);
    }
    if (options->memory_limit < 0 || options->thread_limit < 0) {
        return jibe_error_new(JIBE_ERROR_VALUE, "a module's limits cannot be negative");
    }
    /* One that is there only because something imports it gives way. */
    const jibe_module *old = module_named(name);
    if (old && old->holds && !options->replace) {
        return jibe_error_new(JIBE_ERROR_IMPORT, "a module named '%s' is already loaded, from %s",
                              name, old->unit->file);
    }
    return NULL;
}

jibe_error *module_load(unit *source, const jibe_module_options *options,
                        const module_origin *origin, jibe_module **loaded) {
    jibe_error *error = check_options(options);
    jibe_module *module = error ? NULL : module_new(source, origin);
    if (!module) {
        unit_free(source);
        return error ? error : error_out_of_memory();
    }
    jibe_module *old = module_named(options->name);
    if (old) {
        module_hold(old); /* until it is known whether its successor loads */
    }
    error = link_module(module, options, origin);
    if (old) {
        if (error) {
            (void)module_take_name(old); /* which cannot fail, as the name has its slot */
        } else {
            module_replace(old, module);
        }
        module_drop_hold(old);
        shared_release(&old->shared);
    }
    if (error) {
        module_drop_hold(module);
        shared_release(&module->shared);
        return error;
    }
    for (size_t i = 0; i < options->native_count; i++) {
        module->natives[i] = options->natives[i].native;
    }
    module->options.native_count = options->native_count;
    module->options.release = options->release;
    *loaded = module;
    return NULL;
}
