#include "jit/ir/effects.h"

#include "jit/runtime/values/kind.h"

#include <string.h>

struct program_effects {
    program *code;

    /* By id: the `set`s of a variable or the stores into scratch memory, as linked lists; and
     * whether scratch memory holds a jibe_array. */
    inst **first_write, **next_write;
    bool *holds_array;
    uint32_t *visited_in, trace; /* the last trace that reached a variable */
};

/* The effects of one instruction, as they are being collected. */
typedef struct collection {
    program_effects *effects;
    const inst *scope; /* the loop whose own arrays do not count; NULL for the whole function */
    effect_list found;
} collection;

static void index_writes(program_effects *effects, const block *body) {
    FOR_EACH_INST (each, body) {
        const inst *written = each->op == OP_SET     ? each->target
                              : each->op == OP_STORE ? ir_root(each->args[0])
                                                     : NULL;
        if (written && (written->op == OP_VARIABLE || written->op == OP_STACK)) {
            effects->next_write[each->id] = effects->first_write[written->id];
            effects->first_write[written->id] = each;
        } else if (each->op == OP_CALL && strcmp(each->name, "array_describe") == 0) {
            effects->holds_array[each->args[0]->id] = true;
        }
        index_writes(effects, &each->body);
        index_writes(effects, &each->otherwise);
    }
}

static void add(collection *all, memory_effect added) {
    ARENA_PUSH(all->effects->code->memory, all->found, added);
}

static bool comes_from_outside(const collection *all, const inst *root) {
    return all->scope ? ir_predates(root, all->scope)
                      : root->op == OP_PARAMETER || root->op == OP_SYMBOL;
}

/* Past a merge, only the array is known, and not which part of it. */
static void add_origins(collection *all, inst *pointer, bool writes) {
    program_effects *effects = all->effects;
    inst *root = ir_root(pointer);
    if (ir_is_constant(root) || root->op == OP_BYTES) {
        return;
    }
    if (comes_from_outside(all, root)) {
        add(all, (memory_effect){root->region ? root : NULL, root->region, writes});
    } else if (root->op == OP_SELECT) {
        add_origins(all, root->args[1], writes);
        add_origins(all, root->args[2], writes);
    } else if (root->op == OP_GET && (!all->scope || root->target->id > all->scope->id)) {
        if (effects->visited_in[root->target->id] != effects->trace) {
            effects->visited_in[root->target->id] = effects->trace;
            for (inst *set = effects->first_write[root->target->id]; set;
                 set = effects->next_write[set->id]) {
                add_origins(all, set->args[0], writes);
            }
        }
    } else if (!(root->flags & INST_FRESH)) {
        add(all, (memory_effect){.writes = writes});
    }
}

static void add_traced(collection *all, memory_effect effect) {
    if (!effect.pointer || (all->scope && comes_from_outside(all, ir_root(effect.pointer)))) {
        add(all, effect);
    } else if (!ir_root(effect.pointer)->stands_for) { /* the copy that follows has its effect */
        all->effects->trace++;
        add_origins(all, effect.pointer, effect.writes);
    }
}

/* ---- Calls of the runtime and of native overloads, which take arrays in boxes ---- */

static inst *stored_field(const program_effects *effects, inst *box, size_t offset) {
    const inst *address = ir_with(effects->code, OP_OFFSET, box, (int64_t)offset);
    const inst *store = effects->first_write[box->id];
    while (store->args[0] != address) {
        store = effects->next_write[store->id];
    }
    return store->args[1];
}

static void add_boxed_array(collection *all, inst *box, bool may_write) {
    const program_effects *effects = all->effects;
    arena *memory = effects->code->memory;
    int rank = (int)stored_field(effects, box, offsetof(jibe_array, rank))->integer;
    inst **shape = ARENA_ARRAY(memory, inst *, 2 * (size_t)rank + 1), **strides = shape + rank;
    for (int axis = 0; axis < rank; axis++) {
        size_t along = (size_t)axis * sizeof(int64_t);
        shape[axis] = stored_field(effects, box, offsetof(jibe_array, shape) + along);
        strides[axis] = stored_field(effects, box, offsetof(jibe_array, strides) + along);
    }
    const inst *dtype = stored_field(effects, box, offsetof(jibe_array, dtype));
    region *view = ARENA_NEW(memory, region);
    *view = (region){stored_field(effects, box, offsetof(jibe_array, data)),
                     dtype_bytes((jibe_dtype)dtype->integer),
                     rank,
                     shape,
                     strides,
                     false,
                     NULL};
    bool is_readonly =
        ir_is(stored_field(effects, box, offsetof(jibe_array, flags)), JIBE_ARRAY_READONLY);
    add_traced(all, (memory_effect){view->data, view, may_write && !is_readonly});
}

static void add_boxed(collection *all, inst *box, bool may_write) {
    const program_effects *effects = all->effects;
    if (effects->holds_array[box->id]) {
        add_boxed_array(all, box, may_write);
        return;
    }
    for (const inst *store = effects->first_write[box->id]; store;
         store = effects->next_write[store->id]) {
        if (store->args[1]->op == OP_STACK) {
            add_boxed(all, store->args[1], may_write);
        }
    }
}

/* A native overload answers for its own writes, as it may run on several threads at once. */
static void add_foreign_call(collection *all, const inst *call) {
    bool is_runtime = call->flags & INST_ELEMENT;
    for (size_t i = 0; i < call->count; i++) {
        inst *given = call->args[i];
        if (given->op == OP_STACK) {
            add_boxed(all, given, is_runtime);
        } else if (is_runtime && given->type == TYPE_POINTER && !ir_is_constant(given)) {
            add_traced(all, (memory_effect){given, NULL, true}); /* a random generator */
        }
    }
}

static effect_list collect(program_effects *effects, const inst *placed, const inst *scope) {
    collection all = {.effects = effects, .scope = scope};
    if (placed->kernel_call) {
        const effect_list *inside = &placed->kernel_call->summary.memory;
        for (size_t i = 0; i < inside->count; i++) {
            add_traced(&all, inside->items[i]);
        }
    } else if ((placed->op == OP_STORE || placed->op == OP_CALL) &&
               (placed->flags & (INST_HEADER | INST_ITEM))) {
        /* It has no region, so unless it is the scope's own this counts as a write to anything. */
        effects->trace++;
        add_origins(&all, placed->access->container, true);
    } else if (placed->op == OP_CALL && (placed->flags & (INST_ELEMENT | INST_OPAQUE))) {
        add_foreign_call(&all, placed);
    } else if (placed->flags & INST_ELEMENT) {
        add_traced(&all, (memory_effect){placed->args[0], NULL, placed->op == OP_STORE});
    }
    return all.found;
}

program_effects *effects_begin(program *code) {
    program_effects *effects = ARENA_NEW(code->memory, program_effects);
    effects->code = code;
    return effects;
}

static void index_once(program_effects *effects) {
    if (effects->first_write) {
        return;
    }
    const program *code = effects->code;
    size_t ids = code->inst_count + 1;
    effects->first_write = ARENA_ARRAY(code->memory, inst *, ids);
    effects->next_write = ARENA_ARRAY(code->memory, inst *, ids);
    effects->holds_array = ARENA_ARRAY(code->memory, bool, ids);
    effects->visited_in = ARENA_ARRAY(code->memory, uint32_t, ids);
    for (size_t i = 0; i < code->functions.count; i++) {
        index_writes(effects, &code->functions.items[i]->body);
    }
}

effect_list effects_of(program_effects *effects, const inst *placed, const inst *loop) {
    index_once(effects);
    return collect(effects, placed, loop);
}

/* ---- Summaries ---- */

static void merge_effect(arena *memory, effect_list *known, memory_effect added) {
    for (size_t i = 0; i < known->count; i++) {
        if (known->items[i].pointer == added.pointer) {
            known->items[i].writes |= added.writes;
            return;
        }
    }
    ARENA_PUSH(memory, *known, added);
}

static void summarise(program_effects *effects, const block *body, function_summary *total) {
    FOR_EACH_INST (each, body) {
        effect_list found = effects_of(effects, each, NULL);
        for (size_t i = 0; i < found.count; i++) {
            merge_effect(effects->code->memory, &total->memory, found.items[i]);
        }
        if (each->kernel_call) {
            total->allocates |= each->kernel_call->summary.allocates;
            total->raises |= each->kernel_call->summary.raises;
        } else if (each->site && !ir_is_loop(each)) {
            total->allocates |= each->op == OP_ALLOCATE;
            total->raises |= each->site->kind != JIBE_ERROR_RECURSION;
        }
        summarise(effects, &each->body, total);
        summarise(effects, &each->otherwise, total);
    }
}

function_summary effects_summarise(program *code) {
    function_summary total = {0};
    summarise(effects_begin(code), &code->functions.items[0]->body, &total);
    return total;
}
