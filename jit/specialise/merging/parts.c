/* Taking a value apart into the machine values that cross a merge or a call, and back again. */
#include "jit/specialise/core/fixed_dict.h"
#include "jit/specialise/merging/abstract.h"
#include "jit/specialise/merging/choice.h"

/* One walk both takes a value apart and puts one together, so the two always agree on the order. */
typedef struct part_walk {
    typer *self;
    part_list split;
    const part_list *given; /* NULL while splitting */
    size_t used;
} part_walk;

static inst *pass_part(part_walk *walk, inst *known, part passed) {
    if (known) {
        return known;
    }
    if (walk->given) {
        return walk->given->items[walk->used++].content;
    }
    passed.content = passed.content ? passed.content : ir_number(walk->self->code, passed.type, 0);
    ARENA_PUSH(walk->self->memory, walk->split, passed);
    return passed.content;
}

/* Only a value made for this merge may be narrowed: a pure one is shared with other places. */
static inst *pass_bounded(part_walk *walk, inst *known, part passed, int64_t low, int64_t high) {
    inst *content = pass_part(walk, known, passed);
    if (walk->given && !known && kind_is_integer(content->type) &&
        (content->op == OP_GET || content->op == OP_PARAMETER || content->op == OP_LOAD) &&
        (content->type != JIBE_U64 || low >= 0)) {
        range_narrow(content, low, high);
    }
    return content;
}

static const array *walk_array(part_walk *walk, const array *abstract, const array *whole) {
    array *made = array_copy(walk->self, abstract);
    made->data = pass_part(walk, abstract->data,
                           (part){TYPE_POINTER, .content = whole->data, .array = whole});
    made->owner =
        pass_part(walk, abstract->owner, (part){TYPE_POINTER, true, .content = whole->owner});
    made->readonly =
        pass_part(walk, abstract->readonly, (part){JIBE_BOOL, .content = whole->readonly});
    for (int axis = 0; axis < abstract->rank; axis++) {
        made->shape[axis] =
            pass_bounded(walk, abstract->shape[axis],
                         (part){JIBE_I64, .content = whole->shape[axis]}, 0, JIBE_MAX_EXTENT);
        if (abstract->layout == LAYOUT_ANY) {
            made->strides[axis] = pass_part(walk, abstract->strides[axis],
                                            (part){JIBE_I64, .content = whole->strides[axis]});
        }
    }
    if (!walk->given) {
        return made;
    }
    if (abstract->layout != LAYOUT_ANY) {
        array_set_strides(walk->self, made, abstract->layout);
    }
    if (!abstract->data) {
        array_mark_root(walk->self, made);
    }
    return made;
}

static const value *walk_value(part_walk *walk, const value *abstract, const value *whole);

static const variants *walk_variants(part_walk *walk, const variants *abstract,
                                     const value *whole) {
    variants given = whole ? variants_of(whole) : (variants){0}, made;
    inst *is_python =
        given.is_python ? given.is_python : ir_bool(walk->self->code, given.python != NULL);
    made.is_python = pass_part(walk, abstract->is_python, (part){JIBE_BOOL, .content = is_python});
    made.python = walk_value(walk, abstract->python, given.python);
    made.numpy = walk_value(walk, abstract->numpy, given.numpy);
    return variants_new(walk->self, made);
}

static const value *walk_value(part_walk *walk, const value *abstract, const value *whole) {
    typer *self = walk->self;
    if (abstract->kind == VALUE_CONFLICT || abstract->kind == VALUE_UNBOUND || abstract->big) {
        return abstract;
    }
    value *made = with_own_items(self, abstract);
    if (abstract->kind == VALUE_SCALAR) {
        made->variants = abstract->variants ? walk_variants(walk, abstract->variants, whole) : NULL;
        whole = whole ? convert(self, whole, abstract->dtype, CONVERT_EXACT) : &value_none;
        jibe_dtype type = kind_part(abstract->dtype);
        made->real = pass_bounded(walk, abstract->real, (part){type, .content = whole->real},
                                  abstract->low, abstract->high);
        if (kind_sort(abstract->dtype) == SORT_COMPLEX) {
            made->imaginary =
                pass_part(walk, abstract->imaginary, (part){type, .content = whole->imaginary});
        }
    } else if (abstract->kind == VALUE_ARRAY) {
        static const array nothing;
        made->array =
            walk_array(walk, abstract->array, whole ? array_stored(self, whole->array) : &nothing);
    } else if (abstract->kind == VALUE_MAYBE_UNBOUND || abstract->kind == VALUE_MAYBE_NONE) {
        value_kind absent = abstract->kind == VALUE_MAYBE_NONE ? VALUE_NONE : VALUE_UNBOUND;
        const value *inner = whole ? when_present(whole, absent, abstract->kind) : NULL;
        inst *present = inner && inner != whole ? whole->real : ir_bool(self->code, inner != NULL);
        made->real = pass_part(walk, abstract->real, (part){JIBE_BOOL, .content = present});
        if (abstract->count) {
            made->items[0] = walk_value(walk, abstract->items[0], inner);
        }
    } else if (abstract->kind == VALUE_CONTAINER) {
        made->real = pass_part(walk, abstract->real,
                               (part){TYPE_POINTER, true, .content = whole ? whole->real : NULL});
    } else {
        whole = whole && is_choice(abstract) ? as_choice(self, abstract, whole) : whole;
        if (whole && whole->is_list && abstract->kind == VALUE_OBJECT) {
            whole = list_build(self, abstract->items[0]->held, whole);
        }
        whole = whole && abstract->kind == VALUE_OBJECT ? string_at_run_time(self, whole) : whole;
        for (size_t i = 0; i < item_count(abstract); i++) {
            made->items[i] = walk_value(walk, abstract->items[i], whole ? whole->items[i] : NULL);
        }
    }
    return made;
}

inst *part_variable(typer *self, const part *held) {
    inst *variable = ir_variable(self->code, held->type);
    variable->flags = held->is_owner ? INST_OWNER : 0;
    return variable;
}

part_list abstract_split(typer *self, const value *abstract, const value *whole) {
    part_walk walk = {.self = self};
    walk_value(&walk, abstract, whole);
    return walk.split;
}

const value *abstract_assemble(typer *self, const value *abstract, const part_list *parts) {
    return walk_value(&(part_walk){.self = self, .given = parts}, abstract, NULL);
}
