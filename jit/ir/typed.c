/* Making and moving the placed instructions of the typed IR. */
#include "jit/ir/typed.h"

#include "jit/runtime/values/kind.h"

#include "jit/ir/lanes.h"

#include <string.h>

/* How far back to look for a load or check that makes a new one needless. A bound keeps the time
 * linear. */
enum { LOOK_BACK = 48 };

inst *ir_new(program *code, opcode op, jibe_kind type, size_t count, inst *const *args) {
    inst *made = ARENA_NEW(code->memory, inst);
    made->op = op;
    made->type = type;
    made->id = ++code->inst_count;
    made->origin = code->origin;
    made->count = count;
    made->args =
        count <= MAX_PURE_OPERANDS ? made->key.operands : ARENA_ARRAY(code->memory, inst *, count);
    for (size_t i = 0; i < count; i++) {
        made->args[i] = args[i];
    }
    made->newest = ir_is_floating(made) ? 0 : made->id;
    made->body.owner = made->otherwise.owner = made;
    range_of_type(type, &made->low, &made->high);
    return made;
}

static void link_before(block *parent, inst *before, inst *placed) {
    placed->parent = parent;
    placed->next = before;
    placed->previous = before ? before->previous : parent->last;
    *(placed->previous ? &placed->previous->next : &parent->first) = placed;
    *(before ? &before->previous : &parent->last) = placed;
}

static inst *ir_place(program *code, inst *placed) {
    link_before(code->cursor.block, code->cursor.before, placed);
    if (ir_names_handler(placed)) {
        placed->target = ir_handler(placed->parent);
    }
    return placed;
}

inst *ir_emit_all(program *code, opcode op, jibe_kind type, size_t count, inst *const *args) {
    inst *made = ir_place(code, ir_new(code, op, type, count, args));
    made->newest = made->id;
    return made;
}

inst *ir_copy(program *code, const inst *model) {
    inst *copy = ir_emit_all(code, model->op, model->type, model->count, model->args);
    copy->lanes = model->lanes;
    copy->flags = model->flags;
    copy->integer = model->integer;
    copy->low = model->low;
    copy->high = model->high;
    copy->name = model->name;
    copy->target = ir_names_handler(copy) ? copy->target : model->target;
    copy->site = model->site;
    copy->kernel_call = model->kernel_call;
    copy->origin = model->origin;
    return copy;
}

inst *ir_emit(program *code, opcode op, jibe_kind type, inst *operand) {
    return ir_emit_all(code, op, type, operand != NULL, &operand);
}

cursor ir_enter_if(program *code, inst *condition, unsigned flags) {
    inst *construct = ir_emit(code, OP_IF, TYPE_VOID, condition);
    construct->flags = flags;
    return ir_enter(code, construct);
}

cursor ir_enter(program *code, inst *construct) {
    cursor before = code->cursor;
    code->cursor = (cursor){&construct->body, NULL};
    return before;
}

void ir_move_before(program *code, inst *placed) {
    code->cursor = (cursor){placed->parent, placed};
    code->origin = placed->origin;
}

void ir_remove(inst *placed) {
    *(placed->previous ? &placed->previous->next : &placed->parent->first) = placed->next;
    *(placed->next ? &placed->next->previous : &placed->parent->last) = placed->previous;
}

void ir_move_here(program *code, inst *placed) {
    ir_remove(placed);
    link_before(code->cursor.block, code->cursor.before, placed);
}

void ir_move_after(inst *place, block *emptied) {
    inst *before = place->next;
    while (emptied->first) {
        inst *moved = emptied->first;
        ir_remove(moved);
        link_before(place->parent, before, moved);
    }
}

inst *ir_symbol(program *code, const char *name) {
    inst *made = ir_new(code, OP_SYMBOL, TYPE_POINTER, 0, NULL);
    made->name = name;
    return made;
}

inst *ir_bytes(program *code, const void *bytes, size_t size) {
    inst *made = ir_new(code, OP_BYTES, TYPE_POINTER, 0, NULL);
    made->name = memcpy(arena_allocate(code->memory, size, 1), bytes, size);
    made->integer = (int64_t)size;
    return made;
}

inst *ir_stack(program *code, size_t size) {
    inst *made = ir_new(code, OP_STACK, TYPE_POINTER, 0, NULL);
    made->integer = (int64_t)size;
    made->flags = INST_FRESH;
    return made;
}

/* Walks back over what has certainly run before the cursor, stepping out of enclosing constructs.
 */
typedef struct look_back {
    inst *at;
    block *within;
    int steps;
} look_back;

static look_back look_back_from(const cursor *start) {
    return (look_back){start->before ? start->before->previous : start->block->last, start->block,
                       LOOK_BACK};
}

static inst *look_back_next(look_back *walk, bool past_loops) {
    while (!walk->at) {
        const inst *owner = walk->within->owner;
        if (!owner || !owner->parent || (!past_loops && ir_is_loop(owner))) {
            return NULL;
        }
        walk->at = owner->previous;
        walk->within = owner->parent;
    }
    inst *found = walk->at;
    walk->at = found->previous;
    return walk->steps-- > 0 ? found : NULL;
}

/* The value that memory is known to hold at `pointer`, or NULL. */
static inst *known_content(const program *code, jibe_kind type, inst *pointer) {
    look_back walk = look_back_from(&code->cursor);
    for (inst *earlier; (earlier = look_back_next(&walk, false));) {
        if (earlier->op == OP_LOAD && earlier->args[0] == pointer && earlier->type == type) {
            return earlier;
        }
        if (earlier->op == OP_STORE && earlier->args[0] == pointer &&
            earlier->args[1]->type == type) {
            return earlier->args[1];
        }
        if (earlier->op == OP_STORE || (earlier->op >= OP_CALL && !ir_is_check(earlier))) {
            break;
        }
    }
    return NULL;
}

inst *ir_load(program *code, jibe_kind type, inst *pointer, unsigned flags) {
    inst *loaded = flags & INST_ELEMENT ? known_content(code, type, pointer) : NULL;
    if (!loaded) {
        loaded = ir_emit(code, OP_LOAD, type, pointer);
        loaded->flags = flags;
    }
    return loaded;
}

void ir_store(program *code, inst *pointer, inst *stored, unsigned flags) {
    inst *store = ir_emit_all(code, OP_STORE, TYPE_VOID, 2, (inst *[]){pointer, stored});
    store->flags = flags;
    store->lanes = stored->lanes;
    store->integer = stored->lanes != 0;
}

inst *ir_parameter(program *code, jibe_kind type) {
    inst *made = ir_new(code, OP_PARAMETER, type, 0, NULL);
    made->newest = made->id; /* it is no constant, and no other function may use it */
    return made;
}

inst *ir_variable(program *code, jibe_kind type) {
    return ir_new(code, OP_VARIABLE, type, 0, NULL);
}

inst *ir_vector_variable(program *code, jibe_kind type, int lanes) {
    inst *made = ir_variable(code, type);
    made->lanes = (uint16_t)lanes;
    return made;
}

inst *ir_variable_like(program *code, const inst *model) {
    inst *made = ir_vector_variable(code, model->type, model->lanes);
    made->flags = model->flags;
    return made;
}

inst *ir_get(program *code, inst *variable) {
    inst *read = ir_emit(code, OP_GET, variable->type, NULL);
    ir_become_get(read, variable);
    return read;
}

void ir_become_get(inst *placed, inst *variable) {
    placed->op = OP_GET;
    placed->lanes = variable->lanes;
    placed->flags = 0;
    placed->count = 0;
    placed->target = variable;
}

void ir_set(program *code, inst *variable, inst *stored) {
    stored = ir_broadcast(code, stored, variable->lanes);
    ir_emit(code, OP_SET, TYPE_VOID, stored)->target = variable;
}

void ir_leave_if(program *code, inst *condition, inst *construct) {
    if (!ir_is(condition, 0)) {
        cursor after = ir_is(condition, 1) ? code->cursor : ir_enter_if(code, condition, 0);
        ir_emit(code, OP_LEAVE, TYPE_VOID, NULL)->target = construct;
        code->cursor = after;
    }
}

inst *ir_loop_start(program *code, const inst *loop) {
    return loop->count == 2 ? loop->args[1] : ir_index(code, 0);
}

void ir_set_range(inst *loop, inst *start, inst *stop) {
    loop->count = 2;
    loop->args[0] = stop;
    loop->args[1] = start;
}

void ir_check(program *code, const site *raised, size_t count, inst *const *args) {
    if (ir_is(args[0], 0)) {
        return;
    }
    look_back walk = look_back_from(&code->cursor);
    for (inst *earlier; !ir_is(args[0], 1) && (earlier = look_back_next(&walk, true));) {
        if (earlier->op == OP_CHECK && earlier->args[0] == args[0]) {
            return;
        }
    }
    ir_place(code, ir_new(code, OP_CHECK, TYPE_VOID, count, args))->site = raised;
}

inst *ir_slot(program *code) {
    code->has_slots = true;
    return ir_new(code, OP_SLOT, TYPE_POINTER, 0, NULL);
}

inst *ir_allocate(program *code, inst *bytes, bool zeroed, const site *failing) {
    inst *slot = ir_slot(code), *args[] = {bytes, ir_index(code, zeroed)};
    inst *buffer = ir_place(code, ir_new(code, OP_ALLOCATE, TYPE_POINTER, 2, args));
    buffer->target = slot;
    buffer->site = failing;
    return buffer;
}

inst *ir_keep(program *code, inst *slot, inst *buffer) {
    inst *keep = ir_emit(code, OP_KEEP, TYPE_VOID, buffer);
    keep->target = slot;
    return keep;
}

inst *ir_release(program *code, inst *slot) {
    inst *release = ir_emit(code, OP_RELEASE, TYPE_VOID, NULL);
    release->target = slot;
    return release;
}

inst *ir_call(program *code, jibe_kind type, const char *name, size_t count, inst *const *args) {
    inst *call = ir_place(code, ir_new(code, OP_CALL, type, count, args));
    call->name = name;
    return call;
}

bool ir_is(const inst *tested, int64_t number) {
    return ir_is_constant(tested) && tested->type != JIBE_F32 && tested->type != JIBE_F64 &&
           tested->integer == number;
}

bool ir_ends_block(const inst *tested) {
    return tested->op == OP_LEAVE || (tested->op == OP_CHECK && ir_is(tested->args[0], 1));
}

bool ir_is_inside(const inst *placed, const inst *construct) {
    while (placed && placed->parent) {
        placed = placed->parent->owner;
        if (placed == construct) {
            return true;
        }
    }
    return false;
}

inst *ir_handler(const block *within) {
    for (; within && within->owner && within->owner->op != OP_CLOSURE;
         within = within->owner->parent) {
        if (ir_handles_errors(within->owner)) {
            return within->owner;
        }
    }
    return NULL;
}

static void name_handler(const block *body, inst *handler) {
    FOR_EACH_INST (each, body) {
        if (ir_names_handler(each)) {
            each->target = handler;
        } else if (each->op != OP_CLOSURE && !ir_handles_errors(each)) {
            name_handler(&each->body, handler);
            name_handler(&each->otherwise, handler);
        }
    }
}

void ir_rename_handlers(const block *body) {
    name_handler(body, ir_handler(body));
}

static void find_within(arena *memory, const block *body, opcode op, inst_list *found) {
    FOR_EACH_INST (each, body) {
        if (each->op == op) {
            ARENA_PUSH(memory, *found, each);
        }
        if (ir_is_construct(each)) {
            find_within(memory, &each->body, op, found);
            find_within(memory, &each->otherwise, op, found);
        }
    }
}

inst_list ir_find(program *code, const block *body, opcode op) {
    inst_list found = {0};
    find_within(code->memory, body, op, &found);
    return found;
}

inst_list program_find(program *code, opcode op) {
    inst_list found = {0};
    for (size_t i = 0; i < code->functions.count; i++) {
        find_within(code->memory, &code->functions.items[i]->body, op, &found);
    }
    return found;
}

/* Several programs may go into one object, and only one of them has the entry. */
const char *program_part_name(const program *code, const char *kind, size_t number) {
    const char *owner = code->functions.items[0]->name;
    bool is_entry = strcmp(owner, ENTRY_NAME) == 0;
    return arena_format(code->memory, "jibe.%s.%zu%s%s", kind, number, is_entry ? "" : ".",
                        is_entry ? "" : owner);
}

void ir_write_constant(void *place, const inst *number) {
    float single = (float)number->real;
    const void *bytes = number->type == JIBE_F32   ? (const void *)&single
                        : number->type == JIBE_F64 ? (const void *)&number->real
                                                   : &number->integer;
    memcpy(place, bytes, (size_t)dtype_bytes(number->type));
}
