#include "src/retarget/retarget.h"

#include "src/core/check.h"
#include "src/registry/op.h"
#include "src/registry/target.h"

typedef struct retarget_answer {
    jibe_op *op, *replacement;
    jibe_retarget *retarget;
    watcher lifetime;
    UT_hash_handle hh;
} retarget_answer;

static void forget(watcher *lifetime) {
    retarget_answer *answer = CONTAINER_OF(lifetime, retarget_answer, lifetime);
    HASH_DEL(answer->retarget->answers, answer);
    memory_free(answer);
}

static retarget_answer *find_answer(const jibe_retarget *retarget, const jibe_op *op) {
    retarget_answer *answer;
    HASH_FIND_PTR(retarget->answers, &op, answer);
    return answer;
}

static jibe_error *watch_answer(retarget_answer *answer) {
    TRY(watch(&answer->lifetime, &answer->retarget->freed));
    TRY(op_watch_lifetime(answer->op, &answer->lifetime));
    TRY(op_watch_lifetime(answer->replacement, &answer->lifetime));
    TRY(watch(&answer->lifetime, &answer->replacement->changed));
    return watch(&answer->lifetime, &answer->op->changed);
}

/* If another thread asked the callback at the same time, the first answer stands. */
static jibe_error *remember(jibe_retarget *retarget, jibe_op *op, jibe_op **replacement) {
    retarget_answer *answer = find_answer(retarget, op);
    if (answer) {
        *replacement = answer->replacement;
        return NULL;
    }
    answer = memory_allocate(sizeof *answer);
    if (!answer) {
        return error_out_of_memory();
    }
    *answer = (retarget_answer){op, *replacement, retarget, .lifetime.notify = forget};
    jibe_error *error = watch_answer(answer);
    if (!error) {
        HASH_ADD_PTR(retarget->answers, op, answer);
        error = answer->hh.tbl ? NULL : error_out_of_memory();
    }
    if (error) {
        watch_nothing(&answer->lifetime);
        memory_free(answer);
    }
    return error;
}

jibe_error *retarget_apply(jibe_retarget *retarget, jibe_op *op, jibe_op **replacement) {
    registry_lock();
    jibe_error *error = counter_prepare(retarget->hits);
    const retarget_answer *known = find_answer(retarget, op);
    *replacement = known ? known->replacement : op;
    retarget->misses += !known;
    bool asks = !known && retarget->callback.function && !op_is_of_library(op);
    if (asks) {
        op_reveal(op);
    }
    registry_unlock();
    TRY(error);
    if (known) {
        counter_increment(retarget->hits);
        return NULL;
    }
    if (asks) {
        TRY(retarget->callback.function(retarget->callback.context, op, replacement));
        if (!*replacement) {
            return jibe_error_new(JIBE_ERROR_TARGET, "the retarget callback gave NULL for '%s'",
                                  op->name);
        }
    }
    registry_lock();
    error = remember(retarget, op, replacement);
    registry_unlock();
    return error;
}

static void destroy(shared *object) {
    jibe_retarget *retarget = (jibe_retarget *)object;
    registry_lock();
    counter_free(retarget->hits);
    registry_unlock();
    if (retarget->callback.release) {
        retarget->callback.release(retarget->callback.context);
    }
    memory_free(retarget);
}

jibe_error *jibe_retarget_new(jibe_target *target, const jibe_retarget_callback *callback,
                              jibe_retarget **retarget) {
    REQUIRE(target);
    REQUIRE(retarget);
    jibe_retarget *made = memory_zeroed(sizeof *made);
    if (!made) {
        return error_out_of_memory();
    }
    shared_init(&made->shared, destroy);
    made->target = target;
    registry_lock();
    jibe_error *error = counter_new(&made->hits);
    registry_unlock();
    if (error) {
        memory_free(made);
        return error;
    }
    if (callback) {
        made->callback = *callback;
    }
    *retarget = made;
    return NULL;
}

void jibe_retarget_free(jibe_retarget *retarget) {
    if (retarget && retarget != &retarget->target->default_retarget) {
        registry_lock();
        event_fire(&retarget->freed);
        shared_retire(&retarget->shared);
        registry_unlock();
        jibe_collect();
    }
}

jibe_retarget *jibe_default_retarget(jibe_target *target) {
    return target ? &target->default_retarget : NULL;
}

jibe_target *jibe_retarget_target(const jibe_retarget *retarget) {
    return retarget ? retarget->target : NULL;
}

jibe_retarget_stats jibe_retarget_get_stats(const jibe_retarget *retarget) {
    jibe_retarget_stats stats = {0};
    if (retarget) {
        registry_lock();
        stats = (jibe_retarget_stats){counter_sum(retarget->hits), retarget->misses,
                                      HASH_COUNT(retarget->answers)};
        registry_unlock();
    }
    return stats;
}
