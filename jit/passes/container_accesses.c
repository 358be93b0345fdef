/* Making the use of containers as cheap as that of arrays. Both passes rest on type-based alias
 * analysis: containers whose types never meet are different containers. */
#include "jit/passes/list.h"
#include "jit/runtime/containers/container.h"

/* ---- What may change ---- */

enum { MAX_CHANGES = 64 };

/* Fields of containers. With too many to list, it stands for all. */
typedef struct change_set {
    struct {
        const container_access **items;
        size_t count;
    } listed;
    bool has_all;
} change_set;

static bool covers(const container_access *change, const container_access *access) {
    return change->alias_set == access->alias_set &&
           (change->field == ANY_FIELD || change->field == access->field);
}

static bool may_change(const change_set *changes, const container_access *access) {
    bool found = changes->has_all;
    for (size_t i = 0; !found && i < changes->listed.count; i++) {
        found = covers(changes->listed.items[i], access);
    }
    return found;
}

/* NULL stands for any field of any container. */
static void add_change(arena *memory, change_set *changes, const container_access *change) {
    if (!change || changes->listed.count == MAX_CHANGES) {
        changes->has_all = true;
    } else if (!may_change(changes, change)) {
        ARENA_PUSH(memory, changes->listed, change);
    }
}

/* A callee's changes to its caller's containers are in its summary as writes to anywhere. */
static bool calls_what_may_change(const inst *call) {
    const effect_list *effects = call->kernel_call ? &call->kernel_call->summary.memory : NULL;
    bool found = !effects && call->op == OP_CALL && (call->flags & INST_OPAQUE);
    for (size_t i = 0; effects && i < effects->count; i++) {
        found |= effects->items[i].writes && !effects->items[i].pointer;
    }
    return found;
}

/* Adds what the stores and calls with any of `flags` change. */
static void collect_changes(arena *memory, const block *body, unsigned flags, change_set *changes);

static void add_changes_of(arena *memory, const inst *placed, unsigned flags, change_set *changes) {
    if ((placed->op == OP_STORE || placed->op == OP_CALL) && (placed->flags & flags)) {
        add_change(memory, changes, placed->access);
    }
    changes->has_all |= calls_what_may_change(placed);
    collect_changes(memory, &placed->body, flags, changes);
    collect_changes(memory, &placed->otherwise, flags, changes);
}

static void collect_changes(arena *memory, const block *body, unsigned flags, change_set *changes) {
    FOR_EACH_INST (each, body) {
        add_changes_of(memory, each, flags, changes);
    }
}

/* ---- Borrowing ---- */

/* What is read from a container gets a reference of its own, in case the container lets go of it.
 * This finds the `retain` or the `keep` that does so, among the instructions of one read. */
static inst *find_counting(const inst *load, opcode op) {
    inst *each = load->next;
    while (
        each && !(each->op == op && each->args[0] == load) &&
        (each->op == OP_RETAIN || each->op == OP_KEEP || (each->op == OP_LOAD && each->access))) {
        each = each->next;
    }
    return each && each->op == op && each->args[0] == load ? each : NULL;
}

/* Backwards, so that `later` holds all that may be dropped from each place on. */
static void borrow_within(program *code, const block *body, change_set *later, bool is_in_loop) {
    for (inst *each = body->last; each; each = each->previous) {
        if (!is_in_loop && (ir_is_loop(each) || !ir_is_construct(each))) {
            add_changes_of(code->memory, each, INST_DROPS, later);
        }
        borrow_within(code, &each->otherwise, later, is_in_loop);
        borrow_within(code, &each->body, later, is_in_loop || ir_is_loop(each));
        bool is_read = each->op == OP_LOAD && each->access && each->type == TYPE_POINTER;
        inst *retain = is_read ? find_counting(each, OP_RETAIN) : NULL;
        if (retain && (retain->flags & INST_ITEM) && !may_change(later, each->access)) {
            ir_remove(find_counting(each, OP_KEEP));
            ir_remove(retain);
        }
    }
}

void borrow_items(pass_run *run) {
    program *code = run->code;
    for (size_t i = 0; code->has_containers && i < code->functions.count; i++) {
        borrow_within(code, &code->functions.items[i]->body, &(change_set){0}, false);
    }
}

/* ---- Hoisting ---- */

typedef struct nest_level {
    inst *loop;
    int depth; /* inside it */
    change_set changes;
    const struct nest_level *outer;
} nest_level;

typedef struct hoisting {
    program *code;
    uint32_t known;
    int *depths; /* by id: one more than the loops that a value changes in, once it is found */
    inst *zeros;
} hoisting;

static int depth_of(hoisting *pass, const inst *value) {
    if (value->id <= pass->known && pass->depths[value->id]) {
        return pass->depths[value->id] - 1;
    }
    int depth = 0;
    for (size_t i = 0; ir_is_floating(value) && i < value->count; i++) {
        int own = depth_of(pass, value->args[i]);
        depth = own > depth ? own : depth;
    }
    if (value->id <= pass->known) {
        pass->depths[value->id] = depth + 1;
    }
    return depth;
}

/* Before the loop, the checks that protect a load have not been made: the container may be absent
 * and the position out of range. Then it reads zeros, which nothing will use. */
static inst *safe_address(hoisting *pass, const inst *load, const inst *loop) {
    program *code = pass->code;
    const container_access *access = load->access;
    if (!pass->zeros) {
        pass->zeros = ir_bytes(code, &(container){0}, sizeof(container));
    }
    inst *header = access->container;
    if (!(header->flags & INST_FRESH)) {
        inst *is_absent = ir_binary(code, OP_EQUAL, header, ir_integer(code, TYPE_POINTER, 0));
        header = ir_select(code, is_absent, pass->zeros, header);
    }
    if (!access->position) {
        return ir_with(code, OP_OFFSET, header, access->field);
    }
    inst *length =
        ir_load(code, JIBE_I64, ir_with(code, OP_OFFSET, header, offsetof(container, length)), 0);
    length->newest = loop->id - 1;
    return ir_select(code, ir_binary(code, OP_OUTSIDE, access->position, length), pass->zeros,
                     load->args[0]);
}

/* Gives the depth at which the load ends up. */
static int hoist(hoisting *pass, inst *load, const nest_level *innermost) {
    int depth = innermost->depth;
    const nest_level *chosen = NULL;
    int needed = depth_of(pass, load->args[0]);
    for (const nest_level *level = innermost;
         level && level->depth > needed && !may_change(&level->changes, load->access);
         level = level->outer) {
        chosen = level;
    }
    inst *retain = find_counting(load, OP_RETAIN), *keep = find_counting(load, OP_KEEP);
    if (!chosen || (keep && !retain)) { /* that one takes the item out of its container */
        return depth;
    }
    program *code = pass->code;
    ir_move_before(code, chosen->loop);
    load->args[0] = safe_address(pass, load, chosen->loop);
    load->newest = chosen->loop->id - 1;
    ir_move_here(code, load);
    if (keep) {
        ir_move_here(code, retain);
        ir_move_here(code, keep);
    }
    return chosen->depth - 1;
}

static void hoist_within(hoisting *pass, const block *body, const nest_level *around) {
    int depth = around ? around->depth : 0;
    inst_list placed = {0};
    FOR_EACH_INST (each, body) {
        ARENA_PUSH(pass->code->memory, placed, each);
    }
    for (size_t i = 0; i < placed.count; i++) {
        inst *each = placed.items[i];
        nest_level inner = {.loop = each, .depth = depth + 1, .outer = around};
        bool may_move = around && each->op == OP_LOAD && each->access;
        pass->depths[each->id] =
            1 + (may_move ? hoist(pass, each, around) : depth + ir_is_loop(each));
        if (ir_is_loop(each)) {
            collect_changes(pass->code->memory, &each->body, INST_HEADER | INST_ITEM,
                            &inner.changes);
        }
        hoist_within(pass, &each->body, ir_is_loop(each) ? &inner : around);
        hoist_within(pass, &each->otherwise, around);
    }
}

void hoist_container_loads(pass_run *run) {
    program *code = run->code;
    if (!code->has_containers) {
        return;
    }
    hoisting pass = {code, code->inst_count, ARENA_ARRAY(code->memory, int, code->inst_count + 1),
                     NULL};
    for (size_t i = 0; i < code->functions.count; i++) {
        hoist_within(&pass, &code->functions.items[i]->body, NULL);
    }
    /* So that what is computed from them predates those loops too. Operands come first here. */
    for (inst *pure = code->pure_table; pass.zeros && pure; pure = pure->hh.next) {
        pure->newest = 0;
        for (size_t i = 0; i < pure->count; i++) {
            uint32_t own = pure->args[i]->newest;
            pure->newest = own > pure->newest ? own : pure->newest;
        }
    }
}
