/* Flattening subscripts to addresses. Up to here an access has an index and a stride for each axis,
 * which is what a pass that reorders a loop nest works on. Vector lanes and threads are planned in
 * bytes, as views of one array may have different strides. */
#include "jit/passes/list.h"

void flatten_subscripts(pass_run *run) {
    program *code = run->code;
    inst_list subscripts = {0};
    for (inst *pure = code->pure_table; pure; pure = pure->hh.next) {
        if (pure->op == OP_SUBSCRIPT) {
            ARENA_PUSH(code->memory, subscripts, pure);
        }
    }
    /* In place, as regions and the summaries of calls refer to them too. */
    for (size_t i = 0; i < subscripts.count; i++) {
        inst *address = subscripts.items[i];
        code->origin = address->origin;
        inst *bytes = ir_binary(code, OP_MULTIPLY, address->args[1], address->args[2]);
        ir_redefine(code, address, OP_OFFSET, address->args[0], bytes);
    }
}
