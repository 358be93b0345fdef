/* Turning the instructions of ownership into calls of the runtime. */
#include "jit/passes/list.h"
#include "jit/runtime/helpers/helpers.h"
#include "jit/support/memory.h"

typedef struct slot_lowering {
    program *code;
    function *within;
    int64_t memory_limit;
    inst *first_slot;
    inst_list placed;
} slot_lowering;

static void number_slots(slot_lowering *pass, const block *body) {
    FOR_EACH_INST (each, body) {
        if (each->op > OP_CALL && each->op <= OP_RELEASE) {
            ARENA_PUSH(pass->code->memory, pass->placed, each);
        }
        /* A variable's slot is filled in several places. */
        if ((each->op == OP_ALLOCATE || each->op == OP_KEEP) && !each->target->integer &&
            each->target != pass->first_slot) {
            each->target->integer = pass->within->slot_count++;
            pass->first_slot = pass->first_slot ? pass->first_slot : each->target;
        }
        number_slots(pass, &each->body);
        number_slots(pass, &each->otherwise);
    }
}

/* The instruction stays, as the load of what the call left in its slot. */
static void lower_allocation(const slot_lowering *pass, inst *buffer) {
    program *code = pass->code;
    inst *args[] = {pass->within->state,
                    buffer->target,
                    buffer->args[0],
                    buffer->args[1],
                    ir_index(code, pass->memory_limit),
                    pass->first_slot,
                    ir_index(code, pass->within->slot_count)};
    const char *allocator = buffer->name ? buffer->name : "jibe_rt_allocate"; /* of one signature */
    ir_call(code, TYPE_VOID, allocator, COUNT_OF(args), args)->site = buffer->site;
    _Static_assert(offsetof(buffer_slot, held) == 0, "the slot's address is the buffer's");
    buffer->op = OP_LOAD;
    buffer->name = NULL;
    buffer->count = 1;
    buffer->args[0] = buffer->target;
    buffer->target = NULL;
    buffer->site = NULL;
}

static void lower_one(const slot_lowering *pass, inst *each) {
    program *code = pass->code;
    inst *state = pass->within->state;
    code->cursor = (cursor){each->parent, each};
    code->origin = each->origin;
    if (each->op == OP_ALLOCATE) {
        lower_allocation(pass, each);
        return;
    }
    if (each->op == OP_RETAIN) {
        ir_call(code, TYPE_VOID, "jibe_rt_retain", 1, each->args);
    } else if (each->op == OP_KEEP) {
        ir_call(code, TYPE_VOID, "jibe_rt_keep", 3, (inst *[]){state, each->target, each->args[0]});
    } else if (each->flags & INST_RECYCLES) {
        inst *is_dead = ir_with(code, OP_OFFSET, each->target, offsetof(buffer_slot, is_dead));
        ir_store(code, is_dead, ir_index(code, 1), 0);
    } else {
        ir_call(code, TYPE_VOID, "jibe_rt_release", 3,
                (inst *[]){state, each->target, ir_index(code, 1)});
    }
    ir_remove(each);
}

void lower_ownership(pass_run *run) {
    program *code = run->code;
    for (size_t i = 0; i < code->functions.count; i++) {
        slot_lowering pass = {.code = code,
                              .within = code->functions.items[i],
                              .memory_limit = run->options->memory_limit};
        number_slots(&pass, &pass.within->body);
        for (size_t j = 0; j < pass.placed.count; j++) {
            lower_one(&pass, pass.placed.items[j]);
        }
    }
    code->origin = NULL;
}
