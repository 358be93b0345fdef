/* Store forwarding. In `a[i] = f(a[i - 1])`, the element just stored becomes a loop-carried
 * variable. The trip through memory would otherwise set the pace of the whole loop. */
#include "jit/ir/clone.h"
#include "jit/passes/list.h"
#include "jit/passes/loops/rotate.h"
#include "jit/passes/planning/plan.h"
#include "jit/types/scalar.h"

static bool waits_for(const inst *subject, const inst *load, int depth) {
    bool waits = subject == load;
    for (size_t i = 0; depth > 0 && ir_is_floating(subject) && i < subject->count; i++) {
        waits |= waits_for(subject->args[i], load, depth - 1);
    }
    return waits;
}

/* Regroups `min(min(a, b), c)` and the like so that the forwarded element joins last. */
static inst *joined_last(program *code, inst *stored, const inst *load) {
    enum { DEPTH = 4 };
    opcode op = stored->op;
    if (!kind_is_integer(stored->type) || stored->flags ||
        (op != OP_MINIMUM && op != OP_MAXIMUM && op != OP_ADD)) {
        return stored;
    }
    int side = waits_for(stored->args[1], load, DEPTH);
    inst *inner = stored->args[side], *outside = stored->args[!side];
    if (inner->op != op || !waits_for(inner, load, DEPTH)) {
        return stored;
    }
    side = waits_for(inner->args[1], load, DEPTH);
    return ir_binary(code, op, ir_binary(code, op, inner->args[!side], outside), inner->args[side]);
}

static void forward_store(program *code, inst *loop, inst *load, inst *store) {
    inst *kept = ir_variable(code, load->type);
    rotate_loop(code, loop);
    substitution at_start = substitution_within(code, loop);
    substitution_add(&at_start, loop, ir_loop_start(code, loop));
    ir_set(code, kept, clone_alone(&at_start, load));

    ir_move_before(code, store);
    store->args[1] = joined_last(code, store->args[1], load);
    ir_set(code, kept, store->args[1]);
    ir_become_get(load, kept);
}

void forward_stores(pass_run *run) {
    inst_list loops = program_find(run->code, OP_FOR);
    for (size_t i = 0; i < loops.count; i++) {
        const loop_plan *plan = plan_of(run->code->plans, loops.items[i]);
        for (size_t j = 0; plan && j < plan->forwards.count; j++) {
            const forward *pair = &plan->forwards.items[j];
            forward_store(run->code, loops.items[i], pair->load, pair->store);
        }
    }
}
