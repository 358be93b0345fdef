/* The loop-carried variables of a vector loop. Each lane keeps its own, and they are combined when
 * the lanes stop. One that is replaced, not accumulated, also keeps when that last happened. */
#include "jit/passes/vectorise/vectoriser.h"

static bool keeps_iteration(const carried_variable *carried) {
    return carried->kind == CARRIED_LAST || carried->kind == CARRIED_BEST;
}

static inst *last_updates(const vectoriser *self, const carried_variable *carried) {
    return inst_map_find(&self->companions, carried->set);
}

void spread_carried(vectoriser *self) {
    program *code = self->code;
    for (size_t i = 0; i < self->plan->carried.count; i++) {
        const carried_variable *carried = &self->plan->carried.items[i];
        inst *start = ir_get(code, carried->variable),
             *identity = reduction_identity(code, carried);
        if (identity) {
            inst *first_lane = ir_first_lanes(code, ir_index(code, 1), self->lanes, true);
            start = ir_select(code, first_lane, start, identity);
        }
        ir_set(code, lanes_of_variable(self, carried->variable), start);
        if (keeps_iteration(carried)) {
            inst *when = ir_vector_variable(code, JIBE_I64, self->lanes);
            ir_set(code, when, ir_index(code, -1));
            inst_map_put(code->memory, &self->companions, carried->set, when);
        }
    }
}

void note_updates(vectoriser *self) {
    program *code = self->code;
    for (size_t i = 0; i < self->plan->carried.count; i++) {
        const carried_variable *carried = &self->plan->carried.items[i];
        if (!keeps_iteration(carried)) {
            continue;
        }
        inst *updated = self->mask, *when = last_updates(self, carried);
        if (carried->condition) {
            updated =
                ir_binary(code, OP_AND, updated, substitute(&self->all_lanes, carried->condition));
        }
        /* The chunk's start is enough: among equals, the lane itself breaks the tie. */
        ir_set(code, when, ir_select(code, updated, self->position, ir_get(code, when)));
    }
}

/* The lanes that hold the least or the greatest of `vector`. A NaN is in all lanes or none. */
static inst *extreme_lanes(program *code, opcode op, inst *vector) {
    inst *extreme = ir_reduce(code, op, vector);
    return ir_not(code, op == OP_MAXIMUM ? ir_binary(code, OP_LESS, vector, extreme)
                                         : ir_binary(code, OP_LESS, extreme, vector));
}

/* The lane whose value a scalar loop would have ended with. */
static inst *winning_lane(vectoriser *self, const carried_variable *carried) {
    program *code = self->code;
    inst *when = ir_get(code, last_updates(self, carried));
    bool first_wins = carried->kind == CARRIED_BEST && carried->condition->op == OP_LESS;
    if (carried->kind == CARRIED_BEST) {
        inst *values = ir_get(code, lanes_of_variable(self, carried->variable));
        when = ir_select(code, extreme_lanes(code, carried->op, values), when,
                         ir_index(code, first_wins ? INT64_MAX : INT64_MIN));
    }
    return ir_find_lane(code, extreme_lanes(code, first_wins ? OP_MINIMUM : OP_MAXIMUM, when),
                        !first_wins);
}

void combine_carried(vectoriser *self) {
    program *code = self->code;
    const loop_plan *plan = self->plan;
    code->origin = self->loop->origin;
    inst **winners = ARENA_ARRAY(code->memory, inst *, plan->carried.count + 1);
    for (size_t i = 0; i < plan->carried.count; i++) {
        const carried_variable *carried = &plan->carried.items[i];
        winners[i] = keeps_iteration(carried) ? winning_lane(self, carried) : NULL;
    }
    for (size_t i = 0; i < plan->carried.count; i++) {
        const carried_variable *carried = &plan->carried.items[i];
        inst *values = ir_get(code, lanes_of_variable(self, carried->variable));
        inst *lane = winners[carried->kind == CARRIED_COMPANION ? carried->leader : i];
        ir_set(code, carried->variable,
               lane ? ir_extract(code, values, lane) : ir_reduce(code, carried->op, values));
    }
}
