/* Arrays in memory, and views. A view is arithmetic on the descriptor, and allocates nothing. */
#include "jit/runtime/values/buffer.h"
#include "jit/specialise/arrays/lazy.h"

region array_region(const array *stored) {
    return (region){stored->data,    dtype_bytes(stored->dtype), stored->rank, stored->shape,
                    stored->strides, stored->may_self_overlap,   stored->owner};
}

void array_mark_root(typer *self, const array *whole) {
    /* A computed pointer is shared, and may be the data of other arrays too. */
    if (whole->data->count == 0 ? !ir_is_constant(whole->data) : !ir_is_floating(whole->data)) {
        region *marked = ARENA_NEW(self->memory, region);
        *marked = array_region(whole);
        whole->data->region = marked;
    }
}

void array_check_size(typer *self, const array *checked) {
    program *code = self->code;
    inst *bytes = ir_real(code, JIBE_F64, dtype_bytes(checked->dtype));
    if (checked->rank == 1 && range_within(checked->shape[0], 0, JIBE_MAX_EXTENT)) {
        return;
    }
    for (int axis = 0; axis < checked->rank; axis++) {
        inst *length = ir_with(code, OP_MAXIMUM, checked->shape[axis], 1);
        bytes = ir_binary(code, OP_MULTIPLY, bytes, ir_convert(code, length, JIBE_F64));
    }
    fail_with(self, ir_binary(code, OP_LESS, ir_number(code, JIBE_F64, JIBE_MAX_EXTENT), bytes),
              JIBE_ERROR_MEMORY, "cannot allocate " SITE_FLOAT " bytes for an array", 1, &bytes);
}

const array *array_allocate(typer *self, jibe_dtype dtype, int rank, inst *const *shape,
                            layout order, bool zeroed) {
    program *code = self->code;
    array *made = array_copy(self, &(array){.dtype = dtype, .rank = rank});
    for (int axis = 0; axis < rank; axis++) {
        made->shape[axis] = shape[axis];
    }
    array_check_size(self, made);
    array_set_strides(self, made, order);
    made->readonly = ir_bool(code, false);
    if (is_fake_call(self)) {
        made->data = made->owner = ir_integer(code, TYPE_POINTER, 0);
        return made;
    }
    inst *bytes = ir_with(code, OP_MULTIPLY, array_size(self, made), dtype_bytes(dtype));
    made->owner = ir_allocate(code, bytes, zeroed, site_here(self, JIBE_ERROR_INTERNAL, NULL));
    made->data = load_field(self, TYPE_POINTER, made->owner, offsetof(jibe_buffer, data));
    made->data->flags |= INST_FRESH;
    array_mark_root(self, made);
    return made;
}

/* The smallest stride is added last, so that the rest of the address can leave the inner loop. */
static inst *address_of(typer *self, const array *stored, inst *const *index) {
    bool is_fortran = stored->rank > 1 && ir_is(stored->strides[0], dtype_bytes(stored->dtype));
    inst *address = stored->data;
    for (int i = 0; i < stored->rank; i++) {
        int axis = is_fortran ? stored->rank - 1 - i : i;
        address = ir_subscript(self->code, address, index[axis], stored->strides[axis]);
    }
    return address;
}

inst *pick_apply(program *code, pick chosen, inst *const *index) {
    return chosen.axis == NO_AXIS
               ? chosen.start
               : ir_binary(code, OP_ADD,
                           ir_binary(code, OP_MULTIPLY, index[chosen.axis], chosen.step),
                           chosen.start);
}

const array *array_view(typer *self, const array *base, const array *selection) {
    program *code = self->code;
    array *view = array_copy(self, base);
    view->rank = selection->rank;
    inst *starts[JIBE_MAX_RANK];
    for (int axis = 0; axis < base->rank; axis++) {
        starts[axis] = selection->picks[axis].start;
    }
    for (int axis = 0; axis < view->rank; axis++) {
        view->shape[axis] = selection->shape[axis];
        view->strides[axis] = ir_index(code, 0);
    }
    if (base->source) {
        for (int axis = 0; axis < base->source->whole.rank; axis++) {
            pick inner = base->picks[axis];
            if (inner.axis != NO_AXIS) {
                pick outer = selection->picks[inner.axis];
                view->picks[axis] = (pick){
                    pick_apply(code, inner, starts),
                    outer.axis == NO_AXIS ? NULL
                                          : ir_binary(code, OP_MULTIPLY, inner.step, outer.step),
                    outer.axis};
            }
        }
        return view;
    }
    view->data = address_of(self, base, starts);
    for (int axis = 0; axis < base->rank; axis++) {
        pick chosen = selection->picks[axis];
        if (chosen.axis != NO_AXIS) {
            view->strides[chosen.axis] =
                ir_binary(code, OP_MULTIPLY, base->strides[axis], chosen.step);
        }
    }
    return view;
}

const array *array_permute(typer *self, const array *base, const int *axes) {
    array selection = {.rank = base->rank};
    for (int axis = 0; axis < base->rank; axis++) {
        selection.shape[axis] = base->shape[axes[axis]];
        selection.picks[axes[axis]] =
            (pick){ir_index(self->code, 0), ir_index(self->code, 1), axis};
    }
    return array_view(self, base, &selection);
}

const array *array_transpose(typer *self, const array *base) {
    int axes[JIBE_MAX_RANK];
    for (int axis = 0; axis < base->rank; axis++) {
        axes[axis] = base->rank - 1 - axis;
    }
    return array_permute(self, base, axes);
}

const value *array_load(typer *self, const array *stored, inst *const *index) {
    program *code = self->code;
    jibe_dtype type = kind_part(stored->dtype);
    inst *address = address_of(self, stored, index), *imaginary = NULL;
    inst *real = ir_load(code, type, address, INST_ELEMENT);
    if (type != stored->dtype) {
        imaginary =
            ir_load(code, type, ir_with(code, OP_OFFSET, address, dtype_bytes(type)), INST_ELEMENT);
    }
    return value_complex(self, stored->dtype, real, imaginary);
}

void array_store(typer *self, const array *stored, inst *const *index, const value *element) {
    program *code = self->code;
    element = convert(self, element, stored->dtype, CONVERT_UNSAFE);
    inst *address = address_of(self, stored, index);
    ir_store(code, address, element->real, INST_ELEMENT);
    if (element->imaginary) {
        ir_store(code, ir_with(code, OP_OFFSET, address, dtype_bytes(element->real->type)),
                 element->imaginary, INST_ELEMENT);
    }
}

void array_check_writable(typer *self, const array *written) {
    fail_if(self, written->readonly, JIBE_ERROR_VALUE, "assignment destination is read-only");
}

void note_write(typer *self, inst *pointer) {
    self->result->may_write_anywhere |= !pointer;
    ARENA_PUSH(self->memory, self->written, pointer ? ir_root(pointer) : NULL);
}
