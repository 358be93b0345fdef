/* The syntax that stands for a call of the library: displays of sets and dicts, comprehensions,
 * f-strings and bytes. */
#include "jit/specialise/boundary/instances.h"
#include "jit/specialise/core/fixed_dict.h"
#include "jit/specialise/evaluation/functions.h"
#include "jit/specialise/evaluation/library/tables.h"
#include "jit/specialise/evaluation/library/text.h"

#include <jibe/container.h>

#include <string.h>

static const value *call_helper(typer *self, const expr *node, const char *name,
                                const arguments *args) {
    self->activation->origin.where = node->where;
    return call_standard(self, name, args);
}

/* Values with the same one fit a container as they are. NULL is like any. */
static const char *sort_of(typer *self, const value *item) {
    if (item->kind == VALUE_NONE || item->kind == VALUE_MAYBE_NONE) {
        return item->count ? sort_of(self, item->items[0]) : NULL;
    }
    if (item->is_list || is_object_of(item, "list")) {
        const value *first = !item->is_list
                                 ? container_type_root(item->items[0]->held)->columns[0].form
                             : item->count ? item->items[0]
                                           : NULL;
        const char *inner = first ? sort_of(self, first) : NULL;
        return arena_format(self->memory, "list %s", inner ? inner : "");
    }
    if (item->array) {
        return arena_format(self->memory, "%d-d %s.", item->array->rank,
                            jibe_dtype_name(item->array->dtype));
    }
    return arena_format(self->memory, "%s.",
                        item->kind == VALUE_STRING ? "str" : value_describe(self, item));
}

static bool can_be_fixed(typer *self, const arguments *pairs) {
    const char *known = "";
    bool are_alike = true;
    for (size_t i = 0; i < pairs->count; i++) {
        const value *key = pairs->items[i]->items[0];
        bool is_new = key->kind == VALUE_STRING && i < JIBE_MAX_FIXED_KEYS;
        for (size_t k = 0; is_new && k < i; k++) {
            is_new = strcmp(key->text, pairs->items[k]->items[0]->text) != 0;
        }
        if (!is_new) {
            return false;
        }
        /* The sort of an empty list is the start of any other list's. */
        const char *own = sort_of(self, pairs->items[i]->items[1]);
        bool says_more = own && after_prefix(own, known);
        are_alike &= !own || says_more || after_prefix(known, own);
        known = says_more ? own : known;
    }
    return !are_alike;
}

const value *dict_display(typer *self, const arguments *pairs) {
    /* A module's constant never changes. */
    container_type *held = self->activation->kernel ? container_type_here(self, "dict", 0) : NULL;
    if (!can_be_fixed(self, pairs) || (held && held->is_in_memory)) {
        return call_standard(self, "_dict_display", pairs);
    }
    const char **keys = ARENA_ARRAY(self->memory, const char *, pairs->count);
    value tuple = *value_compound(self, VALUE_TUPLE, pairs->count, pairs->items);
    for (size_t i = 0; i < pairs->count; i++) {
        keys[i] = pairs->items[i]->items[0]->text;
        const value *item = pairs->items[i]->items[1];
        tuple.items[i] = held ? without_labels(self, item) : item;
    }
    tuple.fields = &(jibe_fields){JIBE_FIXED_DICT, keys};
    value made = *fixed_dict_from_tuple(self, &tuple);
    made.held = held ? container_type_use(self, held) : NULL;
    return check_size(self, value_new(self, made));
}

/* As in Python, a key that comes again keeps its place and takes the later value. */
static void add_pair(typer *self, value_list *pairs, const value *pair) {
    const value *key = pair->items[0];
    bool can_compare = key->kind == VALUE_STRING && pairs->count <= JIBE_MAX_FIXED_KEYS;
    for (size_t i = pairs->count; can_compare && i-- > 0;) {
        const value *earlier = pairs->items[i]->items[0];
        can_compare = earlier->kind == VALUE_STRING;
        if (can_compare && strcmp(earlier->text, key->text) == 0) {
            pairs->items[i] = pair;
            return;
        }
    }
    ARENA_PUSH(self->memory, *pairs, pair);
}

/* From the first `**` of a dict whose keys are not known, it is built as the code runs. */
static const value *evaluate_dict(typer *self, const expr *node) {
    value_list pairs = {0};
    const value *made = NULL;
    for (size_t i = 0; i < node->items.count; i++) {
        const expr *entry = node->items.items[i];
        bool is_starred = entry->kind == EXPR_STARRED;
        const value *given = evaluate(self, is_starred ? entry->left : entry);
        if (is_starred && !is_dict(given)) {
            refuse(self, "`**` takes a dict, not %s", value_describe(self, given));
        }
        if (!made && is_starred && !is_fixed_dict(given)) {
            made = call_helper(self, node, "_dict_display",
                               &(arguments){pairs.items, pairs.count, NULL});
        }
        if (made && is_starred) {
            call_helper(self, entry, "_dict__update", ARGUMENTS(made, given));
        } else if (made) {
            subscript_write(self, made, given->items[0], given->items[1]);
        } else if (!is_starred) {
            add_pair(self, &pairs, given);
        }
        for (size_t k = 0; !made && is_starred && k < given->items[0]->count; k++) {
            const value *pair[] = {given->items[0]->items[k], given->items[1]->items[k]};
            add_pair(self, &pairs, value_compound(self, VALUE_TUPLE, 2, pair));
        }
    }
    self->activation->origin.where = node->where;
    return made ? made : dict_display(self, &(arguments){pairs.items, pairs.count, NULL});
}

static const value *evaluate_comprehension(typer *self, const expr *node, bool collects) {
    static const char *const collectors[] = {
        [JIBE_LIST_COMPREHENSION] = "_list_comprehension",
        [JIBE_SET_COMPREHENSION] = "_set_comprehension",
        [JIBE_DICT_COMPREHENSION] = "_dict_comprehension",
    };
    const char *collector = collectors[node->function->makes];
    const value *source = (collector ? evaluate_iterated : evaluate)(self, node->items.items[0]);
    self->activation->origin.where = node->where;
    const value *function = evaluate_function(self, &(expr){.function = node->function});
    const value *generator = call_value(self, function, ARGUMENTS(source));
    return collector && collects ? call_helper(self, node, collector, ARGUMENTS(generator))
                                 : generator;
}

const value *evaluate_spread(typer *self, const expr *node) {
    if (node->kind != EXPR_COMPREHENSION || node->function->makes != JIBE_LIST_COMPREHENSION) {
        return evaluate_optional(self, node);
    }
    return iterator_as_inferred(self, evaluate_comprehension(self, node, false));
}

static const value *evaluate_bytes(typer *self, const expr *node) {
    const value **bytes = ARENA_ARRAY(self->memory, const value *, node->length + 1);
    for (size_t i = 0; i < node->length; i++) {
        bytes[i] = value_int(self, (unsigned char)node->text[i]);
    }
    const value *all = check_size(self, value_compound(self, VALUE_TUPLE, node->length, bytes));
    return call_helper(self, node, "_bytes_literal", ARGUMENTS(all));
}

/* A later field may change a list that an earlier one shows, so such a field is formatted at once.
 */
static const value *evaluate_field(typer *self, const expr *node, bool is_last_to_call) {
    const value *shown = evaluate_optional(self, node->left);
    const value *parts[] = {shown, value_text(self, VALUE_STRING, node->text),
                            evaluate(self, node->right)};
    const value *field = value_compound(self, VALUE_TUPLE, 3, parts);
    if (is_last_to_call || shown->kind == VALUE_SCALAR || shown->kind == VALUE_STRING) {
        return field;
    }
    const value *empty = value_text(self, VALUE_STRING, "");
    const value *ready[] = {call_helper(self, node, "_format_joined", ARGUMENTS(field)), empty,
                            empty};
    return value_compound(self, VALUE_TUPLE, 3, ready);
}

arguments evaluate_pieces(typer *self, const expr *node) {
    size_t count = node->items.count, quiet = count;
    while (quiet > 0 && !node->items.items[quiet - 1]->calls) {
        quiet--;
    }
    const value **pieces = ARENA_ARRAY(self->memory, const value *, count + 1);
    for (size_t i = 0; i < count; i++) {
        const expr *piece = node->items.items[i];
        pieces[i] = piece->kind == EXPR_FIELD ? evaluate_field(self, piece, i + 1 >= quiet)
                                              : evaluate(self, piece);
    }
    return (arguments){pieces, count, NULL};
}

const value *evaluate_display(typer *self, const expr *node) {
    switch (node->kind) {
    case EXPR_BYTES: return evaluate_bytes(self, node);
    case EXPR_JOINED: {
        arguments pieces = evaluate_pieces(self, node);
        return call_helper(self, node, "_format_joined", &pieces);
    }
    case EXPR_DICT: return evaluate_dict(self, node);
    case EXPR_COMPREHENSION: return evaluate_comprehension(self, node, true);
    default: {
        arguments items = evaluate_items(self, &node->items);
        return call_helper(self, node, "_set_display", &items);
    }
    }
}
