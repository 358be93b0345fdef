/* `raise` and `assert`. A message of constant text and a few numbers is a part of its site, so the
 * failure is only a check, and may be in a vectorised loop. Any other is made as a string. */
#include "jit/specialise/core/catch.h"
#include "jit/specialise/evaluation/classes/classes.h"
#include "jit/specialise/evaluation/functions.h"

#include <string.h>

typedef struct message {
    const char *text;
    inst *numbers[SITE_MAX_NUMBERS];
    size_t count;
    bool is_incomplete; /* it needs more than a site can hold */
} message;

static void append_text(typer *self, message *built, const char *piece) {
    built->text = arena_format(self->memory, "%s%s", built->text, piece);
}

static void append_value(typer *self, message *built, const value *shown, bool as_repr) {
    if (shown->kind == VALUE_STRING) {
        text quoted = {0};
        (as_repr ? text_quoted : text_puts)(&quoted, shown->text);
        append_text(self, built, plain_text(self, arena_take_text(self->memory, &quoted)));
    } else if (shown->kind == VALUE_SCALAR && shown->real && !shown->imaginary &&
               kind_sort(shown->dtype) != SORT_BOOL && built->count < SITE_MAX_NUMBERS) {
        const char *mark = number_mark(shown->real->type);
        append_text(
            self, built,
            as_repr && !kind_is_weak(shown->dtype)
                ? arena_format(self->memory, "np.%s(%s)", jibe_dtype_name(shown->dtype), mark)
                : mark);
        built->numbers[built->count++] = shown->real;
    } else {
        built->is_incomplete = true;
    }
}

/* A piece is as _format_joined takes it. */
static void append_piece(typer *self, message *built, const value *piece) {
    if (piece->kind == VALUE_STRING) {
        append_value(self, built, piece, false);
        return;
    }
    const value *format = piece->items[2];
    built->is_incomplete |=
        format->kind != VALUE_STRING || *format->text || *piece->items[1]->text == 'a';
    append_value(self, built, piece->items[0], *piece->items[1]->text == 'r');
}

static const value *piece_of(typer *self, const value *shown, const char *conversion) {
    const value *parts[] = {shown, value_text(self, VALUE_STRING, conversion),
                            value_text(self, VALUE_STRING, "")};
    return value_compound(self, VALUE_TUPLE, 3, parts);
}

static bool is_call_of_str(const expr *node) {
    return node->kind == EXPR_CALL && node->left->kind == EXPR_NAME &&
           node->left->local == NOT_LOCAL && strcmp(node->left->text, "str") == 0 &&
           node->items.count == 1 && node->items.items[0]->kind != EXPR_STARRED &&
           node->items.items[0]->kind != EXPR_KEYWORD;
}

/* An f-string, `str(x)`, or a sum of those and of literals. */
static bool is_joined_text(const expr *node) {
    return node->kind == EXPR_STRING || node->kind == EXPR_JOINED || is_call_of_str(node) ||
           (node->kind == EXPR_BINARY && node->operation == JIBE_ADD &&
            is_joined_text(node->left) && is_joined_text(node->right));
}

static void gather_pieces(typer *self, value_list *pieces, const expr *node) {
    if (node->kind == EXPR_BINARY) {
        gather_pieces(self, pieces, node->left);
        gather_pieces(self, pieces, node->right);
    } else if (node->kind == EXPR_JOINED) {
        arguments own = evaluate_pieces(self, node);
        for (size_t i = 0; i < own.count; i++) {
            ARENA_PUSH(self->memory, *pieces, own.items[i]);
        }
    } else if (node->kind == EXPR_CALL) {
        const value *shown = evaluate_optional(self, node->items.items[0]);
        ARENA_PUSH(self->memory, *pieces, piece_of(self, shown, "s"));
    } else {
        ARENA_PUSH(self->memory, *pieces, evaluate(self, node));
    }
}

/* The pieces of `str(exception)`. */
static value_list pieces_of_arguments(typer *self, const arguments *args, bool shows_repr) {
    value_list pieces = {0};
    if (args->keywords) {
        refuse(self, "an exception takes no keyword arguments in a kernel");
    }
    bool is_tuple = args->count > 1;
    for (size_t i = 0; i < args->count; i++) {
        if (is_tuple) {
            ARENA_PUSH(self->memory, pieces, value_text(self, VALUE_STRING, i ? ", " : "("));
        }
        ARENA_PUSH(self->memory, pieces,
                   piece_of(self, args->items[i], is_tuple || shows_repr ? "r" : "s"));
    }
    if (is_tuple) {
        ARENA_PUSH(self->memory, pieces, value_text(self, VALUE_STRING, ")"));
    }
    return pieces;
}

static bool is_cause_seen(const typer *self, exception_class raised) {
    const except_clause *clause = catching_clause(self, raised);
    return !clause || clause->binds || clause->reraises;
}

static void raise_instance(typer *self, exception_class raised, jibe_op *class,
                           const expr_list *reasons) {
    location where = self->activation->origin.where;
    arguments given = evaluate_items(self, reasons);
    self->activation->origin.where = where;
    const value *made = exception_new(self, class, &given);
    failure failed = failure_of(self, raised, "", 0, NULL);
    failed.args = made;
    if (is_cause_seen(self, raised)) {
        const try_scope *trying = self->trying;
        self->trying = NULL; /* Python makes no text here, so no handler may see that fail. */
        const value *utf8 = call_standard(self, "_error_state_and_text",
                                          ARGUMENTS(exception_state(self, made), made));
        self->trying = trying;
        failure_set_cause(self, &failed, array_stored(self, utf8->array));
    }
    emit_failure(self, NULL, failed);
}

/* Whether its `str` is its `repr`, from which the host can make it again. */
static bool is_plain(const value *given) {
    return given->kind == VALUE_NONE ||
           (given->kind == VALUE_SCALAR && kind_is_weak(given->dtype) && !given->imaginary);
}

static void raise_with(typer *self, exception_class raised, const expr_list *reasons) {
    location where = self->activation->origin.where;
    bool shows_repr = exception_matches(raised, "KeyError");
    value_list pieces = {0};
    const value *args = NULL;
    if (reasons->count == 1 && !shows_repr && is_joined_text(reasons->items[0])) {
        gather_pieces(self, &pieces, reasons->items[0]);
    } else {
        arguments given = evaluate_items(self, reasons);
        if (exception_matches(raised, "SystemExit") && given.count == 1 &&
            !is_plain(given.items[0]) &&
            !is_object_of(string_at_run_time(self, given.items[0]), "str")) {
            refuse(self, "SystemExit takes a message or an int in a kernel; write int(status)");
        }
        pieces = pieces_of_arguments(self, &given, shows_repr);
        args = value_compound(self, VALUE_TUPLE, given.count, given.items);
    }
    self->activation->origin.where = where;
    message built = {.text = ""};
    for (size_t i = 0; i < pieces.count; i++) {
        append_piece(self, &built, pieces.items[i]);
    }
    failure failed = built.is_incomplete
                         ? failure_of(self, raised, "", 0, NULL)
                         : failure_of(self, raised, built.text, built.count, built.numbers);
    site *place = ARENA_NEW(self->memory, site);
    *place = *failed.site;
    place->lists_arguments = args && (args->count > 1 || (args->count && is_plain(args->items[0])));
    failed.site = place;
    bool is_text = args && args->count == 1 && !shows_repr && is_object_of(args->items[0], "str");
    failed.args = is_text ? NULL : args;
    if (built.is_incomplete && is_cause_seen(self, raised)) {
        const value *joined = is_text
                                  ? args->items[0]
                                  : call_standard(self, "_format_joined",
                                                  &(arguments){pieces.items, pieces.count, NULL});
        const value *utf8 = call_standard(self, "_error_text", ARGUMENTS(joined));
        failure_set_cause(self, &failed, array_stored(self, utf8->array));
    }
    emit_failure(self, NULL, failed);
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

const char *exception_id(typer *self, const value *class) {
    exception_class named;
    if (!find_exception_class(class, &named)) {
        refuse(self,
               "expected an exception class with no `__new__` of its own, or a tuple of them, "
               "not %s",
               value_describe(self, class));
    }
    const char *id = named.own_name ? strchr(named.own_name, '\n') + 1 : named.name;
    return plain_text(self, arena_copy_text(self->memory, id, strcspn(id, "\n")));
}

inst *exception_is(typer *self, const value *exception, const value *classes) {
    if (classes->kind != VALUE_TUPLE) {
        return find_exception_class(classes, &(exception_class){0})
                   ? held_error_is(self, object_field(exception, "cause"),
                                   exception_id(self, classes))
                   : ir_bool(self->code, false);
    }
    inst *found = ir_bool(self->code, false);
    for (size_t i = 0; i < classes->count; i++) {
        found =
            ir_binary(self->code, OP_OR, found, exception_is(self, exception, classes->items[i]));
    }
    return found;
}

const value *derive_exception(typer *self, const arguments *args) {
    /* A dotted name could pass for one of the host's classes. */
    const value *name = args->items[0], *base = builtin_base(args->items[1]);
    if (name->kind != VALUE_STRING || strpbrk(name->text, ".\n") ||
        !find_exception_class(base, &(exception_class){0})) {
        refuse(self, CLASS_REFUSAL);
    }
    value class = *value_compound(self, VALUE_EXCEPTION, 1, &base);
    const origin *place = &self->activation->origin;
    class.text = plain_text(
        self, arena_format(self->memory, "%s\n%s at %s:%d%s", name->text, name->text,
                           place->unit->file, place->where.line,
                           base == args->items[1] ? "" : strchr(args->items[1]->text, '\n')));
    return value_new(self, class);
}

static void check_raisable(typer *self, exception_class raised, const expr_list *reasons) {
    const char *name = raised.name;
    if (is_listed("BaseExceptionGroup ExceptionGroup", name)) {
        refuse(self, "%s needs arguments that a kernel cannot give; raise one of the exceptions",
               name);
    }
    /* Python words these from their arguments, which a handler here could not do. */
    if (is_listed("UnicodeDecodeError UnicodeEncodeError UnicodeTranslateError", name) &&
        !self->activation->is_library) {
        const except_clause *clause = catching_clause(self, raised);
        size_t wanted = strcmp(name, "UnicodeTranslateError") == 0 ? 4 : 5;
        if (reasons->count != wanted || (clause && clause->binds)) {
            refuse(self,
                   "%s takes %zu arguments, and a kernel cannot catch it with `as`; raise "
                   "UnicodeError",
                   name, wanted);
        }
    }
    if (is_listed("BaseException GeneratorExit KeyboardInterrupt SystemExit", name) &&
        activation_trust(self->activation) == TRUST_NOT_ALL) {
        refuse(self,
               "source that is not trusted may not raise %s, which could end its host; "
               "raise RuntimeError",
               name);
    }
}

void run_raise(typer *self, const stmt *statement) {
    const expr *raised = statement->value;
    const value *class = evaluate(self, raised->kind == EXPR_CALL ? raised->left : raised);
    self->activation->origin.where = statement->where;
    if (raised->kind != EXPR_CALL && is_object_of(class, "exception")) {
        const value *given = object_field(class, "given");
        emit_failure(self, NULL,
                     (failure){.site = site_here(self, JIBE_ERROR_INTERNAL, NULL),
                               .held = object_field(class, "cause"),
                               .args = given->kind == VALUE_ELLIPSIS ? &value_unbound : given});
        return;
    }
    exception_class named;
    if (!find_exception_class(class, &named)) {
        refuse(self,
               "a kernel raises a built-in exception such as ValueError, or a subclass with no "
               "`__new__` of its own, not %s",
               value_describe(self, class));
    }
    expr_list reasons = raised->kind == EXPR_CALL ? raised->items : (expr_list){0};
    check_raisable(self, named, &reasons);
    if (class->kind == VALUE_EXCEPTION && class->op) {
        raise_instance(self, named, class->op, &reasons);
    } else {
        raise_with(self, named, &reasons);
    }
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
