/* How operators are written and how tightly they bind, for the parser and the printer alike. */
#ifndef JIT_KERNEL_GRAMMAR_H
#define JIT_KERNEL_GRAMMAR_H

#include <jibe/operators.h>

#include <stdbool.h>

typedef enum precedence {
    PRECEDENCE_CONDITIONAL, /* and `lambda` */
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_NOT,
    PRECEDENCE_COMPARISON,
    PRECEDENCE_BIT_OR,
    PRECEDENCE_BIT_XOR,
    PRECEDENCE_BIT_AND,
    PRECEDENCE_SHIFT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_SIGN,
    PRECEDENCE_POWER,
    PRECEDENCE_PRIMARY,
} precedence;

const char *grammar_spelling(jibe_operator operation);
precedence grammar_precedence(jibe_operator operation);

static inline bool grammar_is_comparison(jibe_operator operation) {
    return operation >= JIBE_EQUAL && operation < JIBE_NEGATE;
}

#endif
