#include "src/registry/callees.h"

#include "jit/support/error.h"
#include "jit/support/hash.h"

/* Keys can be long, and the function keeps its own, so the table has their hashes. */
typedef struct callee_key {
    const void *setting;
    XXH128_hash_t hash;
} callee_key;

typedef struct publication {
    callee_key key;
    code *function;
    UT_hash_handle hh;
} publication;

static publication *publications;

static publication *look_up(const callee_key *key) {
    publication *found;
    HASH_FIND(hh, publications, key, sizeof *key, found);
    return found;
}

void callees_withdraw(code *function) {
    if (function->publication) {
        HASH_DELETE(hh, publications, function->publication);
        memory_free(function->publication);
        function->publication = NULL;
    }
}

jibe_error *callees_publish(code *function, const void *setting, const void *key, size_t length) {
    if (function->stale) {
        return NULL;
    }
    publication *added = memory_zeroed(sizeof *added);
    if (!added) {
        return error_out_of_memory();
    }
    *added = (publication){.key = {setting, XXH3_128bits(key, length)}, .function = function};
    const publication *older = look_up(&added->key);
    if (older) {
        callees_withdraw(older->function);
    }
    HASH_ADD(hh, publications, key, sizeof added->key, added);
    if (!added->hh.tbl) {
        memory_free(added);
        return error_out_of_memory();
    }
    function->publication = added;
    return NULL;
}

/* One whose last reference has gone is waiting for the lock, to withdraw itself. */
code *callees_find(const void *setting, const void *key, size_t length) {
    const publication *found = look_up(&(callee_key){setting, XXH3_128bits(key, length)});
    atomic_size_t *count = found ? &found->function->shared.references : NULL;
    size_t references = count ? atomic_load(count) : 0;
    while (references && !atomic_compare_exchange_weak(count, &references, references + 1)) {
    }
    return references ? found->function : NULL;
}
