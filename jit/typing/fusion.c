/* Element-wise operations are lazy, which is what fuses them.
 *
 * Making one only leaves a mark in the code. A loop nest that reads the array computes its elements
 * on the spot. If instead it is needed in memory, or what it reads may have changed, then the loops
 * that store it go back at the mark, where the source has them. */
#include "jit/typing/typer.h"

enum {
    MAX_WEIGHT = 400,        /* operations in one fused expression, counting each use */
    MAX_DEPTH = 48,          /* which bounds the compiler's recursion */
    MAX_WRITES_TO_CHECK = 64 /* keeps the time linear */
};

typedef struct lazy {
    array whole;
    element_rule rule; /* with no `apply`, an element is its index along `index_axis` */
    int index_axis;
    arguments operands; /* the arrays among them have the shape of `whole` */
    frame *frame;
    inst *mark, *loop;
    size_t writes_seen, ordinal, consumer;
    int weight, depth;
    bool is_costly;
    bool is_ordered; /* its rule writes or calls, so its elements are computed in turn */
    const array *stored;
} lazy;

int lazy_rank(const lazy *source) {
    return source->whole.rank;
}

/* The array as a view of memory, if its source has been stored by now. */
static const array *up_to_date(typer *self, const array *given) {
    if (!given->source || !given->source->stored) {
        return given;
    }
    array *view = ARENA_NEW(self->memory, array);
    *view = *array_view(self, given->source->stored, given);
    view->readonly = given->readonly;
    return view;
}

void array_leaves(typer *self, const array *fused, array_list *leaves) {
    fused = up_to_date(self, fused);
    const lazy *source = fused->source;
    if (!source) {
        ARENA_PUSH(self->memory, *leaves, fused);
        return;
    }
    leaves->uses_indices |= !source->rule.apply;
    for (size_t i = 0; i < source->operands.count; i++) {
        const array *operand = source->operands.items[i]->array;
        if (operand) {
            array_leaves(self, array_view(self, operand, fused), leaves);
        }
    }
}

/* Computing a costly array twice is worse than storing it, which the next attempt will do. */
static void note_consumer(typer *self, lazy *source, size_t consumer) {
    if (source->is_costly && source->consumer && source->consumer != consumer) {
        ARENA_PUSH(self->memory, self->lessons->eager, source->ordinal);
    }
    source->consumer = consumer;
}

static const value *apply_rule(typer *self, const lazy *source, const arguments *elements) {
    frame *outer = self->frame, own = *source->frame;
    self->frame = &own;
    const value *element = value_present(self, source->rule.apply(self, &source->rule, elements));
    if (element->kind != VALUE_SCALAR) {
        refuse(self, "an element-wise function must give a number, not %s",
               value_describe(self, element));
    }
    element = convert(self, element, kind_strong(element->dtype), CONVERT_STORE);
    self->frame = outer;
    return element;
}

static const value *element_for(typer *self, const array *fused, inst *const *index,
                                size_t consumer) {
    fused = up_to_date(self, fused);
    lazy *source = fused->source;
    if (!source) {
        return array_load(self, fused, index);
    }
    inst *own_index[JIBE_MAX_RANK];
    for (int axis = 0; axis < source->whole.rank; axis++) {
        own_index[axis] = pick_apply(self->code, fused->picks[axis], index);
    }
    if (!source->rule.apply) {
        return value_scalar(self, JIBE_I64, own_index[source->index_axis]);
    }
    /* A reader that is itself read twice will be stored, and then reads its operands once. */
    bool is_repeated = source->is_costly && source->consumer && source->consumer != consumer;
    if (consumer) {
        note_consumer(self, source, consumer);
    }
    arguments elements = source->operands;
    elements.items = value_compound(self, VALUE_TUPLE, elements.count, elements.items)->items;
    for (size_t i = 0; i < elements.count; i++) {
        if (elements.items[i]->array) {
            elements.items[i] =
                element_for(self, elements.items[i]->array, own_index, is_repeated ? 0 : consumer);
        }
    }
    return apply_rule(self, source, &elements);
}

const value *array_element(typer *self, const array *fused, inst *const *index) {
    return element_for(self, fused, index, fused->consumer);
}

static const array *for_new_consumer(typer *self, const array *given) {
    array *marked = ARENA_NEW(self->memory, array);
    *marked = *given;
    marked->fused = true;
    marked->consumer = ++self->consumer_count;
    return marked;
}

const array *array_stored(typer *self, const array *given) {
    lazy *source = given->source;
    if (source && !source->stored) {
        cursor saved = self->code->cursor;
        frame *outer = self->frame;
        self->code->cursor = (cursor){source->mark->parent, source->mark};
        self->frame = source->frame;
        const array *whole = &source->whole;
        array_list leaves = {0};
        array_leaves(self, whole, &leaves);
        const array *stored = array_allocate(self, whole->dtype, whole->rank, whole->shape,
                                             array_best_order(&leaves), false);
        array_fill(self, stored, value_array(self, for_new_consumer(self, whole)),
                   !source->is_ordered);
        source->stored = stored;
        self->frame = outer;
        self->code->cursor = saved;
    }
    return up_to_date(self, given);
}

/* Whether computing it here gives what computing it at its mark would, and only once. */
static bool can_fuse(typer *self, const array *given) {
    const lazy *source = given->source;
    if (source->loop != self->loop ||
        self->written.count - source->writes_seen > MAX_WRITES_TO_CHECK) {
        return false;
    }
    array_list leaves = {0};
    if (self->written.count > source->writes_seen) {
        array_leaves(self, &source->whole, &leaves);
    }
    for (size_t i = 0; i < leaves.count; i++) {
        for (size_t write = source->writes_seen; write < self->written.count; write++) {
            const inst *root = self->written.items[write];
            if (!root || ir_may_alias(root, ir_root(leaves.items[i]->data))) {
                return false;
            }
        }
    }
    return true;
}

const array *array_fused(typer *self, const array *given) {
    given = up_to_date(self, given);
    if (!given->source || given->fused) {
        return given;
    }
    return can_fuse(self, given) ? for_new_consumer(self, given) : array_stored(self, given);
}

static void broadcast_with(typer *self, array *result, const array *operand) {
    program *code = self->code;
    for (int axis = 0; axis < operand->rank; axis++) {
        inst **size = &result->shape[axis + result->rank - operand->rank];
        inst *own = operand->shape[axis], *stretches = ir_with(code, OP_EQUAL, *size, 1);
        inst *fits = ir_binary(code, OP_OR, ir_binary(code, OP_EQUAL, *size, own),
                               ir_binary(code, OP_OR, stretches, ir_with(code, OP_EQUAL, own, 1)));
        if (!ir_is(fits, 1)) {
            fail_with(self, ir_not(code, fits), JIBE_ERROR_VALUE,
                      arena_format(self->memory,
                                   "operands could not be broadcast together: axis %d has " SITE_INT
                                   " elements in one and " SITE_INT " in another",
                                   axis - operand->rank),
                      2, (inst *[]){*size, own});
        }
        *size = ir_is(own, 1) ? *size : ir_select(code, stretches, own, *size);
    }
}

void broadcast_shape(typer *self, const arguments *operands, array *result) {
    result->rank = 0;
    for (size_t i = 0; i < operands->count; i++) {
        const array *operand = operands->items[i]->array;
        result->rank = operand && operand->rank > result->rank ? operand->rank : result->rank;
    }
    for (int axis = 0; axis < result->rank; axis++) {
        result->shape[axis] = ir_index(self->code, 1);
    }
    for (size_t i = 0; i < operands->count; i++) {
        if (operands->items[i]->array) {
            broadcast_with(self, result, operands->items[i]->array);
        }
    }
}

static lazy *lazy_begin(typer *self) {
    lazy *made = ARENA_NEW(self->memory, lazy);
    made->frame = ARENA_NEW(self->memory, frame);
    *made->frame = *self->frame;
    made->loop = self->loop;
    made->ordinal = self->lazy_count++;
    made->weight = made->depth = 1;
    return made;
}

static const value *lazy_finish(typer *self, lazy *made, jibe_dtype dtype) {
    array *whole = &made->whole;
    whole->dtype = dtype;
    whole->source = made;
    whole->readonly = ir_bool(self->code, false);
    for (int axis = 0; axis < whole->rank; axis++) {
        whole->picks[axis] = (pick){ir_index(self->code, 0), ir_index(self->code, 1), axis};
    }
    made->mark = ir_emit(self->code, OP_ANCHOR, TYPE_VOID, NULL);
    made->writes_seen = self->written.count;
    return value_array(self, whole);
}

const value *array_indices(typer *self, int rank, inst *const *shape, int axis) {
    lazy *made = lazy_begin(self);
    made->index_axis = axis;
    made->whole.rank = rank;
    for (int i = 0; i < rank; i++) {
        made->whole.shape[i] = shape[i];
    }
    return lazy_finish(self, made, JIBE_I64);
}

static bool repeats_elements(const array *operand, const array *result) {
    bool repeats = operand->rank < result->rank;
    for (int axis = 0; !repeats && axis < operand->rank; axis++) {
        repeats = ir_is(operand->shape[axis], 1) && !ir_is(result->shape[axis], 1);
    }
    return repeats;
}

static const value *take_operand(typer *self, lazy *reader, const array *operand) {
    operand = up_to_date(self, operand);
    const lazy *source = operand->source;
    if (source && !operand->fused &&
        (!can_fuse(self, operand) || reader->weight + source->weight > MAX_WEIGHT ||
         source->depth == MAX_DEPTH ||
         (source->is_costly && repeats_elements(operand, &reader->whole)))) {
        operand = array_stored(self, operand);
    } else if (source) {
        reader->weight += source->weight;
        reader->depth = source->depth >= reader->depth ? source->depth + 1 : reader->depth;
        reader->is_costly |= source->is_costly;
    }
    return value_array(self,
                       array_broadcast(self, operand, reader->whole.rank, reader->whole.shape));
}

typedef struct trial {
    lazy *source;
    jibe_dtype dtype;
    bool has_effects;
} trial;

static void inspect_trial(trial *run, const block *emitted) {
    FOR_EACH_INST (each, emitted) {
        run->source->is_ordered |= each->op == OP_STORE || each->op == OP_CALL;
        run->has_effects |= each->op == OP_LOAD || each->op == OP_STORE || each->op == OP_CHECK ||
                            each->op == OP_CALL;
        run->source->is_costly |=
            each->op == OP_ANCHOR || each->op == OP_LOOP || each->op == OP_FOR;
        inspect_trial(run, &each->body);
        inspect_trial(run, &each->otherwise);
    }
}

static void apply_to_unknowns(typer *self, void *context) {
    trial *run = context;
    arguments elements = run->source->operands;
    elements.items = value_compound(self, VALUE_TUPLE, elements.count, elements.items)->items;
    for (size_t i = 0; i < elements.count; i++) {
        if (elements.items[i]->array) {
            jibe_dtype dtype = elements.items[i]->dtype, type = kind_part(dtype);
            elements.items[i] = value_complex(
                self, dtype, ir_new(self->code, OP_PARAMETER, type, 0, NULL),
                type == dtype ? NULL : ir_new(self->code, OP_PARAMETER, type, 0, NULL));
        }
    }
    run->dtype = apply_rule(self, run->source, &elements)->dtype;
}

/* Applies the rule aside, to learn its type and whether it does more than compute. */
static trial try_rule(typer *self, lazy *source) {
    cursor saved = self->code->cursor;
    block *scratch = ARENA_NEW(self->memory, block);
    self->code->cursor = (cursor){scratch, NULL};
    trial run = {.source = source};
    if (!reaches_end(self, apply_to_unknowns, &run)) {
        refuse(self, "this element-wise function never returns for these types");
    }
    self->code->cursor = saved;
    inspect_trial(&run, scratch);
    return run;
}

static bool is_known_eager(const typer *self, const lazy *made) {
    for (size_t i = 0; i < self->lessons->known_eager; i++) {
        if (self->lessons->eager.items[i] == made->ordinal) {
            return true;
        }
    }
    return false;
}

const value *array_map(typer *self, element_rule rule, const arguments *operands) {
    array result = {0};
    broadcast_shape(self, operands, &result);
    arguments taken = *operands;
    taken.items = value_compound(self, VALUE_TUPLE, taken.count, taken.items)->items;
    if (result.rank == 0) {
        for (size_t i = 0; i < taken.count; i++) {
            if (taken.items[i]->array) {
                taken.items[i] =
                    array_element(self, array_fused(self, taken.items[i]->array), NULL);
            }
        }
        return apply_rule(self, &(lazy){.rule = rule, .frame = self->frame}, &taken);
    }
    lazy *made = lazy_begin(self);
    made->whole = result;
    made->rule = rule;
    made->operands = taken;
    for (size_t i = 0; i < taken.count; i++) {
        if (taken.items[i]->array) {
            taken.items[i] = take_operand(self, made, taken.items[i]->array);
        }
    }
    trial found = try_rule(self, made);
    const value *mapped = lazy_finish(self, made, found.dtype);
    return found.has_effects || is_known_eager(self, made)
               ? value_array(self, array_stored(self, mapped->array))
               : mapped;
}
