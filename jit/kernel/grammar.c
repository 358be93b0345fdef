#include "jit/kernel/grammar.h"

const char *grammar_spelling(jibe_operator operation) {
#define SPELLING(name, spelling) spelling,
    static const char *const spellings[] = {JIBE_OPERATORS(SPELLING)};
#undef SPELLING
    return spellings[operation];
}

precedence grammar_precedence(jibe_operator operation) {
    switch (operation) {
    case JIBE_OR: return PRECEDENCE_OR;
    case JIBE_AND: return PRECEDENCE_AND;
    case JIBE_NOT: return PRECEDENCE_NOT;
    case JIBE_BIT_OR: return PRECEDENCE_BIT_OR;
    case JIBE_BIT_XOR: return PRECEDENCE_BIT_XOR;
    case JIBE_BIT_AND: return PRECEDENCE_BIT_AND;
    case JIBE_SHIFT_LEFT:
    case JIBE_SHIFT_RIGHT: return PRECEDENCE_SHIFT;
    case JIBE_ADD:
    case JIBE_SUBTRACT: return PRECEDENCE_SUM;
    case JIBE_MULTIPLY:
    case JIBE_DIVIDE:
    case JIBE_FLOOR_DIVIDE:
    case JIBE_REMAINDER:
    case JIBE_MATMUL: return PRECEDENCE_PRODUCT;
    case JIBE_NEGATE:
    case JIBE_PLUS:
    case JIBE_INVERT: return PRECEDENCE_SIGN;
    case JIBE_POWER: return PRECEDENCE_POWER;
    default: return PRECEDENCE_COMPARISON;
    }
}
