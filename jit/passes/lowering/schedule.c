/* Scheduling: giving each pure instruction a place. That is where it is first needed, or else
 * before the outermost loop that it does not depend on, which is loop-invariant code motion. One
 * that is needed again where the first place does not dominate is computed again. */
#include "jit/passes/list.h"

/* A scope is a flag that is set while its block is being scheduled. */
typedef const bool *scope;

typedef struct placement {
    inst *value;
    scope visible_in;
    int depth; /* of loops around it */
} placement;

/* A loop around the cursor, in the same function or task. */
typedef struct level {
    inst *loop;
    scope before;
    int depth; /* inside it */
    const struct level *outer;
} level;

typedef struct scheduler {
    program *code;
    placement *placements; /* by id */
    scope current;
    const level *loops;
    int depth;
} scheduler;

static bool is_available(const scheduler *self, const inst *value) {
    scope defined = self->placements[value->id].visible_in;
    return (ir_is_floating(value) && value->count == 0) || (defined && *defined);
}

/* Makes a value available to `user`. */
static placement place(scheduler *self, inst *value, inst *user) {
    placement *known = &self->placements[value->id];
    if (is_available(self, value)) {
        return known->value ? *known : (placement){.value = value};
    }
    inst *args[MAX_PURE_OPERANDS];
    int depth = 0;
    for (size_t i = 0; i < value->count; i++) {
        placement operand = place(self, value->args[i], user);
        args[i] = operand.value;
        depth = operand.depth > depth ? operand.depth : depth;
    }
    *known = (placement){.visible_in = self->current, .depth = self->depth};
    for (const level *outer = self->loops; outer && outer->depth > depth; outer = outer->outer) {
        *known = (placement){.visible_in = outer->before, .depth = outer->depth - 1};
        user = outer->loop;
    }
    ir_move_before(self->code, user);
    known->value = ir_copy(self->code, value);
    for (size_t i = 0; i < value->count; i++) {
        known->value->args[i] = args[i];
    }
    return *known;
}

static void place_operands(scheduler *self, inst *user, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        user->args[i] = place(self, user->args[i], user).value;
    }
}

/* The numbers in a check's message are computed only when it fails. */
static void schedule_check(scheduler *self, inst *check) {
    program *code = self->code;
    place_operands(self, check, 0, 1);
    bool has_numbers = true;
    for (size_t i = 1; i < check->count; i++) {
        has_numbers &= is_available(self, check->args[i]);
    }
    if (!has_numbers && !ir_ends_block(check)) {
        ir_move_before(code, check);
        ir_enter_if(code, check->args[0], INST_RARE);
        ir_move_here(code, check);
        check->args[0] = ir_bool(code, true);
    }
    bool *is_open = ARENA_NEW(code->memory, bool);
    *is_open = true;
    scheduler failing = *self;
    failing.current = is_open;
    failing.loops = NULL;
    place_operands(&failing, check, 1, check->count);
    *is_open = false;
}

/* The chunks of a vector loop are two loops, which share their invariants. */
static bool hoists_invariants(const inst *construct) {
    return (ir_is_loop(construct) && !(construct->flags & INST_SELDOM_REPEATS)) ||
           (construct->flags & INST_CHUNKS);
}

static void schedule_block(scheduler self, const block *body);

static void schedule_construct(const scheduler *self, inst *construct) {
    scheduler inside = *self;
    level entered = {construct, self->current, self->depth + 1, self->loops};
    if (hoists_invariants(construct)) {
        inside.loops = &entered;
        inside.depth++;
    } else if (construct->op == OP_CLOSURE) {
        inside.loops = NULL;
    }
    self->placements[construct->id].depth = construct->op == OP_FOR ? inside.depth : self->depth;
    schedule_block(inside, &construct->body);
    schedule_block(inside, &construct->otherwise);
}

static void schedule_block(scheduler self, const block *body) {
    bool *is_open = ARENA_NEW(self.code->memory, bool);
    *is_open = true;
    self.current = is_open;
    FOR_EACH_INST_SAFELY(each, body) {
        self.placements[each->id] = (placement){each, is_open, self.depth};
        if (each->op == OP_CHECK) {
            schedule_check(&self, each);
            continue;
        }
        place_operands(&self, each, 0, each->count);
        if (each->op == OP_ANCHOR) {
            ir_remove(each);
        } else if (ir_is_construct(each)) {
            schedule_construct(&self, each);
        }
    }
    *is_open = false;
}

void schedule_values(pass_run *run) {
    program *code = run->code;
    placement *placements = ARENA_ARRAY(code->memory, placement, code->inst_count + 1);
    for (size_t i = 0; i < code->functions.count; i++) {
        schedule_block((scheduler){.code = code, .placements = placements},
                       &code->functions.items[i]->body);
    }
    code->is_scheduled = true;
}
