/* `to[...] = from`, with NumPy's broadcasting, conversion and answer when the two overlap. */
#include "jit/specialise/evaluation/evaluation.h"

static const value **pick_destination(typer *self, bool overlapping, void *context) {
    const array *to = context;
    if (overlapping) {
        to = array_allocate(self, to->dtype, to->rank, to->shape,
                            array_best_order(&(array_list){.items = &to, .count = 1}), false);
    }
    const value *destination = value_array(self, to);
    return values_copy(self, 1, &destination);
}

void array_assign(typer *self, const array *to, const value *from) {
    program *code = self->code;
    array_check_writable(self, to);
    if (from->kind == VALUE_TUPLE || from->kind == VALUE_RANGE) {
        from = call_standard(self, "array", ARGUMENTS(from, value_dtype(self, to->dtype)));
    }
    if (from->kind == VALUE_ARRAY && from->array->rank == 0) {
        from = array_element(self, array_fused(self, from->array), NULL);
    }
    if (from->kind != VALUE_ARRAY) {
        array_fill(self, to, convert_to_store(self, from, to->dtype), true);
        note_write(self, to->data);
        return;
    }
    const array *source = array_stretch(self, array_fused(self, from->array), to->rank, to->shape);

    /* The loops exist once, and write to a temporary only when there is need. */
    inst *overlapping = array_overlaps(self, to, source, true);
    const array *destination = branch(self, overlapping, 1, pick_destination, (void *)to)[0]->array;
    if (destination->data->op == OP_GET && destination->data != to->data) {
        destination->data->stands_for = to->data;
    }
    array_fill(self, destination, value_array(self, source), true);
    if (!ir_is(overlapping, 0)) {
        cursor after = ir_enter_if(code, overlapping, 0);
        ir_call(code, TYPE_VOID, "jibe_rt_copy", 2,
                (inst *[]){box_array(self, to), box_array(self, destination)})
            ->flags = INST_ELEMENT;
        code->cursor = after;
    }
    note_write(self, to->data);
}
