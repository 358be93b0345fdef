/* Failures inside a `try`. One that a clause catches is an `if` and a jump, as a `break` is, so the
 * passes need know nothing of it and no error is ever made. */
#include "jit/specialise/core/core.h"

#include <string.h>

/* The cursor may be elsewhere for a while: in a trial, or at the mark of an earlier lazy array. */
static bool holds_cursor(const typer *self, const try_scope *scope) {
    const inst *owner = self->code->cursor.block->owner, *body = scope->clauses[0].entry.construct;
    return owner == body || ir_is_inside(owner, body);
}

static const try_scope *scope_from(const typer *self, const try_scope *scope) {
    while (scope && !holds_cursor(self, scope)) {
        scope = scope->outer;
    }
    return scope;
}

bool is_in_try(const typer *self) {
    return scope_from(self, self->trying) != NULL;
}

/* Gives the clause that takes a class, or NULL, and leaves its `try` in `scope`. */
static except_clause *find_clause(const typer *self, const char *raised, const try_scope **scope) {
    for (*scope = scope_from(self, self->trying); *scope; *scope = (*scope)->outer) {
        for (size_t i = 0; i < (*scope)->clause_count; i++) {
            except_clause *clause = &(*scope)->clauses[i];
            for (size_t k = 0; k < clause->classes.count; k++) {
                if (exception_derives(raised, clause->classes.items[k])) {
                    return clause;
                }
            }
        }
    }
    return NULL;
}

bool is_caught(const typer *self, const char *raised) {
    const try_scope *scope;
    return find_clause(self, raised, &scope) != NULL;
}

static void jump_to_clause(typer *self, const try_scope *scope, except_clause *clause,
                           failure failed) {
    const value **values =
        ARENA_ARRAY(self->memory, const value *, scope->places.count + ERROR_VALUES);
    for (size_t i = 0; i < scope->places.count; i++) {
        values[i] = scope->places.items[i] ? *scope->places.items[i] : &value_unbound;
    }
    inst **numbers = ARENA_ARRAY(self->memory, inst *, SITE_MAX_NUMBERS);
    memcpy((void *)numbers, (const void *)failed.numbers, failed.count * sizeof(inst *));
    failed.numbers = numbers;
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

void emit_failure(typer *self, inst *condition, failure failed) {
    program *code = self->code;
    const try_scope *scope = NULL;
    except_clause *clause = failed.raised ? find_clause(self, failed.raised, &scope) : NULL;
    if (!clause) {
        inst *args[1 + SITE_MAX_NUMBERS] = {condition ? condition : ir_bool(code, true)};
        memcpy((void *)(args + 1), (const void *)failed.numbers, failed.count * sizeof(inst *));
        ir_check(code, failed.site, 1 + failed.count, args);
        return;
    }
    cursor after = condition ? ir_enter_if(code, condition, 0) : code->cursor;
    jump_to_clause(self, scope, clause, failed);
    code->cursor = after;
}
