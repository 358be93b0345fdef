/* Global names: what the host, a module's constants and Python's built-ins give them. */
#include "jit/typing/typer.h"

#include <string.h>

/* A name is resolved once, so that it means one thing throughout a compile. */
typedef struct known_global {
    const value *found;
    UT_hash_handle hh;
} known_global;

static inst *host_pointer(typer *self, const void *address) {
    inst *pointer = external_address(self, NULL, address);
    pointer->flags |= address ? INST_ARGUMENT : 0;
    return pointer;
}

static const value *host_array(typer *self, const jibe_array *given) {
    array *made = ARENA_NEW(self->memory, array);
    *made = (array){.dtype = given->dtype,
                    .rank = given->rank,
                    .readonly = ir_bool(self->code, given->flags & JIBE_ARRAY_READONLY),
                    .data = host_pointer(self, given->data),
                    .owner = host_pointer(self, given->owner)};
    if (given->flags & JIBE_ARRAY_FAKE) {
        refuse(self, "a global array must have data, and this one is fake");
    }
    for (int axis = 0; axis < given->rank; axis++) {
        made->shape[axis] = ir_index(self->code, given->shape[axis]);
        made->strides[axis] = ir_index(self->code, given->strides[axis]);
    }
    ARENA_PUSH(self->memory, self->code->arrays, *given);
    array_mark_root(self, made);
    return value_array(self, made);
}

static inst *host_number(typer *self, jibe_dtype type, const jibe_value *given, int half) {
    if (kind_is_float(type)) {
        return ir_real(self->code, type,
                       type == JIBE_F32 ? given->as.c64[half] : given->as.c128[half]);
    }
    int64_t bits = 0;
    memcpy(&bits, &given->as, (size_t)dtype_bytes(type));
    return ir_integer(self->code, type, bits);
}

const value *host_value(typer *self, const jibe_value *given) {
    switch (given->kind) {
    case JIBE_NONE: return &value_none;
    case JIBE_ARRAY: return host_array(self, given->as.array);
    case JIBE_STRING:
        return value_text(self, VALUE_STRING, arena_format(self->memory, "%s", given->as.string));
    case JIBE_DTYPE: return value_dtype(self, given->as.dtype);
    case JIBE_OP: return value_new(self, (value){.kind = VALUE_OP, .op = given->as.op});
    case JIBE_OBJECT:
        refuse(self, "a kernel cannot use a host object of class %s",
               given->as.object.of_class->name);
    case JIBE_TUPLE: {
        const value **items = ARENA_ARRAY(self->memory, const value *, given->count);
        for (size_t i = 0; i < given->count; i++) {
            items[i] = host_value(self, &given->as.tuple.items[i]);
        }
        return value_new(self, (value){.kind = VALUE_TUPLE,
                                       .items = items,
                                       .count = given->count,
                                       .fields = type_of_value(self->memory, given).fields});
    }
    default: {
        jibe_dtype type = kind_part(given->kind);
        return value_complex(
            self, given->kind, host_number(self, type, given, 0),
            kind_sort(given->kind) == SORT_COMPLEX ? host_number(self, type, given, 1) : NULL);
    }
    }
}

static const value *symbol_value(typer *self, const value *name) {
    symbol found = {0};
    must(self, self->host->find_symbol(self->host->context, self->memory, name->unit, name->text,
                                       name->before, &found));
    switch (found.kind) {
    case SYMBOL_VALUE: return host_value(self, &found.value);
    case SYMBOL_LIBRARY: return library_value(self, found.path);
    case SYMBOL_NAMESPACE: return name;
    case SYMBOL_GLOBAL: return binding_value(self, found.unit, found.binding);
    case SYMBOL_INTEGER: return bigint_parse(self, found.path, 10);
    case SYMBOL_TUPLE_CLASS: {
        const value *pair = host_value(self, &found.value);
        const value *instance = pair->items[0], *defaults = pair->items[1];
        const value **items = ARENA_ARRAY(self->memory, const value *, instance->count + 1);
        for (size_t i = 0, required = instance->count - defaults->count; i < instance->count; i++) {
            items[i] = i < required ? &value_unbound : defaults->items[i - required];
        }
        return value_new(self, (value){.kind = VALUE_TUPLE_CLASS,
                                       .items = items,
                                       .count = instance->count,
                                       .fields = instance->fields});
    }
    default: break;
    }
    if (!is_python_builtin(self, name->text)) {
        refuse(self, "the name `%s` is not defined", name->text);
    }
    return library_value(self, arena_format(self->memory, "builtins.%s", name->text));
}

static const value *resolve_name(typer *self, const unit *source, size_t before, const char *name) {
    size_t length = strlen(name) + sizeof(const unit *) + sizeof before;
    char *key = arena_allocate(self->memory, length, 1);
    memcpy(
        mempcpy(mempcpy(key, (const void *)&source, sizeof(const unit *)), &before, sizeof before),
        name, strlen(name));
    known_global *known;
    HASH_FIND(hh, self->globals, key, length, known);
    if (!known) {
        known = ARENA_NEW(self->memory, known_global);
        known->found = symbol_value(self, value_new(self, (value){.kind = VALUE_NAMESPACE,
                                                                  .text = name,
                                                                  .unit = source,
                                                                  .before = before}));
        arena *table_memory = self->memory;
        HASH_ADD_KEYPTR(hh, self->globals, key, length, known);
    }
    return known->found;
}

const value *global_value(typer *self, const char *name) {
    return resolve_name(self, self->frame->origin.unit, self->frame->before, name);
}

const value *namespace_member(typer *self, const value *space, const char *name) {
    return resolve_name(self, space->unit, space->before,
                        arena_format(self->memory, "%s.%s", space->text, name));
}
