/* `raise` and `assert`, and the text of their errors. A kernel builds no strings at run time, but
 * an error can show a few numbers, so the usual ways of putting one in a message are read here. */
#include "jit/specialise/evaluation/evaluation.h"

#include <string.h>

typedef struct message {
    const char *text;
    inst *numbers[SITE_MAX_NUMBERS];
    size_t count;
} message;

static void append_text(typer *self, message *built, const char *piece) {
    built->text = arena_format(self->memory, "%s%s", built->text, piece);
}

static void append_value(typer *self, message *built, const value *shown) {
    if (shown->kind == VALUE_STRING) {
        append_text(self, built, plain_text(self, shown->text));
    } else if (shown->kind == VALUE_SCALAR && shown->real && !shown->imaginary &&
               built->count < SITE_MAX_NUMBERS) {
        append_text(self, built, number_mark(shown->real->type));
        built->numbers[built->count++] = shown->real;
    } else {
        append_text(self, built, "...");
    }
}

static bool is_call_of_str(const expr *node) {
    return node->kind == EXPR_CALL && node->left->kind == EXPR_NAME &&
           node->left->local == NOT_LOCAL && strcmp(node->left->text, "str") == 0 &&
           node->items.count == 1 && node->items.items[0]->kind != EXPR_STARRED &&
           node->items.items[0]->kind != EXPR_KEYWORD;
}

/* The template of `"..." % values` or `"...".format(values)`, or NULL. */
static const expr *template_of(const expr *node) {
    if (node->kind == EXPR_CALL && node->left->kind == EXPR_ATTRIBUTE &&
        strcmp(node->left->text, "format") == 0) {
        node = node->left;
    } else if (node->kind != EXPR_BINARY || node->operation != JIBE_REMAINDER) {
        return NULL;
    }
    return node->left->kind == EXPR_STRING ? node->left : NULL;
}

static bool is_joined_text(const expr *node) {
    return node->kind == EXPR_BINARY && node->operation == JIBE_ADD &&
           (node->left->kind == EXPR_STRING || node->left->kind == EXPR_JOINED ||
            is_call_of_str(node->left) || is_joined_text(node->left));
}

static void append_expression(typer *self, message *built, const expr *node) {
    for (size_t i = 0; node->kind == EXPR_JOINED && i < node->items.count; i++) {
        const expr *piece = node->items.items[i];
        append_value(self, built, evaluate_optional(self, piece->left ? piece->left : piece));
    }
    if (node->kind == EXPR_JOINED) {
        return;
    }
    if (is_joined_text(node)) {
        append_expression(self, built, node->left);
        append_expression(self, built, node->right);
        return;
    }
    node = is_call_of_str(node) ? node->items.items[0] : node;
    append_value(self, built,
                 evaluate_optional(self, template_of(node) ? template_of(node) : node));
}

static void raise_with(typer *self, exception_class raised, const expr_list *reasons) {
    message built = {.text = ""};
    location where = self->activation->origin.where;
    for (size_t i = 0; i < reasons->count; i++) {
        append_text(self, &built, i ? ", " : "");
        append_expression(self, &built, reasons->items[i]);
    }
    self->activation->origin.where = where;
    raise_class(self, raised, built.text, built.count, built.numbers);
}

static const value *builtin_base(const value *class) {
    return class->kind == VALUE_EXCEPTION ? class->items[0] : class;
}

bool find_exception_class(const value *class, exception_class *found) {
    const value *base = builtin_base(class);
    if (base->kind != VALUE_LIBRARY || !exception_named(strrchr(base->text, '.'), found)) {
        return false;
    }
    found->own_name = class == base ? NULL : class->text;
    return true;
}

const value *derive_exception(typer *self, const arguments *args) {
    /* A dotted name could pass for one of the host's classes. */
    const value *name = args->items[0], *base = builtin_base(args->items[1]);
    if (name->kind != VALUE_STRING || strchr(name->text, '.') ||
        !find_exception_class(base, &(exception_class){0})) {
        refuse(self, CLASS_REFUSAL);
    }
    value class = *value_compound(self, VALUE_EXCEPTION, 1, &base);
    class.text = name->text;
    return value_new(self, class);
}

/* A kernel gives an exception only text, which some classes cannot be made from. */
static void check_raisable(typer *self, const char *name, const expr_list *reasons) {
    if (is_listed("BaseExceptionGroup ExceptionGroup UnicodeDecodeError UnicodeEncodeError "
                  "UnicodeTranslateError",
                  name)) {
        refuse(self, "%s needs arguments that a kernel cannot give; raise %s", name,
               after_prefix(name, "Unicode") ? "UnicodeError" : "one of the exceptions");
    }
    if (is_listed("BaseException GeneratorExit KeyboardInterrupt SystemExit", name) &&
        activation_trust(self->activation) == TRUST_NOT_ALL) {
        refuse(self,
               "source that is not trusted may not raise %s, which could end its host; "
               "raise RuntimeError",
               name);
    }
    if (strcmp(name, "SystemExit") == 0 && reasons->count > 0 &&
        reasons->items[0]->kind != EXPR_STRING && reasons->items[0]->kind != EXPR_JOINED &&
        !is_joined_text(reasons->items[0])) {
        refuse(self, "SystemExit takes only a message in a kernel; return the exit status");
    }
}

void run_raise(typer *self, const stmt *statement) {
    const expr *raised = statement->value;
    const value *class = evaluate(self, raised->kind == EXPR_CALL ? raised->left : raised);
    exception_class named;
    if (!find_exception_class(class, &named)) {
        refuse(self,
               "a kernel raises a built-in exception such as ValueError, or a subclass with no "
               "constructor of its own, not %s",
               value_describe(self, class));
    }
    self->activation->origin.where = statement->where;
    expr_list reasons = raised->kind == EXPR_CALL ? raised->items : (expr_list){0};
    check_raisable(self, named.name, &reasons);
    raise_with(self, named, &reasons);
}

static const value **run_assert_arm(typer *self, bool holds, void *context) {
    static const value *nothing[1];
    const stmt *statement = context;
    const expr *message = statement->message;
    self->activation->origin.where = statement->where;
    if (holds) {
        return nothing;
    }
    if (!message) {
        raise_here(self, JIBE_ERROR_ASSERTION, "assertion failed");
    }
    raise_with(self, (exception_class){"AssertionError", JIBE_ERROR_ASSERTION, NULL},
               &(expr_list){&message, 1});
    return NULL;
}

bool run_assert(typer *self, const stmt *statement) {
    inst *holds = evaluate_condition(self, statement->value);
    assigned_list assigned = assigned_by(self, statement->message);
    const value **before = save_locals(self, &assigned);
    bool goes_on = branch(self, holds, 0, run_assert_arm, (void *)statement) != NULL;
    restore_locals(self, &assigned, before);
    return goes_on;
}
