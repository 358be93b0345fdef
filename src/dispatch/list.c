/* Listing targets, operators, overloads and specialisations. */
#include <jibe/inspect.h>

#include "jit/kernel/namespace.h"
#include "src/core/check.h"
#include "src/modules/standard.h"
#include "src/modules/standard_files.h"
#include "src/registry/callback.h"
#include "src/registry/overload.h"
#include "src/registry/table.h"
#include "src/registry/target.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* The items borrow from the registry and the arena, and are copied before the lock is released. */
typedef struct listing {
    arena memory;
    void (*fill)(struct listing *filled);
    struct {
        jibe_value *items;
        size_t count;
    } found;
    jibe_value *result;

    /* What to list. */
    jibe_op *op;
    const char *prefix;
    const jibe_target *target;
    bool inherited;
} listing;

static void fill_and_copy(void *context) {
    listing *list = context;
    list->fill(list);
    jibe_value tuple = jibe_tuple(list->found.items, list->found.count);
    THROW_IF(&list->memory, jibe_value_copy(&tuple, list->result));
}

static jibe_error *make_list(listing list, jibe_value *result) {
    REQUIRE(result);
    list.result = result;
    jibe_error *error = registry_try(&list.memory, fill_and_copy, &list);
    arena_free(&list.memory);
    return error;
}

static void add_string(listing *list, const char *string) {
    ARENA_PUSH(&list->memory, list->found, string ? jibe_string(string) : jibe_none());
}

static void add_row(listing *list, const char *const *strings, uint32_t count) {
    jibe_value *items = ARENA_ARRAY(&list->memory, jibe_value, count);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = jibe_string(strings[i]);
    }
    ARENA_PUSH(&list->memory, list->found, jibe_tuple(items, count));
}

static void fill_targets(listing *list) {
    string_list names = target_names(&list->memory);
    for (size_t i = 0; i < names.count; i++) {
        add_string(list, names.items[i]);
    }
}

jibe_error *jibe_list_targets(jibe_value *names) {
    return make_list((listing){.fill = fill_targets}, names);
}

static bool is_wanted_target(const listing *list, const char *name) {
    int distance = target_distance(list->target, name);
    return distance == 0 || (list->inherited && distance != UNRELATED);
}

static bool is_provided(const listing *list, const jibe_op *op) {
    bool provided = op->standard && is_wanted_target(list, "generic");
    for (const overload *each = op->overloads; each; each = each->next) {
        provided |= !overload_only_declares(each) && is_wanted_target(list, each->target);
    }
    for (const callback *each = op->callbacks; each; each = each->older) {
        provided |= each->kind == CALLBACK_HOST_FUNCTION && is_wanted_target(list, each->target);
    }
    return provided;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const jibe_value *)left)->as.string, ((const jibe_value *)right)->as.string);
}

static void add_if_wanted(listing *list, const char *name, const jibe_op *op) {
    if (strncmp(name, list->prefix, strlen(list->prefix)) == 0 &&
        (list->target ? is_provided(list, op) : op_is_implemented(op))) {
        add_string(list, name);
    }
}

/* An operator is listed under a name other than its own only if the prefix asks for that. */
static void enter_standard_op(listing *list, const char *space, const char *name) {
    const char *qualified = arena_format(&list->memory, "%s::%s", space, name);
    jibe_op *op;
    THROW_IF(&list->memory, op_intern(qualified, &op));
    if (*list->prefix && strcmp(op->name, qualified) != 0) {
        add_if_wanted(list, qualified, op);
    }
}

static void enter_standard_ops(listing *list) {
    for (const standard_file *file = standard_files; file->name; file++) {
        const char *space = namespace_name(namespace_of_path(file->module));
        for (const char *const *name = file->defines; *name; name++) {
            if (**name != '_') {
                enter_standard_op(list, space, *name);
            }
        }
    }
    for (const standard_alias *each = standard_aliases; each->alias; each++) {
        enter_standard_op(list, "numpy", each->alias);
        enter_standard_op(list, "std", each->alias);
    }
}

static void fill_ops(listing *list) {
    enter_standard_ops(list);
    for (const jibe_op *op = op_first(); op; op = op->hh.next) {
        add_if_wanted(list, op->name, op);
    }
    if (list->found.count) {
        qsort(list->found.items, list->found.count, sizeof *list->found.items, compare_names);
    }
}

jibe_error *jibe_list_ops(const char *prefix, jibe_value *names) {
    return make_list((listing){.fill = fill_ops, .prefix = prefix ? prefix : ""}, names);
}

jibe_error *jibe_list_target_ops(const jibe_target *target, bool inherited, jibe_value *names) {
    REQUIRE(target);
    return make_list(
        (listing){.fill = fill_ops, .prefix = "", .target = target, .inherited = inherited}, names);
}

static void fill_overloads(listing *list) {
    THROW_IF(&list->memory, standard_load(list->op));
    for (const callback *each = list->op->callbacks; each; each = each->older) {
        if (each->kind == CALLBACK_HOST_FUNCTION) {
            text label = {0};
            text_puts(&label, "host function ");
            text_name(&label, each->given.label);
            add_row(list, (const char *[]){each->target, arena_take_text(&list->memory, &label)},
                    2);
        }
    }
    for (const overload *each = list->op->overloads; each; each = each->next) {
        if (!overload_only_declares(each)) {
            text description = {0};
            overload_print(&description, each);
            add_row(list,
                    (const char *[]){each->target, arena_take_text(&list->memory, &description)},
                    2);
        }
    }
}

jibe_error *jibe_list_overloads(jibe_op *op, jibe_value *overloads) {
    REQUIRE(op);
    return make_list((listing){.fill = fill_overloads, .op = op}, overloads);
}

static void fill_signatures(listing *list) {
    for (const table_entry *entry = list->op->entries; entry; entry = entry->next) {
        if (entry->role != ENTRY_SHORTCUT &&
            !(entry->route & (ROUTE_OBSERVED | ROUTE_SHAPES_ONLY))) {
            text result = {0};
            type_print(&result, entry->code->compiled->result);
            add_row(list,
                    (const char *[]){entry->code->target->info.name, entry->code->argument_types,
                                     arena_take_text(&list->memory, &result)},
                    3);
        }
    }
}

jibe_error *jibe_list_signatures(jibe_op *op, jibe_value *signatures) {
    REQUIRE(op);
    return make_list((listing){.fill = fill_signatures, .op = op}, signatures);
}

static void fill_description(listing *list) {
    THROW_IF(&list->memory, standard_load(list->op));
    const kernel *definition = overload_definition(list->op);
    text parameters = {0};
    if (definition) {
        overload_print_parameters(&parameters, definition);
    }
    add_string(list, definition ? arena_take_text(&list->memory, &parameters) : NULL);
    add_string(list, definition ? definition->docstring : NULL);
    add_string(list, definition ? definition->options.fixed_target : NULL);
}

jibe_error *jibe_op_describe(jibe_op *op, jibe_value *description) {
    REQUIRE(op);
    return make_list((listing){.fill = fill_description, .op = op}, description);
}
