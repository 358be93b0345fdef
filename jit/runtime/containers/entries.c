#include "jit/runtime/containers/entries.h"

#include "jit/runtime/containers/hash.h"
#include "jit/runtime/containers/scalars.h"
#include "jit/runtime/containers/table.h"
#include "jit/runtime/values/string.h"
#include "jit/runtime/values/string_view.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <string.h>

/* A deque's counters. Its `length` is the size of its ring, zero or a power of two. */
enum { DEQUE_HEAD, DEQUE_COUNT, DEQUE_BOUND };
enum { LEAST_RING = 8 };

static jibe_container_class class_of(const container *holder) {
    return holder->type->class;
}

int entries_own_words(jibe_container_class class) {
    return class_is_hashed(class);
}

int64_t entries_length(const container *holder) {
    switch (class_of(holder)) {
    case JIBE_CONTAINER_LIST: return holder->length;
    case JIBE_CONTAINER_DEQUE: return holder->counters[DEQUE_COUNT];
    default: return table_length(holder);
    }
}

static int64_t position_of(const container *holder, int64_t index) {
    return class_of(holder) == JIBE_CONTAINER_DEQUE
               ? (holder->counters[DEQUE_HEAD] + index) & (holder->length - 1)
               : index;
}

int64_t entries_next(const container *holder, int64_t *cursor) {
    if (class_is_hashed(class_of(holder))) {
        return table_next(holder, cursor);
    }
    return *cursor < entries_length(holder) ? position_of(holder, (*cursor)++) : -1;
}

int64_t entries_bound(const container *holder) {
    return class_of(holder) == JIBE_CONTAINER_DEQUE ? holder->counters[DEQUE_BOUND] - 1 : -1;
}

void entries_set_bound(container *holder, int64_t bound) {
    if (class_of(holder) == JIBE_CONTAINER_DEQUE) {
        holder->counters[DEQUE_BOUND] = bound + 1;
    }
}

/* ---- Keys ---- */

static jibe_error *hash_string(const jibe_value *string, int64_t *hash) {
    string_units units;
    TRY(jibe_rt_open_string(string, false, &units));
    *hash = string_hash(
        &(string_view){units.data, units.bytes >> units.shift, (int32_t)units.shift, false});
    buffer_release(units.owner);
    return NULL;
}

static jibe_error *hash_of(const jibe_value *key, int64_t *hash) {
    *hash = HASH_OF_NONE; /* What cannot be a key equals none, whatever its hash. */
    if (kind_is_scalar(key->kind)) {
        wide_number number = number_widen(key);
        long double size = number.real < 0 ? -number.real : number.real;
        *hash = kind_weak(key->kind) <= JIBE_PY_INT
                    ? hash_integer((uint64_t)size, number.real < 0)
                    : jibe_rt_hash_number((double)number.real, (double)number.imaginary, true);
    } else if (kind_is_string(key->kind)) {
        return hash_string(key, hash);
    } else if (key->kind == JIBE_ARRAY && (key->as.array->flags & JIBE_ARRAY_BYTES)) {
        *hash = string_hash(&(string_view){key->as.array->data, key->as.array->shape[0], 0, true});
    } else if (key->kind == JIBE_TUPLE) {
        uint64_t so_far = HASH_TUPLE_START;
        for (uint32_t i = 0; i < key->count; i++) {
            TRY(hash_of(&key->as.tuple.items[i], hash));
            so_far = hash_tuple_add(so_far, *hash);
        }
        *hash = hash_tuple_finish(so_far, key->count);
    }
    return NULL;
}

static bool holds_instance(const jibe_value *key) {
    bool found = instance_class(key) != NULL;
    for (uint32_t i = 0; !found && key->kind == JIBE_TUPLE && i < key->count; i++) {
        found = holds_instance(&key->as.tuple.items[i]);
    }
    return found;
}

/* Only compiled code knows an instance's hash, so here such a key is compared with every other. */
static int64_t find_key(const container *table, const jibe_value *key, int64_t hash) {
    const stored_type *type = table->type;
    jibe_value values[item_value_count(type)];
    int64_t position;
    bool tries_all = holds_instance(key);
    for (int64_t probe = tries_all ? 0 : -1;
         (position = tries_all ? table_next(table, &probe)
                               : table_next_match(table, hash, &probe)) >= 0;) {
        item_read(type, item_place(table, position), values);
        if (keys_equal(&values[0], key)) {
            break;
        }
    }
    return position;
}

jibe_error *entries_find(const container *holder, const jibe_value *key, int64_t *position) {
    if (class_is_hashed(class_of(holder))) {
        int64_t hash;
        TRY(hash_of(key, &hash));
        *position = find_key(holder, key, hash);
        return NULL;
    }
    long double index = number_widen(key).real, length = (long double)entries_length(holder);
    index += index < 0 ? length : 0;
    *position = index >= 0 && index < length ? position_of(holder, (int64_t)index) : -1;
    return NULL;
}

/* ---- Changes ---- */

/* The words of room for one item, which align any part. */
static size_t item_words(const container *holder) {
    return (size_t)holder->item_bytes / sizeof(int64_t) + 1;
}

static void swap_bytes(void *left, void *right, size_t count) {
    for (char *first = left, *second = right; count--; first++, second++) {
        char kept = *first;
        *first = *second;
        *second = kept;
    }
}

/* The old item is released last, when a finaliser would find the container whole. */
static void put_over(container *holder, int64_t position, char *item) {
    size_t own_bytes = (size_t)entries_own_words(class_of(holder)) * sizeof(int64_t);
    swap_bytes(item_place(holder, position), item, (size_t)holder->item_bytes - own_bytes);
    item_drop(holder->type, item);
}

jibe_error *entries_replace(container *holder, int64_t position, const jibe_value *values) {
    int64_t room[item_words(holder)];
    char *item = memset(room, 0, sizeof room);
    TRY(item_write(holder->type, values, item, NULL));
    put_over(holder, position, item);
    return NULL;
}

/* The key is hashed as it is stored, since that may have rounded it. */
static jibe_error *add_entry(container *table, const jibe_value *values, string_pool *pool) {
    const stored_type *type = table->type;
    int64_t room[item_words(table)];
    char *item = memset(room, 0, sizeof room);
    jibe_value stored[item_value_count(type)];
    TRY(item_write(type, values, item, pool));
    item_read(type, item, stored);
    int64_t hash;
    jibe_error *error = hash_of(&stored[0], &hash);
    int64_t position = error ? -1 : find_key(table, &stored[0], hash);
    if (position >= 0) {
        put_over(table, position, item);
        return NULL;
    }
    error = error ? error : jibe_rt_container_reserve(NULL, 0, table, table->length + 1);
    if (error) {
        item_drop(type, item);
        return error;
    }
    memcpy(item + table->item_bytes - sizeof hash, &hash, sizeof hash);
    memcpy(item_place(table, table->length++), item, (size_t)table->item_bytes);
    return jibe_rt_container_link(NULL, 0, table, type->class == JIBE_CONTAINER_SET);
}

jibe_error *entries_add(container *holder, const jibe_value *values, string_pool *pool) {
    if (class_is_hashed(class_of(holder))) {
        return add_entry(holder, values, pool);
    }
    if (class_of(holder) == JIBE_CONTAINER_DEQUE) {
        return entries_splice(holder, entries_length(holder), 0, values, 1);
    }
    if (holder->length == holder->room) {
        TRY(jibe_rt_container_reserve(NULL, 0, holder, holder->length + 1));
    }
    char *item = memset(item_place(holder, holder->length), 0, (size_t)holder->item_bytes);
    TRY(item_write(holder->type, values, item, pool));
    holder->length++;
    return NULL;
}

jibe_error *entries_reserve(container *holder, int64_t more) {
    return class_of(holder) == JIBE_CONTAINER_LIST
               ? jibe_rt_container_reserve(NULL, 0, holder, holder->length + more)
               : NULL;
}

static void drop_first(container *deque) {
    char *first = item_place(deque, deque->counters[DEQUE_HEAD]);
    deque->counters[DEQUE_HEAD] = position_of(deque, 1);
    deque->counters[DEQUE_COUNT]--;
    item_drop(deque->type, first);
    memset(first, 0, (size_t)deque->item_bytes);
}

static void reverse_items(container *holder, int64_t start, int64_t stop) {
    for (stop--; start < stop; start++, stop--) {
        swap_bytes(item_place(holder, start), item_place(holder, stop), (size_t)holder->item_bytes);
    }
}

/* Leaves items of zeros, as jibe_rt_container_splice does. At the ends nothing has to move. */
static jibe_error *splice_ring(container *deque, int64_t start, int64_t removed, int64_t inserted) {
    int64_t *head = &deque->counters[DEQUE_HEAD], *count = &deque->counters[DEQUE_COUNT];
    int64_t wanted = *count - removed + inserted, size = deque->length ? deque->length : LEAST_RING;
    if (wanted <= deque->length && (start == 0 || start == *count)) {
        for (; removed; removed--) {
            drop_first(deque);
        }
        *head = start == 0 && deque->length ? position_of(deque, -inserted) : *head;
        *count = wanted;
        return NULL;
    }
    while (size < wanted) {
        size *= 2;
    }
    TRY(jibe_rt_container_reserve(NULL, 0, deque, size));
    if (*head) {
        reverse_items(deque, 0, *head);
        reverse_items(deque, *head, deque->length);
        reverse_items(deque, 0, deque->length);
        *head = 0;
    }
    deque->length = *count;
    TRY(jibe_rt_container_splice(NULL, 0, deque, start, removed, inserted)); /* It has room. */
    *count = wanted;
    return jibe_rt_container_splice(NULL, 0, deque, wanted, 0, size - wanted);
}

jibe_error *entries_splice(container *holder, int64_t start, int64_t removed,
                           const jibe_value *items, int64_t count) {
    size_t bytes = (size_t)holder->item_bytes;
    char *written = memory_zeroed((size_t)count * bytes + 1);
    jibe_error *error = written ? NULL : error_out_of_memory();
    string_pool pool = {0};
    for (int64_t i = 0; !error && i < count; i++) {
        error = item_write(holder->type, &items[i], written + (size_t)i * bytes,
                           count > 1 ? &pool : NULL);
    }
    buffer_release(pool.block);
    if (!error) {
        error = class_of(holder) == JIBE_CONTAINER_DEQUE
                    ? splice_ring(holder, start, removed, count)
                    : jibe_rt_container_splice(NULL, 0, holder, start, removed, count);
    }
    for (int64_t i = 0; written && i < count; i++) {
        if (error) {
            item_drop(holder->type, written + (size_t)i * bytes);
        } else {
            memcpy(item_place(holder, position_of(holder, start + i)), written + (size_t)i * bytes,
                   bytes);
        }
    }
    memory_free(written);
    while (entries_bound(holder) >= 0 && entries_length(holder) > entries_bound(holder)) {
        drop_first(holder);
    }
    return error;
}

jibe_error *entries_remove(container *holder, int64_t position) {
    switch (class_of(holder)) {
    case JIBE_CONTAINER_LIST: return jibe_rt_container_splice(NULL, 0, holder, position, 1, 0);
    case JIBE_CONTAINER_DEQUE:
        return splice_ring(holder, (position - holder->counters[DEQUE_HEAD]) & (holder->length - 1),
                           1, 0);
    default: return jibe_rt_container_unlink(NULL, 0, holder, position);
    }
}

/* None of these needs memory, so none fails. */
void entries_clear(container *holder) {
    switch (class_of(holder)) {
    case JIBE_CONTAINER_LIST:
        jibe_error_free(jibe_rt_container_splice(NULL, 0, holder, 0, holder->length, 0));
        break;
    case JIBE_CONTAINER_DEQUE:
        jibe_error_free(splice_ring(holder, 0, entries_length(holder), 0));
        break;
    default: jibe_error_free(jibe_rt_container_unlink_all(NULL, 0, holder));
    }
}

bool entries_was_replaced(const container *holder, int64_t position) {
    bool has_turned = class_of(holder) == JIBE_CONTAINER_DEQUE && holder->counters[DEQUE_HEAD];
    return has_turned || position < 0 || position >= holder->tracked || holder->replaced[position];
}

jibe_error *entries_exchange(container *left, container *right) {
    /* Items that follow the header cannot change hands. */
    container *both[] = {left, right};
    for (int side = 0; side < 2; side++) {
        container *each = both[side];
        bool is_inline = each->counted.data == (char *)(each + 1);
        TRY(jibe_rt_container_reserve(NULL, 0, each, each->room + is_inline));
    }
    swap_bytes((void *)&left->counted.data, (void *)&right->counted.data, sizeof(char *));
    swap_bytes(&left->length, &right->length,
               offsetof(container, type) - offsetof(container, length));
    left->type = atomic_exchange(&right->type, left->type);
    return NULL;
}
