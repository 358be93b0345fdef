#include "tests/jit/units.h"

/* Writes each `if` and loop's list in brackets: `^` is live at the head, and `$` live after. */
static void describe(text *out, const kernel *owner, stmt_list block) {
    for (size_t i = 0; i < block.count; i++) {
        const stmt *statement = block.items[i];
        for (size_t k = 0; k < statement->assigned.count; k++) {
            assigned_local entry = statement->assigned.items[k];
            text_printf(out, "%s%s%s%s%s", k == 0 ? "[" : " ", entry.live_at_head ? "^" : "",
                        owner->locals.items[entry.local], entry.live_after ? "$" : "",
                        k + 1 == statement->assigned.count ? "]" : "");
        }
        describe(out, owner, statement->body);
        describe(out, owner, statement->otherwise);
    }
}

static const char *const bodies[][2] = {
    {" if c: x = 1; y = 2\n else: z = 3\n return x + z", "[x$ y z$]"},
    {" if c: x = 1\n x = 2\n return x", "[x]"},
    {" if c: x = 1\n x += 2", "[x$]"},
    {" if c: x = 1\n x[0] = 2", "[x$]"},
    {" if c: x = 1\n x, c[x] = c", "[x]"},
    {" if c: x = 1\n c[x], x = c", "[x$]"},
    {" if c: x = 1\n assert c, x", "[x$]"},
    {" if c: x = 1\n return\n x", "[x]"},
    {" for i in c: t = i; s += t\n return s", "[i t ^s$]"},
    {" for i in c: pass\n return i", "[^i$]"},
    {" for i in c: c = i", "[i c]"},
    {" while c: c = 1", "[^c]"},
    {" for i, (j, *k) in c:\n  if i: j = p\n  p = j", "[i j k ^p][j$]"},
    {" while c:\n  x = 1\n  if c: break\n else: x = 2\n return x", "[x$]"},
    {" while c:\n  if c: break\n  x = 1\n else: x = 2\n return x", "[^x$]"},
    {" while c:\n  c[x]\n  if c: x = 1\n  if c: continue\n  x = 2", "[^x][x$]"},
    {" for i in c:\n  for j in c: x = j\n  else: break\n  x = 0\n return x", "[i j ^x$][j ^x]"},
    {" for i in c:\n  c[y]\n  for j in c:\n   if j: y = j", "[i j ^y][j ^y$][y$]"},
};

TEST_EACH(assigned_lists_say_what_is_live, COUNT_OF(bodies)) {
    text source = {0};
    text_printf(&source, "def f(c):\n%s\n", bodies[row][0]);
    unit *parsed = parse(source.bytes);
    const kernel *analysed = kernel_named(parsed, "f");
    text out = {0};
    describe(&out, analysed, analysed->body);
    ck_assert_str_eq(out.bytes, bodies[row][1]);
    text_free(&out);
    text_free(&source);
    unit_free(parsed);
}

TEST(a_name_assigned_anywhere_is_local_everywhere) {
    unit *parsed = parse("def f(a, *rest, key=n):\n    return n, g\n    n = 1\n");
    const kernel *resolved = kernel_named(parsed, "f");
    ck_assert_uint_eq(resolved->locals.count, 4);
    ck_assert_str_eq(resolved->locals.items[3], "n");
    expr_list returned = resolved->body.items[0]->value->items;
    ck_assert_int_eq(returned.items[0]->local, 3);
    ck_assert_int_eq(returned.items[1]->local, NOT_LOCAL);
    ck_assert_int_eq(resolved->parameters.items[2].default_value->local, NOT_LOCAL);
    unit_free(parsed);
}
