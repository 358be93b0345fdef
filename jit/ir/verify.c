/* Checks the typed IR's rules, so that a fault in the compiler is an error and not a crash. */
#include "jit/ir/typed.h"

static const int operand_counts[] = {
#define OPCODE_OPERANDS(name, spelling, operands) operands,
    OPCODES(OPCODE_OPERANDS)
#undef OPCODE_OPERANDS
};

typedef struct verifier {
    const bool **scope_of; /* for each value seen so far, whether its block is still open */
    arena *memory;
    const inst *culprit;
    const char *problem;
} verifier;

static void require(verifier *checker, const inst *subject, bool holds, const char *problem) {
    if (!holds && !checker->problem) {
        checker->culprit = subject;
        checker->problem = problem;
    }
}

static bool types_agree(const inst *tested) {
    inst *const *args = tested->args;
    switch (tested->op) {
    case OP_SELECT: return args[0]->type == JIBE_BOOL && args[1]->type == args[2]->type;
    case OP_OFFSET: return args[0]->type == TYPE_POINTER && args[1]->type == JIBE_I64;
    case OP_LOAD:
    case OP_STORE: return args[0]->type == TYPE_POINTER;
    case OP_SET: return args[0]->type == tested->target->type;
    case OP_CHECK:
    case OP_IF: return args[0]->type == JIBE_BOOL;
    case OP_FOR: return args[0]->type == JIBE_I64;
    default: return !ir_is_floating(tested) || tested->count != 2 || args[0]->type == args[1]->type;
    }
}

static void verify_inst(verifier *checker, const inst *tested, const bool *scope) {
    int operands = operand_counts[tested->op];
    require(checker, tested, operands < 0 || (size_t)operands == tested->count,
            "has the wrong number of operands");
    require(checker, tested, checker->problem || types_agree(tested), "mixes types");
    for (size_t i = 0; i < tested->count; i++) {
        const inst *operand = tested->args[i];
        const bool *defined = checker->scope_of[operand->id];
        if (!defined || !*defined) {
            require(checker, tested, ir_is_floating(operand), "uses a value that is out of scope");
            verify_inst(checker, operand, scope);
        }
    }
    checker->scope_of[tested->id] = scope;
}

static void verify_block(verifier *checker, const block *verified) {
    bool *open = ARENA_NEW(checker->memory, bool);
    *open = true;
    if (verified->owner && verified->owner->op == OP_FOR) {
        checker->scope_of[verified->owner->id] = open;
    }
    FOR_EACH_INST (each, verified) {
        require(checker, each, each->parent == verified, "is in the wrong block");
        require(checker, each, each->op != OP_LEAVE || ir_is_inside(each, each->target),
                "leaves something that it is not in");
        verify_inst(checker, each, open);
        if (each->op >= OP_IF && each->op <= OP_BLOCK) {
            verify_block(checker, &each->body);
            verify_block(checker, &each->otherwise);
        }
    }
    *open = false;
}

jibe_error *program_verify(const program *code) {
    verifier checker = {ARENA_ARRAY(code->memory, const bool *, code->inst_count + 1), code->memory,
                        NULL, NULL};
    for (size_t i = 0; i < code->functions.count; i++) {
        verify_block(&checker, &code->functions.items[i]->body);
    }
    if (!checker.problem) {
        return NULL;
    }
    return jibe_error_new(JIBE_ERROR_INTERNAL, "a fault in Jibe: typed instruction %u %s",
                          (unsigned)checker.culprit->id, checker.problem);
}
