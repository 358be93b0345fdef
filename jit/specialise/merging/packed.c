/* Abstract values as bytes, which can be keys, and can pass from one program to another. */
#include "jit/specialise/merging/merging.h"

#include <string.h>

/* One walk both packs and unpacks, so the two always agree. */
typedef struct packing {
    byte_list *out; /* NULL while unpacking */
    const char *next;
    typer *self;
    arena *memory;
} packing;

void bytes_append(arena *memory, byte_list *list, const void *bytes, size_t size) {
    if (list->count + size > list->capacity) {
        list->capacity = 2 * (list->count + size) + sizeof(value);
        char *grown = arena_allocate(memory, list->capacity, 1);
        list->items = list->count ? memcpy(grown, list->items, list->count) : grown;
    }
    memcpy(list->items + list->count, bytes, size);
    list->count += size;
}

bool bytes_equal(const byte_list *list, const text *kept) {
    return list->count == kept->length && memcmp(list->items, kept->bytes, list->count) == 0;
}

static void pass_bytes(packing *walk, void *field, size_t size) {
    if (walk->out) {
        bytes_append(walk->memory, walk->out, field, size);
    } else {
        memcpy(field, walk->next, size);
        walk->next += size;
    }
}

/* NOLINTNEXTLINE(bugprone-sizeof-expression): some fields are pointers that identify something */
#define PASS(walk, field) pass_bytes(walk, (void *)&(field), sizeof(field))

static bool pass_flag(packing *walk, bool flag) {
    PASS(walk, flag);
    return flag;
}

static const char *pass_text(packing *walk, const char *string) {
    if (!pass_flag(walk, string)) {
        return NULL;
    }
    if (walk->out && string) {
        bytes_append(walk->memory, walk->out, string, strlen(string) + 1);
        return string;
    }
    string = arena_copy_string(walk->memory, walk->next);
    walk->next += strlen(string) + 1;
    return string;
}

static inst *pass_constant(packing *walk, inst *number) {
    if (!pass_flag(walk, number && ir_is_constant(number) && number->type != TYPE_POINTER)) {
        return NULL;
    }
    jibe_kind type = number ? number->type : JIBE_NONE;
    int64_t integer = number ? number->integer : 0;
    double real = number ? number->real : 0;
    PASS(walk, type);
    kind_is_float(type) ? PASS(walk, real) : PASS(walk, integer);
    if (walk->out) {
        return number;
    }
    program *code = walk->self->code;
    return kind_is_float(type) ? ir_real(code, type, real) : ir_integer(code, type, integer);
}

static const array *pass_array(packing *walk, const array *given) {
    array *made = ARENA_NEW(walk->memory, array);
    *made = given ? *given : *made;
    PASS(walk, made->dtype);
    PASS(walk, made->rank);
    PASS(walk, made->layout);
    PASS(walk, made->may_self_overlap);
    made->readonly = pass_constant(walk, made->readonly);
    for (int axis = 0; axis < made->rank; axis++) {
        made->shape[axis] = pass_constant(walk, made->shape[axis]);
    }
    return made;
}

static const jibe_fields *pass_fields(packing *walk, const jibe_fields *given, size_t count) {
    jibe_fields *made = ARENA_NEW(walk->memory, jibe_fields);
    const char **names = ARENA_ARRAY(walk->memory, const char *, count + 1);
    *made = (jibe_fields){pass_text(walk, given ? given->class_name : NULL), names};
    for (size_t i = 0; i < count; i++) {
        names[i] = pass_text(walk, given ? given->names[i] : NULL);
    }
    return made;
}

static const mp_int *pass_big(packing *walk, const mp_int *given) {
    mp_int *made = ARENA_NEW(walk->memory, mp_int);
    *made = given ? *given : *made;
    PASS(walk, made->sign);
    PASS(walk, made->used);
    made->alloc = made->used;
    made->dp = given ? given->dp : ARENA_ARRAY(walk->memory, mp_digit, (size_t)made->used);
    pass_bytes(walk, made->dp, (size_t)made->used * sizeof(mp_digit));
    return made;
}

static const value *pass_value(packing *walk, const value *given);

/* Unpacking makes a new type variable. */
static container_type *pass_held(packing *walk, container_type *given) {
    container_type *made = given ? container_type_use(walk->self, given) : NULL;
    size_t count = made ? made->count : 0;
    PASS(walk, count);
    if (!made) {
        made = container_type_new(walk->self, count);
        made->is_given = true;
    }
    made->is_passed = true;
    PASS(walk, made->is_in_memory);
    PASS(walk, made->is_constant);
    PASS(walk, made->marks_stores);
    for (size_t i = 0; i < count; i++) {
        const value *form = made->columns[i].form;
        form = pass_flag(walk, form) ? pass_value(walk, form) : NULL;
        made->columns[i].form = given ? made->columns[i].form : form;
    }
    return made;
}

static const value *pass_value(packing *walk, const value *given) {
    value *made = ARENA_NEW(walk->memory, value);
    *made = given ? *given : (value){.low = INT64_MIN, .high = INT64_MAX};
    PASS(walk, made->kind);
    PASS(walk, made->dtype);
    PASS(walk, made->count);
    PASS(walk, made->is_list);
    PASS(walk, made->flags);
    PASS(walk, made->op);
    PASS(walk, made->unit);
    PASS(walk, made->before);
    if (made->kind == VALUE_FUNCTION) { /* A later function may have the same address. */
        uint64_t serial = given ? given->function->serial : 0;
        PASS(walk, serial);
        PASS(walk, made->function);
    }
    made->text = pass_text(walk, made->text);
    made->real = pass_constant(walk, made->real);
    made->imaginary = pass_constant(walk, made->imaginary);
    made->big = pass_flag(walk, made->big) ? pass_big(walk, made->big) : NULL;
    made->array = pass_flag(walk, made->array) ? pass_array(walk, made->array) : NULL;
    made->fields =
        pass_flag(walk, made->fields) ? pass_fields(walk, made->fields, made->count) : NULL;
    made->held = pass_flag(walk, made->held) ? pass_held(walk, made->held) : NULL;
    if (pass_flag(walk, made->variants)) {
        variants *both = ARENA_NEW(walk->memory, variants);
        both->python = pass_value(walk, given ? given->variants->python : NULL);
        both->numpy = pass_value(walk, given ? given->variants->numpy : NULL);
        made->variants = both;
    }
    if (pass_flag(walk, made->items && made->count)) {
        made->items = ARENA_ARRAY(walk->memory, const value *, made->count);
        for (size_t i = 0; i < made->count; i++) {
            made->items[i] = pass_value(walk, given ? given->items[i] : NULL);
        }
    }
    return made;
}

void abstract_pack(typer *self, byte_list *out, const value *abstract) {
    pass_value(&(packing){.out = out, .self = self, .memory = self->memory}, abstract);
}

const value *abstract_unpack(typer *self, const char *bytes) {
    return pass_value(&(packing){.next = bytes, .self = self, .memory = self->memory}, NULL);
}
