/* `jibe targets` and `jibe ops`. */
#include "cli.h"

#include <stdio.h>
#include <stdlib.h>

enum { NAME_COLUMN_WIDTH = 20 };

static const char *string_at(const jibe_value *tuple, size_t index) {
    const jibe_value *item = &tuple->as.tuple.items[index];
    return item->kind == JIBE_STRING ? item->as.string : "";
}

static void print_target(const jibe_target_info *info, int indent, bool is_default) {
    printf("%*s%-*s ", indent, "", NAME_COLUMN_WIDTH - indent, info->name);
    if (!info->parent) {
        puts("abstract");
        return;
    }
    printf("%s, ", info->cpu);
    if (info->vector_bits) {
        printf("%d-bit vectors", info->vector_bits);
    } else {
        printf("no vectors");
    }
    for (size_t i = 0; i < info->option_count; i++) {
        printf(", ");
        print_name(info->options[i].name);
        printf("=");
        print_name(info->options[i].value);
    }
    printf("%s%s\n", info->runs_here ? "" : " (does not run on this machine)",
           is_default ? " (default)" : "");
}

static void print_children(jibe_target *const *targets, size_t count, const jibe_target *parent,
                           int indent) {
    for (size_t i = 0; i < count; i++) {
        const jibe_target_info *info = jibe_target_get_info(targets[i]);
        if (info && info->parent == parent) {
            print_target(info, indent, targets[i] == jibe_current_target(NULL));
            print_children(targets, count, targets[i], indent + 2);
        }
    }
}

/* One plugin that fails to load does not hide the other targets. */
jibe_error *command_targets(session *loaded) {
    (void)loaded;
    jibe_value names;
    JIBE_TRY(jibe_list_targets(&names));
    jibe_target **targets = (jibe_target **)calloc(names.count, sizeof *targets);
    jibe_error *error = targets ? NULL : out_of_memory();
    if (targets) {
        for (size_t i = 0; i < names.count; i++) {
            error = first_error(error, jibe_target_find(string_at(&names, i), &targets[i]));
        }
        print_children(targets, names.count, NULL, 0);
    }
    free((void *)targets);
    jibe_value_release(&names);
    return error;
}

static jibe_error *print_op(jibe_op *op) {
    jibe_value description, overloads;
    JIBE_TRY(jibe_op_describe(op, &description));
    const char *fixed_target = string_at(&description, 2);
    print_name(jibe_op_name(op));
    printf("%s%s", string_at(&description, 0), *fixed_target ? ", fixed to " : "");
    print_name(fixed_target);
    printf("\n");
    jibe_value_release(&description);
    JIBE_TRY(jibe_list_overloads(op, &overloads));
    for (size_t i = 0; i < overloads.count; i++) {
        const jibe_value *overload = &overloads.as.tuple.items[i];
        printf("    %-12s %s\n", string_at(overload, 0), string_at(overload, 1));
    }
    jibe_value_release(&overloads);
    return NULL;
}

static jibe_error *list_ops(session *loaded) {
    jibe_value names;
    if (loaded->module) {
        JIBE_TRY(jibe_module_list(loaded->module, &names));
    } else if (loaded->asked->options[OPTION_TARGET].count) {
        JIBE_TRY(jibe_list_target_ops(jibe_current_target(NULL), false, &names));
    } else {
        JIBE_TRY(jibe_list_ops(NULL, &names));
    }
    jibe_error *error = NULL;
    for (size_t i = 0; !error && i < names.count; i++) {
        jibe_op *op;
        error = loaded->module ? jibe_module_find(loaded->module, string_at(&names, i), &op)
                               : jibe_op_find(string_at(&names, i), &op);
        error = error ? error : print_op(op);
    }
    jibe_value_release(&names);
    return error;
}

jibe_error *command_ops(session *loaded) {
    return session_for_each_target(loaded, list_ops);
}
