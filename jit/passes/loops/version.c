/* Loop versioning. A scalar loop whose plan has a guard becomes
 *
 *     if guard { the loop without its hoisted checks } else { the loop as written }
 *
 * The second is the clone, so the plans of inner loops stay with the first, and a nest that one
 * guard covers has two versions however deep it is. */
#include "jit/passes/loops/version.h"

#include "jit/passes/list.h"

substitution substitution_under_guard(program *code, const inst *loop, const loop_plan *plan) {
    substitution map = substitution_within(code, loop);
    for (size_t i = 0; i < plan->hoisted.count; i++) {
        const inst *hoisted = plan->hoisted.items[i];
        if (hoisted->op == OP_WRAP) {
            substitution_equate(&map, hoisted, hoisted->args[0]);
        }
    }
    return map;
}

/* An inner loop's plan must name its `wrap`s as they now are. */
static void follow_substitution(substitution *map, loop_plan *plan) {
    size_t kept = 0;
    for (size_t i = 0; i < plan->hoisted.count; i++) {
        inst *old = plan->hoisted.items[i], *now = substitute(map, old);
        if (now->op == old->op && !inst_map_find(&map->equals, old)) {
            plan->hoisted.items[kept++] = now;
        }
    }
    plan->hoisted.count = kept;
}

void drop_hoisted(program *code, const loop_plans *plans, const inst *loop) {
    const loop_plan *plan = plan_of(plans, loop);
    for (size_t i = 0; i < plan->hoisted.count; i++) {
        inst *hoisted = plan->hoisted.items[i];
        if (hoisted->parent) { /* a `wrap` has none, nor has what an outer loop has dropped */
            ir_remove(hoisted);
            hoisted->parent = NULL;
        }
    }
    substitution map = substitution_under_guard(code, loop, plan);
    if (!map.equals.count) {
        return;
    }
    substitute_in(&map, &loop->body);
    inst_list inner = ir_find(code, &loop->body, OP_FOR);
    for (size_t i = 0; i < inner.count; i++) {
        loop_plan *inner_plan = plan_of(plans, inner.items[i]);
        if (inner_plan) {
            follow_substitution(&map, inner_plan);
        }
    }
}

static void make_versions(program *code, inst *loop, inst *guard) {
    ir_move_before(code, loop);
    inst *choice = ir_emit(code, OP_IF, TYPE_VOID, guard);
    ir_enter(code, choice);
    ir_move_here(code, loop);
    substitution map = substitution_within(code, loop);
    substitution_rename_locals(&map, loop);
    code->cursor = (cursor){&choice->otherwise, NULL};
    clone_whole(&map, loop);
}

static void version_within(const pass_run *run, const block *body, bool is_covered) {
    program *code = run->code;
    FOR_EACH_INST_SAFELY(each, body) {
        loop_plan *plan = plan_of(run->code->plans, each);
        if (plan && is_covered) {
            plan->guard = ir_bool(code, true);
        }
        if (plan && plan->lanes == 1) {
            if (!ir_is(plan->guard, 1)) {
                make_versions(code, each, plan->guard);
            }
            drop_hoisted(code, run->code->plans, each);
        }
        version_within(run, &each->body, is_covered || (plan && plan->covers_inner));
        version_within(run, &each->otherwise, is_covered);
    }
}

void version_loops(pass_run *run) {
    for (size_t i = 0; i < run->code->functions.count; i++) {
        version_within(run, &run->code->functions.items[i]->body, false);
    }
}
