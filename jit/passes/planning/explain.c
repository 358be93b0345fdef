/* Telling the user what became of each loop. */
#include "jit/ir/site.h"
#include "jit/passes/passes.h"
#include "jit/passes/planning/plan.h"

static const origin *place_of(const inst *placed) {
    const origin *shown = origin_shown(&placed->site->origin);
    return shown ? shown : &placed->site->origin;
}

/* Lists the checks that each iteration still makes, and returns how many were hoisted. */
static int list_checks(text *out, const loop_plans *plans, const block *body, const loop_plan *plan,
                       const char *reason) {
    int hoisted = 0;
    FOR_EACH_INST (each, body) {
        if (plan && plan_drops(plan, each)) {
            hoisted++;
        } else if (each->op == OP_CHECK && place_of(each)->unit) {
            text_printf(out, "    a check for %s stays at line %d: %s\n",
                        jibe_error_kind_name(each->site->kind), place_of(each)->where.line, reason);
        } else if (!plan_of(plans, each)) {
            hoisted += list_checks(out, plans, &each->body, plan, reason) +
                       list_checks(out, plans, &each->otherwise, plan, reason);
        }
    }
    return hoisted;
}

static void explain_loop(text *out, const loop_plans *plans, const inst *loop, bool is_in_lanes) {
    const origin *place = place_of(loop);
    const loop_plan *plan = plan_of(plans, loop), *threads = thread_plan_of(plans, loop);
    text_name(out, place->unit ? place->unit->file : "");
    text_printf(out, ":%d: %s: ", place->where.line,
                loop->flags & INST_LIBRARY ? "array operation" : "loop");
    if (is_in_lanes) {
        text_printf(out, "runs in the vector lanes of the loop around it\n");
        return;
    }
    if (!plan) {
        text_printf(out, "scalar: a `while` loop has no count to divide among lanes\n");
    } else if (plan->lanes > 1) {
        text_printf(out, "vectorised, %d lanes\n", plan->lanes);
    } else {
        text_printf(out, "scalar: %s\n", plan->obstacle);
    }
    if (threads && threads->obstacle) {
        text_printf(out, "    on one thread: %s\n", threads->obstacle);
    } else if (threads) {
        text_printf(out, "    on threads when it is large%s\n",
                    ir_is(threads->guard, 1) ? "" : " and a test on entry finds no element shared");
    }
    text remaining = {0};
    int hoisted =
        list_checks(&remaining, plans, &loop->body, plan,
                    plan && plan->is_outer ? "it is outside the inner loops"
                                           : "the first and last iterations do not settle it");
    if (hoisted) {
        text_printf(out, "    %d check%s hoisted out of the loop\n", hoisted,
                    hoisted == 1 ? "" : "s");
    }
    if (plan && plan->covers_inner && !ir_is(plan->guard, 1)) {
        text_printf(out, "    one test on entry serves all the loops inside it\n");
    } else if (plan && !ir_is(plan->guard, 1)) {
        text_printf(out,
                    "    a test on entry picks a plain loop if an index is out of range or "
                    "negative%s\n",
                    plan->lanes > 1 ? ", or if arrays overlap" : "");
    }
    out->failed |= remaining.failed;
    text_printf(out, "%s", remaining.length ? remaining.bytes : "");
    text_free(&remaining);
}

static void explain_within(text *out, const loop_plans *plans, const block *body,
                           bool is_in_lanes) {
    FOR_EACH_INST (each, body) {
        const loop_plan *plan = plan_of(plans, each);
        bool wraps_lanes = (each->flags & INST_LIBRARY) && plan && !thread_plan_of(plans, each) &&
                           each->body.first && each->body.first == each->body.last &&
                           each->body.first->op == OP_FOR;
        if (ir_is_loop(each) && !wraps_lanes) {
            explain_loop(out, plans, each, is_in_lanes);
        }
        explain_within(out, plans, &each->body, is_in_lanes || (plan && plan->lanes > 1));
        explain_within(out, plans, &each->otherwise, is_in_lanes);
    }
}

void explain_loops(text *out, const program *code) {
    for (size_t i = 0; i < code->functions.count; i++) {
        explain_within(out, code->plans, &code->functions.items[i]->body, false);
    }
}
