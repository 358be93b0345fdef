#include "src/dispatch/compiling/answers.h"

#include "jit/kernel/namespace.h"
#include "jit/runtime/values/value.h"
#include "src/core/check.h"
#include "src/dispatch/compiling/choosers.h"
#include "src/dispatch/compiling/records.h"
#include "src/dispatch/compiling/resolve.h"
#include "src/modules/standard.h"
#include "src/modules/symbol.h"
#include "src/registry/callback.h"
#include "src/registry/target.h"
#include "src/retarget/retarget.h"

#include <string.h>

/* Those that need the lock are answered in a function that may throw. */
typedef struct question {
    session *asked_by;
    arena *memory;
    jibe_module *module;
    const char *name;
    size_t before;
    symbol symbol;
    call_query call;
    resolution resolution;
    bool has_choosers, skips_choosers; /* With the first alone, nothing is resolved. */
    const char *chosen_by;
} question;

static void use_module(void *context) {
    question *asked = context;
    THROW_IF(asked->memory, symbol_use_module(asked->asked_by->record, asked->module));
}

static void find_in_module(void *context) {
    question *asked = context;
    asked->symbol = symbol_find(asked->memory, asked->module, asked->name, asked->before,
                                asked->asked_by->record);
}

static bool is_tuple_class(const jibe_value *value) {
    const jibe_value *pair =
        value->kind == JIBE_TUPLE && value->count == 2 ? value->as.tuple.items : NULL;
    return pair && pair[0].kind == JIBE_TUPLE && pair[0].as.tuple.fields &&
           pair[1].kind == JIBE_TUPLE && pair[1].count <= pair[0].count;
}

static bool is_exception_class(const jibe_value *value) {
    return value->kind == JIBE_TUPLE && (value->count == 2 || value->count == 3) &&
           value->as.tuple.items[0].kind == JIBE_STRING &&
           value->as.tuple.items[1].kind == JIBE_STRING;
}

static jibe_error *read_host_symbol(const char *name, const jibe_symbol *given, symbol *found) {
    static const symbol_kind kinds[] = {
        [JIBE_SYMBOL_MISSING] = SYMBOL_MISSING,     [JIBE_SYMBOL_VALUE] = SYMBOL_VALUE,
        [JIBE_SYMBOL_LIBRARY] = SYMBOL_LIBRARY,     [JIBE_SYMBOL_NAMESPACE] = SYMBOL_NAMESPACE,
        [JIBE_SYMBOL_INTEGER] = SYMBOL_INTEGER,     [JIBE_SYMBOL_TUPLE_CLASS] = SYMBOL_TUPLE_CLASS,
        [JIBE_SYMBOL_EXCEPTION] = SYMBOL_EXCEPTION,
    };
    const jibe_value *value = &given->value;
    TRY(value_check(value));
    bool is_text = given->kind == JIBE_SYMBOL_LIBRARY || given->kind == JIBE_SYMBOL_INTEGER;
    if ((size_t)given->kind >= COUNT_OF(kinds) || (is_text && value->kind != JIBE_STRING) ||
        (given->kind == JIBE_SYMBOL_TUPLE_CLASS && !is_tuple_class(value)) ||
        (given->kind == JIBE_SYMBOL_EXCEPTION && !is_exception_class(value))) {
        return jibe_error_new(JIBE_ERROR_VALUE, "the host's answer for '%s' is malformed", name);
    }
    *found = (symbol){
        .kind = kinds[given->kind], .value = *value, .path = is_text ? value->as.string : NULL};
    return NULL;
}

static jibe_error *ask_host(question *asked) {
    const jibe_module_options *options = &asked->module->options;
    jibe_symbol given = {JIBE_SYMBOL_MISSING, jibe_none()};
    jibe_error *error = options->look_up(options->context, asked->name, &given);
    if (error) {
        jibe_value_release(&given.value);
        return error;
    }
    if (given.value.kind > JIBE_NONE) {
        TRY(code_hold_value(asked->asked_by->record, given.value));
    }
    return read_host_symbol(asked->name, &given, &asked->symbol);
}

jibe_error *answers_use_ops_in(session *user, const jibe_value *value) {
    registry_lock();
    jibe_error *error = code_use_ops_in(user->record, value);
    registry_unlock();
    return error;
}

static jibe_error *find_symbol(void *context, arena *memory, const unit *source, const char *name,
                               size_t before, symbol *found) {
    question asked = {context, memory, source->owner, name, before, .symbol.kind = SYMBOL_MISSING};
    const jibe_module_options *options = &asked.module->options;
    if (options->look_up && options->look_up_first) {
        TRY(registry_try(memory, use_module, &asked));
        TRY(ask_host(&asked));
    }
    if (asked.symbol.kind == SYMBOL_MISSING) {
        TRY(registry_try(memory, find_in_module, &asked));
    }
    if (asked.symbol.kind == SYMBOL_MISSING && options->look_up && !options->look_up_first) {
        TRY(ask_host(&asked));
    }
    *found = asked.symbol;
    return found->kind == SYMBOL_VALUE ? answers_use_ops_in(context, &found->value) : NULL;
}

/* The compiler has its own code for some standard names, so a miss there must be watched too. A
 * miss anywhere else fails the compile, and makes no entry. */
static jibe_error *find_operator(void *context, const char *name, jibe_op **found) {
    const session *asking = context;
    registry_lock();
    jibe_op *op = NULL;
    jibe_error *error = NULL;
    if (!strchr(name, ':')) {
        error = standard_helper(name, &op);
    } else if (namespace_of_operator(name) != NAMESPACE_OTHER) {
        error = op_intern(name, &op);
    } else {
        op = op_look_up(name);
    }
    if (op) {
        error = code_use_op(asking->record, op);
    }
    *found = op && op_is_implemented(op) ? op : NULL;
    registry_unlock();
    return error;
}

static const char *operator_name(void *context, const jibe_op *op) {
    (void)context;
    return op->name;
}

static bool is_overloaded(void *context, const jibe_op *op) {
    const session *asking = context;
    registry_lock();
    const overload *each = op->overloads;
    while (each && overload_is_standard(each)) {
        each = each->next;
    }
    bool found = each || callback_find_host_function(op, asking->target);
    registry_unlock();
    return found;
}

static void choose_overload(void *context) {
    question *asked = context;
    const session *asking = asked->asked_by;
    THROW_IF(asked->memory, code_use_op(asking->record, asked->call.op));
    asked->has_choosers = choosers_exist(asked->call.op, asking->target);
    if (asked->has_choosers && !asked->skips_choosers) {
        return;
    }
    asked->resolution = resolve_call(asked->memory, &asked->call, asking->target,
                                     asking->plan->form == ENTRY_SHAPES_ONLY);
    overload *chosen = asked->resolution.chosen;
    if (chosen) {
        THROW_IF(asked->memory,
                 code_hold(asking->record, chosen->kernel ? &module_of(chosen->kernel)->shared
                                                          : &chosen->registration.shared));
    }
}

static void keep_reason(void *context) {
    question *asked = context;
    const char *reason = asked->resolution.reason;
    asked->resolution.reason = reason && asked->chosen_by
                                   ? arena_format(asked->memory, "%s, %s", reason, asked->chosen_by)
                                   : arena_copy_string(asked->memory, reason);
}

/* Otherwise each call would leave a note on every overload in the compile's memory. */
static jibe_error *choose_in_scratch(question *asked) {
    arena scratch = {0}, *memory = asked->memory;
    asked->memory = &scratch;
    jibe_error *error = registry_try(&scratch, choose_overload, asked);
    asked->memory = memory;
    if (!error) {
        error = arena_try(memory, keep_reason, asked);
    }
    arena_free(&scratch);
    return error;
}

jibe_error *answers_retarget(session *asking, jibe_op **op) {
    if (!asking->retarget) {
        return NULL;
    }
    TRY(answers_use_ops_in(asking, &(jibe_value){.kind = JIBE_OP, .as.op = *op}));
    return retarget_apply(asking->retarget, *op, op);
}

jibe_error *answers_check_fixed(const session *asking, const kernel *called) {
    const char *fixed = called->options.fixed_target, *wanted = asking->target->info.name;
    if (fixed && strcmp(fixed, wanted) != 0) {
        return jibe_error_new(JIBE_ERROR_TARGET, "'%s' is fixed to another target: %s != %s",
                              called->name, wanted, fixed);
    }
    return NULL;
}

static const char *spell_arguments(arena *memory, const call_query *call) {
    text spelled = {0};
    resolve_print_arguments(&spelled, call);
    return arena_take_text(memory, &spelled);
}

static void run_target_hooks(void *context) {
    const question *asked = context;
    const kernel *checked = asked->resolution.chosen->kernel;
    const codegen_options *options = &asked->asked_by->target->options;
    for (const jibe_target *target = asked->asked_by->target; target;
         target = target->info.parent) {
        if (target->check_kernel) {
            registry_lock();
            op_reveal(asked->call.op);
            registry_unlock();
            jibe_kernel_info info = {
                .op = asked->call.op,
                .name = checked->name,
                .argument_types = spell_arguments(asked->memory, &asked->call),
                .file = checked->unit->file,
                .line = checked->where.line,
                .fastmath = checked->options.fastmath || options->fastmath,
                .boundscheck = !checked->options.unchecked_bounds && !options->unchecked_bounds,
                .parallel = checked->options.parallel,
            };
            THROW_IF(asked->memory, target->check_kernel(target->context, &info));
        }
    }
}

static void reveal_to_observer(const call_query *call) {
    registry_lock();
    op_reveal(call->op);
    for (size_t i = 0; i < call->count; i++) {
        op_reveal_in(call->args[i]);
    }
    registry_unlock();
}

static jibe_error *resolve(void *context, arena *memory, const call_query *call, callee *found) {
    session *asking = context;
    question asked = {.asked_by = asking, .memory = memory, .call = *call};
    if (call->op == asking->plan->op) {
        asked.call.op = asking->root;
    } else if (!op_is_of_library(call->op)) {
        TRY(answers_retarget(asking, &asked.call.op));
    }
    *found = (callee){0};
    TRY(choose_in_scratch(&asked));
    if (asked.has_choosers) {
        TRY(choosers_ask(asking, memory, &asked.call, found));
        if (found->wants_constants) {
            return NULL;
        }
        asked.skips_choosers = true;
        asked.chosen_by = found->reason;
        TRY(choose_in_scratch(&asked));
    }
    if (asking->plan->observe) {
        reveal_to_observer(call);
    }
    const overload *chosen = asked.resolution.chosen;
    *found = (callee){.reason = asked.resolution.reason};
    if (chosen && chosen->kernel) {
        found->kernel = chosen->kernel;
        TRY(answers_check_fixed(asking, chosen->kernel));
        if (!overload_is_standard(chosen)) {
            TRY(arena_try(memory, run_target_hooks, &asked));
        }
    } else if (chosen) {
        found->native = &chosen->native;
    }
    return NULL;
}

static jibe_error *keep_operators(void *context, const unit *source, const type *constant) {
    (void)context;
    registry_lock();
    jibe_error *error = module_keep_ops_in(source->owner, constant);
    registry_unlock();
    return error;
}

const kernel *answers_root_kernel(session *asking) {
    question asked = {.asked_by = asking, .memory = &asking->memory, .call = asking->request.call};
    asked.call.op = asking->root;
    choose_overload(&asked);
    return asked.has_choosers ? overload_definition(asking->root) : asked.resolution.chosen->kernel;
}

compile_host answers_host(session *asking) {
    return (compile_host){
        .context = asking,
        .find_symbol = find_symbol,
        .find_operator = find_operator,
        .operator_name = operator_name,
        .is_overloaded = is_overloaded,
        .resolve = resolve,
        .new_record = records_new,
        .switch_record = records_switch,
        .use_record = records_use,
        .publish = records_publish,
        .find_published = records_find,
        .keep_operators = keep_operators,
    };
}
