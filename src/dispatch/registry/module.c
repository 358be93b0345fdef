#include "src/dispatch/registry/module.h"

#include "src/dispatch/core/check.h"
#include "src/dispatch/registry/overload.h"
#include "src/dispatch/registry/symbol.h"
#include "src/dispatch/registry/table.h"

#include <string.h>
#include <utlist.h>

typedef struct name_slot {
    jibe_module *module;
    UT_hash_handle hh;
    char name[];
} name_slot;

static jibe_module *modules;
static name_slot *names;

jibe_module *module_first(void) {
    return modules;
}

static name_slot *find_slot(const char *name) {
    name_slot *slot = NULL;
    if (name) {
        HASH_FIND_STR(names, name, slot);
    }
    return slot;
}

jibe_module *module_named(const char *name) {
    const name_slot *slot = find_slot(name);
    return slot ? slot->module : NULL;
}

static jibe_error *take_name(jibe_module *module) {
    const char *name = module->options.name;
    name_slot *slot = find_slot(name);
    if (!slot) {
        size_t size = strlen(name) + 1;
        slot = memory_allocate(sizeof *slot + size);
        if (!slot) {
            return error_out_of_memory();
        }
        memcpy(slot->name, name, size);
        HASH_ADD_STR(names, name, slot);
        if (!slot->hh.tbl) {
            memory_free(slot);
            return error_out_of_memory();
        }
    }
    slot->module = module;
    return NULL;
}

static void destroy(shared *object) {
    jibe_module *module = (jibe_module *)object;
    const jibe_module_options *options = &module->options;
    for (size_t i = 0; i < options->constant_count; i++) {
        jibe_value_release((jibe_value *)&options->constants[i].value);
    }
    for (size_t i = 0; i < options->native_count; i++) {
        const jibe_native *native = &options->natives[i].native;
        if (native->release) {
            native->release(native->context);
        }
    }
    if (options->release) {
        options->release(options->context);
    }
    for (size_t i = 0; i < module->private_ops.count; i++) {
        table_free(module->private_ops.items[i]);
    }
    if (module->origin.root != module) {
        shared_release(&module->origin.root->shared);
    }
    unit_free(module->unit);
    arena_free(&module->memory);
    memory_free(module);
}

static void unload(jibe_module *module) {
    name_slot *slot = find_slot(module->options.name);
    if (slot && slot->module == module) {
        HASH_DEL(names, slot);
        memory_free(slot);
    }
    module->loaded = false;
    DL_DELETE(modules, module);
    event_fire(&module->changed);
    event_fire(&module->unloaded);
    shared_retire(&module->shared);
}

/* Imports may form cycles, so counting them would not do. */
static void unload_unreachable(void) {
    jibe_module *module, *following, *to_visit = NULL;
    DL_FOREACH(modules, module) {
        module->reached = module->holds > 0;
        if (module->reached) {
            LL_PREPEND2(to_visit, module, next_to_visit);
        }
    }
    while (to_visit) {
        module = to_visit;
        to_visit = module->next_to_visit;
        for (size_t i = 0; i < module->imports.count; i++) {
            jibe_module *imported = module->imports.items[i].module;
            if (!imported->reached) {
                imported->reached = true;
                LL_PREPEND2(to_visit, imported, next_to_visit);
            }
        }
    }
    DL_FOREACH_SAFE(modules, module, following) {
        if (!module->reached) {
            unload(module);
        }
    }
}

void module_hold(jibe_module *module) {
    module->holds++;
    shared_retain(&module->shared);
}

void module_let_go(jibe_module *module) {
    if (--module->holds || !module->loaded) {
        return;
    }
    if (module->imports.count || module->ever_imported) {
        unload_unreachable();
    } else {
        unload(module);
    }
}

static void replace(jibe_module *old, jibe_module *successor) {
    successor->ever_imported |= old->ever_imported;
    for (jibe_module *importer = modules; old->ever_imported && importer;
         importer = importer->next) {
        for (size_t i = 0; i < importer->imports.count; i++) {
            if (importer->imports.items[i].module == old) {
                importer->imports.items[i].module = successor;
            }
        }
    }
    unload(old);
    if (old->imports.count) {
        unload_unreachable();
    }
}

static const char *copy_string(arena *memory, const char *string) {
    return string ? arena_copy_text(memory, string, strlen(string)) : NULL;
}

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
    return copy_string(&module->memory, name);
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
                                        module->origin.standard ? "std" : module->options.name,
                                        defined->name),
                           op));
    }
    THROW_IF(&work->scratch, overload_add_kernel(*op, NULL, defined, true, NULL));
}

/* Importing a file registers its overloads. One that is missing matters only if it is used. */
static void load_import(void *context) {
    step_work *work = context;
    if (work->bound->kind == BINDING_IMPORT) {
        symbol_load_import(&work->scratch, work->module, work->bound);
    }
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
    bool is_own = op->owner && op->owner->origin.root == module->origin.root;
    if (!is_own && !module->options.trusted && !module->origin.root->options.name) {
        arena_throw(&work->scratch,
                    jibe_error_new(JIBE_ERROR_VALUE,
                                   "an unnamed module that is not trusted may not overload '%s'",
                                   op->name));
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
    jibe_named_native *natives;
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
    module->options.name = copy_string(memory, given->name);
    module->options.import_path = copy_string(memory, given->import_path);
    module->origin.real_path = copy_string(memory, work->origin->real_path);
    module->origin.directory = copy_string(memory, work->origin->directory);
    module->origin.import_name = copy_string(memory, work->origin->import_name);
    add_host_globals(module, given);
    work->natives = ARENA_ARRAY(memory, jibe_named_native, given->native_count);

    const unit *source = module->unit;
    module->ops = ARENA_ARRAY(memory, jibe_op *, source->bindings.count);
    for (size_t i = 0; i < source->bindings.count; i++) {
        const binding *bound = source->bindings.items[i];
        bool is_public = (given->name || module->origin.standard) &&
                         unit_find(source, bound->name, SIZE_MAX) == bound;
        if (bound->kind == BINDING_KERNEL && !is_public) {
            module->ops[bound->position] = new_private_op(module, bound->name);
        }
    }
    if (given->name) {
        THROW_IF(memory, take_name(module));
    }
}

static jibe_error *link_module(preparation *work) {
    jibe_module *module = work->module;
    TRY(arena_try(&module->memory, prepare, work));
    TRY(for_each_binding(module, define_operator));
    TRY(for_each_binding(module, load_import));
    return for_each_binding(module, add_overload);
}

static jibe_error *check_options(const jibe_module_options *options) {
    const char *name = options->name;
    if (name && (!*name || strchr(name, ':') || strcmp(name, "std") == 0)) {
        return jibe_error_new(
            JIBE_ERROR_VALUE,
            "'%s' cannot name a module: a name is not empty, has no colon and is not std", name);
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
    jibe_module *module = error ? NULL : memory_zeroed(sizeof *module);
    if (!module) {
        unit_free(source);
        return error ? error : error_out_of_memory();
    }
    shared_init(&module->shared, destroy);
    module_hold(module);
    source->owner = module;
    module->unit = source;
    module->origin.standard = origin->standard;
    module->origin.root = origin->root ? origin->root : module;
    if (origin->root) {
        shared_retain(&origin->root->shared);
    }
    module->loaded = true;
    DL_PREPEND(modules, module);

    jibe_module *old = module_named(options->name);
    if (old) {
        module_hold(old); /* until it is known whether its successor loads */
    }
    preparation work = {.module = module, .given = options, .origin = origin};
    error = link_module(&work);
    if (old) {
        if (error) {
            find_slot(options->name)->module = old;
        } else {
            replace(old, module);
        }
        module_let_go(old);
        shared_release(&old->shared);
    }
    if (error) {
        module_let_go(module);
        shared_release(&module->shared);
        return error;
    }
    for (size_t i = 0; i < options->native_count; i++) {
        work.natives[i].native = options->natives[i].native;
    }
    module->options.natives = work.natives;
    module->options.native_count = options->native_count;
    module->options.release = options->release;
    *loaded = module;
    return NULL;
}
