/* Long tuples of constants. Indexing one reads a table, which costs the same for any length. */
#include "jit/specialise/evaluation/evaluation.h"

/* The items are taken apart, and each part has a column. */
typedef struct constant_table {
    const value **items;
    const value *abstract; /* of an item; NULL if there can be no table */
    bool is_uniform;
    const array **columns;
    UT_hash_handle hh;
} constant_table;

static const array *make_column(typer *self, const part_list *rows, size_t count, size_t position) {
    program *code = self->code;
    jibe_dtype type = rows[0].items[position].type;
    size_t size = (size_t)dtype_bytes(type);
    char *bytes = arena_allocate(self->memory, count, size);
    for (size_t i = 0; i < count; i++) {
        ir_write_constant(bytes + i * size, rows[i].items[position].content);
    }
    array *content = array_copy(self, &(array){.dtype = type,
                                               .rank = 1,
                                               .shape = {ir_index(code, (int64_t)count)},
                                               .readonly = ir_bool(code, true),
                                               .data = ir_bytes(code, bytes, count * size)});
    content->data->flags |= INST_FRESH;
    array_set_strides(self, content, LAYOUT_C);
    array_mark_root(self, content);
    return content;
}

/* An item that its merged type cannot hold would raise here, and not only when it is read. */
static void fill_table(typer *self, constant_table *table, const value *tuple) {
    const value *abstract = abstract_of_all(self, tuple->count, tuple->items, UINT32_MAX);
    if (abstract->kind == VALUE_CONFLICT) {
        return;
    }
    cursor saved = self->code->cursor;
    block *scratch = ARENA_NEW(self->memory, block);
    self->code->cursor = (cursor){scratch, NULL};
    part_list *rows = ARENA_ARRAY(self->memory, part_list, tuple->count);
    const type *first = value_type(self, tuple->items[0]);
    table->is_uniform = true;
    for (size_t i = 0; i < tuple->count; i++) {
        rows[i] = abstract_split(self, abstract, tuple->items[i]);
        table->is_uniform &= value_type(self, tuple->items[i]) == first;
    }
    self->code->cursor = saved;
    if (scratch->first) {
        return;
    }
    table->abstract = abstract;
    table->columns = ARENA_ARRAY(self->memory, const array *, rows[0].count + 1);
    for (size_t i = 0; i < rows[0].count; i++) {
        table->columns[i] = make_column(self, rows, tuple->count, i);
    }
}

/* A constant of a file is evaluated once, so its items' address tells it from others. */
static const constant_table *table_of(typer *self, const value *tuple) {
    constant_table *table;
    HASH_FIND_PTR(self->tables, (const void *)&tuple->items, table);
    if (!table) {
        table = ARENA_NEW(self->memory, constant_table);
        table->items = tuple->items;
        arena *table_memory = self->memory;
        HASH_ADD_PTR(self->tables, items, table);
        if (value_is_constant(tuple)) {
            fill_table(self, table, tuple);
        }
    }
    return table;
}

bool table_is_uniform(typer *self, const value *tuple) {
    const constant_table *table = table_of(self, tuple);
    return table->abstract && table->is_uniform;
}

const value *table_item(typer *self, const value *tuple, inst *position) {
    const constant_table *table = table_of(self, tuple);
    if (!table->abstract) {
        return NULL;
    }
    part_list parts = abstract_split(self, table->abstract, NULL);
    for (size_t i = 0; i < parts.count; i++) {
        inst *number = array_load(self, table->columns[i], &position)->real;
        number->argument = self->is_rolling ? TUPLE_ITEM_ARGUMENT : 0;
        parts.items[i].content = number;
    }
    return abstract_assemble(self, table->abstract, &parts);
}
