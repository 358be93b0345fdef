/* Choosing where code looks for a request to stop.
 *
 * A look costs little, but too much for the innermost loops of array code. So a *sweep* goes
 * without: a nest of loops that takes no longer than one pass over an array. */
#include "jit/passes/list.h"
#include "jit/passes/planning/analysis.h"
#include "jit/runtime/values/state.h"

enum { FEW_ITERATIONS = 256, MAX_INDEX_DEPTH = 8, MAX_WITNESSES = 16 };

/* What a block does between two looks. */
typedef struct stretch {
    double repeats; /* the most that loops of few iterations run an instruction */
    int sweeps;     /* a call of unknown length counts as two, so that no loop extends it */
    bool is_map;    /* the sweep is an element-wise operation's, which stores each element once */

    /* Accesses that may show a loop around the block to be a sweep. If the block has a sweep, they
     * are those inside it that reach new memory in each of its iterations. */
    inst_list witnesses;
} stretch;

typedef struct poller {
    program *code;
    function *within;
    inst *statement; /* the one of the function's body that is being looked through */
    inst *token;
} poller;

/* A stride that broadcasting may have made zero is a product with a Boolean. */
static bool may_be_broadcast(const inst *stride) {
    return stride->op == OP_CONVERT
               ? stride->args[0]->type == JIBE_BOOL
               : stride->op == OP_MULTIPLY &&
                     (may_be_broadcast(stride->args[0]) || may_be_broadcast(stride->args[1]));
}

/* Whether an index, or at depth 0 its offset in bytes, is new in each iteration of `loop`. */
static bool steps_with(const inst *index, const inst *loop, int depth) {
    if (index == loop || depth == MAX_INDEX_DEPTH) {
        return index == loop;
    }
    if (index->op == OP_WRAP || index->op == OP_ANCHOR) {
        return steps_with(index->args[0], loop, depth + 1);
    }
    if (index->op != OP_ADD && index->op != OP_SUBTRACT && index->op != OP_MULTIPLY) {
        return false;
    }
    for (int side = 0; side < 2 && index->op == OP_ADD && (loop->flags & INST_LIBRARY); side++) {
        if (index->args[side]->op == OP_MULTIPLY && index->args[side]->args[0] == loop) {
            return true; /* the library goes through an axis in blocks */
        }
    }
    int moving = ir_predates(index->args[0], loop);
    const inst *other = index->args[!moving];
    return ir_predates(other, loop) &&
           (index->op != OP_MULTIPLY || ir_is_constant(other) ||
            (depth == 0 && !may_be_broadcast(other))) &&
           steps_with(index->args[moving], loop, depth + 1);
}

static bool has_axis_for(const inst *access, const inst *loop) {
    for (const inst *address = access->args[0]; address->op == OP_OFFSET;
         address = address->args[0]) {
        if (steps_with(address->args[1], loop, 0)) {
            return true;
        }
    }
    return false;
}

/* The entry asks for the token, and leaves it in the state for the functions that it calls. */
static inst *token_of(poller *self) {
    program *code = self->code;
    if (!self->token) {
        code->cursor = (cursor){&self->within->body, self->statement};
        inst *place = ir_with(code, OP_OFFSET, self->within->state, offsetof(run_state, cancel));
        if (code->is_callee) {
            self->token = ir_load(code, TYPE_POINTER, place, 0);
        } else {
            self->token = ir_call(code, TYPE_POINTER, "jibe_rt_watched", 0, NULL);
            if (code->calls_kernels) {
                ir_store(code, place, self->token, 0);
            }
        }
    }
    return self->token;
}

static void poll_before(poller *self, block *body, inst *before) {
    inst *token = token_of(self);
    self->code->cursor = (cursor){body, before};
    ir_emit(self->code, OP_POLL, TYPE_VOID, token);
}

/* A `while` looks at least once, and only leaving the loop around it can skip it. */
static bool always_polls(const block *body) {
    FOR_EACH_INST (each, body) {
        if (each->op == OP_POLL || (each->op == OP_LOOP && always_polls(&each->body))) {
            return true;
        }
    }
    return false;
}

static stretch place_in_loop(poller *self, inst *loop, stretch inner) {
    if (loop->op == OP_FOR && !inner.sweeps &&
        (double)loop->args[0]->high * inner.repeats <= FEW_ITERATIONS) {
        inner.repeats *= (double)(loop->args[0]->high > 1 ? loop->args[0]->high : 1);
        return inner;
    }
    stretch swept = {.repeats = 1,
                     .sweeps = 1,
                     .is_map = (loop->flags & INST_INDEPENDENT) && (loop->flags & INST_LIBRARY)};
    bool is_bounded = is_bounded_by_an_axis(loop);
    for (size_t i = 0; i < inner.witnesses.count; i++) {
        inst *access = inner.witnesses.items[i];
        if (has_axis_for(access, loop)) {
            ARENA_PUSH(self->code->memory, swept.witnesses, access);
            is_bounded |= access->parent == &loop->body; /* its check ends the loop in time */
        }
    }
    bool extends = inner.sweeps == 1 && (swept.witnesses.count || (swept.is_map && inner.is_map));
    if (is_bounded && (!inner.sweeps || extends)) {
        swept.is_map &= !inner.sweeps || inner.is_map;
        return swept;
    }
    if (!always_polls(&loop->body)) {
        poll_before(self, &loop->body, loop->body.first);
    }
    return (stretch){.repeats = 1};
}

static void add_stretch(arena *memory, stretch *total, stretch added) {
    total->repeats = added.repeats > total->repeats ? added.repeats : total->repeats;
    if (added.sweeps) {
        total->witnesses = added.witnesses;
        total->is_map = added.is_map;
    }
    total->sweeps += added.sweeps;
    for (size_t i = 0;
         !total->sweeps && i < added.witnesses.count && total->witnesses.count < MAX_WITNESSES;
         i++) {
        ARENA_PUSH(memory, total->witnesses, added.witnesses.items[i]);
    }
}

/* Recursion needs no loop to take for ever, so a function looks before its first call of another.
 * The entry only has to pass the token on. */
static void place_before_call(poller *self, inst *call) {
    if (self->code->is_callee) {
        poll_before(self, call->parent, call);
    } else if (self->code->calls_kernels) {
        token_of(self);
    }
}

static stretch place_within(poller *self, const block *body, bool has_called) {
    arena *memory = self->code->memory;
    stretch total = {.repeats = 1};
    FOR_EACH_INST (each, body) {
        self->statement = body->owner ? self->statement : each;
        if ((each->op == OP_LOAD || each->op == OP_STORE) && (each->flags & INST_ELEMENT)) {
            add_stretch(memory, &total, (stretch){.witnesses = {&each, 1}});
        } else if (each->op == OP_CALL &&
                   (each->type == TYPE_VOID || (each->flags & INST_OPAQUE))) {
            total.sweeps += 2;
            if ((each->flags & INST_OPAQUE) && !has_called) {
                place_before_call(self, each);
                has_called = true;
            }
        } else if (ir_is_loop(each)) {
            add_stretch(memory, &total,
                        place_in_loop(self, each, place_within(self, &each->body, has_called)));
        } else if (each->op == OP_IF || each->op == OP_BLOCK) {
            add_stretch(memory, &total, place_within(self, &each->body, has_called));
            add_stretch(memory, &total, place_within(self, &each->otherwise, has_called));
        }
    }
    return total;
}

void place_polls(pass_run *run) {
    program *code = run->code;
    /* A callback could not pass the request on. Only its callees need it to look for one. */
    bool is_callback = run->options->plain.on_error && !code->is_callee && !code->calls_kernels;
    for (size_t i = 0; !run->options->never_polls && !is_callback && i < code->functions.count;
         i++) {
        function *each = code->functions.items[i];
        place_within(&(poller){.code = code, .within = each}, &each->body, false);
    }
}
