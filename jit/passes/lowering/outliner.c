#include "jit/passes/lowering/outliner.h"

enum { WORD = sizeof(int64_t) };

/* What is known of a value, a variable or scratch memory that may pass between functions. */
typedef struct sharing {
    const function *first_user;
    bool is_shared, is_reserved;
    int64_t offset; /* in the captures */
    const function *imported_by;
    inst *import; /* what stands for it there */
} sharing;

outliner outliner_begin(program *code, function *whole, bool is_concurrent) {
    return (outliner){.code = code,
                      .whole = whole,
                      .is_concurrent = is_concurrent,
                      .captures = ir_stack(code, 0)};
}

/* ---- Moving a region ---- */

static void leave_by_returning(program *code, inst *leave, inst_list *exits) {
    size_t position = 0;
    while (position < exits->count && exits->items[position] != leave->target) {
        position++;
    }
    if (position == exits->count) {
        ARENA_PUSH(code->memory, *exits, leave->target);
    }
    ir_move_before(code, leave);
    ir_emit(code, OP_RAISE, TYPE_VOID, ir_integer(code, TYPE_POINTER, (int64_t)position + 1));
    ir_remove(leave);
}

void outline(outliner *self, const char *name, inst_list parameters, inst *first, const inst *end,
             inst_list *exits) {
    program *code = self->code;
    function *part = ARENA_NEW(code->memory, function);
    part->name = name;
    ARENA_PUSH(code->memory, part->parameters, ir_parameter(code, TYPE_POINTER));
    for (size_t i = 0; i < parameters.count; i++) {
        ARENA_PUSH(code->memory, part->parameters, parameters.items[i]);
    }
    ARENA_PUSH(code->memory, code->functions, part);
    ARENA_PUSH(code->memory, self->parts, part);

    code->cursor = (cursor){&part->body, NULL};
    while (first != end) {
        inst *moved = first;
        first = first->next;
        ir_move_here(code, moved);
    }
    ir_rename_handlers(&part->body);
    inst_list leaves = ir_find(code, &part->body, OP_LEAVE);
    for (size_t i = 0; i < leaves.count; i++) {
        if (!ir_is_inside(leaves.items[i], leaves.items[i]->target)) {
            leave_by_returning(code, leaves.items[i], exits);
        }
    }
}

/* ---- Finding what is shared ---- */

static sharing *sharing_of(outliner *self, const inst *subject) {
    return inst_map_record(self->code->memory, &self->shared, subject, sizeof(sharing));
}

static void note_use(outliner *self, const inst *storage, const function *user) {
    sharing *known = sharing_of(self, storage);
    known->first_user = known->first_user ? known->first_user : user;
    known->is_shared |= known->first_user != user;

    /* A pointer to scratch memory may outlive one of a run of parts, but not a task. */
    known->is_shared |= storage->op == OP_STACK && user != self->whole && !self->is_concurrent;
}

static void note_storage(outliner *self, const block *body, const function *user) {
    FOR_EACH_INST (each, body) {
        for (size_t i = 0; i < each->count; i++) {
            if (each->args[i]->op == OP_STACK) {
                note_use(self, each->args[i], user);
            }
        }
        if (each->op == OP_GET || each->op == OP_SET) {
            note_use(self, each->target, user);
        }
        note_storage(self, &each->body, user);
        note_storage(self, &each->otherwise, user);
    }
}

/* ---- Passing it ---- */

/* Where a function's operands are being replaced. */
typedef struct importer {
    outliner *shared;
    const function *within;
    inst *statement; /* of its body, before which the imports go */
} importer;

static const function *home_of(const importer *self, const inst *value) {
    if (value->op == OP_PARAMETER) {
        for (size_t i = 0; i < self->within->parameters.count; i++) {
            if (self->within->parameters.items[i] == value) {
                return self->within;
            }
        }
        return self->shared->whole;
    }
    const block *around = value->parent;
    while (around->owner) {
        around = around->owner->parent;
    }
    return (const function *)((const char *)around - offsetof(function, body));
}

static inst *captures_in(const outliner *self, const function *user) {
    return user == self->whole ? self->captures : user->parameters.items[0];
}

static inst *captured_address(outliner *self, const inst *subject, const function *user) {
    sharing *known = sharing_of(self, subject);
    if (!known->is_reserved) {
        known->is_reserved = true;
        known->offset = self->captures->integer;
        self->captures->integer +=
            subject->op == OP_STACK ? (subject->integer + WORD - 1) / WORD * WORD : WORD;
    }
    return ir_with(self->code, OP_OFFSET, captures_in(self, user), known->offset);
}

static void store_when_computed(const importer *self, inst *value) {
    outliner *shared = self->shared;
    block *starting = value->op == OP_PARAMETER ? &shared->whole->body
                      : value->op == OP_FOR     ? &value->body
                                                : NULL;
    shared->code->cursor =
        starting ? (cursor){starting, starting->first} : (cursor){value->parent, value->next};
    ir_store(shared->code, captured_address(shared, value, home_of(self, value)), value, 0);
}

/* A vector outside its loop is pure. It is made again, as is the address of a field. */
static bool is_recomputed(const inst *value) {
    bool has_leaves = ir_is_floating(value) && value->count;
    for (size_t i = 0; has_leaves && i < value->count; i++) {
        const inst *operand = value->args[i];
        has_leaves = ir_is_floating(operand) && !operand->count && operand->op != OP_PARAMETER;
    }
    return value->lanes || (has_leaves && value->op == OP_OFFSET);
}

static inst *local_form(const importer *self, inst *value);

static inst *make_import(const importer *self, inst *value) {
    outliner *shared = self->shared;
    program *code = shared->code;
    if (value->op == OP_VARIABLE && shared->is_concurrent) {
        return ir_variable_like(code, value);
    }
    if (value->op == OP_VARIABLE || value->op == OP_STACK) {
        ir_move_before(code, self->statement);
        return captured_address(shared, value, self->within);
    }
    if (is_recomputed(value)) {
        inst *args[MAX_PURE_OPERANDS];
        for (size_t i = 0; i < value->count; i++) {
            args[i] = local_form(self, value->args[i]);
        }
        ir_move_before(code, self->statement);
        inst *copy = ir_copy(code, value);
        for (size_t i = 0; i < value->count; i++) {
            copy->args[i] = args[i];
        }
        return copy;
    }
    if (!sharing_of(shared, value)->is_reserved) {
        store_when_computed(self, value);
    }
    ir_move_before(code, self->statement);
    inst *loaded = ir_load(code, value->type, captured_address(shared, value, self->within), 0);
    range_narrow(loaded, value->low, value->high);
    return loaded;
}

static bool is_local(const importer *self, const inst *value) {
    if (value->op == OP_VARIABLE || value->op == OP_STACK) {
        return !sharing_of(self->shared, value)->is_shared;
    }
    return (ir_is_floating(value) && !value->count && value->op != OP_PARAMETER) ||
           home_of(self, value) == self->within;
}

/* What stands for a value here. For a variable that lives in the captures, that is its address. */
static inst *local_form(const importer *self, inst *value) {
    if (value == self->shared->captures) {
        return captures_in(self->shared, self->within);
    }
    if (is_local(self, value)) {
        return value;
    }
    sharing *known = sharing_of(self->shared, value);
    if (known->imported_by != self->within) {
        known->import = make_import(self, value);
        known->imported_by = self->within;
    }
    return known->import;
}

static void access_variable(const importer *self, inst *access) {
    inst *local = local_form(self, access->target);
    access->target = local->op == OP_VARIABLE ? local : NULL;
    if (!access->target) {
        access->op = access->op == OP_GET ? OP_LOAD : OP_STORE;
        access->args[1] = access->args[0];
        access->args[0] = local;
        access->count++;
    }
}

static void import_into(importer *self, const block *body) {
    FOR_EACH_INST (each, body) {
        self->statement = body->owner ? self->statement : each;
        for (size_t i = 0; i < each->count; i++) {
            if (each->args[i]->parent != body) {
                each->args[i] = local_form(self, each->args[i]);
            }
        }
        if (each->op == OP_GET || each->op == OP_SET) {
            access_variable(self, each);
        }
        import_into(self, &each->body);
        import_into(self, &each->otherwise);
    }
}

void outliner_finish(outliner *self) {
    if (!self->parts.count) {
        return;
    }
    ARENA_PUSH(self->code->memory, self->parts, self->whole);
    for (size_t i = 0; i < self->parts.count; i++) {
        note_storage(self, &self->parts.items[i]->body, self->parts.items[i]);
    }
    for (size_t i = 0; i < self->parts.count; i++) {
        import_into(&(importer){.shared = self, .within = self->parts.items[i]},
                    &self->parts.items[i]->body);
    }
}
