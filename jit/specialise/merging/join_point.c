/* Branches, and the places where their paths meet again. */
#include "jit/specialise/merging/merging.h"

static cursor cursor_after(const inst *construct) {
    return (cursor){construct->parent, construct->next};
}

/* An edge's jump may have moved to another block since it was recorded. */
static cursor cursor_of(const edge *path) {
    return path->at.before ? (cursor){path->at.before->parent, path->at.before} : path->at;
}

join_point join_point_open(typer *self) {
    inst *construct = ir_emit(self->code, OP_BLOCK, TYPE_VOID, NULL);
    self->code->cursor = (cursor){&construct->body, NULL};
    return (join_point){.construct = construct};
}

void join_point_enter(typer *self, join_point *meeting, const value **values, bool leave) {
    edge path = {self->code->cursor, values};
    if (leave) {
        path.at.before = ir_emit(self->code, OP_LEAVE, TYPE_VOID, NULL);
        path.at.before->target = meeting->construct;
    }
    ARENA_PUSH(self->memory, meeting->edges, path);
}

static bool needs_no_branch(const inst *construct) {
    return construct->op == OP_IF && !construct->body.first && !construct->otherwise.first;
}

/* A select keeps both its buffers alive, so a chain of them would keep all. */
static bool chains_owners(const part_list *arms) {
    bool found = false;
    for (size_t i = 0; i < 2 * arms[0].count; i++) {
        const part *each = &arms[i % 2].items[i / 2];
        found |= each->is_owner && (each->content->op == OP_SELECT || each->content->op == OP_GET);
    }
    return found;
}

/* When both arms of an `if` end by storing to one element, the value is merged and stored once.
 * That often leaves no branch, and in vector lanes it leaves no mask. Returns the store, out of its
 * arm. */
static inst *lift_common_store(typer *self, const inst *construct, part_list *parts) {
    inst *stores[] = {construct->body.last, construct->otherwise.last};
    if (construct->op != OP_IF || !stores[0] || !stores[1] || stores[0]->op != OP_STORE ||
        stores[1]->op != OP_STORE || stores[0]->args[0] != stores[1]->args[0] ||
        stores[0]->args[1]->type != stores[1]->args[1]->type) {
        return NULL;
    }
    for (int arm = 0; arm < 2; arm++) {
        inst *stored = stores[arm]->args[1];
        ARENA_PUSH(self->memory, parts[arm], (part){stored->type, .content = stored});
        ir_remove(stores[arm]);
    }
    return stores[0];
}

static const value **merge_edges(typer *self, const join_point *meeting, size_t count) {
    program *code = self->code;
    inst *construct = meeting->construct;
    size_t paths = meeting->edges.count;
    const value **abstracts = ARENA_ARRAY(self->memory, const value *, count);
    const value **arriving = ARENA_ARRAY(self->memory, const value *, paths);
    for (size_t i = 0; i < count; i++) {
        for (size_t path = 0; path < paths; path++) {
            arriving[path] = meeting->edges.items[path].values[i];
        }
        abstracts[i] = abstract_of_all(self, paths, arriving, construct->id - 1);
        note_merge(self, construct, paths, arriving, abstracts[i]);
    }
    const value *abstract = value_compound(self, VALUE_TUPLE, count, abstracts);

    part_list *parts = ARENA_ARRAY(self->memory, part_list, paths);
    for (size_t path = 0; path < paths; path++) {
        const edge *way = &meeting->edges.items[path];
        code->cursor = cursor_of(way);
        parts[path] =
            abstract_split(self, abstract, value_compound(self, VALUE_TUPLE, count, way->values));
    }
    const inst *lifted = lift_common_store(self, construct, parts);
    bool selects = needs_no_branch(construct) && !chains_owners(parts);
    cursor after = cursor_after(construct);
    for (size_t i = 0; i < parts[0].count; i++) {
        inst *variable = selects ? NULL : part_variable(self, &parts[0].items[i]);
        for (size_t path = 0; variable && path < paths; path++) {
            code->cursor = cursor_of(&meeting->edges.items[path]);
            ir_set(code, variable, parts[path].items[i].content);
        }
        code->cursor = after;
        parts[0].items[i].content =
            variable ? ir_get(code, variable)
                     : ir_select(code, construct->args[0], parts[0].items[i].content,
                                 parts[1].items[i].content);
    }
    code->cursor = after;
    if (selects) {
        ir_remove(construct);
    }
    if (lifted) {
        inst *store = ir_copy(code, lifted);
        store->args[1] = parts[0].items[parts[0].count - 1].content;
        store->access = lifted->access;
    }
    return abstract_assemble(self, abstract, &parts[0])->items;
}

const value **join_point_merge(typer *self, join_point *meeting, size_t count) {
    inst *construct = meeting->construct;
    size_t paths = meeting->edges.count;
    edge *last = paths ? &meeting->edges.items[paths - 1] : NULL;
    if (last && last->at.before && last->at.before == construct->body.last) {
        ir_remove(last->at.before);
        last->at = (cursor){&construct->body, NULL};
    }
    if (paths > 1 || (last && last->at.before)) {
        return merge_edges(self, meeting, count);
    }
    /* Nothing jumps, so there is no need of a block, and what it computed stays in scope. */
    self->code->cursor = cursor_after(construct);
    ir_move_after(construct, &construct->body);
    ir_remove(construct);
    return last ? last->values : NULL;
}

typedef struct arm_run {
    branch_arm arm;
    bool taken;
    void *context;
    const value **values;
} arm_run;

static void run_arm(typer *self, void *context) {
    arm_run *run = context;
    run->values = run->arm(self, run->taken, run->context);
}

/* With one arm dead, the other goes on in line, and an arm that only raises becomes a check. */
static void keep_dead_arm(typer *self, inst *construct, bool dead_is_taken) {
    program *code = self->code;
    block *dead = dead_is_taken ? &construct->body : &construct->otherwise;
    cursor after = cursor_after(construct);
    code->cursor = (cursor){construct->parent, construct};
    inst *condition = dead_is_taken ? construct->args[0] : ir_not(code, construct->args[0]);
    inst *only = dead->first == dead->last ? dead->first : NULL;
    if (only && only->op == OP_CHECK && ir_ends_block(only)) {
        only->args[0] = condition;
        ir_check(code, only->site, only->count, only->args);
    } else {
        ir_enter_if(code, condition, 0);
        inst *mark = ir_emit(code, OP_ANCHOR, TYPE_VOID, NULL);
        ir_move_after(mark, dead);
        ir_remove(mark);
    }
    ir_move_after(construct, dead_is_taken ? &construct->otherwise : &construct->body);
    ir_remove(construct);
    code->cursor = after;
}

const value **branch(typer *self, inst *condition, size_t count, branch_arm arm, void *context) {
    if (ir_is_constant(condition)) {
        return arm(self, ir_is(condition, 1), context);
    }
    join_point meeting = {.construct = ir_emit(self->code, OP_IF, TYPE_VOID, condition)};
    note_branch(self, meeting.construct);
    arm_run runs[] = {{arm, true, context, NULL}, {arm, false, context, NULL}};
    for (int i = 0; i < 2; i++) {
        self->code->cursor =
            (cursor){i == 0 ? &meeting.construct->body : &meeting.construct->otherwise, NULL};
        if (reaches_end(self, run_arm, &runs[i]) && runs[i].values) {
            join_point_enter(self, &meeting, runs[i].values, false);
        }
    }
    if (meeting.edges.count == 2) {
        return merge_edges(self, &meeting, count);
    }
    keep_dead_arm(self, meeting.construct, !runs[0].values);
    return runs[0].values ? runs[0].values : runs[1].values;
}

const value *merged(typer *self, const value *result, const char *what) {
    if (result->kind == VALUE_CONFLICT) {
        refuse(self, "%s is %s, and these do not merge; give it one type", what, result->text);
    }
    return result;
}

static const value **given_arm(typer *self, bool taken, void *context) {
    (void)self;
    return (const value **)context + !taken;
}

const value *choose(typer *self, inst *condition, const value *chosen, const value *otherwise) {
    const value *choices[] = {chosen, otherwise};
    return merged(self, branch(self, condition, 1, given_arm, (void *)choices)[0], "this value");
}
