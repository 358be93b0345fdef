/* Noticing where code would mean something else if certain values were constants.
 *
 * A function's parameters, and the items of a long tuple that a loop does not unroll, are constants
 * to the source but not to the code that is made. Mostly that changes nothing. Where it would
 * change a type, this file records it. Then a call with those constants gets a function of its own,
 * or the loop is unrolled after all. A string argument that is compared with a constant is watched
 * in the same way. */
#include "jit/specialise/core/core.h"

enum { MAX_DEPTH = 64 };

/* Beside the bits of the parts. */
#define FROM_STRING (UINT64_C(1) << 60)
#define FROM_TUPLE_ITEM (UINT64_C(1) << 61)
#define FROM_RUN_TIME (UINT64_C(1) << 62)
#define IS_WORKED_OUT (UINT64_C(1) << 63)

typedef struct assumed_branch {
    uint32_t construct;
    part_set sources;
} assumed_branch;

typedef struct assumptions {
    part_set *sources; /* by id */
    size_t capacity;
    struct {
        assumed_branch *items;
        size_t count;
    } branches;
} assumptions;

static bool assumes_anything(const typer *self) {
    return self->callable || self->rolls_tuples || self->result->compares_strings;
}

static assumptions *assumptions_of(typer *self) {
    assumptions *known =
        self->assumptions ? self->assumptions : ARENA_NEW(self->memory, assumptions);
    if (known->capacity <= self->code->inst_count) {
        size_t capacity = 2 * (size_t)self->code->inst_count + 1;
        part_set *grown = ARENA_ARRAY(self->memory, part_set, capacity);
        for (size_t id = 0; id < known->capacity; id++) {
            grown[id] = known->sources[id];
        }
        known->sources = grown;
        known->capacity = capacity;
    }
    return self->assumptions = known;
}

static part_set leaf_sources(const typer *self, const inst *leaf) {
    if (leaf->argument == TUPLE_ITEM_ARGUMENT) {
        return FROM_TUPLE_ITEM;
    }
    if (self->callable && leaf->argument > 0) {
        return UINT64_C(1) << (leaf->argument - 1);
    }
    return ir_is_constant(leaf) ? 0 : FROM_RUN_TIME;
}

static part_set sources_of(const typer *self, const inst *subject, int depth) {
    part_set *known = &self->assumptions->sources[subject->id];
    if (*known) {
        return *known & ~IS_WORKED_OUT;
    }
    part_set all = 0, either = FROM_RUN_TIME;
    if (subject->argument == STRING_TEST_ARGUMENT) {
        all = FROM_STRING;
    } else if (!ir_is_floating(subject) || subject->count == 0 || depth == MAX_DEPTH) {
        all = leaf_sources(self, subject);
    } else {
        for (size_t i = 0; i < subject->count; i++) {
            part_set operand = sources_of(self, subject->args[i], depth + 1);
            all |= operand;
            either = operand & FROM_RUN_TIME ? either : operand;
        }
    }
    /* One constant can settle `and` or `or`. */
    bool is_logical = subject->type == JIBE_BOOL && (subject->op == OP_AND || subject->op == OP_OR);
    all = is_logical && (all & FROM_RUN_TIME) ? either : all;
    *known = all | IS_WORKED_OUT;
    return all;
}

part_set constant_sources(typer *self, const inst *subject) {
    if (!assumes_anything(self) || !subject) {
        return 0;
    }
    assumptions_of(self);
    part_set sources = sources_of(self, subject, 0);
    return sources & (FROM_RUN_TIME | FROM_STRING) ? 0 : sources;
}

static bool tests_string(typer *self, const inst *condition) {
    return self->result->compares_strings && assumptions_of(self) &&
           (sources_of(self, condition, 0) & (FROM_RUN_TIME | FROM_STRING)) == FROM_STRING;
}

static bool is_string_argument(const value *tested) {
    const inst *shift = is_object_of(tested, "str") ? object_field(tested, "shift")->real : NULL;
    return shift && (shift->op == OP_PARAMETER || (shift->flags & INST_ARGUMENT));
}

void note_comparison(typer *self, const value *left, const value *right, const value *outcome) {
    if (!is_string_argument(left) && !is_string_argument(right)) {
        return;
    }
    const value *other = is_string_argument(left) ? right : left;
    if (other->kind == VALUE_DTYPE || (!outcome && value_class(other) && !other->count)) {
        require_constant(self, other == left ? right : left, "this string");
    }
    if (outcome && outcome->real && !ir_is_constant(outcome->real) &&
        (other->kind == VALUE_STRING || other->kind == VALUE_TUPLE) && value_is_constant(other)) {
        outcome->real->argument = STRING_TEST_ARGUMENT;
        self->result->compares_strings = true;
    }
}

void part_sets_add(part_sets *sets, part_set added) {
    for (size_t i = 0; i < sets->count; i++) {
        if (sets->items[i] == added) {
            return;
        }
    }
    if (added && sets->count < MAX_PART_SETS) {
        sets->items[sets->count++] = added;
    }
}

void note_sources(typer *self, part_set sources, bool unrolls) {
    if (sources == FROM_STRING) {
        return; /* see note_merge */
    }
    if (!(sources & FROM_TUPLE_ITEM)) {
        if (self->callable) {
            part_sets_add(&self->callable->constants.deciding, sources);
        }
    } else if (unrolls) {
        self->restart_state->unrolls_tuples = true;
        restart(self);
    }
}

void note_deciding(typer *self, const inst *number) {
    note_sources(self, constant_sources(self, number), true);
}

void note_overflow_check(typer *self, const inst *condition) {
    part_set sources = self->activation->is_library ? 0 : constant_sources(self, condition);
    if (sources & FROM_TUPLE_ITEM) {
        note_sources(self, sources, true);
    } else if (sources) {
        part_sets_add(&self->callable->constants.overflowing, sources);
    }
}

void note_branch(typer *self, const inst *construct) {
    part_set sources =
        self->activation->is_library ? 0 : constant_sources(self, construct->args[0]);
    sources = tests_string(self, construct->args[0]) ? FROM_STRING : sources;
    if (sources) {
        ARENA_PUSH(self->memory, self->assumptions->branches,
                   (assumed_branch){construct->id, sources});
    }
}

void note_branches_since(typer *self, uint32_t construct, bool unrolls) {
    const assumptions *known = self->assumptions;
    for (size_t i = known ? known->branches.count : 0;
         i > 0 && known->branches.items[i - 1].construct >= construct; i--) {
        note_sources(self, known->branches.items[i - 1].sources, unrolls);
    }
}

typedef enum change { CHANGE_NONE, CHANGE_TO_64_BITS, CHANGE_OTHER } change;

static bool is_narrow(const value *number) {
    jibe_kind kind = number->dtype;
    return !kind_is_weak(kind) && kind != JIBE_I64 && kind != JIBE_F64 && kind != JIBE_C128;
}

static change change_of(const value *arriving, const value *merged) {
    if (arriving->kind == VALUE_UNBOUND || merged->kind == VALUE_UNBOUND) {
        return CHANGE_NONE;
    }
    if (merged->kind == VALUE_MAYBE_UNBOUND) {
        return change_of(arriving->kind == merged->kind ? arriving->items[0] : arriving,
                         merged->items[0]);
    }
    if (arriving->kind != merged->kind || arriving->count != merged->count) {
        return CHANGE_OTHER;
    }
    if (arriving->kind == VALUE_SCALAR && arriving->dtype != merged->dtype) {
        return is_narrow(arriving) || is_narrow(merged) ? CHANGE_OTHER : CHANGE_TO_64_BITS;
    }
    change most = CHANGE_NONE;
    for (size_t i = 0; arriving->items && merged->items && i < merged->count; i++) {
        change next = change_of(arriving->items[i], merged->items[i]);
        most = next > most ? next : most;
    }
    return most;
}

/* As a literal, a Python number might have taken the narrow type that it meets. */
static void note_python_numbers(typer *self, const value *arriving) {
    if (arriving->kind == VALUE_SCALAR && kind_is_weak(arriving->dtype)) {
        note_deciding(self, arriving->real);
    }
    for (size_t i = 0; arriving->kind == VALUE_TUPLE && i < arriving->count; i++) {
        note_python_numbers(self, arriving->items[i]);
    }
}

static bool converts_number(const value *arriving, const value *merged) {
    if (merged->kind == VALUE_MAYBE_NONE || merged->kind == VALUE_MAYBE_UNBOUND) {
        return merged->count && arriving->kind != merged->kind
                   ? converts_number(arriving, merged->items[0])
                   : merged->count && arriving->count &&
                         converts_number(arriving->items[0], merged->items[0]);
    }
    bool converts = arriving->kind == VALUE_SCALAR && merged->kind == VALUE_SCALAR &&
                    arriving->dtype != merged->dtype;
    for (size_t i = 0; arriving->kind == VALUE_TUPLE && i < arriving->count && i < merged->count;
         i++) {
        converts |= converts_number(arriving->items[i], merged->items[i]);
    }
    return converts;
}

/* Only the entry knows the string, so a callee that depends on it has to be inlined. */
static void note_string_tests_since(typer *self, uint32_t construct) {
    const assumptions *known = self->assumptions;
    for (size_t i = known ? known->branches.count : 0;
         i > 0 && known->branches.items[i - 1].construct >= construct; i--) {
        self->result->depends_on_strings |= known->branches.items[i - 1].sources == FROM_STRING;
    }
    if (self->callable) {
        self->callable->must_inline |= self->result->depends_on_strings;
    }
}

bool note_merge(typer *self, const inst *construct, size_t count, const value *const *arriving,
                const value *merged) {
    change most = CHANGE_NONE;
    for (size_t i = 0; assumes_anything(self) && i < count; i++) {
        if (self->result->compares_strings && converts_number(arriving[i], merged)) {
            note_string_tests_since(self, construct->id);
        }
        change next = change_of(arriving[i], merged);
        most = next > most ? next : most;
    }
    if (most != CHANGE_NONE) {
        note_branches_since(self, construct->id, most == CHANGE_OTHER);
    }
    for (size_t i = 0; most == CHANGE_OTHER && !ir_is_loop(construct) && i < count; i++) {
        note_python_numbers(self, arriving[i]);
    }
    return most == CHANGE_OTHER;
}
