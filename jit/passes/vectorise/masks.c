/* The body of a vector loop. Where lanes take different paths, every path is run, under a mask of
 * the lanes that take it. Code runs only while at least one lane is active. */
#include "jit/ir/math.h"
#include "jit/passes/vectorise/vectoriser.h"

static void vectorise_block(vectoriser *self, const block *body, inst *when_idle);

static const loop_facts *facts_for(const vectoriser *self, const inst *subject) {
    return planned_facts(self->plan, subject);
}

static inst *in_lanes(vectoriser *self, inst *value) {
    return substitute(&self->all_lanes, value);
}

void define_value(vectoriser *self, inst *old, inst *made) {
    substitution_add(&self->all_lanes, old, made);
    substitution_add(&self->first_lane, old, made);
}

static inst *copy_uniform(vectoriser *self, inst *placed) {
    inst *copy = clone_alone(&self->all_lanes, placed);
    substitution_add(&self->first_lane, placed, copy);
    return copy;
}

/* ---- Masks ---- */

static void set_mask(vectoriser *self, inst *mask) {
    self->mask = mask;
    if (self->kept_mask) {
        ir_set(self->code, self->kept_mask, mask);
    }
}

/* After paths have met on which different lanes may have left. */
static inst *reload_mask(vectoriser *self) {
    return self->mask = ir_get(self->code, self->kept_mask);
}

static inst *active_where(vectoriser *self, inst *condition) {
    return ir_binary(self->code, OP_AND, self->mask, condition);
}

static void leave_if_idle(vectoriser *self, inst *construct) {
    ir_leave_if(self->code, ir_not(self->code, ir_any(self->code, self->mask)), construct);
}

/* The active lanes of `leaving` stop here, and go on after `construct`. */
static void send_past(vectoriser *self, const inst *construct, inst *leaving) {
    program *code = self->code;
    inst *waiting = inst_map_find(&self->companions, construct);
    if (waiting) {
        ir_set(code, waiting, ir_binary(code, OP_OR, ir_get(code, waiting), leaving));
    }
    set_mask(self, leaving == self->mask ? ir_bool(code, false)
                                         : ir_binary(code, OP_XOR, self->mask, leaving));
}

static void fall_back_if(vectoriser *self, inst *condition) {
    inst *test = in_lanes(self, condition);
    ir_leave_if(self->code, test->lanes ? ir_any(self->code, active_where(self, test)) : test,
                self->fallback);
}

/* ---- Branches ---- */

/* Whether an arm is harmless and cheap with no lane active, so that it needs no branch around it.
 */
static bool can_run_idle(const vectoriser *self, const block *arm) {
    FOR_EACH_INST (each, arm) {
        bool is_masked_access = (each->op == OP_LOAD || each->op == OP_STORE) &&
                                facts_for(self, each)->access == ACCESS_STRIDED;
        if (each->op != OP_SET && each->op != OP_GET && !is_masked_access &&
            !(each->op == OP_LEAVE && ir_is_inside(each->target, self->loop))) {
            return false;
        }
    }
    return true;
}

/* Returns the lanes that reach the arm's end. */
static inst *vectorise_arm(vectoriser *self, const block *arm, inst *mask) {
    set_mask(self, mask);
    if (can_run_idle(self, arm)) {
        vectorise_block(self, arm, NULL);
        return self->mask;
    }
    cursor after = ir_enter_if(self->code, ir_any(self->code, mask), 0);
    vectorise_block(self, arm, NULL);
    self->code->cursor = after;
    return facts_for(self, arm->owner)->is_escaped ? reload_mask(self) : mask;
}

static void vectorise_masked_if(vectoriser *self, const inst *construct) {
    program *code = self->code;
    inst *entering = self->mask, *taken = active_where(self, in_lanes(self, construct->args[0]));
    inst *first = vectorise_arm(self, &construct->body, taken);
    inst *second =
        vectorise_arm(self, &construct->otherwise, ir_binary(code, OP_XOR, entering, taken));
    set_mask(self, facts_for(self, construct)->is_escaped ? ir_binary(code, OP_OR, first, second)
                                                          : entering);
}

/* ---- Inner loops and blocks ---- */

static void count_iteration(vectoriser *self, const inst *loop) {
    program *code = self->code;
    if (facts_for(self, loop)->counts_iterations) {
        inst *left = ir_with(code, OP_SUBTRACT, ir_get(code, self->iterations_left), 1);
        ir_set(code, self->iterations_left, left);
        ir_leave_if(code, ir_with(code, OP_EQUAL, left, 0), self->fallback);
    }
}

static void vectorise_masked_loop(vectoriser *self, inst *loop) {
    program *code = self->code;
    inst *next = loop->op == OP_FOR ? ir_variable(code, JIBE_I64) : NULL;
    if (next) {
        ir_set(code, next, ir_index(code, 0));
    }
    inst *made = ir_emit(code, OP_LOOP, TYPE_VOID, NULL);
    cursor after = ir_enter(code, made);
    reload_mask(self);
    if (next) {
        inst *position = ir_get(code, next);
        range_narrow(position, 0, INT64_MAX);
        define_value(self, loop, position);
        ir_set(code, next, ir_with(code, OP_ADD, position, 1));
        inst *is_done = ir_binary(code, OP_LESS_EQUAL, in_lanes(self, loop->args[0]), position);
        send_past(self, loop, active_where(self, is_done));
        leave_if_idle(self, made);
    }
    count_iteration(self, loop);
    vectorise_block(self, &loop->body, made);
    code->cursor = after;
}

static void vectorise_masked_construct(vectoriser *self, inst *construct) {
    program *code = self->code;
    inst *entering = self->mask, *outer = self->kept_mask, *waiting = NULL;
    if (!outer) {
        self->kept_mask = ir_vector_variable(code, JIBE_BOOL, self->lanes);
        set_mask(self, entering);
    }
    if (facts_for(self, construct)->is_escaped) {
        waiting = ir_vector_variable(code, JIBE_BOOL, self->lanes);
        ir_set(code, waiting, ir_bool(code, false));
        inst_map_put(code->memory, &self->companions, construct, waiting);
    }
    if (construct->op == OP_BLOCK) {
        vectorise_block(self, &construct->body, NULL);
    } else {
        vectorise_masked_loop(self, construct);
    }
    inst *after = waiting ? ir_get(code, waiting) : NULL;
    after = waiting ? ir_binary(code, OP_OR, reload_mask(self), after) : entering;
    self->kept_mask = outer;
    set_mask(self, after);
}

static void vectorise_uniform_construct(vectoriser *self, inst *construct) {
    program *code = self->code;
    inst *entering = self->mask, *made = copy_uniform(self, construct);
    cursor after = ir_enter(code, made);
    count_iteration(self, construct);
    vectorise_block(self, &construct->body, NULL);
    self->mask = entering;
    code->cursor = (cursor){&made->otherwise, NULL};
    vectorise_block(self, &construct->otherwise, NULL);
    self->mask = entering;
    code->cursor = after;
    if (facts_for(self, construct)->is_escaped) {
        reload_mask(self);
    }
}

static void vectorise_construct(vectoriser *self, inst *construct) {
    const inst *outer = self->inner_loop;
    self->inner_loop = ir_is_loop(construct) ? construct : outer;
    if (!facts_for(self, construct)->is_masked) {
        vectorise_uniform_construct(self, construct);
    } else if (construct->op == OP_IF) {
        vectorise_masked_if(self, construct);
    } else {
        vectorise_masked_construct(self, construct);
    }
    self->inner_loop = outer;
}

/* ---- Single instructions ---- */

inst *lanes_of_variable(vectoriser *self, inst *variable) {
    inst *made = inst_map_find(&self->companions, variable);
    if (!made) {
        made = ir_vector_variable(self->code, variable->type, self->lanes);
        inst_map_put(self->code->memory, &self->companions, variable, made);
    }
    return made;
}

static void vectorise_variable_access(vectoriser *self, inst *access) {
    program *code = self->code;
    inst *variable = lanes_of_variable(self, access->target);
    if (access->op == OP_GET) {
        inst *read = ir_get(code, variable);
        range_narrow(read, access->low, access->high);
        define_value(self, access, read);
        return;
    }
    /* The idle lanes of the last chunk matter only in a variable that outlives it. */
    inst *next = in_lanes(self, access->args[0]);
    if (!ir_is(self->mask, 1) &&
        (facts_for(self, access)->is_divergent || access->target->id < self->loop->id)) {
        next = ir_select(code, self->mask, next, ir_get(code, variable));
    }
    ir_set(code, variable, next);
}

/* An idle lane may hold a value, such as the log's 0, that sends a routine down a slow path. */
static void mask_operands(vectoriser *self, inst *math) {
    program *code = self->code;
    if (math_functions[math->integer].source == MATH_INLINE || ir_is(self->mask, 1) ||
        inst_map_find(&self->all_lanes.replacements, math) ||
        (self->inner_loop && ir_predates(math, self->inner_loop))) {
        return;
    }
    inst *args[MAX_PURE_OPERANDS] = {0};
    bool has_lanes = false;
    for (size_t i = 0; i < math->count; i++) {
        inst *operand = in_lanes(self, math->args[i]);
        has_lanes |= operand->lanes != 0;
        args[i] = ir_select(code, self->mask, operand, ir_number(code, math->type, 1));
    }
    if (has_lanes) {
        substitution_add(&self->all_lanes, math, ir_remake(code, math, args));
    }
}

static void vectorise_placed(vectoriser *self, inst *placed) {
    self->code->origin = placed->origin;
    if (placed->op == OP_CHECK || facts_for(self, placed)->falls_back) {
        fall_back_if(self, placed->args[0]);
    } else if (ir_is_construct(placed)) {
        vectorise_construct(self, placed);
    } else if (placed->op == OP_LOAD || placed->op == OP_STORE) {
        vectorise_access(self, placed);
    } else if (placed->op == OP_LEAVE && !ir_is_inside(placed->target, self->loop)) {
        ir_leave_if(self->code, ir_bool(self->code, true), self->fallback);
    } else if (placed->op == OP_LEAVE && facts_for(self, placed->target)->is_masked) {
        send_past(self, placed->target, self->mask);
    } else if ((placed->op == OP_GET || placed->op == OP_SET) &&
               facts_for(self, placed->target)->varies) {
        vectorise_variable_access(self, placed);
    } else {
        if (placed->op == OP_ANCHOR && placed->args[0]->op == OP_MATH) {
            mask_operands(self, placed->args[0]);
        }
        copy_uniform(self, placed);
    }
}

/* Once all lanes have left, control leaves `when_idle`, or for NULL skips the rest of the block. */
static void vectorise_block(vectoriser *self, const block *body, inst *when_idle) {
    program *code = self->code;
    const cursor end = code->cursor;
    const bool repeats = when_idle;
    size_t before = self->all_lanes.replaced.count;
    FOR_EACH_INST (each, body) {
        if (facts_for(self, each)->is_hoisted) {
            continue;
        }
        vectorise_placed(self, each);
        bool may_be_idle = facts_for(self, each)->is_escaped || ir_is(self->mask, 0);
        if (may_be_idle && (repeats || (each->next && ir_is_construct(each)))) {
            if (!when_idle) {
                when_idle = ir_emit(code, OP_BLOCK, TYPE_VOID, NULL);
                ir_enter(code, when_idle);
            }
            leave_if_idle(self, when_idle);
        }
    }
    substitution_truncate(&self->all_lanes, body->owner == self->loop ? SIZE_MAX : before);
    code->cursor = end;
}

void vectorise_body(vectoriser *self) {
    enum { MOST_ITERATIONS = 1 << 24 }; /* a small part of a second */
    program *code = self->code;
    if (self->plan->limits_iterations) {
        self->iterations_left = ir_variable(code, JIBE_I32);
        ir_set(code, self->iterations_left, ir_integer(code, JIBE_I32, MOST_ITERATIONS));
    }
    vectorise_block(self, &self->loop->body, NULL);
}
