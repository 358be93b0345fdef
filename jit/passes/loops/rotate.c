/* Loop rotation. A `for` that is known to run once needs a test only at its end. And the place just
 * before it, where its invariants will go, is reached only if they are needed. */
#include "jit/passes/loops/rotate.h"

#include "jit/passes/list.h"

void rotate_loop(program *code, inst *loop) {
    ir_move_before(code, loop);
    inst *runs = ir_binary(code, OP_LESS, ir_loop_start(code, loop), loop->args[0]);
    if (!(loop->flags & INST_NOT_EMPTY) && !ir_is(runs, 1)) {
        ir_enter_if(code, runs, 0);
        ir_move_here(code, loop);
        ir_move_before(code, loop);
    }
    loop->flags |= INST_NOT_EMPTY;
}

void rotate_loops(pass_run *run) {
    inst_list loops = program_find(run->code, OP_FOR);
    for (size_t i = 0; i < loops.count; i++) {
        rotate_loop(run->code, loops.items[i]);
    }
}
