#include "src/dispatch/compiling/session.h"

#include "jit/cache/settings.h"
#include "jit/ir/backend.h"
#include "jit/runtime/values/kind.h"
#include "src/core/check.h"
#include "src/dispatch/compiling/answers.h"
#include "src/dispatch/compiling/resolve.h"
#include "src/modules/module.h"
#include "src/registry/callback.h"
#include "src/registry/target.h"
#include "src/retarget/scope.h"

/* Code that goes stale while it compiles is soon accepted, and used for that call alone, so that a
 * stream of registrations cannot starve a caller. An error that may be due to one is less welcome.
 */
enum { ATTEMPTS_FOR_FRESH_CODE = 3, ATTEMPTS_AFTER_ERRORS = 64 };

/* Compiles nest when a callback of one calls a kernel. Each takes a good deal of stack. */
enum { MAX_NESTED_SESSIONS = 16 };

static void check_dtypes(session *opened, const type *given) {
    for (size_t i = 0; given->kind == JIBE_TUPLE && i < given->count; i++) {
        check_dtypes(opened, given->items[i]);
    }
    jibe_kind dtype = given->kind == JIBE_ARRAY ? given->dtype : given->kind;
    if (kind_is_dtype(dtype) && !(opened->target->info.dtypes >> dtype & 1)) {
        arena_throw(&opened->memory,
                    jibe_error_new(JIBE_ERROR_TARGET, "target '%s' does not take %s",
                                   opened->target->info.name, jibe_dtype_name(dtype)));
    }
}

static jibe_op *find_spelled_operator(void *context, const char *name) {
    session *opened = context;
    jibe_op *op = NULL;
    registry_lock();
    jibe_error *error = module_find_operator(opened->plan->op->owner, name, &op);
    error = error ? error : code_use_op(opened->code, op);
    registry_unlock();
    THROW_IF(&opened->memory, error);
    return op;
}

static type_reader reader_of(session *opened, const char *spelling) {
    return (type_reader){.memory = &opened->memory,
                         .spelling = spelling,
                         .find_operator = find_spelled_operator,
                         .context = opened};
}

static void read_arguments(session *opened) {
    const session_plan *plan = opened->plan;
    arena *memory = &opened->memory;
    type_reader reader = reader_of(opened, plan->types);
    const char **keywords = NULL;
    type_list types =
        plan->call ? (type_list){.count = plan->call->count} : type_read_list(&reader, &keywords);
    if (types.count > COMPILE_MAX_ARGUMENTS) {
        arena_throw(memory, jibe_error_new(JIBE_ERROR_TYPING,
                                           "a call to a kernel has at most %d arguments, not %zu",
                                           COMPILE_MAX_ARGUMENTS, types.count));
    }
    if (plan->call) {
        types.items = ARENA_ARRAY(memory, const type *, types.count);
        for (size_t i = 0; i < types.count; i++) {
            types.items[i] = type_of_value(memory, &plan->call->args[i]);
            THROW_IF(memory, answers_use_ops_in(opened, &plan->call->args[i]));
        }
        opened->request.values = plan->call->args;
    }
    opened->request.call = (call_query){
        plan->op, types.items, plan->call ? plan->call->keywords : keywords, types.count, false,
        false,    NULL};
    if (plan->result) {
        reader = reader_of(opened, plan->result);
        opened->request.result = type_read(&reader);
    }
}

static void use_target(session *opened, jibe_target *target) {
    opened->target = target;
    THROW_IF(&opened->memory, watch(&opened->code->inputs, &target->withdrawn));
}

/* Outside any scope, a fixed kernel brings its own target. */
static void follow_root_kernel(session *opened, const kernel *root) {
    arena *memory = &opened->memory;
    const jibe_module *module = module_of(root);
    if (root->options.fixed_target && !opened->retarget) {
        jibe_target *fixed;
        THROW_IF(memory, jibe_target_find(root->options.fixed_target, &fixed));
        if (fixed != opened->target && fixed->options.unchecked_bounds &&
            !module->options.trusted) {
            arena_throw(memory, jibe_error_new(JIBE_ERROR_TARGET,
                                               "target '%s' has no bounds checks, so source that "
                                               "is not trusted may not choose it",
                                               fixed->info.name));
        }
        use_target(opened, fixed);
    }
    jibe_error *error = answers_check_fixed(opened, root);
    if (error) {
        jibe_frame frame = unit_frame(root->unit, root->name, root->where);
        arena_throw(memory, error_add_frame(error, &frame));
    }
}

static int64_t tighter(int64_t limit, int64_t other) {
    return other && (!limit || other < limit) ? other : limit;
}

/* A call obeys the limits of its kernel's module, and of each kernel's that is passed to it. */
static void obey_limits(codegen_options *options, const kernel *limited) {
    if (limited) {
        const jibe_module_options *limits = &module_of(limited)->origin.root->options;
        options->memory_limit = tighter(options->memory_limit, limits->memory_limit);
        options->thread_limit = (int)tighter(options->thread_limit, limits->thread_limit);
    }
}

/* The overload has to be chosen before the specialiser could find that it needs the strings. */
static void pin_strings(session *opened) {
    call_query *call = &opened->request.call;
    const type **types = ARENA_ARRAY(&opened->memory, const type *, call->count);
    for (size_t i = 0; i < call->count; i++) {
        types[i] = type_of_constant(&opened->memory, &opened->request.values[i]);
    }
    call->args = types;
}

static void settle_target(void *context) {
    session *opened = context;
    arena *memory = &opened->memory;
    opened->yielded = opened->plan->yields_to_host_function &&
                      callback_find_host_function(opened->plan->op, opened->current_target);
    if (opened->yielded) {
        return;
    }
    use_target(opened, opened->current_target);
    if (opened->retarget && opened->retarget->callback.function) {
        THROW_IF(memory, watch(&opened->code->inputs, &opened->retarget->freed));
    }
    if (opened->request.values && resolve_reads_strings(opened->root)) {
        pin_strings(opened);
    }
    const kernel *root = answers_root_kernel(opened);
    if (root) {
        follow_root_kernel(opened, root);
    }
    THROW_IF(memory, target_check_usable(opened->target, opened->plan->to_run));

    codegen_options *options = &opened->request.options;
    *options = opened->target->options;
    options->observe = opened->plan->observe;
    options->line_tables = options->backend->wants_line_tables();
    opened->request.uses_cache =
        cache_is_wanted(root && root->options.cache && module_of(root)->options.trusted);
    obey_limits(options, root);
    for (size_t i = 0; i < opened->request.call.count; i++) {
        const type *argument = opened->request.call.args[i];
        obey_limits(options, argument->kind == JIBE_OP ? overload_definition(argument->op) : NULL);
    }
}

static void open_session(void *context) {
    session *opened = context;
    arena *memory = &opened->memory;
    const session_plan *plan = opened->plan;
    opened->retarget = plan->context->retarget;
    opened->root = plan->op;
    opened->request.form = plan->form;
    opened->request.host = answers_host(opened);
    THROW_IF(memory, scope_current_target(plan->context, &opened->current_target));
    read_arguments(opened);
    THROW_IF(memory, answers_retarget(opened, &opened->root));
    THROW_IF(memory, registry_try(memory, settle_target, opened));
    for (size_t i = 0; !opened->yielded && i < opened->request.call.count; i++) {
        check_dtypes(opened, opened->request.call.args[i]);
    }
}

static bool is_stale(const session *asked) {
    registry_lock();
    bool stale = asked->code->stale;
    registry_unlock();
    return stale;
}

bool session_give_up(session *asked) {
    asked->retry = asked->may_retry && is_stale(asked);
    return asked->retry;
}

jibe_error *session_compile(session *compiling) {
    code *made = compiling->code;
    text spelled = {0};
    resolve_print_arguments(&spelled, &compiling->request.call);
    TRY(text_finish(&spelled, &made->argument_types));
    made->target = compiling->target;
    TRY(compile(&compiling->request, &made->compiled));
    registry_lock();
    op_reveal_in(made->compiled->result);
    registry_unlock();
    return NULL;
}

static jibe_error *attempt_until_settled(const session_plan *plan,
                                         jibe_error *(*work)(session *, void *context),
                                         void *context) {
    for (int attempt = 1;; attempt++) {
        session current = {
            .plan = plan, .code = code_new(), .may_retry = attempt < ATTEMPTS_FOR_FRESH_CODE};
        current.record = current.code;
        if (!current.code) {
            return error_out_of_memory();
        }
        jibe_error *error = arena_try(&current.memory, open_session, &current);
        if (!error && !current.yielded) {
            error = work(&current, context);
        }
        bool again = error ? attempt < ATTEMPTS_AFTER_ERRORS && is_stale(&current) : current.retry;
        arena_free(&current.memory);
        shared_release(&current.code->shared);
        if (!again) {
            return error;
        }
        jibe_error_free(error);
    }
}

jibe_error *session_run(const session_plan *plan, jibe_error *(*work)(session *, void *context),
                        void *context) {
    if (this_thread.session_depth == MAX_NESTED_SESSIONS) {
        return jibe_error_new(JIBE_ERROR_RECURSION,
                              "compiling '%s' keeps running callbacks that compile more",
                              plan->op->name);
    }
    uint64_t outer;
    TRY(critical_section_enter(&outer));
    this_thread.session_depth++;
    jibe_error *error = attempt_until_settled(plan, work, context);
    this_thread.session_depth--;
    critical_section_leave(outer);
    return error;
}
