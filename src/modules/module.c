#include "src/modules/module.h"

#include "jit/support/error.h"
#include "src/registry/table.h"

#include <string.h>
#include <utlist.h>

typedef struct name_slot {
    jibe_module *module;
    UT_hash_handle hh;
    char name[];
} name_slot;

static jibe_module *modules;
static name_slot *names;

static name_slot *find_slot(const char *name) {
    name_slot *slot = NULL;
    if (name) {
        HASH_FIND_STR(names, name, slot);
    }
    return slot;
}

jibe_module *module_named(const char *name) {
    const name_slot *slot = find_slot(name);
    return slot ? slot->module : NULL;
}

static bool same(const char *left, const char *right) {
    return left && right && strcmp(left, right) == 0;
}

jibe_module *module_shared_by(const jibe_module *root, const char *real_path,
                              const char *import_name) {
    for (jibe_module *each = root->members; each; each = each->next_of_root) {
        if (same(each->origin.real_path, real_path) ||
            same(each->origin.import_name, import_name)) {
            return each;
        }
    }
    for (const name_slot *slot = real_path ? names : NULL; slot; slot = slot->hh.next) {
        if (same(slot->module->origin.real_path, real_path)) {
            return slot->module;
        }
    }
    return NULL;
}

static jibe_op *private_op_named(const jibe_module *module, const char *name) {
    for (size_t i = 0; module && i < module->private_ops.count; i++) {
        if (strcmp(module->private_ops.items[i]->name, name) == 0) {
            return module->private_ops.items[i];
        }
    }
    return NULL;
}

jibe_error *module_find_operator(const jibe_module *nearest, const char *name, jibe_op **op) {
    *op = private_op_named(nearest, name);
    if (*op || op_is_registered(name)) {
        return *op ? NULL : op_intern(name, op);
    }
    for (const jibe_module *each = modules; each; each = each->next) {
        jibe_op *found = private_op_named(each, name);
        if (found && *op) {
            return jibe_error_new(JIBE_ERROR_LOOKUP,
                                  "several operators are called '%s'; give the arguments "
                                  "themselves, and not their types",
                                  name);
        }
        *op = found ? found : *op;
    }
    return *op ? NULL : jibe_error_new(JIBE_ERROR_LOOKUP, "no operator is called '%s'", name);
}

static bool is_in_list(const char *list, const char *name, size_t length) {
    while (list && *list) {
        size_t listed = strcspn(list, ":");
        if (listed == length && memcmp(list, name, length) == 0) {
            return true;
        }
        list += listed + (list[listed] == ':');
    }
    return false;
}

bool module_may_use(const jibe_module *module, const char *name, size_t length) {
    const jibe_module_options *given = &module->origin.root->options;
    return module->options.trusted || is_in_list(given->name, name, length) ||
           is_in_list(given->namespaces, name, length);
}

jibe_error *module_take_name(jibe_module *module) {
    const char *name = module->options.name;
    name_slot *slot = find_slot(name);
    if (!slot) {
        size_t size = strlen(name) + 1;
        slot = memory_allocate(sizeof *slot + size);
        if (!slot) {
            return error_out_of_memory();
        }
        memcpy(slot->name, name, size);
        HASH_ADD_STR(names, name, slot);
        if (!slot->hh.tbl) {
            memory_free(slot);
            return error_out_of_memory();
        }
    }
    slot->module = module;
    return NULL;
}

typedef struct kept_op {
    shared *reference;
    struct kept_op *next;
} kept_op;

jibe_error *module_keep_ops_in(jibe_module *module, const type *held) {
    for (size_t i = 0; i < held->count; i++) {
        TRY(module_keep_ops_in(module, held->items[i]));
    }
    jibe_op *op = held->op;
    if (!op || (op->owner && op->owner->origin.root == module->origin.root)) {
        return NULL;
    }
    kept_op *kept = memory_allocate(sizeof *kept);
    if (!kept) {
        return error_out_of_memory();
    }
    *kept = (kept_op){op_retain(op), module->kept_ops};
    module->kept_ops = kept;
    return NULL;
}

static void destroy(shared *object) {
    jibe_module *module = (jibe_module *)object;
    const jibe_module_options *options = &module->options;
    for (size_t i = 0; i < options->constant_count; i++) {
        jibe_value_release((jibe_value *)&options->constants[i].value);
    }
    for (size_t i = 0; i < options->native_count; i++) {
        const jibe_native *native = &module->natives[i];
        if (native->release) {
            native->release(native->context);
        }
    }
    if (options->release) {
        options->release(options->context);
    }
    for (size_t i = 0; i < module->private_ops.count; i++) {
        table_free(module->private_ops.items[i]);
    }
    for (kept_op *kept = module->kept_ops, *following; kept; kept = following) {
        following = kept->next;
        if (kept->reference) {
            shared_release(kept->reference);
        }
        memory_free(kept);
    }
    if (module->origin.root != module) {
        shared_release(&module->origin.root->shared);
    }
    unit_free(module->unit);
    arena_free(&module->memory);
    memory_free(module);
}

jibe_module *module_new(unit *source, const module_origin *origin) {
    jibe_module *module = memory_zeroed(sizeof *module);
    if (!module) {
        return NULL;
    }
    shared_init(&module->shared, destroy);
    module_hold(module);
    source->owner = module;
    module->unit = source;
    module->origin.standard = origin->standard;
    module->origin.root = origin->root ? origin->root : module;
    if (origin->root) {
        shared_retain(&origin->root->shared);
    }
    module->loaded = true;
    DL_APPEND(modules, module);
    DL_PREPEND2(module->origin.root->members, module, previous_of_root, next_of_root);
    return module;
}

static void unload(jibe_module *module) {
    name_slot *slot = find_slot(module->options.name);
    if (slot && slot->module == module) {
        HASH_DEL(names, slot);
        memory_free(slot);
    }
    for (size_t i = 0; i < module->imports.count; i++) {
        module->imports.items[i].module->importers--;
    }
    module->loaded = false;
    DL_DELETE(modules, module);
    DL_DELETE2(module->origin.root->members, module, previous_of_root, next_of_root);
    event_fire(&module->changed);
    event_fire(&module->unloaded);
    shared_retire(&module->shared);
}

/* Lists, after `first`, the modules without a hold that it leads to, and counts how often each is
 * imported from within that list. */
static void list_suspects(jibe_module *first) {
    jibe_module *last = first;
    first->search = (module_search){.is_suspect = true};
    for (const jibe_module *each = first; each; each = each->search.next) {
        for (size_t i = 0; i < each->imports.count; i++) {
            jibe_module *imported = each->imports.items[i].module;
            if (!imported->holds && !imported->search.is_suspect) {
                imported->search = (module_search){.is_suspect = true};
                last = last->search.next = imported;
            }
            imported->search.suspect_importers++;
        }
    }
}

static void clear_with_imports(jibe_module *needed) {
    needed->search.is_suspect = false;
    needed->search.next_cleared = NULL;
    for (jibe_module *each = needed, *last = needed; each; each = each->search.next_cleared) {
        for (size_t i = 0; i < each->imports.count; i++) {
            jibe_module *imported = each->imports.items[i].module;
            if (imported->search.is_suspect) {
                imported->search.is_suspect = false;
                last = last->search.next_cleared = imported;
            }
        }
    }
}

/* Imports may form cycles, so a module goes if all that import it are going too. */
static void unload_unless_imported(jibe_module *first) {
    list_suspects(first);
    for (jibe_module *each = first; each; each = each->search.next) {
        if (each->search.is_suspect && each->importers > each->search.suspect_importers) {
            clear_with_imports(each);
        }
    }
    for (jibe_module *each = first; each; each = each->search.next) {
        if (each->search.is_suspect) {
            unload(each);
        }
    }
}

void module_hold(jibe_module *module) {
    module->holds++;
    shared_retain(&module->shared);
}

void module_drop_hold(jibe_module *module) {
    if (--module->holds == 0 && module->loaded) {
        unload_unless_imported(module);
    }
}

void module_replace(jibe_module *old, jibe_module *successor) {
    for (jibe_module *importer = modules; old->importers && importer; importer = importer->next) {
        for (size_t i = 0; i < importer->imports.count; i++) {
            if (importer->imports.items[i].module == old) {
                importer->imports.items[i].module = successor;
                old->importers--;
                successor->importers++;
            }
        }
    }
    unload_unless_imported(old);
}
