/* Containers in memory. An item is kept as its parts, as a value that crosses a merge is. Nothing
 * here checks a position: the library's classes do. */
#include "jit/runtime/containers/container.h"
#include "jit/specialise/merging/merging.h"

#include <string.h>

/* ---- Layout ---- */

static bool is_text(const value *tested) {
    return is_object_of(tested, "str") || is_object_of(tested, "bytes");
}

/* Adds what is true of every string, so that it need not be stored. */
static const value *with_known_facts(typer *self, const value *form) {
    if (!form->items) {
        return form;
    }
    value made = *form;
    made.items = values_copy(self, form->count, form->items);
    for (size_t i = 0; i < form->count; i++) {
        value field = *with_known_facts(self, form->items[i]);
        if (is_text(form) && field.array) {
            field.array = array_copy(self, &(array){.dtype = JIBE_U8,
                                                    .rank = 1,
                                                    .layout = LAYOUT_C,
                                                    .readonly = ir_bool(self->code, true)});
        } else if (is_text(form)) {
            field.low = 0;
            field.high = 2;
        }
        made.items[i] = value_new(self, field);
    }
    return value_new(self, made);
}

typedef struct column_layout {
    const value *abstract; /* NULL if nothing is ever stored there */
    part_list parts;
    int64_t *offsets;
} column_layout;

typedef struct item_layout {
    column_layout *columns;
    size_t count;
    int64_t bytes, owner_count;
} item_layout;

static int64_t align_to(int64_t offset, int64_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

static item_layout layout_of(typer *self, container_type *held) {
    held = container_type_use(self, held);
    item_layout made = {ARENA_ARRAY(self->memory, column_layout, held->count + 1), held->count, 0,
                        0};
    for (size_t i = 0; i < held->count; i++) {
        column_layout *each = &made.columns[i];
        if (held->columns[i].form) {
            each->abstract = with_known_facts(self, held->columns[i].form);
            each->parts = abstract_split(self, each->abstract, NULL);
            each->offsets = ARENA_ARRAY(self->memory, int64_t, each->parts.count + 1);
        }
    }
    int64_t alignment = 1;
    for (int owners = 1; owners >= 0; owners--) {
        for (column_layout *each = made.columns; each < made.columns + made.count; each++) {
            for (size_t i = 0; i < each->parts.count; i++) {
                const part *placed = &each->parts.items[i];
                int64_t size =
                    placed->type == TYPE_POINTER ? (int)sizeof(void *) : dtype_bytes(placed->type);
                if (placed->is_owner == owners) {
                    each->offsets[i] = align_to(made.bytes, size);
                    made.bytes = each->offsets[i] + size;
                    made.owner_count += owners;
                    alignment = size > alignment ? size : alignment;
                }
            }
        }
    }
    made.bytes = align_to(made.bytes, alignment);
    return made;
}

/* ---- The header ---- */

static inst *header_load(typer *self, const value *holder, jibe_kind type, size_t offset) {
    inst *load = ir_load(self->code, type, field_address(self, holder->real, offset), INST_HEADER);
    container_note_access(self, load, holder, NULL, (int64_t)offset);
    return load;
}

static inst *emit_store(typer *self, inst *address, inst *stored, unsigned flags) {
    inst *store = ir_emit_all(self->code, OP_STORE, TYPE_VOID, 2, (inst *[]){address, stored});
    store->flags = flags;
    return store;
}

static void header_store(typer *self, const value *holder, size_t offset, inst *number) {
    inst *store = emit_store(self, field_address(self, holder->real, offset), number, INST_HEADER);
    container_note_access(self, store, holder, NULL, (int64_t)offset);
}

static inst *count_load(typer *self, const value *holder, size_t offset) {
    inst *count = header_load(self, holder, JIBE_I64, offset);
    range_narrow(count, 0, JIBE_MAX_EXTENT);
    return count;
}

inst *container_length(typer *self, const value *holder) {
    return count_load(self, holder, offsetof(container, length));
}

static size_t counter_offset(size_t which) {
    return offsetof(container, counters) + which * sizeof(int64_t);
}

inst *container_counter(typer *self, const value *holder, size_t which) {
    return header_load(self, holder, JIBE_I64, counter_offset(which));
}

void container_will_change(typer *self, const value *holder) {
    if (container_type_root(holder->held)->is_constant) {
        refuse(self, "a kernel cannot change a global list, dict or set; change a copy of it, or "
                     "pass it as an argument");
    }
    container_type_root(holder->held)->is_changed = true;
    self->result->changes_containers = true;
}

void container_set_counter(typer *self, const value *holder, size_t which, inst *number) {
    header_store(self, holder, counter_offset(which), number);
}

/* Each of the runtime's functions starts with the same operands. */
static inst *call_runtime(typer *self, const char *name, size_t count, inst *const *operands) {
    inst *args[HELPER_MAX_PARAMETERS] = {self->function->state,
                                         ir_index(self->code, self->options->memory_limit)};
    for (size_t i = 0; i < count; i++) {
        args[2 + i] = operands[i];
    }
    return call_fallible(self, arena_format(self->memory, "jibe_rt_container_%s", name), 2 + count,
                         args);
}

void container_call(typer *self, const char *name, const value *holder, size_t count,
                    inst *const *operands) {
    inst *all[HELPER_MAX_PARAMETERS] = {holder->real};
    memcpy((void *)(all + 1), (const void *)operands, count * sizeof(inst *));
    inst *call = call_runtime(self, name, count + 1, all);
    call->flags |=
        INST_HEADER | INST_ITEM | (is_listed("splice unlink unlink_all", name) ? INST_DROPS : 0);
    container_note_access(self, call, holder, NULL, ANY_FIELD);
}

const value *container_new(typer *self, container_type *held, int64_t room) {
    program *code = self->code;
    inst *place = ir_stack(code, sizeof(void *)), *unknown = ir_index(code, 0);
    inst *slot = ir_slot(code);
    inst *call = call_runtime(self, "renew", 5,
                              (inst *[]){unknown, unknown, ir_index(code, room), slot, place});
    container_note_creation(self, call, held);
    inst *made = load_field(self, TYPE_POINTER, place, 0);
    made->flags |= INST_FRESH;
    ir_keep(code, slot, made);
    return value_container(self, held, made);
}

void container_describe_items(typer *self, inst *creation, container_type *held) {
    item_layout item = layout_of(self, held);
    creation->args[2] = ir_index(self->code, item.bytes);
    creation->args[3] = ir_index(self->code, item.owner_count);
}

/* ---- Items ---- */

typedef struct item_place {
    const value *holder;
    inst *position, *address;
} item_place;

/* A load of where the items are that is sure to have run, among the latest instructions; or NULL.
 */
static inst *earlier_data_load(typer *self, const value *holder) {
    enum { MAX_STEPS = 200 };
    const block *within = self->code->cursor.block;
    const inst *next = self->code->cursor.before;
    inst *each = next ? next->previous : within->last;
    for (int steps = 0; steps < MAX_STEPS; steps++) {
        if (each && each->op == OP_LOAD && each->access && !each->access->position &&
            each->access->container == holder->real &&
            each->access->field == offsetof(container, counted.data)) {
            return each;
        }
        if (each) {
            each = each->previous;
        } else if (within->owner && within->owner->parent) {
            each = within->owner->previous;
            within = within->owner->parent;
        }
    }
    return NULL;
}

static item_place item_at(typer *self, const value *holder, const item_layout *item,
                          inst *position) {
    inst *data = holder->flags & CONTAINER_NEVER_GROWS ? earlier_data_load(self, holder) : NULL;
    data = data ? data : header_load(self, holder, TYPE_POINTER, offsetof(container, counted.data));
    return (item_place){
        holder, position,
        ir_subscript(self->code, data, position, ir_index(self->code, item->bytes))};
}

static inst *note_part(typer *self, inst *placed, item_place item, int64_t offset) {
    container_note_access(self, placed, item.holder, item.position, FIRST_ITEM_FIELD + offset);
    return placed;
}

static part_list load_parts(typer *self, item_place item, const column_layout *within) {
    part_list loaded = {0};
    for (size_t i = 0; i < within->parts.count; i++) {
        part each = within->parts.items[i];
        inst *address = ir_with(self->code, OP_OFFSET, item.address, within->offsets[i]);
        each.content = note_part(self, ir_load(self->code, each.type, address, INST_ITEM), item,
                                 within->offsets[i]);
        ARENA_PUSH(self->memory, loaded, each);
    }
    return loaded;
}

static void store_parts(typer *self, item_place item, const column_layout *within,
                        const part_list *parts) {
    for (size_t i = 0; i < parts->count; i++) {
        inst *address = ir_with(self->code, OP_OFFSET, item.address, within->offsets[i]);
        note_part(self, emit_store(self, address, parts->items[i].content, INST_ITEM), item,
                  within->offsets[i]);
    }
}

static void mark_replaced(typer *self, const value *holder, inst *position) {
    if (!container_type_root(holder->held)->marks_stores) {
        return;
    }
    program *code = self->code;
    inst *tracked = ir_convert(
        code, header_load(self, holder, JIBE_U32, offsetof(container, tracked)), JIBE_I64);
    inst *marks = header_load(self, holder, TYPE_POINTER, offsetof(container, replaced));
    cursor after = ir_enter_if(code, ir_binary(code, OP_LESS, position, tracked), 0);
    inst *store = emit_store(self, ir_subscript(code, marks, position, ir_index(code, 1)),
                             ir_bool(code, true), INST_HEADER);
    /* The marks count as a field of their own, which no load reads. */
    container_note_access(self, store, holder, NULL, offsetof(container, replaced) + 1);
    code->cursor = after;
}

/* With `moves`, the item's references pass to the value, and the caller must forget the item. */
static const value *read_column(typer *self, const value *holder, inst *position, size_t which,
                                bool moves) {
    program *code = self->code;
    item_layout item = layout_of(self, holder->held);
    const column_layout *within = &item.columns[which];
    if (!within->abstract) {
        raise_here(self, JIBE_ERROR_INTERNAL, "an item was read that nothing has stored");
    }
    part_list parts = load_parts(self, item_at(self, holder, &item, position), within);
    for (size_t i = 0; !moves && i < parts.count; i++) {
        if (parts.items[i].is_owner) {
            ir_emit(code, OP_RETAIN, TYPE_VOID, parts.items[i].content)->flags = INST_ITEM;
        }
    }
    for (size_t i = 0; i < parts.count; i++) {
        if (parts.items[i].is_owner) {
            ir_keep(code, ir_slot(code), parts.items[i].content);
        }
    }
    return abstract_assemble(self, within->abstract, &parts);
}

const value *container_load(typer *self, const value *holder, inst *position, size_t which) {
    return read_column(self, holder, position, which, false);
}

const value *container_pop(typer *self, const value *holder) {
    inst *last = ir_with(self->code, OP_SUBTRACT, container_length(self, holder), 1);
    mark_replaced(self, holder, last);
    const value *item = read_column(self, holder, last, 0, true);
    inst *address = field_address(self, holder->real, offsetof(container, length));
    inst *store = emit_store(self, address, last, INST_HEADER);
    bool gives_up_buffers = layout_of(self, holder->held).owner_count > 0;
    store->flags |= gives_up_buffers ? INST_DROPS : 0;
    container_note_access(self, store, holder, NULL,
                          gives_up_buffers ? ANY_FIELD : (int64_t)offsetof(container, length));
    return item;
}

static const value **copy_if_lent(typer *self, bool is_lent, void *context) {
    const value *units = context;
    if (is_lent) {
        const array *from = units->array;
        array *copy =
            array_copy(self, array_allocate(self, JIBE_U8, 1, from->shape, LAYOUT_C, false));
        array_fill(self, copy, value_array(self, array_fused(self, from)), true);
        copy->readonly = from->readonly;
        units = value_array(self, copy);
    }
    return values_copy(self, 1, &units);
}

/* A container may outlive the call and its code, and so the characters that nothing owns. */
static const value *with_owned_text(typer *self, const value *item) {
    program *code = self->code;
    item = string_at_run_time(self, item);
    if (!item->items || value_is_label(item)) {
        return item;
    }
    value made = *item;
    made.items = values_copy(self, item->count, item->items);
    if (!is_text(item)) {
        for (size_t i = 0; i < item->count; i++) {
            bool is_label = item->kind == VALUE_OBJECT && value_is_label(item->items[i]);
            made.items[i] = is_label ? item->items[i] : with_owned_text(self, item->items[i]);
        }
        return value_new(self, made);
    }
    const array *units = array_stored(self, item->items[0]->array);
    inst *has_no_owner =
        units->owner->op == OP_ALLOCATE
            ? ir_bool(code, false)
            : ir_binary(code, OP_EQUAL, units->owner, ir_integer(code, TYPE_POINTER, 0));
    inst *is_lent =
        ir_binary(code, OP_AND, has_no_owner, ir_convert(code, units->shape[0], JIBE_BOOL));
    made.items[0] = branch(self, is_lent, 1, copy_if_lent, (void *)value_array(self, units))[0];
    return value_new(self, made);
}

/* All that can fail comes before the container changes. */
static part_list parts_to_store(typer *self, const column_layout *within, const value *stored) {
    return abstract_split(self, within->abstract, with_owned_text(self, stored));
}

static void retain_parts(typer *self, const part_list *parts) {
    for (size_t i = 0; i < parts->count; i++) {
        if (parts->items[i].is_owner && !ir_is_constant(parts->items[i].content)) {
            ir_emit(self->code, OP_RETAIN, TYPE_VOID, parts->items[i].content);
        }
    }
}

void container_store(typer *self, const value *holder, inst *position, size_t which,
                     const value *stored) {
    container_type_learn(self, holder->held, which, stored);
    item_layout item = layout_of(self, holder->held);
    const column_layout *within = &item.columns[which];
    part_list parts = parts_to_store(self, within, stored);
    mark_replaced(self, holder, position);
    item_place address = item_at(self, holder, &item, position);
    part_list old = load_parts(self, address, within);
    retain_parts(self, &parts);
    store_parts(self, address, within, &parts);
    for (size_t i = 0; i < old.count; i++) {
        if (old.items[i].is_owner) {
            inst *args[] = {self->function->state, old.items[i].content};
            inst *drop = ir_call(self->code, TYPE_VOID, "jibe_rt_drop", 2, args);
            note_part(self, drop, address, within->offsets[i])->flags |= INST_DROPS;
        }
    }
}

void container_append(typer *self, const value *holder, const value *const *columns) {
    program *code = self->code;
    size_t count = container_type_root(holder->held)->count;
    for (size_t i = 0; i < count; i++) {
        if (columns[i]) {
            container_type_learn(self, holder->held, i, columns[i]);
        }
    }
    item_layout item = layout_of(self, holder->held);
    part_list *parts = ARENA_ARRAY(self->memory, part_list, count + 1);
    for (size_t i = 0; i < count; i++) {
        parts[i] =
            columns[i] ? parts_to_store(self, &item.columns[i], columns[i]) : item.columns[i].parts;
    }
    inst *length = container_length(self, holder), *longer = ir_with(code, OP_ADD, length, 1);
    inst *room = count_load(self, holder, offsetof(container, room));
    cursor after = ir_enter_if(code, ir_binary(code, OP_EQUAL, length, room), INST_UNLIKELY);
    container_call(self, "reserve", holder, 1, &longer);
    code->cursor = after;
    item_place address = item_at(self, holder, &item, length);
    for (size_t i = 0; i < count; i++) {
        retain_parts(self, &parts[i]);
        store_parts(self, address, &item.columns[i], &parts[i]);
    }
    header_store(self, holder, offsetof(container, length), longer);
}

void container_swap(typer *self, const value *holder, inst *first, inst *second) {
    item_layout item = layout_of(self, holder->held);
    mark_replaced(self, holder, first);
    mark_replaced(self, holder, second);
    item_place addresses[] = {item_at(self, holder, &item, first),
                              item_at(self, holder, &item, second)};
    for (const column_layout *each = item.columns; each < item.columns + item.count; each++) {
        part_list parts[] = {load_parts(self, addresses[0], each),
                             load_parts(self, addresses[1], each)};
        store_parts(self, addresses[0], each, &parts[1]);
        store_parts(self, addresses[1], each, &parts[0]);
    }
}

bool container_can_take_items(typer *self, const value *holder, const value *source) {
    size_t count = container_type_use(self, source->held)->count;
    bool is_alike = count == container_type_root(holder->held)->count;
    for (size_t i = 0; is_alike && i < count; i++) {
        const value *form = container_type_root(source->held)->columns[i].form;
        if (form) {
            container_type_learn_form(self, holder->held, i, form);
            is_alike = abstract_equal(container_type_root(source->held)->columns[i].form,
                                      container_type_root(holder->held)->columns[i].form);
        }
    }
    container_type_use(self, holder->held);
    return is_alike;
}

/* Plain numbers are copied from a table, so that a long literal costs no more code than a short. */
bool container_fill_from_table(typer *self, const value *holder, const value *list) {
    enum { LEAST_ITEMS = 8 };
    item_layout item = layout_of(self, holder->held);
    if (list->count < LEAST_ITEMS || item.owner_count || !value_is_constant(list)) {
        return false;
    }
    program *code = self->code;
    const column_layout *within = item.columns;
    size_t bytes = list->count * (size_t)item.bytes;
    char *table = arena_allocate(self->memory, bytes + 1, 1);
    for (size_t i = 0; i < list->count; i++) {
        part_list parts = abstract_split(self, within->abstract, list->items[i]);
        for (size_t k = 0; k < parts.count; k++) {
            ir_write_constant(table + (int64_t)i * item.bytes + within->offsets[k],
                              parts.items[k].content);
        }
    }
    container_call(
        self, "fill", holder, 2,
        (inst *[]){ir_bytes(code, table, bytes + 1), ir_index(code, (int64_t)list->count)});
    return true;
}

const value *container_as_stored(typer *self, const value *holder, size_t which,
                                 const value *item) {
    container_type_learn(self, holder->held, which, item);
    const value *abstract = layout_of(self, holder->held).columns[which].abstract;
    part_list parts = abstract_split(self, abstract, item);
    return abstract_assemble(self, abstract, &parts);
}

const value *container_sample(typer *self, const value *holder, size_t which) {
    const column_layout *within = &layout_of(self, holder->held).columns[which];
    if (!within->abstract) {
        raise_here(self, JIBE_ERROR_INTERNAL, "an item was read that nothing has stored");
    }
    return abstract_assemble(self, within->abstract, &within->parts);
}
