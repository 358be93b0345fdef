#include "jit/passes/effects.h"

#include "jit/runtime/values/kind.h"

#include <string.h>

struct program_effects {
    program *code;
    function_summary *summaries; /* NULL until first needed */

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

/* A function's parameters start with the state, the stack's floor and the place for its result. */
enum { FIRST_ARGUMENT = 3 };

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

/* ---- Calls of the program's own functions ---- */

/* The position of the function that is called, or 0: nothing calls the entry. */
static size_t callee_of(const program *code, const inst *call) {
    bool may_be_own = call->op == OP_CALL && (call->flags & INST_OPAQUE);
    for (size_t position = 1; may_be_own && position < code->functions.count; position++) {
        if (strcmp(code->functions.items[position]->name, call->name) == 0) {
            return position;
        }
    }
    return 0;
}

/* A pointer, length or stride of the callee's in the caller's terms, or NULL. */
static inst *substituted(program *code, const function *callee, const inst *call, inst *value) {
    if (ir_is_constant(value) || value->op == OP_SYMBOL) {
        return value;
    }
    if (value->op == OP_MULTIPLY || value->op == OP_MAXIMUM) {
        inst *left = substituted(code, callee, call, value->args[0]);
        inst *right = substituted(code, callee, call, value->args[1]);
        return left && right ? ir_binary(code, value->op, left, right) : NULL;
    }
    for (size_t i = FIRST_ARGUMENT; i < callee->parameters.count; i++) {
        if (callee->parameters.items[i] == value) {
            return call->args[i];
        }
    }
    return NULL;
}

static memory_effect in_caller(program *code, const function *callee, const inst *call,
                               memory_effect effect) {
    const memory_effect anywhere = {.writes = effect.writes};
    if (!effect.pointer) {
        return anywhere;
    }
    int rank = effect.view->rank;
    inst **shape = ARENA_ARRAY(code->memory, inst *, 2 * (size_t)rank + 1),
         **strides = shape + rank;
    inst *data = substituted(code, callee, call, effect.pointer);
    for (int axis = 0; axis < rank; axis++) {
        shape[axis] = substituted(code, callee, call, effect.view->shape[axis]);
        strides[axis] = substituted(code, callee, call, effect.view->strides[axis]);
        data = shape[axis] && strides[axis] ? data : NULL;
    }
    region *view = ARENA_NEW(code->memory, region);
    *view = (region){data, effect.view->item_bytes, rank, shape, strides, false, NULL};
    return data ? (memory_effect){data, view, effect.writes} : anywhere;
}

static effect_list collect(program_effects *effects, const inst *placed, const inst *scope) {
    program *code = effects->code;
    collection all = {.effects = effects, .scope = scope};
    size_t callee = callee_of(code, placed);
    if (callee) {
        const effect_list *inside = &effects->summaries[callee].memory;
        for (size_t i = 0; i < inside->count; i++) {
            add_traced(&all,
                       in_caller(code, code->functions.items[callee], placed, inside->items[i]));
        }
    } else if (placed->op == OP_CALL && (placed->flags & (INST_ELEMENT | INST_OPAQUE))) {
        add_foreign_call(&all, placed);
    } else if (placed->flags & INST_ELEMENT) {
        add_traced(&all, (memory_effect){placed->args[0], NULL, placed->op == OP_STORE});
    }
    return all.found;
}

/* ---- Summaries ---- */

/* Tells whether that is news. */
static bool merge_effect(arena *memory, effect_list *known, memory_effect added) {
    for (size_t i = 0; i < known->count; i++) {
        if (known->items[i].pointer == added.pointer) {
            bool is_news = added.writes && !known->items[i].writes;
            known->items[i].writes |= added.writes;
            return is_news;
        }
    }
    ARENA_PUSH(memory, *known, added);
    return true;
}

static function_summary summary_of_step(program_effects *effects, const inst *placed) {
    size_t callee = callee_of(effects->code, placed);
    function_summary step = callee ? effects->summaries[callee] : (function_summary){0};
    if (!callee && (placed->op == OP_CALL || placed->op == OP_CHECK) && placed->site) {
        step.raises = placed->site->kind != JIBE_ERROR_RECURSION;
        step.allocates = placed->op == OP_CALL && strcmp(placed->name, "jibe_rt_allocate") == 0;
    }
    step.memory = collect(effects, placed, NULL);
    return step;
}

/* Tells whether the summary grew. */
static bool summarise(program_effects *effects, const block *body, function_summary *total) {
    bool grew = false;
    FOR_EACH_INST (each, body) {
        function_summary step = summary_of_step(effects, each);
        for (size_t i = 0; i < step.memory.count; i++) {
            grew |= merge_effect(effects->code->memory, &total->memory, step.memory.items[i]);
        }
        grew |= (step.allocates && !total->allocates) || (step.raises && !total->raises);
        total->allocates |= step.allocates;
        total->raises |= step.raises;
        grew |= summarise(effects, &each->body, total);
        grew |= summarise(effects, &each->otherwise, total);
    }
    return grew;
}

/* Summaries start empty and grow to a fixed point, which recursion needs. A callee mostly comes
 * after its caller, so the last function goes first. */
static void summarise_once(program_effects *effects) {
    if (effects->summaries) {
        return;
    }
    const program *code = effects->code;
    size_t ids = code->inst_count + 1;
    effects->summaries = ARENA_ARRAY(code->memory, function_summary, code->functions.count);
    effects->first_write = ARENA_ARRAY(code->memory, inst *, ids);
    effects->next_write = ARENA_ARRAY(code->memory, inst *, ids);
    effects->holds_array = ARENA_ARRAY(code->memory, bool, ids);
    effects->visited_in = ARENA_ARRAY(code->memory, uint32_t, ids);
    for (size_t i = 0; i < code->functions.count; i++) {
        index_writes(effects, &code->functions.items[i]->body);
    }
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = code->functions.count - 1; i > 0; i--) {
            grew |= summarise(effects, &code->functions.items[i]->body, &effects->summaries[i]);
        }
    }
}

program_effects *effects_begin(program *code) {
    program_effects *effects = ARENA_NEW(code->memory, program_effects);
    effects->code = code;
    return effects;
}

const function_summary *effects_summary(program_effects *effects, size_t position) {
    summarise_once(effects);
    return &effects->summaries[position];
}

effect_list effects_of(program_effects *effects, const inst *placed, const inst *loop) {
    summarise_once(effects);
    return collect(effects, placed, loop);
}
