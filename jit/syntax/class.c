/* Classes, rewritten as the bindings that jit/kernel/class_names.h describes. */
#include "jit/kernel/class_names.h"
#include "jit/kernel/draft.h"
#include "jit/support/memory.h"
#include "jit/support/name_map.h"
#include "jit/syntax/reader.h"

typedef struct class_draft {
    reader *in;
    const char *name;
    item_list bases, members, attributes;
    item_list counted; /* the members that the next `auto()` has to exceed */
    name_map *bound, *assigned;
    const expr *refusal;
} class_draft;

static void refuse_class(class_draft *draft, const char *message) {
    if (!draft->refusal) {
        draft->refusal = reader_refusal(draft->in, draft->in->current.where, message);
    }
}

/* The last name in `a.b`, `a.b[...]` or `a.b(...)`. Typing's markers are known by that alone. */
static const char *last_name(const expr *node) {
    while (node->kind == EXPR_SUBSCRIPT || node->kind == EXPR_CALL) {
        node = node->left;
    }
    return node->kind == EXPR_NAME || node->kind == EXPR_ATTRIBUTE ? node->text : "";
}

static bool is_named(const expr *node, const char *const *names) {
    while (*names && strcmp(*names, last_name(node)) != 0) {
        names++;
    }
    return *names != NULL;
}

#define IS_NAMED(node, ...) is_named(node, (const char *const[]){__VA_ARGS__, NULL})

/* Inside a class, Python reads `__name` as `_Class__name`. */
static const char *mangled(const class_draft *draft, const char *name) {
    const char *stem = draft->name + strspn(draft->name, "_");
    bool is_private = strncmp(name, "__", 2) == 0 && strcmp(name + strlen(name) - 2, "__") != 0;
    return is_private && *stem ? arena_format(draft->in->builder->memory, "_%s%s", stem, name)
                               : name;
}

static const char *binding_name(const class_draft *draft, const char *member) {
    return arena_format(draft->in->builder->memory, "%s" MEMBER_MARK "%s", draft->name, member);
}

static jibe_expr *string(const class_draft *draft, const char *content) {
    return jibe_expr_string(draft->in->builder, content);
}

static jibe_expr *tuple(const class_draft *draft, item_list items) {
    return jibe_expr_tuple(draft->in->builder, items.items, items.count);
}

static void add_member(class_draft *draft, const char *kind, const char *name) {
    jibe_expr *pair[] = {string(draft, kind), string(draft, name)};
    ARENA_PUSH(&draft->in->memory, draft->members, tuple(draft, (item_list){pair, 2}));
}

static bool add_once(class_draft *draft, name_map **names, const char *name) {
    bool is_new = !name_map_find(*names, name);
    if (is_new) {
        name_map_add(&draft->in->memory, names, name, draft);
    }
    return is_new;
}

static void add_attribute(class_draft *draft, const char *name) {
    if (add_once(draft, &draft->assigned, name)) {
        ARENA_PUSH(&draft->in->memory, draft->attributes, string(draft, name));
    }
}

/* The class's body sees its earlier members by their plain names. */
static void resolve_members(const class_draft *draft, const expr *node) {
    if (!node) {
        return;
    }
    if (node->kind == EXPR_NAME && name_map_find(draft->bound, mangled(draft, node->text))) {
        draft_of(node)->node.text = binding_name(draft, mangled(draft, node->text));
    }
    resolve_members(draft, node->left);
    resolve_members(draft, node->right);
    resolve_members(draft, node->condition);
    for (size_t i = 0; i < node->items.count; i++) {
        resolve_members(draft, node->items.items[i]);
    }
}

/* ---- Methods ---- */

static void survey_block(class_draft *draft, stmt_list block);

/* Mangles private attributes, and notes those that are assigned. */
static void survey(class_draft *draft, const expr *node, bool is_target) {
    if (!node) {
        return;
    }
    if (node->kind == EXPR_ATTRIBUTE) {
        draft_of(node)->node.text = mangled(draft, node->text);
        if ((is_target && node->left->kind == EXPR_NAME) || IS_NAMED(node, "__setattr__")) {
            add_attribute(draft, node->text);
        }
    }
    if (node->kind == EXPR_CALL && IS_NAMED(node->left, "setattr", "__setattr__") &&
        node->items.count >= 2 && node->items.items[node->items.count - 2]->kind == EXPR_STRING) {
        add_attribute(draft, node->items.items[node->items.count - 2]->text);
    }
    if (node->function) {
        survey_block(draft, node->function->body);
    }
    survey(draft, node->left, is_target && node->kind == EXPR_STARRED);
    survey(draft, node->right, false);
    survey(draft, node->condition, false);
    for (size_t i = 0; i < node->items.count; i++) {
        survey(draft, node->items.items[i], is_target);
    }
}

static void survey_block(class_draft *draft, stmt_list block) {
    for (size_t i = 0; i < block.count; i++) {
        const stmt *each = block.items[i];
        survey(draft, each->value, false);
        survey(draft, each->message, false);
        for (size_t k = 0; k < each->targets.count; k++) {
            survey(draft, each->targets.items[k], true);
        }
        survey_block(draft, each->body);
        survey_block(draft, each->otherwise);
    }
}

/* Takes out the decorators that give the member its kind, and leaves those of a kernel. */
static const char *take_kind(item_list *decorators) {
    const char *kind = "def";
    size_t kept = 0;
    for (size_t i = 0; i < decorators->count; i++) {
        jibe_expr *each = decorators->items[i];
        if (IS_NAMED(each, "classmethod", "deleter", "property", "setter", "staticmethod")) {
            kind = strcmp(kind, "def") == 0 ? last_name(each) : "refused";
        } else if (IS_NAMED(each, "jit", "njit", "vectorize")) {
            decorators->items[kept++] = each;
        } else if (!IS_NAMED(each, "abstractmethod", "final", "override")) {
            kind = "refused";
        }
    }
    decorators->count = kept;
    return kind;
}

static void read_method(class_draft *draft, item_list decorators) {
    reader *in = draft->in;
    const char *kind = take_kind(&decorators);
    lexer ahead = in->source;
    token named = in->current;
    for (int skipped = reader_at(in, "async") ? 2 : 1; skipped > 0; skipped--) {
        lexer_next(&ahead, &named);
    }
    if (named.kind != TOKEN_NAME) {
        lexer_fail(&in->source, named.where, "expected the name of a method");
    }
    const char *name = mangled(draft, arena_copy_text(&in->memory, named.start, named.length));
    if (strcmp(kind, "deleter") == 0) {
        reader_skip_clause(in);
        return;
    }
    const char *bound = binding_name(draft, name);
    read_def(in, decorators,
             strcmp(kind, "setter") == 0
                 ? arena_format(&in->memory, "%s" MEMBER_MARK "setter", bound)
                 : bound);
    reader_checked(in, NULL);
    const kernel *method = in->builder->kernels.items[in->builder->kernels.count - 1]->made;
    for (size_t i = 0; i < method->parameters.count; i++) {
        resolve_members(draft, method->parameters.items[i].default_value);
    }
    survey_block(draft, method->body);
    ((kernel *)method)->declares_only = false; /* In a class, `pass` is a body like any other. */
    add_member(draft, kind, name);
    (void)add_once(draft, &draft->bound, name);
}

static bool read_compound(reader *in, void *context) {
    class_draft *draft = context;
    item_list decorators = read_decorators(in);
    if (reader_at(in, "def") || reader_at(in, "async")) {
        read_method(draft, decorators);
        return true;
    }
    static const char *const others[] = {"class", "elif", "else", "except", "finally",
                                         "for",   "if",   "try",  "while",  "with"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (reader_at(in, others[i])) {
            refuse_class(draft, "a class holds only methods, constants and annotations; move this "
                                "to the top level");
            reader_skip_clause(in);
            return true;
        }
    }
    if (decorators.count > 0) {
        reader_unexpected(in, "'def'");
    }
    return false;
}

/* ---- Constants and fields ---- */

/* Gives the names in a target those of their bindings. False if it holds anything else. */
static bool bind_members(class_draft *draft, const expr *target) {
    if (target->kind == EXPR_NAME) {
        const char *name = mangled(draft, target->text);
        add_member(draft, "constant", name);
        (void)add_once(draft, &draft->bound, name);
        draft_of(target)->node.text = binding_name(draft, name);
        if (name[0] != '_') {
            ARENA_PUSH(&draft->in->memory, draft->counted,
                       jibe_expr_name(draft->in->builder, target->text));
        }
        return true;
    }
    bool is_bound = target->kind == EXPR_TUPLE || target->kind == EXPR_LIST;
    for (size_t i = 0; is_bound && i < target->items.count; i++) {
        is_bound = bind_members(draft, target->items.items[i]);
    }
    return is_bound;
}

/* `auto()` is given what its value follows from. */
static jibe_expr *counted_member(class_draft *draft, jibe_expr *value) {
    if (value->kind != EXPR_CALL || value->items.count || !IS_NAMED(value->left, "auto")) {
        return value;
    }
    jibe_expr *earlier = tuple(draft, draft->counted);
    draft->counted = (item_list){0};
    return jibe_expr_call(draft->in->builder, (jibe_expr *)value->left,
                          JIBE_EXPRS(tuple(draft, draft->bases), earlier));
}

/* field = name ":" expression ["=" list] */
static assignment read_field(class_draft *draft) {
    reader *in = draft->in;
    assignment read = {.where = in->current.where};
    const char *name = reader_name(in);
    reader_expect(in, ":");
    const expr *annotation = read_expression(in);
    if (!IS_NAMED(annotation, "ClassVar")) {
        add_member(draft,
                   IS_NAMED(annotation, "InitVar", "KW_ONLY") ? last_name(annotation) : "field",
                   mangled(draft, name));
    }
    if (reader_take(in, "=")) {
        ARENA_PUSH(&in->memory, read.targets,
                   reader_checked(in, jibe_expr_name(reader_builder_at(in, read.where), name)));
        read.value = read_expression_list(in);
    }
    return read;
}

/* member = field | assignment | "pass" | docstring */
static void read_simple(reader *in, void *context) {
    class_draft *draft = context;
    if (reader_take(in, "pass")) {
        return;
    }
    if (reader_at(in, "import") || reader_at(in, "from") || reader_at(in, "del") ||
        reader_at(in, "assert") || reader_at(in, "global") || reader_at(in, "raise")) {
        refuse_class(draft, "a class holds only methods, constants and annotations");
        while (!reader_at_statement_end(in)) {
            reader_advance(in);
        }
        return;
    }
    bool is_field = in->current.kind == TOKEN_NAME && reader_next_is(in, ":");
    assignment read = is_field ? read_field(draft) : read_assignment(in);
    if (!read.value || (!read.targets.count && !read.value->calls)) {
        return;
    }
    resolve_members(draft, read.value);
    read.value = reader_checked(in, counted_member(draft, read.value));
    bool is_plain = read.targets.count && !read.augmented;
    for (size_t i = 0; is_plain && i < read.targets.count; i++) {
        is_plain = bind_members(draft, read.targets.items[i]);
    }
    if (is_plain) {
        define_constants(in, &read);
    } else {
        refuse_class(draft, "a class's body can only assign to names, with `=`");
    }
}

/* ---- The class ---- */

/* bases = ["(" {(expression | name "=" expression) ","} ")"] */
static void read_bases(class_draft *draft) {
    reader *in = draft->in;
    if (reader_take(in, "[")) {
        reader_skip_to_closing(in);
        reader_expect(in, "]");
    }
    if (!reader_take(in, "(")) {
        return;
    }
    while (!reader_at(in, ")")) {
        if (reader_at(in, "*") || reader_at(in, "**") || reader_next_is(in, "=")) {
            refuse_class(draft, "a class takes a base class, but no metaclass or other option");
            reader_skip_to_closing(in);
            break;
        }
        jibe_expr *base = read_expression(in);
        if (!IS_NAMED(base, "ABC", "Generic", "Protocol", "object")) {
            base = base->kind == EXPR_SUBSCRIPT ? (jibe_expr *)base->left : base;
            ARENA_PUSH(&in->memory, draft->bases,
                       IS_NAMED(base, "NamedTuple") ? string(draft, "NamedTuple") : base);
        }
        if (!reader_take(in, ",")) {
            break;
        }
    }
    reader_expect(in, ")");
}

/* class = "class" name ["[" type_parameters "]"] bases block */
void read_class(reader *in, item_list decorators) {
    location where = in->current.where;
    reader_expect(in, "class");
    class_draft draft = {in, .name = reader_name(in)};
    const char *own = binding_name(&draft, "class");
    read_bases(&draft);
    jibe_builder *builder = reader_builder_at(in, where);
    jibe_build_constant(builder, OWN_CLASS_NAME, string(&draft, own));
    read_block(in, &(statement_grammar){read_compound, read_simple, &draft});
    reader_builder_at(in, where);
    if (draft.refusal) {
        jibe_build_constant(builder, draft.name, (jibe_expr *)draft.refusal);
        return;
    }
    item_list kept = {0};
    for (size_t i = 0; i < decorators.count; i++) {
        if (!IS_NAMED(decorators.items[i], "final", "unique")) {
            ARENA_PUSH(&in->memory, kept, decorators.items[i]);
        }
    }
    jibe_expr *parts[] = {string(&draft, draft.name), tuple(&draft, draft.bases),
                          tuple(&draft, kept), tuple(&draft, draft.members),
                          tuple(&draft, draft.attributes)};
    jibe_expr *description = tuple(&draft, (item_list){parts, COUNT_OF(parts)});
    jibe_build_def(builder, own);
    jibe_build_parameter_with(builder, "_", JIBE_POSITIONAL_OR_KEYWORD, NULL, description);
    jibe_build_return(builder, NULL);
    jibe_build_end(builder);
    jibe_build_import(builder, "jibe.user_class", "_jibe_user_class");
    jibe_build_constant(builder, draft.name,
                        jibe_expr_call(builder, jibe_expr_name(builder, "_jibe_user_class"),
                                       JIBE_EXPRS(jibe_expr_name(builder, own))));
}
