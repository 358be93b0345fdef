#include "src/dispatch/intercept.h"

#include "jit/runtime/helpers/room.h"
#include "jit/runtime/values/value.h"
#include "jit/support/memory.h"
#include "src/core/check.h"
#include "src/dispatch/run.h"
#include "src/registry/callback.h"
#include "src/retarget/scope.h"

enum { MAX_CALLBACK_DEPTH = 200, MAX_WRAPPER_CLASSES = 32 };

__attribute__((always_inline)) static inline jibe_error *check_call(jibe_invocation *call) {
    if (!call->op || (call->count && !call->args)) {
        return jibe_error_new(JIBE_ERROR_VALUE, "a call's %s NULL",
                              call->op ? "arguments are" : "operator is");
    }
    bool has_keyword = false;
    for (size_t i = 0; i < call->count; i++) {
        const jibe_value *argument = &call->args[i];
        bool is_plain =
            (unsigned)argument->kind <= JIBE_NONE ||
            (argument->kind == JIBE_ARRAY && argument->as.array && argument->as.array->type_code);
        if (!is_plain) {
            TRY(value_check(argument));
        }
        has_keyword |= call->keywords && call->keywords[i];
    }
    call->keywords = has_keyword ? call->keywords : NULL;
    return NULL;
}

jibe_error *intercept_check(jibe_invocation *call) {
    return check_call(call);
}

/* The first few handlers fit in the stack's reserve, which spares usual calls the test. */
enum { UNCHECKED_DEPTH = 4, HANDLER_STACK_BYTES = 16 << 10 };

__attribute__((noinline)) static jibe_error *check_depth(const jibe_invocation *call) {
    if (this_thread.callback_depth < MAX_CALLBACK_DEPTH && room_on_stack(HANDLER_STACK_BYTES)) {
        return NULL;
    }
    return jibe_error_new(JIBE_ERROR_RECURSION, "handlers nest more than %d deep in a call to '%s'",
                          this_thread.callback_depth, call->op->name);
}

/* Handlers get a JIBE_STRING wherever one can hold a string. Other arguments stay as they are. */
__attribute__((noinline)) static jibe_error *
run_on_strings(jibe_handler handler, void *state, const jibe_invocation *call, jibe_value *result) {
    jibe_value *args = memory_allocate(call->count * sizeof *args);
    jibe_error *error = args ? NULL : error_out_of_memory();
    size_t ready = 0;
    for (; !error && ready < call->count; ready += !error) {
        args[ready] = call->args[ready];
        error = value_holds_kind(&args[ready], JIBE_TEXT) ? value_own(&args[ready]) : NULL;
    }
    jibe_invocation converted = *call;
    converted.args = args;
    error = error ? error : handler(state, &converted, result);
    while (ready--) {
        if (value_holds_kind(&call->args[ready], JIBE_TEXT)) {
            value_drop(&args[ready]);
        }
    }
    memory_free(args);
    return error;
}

static inline bool has_text(const jibe_invocation *call) {
    bool found = false;
    for (size_t i = 0; i < call->count; i++) {
        found |= call->args[i].kind > JIBE_ARRAY && value_holds_kind(&call->args[i], JIBE_TEXT);
    }
    return found;
}

/* Runs a handler with the thread's context set to a copy of the call's, in which `mode` is active.
 * Whatever the handler leaves open there ends with it. */
__attribute__((always_inline)) static inline jibe_error *
invoke(const jibe_context *context, const jibe_mode_scope *mode, const jibe_mode_scope *observer,
       jibe_handler handler, void *state, const jibe_invocation *call, jibe_value *result) {
    if (this_thread.callback_depth >= UNCHECKED_DEPTH) {
        TRY(check_depth(call));
    }
    jibe_context *own = &this_thread.context;
    const jibe_context saved = *own;
    if (context != own) {
        *own = *context;
    }
    own->mode = mode;
    own->observer = observer;
    own->last_scope = NULL;
    own->last_mode_scope = NULL;

    /* The result may take an argument's place, but not until the handler has returned. */
    bool is_argument = (uintptr_t)result - (uintptr_t)call->args < call->count * sizeof *result;
    jibe_value aside, *produced = is_argument ? &aside : result;
    *produced = jibe_none();
    this_thread.callback_depth++;
    jibe_error *error = has_text(call) ? run_on_strings(handler, state, call, produced)
                                       : handler(state, call, produced);
    this_thread.callback_depth--;
    *own = saved;
    if (error) {
        jibe_value_release(produced);
    } else if (is_argument) {
        *result = aside;
    }
    return error;
}

static jibe_error *invoke_callback(const jibe_context *context, const callback *found,
                                   const jibe_invocation *call, jibe_value *result) {
    return invoke(context, NULL, context->observer, found->given.function, found->given.context,
                  call, result);
}

static const callback *find_for_class(const jibe_op *op, const jibe_class *of_class) {
    const callback *rule = callback_find(op, CALLBACK_RULE, of_class);
    return rule ? rule : callback_find_wrapper(of_class);
}

static jibe_error *handle_by_class(void *state, const jibe_invocation *call, jibe_value *result) {
    const jibe_mode *mode = call->mode_scope->mode;
    uint64_t outer;
    TRY(critical_section_enter(&outer));
    const callback *found = mode->handler ? callback_find(call->op, CALLBACK_RULE, mode->of_class)
                                          : find_for_class(call->op, mode->of_class);
    jibe_error *error = found           ? found->given.function(found->given.context, call, result)
                        : mode->handler ? mode->handler(state, call, result)
                                        : jibe_forward(call, result);
    critical_section_leave(outer);
    return error;
}

static jibe_error *pass_on(void *state, const jibe_invocation *call, jibe_value *result) {
    (void)state;
    return jibe_forward(call, result);
}

jibe_error *intercept_mode(const jibe_context *context, jibe_op *op, const jibe_value *args,
                           size_t count, const char *const *keywords, jibe_value *result) {
    REQUIRE(result);
    const jibe_mode_scope *scope = context->mode;
    const jibe_mode *mode = scope->mode;
    jibe_invocation call = {op, args, count, keywords, scope, mode->of_class};
    TRY(check_call(&call));
    jibe_handler handler = mode->handler;
    if (!handler ||
        (mode->of_class && atomic_load_explicit(&op->callbacks, memory_order_relaxed))) {
        handler = handle_by_class;
    }
    const jibe_mode_scope *observer =
        context->observer || !mode->enter_nested ? context->observer : scope;
    jibe_error *error =
        invoke(context, scope->beneath, observer, handler, mode->state, &call, result);
    if (error && callback_declined(error)) {
        jibe_error_free(error);
        error = invoke(context, scope->beneath, observer, pass_on, NULL, &call, result);
    }
    return error;
}

/* What is among a call's arguments, and inside its tuples. */
typedef struct survey {
    bool has_fake, has_real_array, has_too_many_classes;
    size_t class_count;
    const jibe_class *classes[MAX_WRAPPER_CLASSES]; /* in the order in which to ask them */
} survey;

static bool descends_from(const jibe_class *of_class, const jibe_class *ancestor) {
    while (of_class && of_class != ancestor) {
        of_class = of_class->parent;
    }
    return of_class != NULL;
}

static void add_class(survey *seen, const jibe_class *added) {
    size_t place = 0;
    while (place < seen->class_count && !descends_from(added, seen->classes[place])) {
        place++;
    }
    if (place < seen->class_count && seen->classes[place] == added) {
        return;
    }
    if (seen->class_count == MAX_WRAPPER_CLASSES) {
        seen->has_too_many_classes = true;
        return;
    }
    for (size_t i = seen->class_count++; i > place; i--) {
        seen->classes[i] = seen->classes[i - 1];
    }
    seen->classes[place] = added;
}

static void survey_values(survey *seen, const jibe_op *op, const jibe_value *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const jibe_value *value = &values[i];
        if (value->kind == JIBE_ARRAY) {
            bool is_fake = value->as.array->flags & JIBE_ARRAY_FAKE;
            seen->has_fake |= is_fake;
            seen->has_real_array |= !is_fake;
        } else if (value->kind == JIBE_TUPLE || value->kind == JIBE_ENCODED) {
            survey_values(seen, op, value->as.tuple.items, value->count);
        } else if (value->kind == JIBE_OBJECT && find_for_class(op, value->as.object.of_class)) {
            add_class(seen, value->as.object.of_class);
        }
    }
}

static jibe_error *ask_wrappers(const jibe_context *context, const survey *seen,
                                jibe_invocation call, jibe_value *result) {
    if (seen->has_too_many_classes) {
        return jibe_error_new(JIBE_ERROR_TYPE, "a call has wrapped arrays of over %d classes",
                              MAX_WRAPPER_CLASSES);
    }
    for (size_t i = 0; i < seen->class_count; i++) {
        call.of_class = seen->classes[i];
        const callback *found = find_for_class(call.op, call.of_class);
        if (found) {
            jibe_error *error = invoke_callback(context, found, &call, result);
            if (!callback_declined(error)) {
                return error;
            }
            jibe_error_free(error);
        }
    }
    text names = {0};
    for (size_t i = 0; i < seen->class_count; i++) {
        text_printf(&names, "%s%s", i ? ", " : "",
                    seen->classes[i]->name ? seen->classes[i]->name : "?");
    }
    jibe_error *error = names.failed ? error_out_of_memory()
                                     : jibe_error_new(JIBE_ERROR_TYPE,
                                                      "every wrapped-array class declined '%s': %s",
                                                      call.op->name, names.bytes);
    text_free(&names);
    return error;
}

typedef enum outcome { HANDLED, RUN_KERNEL, RUN_ON_SHAPES } outcome;

/* Call it in a critical section. `next` is left as it is if the call has been dealt with. */
static jibe_error *try_callbacks(const jibe_context *context, const jibe_invocation *call,
                                 jibe_value *result, outcome *next) {
    survey seen;
    seen.has_fake = seen.has_real_array = seen.has_too_many_classes = false;
    seen.class_count = 0;
    survey_values(&seen, call->op, call->args, call->count);
    if (seen.class_count && !context->unwrapped) {
        return ask_wrappers(context, &seen, *call, result);
    }
    bool on_shapes = seen.has_fake || (context->shapes_only && !seen.has_real_array);
    if (call->op->callbacks) {
        const callback *found = on_shapes ? callback_find(call->op, CALLBACK_FAKE, NULL) : NULL;
        if (!found) {
            jibe_target *target;
            TRY(scope_current_target(context, &target));
            found = callback_find_host_function(call->op, target);
            if (found && seen.has_fake) {
                return jibe_error_new(JIBE_ERROR_NOT_IMPLEMENTED,
                                      "'%s' is a host function, so it needs a fake implementation "
                                      "to take fake arrays",
                                      call->op->name);
            }
        }
        if (found) {
            return invoke_callback(context, found, call, result);
        }
    }
    *next = on_shapes ? RUN_ON_SHAPES : RUN_KERNEL;
    return NULL;
}

jibe_error *intercept_call(const jibe_context *context, jibe_op *op, const jibe_value *args,
                           size_t count, const char *const *keywords, jibe_value *result) {
    REQUIRE(result);
    jibe_invocation call = {.op = op, .args = args, .count = count, .keywords = keywords};
    TRY(check_call(&call));
    for (;;) {
        uint64_t outer;
        TRY(critical_section_enter(&outer));
        outcome next = HANDLED;
        jibe_error *error = try_callbacks(context, &call, result, &next);
        critical_section_leave(outer);
        bool overtaken = false;
        if (next != HANDLED) {
            error = run_kernel(context, &call, next == RUN_ON_SHAPES, result, &overtaken);
        }
        if (!overtaken) {
            return error;
        }
    }
}
