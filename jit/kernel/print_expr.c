/* Expressions as Python source, which parses back to the same IR. */
#include "jit/kernel/grammar.h"
#include "jit/kernel/kernel.h"

#include <math.h>
#include <string.h>

static void print_expr(text *out, const expr *node, precedence least);

void expr_print(text *out, const expr *node) {
    print_expr(out, node, PRECEDENCE_CONDITIONAL);
}

static void print_items(text *out, const expr *whole) {
    for (size_t i = 0; i < whole->items.count; i++) {
        text_puts(out, i > 0 ? ", " : "");
        expr_print(out, whole->items.items[i]);
    }
    text_puts(out, whole->kind == EXPR_TUPLE && whole->items.count == 1 ? "," : "");
}

static void print_enclosed(text *out, const char *open, const expr *whole, const char *close) {
    text_puts(out, open);
    print_items(out, whole);
    text_puts(out, close);
}

static void print_number(text *out, double number, const char *suffix) {
    if (isnan(number)) {
        text_printf(out, "(1e999%s - 1e999%s)", suffix, suffix);
        return;
    }
    if (isinf(number)) {
        text_puts(out, "1e999");
    } else {
        text_float(out, number, false);
    }
    text_puts(out, suffix);
}

static void print_int(text *out, const expr *literal) {
    const char *digits = literal->text;
    while (digits[0] == '0' && digits[1] != '\0') {
        digits++;
    }
    int radix = literal->radix;
    text_puts(out, radix == 16 ? "0x" : radix == 8 ? "0o" : radix == 2 ? "0b" : "");
    text_puts(out, digits);
}

static void print_slice(text *out, const expr *slice) {
    for (size_t i = 0; i < 3; i++) {
        const expr *part = slice->items.items[i];
        text_puts(out, i == 1 || (i == 2 && part->kind != EXPR_NONE) ? ":" : "");
        if (part->kind != EXPR_NONE) {
            expr_print(out, part);
        }
    }
}

static void print_subscript(text *out, const expr *node) {
    print_expr(out, node->left, PRECEDENCE_PRIMARY);
    text_puts(out, "[");
    if (node->right->kind == EXPR_TUPLE && node->right->items.count > 0) {
        print_items(out, node->right);
    } else {
        expr_print(out, node->right);
    }
    text_puts(out, "]");
}

static void print_binary(text *out, const expr *node) {
    precedence level = grammar_precedence(node->operation);
    bool power = node->operation == JIBE_POWER;
    print_expr(out, node->left, power ? PRECEDENCE_PRIMARY : level);
    text_printf(out, " %s ", grammar_spelling(node->operation));
    print_expr(out, node->right, power ? PRECEDENCE_SIGN : level + 1);
}

static void print_comparison(text *out, const expr *chain) {
    for (size_t i = 0; i < chain->items.count; i++) {
        if (i > 0) {
            text_printf(out, " %s ", grammar_spelling(chain->comparisons[i - 1]));
        }
        print_expr(out, chain->items.items[i], PRECEDENCE_BIT_OR);
    }
}

static void print_lambda(text *out, const kernel *printed) {
    text_puts(out, printed->parameters.count ? "lambda " : "lambda");
    kernel_print_parameters(out, printed);
    text_puts(out, ": ");
    expr_print(out, printed->body.items[0]->value);
}

static void print_bytes(text *out, const expr *literal) {
    text_puts(out, "b'");
    for (size_t i = 0; i < literal->length; i++) {
        unsigned char byte = (unsigned char)literal->text[i];
        bool is_plain = byte >= ' ' && byte <= '~' && byte != '\'' && byte != '\\';
        text_printf(out, is_plain ? "%c" : "\\x%02x", byte);
    }
    text_puts(out, "'");
}

/* What stands between an f-string's quotes. */
static void print_piece(text *out, const expr *piece) {
    for (size_t i = 0; i < piece->items.count; i++) {
        print_piece(out, piece->items.items[i]);
    }
    for (const char *next = piece->kind == EXPR_STRING ? piece->text : ""; *next; next++) {
        unsigned char byte = (unsigned char)*next;
        text_printf(out, byte < ' ' || strchr("'\\{}", byte) ? "\\x%02x" : "%c", byte);
    }
    if (piece->kind == EXPR_FIELD) {
        bool is_bare = piece->left->kind == EXPR_NAME;
        text_puts(out, is_bare ? "{" : "{(");
        expr_print(out, piece->left);
        text_printf(out, "%s%s%s", is_bare ? "" : ")", *piece->text ? "!" : "", piece->text);
        text_puts(out, piece->right->kind == EXPR_STRING && !*piece->right->text ? "" : ":");
        print_piece(out, piece->right);
        text_puts(out, "}");
    }
}

static void print_entry(text *out, const expr *entry) {
    if (entry->kind == EXPR_STARRED) {
        text_puts(out, "*");
        expr_print(out, entry);
        return;
    }
    expr_print(out, entry->items.items[0]);
    text_puts(out, ": ");
    expr_print(out, entry->items.items[1]);
}

static void print_dict(text *out, const expr *display) {
    text_puts(out, "{");
    for (size_t i = 0; i < display->items.count; i++) {
        text_puts(out, i > 0 ? ", " : "");
        print_entry(out, display->items.items[i]);
    }
    text_puts(out, "}");
}

static void print_comprehension(text *out, const expr *node) {
    jibe_comprehension_kind kind = node->function->makes;
    const stmt *first = node->function->body.items[0], *last = first;
    while (last->kind != STMT_YIELD) {
        last = last->body.items[0];
    }
    text_printf(out, "%c", "([{{"[kind]);
    (kind == JIBE_DICT_COMPREHENSION ? print_entry : expr_print)(out, last->value);
    for (const stmt *clause = first; clause != last; clause = clause->body.items[0]) {
        if (clause->kind == STMT_FOR) {
            text_puts(out, " for ");
            expr_print(out, clause->targets.items[0]);
        }
        text_puts(out, clause->kind == STMT_FOR ? " in " : " if ");
        print_expr(out, clause == first ? node->items.items[0] : clause->value, PRECEDENCE_OR);
    }
    text_printf(out, "%c", ")]}}"[kind]);
}

static void print_bare(text *out, const expr *node) {
    switch (node->kind) {
    case EXPR_NONE: text_puts(out, "None"); break;
    case EXPR_ELLIPSIS: text_puts(out, "..."); break;
    case EXPR_BOOL: text_puts(out, node->number != 0 ? "True" : "False"); break;
    case EXPR_INT: print_int(out, node); break;
    case EXPR_FLOAT: print_number(out, node->number, ""); break;
    case EXPR_IMAGINARY: print_number(out, node->number, "j"); break;
    case EXPR_STRING: text_quoted(out, node->text); break;
    case EXPR_BYTES: print_bytes(out, node); break;
    case EXPR_JOINED:
    case EXPR_FIELD:
        text_puts(out, "f'");
        print_piece(out, node);
        text_puts(out, "'");
        break;
    case EXPR_NAME: text_puts(out, node->text); break;
    case EXPR_ATTRIBUTE:
        print_expr(out, node->left, PRECEDENCE_PRIMARY);
        text_printf(out, "%s.%s", node->left->kind == EXPR_INT ? " " : "", node->text);
        break;
    case EXPR_SUBSCRIPT: print_subscript(out, node); break;
    case EXPR_SLICE: print_slice(out, node); break;
    case EXPR_TUPLE: print_enclosed(out, "(", node, ")"); break;
    case EXPR_LIST: print_enclosed(out, "[", node, "]"); break;
    case EXPR_SET: print_enclosed(out, node->items.count ? "{" : "{*()", node, "}"); break;
    case EXPR_DICT: print_dict(out, node); break;
    case EXPR_COMPREHENSION: print_comprehension(out, node); break;
    case EXPR_STARRED:
        text_puts(out, "*");
        print_expr(out, node->left, PRECEDENCE_BIT_OR);
        break;
    case EXPR_KEYWORD:
        text_printf(out, "%s=", node->text);
        expr_print(out, node->left);
        break;
    case EXPR_CALL:
        print_expr(out, node->left, PRECEDENCE_PRIMARY);
        print_enclosed(out, "(", node, ")");
        break;
    case EXPR_UNARY:
        text_puts(out, node->operation == JIBE_NOT ? "not " : grammar_spelling(node->operation));
        print_expr(out, node->left, grammar_precedence(node->operation));
        break;
    case EXPR_BINARY: print_binary(out, node); break;
    case EXPR_COMPARE: print_comparison(out, node); break;
    case EXPR_CONDITIONAL:
        print_expr(out, node->left, PRECEDENCE_OR);
        text_puts(out, " if ");
        print_expr(out, node->condition, PRECEDENCE_OR);
        text_puts(out, " else ");
        expr_print(out, node->right);
        break;
    case EXPR_NAMED:
        text_printf(out, "(%s := ", node->left->text);
        expr_print(out, node->right);
        text_puts(out, ")");
        break;
    case EXPR_FUNCTION: print_lambda(out, node->function); break;
    case EXPR_REFUSED:
        text_puts(out, "__refused__(");
        text_quoted(out, node->text);
        text_puts(out, ")");
        break;
    }
}

static precedence precedence_of(const expr *node) {
    switch (node->kind) {
    case EXPR_UNARY:
    case EXPR_BINARY: return grammar_precedence(node->operation);
    case EXPR_COMPARE: return PRECEDENCE_COMPARISON;
    case EXPR_FUNCTION:
    case EXPR_CONDITIONAL: return PRECEDENCE_CONDITIONAL;
    default: return PRECEDENCE_PRIMARY;
    }
}

static void print_expr(text *out, const expr *node, precedence least) {
    bool parenthesised = precedence_of(node) < least;
    text_puts(out, parenthesised ? "(" : "");
    print_bare(out, node);
    text_puts(out, parenthesised ? ")" : "");
}
