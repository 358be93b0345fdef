/* Calling: resolving an operator, binding its arguments, and inlining its kernel. */
#include "jit/kernel/namespace.h"
#include "jit/specialise/boundary/foreign.h"
#include "jit/specialise/evaluation/functions.h"
#include "jit/specialise/evaluation/library/encoded_calls.h"
#include "jit/specialise/evaluation/library/tables.h"
#include "jit/specialise/evaluation/library/text.h"

#include <string.h>

enum { MAX_INLINE_DEPTH = 200 };

/* A nested function brings its `defaults`, which were evaluated where it was defined. */
static const value **bind_arguments(typer *self, const kernel *called, const arguments *args,
                                    const value *const *defaults) {
    size_t count = called->parameters.count;
    size_t *parameter_of = ARENA_ARRAY(self->memory, size_t, args->count + 1);
    const char *misfit =
        kernel_bind(self->memory, called, args->count, args->keywords, parameter_of);
    if (misfit) {
        /* It starts with the name, and users know the library's `_method_fill` as `fill`. */
        bool has_prefix = unit_is_standard(called->unit) && called->name[0] == '_' &&
                          strchr(called->name + 1, '_');
        const char *plain = has_prefix ? strchr(misfit + 1, '_') + 1 : misfit;
        refuse(self, "%s", plain + (has_prefix && *plain == '_'));
    }
    const value **parameters = ARENA_ARRAY(self->memory, const value *, count + 1);
    value_list rest = {0};
    for (size_t i = 0; i < args->count; i++) {
        if (called->parameters.items[parameter_of[i]].kind == JIBE_REST) {
            ARENA_PUSH(self->memory, rest, args->items[i]);
        } else {
            parameters[parameter_of[i]] = args->items[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        const parameter *unfilled = &called->parameters.items[i];
        const value *brought = defaults && unfilled->default_value ? *defaults++ : NULL;
        if (unfilled->kind == JIBE_REST) {
            parameters[i] = value_compound(self, VALUE_TUPLE, rest.count, rest.items);
        } else if (!parameters[i]) {
            parameters[i] = brought ? brought
                                    : constant_value(self, called->unit, called->position,
                                                     unfilled->default_value);
        }
        if (!parameters[i]) {
            refuse(self, "the default of `%s` is not a constant; compute it at module level",
                   unfilled->name);
        }
    }
    return parameters;
}

const value *run_inline(typer *self, const kernel *called, const value **parameters,
                        const type *declared_result, bool is_entry, const consumer *consumer) {
    activation *outer = self->activation, *inner = ARENA_NEW(self->memory, activation);
    if (outer->depth == MAX_INLINE_DEPTH) {
        refuse_limit(self,
                     arena_format(self->memory, "calls nest more than %d deep, each with new types",
                                  MAX_INLINE_DEPTH));
    }
    origin *caller = is_entry ? NULL : ARENA_NEW(self->memory, origin);
    if (caller) {
        *caller = outer->origin;
    }
    bool is_library = unit_is_standard(called->unit);
    const kernel *outermost = called;
    while (outermost->enclosing) {
        outermost = outermost->enclosing;
    }
    const kernel_options *options = &outermost->options;
    const activation *definer =
        called->enclosing ? parameters[called->parameters.count]->definer : NULL;
    *inner = (activation){
        .kernel = called,
        .options = options,
        .origin = {called->unit, called->name, called->where, caller},
        .before = SIZE_MAX,
        .locals = ARENA_ARRAY(self->memory, const value *, called->locals.count + 1),
        .consumer = consumer,
        .parameters = parameters,
        .typer = self,
        .declared_result = declared_result,
        .caller = outer,
        .depth = outer->depth + 1,
        .fastmath = self->options->fastmath || options->fastmath ||
                    (inherits_fastmath(called) && outer->fastmath) ||
                    (definer && definer->fastmath),
        .unchecked_bounds = self->options->unchecked_bounds || options->unchecked_bounds,
        .numpy_errors = options->numpy_errors ||
                        (inherits_error_model(called) && outer->numpy_errors) ||
                        (definer && definer->numpy_errors),
        .is_library = is_library,
    };
    if (!is_library) {
        self->result->inlined_calls++;
        inner->signature = value_type(
            self, value_compound(self, VALUE_TUPLE, called->parameters.count, parameters));
    }
    for (size_t i = 0; i < called->locals.count; i++) {
        inner->locals[i] = &value_unbound;
    }
    closure_enter(self, inner);
    self->activation = inner;
    for (size_t i = 0; i < called->parameters.count; i++) {
        assign(self, &(expr){.kind = EXPR_NAME, .where = called->where, .local = (int)i},
               parameters[i]);
    }
    inner->returns = join_point_open(self);
    if (run_statements(self, &called->body)) {
        join_point_enter(self, &inner->returns, closure_returning(self, &value_none), false);
    }
    inner->origin.where = called->where;
    const value **returned = join_point_merge(self, &inner->returns, 1 + inner->inherited_cells);
    if (!returned) {
        dead_end(self);
    }
    const value *result = merged(self, closure_leave(self, returned, is_entry), "the result");
    self->activation = outer;
    return result;
}

const value *call_inline(typer *self, const kernel *called, const value **parameters,
                         const type *declared_result, bool is_entry) {
    return run_inline(self, called, parameters, declared_result, is_entry, NULL);
}

static const value *call_function(typer *self, const value *called, const arguments *args) {
    const kernel *body = called->function;
    const value **parameters = bind_arguments(self, body, args, called->items);
    parameters[body->parameters.count] = called;
    return call_bound(self, body, parameters, NULL);
}

static const value *call_kernel(typer *self, const kernel *called, const arguments *args) {
    const value **parameters = bind_arguments(self, called, args, NULL);
    const type *declared_result = NULL;
    if (called->options.signatures.count) {
        const signature *chosen = choose_signature(self, called, parameters);
        activation *outer = self->activation, *casting = ARENA_NEW(self->memory, activation);
        *casting = *outer;
        casting->options = &called->options; /* the callee's rules decide how arguments convert */
        self->activation = casting;
        for (size_t i = 0; i < called->parameters.count; i++) {
            parameters[i] = cast_declared(self, parameters[i], chosen->parameters.items[i]);
        }
        self->activation = outer;
        declared_result = chosen->result;
    }
    return call_bound(self, called, parameters, declared_result);
}

static const value *resolve_and_call(typer *self, jibe_op *op, const arguments *args,
                                     bool only_if_overloaded);

static const value *apply_kernel(typer *self, const element_rule *rule, const arguments *elements) {
    /* So a target's overload for numbers changes arrays too. It is the library's call, which a mode
     * does not observe. */
    self->activation->is_library |= rule->op != NULL;
    const value *overloaded = rule->op ? resolve_and_call(self, rule->op, elements, true) : NULL;
    return overloaded ? overloaded : call_kernel(self, rule->kernel, elements);
}

/* One of NumPy's ufuncs as Numba applies it, as part of the expression around it. */
static const value *map_widened(typer *self, element_rule rule, arguments inputs) {
    const value *result = array_map(self, rule, &inputs);
    return result->array && take_unrounded(self, &inputs)
               ? array_rounded(self, array_map(self, rule, &inputs), result->dtype)
               : result;
}

static const value *call_vectorized(typer *self, jibe_op *op, const kernel *called,
                                    const arguments *args) {
    if (holds_function(args->count, args->items)) {
        refuse(self, "an element-wise function takes numbers and arrays, not a nested function; "
                     "call that in a `for` loop");
    }
    for (size_t i = 0; i < args->count; i++) {
        if (is_encoded(args->items[i]) && value_type(self, args->items[i])->kind == JIBE_ARRAY) {
            refuse(self, "an element-wise kernel takes no %s; loop over it, or convert with astype",
                   value_describe(self, args->items[i]));
        }
    }
    arguments inputs = *args;
    bool has_out = kernel_is_given_out(called, args->count, args->keywords);
    inputs.count -= has_out;
    inputs.items = values_copy(self, inputs.count, inputs.items);
    element_rule rule = {.apply = apply_kernel, .kernel = called};
    if (unit_is_standard(called->unit)) {
        rule.op = op;
        for (size_t i = 0; i < inputs.count; i++) {
            const value *given = value_present(self, inputs.items[i]);
            inputs.items[i] = given->kind == VALUE_SCALAR || given->kind == VALUE_ARRAY
                                  ? given
                                  : call_standard(self, "asarray", ARGUMENTS(given));
        }
    }
    const value *result = rule.op && rules_of(self)->widens_integers
                              ? map_widened(self, rule, inputs)
                              : array_map(self, rule, &inputs);
    return has_out && args->items[inputs.count]->kind != VALUE_NONE
               ? call_standard(self, "_into", ARGUMENTS(result, args->items[inputs.count]))
               : result;
}

static void note_resolution(typer *self, const call_query *query, const char *reason) {
    const origin *place = &self->activation->origin;
    if (!self->job->explain || !reason || self->activation->is_library) {
        return;
    }
    const char *name = self->host->operator_name(self->host->context, query->op);
    if (*name == '_' && !strstr(name, "::")) { /* a private helper of the library's */
        return;
    }
    const char *note = place->unit
                           ? arena_format(self->memory, "%s:%d: call to %s: %s", place->unit->file,
                                          place->where.line, name, reason)
                           : arena_format(self->memory, "call to %s: %s", name, reason);
    for (size_t i = 0; i < self->result->notes.count; i++) {
        if (strcmp(self->result->notes.items[i], note) == 0) {
            return;
        }
    }
    ARENA_PUSH(self->memory, self->result->notes, note);
}

/* An overload that is written with the function it replaces means the standard one. */
static bool is_being_replaced(const typer *self, const jibe_op *op) {
    const activation *running = self->activation;
    while (running && running->replaces != op) {
        running = running->caller;
    }
    return running != NULL;
}

static const value *call_resolved(typer *self, jibe_op *op, const kernel *called,
                                  const arguments *args) {
    activation *outer = self->activation;
    standard_namespace space =
        namespace_of_operator(self->host->operator_name(self->host->context, op));
    arguments taken = *args;
    if (unit_is_standard(called->unit) && space <= NAMESPACE_RANDOM && called->name[0] != '_') {
        const value *replaced = encoded_numpy_function(self, op, called, args);
        replaced = replaced ? replaced : object_numpy_function(self, called->name, args);
        if (replaced) {
            return replaced;
        }
        const value *given = value_compound(self, VALUE_TUPLE, args->count, args->items);
        const value *converted = objects_as_arrays(self, given);
        taken.items = converted->items;
        replaced = converted == given ? NULL : encoded_numpy_function(self, op, called, &taken);
        if (replaced) {
            return replaced;
        }
    }
    if (called->options.vectorize ||
        (unit_is_standard(called->unit) && space <= NAMESPACE_RANDOM)) {
        const value *operands =
            as_numpy_operand(self, value_compound(self, VALUE_TUPLE, taken.count, taken.items));
        taken.items = operands->items;
    }
    if (!unit_is_standard(called->unit) && space != NAMESPACE_OTHER) {
        self->activation = ARENA_NEW(self->memory, activation);
        *self->activation = *outer;
        self->activation->replaces = op;
        self->activation->caller = outer;
    }
    const value *result = called->options.vectorize
                              ? call_vectorized(self, op, called, &taken)
                              : without_unrounded(self, call_kernel(self, called, &taken));
    self->activation = outer;
    return result;
}

static const value *resolve_and_call(typer *self, jibe_op *op, const arguments *args,
                                     bool only_if_overloaded) {
    const type **types = ARENA_ARRAY(self->memory, const type *, args->count + 1);
    for (size_t i = 0; i < args->count; i++) {
        types[i] = value_type(self, args->items[i]);
    }
    call_query query = {
        op,  types, args->keywords, args->count, only_if_overloaded, is_being_replaced(self, op),
        NULL};
    if (query.prefers_standard && only_if_overloaded) {
        return NULL;
    }
    callee found = resolve_callee(self, query, args);
    if (!found.kernel && !found.native) {
        return NULL;
    }
    note_resolution(self, &query, found.reason);
    bool is_helper =
        found.kernel && unit_is_standard(found.kernel->unit) && found.kernel->name[0] == '_';
    bool is_observed = self->options->observe && self->activation->kernel &&
                       !self->activation->is_library && !is_helper;
    if (is_observed) {
        observe_enter(self, op, args);
    }
    const value *result = found.native ? call_native(self, found.native, args)
                                       : call_resolved(self, op, found.kernel, args);
    if (is_observed) {
        ir_call(self->code, TYPE_VOID, "jibe_rt_observe_leave", 1, &self->function->state);
    }
    return result;
}

const value *call_op(typer *self, jibe_op *op, const arguments *args) {
    const value *result = resolve_and_call(self, op, args, false);
    if (!result) {
        refuse(self, "%s has no implementation",
               self->host->operator_name(self->host->context, op));
    }
    return result;
}

jibe_op *find_standard(typer *self, const char *name) {
    jibe_op *op = NULL;
    /* A private helper goes by its bare name, which no source can ask the host for. */
    if (name[0] != '_' && !strchr(name, ':')) {
        name = arena_format(self->memory, "std::%s", name);
    }
    must(self, self->host->find_operator(self->host->context, name, &op));
    return op;
}

const value *call_if_overloaded(typer *self, jibe_op *op, const arguments *args) {
    return resolve_and_call(self, op, args, true);
}

const value *try_overloaded(typer *self, const char *name, const arguments *args) {
    jibe_op *op = find_standard(self, name);
    return op ? call_if_overloaded(self, op, args) : NULL;
}

const value *call_standard(typer *self, const char *name, const arguments *args) {
    jibe_op *op = find_standard(self, name);
    if (!op) {
        refuse(self, "this needs the operator std::%s, which nothing implements", name);
    }
    return call_op(self, op, args);
}

static const value *make_named_tuple(typer *self, const value *class, const arguments *args) {
    const char *class_name = class->fields->class_name;
    const value **items = ARENA_ARRAY(self->memory, const value *, class->count + 1);
    for (size_t i = 0, position = 0; i < args->count; i++) {
        const char *keyword = args->keywords ? args->keywords[i] : NULL;
        size_t field = keyword ? 0 : position++;
        while (keyword && field < class->count &&
               strcmp(class->fields->names[field], keyword) != 0) {
            field++;
        }
        if (field >= class->count || items[field]) {
            refuse(self, "argument %zu does not fit the fields of %s", i + 1, class_name);
        }
        items[field] = args->items[i];
    }
    for (size_t i = 0; i < class->count; i++) {
        items[i] = items[i] || !class->items ? items[i] : class->items[i];
        if (!items[i] || items[i]->kind == VALUE_UNBOUND) {
            refuse(self, "%s needs a value for `%s`", class_name, class->fields->names[i]);
        }
    }
    return value_new(self, (value){.kind = VALUE_TUPLE,
                                   .items = items,
                                   .count = class->count,
                                   .fields = class->fields,
                                   .op = class->op});
}

static const value *call_method(typer *self, const value *method, const arguments *args) {
    arguments all = arguments_after(self, method->items[0], args);
    if (method->count == 2) { /* of a user's class */
        return call_value(self, method->items[1], &all);
    }
    if (all.keywords && strcmp(method->text, "_str__format") == 0) {
        return text_format(self, &all);
    }
    jibe_op *replacement = find_replacement(self, "numpy.", method->text);
    if (replacement) {
        return call_op(self, replacement, &all);
    }
    const value *result = call_with_named_keys(self, find_standard(self, method->text), &all);
    return result ? result : call_standard(self, method->text, &all);
}

static const value *call_dtype(typer *self, const value *dtype, const arguments *args) {
    if (args->count > 1 || args->keywords) {
        refuse(self, "np.%s takes one number", jibe_dtype_name(dtype->dtype));
    }
    const value *given = args->count ? value_present(self, args->items[0]) : value_int(self, 0);
    given = given->kind == VALUE_BUFFER ? given->items[0] : objects_as_arrays(self, given);
    return given->kind == VALUE_ARRAY || given->kind == VALUE_TUPLE
               ? call_standard(self, "asarray", ARGUMENTS(given, dtype))
               : convert_to_store(self, given, dtype->dtype);
}

static const char wrapping_functions[] =
    "abs absolute add bitwise_and bitwise_invert bitwise_left_shift bitwise_not bitwise_or "
    "bitwise_xor clip invert lcm left_shift maximum minimum multiply negative pow power square "
    "subtract";

static const value *call_on_variant(typer *self, const arguments *args, const void *path) {
    return call_library(self, path, args);
}

/* Whether a function of numbers must see their variants. A float32 that holds its literal need not,
 * since math functions keep float32. Some built-ins give no number, or look at variants themselves.
 */
static bool tells_variants_apart(const char *path, const arguments *args) {
    bool differs = false;
    for (size_t i = 0; i < args->count; i++) {
        const value *given = args->items[i];
        if (given->kind != VALUE_SCALAR) {
            return false;
        }
        differs |= given->variants &&
                   (value_is_integer(given) || given->dtype != given->variants->numpy->dtype);
    }
    const char *name = after_prefix(path, "numpy.");
    return differs && (name ? is_listed(wrapping_functions, name)
                            : after_prefix(path, "math.") || strcmp(path, "builtins.abs") == 0);
}

const value *call_value(typer *self, const value *called, const arguments *args) {
    switch (called->kind) {
    case VALUE_OP: return call_op(self, called->op, args);
    case VALUE_LIBRARY:
        return tells_variants_apart(called->text, args)
                   ? apply_to_variants(self, args, call_on_variant, called->text)
                   : call_library(self, called->text, args);
    case VALUE_FUNCTION: return call_function(self, called, args);
    case VALUE_METHOD: return call_method(self, called, args);
    case VALUE_DTYPE: return call_dtype(self, called, args);
    case VALUE_TUPLE_CLASS: return make_named_tuple(self, called, args);
    default: break;
    }
    const value *result = call_special(self, called, "call", args);
    if (!result) {
        refuse(self, "%s cannot be called%s", value_describe(self, called),
               called->kind == VALUE_NAMESPACE
                   ? "; a kernel can make instances of a class that is written in Python, with one "
                     "base at most and no metaclass"
                   : "");
    }
    return result;
}
