/* Failures inside a `try`. One that a clause catches is an `if` and a jump, as a `break` is, so the
 * passes need know nothing of it. An error is made only for a clause that looks at it. One that a
 * call returns is *held* by a buffer, which is freed as an array's is, and is tested at run time.
 */
#include "jit/specialise/core/catch.h"

#include <string.h>

/* The cursor may be elsewhere for a while: in a trial, or at the mark of an earlier lazy array. */
static bool holds_cursor(const typer *self, const try_scope *scope) {
    const inst *owner = self->code->cursor.block->owner, *body = scope->clauses[0].entry.construct;
    return owner == body || ir_is_inside(owner, body);
}

static const try_scope *innermost_scope(const typer *self) {
    const try_scope *scope = self->trying;
    while (scope && !holds_cursor(self, scope)) {
        scope = scope->outer;
    }
    return scope;
}

bool is_in_try(const typer *self) {
    return innermost_scope(self) != NULL;
}

/* Gives the clause that takes a class, or NULL, and leaves its `try` in `scope`. */
static except_clause *find_clause(const typer *self, exception_class raised,
                                  const try_scope **scope) {
    for (*scope = innermost_scope(self); *scope; *scope = (*scope)->outer) {
        for (size_t i = 0; i < (*scope)->clause_count; i++) {
            except_clause *clause = &(*scope)->clauses[i];
            for (size_t k = 0; k < clause->classes.count; k++) {
                if (exception_matches(raised, clause->classes.items[k])) {
                    return clause;
                }
            }
        }
    }
    return NULL;
}

const except_clause *catching_clause(const typer *self, exception_class raised) {
    const try_scope *scope;
    return find_clause(self, raised, &scope);
}

bool is_caught(const typer *self, const char *raised) {
    return catching_clause(self, (exception_class){.name = raised}) != NULL;
}

/* ---- Errors that are held ---- */

static const value *hold(typer *self, inst *error) {
    program *code = self->code;
    inst *place = ir_stack(code, sizeof(held_error));
    call_fallible(self, "jibe_rt_hold_error", 2, (inst *[]){error, place});
    array *cause = array_copy(
        self,
        &(array){.dtype = JIBE_U8,
                 .rank = 1,
                 .shape = {load_field(self, JIBE_I64, place, offsetof(held_error, length))},
                 .strides = {ir_index(code, 1)},
                 .readonly = ir_bool(code, true),
                 .data = load_field(self, TYPE_POINTER, place, offsetof(held_error, cause)),
                 .owner = load_field(self, TYPE_POINTER, place, offsetof(held_error, owner))});
    ir_keep(code, ir_slot(code), cause->owner);
    range_narrow(cause->shape[0], 0, JIBE_MAX_EXTENT);
    region *whole = ARENA_NEW(self->memory, region);
    *whole = (region){cause->data, 1, 1, cause->shape, cause->strides, false, cause->owner};
    cause->data->region = whole;
    return value_array(self, cause);
}

/* A held error has no frames of this function, until it leaves that. */
static inst *site_without_frames(typer *self, const failure *failed) {
    return site_bytes(self->code, &(site){.kind = failed->site->kind,
                                          .message = failed->site->message,
                                          .lists_arguments = failed->site->lists_arguments});
}

static const value *hold_new(typer *self, const failure *failed) {
    inst *args[1 + SITE_MAX_NUMBERS] = {site_without_frames(self, failed)};
    for (size_t i = 0; i < SITE_MAX_NUMBERS; i++) {
        args[1 + i] = i < failed->count ? failed->numbers[i] : ir_index(self->code, 0);
    }
    return hold(self,
                ir_call(self->code, TYPE_POINTER, "jibe_rt_raise", 1 + SITE_MAX_NUMBERS, args));
}

void failure_set_cause(typer *self, failure *failed, const array *utf8) {
    inst *args[] = {site_without_frames(self, failed), utf8->data, utf8->shape[0]};
    inst *error = ir_call(self->code, TYPE_POINTER, "jibe_rt_raise_text", 3, args);
    error->flags |= INST_ELEMENT;
    failed->held = hold(self, error);
}

inst *held_error_is(typer *self, const value *held, const char *class_id) {
    inst *args[] = {held->array->owner, ir_bytes(self->code, class_id, strlen(class_id) + 1)};
    return ir_convert(self->code, ir_call(self->code, JIBE_I64, "jibe_rt_error_is", 2, args),
                      JIBE_BOOL);
}

/* ---- Jumping to a clause ---- */

static void jump_to_clause(typer *self, const try_scope *scope, except_clause *clause,
                           failure failed) {
    const value **values =
        ARENA_ARRAY(self->memory, const value *, scope->places.count + ERROR_VALUES);
    for (size_t i = 0; i < scope->places.count; i++) {
        values[i] = scope->places.items[i] ? *scope->places.items[i] : &value_unbound;
    }
    failed.held = !failed.held && clause->binds ? hold_new(self, &failed) : failed.held;
    ARENA_PUSH(self->memory, clause->failures, failed);

    edge path = {self->code->cursor, values};
    path.at.before = ir_emit(self->code, OP_LEAVE, TYPE_VOID, NULL);
    path.at.before->target = clause->entry.construct;
    ARENA_PUSH(self->memory, clause->entry.edges, path);

    /* The handler sees what the iterations before this one did, and nothing of later ones.
     * And a rare `if` counts as a check, which may not jump. */
    for (inst *around = path.at.block->owner; around != clause->entry.construct;
         around = around->parent->owner) {
        around->flags &= ~(unsigned)(INST_PARALLEL | INST_INDEPENDENT | INST_MAP | INST_RARE);
    }
}

static void jump_if_taken(typer *self, failure failed) {
    for (const try_scope *scope = innermost_scope(self); scope; scope = scope->outer) {
        for (except_clause *each = scope->clauses; each < scope->clauses + scope->clause_count;
             each++) {
            inst *takes = ir_bool(self->code, false);
            for (size_t k = 0; k < each->classes.count; k++) {
                takes = ir_binary(self->code, OP_OR, takes,
                                  held_error_is(self, failed.held, each->classes.items[k]));
            }
            cursor after = ir_enter_if(self->code, takes, 0);
            jump_to_clause(self, scope, each, failed);
            self->code->cursor = after;
        }
    }
}

/* As in Python, it would otherwise pass for the end of whatever takes the generator's items. */
static bool stops_generator(const typer *self, const char *raised, const try_scope *scope) {
    bool found = false;
    for (const activation *each = self->activation;
         each && each->typer == self && !(scope && each == scope->activation);
         each = each->caller) {
        found |= each->kernel->yield_count && !each->is_library &&
                 each->kernel->makes == JIBE_GENERATOR_EXPRESSION;
    }
    return found && strcmp(raised, "StopIteration") == 0;
}

void emit_failure(typer *self, inst *condition, failure failed) {
    program *code = self->code;
    const try_scope *scope = NULL;
    exception_class raised = {failed.raised, .own_name = failed.own_name};
    except_clause *clause = failed.raised ? find_clause(self, raised, &scope) : NULL;
    if (failed.raised && stops_generator(self, failed.raised, scope)) {
        fail_if(self, condition ? condition : ir_bool(code, true), JIBE_ERROR_RUNTIME,
                "generator raised StopIteration");
        return;
    }
    if (!clause && !failed.held) {
        inst *args[1 + SITE_MAX_NUMBERS] = {condition ? condition : ir_bool(code, true)};
        for (size_t i = 0; i < failed.count; i++) {
            args[1 + i] = failed.numbers[i];
        }
        ir_check(code, failed.site, 1 + failed.count, args);
        return;
    }
    cursor after = condition ? ir_enter_if(code, condition, 0) : code->cursor;
    if (clause) {
        jump_to_clause(self, scope, clause, failed);
    } else {
        if (!failed.raised) {
            jump_if_taken(self, failed);
        }
        inst *owner = failed.held->array->owner;
        call_fallible(self, "jibe_rt_raise_again", 1, &owner)->site = failed.site;
        fail_past_handlers(self, ir_bool(code, true), JIBE_ERROR_INTERNAL, "an error was lost", 0,
                           NULL);
    }
    code->cursor = after;
}

inst *call_catchable(typer *self, const char *name, size_t count, inst *const *args) {
    program *code = self->code;
    if (!is_in_try(self) || is_fake_call(self)) {
        return call_fallible(self, name, count, args);
    }
    inst *error = ir_call(code, TYPE_POINTER, name, count, args);
    inst *succeeds = ir_binary(code, OP_EQUAL, error, ir_integer(code, TYPE_POINTER, 0));
    cursor after = ir_enter_if(code, ir_not(code, succeeds), 0);
    emit_failure(self, NULL,
                 (failure){.site = site_here(self, JIBE_ERROR_INTERNAL, NULL),
                           .held = hold(self, error),
                           .args = &value_unbound});
    code->cursor = after;
    return error;
}
