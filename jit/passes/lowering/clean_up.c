/* Giving buffer slots their memory, and releasing them on every way out. A function that uses any
 * becomes
 *
 *     error = block { its body, whose failures name this block }
 *     release the slots
 *     raise error
 *
 * A task has slots of its own, as it runs on several threads at once. */
#include "jit/passes/list.h"
#include "jit/runtime/helpers/helpers.h"

typedef struct slot_array {
    program *code;
    const function *within;
    inst *memory; /* NULL until a slot is used */
} slot_array;

static void clean_up(program *code, const function *within, block *body);

static inst *address_in(slot_array *slots, inst *pointer) {
    program *code = slots->code;
    if (pointer->op == OP_OFFSET) {
        return ir_binary(code, OP_OFFSET, address_in(slots, pointer->args[0]), pointer->args[1]);
    }
    if (!slots->memory) {
        slots->memory = ir_stack(code, (size_t)slots->within->slot_count * sizeof(buffer_slot));
    }
    return ir_with(code, OP_OFFSET, slots->memory, pointer->integer * (int64_t)sizeof(buffer_slot));
}

static void give_addresses(slot_array *slots, const block *body) {
    FOR_EACH_INST (each, body) {
        for (size_t i = 0; i < each->count; i++) {
            if (ir_root(each->args[i])->op == OP_SLOT) {
                each->args[i] = address_in(slots, each->args[i]);
            }
        }
        if (each->op == OP_CLOSURE) {
            clean_up(slots->code, slots->within, &each->body);
        } else {
            give_addresses(slots, &each->body);
            give_addresses(slots, &each->otherwise);
        }
    }
}

static void clean_up(program *code, const function *within, block *body) {
    slot_array slots = {.code = code, .within = within};
    give_addresses(&slots, body);
    if (!slots.memory) {
        return;
    }
    code->cursor = (cursor){body, body->first};
    ir_call(code, TYPE_POINTER, "memset", 3,
            (inst *[]){slots.memory, ir_integer(code, JIBE_I32, 0),
                       ir_index(code, slots.memory->integer)});
    inst *error = ir_emit(code, OP_BLOCK, TYPE_POINTER, NULL);
    ir_enter(code, error);
    while (error->next) {
        ir_move_here(code, error->next);
    }
    ir_rename_handlers(&error->body);
    code->cursor = (cursor){body, NULL};
    ir_call(code, TYPE_VOID, "jibe_rt_release", 3,
            (inst *[]){within->state, slots.memory, ir_index(code, within->slot_count)});
    ir_emit(code, OP_RAISE, TYPE_VOID, error);
    code->cursor = (cursor){0};
}

void clean_up_slots(pass_run *run) {
    for (size_t i = 0; i < run->code->functions.count; i++) {
        function *each = run->code->functions.items[i];
        if (each->slot_count) {
            clean_up(run->code, each, &each->body);
        }
    }
}
