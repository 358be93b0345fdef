#include "jit/ir/clone.h"

void substitution_add(substitution *map, inst *old, inst *replacement) {
    inst_map_put(map->code->memory, &map->replacements, old, replacement);
    ARENA_PUSH(map->code->memory, map->replaced, old);
}

void substitution_equate(substitution *map, const inst *old, inst *simpler) {
    inst_map_put(map->code->memory, &map->equals, old, simpler);
}

void substitution_truncate(substitution *map, size_t count) {
    while (map->replaced.count > count) {
        inst *forgotten = map->replaced.items[--map->replaced.count];
        inst_map_put(map->code->memory, &map->replacements, forgotten, NULL);
    }
}

/* A variable that takes a value out of the loop is newer than it too, but is only set inside. */
void substitution_rename_locals(substitution *map, const inst *loop) {
    inst_list reads = ir_find(map->code, &loop->body, OP_GET);
    for (size_t i = 0; i < reads.count; i++) {
        inst *variable = reads.items[i]->target;
        if (variable->id > loop->id && !inst_map_find(&map->replacements, variable)) {
            substitution_add(map, variable, ir_variable_like(map->code, variable));
        }
    }
}

static inst *remade(substitution *map, inst *pure) {
    program *code = map->code;
    inst *args[MAX_PURE_OPERANDS] = {0};
    bool changes = false;
    for (size_t i = 0; i < pure->count; i++) {
        args[i] = substitute(map, pure->args[i]);
        changes |= args[i] != pure->args[i];
    }
    if (!changes) {
        return pure;
    }
    /* The bounds may hold only inside the construct, so they go to nothing that others may share.
     */
    uint32_t known = code->inst_count;
    inst *made = ir_remake(code, pure, args);
    if (made->id > known && !ir_predates(made, map->within)) {
        range_narrow(made, pure->low, pure->high);
    }
    return made;
}

inst *substitute(substitution *map, inst *value) {
    bool is_leaf = value->count == 0 || !ir_is_floating(value);
    if (!is_leaf && ir_predates(value, map->within)) {
        return value;
    }
    inst *found = inst_map_find(&map->replacements, value);
    if (found || is_leaf) {
        return found ? found : value;
    }
    inst *simpler = inst_map_find(&map->equals, value);
    found = simpler ? substitute(map, simpler) : remade(map, value);
    substitution_add(map, value, found);
    return found;
}

void substitute_in(substitution *map, const block *body) {
    FOR_EACH_INST (each, body) {
        for (size_t i = 0; i < each->count; i++) {
            each->args[i] = substitute(map, each->args[i]);
        }
        each->target = each->target ? substitute(map, each->target) : NULL;
        substitute_in(map, &each->body);
        substitute_in(map, &each->otherwise);
    }
}

inst *clone_alone(substitution *map, inst *placed) {
    inst *copy = ir_copy(map->code, placed);
    for (size_t i = 0; i < copy->count; i++) {
        copy->args[i] = substitute(map, copy->args[i]);
    }
    copy->target = copy->target ? substitute(map, copy->target) : NULL;
    if (copy->type != TYPE_VOID || ir_is_construct(copy)) {
        substitution_add(map, placed, copy);
    }
    return copy;
}

static void clone_block(substitution *map, const block *from, block *to) {
    map->code->cursor = (cursor){to, NULL};
    FOR_EACH_INST (each, from) {
        clone_whole(map, each);
    }
}

inst *clone_whole(substitution *map, inst *placed) {
    inst *copy = clone_alone(map, placed);
    cursor after = map->code->cursor;
    clone_block(map, &placed->body, &copy->body);
    clone_block(map, &placed->otherwise, &copy->otherwise);
    map->code->cursor = after;
    return copy;
}
