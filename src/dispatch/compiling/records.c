#include "src/dispatch/compiling/records.h"

#include "src/core/check.h"
#include "src/dispatch/compiling/session.h"
#include "src/modules/module.h"
#include "src/registry/callees.h"
#include "src/registry/target.h"

static bool has_callback(const session *asking) {
    return asking->retarget && asking->retarget->callback.function;
}

static const void *setting_of(const session *asking) {
    return has_callback(asking) ? (const void *)asking->retarget : asking->target;
}

/* Its key holds the addresses of the kernel and the setting, which must not be used again. */
static jibe_error *tie_to_key(const session *asking, code *record, const kernel *source) {
    TRY(code_hold(record, &module_of(source)->shared));
    TRY(watch(&record->inputs, &asking->target->withdrawn));
    return has_callback(asking) ? watch(&record->inputs, &asking->retarget->freed) : NULL;
}

jibe_error *records_new(void *context, const kernel *source, struct callable *made, void **record) {
    const session *asking = context;
    code *added = code_new();
    if (!added) {
        return error_out_of_memory();
    }
    registry_lock();
    jibe_error *error = tie_to_key(asking, added, source);
    error = error ? error : code_hold(asking->code, &added->shared);
    registry_unlock();
    if (!error) {
        added->callable = made;
        *record = added;
    }
    shared_release(&added->shared);
    return error;
}

void records_switch(void *context, void *record) {
    session *asking = context;
    asking->record = record ? record : asking->code;
}

jibe_error *records_use(void *context, void *used) {
    const session *asking = context;
    registry_lock();
    jibe_error *error = code_use_code(asking->record, used);
    registry_unlock();
    return error;
}

jibe_error *records_publish(void *context, void *record, const void *key, size_t length) {
    registry_lock();
    jibe_error *error = callees_publish(record, setting_of(context), key, length);
    registry_unlock();
    return error;
}

jibe_error *records_find(void *context, const void *key, size_t length, struct callable **found) {
    const session *asking = context;
    registry_lock();
    code *known = callees_find(setting_of(asking), key, length);
    registry_unlock();
    if (!known) {
        return NULL;
    }
    jibe_error *error = code_hold(asking->code, &known->shared);
    *found = error ? NULL : known->callable;
    shared_release(&known->shared);
    return error;
}
