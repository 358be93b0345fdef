/* Finding a callable among those of this compile and of earlier ones, or typing it.
 *
 * Recursion makes a cycle of callables. A call of one that is still being typed gets a guess at its
 * result: at first, that it does not return. The member that was entered first types the whole
 * cycle again until no guess grows, so each member is typed once in each round. */
#include "jit/specialise/evaluation/evaluation.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

/* Past this, the IR of the callables that wait for machine code is compiled and freed. */
enum { MAX_PENDING_BYTES = 32 << 20 };

/* ---- Keys ---- */

/* The target is the host's part of the key. Returns where the parameters start. */
static size_t write_key(typer *self, const call_pattern *wanted, byte_list *key) {
    const codegen_options *options = self->options;
    const activation *caller = self->activation;
    bool fastmath = inherits_fastmath(wanted->kernel) && caller->fastmath;
    bool numpy_errors = inherits_error_model(wanted->kernel) && caller->numpy_errors;
    bool wraps = unit_is_standard(wanted->kernel->unit) && rules_of_user(self)->wraps_conversions;
    const uint64_t words[] = {
        (uintptr_t)wanted->kernel,
        (uintptr_t)wanted->declared_result,
        (uint64_t)options->memory_limit,
        (uint64_t)options->thread_limit,
        options->observe | is_fake_call(self) << 1 | self->job->request->uses_cache << 2 |
            self->job->graph->never_inlines << 3 | fastmath << 4 | numpy_errors << 5 |
            activation_trust(caller) << 6 | wraps << 8,
        wanted->pinned,
    };
    bytes_append(self->memory, key, words, sizeof words);
    for (size_t i = 0; i < wanted->parts.count && i < MAX_TRACKED_PARTS; i++) {
        const inst *content = wanted->parts.items[i].content;
        if (wanted->pinned >> i & 1) {
            bytes_append(self->memory, key, &content->integer, sizeof content->integer);
            bytes_append(self->memory, key, &content->real, sizeof content->real);
        }
    }
    size_t start = key->count;
    abstract_pack(self, key, wanted->parameters);
    if (wanted->wanted_result.count) {
        bytes_append(self->memory, key, wanted->wanted_result.items, wanted->wanted_result.count);
    }
    for (const jibe_op *last = NULL; caller; caller = caller->caller) {
        if (caller->replaces && caller->replaces != last) {
            last = caller->replaces;
            bytes_append(self->memory, key, (const void *)&last, sizeof(jibe_op *));
        }
    }
    return start;
}

/* ---- The graph's table ---- */

typedef struct addition {
    call_graph *graph;
    const byte_list *key;
    callable_work *added;
} addition;

static void add_work(void *context) {
    addition *adding = context;
    call_graph *graph = adding->graph;
    arena *table_memory = &graph->memory;
    callable_work *added = ARENA_NEW(table_memory, callable_work);
    const char *key = arena_copy_text(table_memory, adding->key->items, adding->key->count);
    HASH_ADD_KEYPTR(hh, graph->by_key, key, adding->key->count, added);
    ARENA_PUSH(table_memory, graph->all, added);
    added->serial = graph->all.count;
    adding->added = added;
}

static callable_work *work_for(typer *self, const byte_list *key) {
    call_graph *graph = self->job->graph;
    addition adding = {graph, key, NULL};
    HASH_FIND(hh, graph->by_key, key->items, key->count, adding.added);
    if (!adding.added) {
        must(self, arena_try(&graph->memory, add_work, &adding));
    }
    callable_work *work = adding.added;
    if (!work->subject && graph->is_shared) {
        must(self, self->host->find_published(self->host->context, key->items, key->count,
                                              &work->subject));
        work->state = work->subject ? CALLABLE_TYPED : CALLABLE_UNTYPED;
    }
    return work;
}

static void make_own(typer *self, callable_work *work, const kernel *source, const byte_list *key) {
    callable *made = memory_zeroed(sizeof *made);
    if (made) {
        *made = (callable){.kernel = source, .work = work};
        text_append(&made->key, key->items, key->count);
    }
    jibe_error *error = !made || made->key.failed ? error_out_of_memory() : NULL;
    if (!error && self->job->graph->is_shared) {
        error = self->host->new_record(self->host->context, source, made, &made->record);
    }
    if (error) {
        callable_free(made);
        must(self, error);
    }
    work->subject = made;
    work->is_own = true;
    work->state = CALLABLE_UNTYPED;
}

/* ---- Cycles ---- */

static void switch_record(const typer *self, const callable_work *work) {
    if (self->job->graph->is_shared) {
        self->host->switch_record(self->host->context, work ? work->subject->record : NULL);
    }
}

static jibe_error *use_record(const typer *self, const callable *used) {
    return used->record ? self->host->use_record(self->host->context, used->record) : NULL;
}

static callable_work *pop_member(call_graph *graph, const callable_work *head) {
    callable_work *member = graph->provisional;
    if (!member || member->order < head->order) {
        return NULL;
    }
    graph->provisional = member->next_provisional;
    return member;
}

static void forget_members(call_graph *graph, const callable_work *head) {
    for (callable_work *member; (member = pop_member(graph, head));) {
        member->state = CALLABLE_UNTYPED;
        callable_drop_ir(graph, member);
    }
}

/* Members call one another, so none may hold another's record but the head, which holds all. */
static jibe_error *close_cycle(const typer *self, callable_work *head) {
    for (callable_work *member; (member = pop_member(self->job->graph, head));) {
        member->state = CALLABLE_TYPED;
        member->cycle_head = head->subject;
        TRY(use_record(self, member->subject));
    }
    head->state = CALLABLE_TYPED;
    return NULL;
}

static jibe_error *type_until_settled(typer *self, callable_work *work, const call_pattern *wanted,
                                      size_t parameters_at) {
    call_graph *graph = self->job->graph;
    callable *subject = work->subject;
    for (bool had_changed = graph->has_changed;;) {
        graph->has_changed = work->was_guessed = false;
        bool has_grown = false;
        jibe_error *error = callable_type_once(self, subject, wanted,
                                               subject->key.bytes + parameters_at, &has_grown);
        bool is_member = work->lowest < work->order;
        bool is_unsettled = graph->has_changed || (work->was_guessed && has_grown);
        graph->has_changed = had_changed || (is_member && is_unsettled);
        TRY(error);
        if (is_member) {
            work->state = CALLABLE_PROVISIONAL;
            work->next_provisional = graph->provisional;
            graph->provisional = work;
            return NULL;
        }
        if (!is_unsettled) {
            return close_cycle(self, work);
        }
        forget_members(graph, work);
    }
}

/* A typing error is only remembered, unless the call cannot be inlined in its place. */
static void type_callable(typer *self, callable_work *work, const call_pattern *wanted,
                          size_t parameters_at, bool must_succeed) {
    call_graph *graph = self->job->graph;
    callable_work *outer = graph->current;
    graph->current = work;
    work->state = CALLABLE_TYPING;
    work->order = work->lowest = ++graph->entered;
    work->subject->has_failed = false;
    switch_record(self, work);
    jibe_error *error = type_until_settled(self, work, wanted, parameters_at);
    switch_record(self, outer);
    graph->current = outer;
    if (!error) {
        return;
    }
    forget_members(graph, work);
    callable_drop_ir(graph, work);
    bool is_fault = jibe_error_get_kind(error) == JIBE_ERROR_TYPING && !graph->is_exhausted;
    work->subject->has_failed = is_fault;
    work->state = is_fault ? CALLABLE_TYPED : CALLABLE_UNTYPED;
    if (!is_fault || must_succeed) {
        arena_throw(self->memory, error);
    }
    jibe_error_free(error);
}

/* A recursive call cannot be inlined to find the constant that its callee needs. */
static void require_parts(typer *self, const callable *failed, const call_pattern *wanted) {
    for (size_t i = 0; i < wanted->parts.count && i < MAX_TRACKED_PARTS; i++) {
        const part *each = &wanted->parts.items[i];
        if ((failed->constants.required >> i & 1) && each->type != TYPE_POINTER) {
            require_constant(self, value_scalar(self, each->type, each->content),
                             "an argument of this recursive call");
        }
    }
}

callable *callable_for(typer *self, const call_pattern *wanted, bool needs_code) {
    call_graph *graph = self->job->graph;
    byte_list key = {0};
    size_t parameters_at = write_key(self, wanted, &key);
    callable_work *work = work_for(self, &key);
    bool lacks_code =
        needs_code && work->state == CALLABLE_TYPED && !work->typed && !work->subject->code.entry;
    if (lacks_code && work->subject->has_failed) {
        require_parts(self, work->subject, wanted);
    }
    if (!work->subject || (lacks_code && !work->is_own)) {
        make_own(self, work, wanted->kernel, &key);
    }
    if (work->state == CALLABLE_UNTYPED || lacks_code) {
        type_callable(self, work, wanted, parameters_at, needs_code);
    }
    if (work->state != CALLABLE_TYPED) {
        callable_work *caller = graph->current;
        size_t reached = work->state == CALLABLE_TYPING ? work->order : work->lowest;
        caller->lowest = reached < caller->lowest ? reached : caller->lowest;
        work->was_guessed |= work->state == CALLABLE_TYPING;
        work->subject->is_recursive = true;
    } else {
        must(self, use_record(self, work->cycle_head ? work->cycle_head : work->subject));
    }
    work->is_wanted |= needs_code;
    if (graph->pending_bytes > graph->flushed_bytes + MAX_PENDING_BYTES && !needs_code) {
        must(self, self->job->flush(self->job, work));
    }
    return work->subject;
}
