/* Compiling each function of a library for each of its targets. */
#include "jit/runtime/values/kind.h"
#include "src/core/check.h"
#include "src/dispatch/compiling/answers.h"
#include "src/export/export.h"
#include "src/registry/target.h"
#include "src/retarget/scope.h"

static bool has_writable_array(const jibe_value *value) {
    for (size_t i = 0; kind_has_items(value->kind) && i < value->count; i++) {
        if (has_writable_array(&value->as.tuple.items[i])) {
            return true;
        }
    }
    return value->kind == JIBE_ARRAY && !(value->as.array->flags & JIBE_ARRAY_READONLY);
}

/* A copy would silently stop following such an array, and keep the kernel's writes from it. */
static jibe_error *find_portable_symbol(void *context, arena *memory, const unit *source,
                                        const char *name, size_t before, symbol *found) {
    TRY(answers_host(context).find_symbol(context, memory, source, name, before, found));
    if (found->kind == SYMBOL_VALUE && has_writable_array(&found->value)) {
        return jibe_error_new(JIBE_ERROR_TYPING,
                              "'%s' is a writable array of this process, so a library cannot hold "
                              "it; make it read-only, or pass it as an argument",
                              name);
    }
    return NULL;
}

static jibe_error *resolve_portably(void *context, arena *memory, const call_query *call,
                                    callee *found) {
    TRY(answers_host(context).resolve(context, memory, call, found));
    if (found->native) {
        return jibe_error_new(JIBE_ERROR_TYPING,
                              "'%s' is a native function of this process, so a library cannot "
                              "hold it",
                              jibe_op_name(call->op));
    }
    return NULL;
}

static jibe_error *make_object(session *current, void *context) {
    exported_object *made = context;
    current->request.host.find_symbol = find_portable_symbol;
    current->request.host.resolve = resolve_portably;
    compiled_object_free(&made->compiled);
    TRY(compile_object(&current->request, &made->compiled));
    if (!session_give_up(current)) {
        made->target = current->target;
        made->inputs = current->code;
        shared_retain(&made->inputs->shared);
    }
    return NULL;
}

static void compile_variant(library *built, const jibe_context *context, variant *made) {
    arena *memory = &built->memory;
    for (size_t i = 0; i < built->spec->function_count; i++) {
        const jibe_library_function *asked = &built->spec->functions[i];
        exported_function *function = &built->functions[i];
        exported_object *object = &built->objects[made->first_object + i];
        const session_plan plan = {.context = context,
                                   .op = asked->op,
                                   .types = asked->parameters,
                                   .result = asked->result,
                                   .form = ENTRY_TYPED};
        THROW_IF(memory, session_run(&plan, make_object, object));
        if (function->result && function->result != object->compiled.result) {
            arena_throw(memory, jibe_error_new(JIBE_ERROR_TYPING,
                                               "'%s' has another result type for target '%s', and "
                                               "a C function has only one",
                                               function->name, object->target->info.name));
        }
        function->result = object->compiled.result;

        /* Outside any scope, fixed kernels bring their own targets. */
        const machine *needs = &object->target->machine;
        if (!made->name || machine_missing_feature(needs, &made->needs)) {
            made->name = object->target->info.name;
        }
        made->needs.features |= needs->features;
    }
}

static int feature_count(const variant *counted) {
    return __builtin_popcountll(counted->needs.features);
}

void compile_variants(library *built) {
    arena *memory = &built->memory;
    const jibe_library_spec *spec = built->spec;
    size_t count = spec->target_count ? spec->target_count : 1;
    built->variants = ARENA_ARRAY(memory, variant, count);
    built->objects = ARENA_ARRAY(memory, exported_object, count * spec->function_count);
    built->object_count = count * spec->function_count;
    for (size_t i = 0; i < count; i++) {
        jibe_context context = *context_or_thread(built->context);
        jibe_scope scope; /* dropped with the context */
        if (spec->target_count) {
            THROW_IF(memory, jibe_scope_enter_in(&context, &scope,
                                                 jibe_default_retarget(spec->targets[i])));
        }
        variant made = {.first_object = i * spec->function_count};
        compile_variant(built, &context, &made);
        size_t place = built->variant_count++;
        for (; place && feature_count(&built->variants[place - 1]) < feature_count(&made);
             place--) {
            built->variants[place] = built->variants[place - 1];
        }
        built->variants[place] = made;
    }
}
