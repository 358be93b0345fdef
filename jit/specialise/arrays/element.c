/* Reading an element of an array that may be lazy. */
#include "jit/specialise/arrays/lazy.h"

const array *up_to_date(typer *self, const array *given) {
    if (!given->source || !given->source->stored) {
        return given;
    }
    array *view = array_copy(self, array_view(self, given->source->stored, given));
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
        ARENA_PUSH(self->memory, self->restart_state->eager, source->ordinal);
    }
    source->consumer = consumer;
}

const value *apply_rule(typer *self, const lazy *source, const arguments *elements) {
    activation *outer = self->activation, own = *source->activation;
    self->activation = &own;
    bool was_in_rule = self->is_in_element_rule;
    self->is_in_element_rule = true;
    const value *element = value_present(self, source->rule.apply(self, &source->rule, elements));
    self->is_in_element_rule = was_in_rule;
    if (element->kind != VALUE_SCALAR) {
        refuse(self, "an element-wise function must give a number, not %s",
               value_describe(self, element));
    }
    /* A function of float32 elements gives float32, whatever its literals became on some paths. */
    const value *typical = element->variants ? element->variants->numpy : element;
    bool keeps_type = kind_sort(typical->dtype) >= SORT_FLOAT &&
                      kind_sort(typical->dtype) == kind_sort(element->dtype);
    element =
        convert(self, element, kind_strong((keeps_type ? typical : element)->dtype), CONVERT_STORE);
    self->activation = outer;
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
    elements.items = values_copy(self, elements.count, elements.items);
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
