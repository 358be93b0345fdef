/* Removing dead instructions: whatever no effect needs, directly or through variables and jumps. */
#include "jit/ir/site.h"
#include "jit/passes/list.h"

typedef struct pruning {
    program *code;
    bool *is_live;
    inst **first_user, **next_user; /* a variable's `set`s, and a construct's `leave`s */
    inst_list pending;
    uint32_t live_count;
    const inst *element_read;
} pruning;

static pruning pruning_begin(program *code) {
    size_t count = code->inst_count + 1;
    return (pruning){.code = code,
                     .is_live = ARENA_ARRAY(code->memory, bool, count),
                     .first_user = ARENA_ARRAY(code->memory, inst *, count),
                     .next_user = ARENA_ARRAY(code->memory, inst *, count)};
}

static void keep(pruning *pass, inst *needed) {
    if (needed && !pass->is_live[needed->id]) {
        pass->is_live[needed->id] = true;
        ARENA_PUSH(pass->code->memory, pass->pending, needed);
    }
}

/* A callee that is not inlined gives its result through scratch memory. */
static bool reads_elements(inst *tested) {
    if (tested->op == OP_CALL) {
        return tested->flags & INST_ELEMENT; /* such as one that draws a random number */
    }
    return tested->op == OP_LOAD &&
           ((tested->flags & INST_ELEMENT) || ir_root(tested->args[0])->op == OP_STACK);
}

/* A loop's plan may yet test whole arrays for overlap, by sizes that nothing else reads. */
static void keep_extents(pruning *pass, inst *pointer) {
    for (const inst *root = ir_root(pointer); root;
         root = root->stands_for ? ir_root(root->stands_for) : NULL) {
        for (int axis = 0; root->region && axis < root->region->rank; axis++) {
            keep(pass, root->region->shape[axis]);
            keep(pass, root->region->strides[axis]);
        }
    }
}

static void keep_what_is_needed(pruning *pass) {
    for (size_t next = 0; next < pass->pending.count; next++) {
        inst *live = pass->pending.items[next];
        for (size_t i = 0; i < live->count; i++) {
            keep(pass, live->args[i]);
            if (live->args[i]->type == TYPE_POINTER && live->parent && live->parent->owner) {
                keep_extents(pass, live->args[i]);
            }
        }
        keep(pass, live->target);
        keep(pass, live->parent ? live->parent->owner : NULL);
        for (inst *user = pass->first_user[live->id]; user; user = pass->next_user[user->id]) {
            keep(pass, user);
        }
        pass->live_count++;
        pass->element_read = reads_elements(live) ? live : pass->element_read;
    }
    pass->pending = (inst_list){0};
}

static void find_roots(pruning *pass, const block *body, bool (*is_root)(const inst *tested)) {
    FOR_EACH_INST (each, body) {
        if (each->op == OP_SET || each->op == OP_LEAVE) {
            pass->next_user[each->id] = pass->first_user[each->target->id];
            pass->first_user[each->target->id] = each;
        }
        if (is_root(each)) {
            keep(pass, each);
        }
        find_roots(pass, &each->body, is_root);
        find_roots(pass, &each->otherwise, is_root);
    }
}

static void sweep(const pruning *pass, const block *body) {
    FOR_EACH_INST (each, body) {
        const inst *subject = each->op == OP_ANCHOR && each->count ? each->args[0] : each;
        if (!pass->is_live[subject->id]) {
            ir_remove(each);
        }
        sweep(pass, &each->body);
        sweep(pass, &each->otherwise);
    }
}

static bool has_effect(const inst *tested) {
    return tested->op == OP_STORE || tested->op == OP_CHECK || tested->op == OP_CALL ||
           tested->op == OP_RAISE || tested->op == OP_LOOP;
}

void prune(pass_run *run) {
    program *code = run->code;
    pruning pass = pruning_begin(code);
    for (size_t i = 0; i < code->functions.count; i++) {
        find_roots(&pass, &code->functions.items[i]->body, has_effect);
    }
    keep_what_is_needed(&pass);
    code->live_count = pass.live_count;
    for (size_t i = 0; i < code->functions.count; i++) {
        sweep(&pass, &code->functions.items[i]->body);
    }
}

static bool describes_result(const inst *tested) {
    return (tested->op == OP_STORE || ir_is_call(tested)) &&
           !(tested->flags & (INST_ELEMENT | INST_OPAQUE)) && tested->type == TYPE_VOID;
}

typedef enum verdict { UNKNOWN, FROM_SHAPES, FROM_ELEMENTS } verdict;

static bool follows_shapes(const pruning *pass, inst *subject, verdict *verdicts) {
    if (verdicts[subject->id] == UNKNOWN) {
        bool follows =
            ir_is_floating(subject) || (subject->op == OP_LOAD && !reads_elements(subject));
        for (size_t i = 0; follows && i < subject->count; i++) {
            follows = follows_shapes(pass, subject->args[i], verdicts);
        }
        verdicts[subject->id] = follows || pass->is_live[subject->id] ? FROM_SHAPES : FROM_ELEMENTS;
    }
    return verdicts[subject->id] == FROM_SHAPES;
}

/* A fake call raises what the real one would for its shapes alone. */
static void keep_shape_checks(pruning *pass, const block *body, verdict *verdicts) {
    FOR_EACH_INST (each, body) {
        bool follows = each->op == OP_CHECK || each->op == OP_IF;
        for (size_t i = 0; i < each->count; i++) {
            follows &= follows_shapes(pass, each->args[i], verdicts);
        }
        if (follows && each->op == OP_CHECK) {
            keep(pass, each);
        } else if (follows || (each->op == OP_BLOCK && pass->is_live[each->id])) {
            keep_shape_checks(pass, &each->body, verdicts);
            keep_shape_checks(pass, &each->otherwise, verdicts);
        }
    }
}

void prune_to_shapes(pass_run *run) {
    if (!run->keeps_only_shapes || run->code->is_callee) {
        return;
    }
    program *code = run->code;
    block *body = &code->functions.items[0]->body;
    pruning pass = pruning_begin(code);
    find_roots(&pass, body, describes_result);
    keep_what_is_needed(&pass);
    if (pass.element_read) {
        arena_throw(code->memory,
                    jibe_error_new(JIBE_ERROR_TYPING,
                                   "the shapes of this kernel's result depend on the values of "
                                   "elements, so it cannot run on fake arrays; register a fake "
                                   "implementation for it"));
    }
    keep_shape_checks(&pass, body, ARENA_ARRAY(code->memory, verdict, code->inst_count + 1));
    keep_what_is_needed(&pass);
    sweep(&pass, body);
}
