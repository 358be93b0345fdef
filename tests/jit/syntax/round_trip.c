/* Random kernels from the builder must print as source that parses back to the same trees. */
#include "tests/jit/units.h"

#include <stdlib.h>

enum { SEEDS = 500 };

typedef struct generator {
    jibe_builder *builder;
    unsigned short state[3];
} generator;

static int below(generator *random, int bound) {
    return (int)(nrand48(random->state) % bound);
}

static jibe_operator operator_in(generator *random, jibe_operator first, jibe_operator last) {
    return (jibe_operator)((int)first + below(random, (int)(last - first) + 1));
}

static jibe_expr *random_name(generator *random) {
    static const char *const names[] = {"a", "b", "match", "λ"};
    return jibe_expr_name(random->builder, names[below(random, COUNT_OF(names))]);
}

static jibe_expr *random_leaf(generator *random) {
    static const char *const strings[] = {"", "it's \"so\"", "\\\n\t\x01", "é😀"};
    jibe_builder *b = random->builder;
    switch (below(random, 8)) {
    case 0: return jibe_expr_int(b, below(random, 200) - 100);
    case 1: return jibe_expr_float(b, (erand48(random->state) - 0.5) * 1e20);
    case 2: return jibe_expr_imaginary(b, erand48(random->state) * 1e-7);
    case 3: return jibe_expr_string(b, strings[below(random, COUNT_OF(strings))]);
    case 4: return jibe_expr_bool(b, below(random, 2));
    case 5: return jibe_expr_none(b);
    default: return random_name(random);
    }
}

static jibe_expr *random_expr(generator *random, int depth) {
    if (depth == 0) {
        return random_leaf(random);
    }
    jibe_builder *b = random->builder;
    jibe_expr *parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        parts[i] = random_expr(random, below(random, depth));
    }
    size_t count = (size_t)below(random, 4);
    jibe_operator comparisons[] = {operator_in(random, JIBE_EQUAL, JIBE_NOT_IN), JIBE_IS};
    switch (below(random, 12)) {
    case 0: return jibe_expr_attribute(b, parts[0], "e");
    case 1: parts[1] = jibe_expr_slice(b, NULL, parts[1], parts[2]); /* fall through */
    case 2: return jibe_expr_subscript(b, parts[2], jibe_expr_tuple(b, parts, count));
    case 3: return jibe_expr_list(b, parts, count);
    case 4:
        return jibe_expr_call(
            b, parts[0],
            JIBE_EXPRS(jibe_expr_starred(b, parts[1]), jibe_expr_keyword(b, "k", parts[2])));
    case 5: return jibe_expr_tuple(b, parts, count);
    case 6: return jibe_expr_compare(b, comparisons, parts, 2 + count % 2);
    case 7: return jibe_expr_conditional(b, parts[0], parts[1], parts[2]);
    case 8: return jibe_expr_unary(b, operator_in(random, JIBE_NEGATE, JIBE_NOT), parts[0]);
    default: return jibe_expr_binary(b, parts[0], operator_in(random, JIBE_ADD, JIBE_OR), parts[1]);
    }
}

static void random_block(generator *random, int depth) {
    jibe_builder *b = random->builder;
    for (int count = below(random, 4); count > 0; count--) {
        jibe_expr *name = random_name(random);
        jibe_expr *pair = jibe_expr_tuple(b, JIBE_EXPRS(name, jibe_expr_starred(b, name)));
        jibe_expr *value = random_expr(random, 5);
        int kind = below(random, depth > 0 ? 9 : 5);
        switch (kind) {
        case 0: jibe_build_assign_each(b, JIBE_EXPRS(pair, name), value); break;
        case 1:
            jibe_build_augment(b, name, operator_in(random, JIBE_ADD, JIBE_BIT_XOR), value);
            break;
        case 2: jibe_build_return(b, value); break;
        case 3: jibe_build_assert(b, value, name); break;
        case 4: jibe_build_raise(b, value); break;
        case 5: jibe_build_if(b, value); break;
        case 6: jibe_build_while(b, value); break;
        case 7:
            jibe_build_try(b);
            random_block(random, depth - 1);
            jibe_build_except(b, value);
            jibe_build_reraise(b);
            jibe_build_except(b, NULL);
            break;
        default: jibe_build_for(b, pair, value); break;
        }
        if (kind >= 5) {
            random_block(random, depth - 1);
            jibe_build_else(b);
            random_block(random, depth - 1);
            jibe_build_end(b);
        }
    }
}

static bool same_expr(const expr *a, const expr *b);

static bool same_exprs(expr_list a, expr_list b) {
    bool same = a.count == b.count;
    for (size_t i = 0; same && i < a.count; i++) {
        same = same_expr(a.items[i], b.items[i]);
    }
    return same;
}

static bool same_expr(const expr *a, const expr *b) {
    if (!a || !b) {
        return a == b;
    }
    return a->kind == b->kind && a->operation == b->operation && a->number == b->number &&
           a->local == b->local && (!a->text || strcmp(a->text, b->text) == 0) &&
           same_expr(a->left, b->left) && same_expr(a->right, b->right) &&
           same_expr(a->condition, b->condition) && same_exprs(a->items, b->items) &&
           (!a->comparisons || memcmp(a->comparisons, b->comparisons,
                                      (a->items.count - 1) * sizeof *a->comparisons) == 0);
}

static bool same_block(stmt_list a, stmt_list b) {
    bool same = a.count == b.count;
    for (size_t i = 0; same && i < a.count; i++) {
        const stmt *first = a.items[i], *second = b.items[i];
        same =
            first->kind == second->kind && first->operation == second->operation &&
            same_exprs(first->targets, second->targets) && same_expr(first->value, second->value) &&
            same_expr(first->message, second->message) && same_block(first->body, second->body) &&
            same_block(first->otherwise, second->otherwise);
    }
    return same;
}

TEST(printed_kernels_parse_back_the_same) {
    for (int seed = 0; seed < SEEDS; seed++) {
        generator random = {.state = {1, (unsigned short)seed, 2}};
        ASSERT_OK(jibe_builder_new("random", &random.builder));
        jibe_build_def(random.builder, "f");
        random_block(&random, 3);
        jibe_build_end(random.builder);
        unit *built = NULL;
        ASSERT_OK(builder_finish(random.builder, &built));

        text source = {0};
        unit_print(&source, built);
        unit *parsed = parse(source.bytes);
        ck_assert_msg(same_block(kernel_named(built, "f")->body, kernel_named(parsed, "f")->body),
                      "seed %d: %.3000s", seed, source.bytes);
        text_free(&source);
        unit_free(parsed);
        unit_free(built);
    }
}
