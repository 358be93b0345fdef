/* Freeing temporaries early, so that a long run of array statements holds only what it still needs.
 *
 * Pointers that may lead to the same memory form a group, which its slots keep alive. The slots are
 * released after the last top-level statement that touches the group. */
#include "jit/passes/passes.h"

#include <string.h>

typedef struct groups {
    uint32_t *leader; /* a union-find forest over instruction ids */
    inst **last_use;  /* of a leader: a top-level statement */
    inst_list slots;
    inst *last_allocation;
} groups;

static uint32_t group_of(groups *all, uint32_t id) {
    while (all->leader[id]) {
        uint32_t next = all->leader[id];
        all->leader[id] = all->leader[next] ? all->leader[next] : next;
        id = next;
    }
    return id;
}

/* Pointers to the caller's memory and to the run state lead nowhere that a slot keeps. */
static bool is_tracked(const inst *pointer) {
    return (pointer->type == TYPE_POINTER) && pointer->op != OP_PARAMETER &&
           pointer->op != OP_CONSTANT;
}

static void unite(groups *all, const inst *left, const inst *right) {
    uint32_t first = group_of(all, left->id), second = group_of(all, right->id);
    if (first != second) {
        all->leader[first] = second;
    }
}

static void visit_pointer(program *code, groups *all, inst *pointer, bool *seen) {
    if (seen[pointer->id]) {
        return;
    }
    seen[pointer->id] = true;
    if (pointer->op == OP_SLOT) {
        ARENA_PUSH(code->memory, all->slots, pointer);
    }
    for (size_t i = 0; ir_is_floating(pointer) && i < pointer->count; i++) {
        if (is_tracked(pointer->args[i])) {
            visit_pointer(code, all, pointer->args[i], seen);
            unite(all, pointer, pointer->args[i]);
        }
    }
}

/* The pointers that one instruction handles, its result and its variable among them, go together.
 */
static void gather(program *code, groups *all, inst *each, inst *statement, bool *seen) {
    inst *member = NULL;
    for (size_t i = 0; i < each->count + 2; i++) {
        inst *pointer = i < each->count ? each->args[i] : (i == each->count ? each : each->target);
        if (pointer && is_tracked(pointer)) {
            visit_pointer(code, all, pointer, seen);
            unite(all, pointer, member ? member : pointer);
            member = pointer;
        }
    }
    if (member) {
        all->last_use[group_of(all, member->id)] = statement;
    }
    if (each->op == OP_CALL &&
        (strcmp(each->name, "jibe_rt_allocate") == 0 || (each->flags & INST_OPAQUE))) {
        all->last_allocation = statement;
    }
    for (int arm = 0; arm < 2; arm++) {
        FOR_EACH_INST (inner, arm ? &each->otherwise : &each->body) {
            gather(code, all, inner, statement, seen);
        }
    }
}

static void release_in(program *code, function *within) {
    size_t count = code->inst_count + 1;
    groups all = {.leader = ARENA_ARRAY(code->memory, uint32_t, count),
                  .last_use = ARENA_ARRAY(code->memory, inst *, count)};
    bool *seen = ARENA_ARRAY(code->memory, bool, count);
    size_t *position = ARENA_ARRAY(code->memory, size_t, count), statements = 0;
    FOR_EACH_INST (each, &within->body) {
        position[each->id] = ++statements;
        gather(code, &all, each, each, seen);
    }
    for (size_t i = 0; all.last_allocation && i < all.slots.count; i++) {
        inst *last = all.last_use[group_of(&all, all.slots.items[i]->id)];
        if (position[last->id] < position[all.last_allocation->id]) {
            code->cursor = (cursor){last->parent, last->next};
            ir_call(code, TYPE_VOID, "jibe_rt_release", 3,
                    (inst *[]){within->state, all.slots.items[i], ir_index(code, 1)});
        }
    }
}

void release_early(program *code) {
    for (size_t i = 0; i < code->functions.count; i++) {
        if (code->functions.items[i]->slot_count > 1) {
            release_in(code, code->functions.items[i]);
        }
    }
}
