/* Global names: what the host, a module's constants and Python's built-ins give them. */
#include "jit/specialise/evaluation/classes/classes.h"
#include "jit/specialise/evaluation/evaluation.h"

#include <string.h>

/* A name is resolved once, so that it means one thing throughout a compile. */
typedef struct known_global {
    const value *found;
    UT_hash_handle hh;
} known_global;

static bool is_python_builtin(typer *self, const char *name) {
    return exception_named(arena_format(self->memory, ".%s", name), &(exception_class){0}) ||
           is_listed(
               "NotImplemented abs all any ascii bin bool bytearray bytes callable chr complex "
               "dict divmod enumerate filter float format frozenset getattr hasattr hash hex "
               "issubclass setattr "
               "id input int isinstance iter len list map max min next object oct open ord "
               "pow print range repr reversed round set slice sorted str sum super tuple "
               "type zip",
               name);
}

static const value *symbol_value(typer *self, const value *name) {
    symbol found = {0};
    must(self, self->host->find_symbol(self->host->context, self->memory, name->unit, name->text,
                                       name->before, &found));
    switch (found.kind) {
    case SYMBOL_VALUE: return objects_imported(self, host_value(self, &found.value));
    case SYMBOL_LIBRARY: return library_value(self, found.path);
    case SYMBOL_NAMESPACE: return name;
    case SYMBOL_GLOBAL: return binding_value(self, found.unit, found.binding);
    case SYMBOL_INTEGER: return bigint_parse(self, found.path, 10);
    case SYMBOL_EXCEPTION: {
        const value *pair = host_value(self, &found.value);
        const char *own = pair->items[0]->text, *bases = pair->items[1]->text;
        const value *base = value_text(
            self, VALUE_LIBRARY,
            arena_format(self->memory, "builtins.%.*s", (int)strcspn(bases, "\n"), bases));
        value class = *value_compound(self, VALUE_EXCEPTION, 2, (const value *[]){base, name});
        class.text = arena_format(self->memory, "%s\n%s\n%s", own, own, bases);
        class.op = pair->count > 2 && pair->items[2]->kind == VALUE_OP ? pair->items[2]->op : NULL;
        return value_new(self, class);
    }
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

const value *global_at(typer *self, const unit *source, size_t before, const char *name) {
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
    return global_at(self, self->activation->origin.unit, self->activation->before, name);
}

const value *namespace_member(typer *self, const value *space, const char *name) {
    return global_at(self, space->unit, space->before,
                     arena_format(self->memory, "%s.%s", space->text, name));
}

const value *global_if_any(typer *self, const unit *source, const char *name) {
    symbol found = {0};
    if (source) {
        must(self, self->host->find_symbol(self->host->context, self->memory, source, name,
                                           SIZE_MAX, &found));
    }
    return found.kind != SYMBOL_MISSING || (source && is_python_builtin(self, name))
               ? global_at(self, source, SIZE_MAX, name)
               : NULL;
}
