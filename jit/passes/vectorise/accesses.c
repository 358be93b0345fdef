/* The loads and stores of a vector loop, in the ways that its plan has chosen for them. */
#include "jit/passes/vectorise/vectoriser.h"
#include "jit/runtime/values/kind.h"

#include <stdlib.h>

/* With `stored`, a store. */
static inst *transfer(vectoriser *self, const inst *access, inst *address, inst *stored, inst *mask,
                      int lanes) {
    program *code = self->code;
    inst *args[3] = {address};
    size_t count = 1;
    if (stored) {
        args[count++] = ir_broadcast(code, stored, lanes);
    }
    if (!ir_is(mask, 1)) {
        args[count++] = ir_broadcast(code, mask, lanes);
    }
    inst *made = ir_emit_all(code, access->op, access->type, count, args);
    made->flags = access->flags;
    made->lanes = (uint16_t)lanes;
    made->integer = address->lanes ? 0 : 1;
    return made;
}

static inst *stored_by(vectoriser *self, const inst *access) {
    return access->op == OP_STORE ? substitute(&self->all_lanes, access->args[1]) : NULL;
}

static inst *first_address(vectoriser *self, const inst *access) {
    inst *step = planned_facts(self->plan, access)->broadcast_step;
    if (!step) {
        return substitute(&self->first_lane, access->args[0]);
    }
    return ir_binary(self->code, OP_OFFSET, inst_map_find(&self->companions, access),
                     ir_binary(self->code, OP_MULTIPLY, self->position, step));
}

/* Some CPUs do not prefetch for masked accesses, which makes a stream of them several times slower.
 */
static inst *transfer_strided(vectoriser *self, const inst *access) {
    const loop_facts *facts = planned_facts(self->plan, access);
    inst *made = transfer(self, access, first_address(self, access), stored_by(self, access),
                          self->mask, self->lanes);
    made->integer = facts->stride;
    bool is_last_chunk =
        !facts->is_divergent && self->plan->has_full_chunks && self->lanes == self->plan->lanes;
    if (abs(facts->stride) > 1 || (ir_mask_of(made) && !is_last_chunk)) {
        made->flags |= INST_PREFETCHES;
    }
    return made;
}

/* Between them the two reach every element, so one plain access serves both. */
static void transfer_pair(vectoriser *self, inst *first) {
    program *code = self->code;
    inst *mask = self->mask, *stored = stored_by(self, first);
    mask = ir_is(mask, 1) ? mask : ir_interleave(code, mask, mask, self->lanes);
    stored = stored ? ir_interleave(code, stored, stored_by(self, first->next), self->lanes) : NULL;
    inst *wide = transfer(self, first, first_address(self, first), stored, mask, 2 * self->lanes);
    if (!stored) {
        define_value(self, first, ir_alternate(code, wide, 0));
        define_value(self, first->next, ir_alternate(code, wide, 1));
    }
}

void vectorise_access(vectoriser *self, inst *access) {
    inst *made;
    switch (planned_facts(self->plan, access)->access) {
    case ACCESS_UNIFORM: made = clone_alone(&self->all_lanes, access); break;
    case ACCESS_STRIDED: made = transfer_strided(self, access); break;
    case ACCESS_GATHER:
        made = ir_broadcast(self->code, substitute(&self->all_lanes, access->args[0]), self->lanes);
        made = transfer(self, access, made, stored_by(self, access), self->mask, self->lanes);
        break;
    case ACCESS_PAIR: transfer_pair(self, access); return;
    default: return; /* it has been done already */
    }
    if (access->op == OP_LOAD) {
        range_narrow(made, access->low, access->high);
        define_value(self, access, made);
    }
}

static inst *scratch_of_size(vectoriser *self, size_t position, int64_t bytes) {
    if (position == self->scratch->count) {
        ARENA_PUSH(self->code->memory, *self->scratch, ir_stack(self->code, 0));
    }
    inst *memory = self->scratch->items[position];
    memory->integer = bytes > memory->integer ? bytes : memory->integer;
    return memory;
}

/* An array that turns out to be broadcast is read from a buffer of copies, with a step of 0. So one
 * loop serves both cases at full speed. */
static void prepare_broadcast(vectoriser *self, const inst *load, size_t position) {
    program *code = self->code;
    const loop_facts *facts = planned_facts(self->plan, load);
    size_t before = self->first_lane.replaced.count;
    substitution_add(&self->first_lane, self->loop, ir_index(code, 0));
    inst *first = substitute(&self->first_lane, load->args[0]), *always = ir_bool(code, true);
    substitution_truncate(&self->first_lane, before);

    bool is_pair = facts->access == ACCESS_PAIR;
    int lanes = (is_pair ? 2 : 1) * self->lanes;
    inst *element = is_pair ? transfer(self, load, first, NULL, always, 2)
                            : ir_load(code, load->type, first, 0);
    inst *copies = scratch_of_size(self, position, (int64_t)lanes * dtype_bytes(load->type));
    ir_store(code, copies, ir_broadcast(code, element, lanes), 0);
    inst *is_broadcast = ir_with(code, OP_EQUAL, facts->broadcast_step, 0);
    inst_map_put(code->memory, &self->companions, load,
                 ir_select(code, is_broadcast, copies, first));
}

void prepare_loads(vectoriser *self) {
    size_t buffers = 0;
    FOR_EACH_INST (each, &self->loop->body) {
        const loop_facts *facts = planned_facts(self->plan, each);
        if (each->op == OP_LOAD && facts->access == ACCESS_ONCE) {
            define_value(self, each, clone_alone(&self->all_lanes, each));
        } else if (each->op == OP_LOAD && facts->broadcast_step) {
            prepare_broadcast(self, each, buffers++);
        }
    }
}
