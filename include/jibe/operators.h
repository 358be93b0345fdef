/* The operators of the kernel language, as the builder takes them. */
#ifndef JIBE_OPERATORS_H
#define JIBE_OPERATORS_H

/* Enumerator and spelling. */
#define JIBE_OPERATORS(X)       \
    X(JIBE_ADD, "+")            \
    X(JIBE_SUBTRACT, "-")       \
    X(JIBE_MULTIPLY, "*")       \
    X(JIBE_DIVIDE, "/")         \
    X(JIBE_FLOOR_DIVIDE, "//")  \
    X(JIBE_REMAINDER, "%")      \
    X(JIBE_POWER, "**")         \
    X(JIBE_MATMUL, "@")         \
    X(JIBE_SHIFT_LEFT, "<<")    \
    X(JIBE_SHIFT_RIGHT, ">>")   \
    X(JIBE_BIT_AND, "&")        \
    X(JIBE_BIT_OR, "|")         \
    X(JIBE_BIT_XOR, "^")        \
    X(JIBE_AND, "and")          \
    X(JIBE_OR, "or")            \
    X(JIBE_EQUAL, "==")         \
    X(JIBE_NOT_EQUAL, "!=")     \
    X(JIBE_LESS, "<")           \
    X(JIBE_LESS_EQUAL, "<=")    \
    X(JIBE_GREATER, ">")        \
    X(JIBE_GREATER_EQUAL, ">=") \
    X(JIBE_IS, "is")            \
    X(JIBE_IS_NOT, "is not")    \
    X(JIBE_IN, "in")            \
    X(JIBE_NOT_IN, "not in")    \
    X(JIBE_NEGATE, "-")         \
    X(JIBE_PLUS, "+")           \
    X(JIBE_INVERT, "~")         \
    X(JIBE_NOT, "not")

/* Binary operators come first, comparisons start at JIBE_EQUAL, and unary ones at JIBE_NEGATE. */
typedef enum jibe_operator {
#define JIBE_OPERATOR_ENUMERATOR(name, spelling) name,
    JIBE_OPERATORS(JIBE_OPERATOR_ENUMERATOR)
#undef JIBE_OPERATOR_ENUMERATOR
} jibe_operator;

#endif
