/* Running loops. The body is specialised again until the abstract values of the variables that it
 * carries hold all that comes round. */
#include "jit/specialise/evaluation/functions.h"
#include "jit/specialise/evaluation/library/text.h"

/* Abstract values only widen, so this is reached only by a type that grows for ever. */
enum { MAX_PASSES = 100 };

enum { MAX_UNROLLED_COUNT = 7, MAX_UNROLLED_SIZE = 160, MAX_UNROLLED_EFFORT = 4096 };

typedef struct loop_run {
    const stmt *statement;
    const value *iterated; /* NULL for `while` */
    const value *item;     /* from a generator */
    inst *position;
    int64_t first; /* the position of the first iteration: 1 once one has been peeled off */
    bool rolls_tuple;
    inst *construct;
    join_point breaks;
    size_t peeled_breaks; /* how many of its edges come before the repeating part */
    join_point finishes;  /* of a `while` whose test assigns variables; else it has no construct */
    bool can_finish;
    const value **coming_round; /* the locals at the end of an iteration; NULL if none ends */
} loop_run;

/* What takes the items that a loop yields, or NULL if it yields none. */
static const consumer *consumer_of(const typer *self, const stmt *loop) {
    return loop->first_yield ? self->activation->consumer : NULL;
}

static bool runs_users_code(const typer *self, const stmt *loop) {
    const consumer *taker = consumer_of(self, loop);
    return !self->activation->is_library || (taker && taker->is_users);
}

static bool is_resumed(const typer *self, const stmt *loop) {
    return loop->first_yield && is_resuming(self);
}

/* Of a `while`, or of a `for` that is run as one. */
static inst *loop_test(typer *self, const stmt *loop) {
    return is_resumed(self, loop) ? resuming_test(self, loop)
                                  : evaluate_condition(self, loop->value);
}

static void start_iteration(typer *self, void *context) {
    loop_run *run = context;
    program *code = self->code;
    if (run->item) {
        assign(self, run->statement->targets.items[0], run->item);
        return;
    }
    if (run->iterated) {
        self->is_rolling = run->rolls_tuple;
        const value *item =
            iteration_item(self, run->iterated, ir_with(code, OP_ADD, run->position, run->first));
        self->is_rolling = false;
        assign(self, run->statement->targets.items[0], item);
        return;
    }
    if (!run->construct) {
        return; /* run_peeled has tested the condition */
    }
    inst *finished = ir_not(code, loop_test(self, run->statement));
    run->can_finish = !ir_is(finished, 0);
    if (run->can_finish) {
        cursor after = ir_enter_if(code, finished, 0);
        if (run->finishes.construct) {
            join_point_enter(self, &run->finishes, save_locals(self, &run->statement->assigned),
                             true);
        } else {
            ir_emit(code, OP_LEAVE, TYPE_VOID, NULL)->target = run->construct;
        }
        code->cursor = after;
    }
    if (ir_is(finished, 1)) {
        dead_end(self);
    }
}

static void run_iteration(typer *self, loop_run *run) {
    const assigned_list *assigned = &run->statement->assigned;
    activation *current = self->activation;
    const loop_exits *outer = current->loop;
    join_point continues = join_point_open(self);
    current->loop = &(loop_exits){assigned, &run->breaks, &continues};
    if (reaches_end(self, start_iteration, run) && run_statements(self, &run->statement->body)) {
        join_point_enter(self, &continues, live_locals(self, assigned, true), false);
    }
    current->loop = outer;
    current->origin.where = run->statement->where;
    run->coming_round = join_point_merge(self, &continues, assigned->count);
}

/* With `abstract`, variables have the types that they would have if the loop were not unrolled. */
static void take_types(typer *self, const loop_run *run, const value *abstract,
                       const value **values) {
    if (abstract) {
        part_list parts = abstract_split(
            self, abstract, value_compound(self, VALUE_TUPLE, abstract->count, values));
        values = abstract_assemble(self, abstract, &parts)->items;
    }
    restore_locals(self, &run->statement->assigned, values);
}

static bool run_unrolled(typer *self, loop_run *run, int64_t start, int64_t length,
                         const value *abstract) {
    struct settled_loop *around = self->settled;
    uint64_t outer_position = self->unrolled_position;
    for (int64_t i = start; i < length; i++) {
        if (!abstract) {
            self->unrolled_position = outer_position * INT32_MAX + (uint64_t)i;
            self->settled = NULL; /* the next item may have quite another type */
        }
        run->position = ir_index(self->code, i);
        run_iteration(self, run);
        self->settled = abstract ? self->settled : around;
        self->unrolled_position = outer_position;
        if (!run->coming_round) {
            return false;
        }
        take_types(self, run, abstract, run->coming_round);
    }
    return true;
}

/* A first guess that usually holds: numbers change, and a count stays on its side of zero. */
static const value *first_guess(typer *self, const value *abstract) {
    if (abstract->kind == VALUE_NONE) {
        return value_new(self,
                         (value){.kind = VALUE_MAYBE_NONE, .real = ir_bool(self->code, false)});
    }
    value guess = *abstract;
    if (abstract->kind == VALUE_SCALAR && !abstract->big) {
        guess = *abstract_generalise(self, abstract);
        if (abstract->variants) { /* their literal keeps its value until it is seen to change */
            variants *both = ARENA_NEW(self->memory, variants);
            *both = (variants){NULL, abstract->variants->python, guess.variants->numpy};
            guess.variants = both;
        }
        guess.low = abstract->low >= 0 && abstract->dtype != JIBE_U64 ? 0 : INT64_MIN;
    } else if (abstract->kind == VALUE_TUPLE) {
        guess.items = ARENA_ARRAY(self->memory, const value *, abstract->count);
        for (size_t i = 0; i < abstract->count; i++) {
            guess.items[i] = first_guess(self, abstract->items[i]);
        }
    }
    return value_new(self, guess);
}

static void read_carried(typer *self, const loop_run *run, const value *abstract,
                         const inst_list *variables) {
    part_list parts = abstract_split(self, abstract, NULL);
    for (size_t i = 0; i < variables->count; i++) {
        parts.items[i].content = ir_get(self->code, variables->items[i]);
    }
    restore_locals(self, &run->statement->assigned,
                   abstract_assemble(self, abstract, &parts)->items);
}

static void write_carried(typer *self, const value *abstract, const value **values,
                          const inst_list *variables) {
    part_list parts =
        abstract_split(self, abstract, value_compound(self, VALUE_TUPLE, abstract->count, values));
    for (size_t i = 0; i < variables->count; i++) {
        ir_set(self->code, variables->items[i], parts.items[i].content);
    }
}

/* The abstract values widened to hold what came round, or NULL if they already do. */
static const value *widened(typer *self, const value *abstract, const value **values,
                            uint32_t boundary) {
    const value **joined = ARENA_ARRAY(self->memory, const value *, abstract->count);
    for (size_t i = 0; i < abstract->count; i++) {
        joined[i] =
            abstract_join(self, abstract->items[i], abstract_of(self, values[i], boundary), true);
    }
    const value *wider = value_compound(self, VALUE_TUPLE, abstract->count, joined);
    return abstract_equal(abstract, wider) ? NULL : wider;
}

typedef struct loop_key {
    const void *body;
    const stmt *taker; /* the loop itself, unless it yields */
    size_t generators; /* between the two */
} loop_key;

/* What a loop's abstract values came to when it was last entered with the same types. */
typedef struct settled_loop {
    loop_key key;
    const activation *activation; /* see settling_activation */
    const value *entering, *abstract;
    UT_hash_handle hh;
} settled_loop;

/* A generator's activation is new in each pass, so its loop goes by the loop that takes its items.
 */
static const activation *settling_activation(const typer *self, loop_key *key) {
    const activation *running = self->activation;
    while (key->taker->first_yield && running->consumer && running->consumer->loop) {
        key->taker = running->consumer->loop;
        key->generators++;
        running = running->consumer->activation;
    }
    return running;
}

/* Each pass over a loop runs the loops inside it again, so a deep nest would take exponential time
 * if they all began afresh. Shallow ones do, as that keeps more of what is known about their
 * arrays. */
static settled_loop *recall(typer *self, const stmt *statement, const value *abstract) {
    enum { SHALLOW = 3 };
    int depth = 0;
    for (const inst *outer = self->loop; outer;
         outer = outer->parent ? outer->parent->owner : NULL) {
        depth += ir_is_loop(outer);
    }
    loop_key key = {(const void *)statement->body.items, statement, 0};
    const activation *running = settling_activation(self, &key);
    settled_loop *known;
    HASH_FIND(hh, self->settled, &key, sizeof key, known);
    if (!known) {
        known = ARENA_NEW(self->memory, settled_loop);
        known->key = key;
        arena *table_memory = self->memory;
        HASH_ADD(hh, self->settled, key, sizeof key, known);
    }
    const value *entering = abstract_generalise(self, abstract);
    if (depth < SHALLOW || !known->abstract || known->activation != running ||
        !abstract_equal(known->entering, entering)) {
        known->abstract = NULL;
    }
    known->activation = running;
    known->entering = entering;
    return known;
}

/* A generator may never end, and a range that the library is handed may be as long as any int. */
static bool is_open_ended(const stmt *loop, const inst *length) {
    return length ? length->high > JIBE_MAX_EXTENT &&
                        (loop->first_yield || loop->value->kind == EXPR_NAME)
                  : loop->first_yield;
}

static void open_construct(typer *self, loop_run *run, inst *length) {
    run->construct = run->position = length ? ir_emit(self->code, OP_FOR, JIBE_I64, length)
                                            : ir_emit(self->code, OP_LOOP, TYPE_VOID, NULL);
    run->construct->site = site_here(self, JIBE_ERROR_INTERNAL, NULL);
    run->construct->flags = runs_users_code(self, run->statement) ? 0 : INST_LIBRARY;
    run->construct->flags |= is_open_ended(run->statement, length) ? INST_OPEN_ENDED : 0;
    if (length) {
        run->construct->flags |= run->statement->first_yield ? 0 : run->iterated->flags;
        range_narrow(run->construct, 0, length->high > 0 ? length->high - 1 : 0);
    }
    self->code->cursor = (cursor){&run->construct->body, NULL};
}

/* Counts a body's instructions, or gives up at a loop or a call. */
static int64_t plain_size(const block *body) {
    int64_t size = 0;
    FOR_EACH_INST (each, body) {
        bool is_heavy = ir_is_loop(each) || ir_is_call(each);
        size += is_heavy ? MAX_UNROLLED_SIZE
                         : 1 + plain_size(&each->body) + plain_size(&each->otherwise);
    }
    return size;
}

/* A few iterations inside another loop, as over a pixel's neighbours, are best written out: their
 * tests fold, and the loop around them can have the lanes. The instructions that the last pass
 * made, kept or not, are its effort, which a nest would otherwise multiply at every level. */
static bool is_worth_unrolling(const typer *self, const loop_run *run, const inst *length) {
    int64_t effort = self->code->inst_count - run->construct->id;
    return self->loop && !run->first && ir_is_constant(length) &&
           range_within(length, 2, MAX_UNROLLED_COUNT) &&
           length->integer * effort < MAX_UNROLLED_EFFORT &&
           length->integer * plain_size(&run->construct->body) < MAX_UNROLLED_SIZE;
}

/* Throws away the loop that has just been specialised. */
static void discard(typer *self, loop_run *run, size_t earlier_returns) {
    self->code->cursor = (cursor){run->construct->parent, run->construct->next};
    ir_remove(run->construct);
    run->breaks.edges.count = run->peeled_breaks;
    run->finishes.edges.count = 0;
    self->activation->returns.edges.count = earlier_returns;
}

static bool run_repeating(typer *self, loop_run *run, inst *length);

/* All the iterations but the first. */
static bool run_rest(typer *self, loop_run *run, inst *length) {
    run->first = 1;
    run->peeled_breaks = run->breaks.edges.count;
    return run_repeating(self, run, length ? ir_with(self->code, OP_SUBTRACT, length, 1) : NULL);
}

/* Leaves a loop that has run out. */
static void finish(typer *self, loop_run *run, bool jumps) {
    const stmt *loop = run->statement;
    if (run_statements(self, &loop->otherwise)) {
        join_point_enter(self, &run->breaks, live_locals(self, &loop->assigned, false), jumps);
    }
}

static const value **enter_or_skip(typer *self, bool enters, void *context) {
    loop_run *run = context;
    const value **entering = save_locals(self, &run->statement->assigned);
    if (!enters) {
        finish(self, run, true);
        restore_locals(self, &run->statement->assigned, entering);
    }
    return enters ? entering : NULL;
}

static void skip_if_empty(typer *self, void *context) {
    loop_run *run = context;
    inst *enters = run->iterated ? ir_binary(self->code, OP_LESS, ir_index(self->code, 0),
                                             iteration_length(self, run->iterated))
                                 : loop_test(self, run->statement);
    if (!branch(self, enters, 0, enter_or_skip, run)) {
        dead_end(self);
    }
}

static bool has_new_conflict(const value *abstract, const value *wider) {
    bool found = false;
    for (size_t i = 0; i < abstract->count; i++) {
        found |=
            wider->items[i]->kind == VALUE_CONFLICT && abstract->items[i]->kind != VALUE_CONFLICT;
    }
    return found;
}

/* On a way out that comes before the change of type, the variable is left with no value. */
static void drop_outgrown(typer *self, const loop_run *run, edge *way_out) {
    for (size_t i = 0; i < run->statement->assigned.count; i++) {
        const value *early = way_out->values[i], *pair[] = {early, run->coming_round[i]};
        if (early->kind != VALUE_CONFLICT && pair[1]->kind != VALUE_CONFLICT &&
            abstract_of_all(self, 2, pair, UINT32_MAX)->kind == VALUE_CONFLICT) {
            way_out->values[i] = value_text(self, VALUE_UNBOUND, value_describe(self, early));
        }
    }
}

/* Runs the first iteration apart, for a variable that changes its type there, as in `total = 0`
 * followed by `total += row`. */
static bool run_peeled(typer *self, loop_run *run, inst *length) {
    if (!reaches_end(self, skip_if_empty, run)) {
        return false;
    }
    run->construct = NULL;
    run->position = ir_index(self->code, 0);
    run_iteration(self, run);
    if (!run->coming_round) {
        return false;
    }
    for (size_t i = 0; i < run->breaks.edges.count; i++) {
        drop_outgrown(self, run, &run->breaks.edges.items[i]);
    }
    restore_locals(self, &run->statement->assigned, run->coming_round);
    return run_rest(self, run, length);
}

static bool run_repeating(typer *self, loop_run *run, inst *length) {
    program *code = self->code;
    const assigned_list *assigned = &run->statement->assigned;
    const value **entering = live_locals(self, assigned, true);
    const value *abstract = first_guess(
        self, abstract_of(self, value_compound(self, VALUE_TUPLE, assigned->count, entering),
                          UINT32_MAX));
    settled_loop *settled = recall(self, run->statement, abstract);
    if (settled->abstract) {
        const value *wider = abstract_join(self, abstract, settled->abstract, true);
        abstract = wider->kind == VALUE_TUPLE ? wider : abstract;
    }
    const value *entering_types = settled->entering;
    const activation *settling = settled->activation;
    uint32_t boundary = code->inst_count;
    cursor after = code->cursor;
    size_t earlier_returns = self->activation->returns.edges.count;
    inst *outer = self->loop, *stack_floor = self->stack_floor;
    if (length && (run->iterated->flags & INST_PARALLEL)) {
        self->stack_floor = NULL; /* each thread has its own */
    }
    inst_list variables;
    for (int pass = 0;; pass++) {
        variables = (inst_list){0};
        part_list parts = abstract_split(self, abstract, NULL);
        for (size_t i = 0; i < parts.count; i++) {
            ARENA_PUSH(self->memory, variables, part_variable(self, &parts.items[i]));
        }
        open_construct(self, run, length);
        self->loop = run->construct;
        read_carried(self, run, abstract, &variables);
        run_iteration(self, run);
        self->loop = outer;
        const value *wider =
            run->coming_round ? widened(self, abstract, run->coming_round, boundary) : NULL;
        if (wider && note_merge(self, run->construct, 1, &abstract, wider) && run->rolls_tuple) {
            self->restart_state->unrolls_tuples = true;
            restart(self);
        }
        if (!wider) {
            break;
        }
        if (pass == MAX_PASSES) {
            refuse(self, "the types of this loop's variables keep changing; give each one type");
        }
        discard(self, run, earlier_returns);
        if (!run->first && runs_users_code(self, run->statement) &&
            has_new_conflict(abstract, wider)) {
            self->stack_floor = stack_floor;
            restore_locals(self, assigned, entering);
            return run_peeled(self, run, length);
        }
        abstract = wider;
    }
    self->stack_floor = stack_floor;
    settled->activation = settling;
    settled->entering = entering_types;
    settled->abstract = abstract;
    if (length && is_worth_unrolling(self, run, length)) {
        discard(self, run, earlier_returns);
        take_types(self, run, abstract, entering);
        return run_unrolled(self, run, 0, length->integer, abstract);
    }
    if (run->coming_round) {
        write_carried(self, abstract, run->coming_round, &variables);
    }
    code->cursor = (cursor){after.block, run->construct};
    write_carried(self, abstract, entering, &variables);
    code->cursor = after;
    read_carried(self, run, abstract, &variables);
    return run->can_finish;
}

/* A loop over a tuple is unrolled, so that its items stay constants and may differ in type. A long
 * one, or one inside others that are unrolled, is a real loop if that changes no type. Its first
 * iteration is peeled off, since that is where `total = 0` takes the type of what is added. */
static bool run_over_tuple(typer *self, loop_run *run, int64_t length) {
    enum { MOST_UNROLLED = 16, MOST_COPIES = 64, MOST_FOLDED = 4096 };
    int64_t copies = self->unrolled_copies ? self->unrolled_copies : 1;
    bool may_roll = (length > MOST_UNROLLED || (length > 2 && copies * length > MOST_COPIES)) &&
                    !self->activation->is_library && !self->restart_state->unrolls_tuples &&
                    iteration_can_roll(self, run->iterated);
    self->unrolled_copies = may_roll || copies > MOST_FOLDED ? copies : copies * length;
    const block *body = self->code->cursor.block;
    bool goes_on = run_unrolled(self, run, 0, may_roll ? 1 : length, NULL);
    if (goes_on && may_roll) {
        /* A loop that has only worked out constants keeps them exact, and makes no code. */
        const assigned_list *assigned = &run->statement->assigned;
        bool folds = !body->first && copies * length <= MOST_FOLDED &&
                     value_is_constant(value_compound(self, VALUE_TUPLE, assigned->count,
                                                      live_locals(self, assigned, true)));
        self->unrolled_copies = folds ? copies * length : copies;
        self->rolls_tuples |= !folds;
        run->rolls_tuple = !folds;
        goes_on = folds ? run_unrolled(self, run, 1, length, NULL)
                        : run_rest(self, run, ir_index(self->code, length));
    }
    self->unrolled_copies = copies;
    return goes_on;
}

static bool take_item(typer *self, const value *item, void *context) {
    loop_run *run = context;
    run->item = item;
    run_iteration(self, run);
    if (run->coming_round) {
        restore_locals(self, &run->statement->assigned, run->coming_round);
    }
    return run->coming_round != NULL;
}

static bool run_over_generator(typer *self, loop_run *run) {
    activation *current = self->activation;
    const assigned_list *assigned = &run->statement->assigned;
    consumer taker = {.take = take_item, .context = run, .loop = run->statement};
    for (size_t i = 0; i < assigned->count; i++) {
        if (assigned->items[i].live_at_head) {
            ARENA_PUSH(self->memory, taker.places, local_place(current, assigned->items[i].local));
        }
    }
    size_t earlier_returns = current->returns.edges.count;
    bool finishes = generator_run(self, run->iterated, &taker);
    drop_discarded(&run->breaks, 0);
    drop_discarded(&current->returns, earlier_returns);
    return finishes;
}

static bool run_iterations(typer *self, loop_run *run) {
    enum { MOST_SPREAD = 1024 };
    if (run->iterated && is_generator(run->iterated)) {
        return run_over_generator(self, run);
    }
    inst *length = run->iterated ? iteration_length(self, run->iterated) : NULL;
    const consumer *taker = consumer_of(self, run->statement);
    if (taker && taker->spreads) {
        if (!length || !ir_is_constant(length) || length->integer > MOST_SPREAD) {
            refuse(
                self,
                "the length of a tuple, and the number of a call's arguments, must be known "
                "when compiling and at most %d here; use a list, or unpack it as in `x, y = items`",
                MOST_SPREAD);
        }
        return run_unrolled(self, run, 0, length->integer, NULL);
    }
    return length && ir_is_constant(length) && iteration_unrolls(run->iterated)
               ? run_over_tuple(self, run, length->integer)
               : run_repeating(self, run, length);
}

bool run_loop(typer *self, const stmt *loop) {
    loop_run run = {0};
    bool has_cursor = loop->kind == STMT_FOR && is_resumed(self, loop);
    if (has_cursor) {
        resuming_loop_begin(self, loop);
    } else if (loop->kind == STMT_FOR) {
        run.iterated = iteration_prepare(self, evaluate_iterated(self, loop->value));
        run.can_finish = true;
    }
    run.statement = loop =
        (run.iterated && is_generator(run.iterated) ? with_all_cells : with_cells)(self, loop);
    self->activation->origin.where = loop->where;
    run.breaks = join_point_open(self);
    if (is_resumed(self, loop) || (loop->kind == STMT_WHILE && may_assign(self, loop->value))) {
        run.finishes = join_point_open(self);
    }
    bool finishes = run_iterations(self, &run);
    if (run.finishes.construct) { /* The variables are as the last test left them. */
        const value **tested = join_point_merge(self, &run.finishes, loop->assigned.count);
        finishes = tested != NULL;
        if (finishes) {
            restore_locals(self, &loop->assigned, tested);
        }
    }
    if (finishes) {
        finish(self, &run, false);
    }
    self->activation->origin.where = loop->where;
    const value **after = join_point_merge(self, &run.breaks, loop->assigned.count);
    if (after) {
        restore_locals(self, &loop->assigned, after);
    }
    if (has_cursor) {
        resuming_loop_end(self, loop);
    }
    return after != NULL;
}
