/* Deciding whether a call is inlined, and which of its constants the callee has to know.
 *
 * A user's kernel is first typed on its own, for the types of its arguments. That gives its size,
 * and tells which arguments would change a type if they were constants. The decision follows from
 * those and from whether the call is in a loop, and never from how large the caller is. */
#include "jit/specialise/core/fixed_dict.h"
#include "jit/specialise/evaluation/functions.h"

/* The largest callee that is inlined, counting all that it calls. */
enum {
    LIMIT_ANYWHERE = 150,
    LIMIT_IN_LOOP = 600,     /* where a call would keep the loop out of vector lanes */
    LIMIT_WITH_ARRAYS = 600, /* which then fuse with the caller's */
    LIMIT_WHERE_NEEDED = 20000,
};

/* Products of smaller constants are not expected to pass 64 bits. */
#define LARGE_CONSTANT (INT64_C(1) << 15)

/* The library recurses on constants to unroll, so for it only the same constants are a cycle. */
static bool library_repeats(typer *self, const activation *running, const value **parameters) {
    for (size_t i = 0; i < running->kernel->parameters.count; i++) {
        const value *old = running->parameters[i], *new = parameters[i];
        if ((old->kind == VALUE_TUPLE || new->kind == VALUE_TUPLE) && old->count != new->count) {
            return false; /* without the cost of describing a long table for each of its items */
        }
        if (value_type(self, old) != value_type(self, new) ||
            (value_is_constant(old) && value_is_constant(new) &&
             !abstract_equal(abstract_of(self, old, 0), abstract_of(self, new, 0)))) {
            return false;
        }
    }
    return true;
}

bool is_running(typer *self, const kernel *called, const value **parameters) {
    for (const activation *running = self->activation; running; running = running->caller) {
        if (running->kernel != called) {
            continue;
        }
        if (running->signature
                ? running->signature ==
                      value_type(self, value_compound(self, VALUE_TUPLE, called->parameters.count,
                                                      parameters))
                : running->typer == self && library_repeats(self, running, parameters)) {
            return true;
        }
    }
    return false;
}

typedef struct argument_survey {
    bool has_lazy, has_iterator;
} argument_survey;

/* Puts an array in memory in the place of each lazy one, which only a real call would store. */
static const value *as_if_stored(typer *self, const value *given, argument_survey *found) {
    found->has_iterator |= given->use != NULL;
    if (given->array && given->array->source) {
        found->has_lazy = true;
        array *stored = array_copy(self, given->array);
        stored->source = NULL;
        stored->data = stored->owner = ir_integer(self->code, TYPE_POINTER, 0);
        array_set_strides(self, stored, LAYOUT_C);
        return value_array(self, stored);
    }
    if (!given->items || (given->kind == VALUE_TUPLE && given->count >= LEAST_TABLE_ITEMS &&
                          value_is_constant(given))) {
        return given;
    }
    value changed = *given;
    changed.items = ARENA_ARRAY(self->memory, const value *, given->count + 1);
    for (size_t i = 0; i < given->count; i++) {
        changed.items[i] = as_if_stored(self, given->items[i], found);
    }
    return value_new(self, changed);
}

/* A long constant tuple stays a constant, which the callee keeps as a table. */
static void describe_arguments(typer *self, call_pattern *call, const value *given) {
    const value *known = abstract_of(self, given, 0);
    call->parameters = abstract_generalise(self, known);
    for (size_t i = 0; i < given->count && !call->is_recursive; i++) {
        const value *each = given->items[i];
        if (each->kind == VALUE_TUPLE && each->count >= LEAST_TABLE_ITEMS &&
            value_is_constant(each)) {
            call->parameters->items[i] = known->items[i];
        }
    }
    call->parts = abstract_split(self, call->parameters, given);
}

static part_set constant_parts(const part_list *parts, int64_t least_size) {
    part_set found = 0;
    for (size_t i = 0; i < parts->count && i < MAX_TRACKED_PARTS; i++) {
        const inst *content = parts->items[i].content;
        bool counts = ir_is_constant(content) && content->type != TYPE_POINTER &&
                      (content->integer >= least_size || content->integer <= -least_size);
        found |= (part_set)counts << i;
    }
    return found;
}

static part_set sets_within(const part_sets *sets, part_set constants, part_set any_of) {
    part_set found = 0;
    for (size_t i = 0; i < sets->count; i++) {
        found |= !(sets->items[i] & ~constants) && (sets->items[i] & any_of) ? sets->items[i] : 0;
    }
    return found;
}

/* Recursion would make a function for each new value, so it keeps only what it cannot do without.
 */
static part_set parts_to_pin(const callable *callee, const call_pattern *call) {
    const constant_uses *uses = &callee->constants;
    part_set constants = constant_parts(&call->parts, 0), found = uses->required & constants;
    if (!call->is_recursive) {
        found |= sets_within(&uses->deciding, constants, constants) |
                 sets_within(&uses->overflowing, constants,
                             constant_parts(&call->parts, LARGE_CONSTANT)) |
                 (uses->result & ~constants ? 0 : uses->result);
    }
    return found & ~call->pinned;
}

/* What decides a type in the callee decides one here too, if it is passed straight on. */
static void pass_decisions_up(typer *self, const callable *callee, const call_pattern *call) {
    const part_sets *sets = &callee->constants.deciding;
    for (size_t i = 0; i < sets->count; i++) {
        part_set sources = 0;
        bool is_direct = true;
        for (size_t j = 0; j < call->parts.count && j < MAX_TRACKED_PARTS; j++) {
            const inst *content = call->parts.items[j].content;
            if ((sets->items[i] >> j & 1) && !ir_is_constant(content)) {
                part_set own = content->argument ? constant_sources(self, content) : 0;
                is_direct &= own != 0;
                sources |= own;
            }
        }
        if (is_direct) {
            note_sources(self, sources, true);
        }
    }
}

static bool may_be_carried(const inst *number, int depth) {
    bool found = number->op == OP_GET || depth == 0;
    for (size_t i = 0; !found && ir_is_floating(number) && i < number->count; i++) {
        found = may_be_carried(number->args[i], depth - 1);
    }
    return found;
}

/* A `prange` has to see which elements its iterations write, and how they update a reduction. */
static bool threads_need_body(const typer *self, const callable *callee, const call_pattern *call) {
    enum { MAX_DEPTH = 6 };
    const inst *loop = self->loop;
    while (loop && !(loop->flags & INST_PARALLEL)) {
        loop = loop->parent ? loop->parent->owner : NULL;
    }
    bool needs = callee->effects.changes_memory;
    for (size_t i = 0; loop && i < call->parts.count; i++) {
        const inst *content = call->parts.items[i].content;
        needs |= !ir_predates(content, loop) && may_be_carried(content, MAX_DEPTH);
    }
    /* Of an array that the loop writes, the callee may read only this iteration's elements. */
    return loop && (needs || callee->effects.reads || callee->effects.reads_anywhere);
}

static bool is_worth_inlining(typer *self, const callable *callee, const call_pattern *call,
                              bool has_lazy) {
    if (callee->has_failed || callee->is_recursive) {
        return false;
    }
    if (callee->must_inline || is_fake_call(self) || threads_need_body(self, callee, call)) {
        return callee->must_inline || callee->size <= LIMIT_WHERE_NEEDED;
    }
    uint32_t limit = has_lazy || callee->gives_arrays ? LIMIT_WITH_ARRAYS : LIMIT_ANYWHERE;
    limit = self->loop || self->is_in_element_rule ? LIMIT_IN_LOOP : limit;
    return !self->job->graph->never_inlines && callee->size <= limit;
}

/* NULL if the call is to be inlined. */
static callable *choose_callee(typer *self, call_pattern *call, bool has_lazy) {
    for (;;) {
        callable *callee = callable_for(self, call, false);
        if (!call->is_recursive && is_worth_inlining(self, callee, call, has_lazy)) {
            return NULL;
        }
        part_set more = parts_to_pin(callee, call);
        if (!more) {
            return callee->has_failed && !call->is_recursive ? NULL : callee;
        }
        call->pinned |= more;
    }
}

/* Tells whether the callee suits the containers that it is given, and those wanted of it. If not,
 * each side has learnt from the other, and the call has another key. */
static bool containers_agree(typer *self, const callable *callee, call_pattern *call) {
    byte_list given = {0}, wanted = {0};
    if (callee->parameters.length) {
        abstract_pack(self, &given, call->parameters);
    }
    if (given.count && !bytes_equal(&given, &callee->parameters)) {
        const value *learnt = abstract_unpack(self, callee->parameters.bytes);
        merged(self, abstract_join(self, call->parameters, learnt, true), "an argument");
        return false;
    }
    const value *result = callable_result(self, callee);
    if (result && value_holds_containers(result)) {
        abstract_pack(self, &wanted, result);
    }
    if (wanted.count && !bytes_equal(&wanted, &callee->result)) {
        call->wanted_result = wanted;
        return false;
    }
    return true;
}

static callable *agreeing_callee(typer *self, call_pattern *call) {
    enum { MAX_EXCHANGES = 16 };
    for (int exchange = 0; exchange < MAX_EXCHANGES; exchange++) {
        callable *callee = callable_for(self, call, false);
        if (callee->has_failed || containers_agree(self, callee, call)) {
            callee = callable_for(self, call, true);
            if (containers_agree(self, callee, call)) {
                return callee;
            }
        }
    }
    refuse(self, "`%s` and its caller do not agree on the types of their containers",
           call->kernel->name);
}

const value *call_bound(typer *self, const kernel *called, const value **parameters,
                        const type *declared_result) {
    if (called->yield_count) {
        return generator_new(self, called, parameters);
    }
    call_pattern call = {called, declared_result,
                         .is_recursive = is_running(self, called, parameters)};
    bool is_outermost = !self->activation->kernel;
    bool is_nested = called->is_lambda || called->is_comprehension || called->enclosing;
    if (!call.is_recursive && (is_outermost || unit_is_standard(called->unit) || is_nested)) {
        return call_inline(self, called, parameters, declared_result, false);
    }
    if (is_in_try(self) && !call.is_recursive) { /* Its failures are then only jumps. */
        return call_inline(self, called, parameters, declared_result, false);
    }
    const value *given = value_compound(self, VALUE_TUPLE, parameter_count(called), parameters);
    if (!call.is_recursive && holds_fixed_dict(given)) { /* Its display must hear of a change. */
        return call_inline(self, called, parameters, declared_result, false);
    }
    if (holds_function(given->count, parameters)) {
        if (!call.is_recursive) {
            return call_inline(self, called, parameters, declared_result, false);
        }
        given = closure_detach(self, given, NULL);
    }
    given = value_holds_containers(given) ? lists_as_inferred(self, given) : given;
    argument_survey found = {0};
    describe_arguments(self, &call, as_if_stored(self, given, &found));
    if (found.has_iterator && call.is_recursive) {
        refuse(self, "an iterator cannot be passed to a recursive call; pass what it iterates");
    }
    bool has_constants = constant_parts(&call.parts, 0) != 0;
    bool must_inline =
        !call.is_recursive &&
        (found.has_iterator || (has_constants && self->restart_state->inlines_on_constants));
    if (must_inline || !choose_callee(self, &call, found.has_lazy)) {
        return call_inline(self, called, parameters, declared_result, false);
    }
    if (found.has_lazy) { /* Storing them may give another layout, and so other parts. */
        call.pinned = 0;
        describe_arguments(self, &call, given);
        if (!choose_callee(self, &call, true)) {
            return call_inline(self, called, parameters, declared_result, false);
        }
    }
    callable *callee = agreeing_callee(self, &call);
    if (!call.is_recursive) {
        pass_decisions_up(self, callee, &call);
        self->hides_constants |= has_constants;
    }
    return callable_call(self, callee, &call);
}
