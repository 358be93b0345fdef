#include "src/registry/op.h"

#include "jit/kernel/namespace.h"
#include "src/core/check.h"
#include "src/modules/module.h"
#include "src/modules/standard.h"
#include "src/registry/callback.h"
#include "src/registry/table.h"

#include <assert.h>
#include <string.h>

static_assert(offsetof(jibe_op, name) == 0, "values print an operator by its first member");

static jibe_op *registry;

/* The length of a name without its `.default`. */
static size_t canonical_length(const char *name) {
    static const char suffix[] = ".default";
    size_t length = strlen(name), suffix_length = sizeof suffix - 1;
    bool has_suffix =
        length > suffix_length && memcmp(name + length - suffix_length, suffix, suffix_length) == 0;
    return has_suffix ? length - suffix_length : length;
}

static bool is_well_formed(const char *name) {
    size_t namespace_length = strcspn(name, ":");
    if (namespace_length == 0 || strncmp(name + namespace_length, "::", 2) != 0) {
        return false;
    }
    const char *rest = name + namespace_length + 2;
    size_t length = strcspn(rest, ":.");
    if (length && rest[length] == '.') {
        rest += length + 1;
        length = strcspn(rest, ":.");
    }
    return length && !rest[length];
}

/* Room for the name of any standard operator. */
typedef struct name_buffer {
    char given[128], shortened[128];
} name_buffer;

/* An operator with two names is entered under the short one: `numpy::exp` as `std::exp`. */
static const char *entry_name(const char *name, name_buffer *buffer) {
    size_t length = canonical_length(name);
    if (length >= sizeof buffer->given || !is_well_formed(name)) {
        return name;
    }
    *(char *)mempcpy(buffer->given, name, length) = '\0';
    const char *bare = standard_short_name(buffer->given);
    if (!bare) {
        return buffer->given;
    }
    stpcpy(stpcpy(buffer->shortened, "std::"), bare);
    return buffer->shortened;
}

static jibe_op *find_entry(const char *name) {
    jibe_op *op;
    size_t length = canonical_length(name);
    HASH_FIND(hh, registry, name, length, op);
    return op;
}

jibe_op *op_look_up(const char *name) {
    jibe_op *op = find_entry(name);
    return op ? op : find_entry(entry_name(name, &(name_buffer){0}));
}

jibe_op *op_first(void) {
    return registry;
}

void op_init_private(jibe_op *op, const char *name, jibe_module *owner) {
    op->name = name;
    op->owner = owner;
    atomic_init(&op->table, table_empty());
}

static void free_entry(shared *memory) {
    jibe_op *op = CONTAINER_OF(memory, jibe_op, memory);
    table_free(op);
    memory_free(op);
}

void op_remove_if_unused(jibe_op *op) {
    if (op->owner || op->standard || op->removed || op->handles || op->mention_spans ||
        op->overloads || op->callbacks) {
        return;
    }
    HASH_DEL(registry, op);
    op->removed = true;
    event_fire(&op->changed);
    shared_retire(&op->memory);
}

/* References are released without the lock, so other code may have taken one again by now. */
static void end_mention_span(shared *mentions) {
    jibe_op *op = CONTAINER_OF(mentions, jibe_op, mentions);
    registry_lock();
    op->mention_spans--;
    op_remove_if_unused(op);
    registry_unlock();
}

shared *op_retain(jibe_op *op) {
    if (op->owner) {
        shared_retain(&op->owner->shared);
        return &op->owner->shared;
    }
    if (op->standard) {
        return NULL;
    }
    op->mention_spans += atomic_fetch_add(&op->mentions.references, 1) == 0;
    return &op->mentions;
}

void op_add_handle(jibe_op *op) {
    op->handles++;
}

void op_reveal(jibe_op *op) {
    op->handles += !op->handles;
}

void op_reveal_in(const type *shown) {
    for (size_t i = 0; i < shown->count; i++) {
        op_reveal_in(shown->items[i]);
    }
    if (shown->kind == JIBE_OP) {
        op_reveal(shown->op);
    }
}

jibe_error *op_intern(const char *name, jibe_op **op) {
    name_buffer buffer;
    name = entry_name(name, &buffer);
    *op = find_entry(name);
    if (*op) {
        return NULL;
    }
    if (!is_well_formed(name)) {
        return jibe_error_new(
            JIBE_ERROR_VALUE,
            "'%s' is not an operator name: write namespace::name or namespace::name.overload",
            name);
    }
    size_t length = canonical_length(name);
    jibe_op *made = memory_zeroed(sizeof *made + length + 1);
    if (!made) {
        return error_out_of_memory();
    }
    op_init_private(made, memcpy(made + 1, name, length), NULL);
    made->standard = standard_defines(made->name);
    made->mentions.destroy = end_mention_span;
    shared_init(&made->memory, free_entry);
    HASH_ADD_KEYPTR(hh, registry, made->name, length, made);
    if (!made->hh.tbl) {
        memory_free(made);
        return error_out_of_memory();
    }
    *op = made;
    return NULL;
}

bool op_is_implemented(const jibe_op *op) {
    return op->standard || op->overloads || callback_find(op, CALLBACK_HOST_FUNCTION, NULL);
}

bool op_is_registered(const char *name) {
    name_buffer buffer;
    name = entry_name(name, &buffer);
    const jibe_op *op = find_entry(name);
    return op ? op_is_implemented(op) : standard_defines(name);
}

bool op_is_of_library(const jibe_op *op) {
    return op->owner ? op->owner->origin.standard != NULL
                     : namespace_of_operator(op->name) != NAMESPACE_OTHER;
}

jibe_error *op_watch_lifetime(jibe_op *op, watcher *dependent) {
    if (op->owner ? !op->owner->loaded : op->removed) {
        return jibe_error_new(JIBE_ERROR_LOOKUP, "the module of '%s' has been freed", op->name);
    }
    return op->owner ? watch(dependent, &op->owner->unloaded) : NULL;
}

jibe_error *jibe_op_find(const char *name, jibe_op **op) {
    REQUIRE(name);
    REQUIRE(op);
    registry_lock();
    jibe_error *error = op_intern(name, op);
    if (!error) {
        op_add_handle(*op);
    }
    registry_unlock();
    return error;
}

void jibe_op_release(jibe_op *op) {
    if (op) {
        registry_lock();
        op->handles -= op->handles > 0;
        op_remove_if_unused(op);
        registry_unlock();
        jibe_collect();
    }
}

bool jibe_op_is_registered(const char *name) {
    if (!name) {
        return false;
    }
    registry_lock();
    bool registered = op_is_registered(name);
    registry_unlock();
    return registered;
}

const char *jibe_op_name(const jibe_op *op) {
    return op ? op->name : NULL;
}
