/* Deciding how long each buffer lives.
 *
 * A slot holds one reference, and the function releases all its slots as it ends, on error paths
 * too. Every other pointer borrows from slots, so views and most merges count nothing. This pass
 * releases each slot after the last use of anything that borrows from it. It adds a slot in two
 * cases: for a variable that carries a new buffer round a loop, and for a merge that feeds another,
 * which would otherwise keep every buffer of the chain alive. */
#include "jit/passes/list.h"

/* Below this, a buffer that a loop allocates just stays in its slot. */
enum { SMALL_BUFFER_BYTES = 4096 };

typedef struct lifetime {
    uint32_t first, last;    /* of a placed instruction and what is inside it, in program order */
    inst *slot;              /* of a buffer or a variable that has its own */
    inst *writes, *previous; /* of a variable or scratch memory: a list of its sets or stores */
    const inst *carried_by;  /* of a variable: the loop */
    inst *outermost_left;    /* of a construct: the furthest that a `leave` inside it goes */
    inst *defined, *used;    /* of a slot: where it is first filled, and last needed */
    bool is_read;
    uint32_t visited_in;
} lifetime;

typedef struct ownership {
    program *code;
    lifetime **facts; /* by id, made on demand */
    size_t capacity;
    uint32_t known; /* the last instruction from before the pass */
    uint32_t position, walk;
    uint32_t last_growth; /* the position of the last call that may enlarge a container */
    inst_list placed, slots, allocations, pending;
    bool keeps_all; /* until the function ends, or their slots are filled again */
} ownership;

static lifetime *facts_of(ownership *pass, const inst *subject) {
    arena *memory = pass->code->memory;
    if (subject->id >= pass->capacity) {
        size_t capacity = pass->code->inst_count + pass->code->inst_count / 4 + 1;
        lifetime **grown = ARENA_ARRAY(memory, lifetime *, capacity);
        for (size_t id = 0; id < pass->capacity; id++) {
            grown[id] = pass->facts[id];
        }
        pass->facts = grown;
        pass->capacity = capacity;
    }
    lifetime **facts = &pass->facts[subject->id];
    return *facts ? *facts : (*facts = ARENA_NEW(memory, lifetime));
}

static inst *loop_around(const inst *placed) {
    inst *outer = placed->parent->owner;
    while (outer && !ir_is_loop(outer)) {
        outer = outer->parent->owner;
    }
    return outer;
}

static bool lies_in(ownership *pass, const inst *placed, const inst *construct) {
    uint32_t position = facts_of(pass, placed)->first;
    return !construct || (facts_of(pass, construct)->first <= position &&
                          position <= facts_of(pass, construct)->last);
}

/* ---- What is where ---- */

static void note_write(ownership *pass, const inst *written, inst *write) {
    facts_of(pass, write)->previous = facts_of(pass, written)->writes;
    facts_of(pass, written)->writes = write;
}

static void note_slot(ownership *pass, const inst *holder, inst *slot, inst *defined) {
    facts_of(pass, holder)->slot = slot;
    facts_of(pass, slot)->defined = facts_of(pass, slot)->used = defined;
    ARENA_PUSH(pass->code->memory, pass->slots, slot);
}

static void note_instruction(ownership *pass, inst *each) {
    ARENA_PUSH(pass->code->memory, pass->placed, each);
    if (each->op == OP_ALLOCATE || each->op == OP_KEEP) {
        note_slot(pass, each->op == OP_KEEP ? each->args[0] : each, each->target, each);
    } else if (each->op == OP_GET) {
        facts_of(pass, each->target)->is_read = true;
    } else if (each->op == OP_SET && (each->target->flags & INST_OWNER)) {
        note_write(pass, each->target, each);
        if (facts_of(pass, each->target)->is_read) {
            facts_of(pass, each->target)->carried_by = loop_around(each);
        }
    } else if (each->op == OP_STORE && each->args[1]->type == TYPE_POINTER) {
        note_write(pass, ir_root(each->args[0]), each);
    }
    if (each->op == OP_CALL && (each->flags & INST_HEADER)) {
        pass->last_growth = pass->position;
    }
    if (each->op == OP_ALLOCATE || (each->op == OP_CALL && (each->flags & INST_OPAQUE))) {
        ARENA_PUSH(pass->code->memory, pass->allocations, each);
    }
}

static inst *further_out(ownership *pass, inst *one, inst *other) {
    return !one || (other && facts_of(pass, other)->first < facts_of(pass, one)->first) ? other
                                                                                        : one;
}

/* Returns the outermost construct that a `leave` in the block goes past. */
static inst *survey(ownership *pass, const block *body) {
    inst *left = NULL;
    FOR_EACH_INST (each, body) {
        lifetime *facts = facts_of(pass, each);
        facts->first = ++pass->position;
        note_instruction(pass, each);
        inst *inner = survey(pass, &each->body);
        facts->outermost_left = further_out(pass, inner, survey(pass, &each->otherwise));
        facts->last = pass->position;
        left = further_out(pass, left, each->op == OP_LEAVE ? each->target : facts->outermost_left);
    }
    return left;
}

/* ---- What a pointer borrows from ---- */

static void visit(ownership *pass, inst *pointer) {
    if (pointer && pointer->type == TYPE_POINTER &&
        facts_of(pass, pointer)->visited_in != pass->walk) {
        facts_of(pass, pointer)->visited_in = pass->walk;
        ARENA_PUSH(pass->code->memory, pass->pending, pointer);
    }
}

/* The next slot that the visited pointers borrow from, or NULL once there is none. Nothing that was
 * made before `loop` is followed. */
static inst *next_lender(ownership *pass, const inst *loop) {
    while (pass->pending.count) {
        inst *each = pass->pending.items[--pass->pending.count];
        const lifetime *facts = facts_of(pass, each);
        if (facts->slot || each->op == OP_SLOT) {
            return facts->slot ? facts->slot : each;
        }
        if (loop && each->op == OP_GET && ir_predates(each, loop)) {
            continue;
        }
        for (size_t i = 0; each->op <= OP_ANCHOR && i < each->count; i++) {
            visit(pass, each->args[i]);
        }
        visit(pass, each->op == OP_LOAD && each->access ? each->access->container : NULL);
        visit(pass, each->region ? each->region->owner : NULL);
        visit(pass, each->op == OP_GET ? each->target : NULL);
        bool holds_pointers = each->op == OP_VARIABLE || each->op == OP_STACK;
        for (const inst *write = holds_pointers ? facts->writes : NULL; write;
             write = facts_of(pass, write)->previous) {
            visit(pass, write->args[write->count - 1]);
        }
    }
    return NULL;
}

/* How many slots in `loop`, or for NULL in the function, a pointer may borrow from; at most two. */
static int count_lenders(ownership *pass, inst *pointer, const inst *loop) {
    pass->walk++;
    pass->pending.count = 0;
    visit(pass, pointer);
    int count = 0;
    for (const inst *slot; count < 2 && (slot = next_lender(pass, loop));) {
        count += lies_in(pass, facts_of(pass, slot)->defined, loop);
    }
    return count;
}

/* ---- Where a borrow would not last ---- */

static inst *new_slot(ownership *pass, const inst *holder, inst *defined) {
    inst *slot = ir_slot(pass->code);
    note_slot(pass, holder, slot, defined);
    return slot;
}

/* A loop's variables may change places, so all their new buffers are retained before any old one is
 * dropped. */
static void give_slot_to_variable(ownership *pass, const inst *variable) {
    program *code = pass->code;
    inst *entering = facts_of(pass, variable)->writes;
    while (facts_of(pass, entering)->previous) {
        entering = facts_of(pass, entering)->previous;
    }
    inst *slot = new_slot(pass, variable, entering);
    for (inst *set = facts_of(pass, variable)->writes; set; set = facts_of(pass, set)->previous) {
        code->cursor = (cursor){set->parent, set};
        ir_emit(code, OP_RETAIN, TYPE_VOID, set->args[0]);
        while (code->cursor.before &&
               (code->cursor.before->op == OP_SET || code->cursor.before->op == OP_RETAIN)) {
            code->cursor.before = code->cursor.before->next;
        }
        ir_keep(code, slot, set->args[0]);
    }
    facts_of(pass, slot)->used = facts_of(pass, variable)->writes;
}

static void own_carried_buffers(ownership *pass) {
    inst_list owners = {0};
    for (size_t i = 0; i < pass->placed.count; i++) {
        const inst *set = pass->placed.items[i];
        const lifetime *variable = set->op == OP_SET ? facts_of(pass, set->target) : NULL;
        if (variable && variable->carried_by && variable->writes == set &&
            count_lenders(pass, set->args[0], variable->carried_by)) {
            ARENA_PUSH(pass->code->memory, owners, set->target);
        }
    }
    for (size_t i = 0; i < owners.count; i++) {
        give_slot_to_variable(pass, owners.items[i]);
    }
}

static void cut_chain_at(ownership *pass, inst *merged) {
    if (merged->op == OP_SELECT) {
        cut_chain_at(pass, merged->args[1]);
        cut_chain_at(pass, merged->args[2]);
    }
    const inst *loop = merged->op == OP_GET ? loop_around(merged) : NULL;
    if (merged->op != OP_GET || (loop && facts_of(pass, merged->target)->carried_by == loop) ||
        count_lenders(pass, merged, loop) < 2) {
        return;
    }
    pass->code->cursor = (cursor){merged->parent, merged->next};
    ir_emit(pass->code, OP_RETAIN, TYPE_VOID, merged);
    ir_keep(pass->code, new_slot(pass, merged, merged), merged);
}

static void cut_chains(ownership *pass) {
    for (size_t i = 0; i < pass->placed.count; i++) {
        const inst *set = pass->placed.items[i];
        if (set->op == OP_SET && (set->target->flags & INST_OWNER) &&
            !facts_of(pass, set->target)->slot) {
            cut_chain_at(pass, set->args[0]);
        }
    }
}

/* ---- Releasing ---- */

/* Backwards, so that the first use to reach a slot is its last. */
static void find_last_uses(ownership *pass) {
    pass->walk++;
    pass->pending.count = 0;
    for (size_t i = pass->placed.count; i-- > 0;) {
        inst *user = pass->placed.items[i];
        for (size_t j = 0; j < user->count; j++) {
            visit(pass, user->args[j]);
        }
        /* A container keeps what was read from it alive until that has a reference of its own. */
        const inst *access =
            user->op == OP_RETAIN && (user->flags & INST_ITEM) ? user->args[0] : user;
        visit(pass, access->access ? access->access->container : NULL);
        if (user->op == OP_RELEASE || (user->op == OP_GET && facts_of(pass, user)->slot)) {
            visit(pass, user->target);
        }
        for (const inst *slot; (slot = next_lender(pass, NULL));) {
            inst **used = &facts_of(pass, slot)->used;
            *used = facts_of(pass, user)->first > facts_of(pass, *used)->first ? user : *used;
        }
    }
}

/* Whether anything is allocated after `placed`, or anywhere else in `loop`. */
static bool allocates_later(ownership *pass, const inst *placed, const inst *loop,
                            const inst *own) {
    uint32_t after = loop ? facts_of(pass, loop)->first : facts_of(pass, placed)->last;
    size_t low = 0;
    for (size_t high = pass->allocations.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (facts_of(pass, pass->allocations.items[middle])->first > after) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low += low < pass->allocations.count && pass->allocations.items[low] == own;
    /* Inside a loop a container does not count, so that it stays in its slot to be used again. */
    return (low < pass->allocations.count && lies_in(pass, pass->allocations.items[low], loop)) ||
           (!loop && pass->last_growth > after);
}

static void release_after(ownership *pass, inst *slot, inst *statement, const inst *loop) {
    const inst *defined = facts_of(pass, slot)->defined;
    bool recycles = loop && defined->op == OP_ALLOCATE;
    if (ir_ends_block(statement) || statement->op == OP_RELEASE ||
        (recycles && defined->args[0]->high <= SMALL_BUFFER_BYTES) ||
        !allocates_later(pass, statement, loop, defined)) {
        return;
    }
    inst *next = statement->next;
    while (next && (next->id > pass->known || next->op == OP_SET)) {
        next = next->next; /* a retain or a keep that belongs to the statement */
    }
    pass->code->cursor = (cursor){statement->parent, next};
    ir_release(pass->code, slot)->flags = recycles ? INST_RECYCLES : 0;
}

static inst *outermost_loop(const inst *placed) {
    inst *outermost = NULL;
    for (inst *loop = loop_around(placed); loop; loop = loop_around(loop)) {
        outermost = loop;
    }
    return outermost;
}

static void release_slot(ownership *pass, inst *slot) {
    const lifetime *facts = facts_of(pass, slot);
    inst *start = facts->defined, *end = facts->used;
    while (!lies_in(pass, end, start->parent->owner)) {
        start = start->parent->owner;
    }
    while (end->parent->owner != start->parent->owner) {
        end = end->parent->owner;
    }
    if (end->parent->owner && end->parent != start->parent) {
        end = end->parent->owner; /* from one arm to the other */
    }
    inst *around = end->parent->owner, *loop = outermost_loop(end);
    release_after(pass, slot, end, loop);

    /* A jump may skip that release, and a loop keeps its buffers for the next iteration. */
    inst *left = around ? facts_of(pass, around)->outermost_left : NULL;
    left = left && lies_in(pass, end, left) ? left : NULL;
    if (left) {
        release_after(pass, slot, left, outermost_loop(left));
    }
    if (loop && further_out(pass, left, loop) != left) {
        release_after(pass, slot, loop, NULL);
    }
}

/* An address that has become a number may be used anywhere later, which no liveness can follow. */
static bool exposes_addresses(const program *code) {
    const inst *pure = code->pure_table;
    while (pure && !(pure->op == OP_BITCAST && pure->type == JIBE_U64 &&
                     pure->args[0]->type == TYPE_POINTER)) {
        pure = pure->hh.next;
    }
    return pure != NULL;
}

static void place_in(ownership *pass, const function *within) {
    pass->placed.count = pass->slots.count = pass->allocations.count = 0;
    survey(pass, &within->body);
    if (pass->slots.count) {
        own_carried_buffers(pass);
        cut_chains(pass);
        find_last_uses(pass);
    }
    for (size_t i = 0; !pass->keeps_all && i < pass->slots.count; i++) {
        release_slot(pass, pass->slots.items[i]);
    }
}

void place_releases(pass_run *run) {
    program *code = run->code;
    ownership pass = {.code = code,
                      .known = code->inst_count,
                      .keeps_all = code->has_slots && exposes_addresses(code)};
    for (size_t i = 0; code->has_slots && i < code->functions.count; i++) {
        place_in(&pass, code->functions.items[i]);
    }
}
