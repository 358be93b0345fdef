/* What may stand where in the kernel IR. A node's children were verified when they were made, so
 * each check here looks one level down, except in assignment targets. */
#include "jit/kernel/draft.h"

#include <string.h>

enum {
    MAY_BE_STARRED = 1,
    MAY_BE_KEYWORD = 2,
    MAY_BE_SLICE = 4,
    MAY_HOLD_SLICE = 8,
    MAY_BE_FIELD = 16
};

static void require(jibe_builder *builder, bool holds, location where, const char *problem) {
    if (!holds) {
        draft_fail(builder, JIBE_ERROR_SYNTAX, where, "%s", problem);
    }
}

/* Every use of an expression passes through here, so this is also where sharing is noticed. */
static void verify_operand(jibe_builder *builder, const expr *operand, unsigned allowed) {
    if (!operand) {
        draft_misuse(builder, "an expression is NULL");
    }
    if (draft_of(operand)->builder != builder) {
        draft_misuse(builder, "an expression belongs to another builder");
    }
    require(builder, operand->kind != EXPR_STARRED || (allowed & MAY_BE_STARRED), operand->where,
            "`*` unpacks only inside a call, a tuple or a list");
    require(builder, operand->kind != EXPR_KEYWORD || (allowed & MAY_BE_KEYWORD), operand->where,
            "a keyword argument belongs in a call");
    require(builder, operand->kind != EXPR_FIELD || (allowed & MAY_BE_FIELD), operand->where,
            "a field belongs in an f-string");
    unsigned needed = operand->kind == EXPR_SLICE ? MAY_BE_SLICE : MAY_HOLD_SLICE;
    require(builder, !draft_of(operand)->holds_slice || (allowed & needed), operand->where,
            "a slice belongs in an index");
    draft_of(operand)->shared = draft_of(operand)->used;
    draft_of(operand)->used = true;
}

void draft_verify_value(jibe_builder *builder, const expr *value) {
    verify_operand(builder, value, 0);
}

static void verify_items(jibe_builder *builder, expr_list items, unsigned allowed) {
    if (items.count > 0 && !items.items) {
        draft_misuse(builder, "a list of expressions is NULL");
    }
    draft_count_nodes(builder, &(size_t){0}, items.count);
    for (size_t i = 0; i < items.count; i++) {
        verify_operand(builder, items.items[i], allowed);
    }
}

static void verify_operator(jibe_builder *builder, jibe_operator operation, jibe_operator first,
                            jibe_operator last) {
    if (operation < first || operation > last) {
        draft_misuse(builder, "that operator does not make this kind of expression or statement");
    }
}

static void verify_digits(jibe_builder *builder, const expr *literal) {
    const char *digits = literal->radix == 2    ? "01"
                         : literal->radix == 8  ? "01234567"
                         : literal->radix == 10 ? "0123456789"
                         : literal->radix == 16 ? "0123456789abcdefABCDEF"
                                                : NULL;
    if (!digits) {
        draft_misuse(builder, "the radix must be 2, 8, 10 or 16");
    }
    size_t length = strspn(literal->text, digits);
    if (length == 0 || literal->text[length] != '\0') {
        draft_fail(builder, JIBE_ERROR_SYNTAX, literal->where, "invalid integer in radix %d",
                   literal->radix);
    }
    if (length > JIBE_MAX_INT_DIGITS) {
        draft_fail(builder, JIBE_ERROR_SYNTAX, literal->where, "an integer has more than %d digits",
                   JIBE_MAX_INT_DIGITS);
    }
}

static void verify_arguments(jibe_builder *builder, expr_list args) {
    verify_items(builder, args, MAY_BE_STARRED | MAY_BE_KEYWORD);
    const char *keywords[JIBE_MAX_PARAMETERS];
    size_t count = 0;
    for (size_t i = 0; i < args.count; i++) {
        const expr *argument = args.items[i];
        if (argument->kind != EXPR_KEYWORD) {
            require(builder, count == 0 || argument->kind == EXPR_STARRED, argument->where,
                    "a positional argument follows a keyword argument");
            continue;
        }
        require(builder, count < JIBE_MAX_PARAMETERS, argument->where,
                "more keyword arguments than a kernel can have parameters");
        for (size_t k = 0; k < count; k++) {
            if (strcmp(keywords[k], argument->text) == 0) {
                draft_fail(builder, JIBE_ERROR_SYNTAX, argument->where,
                           "keyword argument '%s' is repeated", argument->text);
            }
        }
        keywords[count++] = argument->text;
    }
}

static void verify_comparison(jibe_builder *builder, const expr *chain) {
    if (chain->items.count < 2 || !chain->comparisons) {
        draft_misuse(builder, "a comparison needs an operator and two operands");
    }
    if (chain->items.count > JIBE_MAX_EXPRESSION_DEPTH) {
        draft_fail(builder, JIBE_ERROR_SYNTAX, chain->where,
                   "a chain of comparisons has more than %d operands", JIBE_MAX_EXPRESSION_DEPTH);
    }
    verify_items(builder, chain->items, 0);
    for (size_t i = 0; i + 1 < chain->items.count; i++) {
        verify_operator(builder, chain->comparisons[i], JIBE_EQUAL, JIBE_NOT_IN);
    }
}

void draft_verify_pair(jibe_builder *builder, const expr *entry) {
    require(builder,
            entry->kind == EXPR_TUPLE && entry->items.count == 2 &&
                entry->items.items[0]->kind != EXPR_STARRED &&
                entry->items.items[1]->kind != EXPR_STARRED,
            entry->where, "an entry of a dict is a key and a value");
}

static void verify_entries(jibe_builder *builder, expr_list entries) {
    verify_items(builder, entries, MAY_BE_STARRED);
    for (size_t i = 0; i < entries.count; i++) {
        if (entries.items[i]->kind != EXPR_STARRED) {
            draft_verify_pair(builder, entries.items[i]);
        }
    }
}

static void verify_pieces(jibe_builder *builder, expr_list pieces) {
    verify_items(builder, pieces, MAY_BE_FIELD);
    for (size_t i = 0; i < pieces.count; i++) {
        if (pieces.items[i]->kind != EXPR_STRING && pieces.items[i]->kind != EXPR_FIELD) {
            draft_misuse(builder, "a piece of an f-string is a string or a field");
        }
    }
}

static void verify_field(jibe_builder *builder, const expr *field) {
    draft_verify_value(builder, field->left);
    draft_verify_value(builder, field->right);
    require(builder, strchr("rsa", field->text[0]), field->where,
            "a field's conversion is `!r`, `!s` or `!a`");
    if (field->right->kind != EXPR_STRING && field->right->kind != EXPR_JOINED) {
        draft_misuse(builder, "a field's format is a string or an f-string");
    }
}

void draft_verify_expr(jibe_builder *builder, const expr *wanted) {
    switch (wanted->kind) {
    case EXPR_INT: verify_digits(builder, wanted); break;
    case EXPR_ATTRIBUTE:
    case EXPR_STARRED:
    case EXPR_KEYWORD: draft_verify_value(builder, wanted->left); break;
    case EXPR_SUBSCRIPT:
        draft_verify_value(builder, wanted->left);
        verify_operand(builder, wanted->right, MAY_BE_SLICE | MAY_HOLD_SLICE);
        break;
    case EXPR_COMPREHENSION:
    case EXPR_SLICE: verify_items(builder, wanted->items, 0); break;
    case EXPR_TUPLE: verify_items(builder, wanted->items, MAY_BE_STARRED | MAY_BE_SLICE); break;
    case EXPR_LIST:
    case EXPR_SET: verify_items(builder, wanted->items, MAY_BE_STARRED); break;
    case EXPR_DICT: verify_entries(builder, wanted->items); break;
    case EXPR_JOINED: verify_pieces(builder, wanted->items); break;
    case EXPR_FIELD: verify_field(builder, wanted); break;
    case EXPR_CALL:
        draft_verify_value(builder, wanted->left);
        verify_arguments(builder, wanted->items);
        break;
    case EXPR_UNARY:
        verify_operator(builder, wanted->operation, JIBE_NEGATE, JIBE_NOT);
        draft_verify_value(builder, wanted->left);
        break;
    case EXPR_BINARY:
        verify_operator(builder, wanted->operation, JIBE_ADD, JIBE_OR);
        draft_verify_value(builder, wanted->left);
        draft_verify_value(builder, wanted->right);
        break;
    case EXPR_NAMED:
        draft_verify_value(builder, wanted->left);
        draft_verify_value(builder, wanted->right);
        require(builder, wanted->left->kind == EXPR_NAME, wanted->where,
                "`:=` assigns only to a plain name");
        break;
    case EXPR_COMPARE: verify_comparison(builder, wanted); break;
    case EXPR_CONDITIONAL:
        draft_verify_value(builder, wanted->condition);
        draft_verify_value(builder, wanted->left);
        draft_verify_value(builder, wanted->right);
        break;
    default: break;
    }
}

static bool is_single_target(const expr *target) {
    return target->kind == EXPR_NAME || target->kind == EXPR_SUBSCRIPT ||
           target->kind == EXPR_ATTRIBUTE;
}

static void verify_target(jibe_builder *builder, const expr *target) {
    if (is_single_target(target)) {
        return;
    }
    require(builder, target->kind == EXPR_TUPLE || target->kind == EXPR_LIST, target->where,
            "cannot assign to this expression");
    bool starred = false;
    for (size_t i = 0; i < target->items.count; i++) {
        const expr *item = target->items.items[i];
        if (item->kind == EXPR_STARRED) {
            require(builder, !starred, item->where, "only one target may be starred");
            starred = true;
            item = item->left;
        }
        verify_target(builder, item);
    }
}

void draft_verify_stmt(jibe_builder *builder, const stmt *wanted) {
    if (wanted->kind == STMT_BREAK || wanted->kind == STMT_CONTINUE) {
        require(builder, builder->blocks[builder->depth].in_loop, builder->where,
                wanted->kind == STMT_BREAK ? "`break` is outside a loop"
                                           : "`continue` is outside a loop");
        return;
    }
    if (wanted->kind == STMT_TRY || wanted->kind == STMT_RERAISE ||
        (wanted->kind == STMT_EXCEPT && !wanted->value && wanted->targets.count == 0)) {
        return;
    }
    if (wanted->kind == STMT_DELETE) {
        verify_items(builder, wanted->targets, 0);
        require(builder, is_single_target(wanted->targets.items[0]), builder->where,
                "cannot delete this expression");
        return;
    }
    draft_verify_value(builder, wanted->value);
    if (wanted->message) {
        draft_verify_value(builder, wanted->message);
    }
    if (wanted->kind == STMT_ASSIGN && wanted->targets.count == 0) {
        draft_misuse(builder, "an assignment needs a target");
    }
    verify_items(builder, wanted->targets, 0);
    size_t size = 0;
    for (size_t i = 0; i < wanted->targets.count; i++) {
        const expr *target = wanted->targets.items[i];
        draft_count_nodes(builder, &size, draft_of(target)->size);
        verify_target(builder, target);
    }
    if (wanted->kind == STMT_AUGMENT) {
        verify_operator(builder, wanted->operation, JIBE_ADD, JIBE_BIT_XOR);
        require(builder, is_single_target(wanted->targets.items[0]), builder->where,
                "augmented assignment takes a single target");
    }
}

void draft_verify_parameter(jibe_builder *builder, const parameter *wanted) {
    const kernel *open = builder->open->made;
    location where = builder->where;
    if (open->body.count > 0) {
        draft_misuse(builder, "parameters come before a kernel's statements");
    }
    if ((unsigned)wanted->kind > JIBE_KEYWORD_ONLY) {
        draft_misuse(builder, "unknown kind of parameter");
    }
    if (open->parameters.count == JIBE_MAX_PARAMETERS) {
        draft_fail(builder, JIBE_ERROR_SYNTAX, where, "more than %d parameters",
                   JIBE_MAX_PARAMETERS);
    }
    require(builder, wanted->kind != JIBE_REST || !wanted->default_value, where,
            "a `*` parameter cannot have a default");
    for (size_t i = 0; i < open->parameters.count; i++) {
        const parameter *earlier = &open->parameters.items[i];
        if (strcmp(earlier->name, wanted->name) == 0) {
            draft_fail(builder, JIBE_ERROR_SYNTAX, where, "parameter '%s' is repeated",
                       wanted->name);
        }
        require(builder,
                earlier->kind < wanted->kind ||
                    (earlier->kind == wanted->kind && wanted->kind != JIBE_REST),
                where, "parameters go in this order: positional, one `*`, keyword-only");
        require(builder,
                !earlier->default_value || wanted->default_value || wanted->kind >= JIBE_REST,
                where, "a parameter without a default follows one with a default");
    }
}
