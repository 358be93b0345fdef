#include "src/registry/code.h"

#include "jit/runtime/values/kind.h"
#include "jit/support/error.h"
#include "src/modules/module.h"
#include "src/registry/callees.h"
#include "src/registry/op.h"

typedef struct holding {
    shared *object; /* or NULL, and then `value` is what is held */
    jibe_value value;
    struct holding *next;
} holding;

static void destroy(shared *object) {
    code *freed = (code *)object;
    registry_lock();
    watch_nothing(&freed->inputs);
    callees_withdraw(freed);
    registry_unlock();
    if (freed->compiled) {
        compiled_free(freed->compiled);
    }
    compiled_callable_free(freed->callable);
    while (freed->holdings) {
        holding *held = freed->holdings;
        freed->holdings = held->next;
        if (held->object) {
            shared_release(held->object);
        }
        jibe_value_release(&held->value);
        memory_free(held);
    }
    memory_free(freed->argument_types);
    memory_free(freed);
}

void code_make_stale(code *dropped) {
    dropped->stale = true;
    callees_withdraw(dropped);
    event_fire(&dropped->went_stale);
}

static void on_input_changed(watcher *inputs) {
    code_make_stale(CONTAINER_OF(inputs, code, inputs));
}

code *code_new(void) {
    code *made = memory_zeroed(sizeof *made);
    if (made) {
        shared_init(&made->shared, destroy);
        made->inputs.notify = on_input_changed;
    }
    return made;
}

static jibe_error *add_holding(code *holder, shared *object, jibe_value value) {
    holding *held = memory_allocate(sizeof *held);
    if (!held) {
        jibe_value_release(&value);
        return error_out_of_memory();
    }
    *held = (holding){object, value, holder->holdings};
    holder->holdings = held;
    return NULL;
}

jibe_error *code_hold(code *holder, shared *held) {
    /* Repeats come close together, and one that is missed only costs its few bytes. */
    const holding *recent = holder->holdings;
    for (int i = 0; recent && i < 16; i++, recent = recent->next) {
        if (recent->object == held) {
            return NULL;
        }
    }
    TRY(add_holding(holder, held, jibe_none()));
    shared_retain(held);
    return NULL;
}

jibe_error *code_hold_value(code *holder, jibe_value value) {
    return add_holding(holder, NULL, value);
}

jibe_error *code_use_op(code *user, jibe_op *op) {
    TRY(op_watch_lifetime(op, &user->inputs));
    shared *kept = op_retain(op);
    if (kept) {
        jibe_error *error = code_hold(user, kept);
        shared_release(kept);
        TRY(error);
    }
    return watch(&user->inputs, &op->changed);
}

jibe_error *code_use_ops_in(code *user, const jibe_value *value) {
    for (uint32_t i = 0; kind_has_items(value->kind) && i < value->count; i++) {
        TRY(code_use_ops_in(user, &value->as.tuple.items[i]));
    }
    return value->kind == JIBE_OP ? code_use_op(user, value->as.op) : NULL;
}

jibe_error *code_use_code(code *user, code *used) {
    TRY(code_hold(user, &used->shared));
    if (used->stale) {
        code_make_stale(user);
    }
    return watch(&user->inputs, &used->went_stale);
}
