/* Closure conversion. Each closure's body becomes a function, and its value the address of what
 * that function captures. */
#include "jit/passes/list.h"
#include "jit/passes/lowering/outliner.h"

void outline_closures(pass_run *run) {
    program *code = run->code;
    for (size_t i = 0, count = code->functions.count; i < count; i++) {
        outliner shared = outliner_begin(code, code->functions.items[i], true);
        inst_list closures = ir_find(code, &shared.whole->body, OP_CLOSURE);
        for (size_t j = 0; j < closures.count; j++) {
            inst *closure = closures.items[j];
            outline(&shared, closure->name, (inst_list){closure->args, closure->count},
                    closure->body.first, NULL, NULL);
            closure->op = OP_OFFSET;
            closure->count = 2;
            closure->args = ARENA_ARRAY(code->memory, inst *, 2);
            closure->args[0] = shared.captures;
            closure->args[1] = ir_index(code, 0);
        }
        outliner_finish(&shared);
    }
}
