/* Calls out of compiled code: to native overloads, and to a mode that observes nested calls. */
#include "jit/specialise/boundary/foreign.h"

/* A scalar needs no slot, unless the callee broke its word and gave something that owns memory. */
static const value *take_scalar(typer *self, const type *declared, inst *place) {
    program *code = self->code;
    inst *is_wrong =
        declared->kind == JIBE_NONE
            ? ir_not(code, ir_with(code, OP_EQUAL, load_field(self, JIBE_I32, place, 0), JIBE_NONE))
            : box_lacks_scalar(self, place, declared->kind);
    cursor after = ir_enter_if(code, is_wrong, 0);
    ir_call(code, TYPE_VOID, "jibe_value_release", 1, &place);
    fail_if(self, ir_bool(code, true), JIBE_ERROR_TYPE, WRONG_RESULT);
    code->cursor = after;
    return unbox(self, declared, place, false);
}

/* Puts an owned copy in the box, where C code finds a JIBE_STRING for a JIBE_TEXT, and gives the
 * slot that holds it. */
static inst *own_in_place(typer *self, inst *place, bool copies) {
    program *code = self->code;
    inst *held = ir_stack(code, sizeof(jibe_buffer *)), *slot = ir_slot(code);
    if (copies) {
        call_fallible(self, "jibe_value_copy", 2, (inst *[]){place, place});
    }
    call_fallible(self, "jibe_rt_hold_value", 2, (inst *[]){place, held});
    ir_keep(code, slot, load_field(self, TYPE_POINTER, held, 0));
    return slot;
}

static inst *box_for_host(typer *self, size_t count, const value **items, inst_list *slots) {
    inst *boxes = box_all(self, count, items);
    for (size_t i = 0; i < count; i++) {
        if (type_holds_kind(value_type(self, items[i]), JIBE_TEXT)) {
            inst *place = field_address(self, boxes, i * sizeof(jibe_value));
            ARENA_PUSH(self->memory, *slots, own_in_place(self, place, true));
        }
    }
    return boxes;
}

static void release_all(typer *self, const inst_list *slots) {
    for (size_t i = 0; i < slots->count; i++) {
        ir_release(self->code, slots->items[i]);
    }
}

const value *call_native(typer *self, const native_callee *called, const arguments *args) {
    program *code = self->code;
    if (args->keywords || args->count != called->parameters.count) {
        refuse(self, "the native overload %s takes %zu positional arguments", called->name,
               called->parameters.count);
    }
    bool meets_container = type_holds_kind(called->result, JIBE_CONTAINER);
    for (size_t i = 0; i < args->count; i++) {
        meets_container |= type_holds_kind(called->parameters.items[i], JIBE_CONTAINER) ||
                           type_holds_kind(value_type(self, args->items[i]), JIBE_CONTAINER);
    }
    if (meets_container) {
        refuse(self,
               "the native overload %s cannot take or return a list, dict or set; use an array, or "
               "call a host function from outside the kernel",
               called->name);
    }
    if (!called->function) {
        return call_foreign(self, called, args);
    }
    const value **items = ARENA_ARRAY(self->memory, const value *, args->count + 1);
    for (size_t i = 0; i < args->count; i++) {
        items[i] = cast_declared(self, args->items[i], called->parameters.items[i]);
    }
    inst_list copies = {0};
    inst *boxes = box_for_host(self, args->count, items, &copies),
         *place = ir_stack(code, sizeof(jibe_value));
    box_into(self, &value_none, place);
    inst *operands[] = {external_address(self, NULL, called->context), boxes,
                        ir_index(code, (int64_t)args->count), place};
    const char *name = external_address(self, called->name, (const void *)called->function)->name;
    call_catchable(self, name, 4, operands)->flags |= INST_OPAQUE;
    release_all(self, &copies);
    if (!called->pure) {
        note_write(self, NULL);
    }
    if (kind_is_scalar(called->result->kind) || called->result->kind == JIBE_NONE) {
        return take_scalar(self, called->result, place);
    }
    inst *slot = own_in_place(self, place, false);
    const value *result = unbox(self, called->result, place, true);
    ir_release(code, slot);
    return result;
}

static bool can_be_boxed(typer *self, const value *tested) {
    for (size_t i = 0;
         (tested->kind == VALUE_TUPLE || tested->kind == VALUE_SLICE) && i < tested->count; i++) {
        if (!can_be_boxed(self, tested->items[i])) {
            return false;
        }
    }
    jibe_kind kind = value_type(self, tested)->kind;
    return !tested->big && kind != JIBE_OBJECT && kind != JIBE_CONTAINER;
}

void observe_enter(typer *self, jibe_op *op, const arguments *args) {
    program *code = self->code;
    const value **items = ARENA_ARRAY(self->memory, const value *, args->count + 1);
    for (size_t i = 0; i < args->count; i++) {
        items[i] = can_be_boxed(self, args->items[i])
                       ? args->items[i]
                       : value_text(self, VALUE_STRING, value_describe(self, args->items[i]));
    }
    inst_list copies = {0};
    call_fallible(self, "jibe_rt_observe_enter", 5,
                  (inst *[]){self->function->state, external_address(self, NULL, op),
                             box_for_host(self, args->count, items, &copies),
                             ir_index(code, (int64_t)args->count),
                             site_bytes(code, site_here(self, JIBE_ERROR_INTERNAL, NULL))});
    release_all(self, &copies);
}
