#include "jit/kernel/meaning.h"

#include "jit/support/memory.h"

#include <string.h>

/* Constants can name one another without end, and each use would follow them anew. */
enum { MAX_ALIASES = 32, MAX_SPELLING_DEPTH = 32, MAX_SPELLING_BYTES = 8192 };

const binding *meaning_binding(scoped_expr name) {
    return unit_find(name.builder->made, name.node->text, name.before);
}

scoped_expr meaning_follow(scoped_expr written) {
    for (int i = 0; i < MAX_ALIASES && written.node->kind == EXPR_NAME; i++) {
        const binding *found = meaning_binding(written);
        if (!found || found->kind != BINDING_CONSTANT) {
            break;
        }
        written.node = found->value;
        written.before = found->position;
    }
    return written;
}

static bool has_root(const char *path, const char *root) {
    size_t length = strlen(root);
    return strncmp(path, root, length) == 0 && (path[length] == '\0' || path[length] == '.');
}

static const char *last_part(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot ? dot + 1 : path;
}

/* What a dotted name starts with. `first` is the attribute that is taken from that, if any. */
static scoped_expr root_of(scoped_expr written, const char **first) {
    *first = "";
    for (int i = 0; i < MAX_ALIASES && written.node->kind == EXPR_ATTRIBUTE; i++) {
        *first = written.node->text;
        written = meaning_follow(scoped_part(written, written.node->left));
    }
    return written;
}

rule_set meaning_rules(scoped_expr written) {
    const char *first;
    written = root_of(meaning_follow(written), &first);
    const binding *found = meaning_binding(written);
    const char *path = found ? found->path : written.node->text;
    return path_within_numba(strcmp(path, "jibe") == 0 ? first : path) ? RULES_NUMBA : RULES_NUMPY;
}

known_library meaning_library(scoped_expr written, const char **member) {
    written = meaning_follow(written);
    const expr *whole = written.node;
    written = root_of(written, member);
    *member = "";
    if (written.node->kind != EXPR_NAME) {
        return LIBRARY_UNKNOWN;
    }
    const binding *found = meaning_binding(written);
    if (found && found->kind != BINDING_IMPORT) {
        return LIBRARY_UNKNOWN;
    }

    /* Printed IR, and a function's source cut from its file, name libraries with no import. */
    const char *path = found ? found->path : written.node->text;
    *member = whole->kind == EXPR_ATTRIBUTE ? whole->text : last_part(path);
    if (has_root(path, "jibe") || has_root(path, "numba")) {
        return LIBRARY_JIBE;
    }
    if (has_root(path, "numpy") || (!found && has_root(path, "np"))) {
        return LIBRARY_NUMPY;
    }
    bool builtin = found ? has_root(path, "builtins") : whole->kind == EXPR_NAME;
    return builtin ? LIBRARY_BUILTINS : LIBRARY_UNKNOWN;
}

typedef struct speller {
    char bytes[MAX_SPELLING_BYTES];
    size_t length;
    bool failed;
} speller;

static void put(speller *out, const char *piece) {
    size_t length = strlen(piece);
    out->failed |= length > sizeof out->bytes - out->length;
    if (!out->failed) {
        memcpy(out->bytes + out->length, piece, length);
        out->length += length;
    }
}

static void spell(speller *out, scoped_expr written, int depth);

static void spell_items(speller *out, scoped_expr whole, const char *open, const char *close,
                        int depth) {
    put(out, open);
    for (size_t i = 0; i < whole.node->items.count && !out->failed; i++) {
        spell(out, scoped_part(whole, whole.node->items.items[i]), depth);
        put(out, i + 1 < whole.node->items.count ? "," : "");
    }
    put(out, close);
}

static void spell_slice(speller *out, const expr *slice) {
    const expr *const *parts = slice->items.items;
    out->failed |= parts[0]->kind != EXPR_NONE || parts[1]->kind != EXPR_NONE;
    put(out, ":");
    if (parts[2]->kind != EXPR_NONE) {
        put(out, ":");
        put(out, parts[2]->kind == EXPR_INT ? parts[2]->text : "?");
    }
}

static void spell_subscript(speller *out, scoped_expr written, int depth) {
    scoped_expr index = scoped_part(written, written.node->right);
    spell(out, scoped_part(written, written.node->left), depth);
    if (index.node->kind == EXPR_TUPLE && index.node->items.count > 0) {
        spell_items(out, index, "[", "]", depth);
    } else {
        put(out, "[");
        spell(out, index, depth);
        put(out, "]");
    }
}

static void spell(speller *out, scoped_expr written, int depth) {
    out->failed |= ++depth > MAX_SPELLING_DEPTH;
    if (out->failed) {
        return;
    }
    written = meaning_follow(written);
    const expr *node = written.node;
    const char *member = NULL;
    switch (node->kind) {
    case EXPR_NONE: put(out, "None"); break;
    case EXPR_BOOL: put(out, node->number != 0 ? "True" : "False"); break;
    case EXPR_INT: put(out, node->radix == 10 ? node->text : "?"); break;
    case EXPR_STRING: put(out, node->text); break;
    case EXPR_NAME:
    case EXPR_ATTRIBUTE: {
        known_library library = meaning_library(written, &member);
        out->failed |= library == LIBRARY_UNKNOWN;
        put(out, library != LIBRARY_BUILTINS && strcmp(member, "bool") == 0 ? "bool_" : member);
        break;
    }
    case EXPR_SLICE: spell_slice(out, node); break;
    case EXPR_SUBSCRIPT: spell_subscript(out, written, depth); break;
    case EXPR_KEYWORD:
        put(out, node->text);
        put(out, "=");
        spell(out, scoped_part(written, node->left), depth);
        break;
    case EXPR_CALL:
        spell(out, scoped_part(written, node->left), depth);
        spell_items(out, written, "(", ")", depth);
        break;
    case EXPR_TUPLE:
    case EXPR_LIST:
        spell_items(out, written, "(", node->items.count == 1 ? ",)" : ")", depth);
        break;
    default: out->failed = true; break;
    }
}

/* Writes a type or signature as a string would hold it, with no module names; NULL if the
 * expression is neither. The text counts towards JIBE_MAX_NODES. */
static const char *spelling_of(scoped_expr written) {
    const expr *followed = meaning_follow(written).node;
    if (followed->kind == EXPR_STRING) {
        draft_use_nodes(written.builder, strlen(followed->text));
        return followed->text;
    }
    speller out;
    out.length = 0;
    out.failed = false;
    spell(&out, written, 0);
    draft_use_nodes(written.builder, out.length);
    return out.failed ? NULL : arena_copy_text(written.builder->memory, out.bytes, out.length);
}

typedef struct reading {
    type_reader reader;
    signature read; /* a single type is read as the result */
} reading;

static void read_type(void *context) {
    reading *job = context;
    job->read.result = type_read(&job->reader);
}

static void read_signature(void *context) {
    reading *job = context;
    job->read = type_read_signature(&job->reader);
}

/* False if the spelling is NULL or wrong. */
static bool try_reading(jibe_builder *builder, const char *spelling, dialect spoken,
                        void (*read)(void *context), signature *found) {
    reading job = {.reader = {.memory = builder->memory, .spelling = spelling, .dialect = spoken}};
    jibe_error *error = arena_try(builder->memory, read, &job);
    if (error && jibe_error_get_kind(error) == JIBE_ERROR_MEMORY) {
        arena_throw(builder->memory, error);
    }
    bool is_read = !error;
    jibe_error_free(error);
    draft_use_nodes(builder, job.reader.repeated);
    *found = job.read;
    return is_read;
}

static const type *type_spelled(jibe_builder *builder, const char *spelling, dialect spoken) {
    signature found;
    return try_reading(builder, spelling, spoken, read_type, &found) ? found.result : NULL;
}

const type *meaning_type(scoped_expr written) {
    return type_spelled(written.builder, spelling_of(written), DIALECT_NUMBA);
}

bool meaning_signature(scoped_expr written, signature *read) {
    return try_reading(written.builder, spelling_of(written), DIALECT_NUMBA, read_signature, read);
}

static bool starts_with_word(const char *spelling, const char *word) {
    size_t length = strlen(word);
    return strncmp(spelling, word, length) == 0 &&
           (spelling[length] == '\0' || spelling[length] == '[');
}

pattern meaning_pattern(scoped_expr annotation) {
    static const char *const abstract_types[][2] = {
        {"integer", "int"}, {"floating", "float"}, {"complexfloating", "complex"}};

    const char *spelling = spelling_of(annotation);
    if (!spelling) {
        return (pattern){.kind = PATTERN_ANY};
    }
    if (has_root(spelling, "np") || has_root(spelling, "numpy") || has_root(spelling, "jibe")) {
        spelling += strcspn(spelling, ".") + (strchr(spelling, '.') != NULL);
    }
    if (starts_with_word(spelling, "ndarray") || starts_with_word(spelling, "NDArray")) {
        return (pattern){.kind = PATTERN_ANY_ARRAY};
    }
    for (size_t i = 0; i < COUNT_OF(abstract_types); i++) {
        spelling = strcmp(spelling, abstract_types[i][0]) == 0 ? abstract_types[i][1] : spelling;
    }
    const type *read = type_spelled(annotation.builder, spelling, DIALECT_JIBE);
    read = read ? read : type_spelled(annotation.builder, spelling, DIALECT_NUMBA);
    return read ? pattern_of_type(read) : (pattern){.kind = PATTERN_ANY};
}
