#include "src/registry/overload.h"

#include "src/core/check.h"
#include "src/modules/module.h"
#include "src/modules/standard.h"
#include "src/registry/target.h"

#include <utlist.h>

static void unlink_overload(jibe_registration *withdrawn) {
    overload *removed = (overload *)withdrawn;
    if (removed->prev) {
        DL_DELETE(removed->op->overloads, removed);
        event_fire(&removed->op->changed);
    }
    op_remove_if_unused(removed->op);
}

typedef struct addition {
    overload *added;
    void (*fill)(overload *added, const void *given);
    const void *given;
} addition;

void overload_describe_native(overload *added, const char *parameters, const char *result) {
    arena *memory = &added->registration.memory;
    /* Private operators of two modules may share a name. */
    static unsigned long private_serial;
    added->native.name = arena_format(memory, "%s@%s(%s)#%lu", added->op->name, added->target,
                                      parameters, added->op->owner ? ++private_serial : 0);
    added->native.parameters = type_parse_list(memory, parameters);
    added->native.result = type_parse_one(memory, result);
}

static void read_native(overload *added, const void *given) {
    const jibe_native *native = given;
    if (!native || !native->function || !native->parameters || !native->result) {
        arena_throw(&added->registration.memory,
                    jibe_error_new(JIBE_ERROR_VALUE,
                                   "a native for '%s' needs a function, parameters and a result",
                                   added->op->name));
    }
    added->native = (native_callee){
        .function = native->function, .context = native->context, .pure = native->pure};
    overload_describe_native(added, native->parameters, native->result);
}

static void link_overload(void *context) {
    const addition *work = context;
    overload *added = work->added;
    arena *memory = &added->registration.memory;
    watcher *lifetime = &added->registration.lifetime;
    added->target = target_copy_known_name(memory, added->target);
    THROW_IF(memory, op_watch_lifetime(added->op, lifetime));
    if (added->kernel) {
        THROW_IF(memory, watch(lifetime, &module_of(added->kernel)->unloaded));
    } else {
        work->fill(added, work->given);
    }
    DL_APPEND(added->op->overloads, added);
    /* A standard file loads before anything relies on it, so that changes nothing. */
    if (!overload_is_standard(added)) {
        event_fire(&added->op->changed);
    }
}

static jibe_error *add(jibe_op *op, const char *target, const kernel *implementation,
                       bool is_definition, addition work, overload **out) {
    overload *added = work.added = registration_new(sizeof *added, unlink_overload);
    if (!added) {
        op_remove_if_unused(op);
        return error_out_of_memory();
    }
    added->op = op;
    added->target = target;
    added->kernel = implementation;
    added->is_definition = is_definition;
    jibe_error *error = arena_try(&added->registration.memory, link_overload, &work);
    if (error) {
        registration_withdraw(&added->registration);
    } else if (out) {
        *out = added;
    }
    return error;
}

jibe_error *overload_add_kernel(jibe_op *op, const char *target, const kernel *implementation,
                                bool is_definition, overload **added) {
    return add(op, target, implementation, is_definition, (addition){0}, added);
}

jibe_error *overload_add_other(jibe_op *op, const char *target,
                               void (*fill)(overload *added, const void *given), const void *given,
                               overload **added) {
    return add(op, target, NULL, false, (addition){NULL, fill, given}, added);
}

jibe_error *overload_add_native(jibe_op *op, const char *target, const jibe_native *native,
                                overload **added) {
    return overload_add_other(op, target, read_native, native, added);
}

static overload *find_definition(const jibe_op *op) {
    overload *each = op->overloads;
    while (each && !each->is_definition) {
        each = each->next;
    }
    return each;
}

const kernel *overload_definition(const jibe_op *op) {
    const overload *found = find_definition(op);
    return found ? found->kernel : NULL;
}

bool overload_only_declares(const overload *asked) {
    return asked->is_definition && asked->kernel->declares_only;
}

bool overload_is_standard(const overload *asked) {
    return asked->kernel && module_of(asked->kernel)->origin.standard &&
           (asked->is_definition || asked->kernel->overload_of);
}

void overload_print_parameters(text *out, const kernel *printed) {
    text_puts(out, "(");
    kernel_print_parameters(out, printed);
    text_puts(out, ")");
}

void overload_print(text *out, const overload *printed) {
    const kernel *implementation = printed->kernel;
    if (implementation) {
        text_puts(out, implementation->name);
        overload_print_parameters(out, implementation);
        text_puts(out, " at ");
        text_name(out, implementation->unit->file);
        text_printf(out, ":%d", implementation->where.line);
        return;
    }
    if (printed->chooser.function) {
        text_puts(out, "chooser ");
        text_name(out, printed->chooser.label);
        return;
    }
    text_puts(out, printed->native.function     ? "native ("
                   : printed->native.c_function ? "C function ("
                                                : "LLVM text (");
    for (size_t i = 0; i < printed->native.parameters.count; i++) {
        text_puts(out, i ? ", " : "");
        type_print(out, printed->native.parameters.items[i]);
    }
    text_puts(out, ") -> ");
    type_print(out, printed->native.result);
}

static jibe_error *add_definition_of(jibe_op *op, const char *target, jibe_op *source,
                                     overload **added) {
    TRY(standard_load(source));
    const kernel *definition = overload_definition(source);
    if (!definition) {
        return jibe_error_new(JIBE_ERROR_VALUE, "'%s' has no def to use as an overload of '%s'",
                              source->name, op->name);
    }
    return overload_add_kernel(op, target, definition, false, added);
}

jibe_error *jibe_register_overload(jibe_op *op, const char *target, jibe_op *kernel,
                                   jibe_registration **registration) {
    REQUIRE(op);
    REQUIRE(kernel);
    overload *added = NULL;
    registry_lock();
    jibe_error *error = add_definition_of(op, target, kernel, &added);
    error = registration_finish((jibe_registration *)added, error, NULL, NULL, registration);
    registry_unlock();
    jibe_collect();
    return error;
}

static jibe_error *replace_definition(jibe_op *op, const jibe_op *source) {
    if (!op->owner) {
        return jibe_error_new(JIBE_ERROR_VALUE,
                              "'%s' is in the registry; replace its module to redefine it",
                              op->name);
    }
    const kernel *definition = source->owner ? overload_definition(source) : NULL;
    if (!definition) {
        return jibe_error_new(JIBE_ERROR_VALUE, "'%s' is not a def of an unnamed module",
                              source->name);
    }
    overload *replaced = find_definition(op);
    TRY(overload_add_kernel(op, NULL, definition, true, NULL));
    if (replaced) {
        registration_withdraw(&replaced->registration);
    }
    return NULL;
}

jibe_error *jibe_replace_definition(jibe_op *op, jibe_op *kernel) {
    REQUIRE(op);
    REQUIRE(kernel);
    registry_lock();
    jibe_error *error = replace_definition(op, kernel);
    registry_unlock();
    jibe_collect();
    return error;
}

jibe_error *jibe_register_native(jibe_op *op, const char *target, const jibe_native *native,
                                 jibe_registration **registration) {
    REQUIRE(op);
    REQUIRE(native);
    overload *added = NULL;
    registry_lock();
    jibe_error *error = overload_add_native(op, target, native, &added);
    error = registration_finish((jibe_registration *)added, error, native->context, native->release,
                                registration);
    registry_unlock();
    jibe_collect();
    return error;
}

static void read_chooser(overload *added, const void *given) {
    const char *label = ((const jibe_chooser *)given)->label;
    added->chooser = *(const jibe_chooser *)given;
    added->chooser.label =
        arena_copy_string(&added->registration.memory, label ? label : "(unnamed)");
}

jibe_error *jibe_register_chooser(jibe_op *op, const char *target, const jibe_chooser *chooser,
                                  jibe_registration **registration) {
    REQUIRE(op);
    REQUIRE(chooser);
    REQUIRE(chooser->function);
    overload *added = NULL;
    registry_lock();
    jibe_error *error = overload_add_other(op, target, read_chooser, chooser, &added);
    error = registration_finish((jibe_registration *)added, error, chooser->context,
                                chooser->release, registration);
    registry_unlock();
    jibe_collect();
    return error;
}
