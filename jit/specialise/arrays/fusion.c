/* Element-wise operations are lazy, which is what fuses them.
 *
 * Making one only leaves a mark in the code. A loop nest that reads the array computes its elements
 * on the spot. If instead it is needed in memory, or what it reads may have changed, then the loops
 * that store it go back at the mark, where the source has them. */
#include "jit/specialise/arrays/lazy.h"

#include <string.h>

enum {
    MAX_WEIGHT = 400,        /* operations in one fused expression, counting each use */
    MAX_DEPTH = 48,          /* which bounds the compiler's recursion */
    MAX_WRITES_TO_CHECK = 64 /* keeps the time linear */
};

static const array *for_new_consumer(typer *self, const array *given) {
    array *marked = array_copy(self, given);
    marked->fused = true;
    marked->consumer = ++self->consumer_count;
    return marked;
}

const array *array_stored(typer *self, const array *given) {
    lazy *source = given->source;
    if (source && !source->stored) {
        cursor saved = self->code->cursor;
        activation *outer = self->activation;
        self->code->cursor = (cursor){source->mark->parent, source->mark};
        self->activation = source->activation;
        const array *whole = &source->whole;
        array_list leaves = {0};
        array_leaves(self, whole, &leaves);
        const array *stored = array_allocate(self, whole->dtype, whole->rank, whole->shape,
                                             array_best_order(&leaves), false);
        array_fill(self, stored, value_array(self, for_new_consumer(self, whole)),
                   !source->is_ordered);
        source->stored = stored;
        self->activation = outer;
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

const value *array_select(typer *self, const array *base, const array *selection, bool is_element) {
    if (!is_element) {
        return value_array(self, array_view(self, base, selection));
    }
    base = base->fused ? base : array_stored(self, base);
    return array_element(self, array_view(self, base, selection), NULL);
}

static lazy *lazy_begin(typer *self) {
    lazy *made = ARENA_NEW(self->memory, lazy);
    made->activation = ARENA_NEW(self->memory, activation);
    *made->activation = *self->activation;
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
        run->source->is_ordered |= each->op == OP_STORE || ir_is_call(each);
        run->has_effects |=
            each->op == OP_LOAD || each->op == OP_STORE || each->op == OP_CHECK || ir_is_call(each);
        run->source->is_costly |=
            each->op == OP_ANCHOR || each->op == OP_LOOP || each->op == OP_FOR;
        inspect_trial(run, &each->body);
        inspect_trial(run, &each->otherwise);
    }
}

static void apply_to_unknowns(typer *self, void *context) {
    trial *run = context;
    arguments elements = run->source->operands;
    elements.items = values_copy(self, elements.count, elements.items);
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
    for (size_t i = 0; i < self->restart_state->known_eager; i++) {
        if (self->restart_state->eager.items[i] == made->ordinal) {
            return true;
        }
    }
    return false;
}

/* A column and a row can broadcast to more elements than an integer can count. */
static void check_broadcast_size(typer *self, const arguments *operands, const array *result) {
    size_t arrays = 0;
    for (size_t i = 0; i < operands->count; i++) {
        const array *operand = operands->items[i]->array;
        arrays += operand && operand->rank > 0 &&
                  (operand->rank < result->rank ||
                   memcmp((const void *)operand->shape, (const void *)result->shape,
                          (size_t)result->rank * sizeof(inst *)) != 0);
    }
    if (arrays > 1 && result->rank > 1) {
        array_check_size(self, result);
    }
}

const value *array_map(typer *self, element_rule rule, const arguments *operands) {
    array result = {0};
    broadcast_shape(self, operands, &result);
    arguments taken = *operands;
    taken.items = values_copy(self, taken.count, taken.items);
    if (result.rank == 0) {
        for (size_t i = 0; i < taken.count; i++) {
            if (taken.items[i]->array) {
                taken.items[i] =
                    array_element(self, array_fused(self, taken.items[i]->array), NULL);
            }
        }
        return apply_rule(self, &(lazy){.rule = rule, .activation = self->activation}, &taken);
    }
    check_broadcast_size(self, operands, &result);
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
