/* Both sides of a call that is not inlined. The callee takes the parts of its arguments, and writes
 * those of its result to memory, with a reference to each buffer among them. */
#include "jit/ir/effects.h"
#include "jit/specialise/evaluation/evaluation.h"
#include "jit/support/error.h"

#include <string.h>

enum {
    MAX_WIDENINGS = 50,
    PART_BYTES = 8,
    MAX_PARAMETERS = 64, /* more parts go through memory, as LLVM is quadratic in them */
    MAX_GLOBAL_EFFECTS = 8,
    MAX_SIZE = 1 << 30,
};

/* The name of its entry, in an object that it shares with its callers. */
static const char *private_name(typer *self, const callable *named) {
    /* Not with a dot, as LLVM reserves the names that start with "llvm.". */
    return arena_format(self->memory, "%s$%zu", named->kernel->name, named->work->serial);
}

static const char *own_name(typer *self) {
    return self->job->graph->is_shared ? ENTRY_NAME : private_name(self, self->callable);
}

static bool is_pinned(const call_pattern *call, size_t position) {
    return position < MAX_TRACKED_PARTS && (call->pinned >> position & 1);
}

/* ---- The callee ---- */

typedef struct body_run {
    typer model;
    const call_pattern *wanted;
    const char *packed_parameters;
    const value *parameters; /* abstract, in this attempt */
    bool has_grown;
} body_run;

static const value *take_parameters(typer *self, const body_run *run) {
    program *code = self->code;
    const value *abstract = run->parameters;
    part_list parts = abstract_split(self, abstract, NULL);
    inst *packed = parts.count > MAX_PARAMETERS ? function_parameter(self, TYPE_POINTER) : NULL;
    for (size_t i = 0; i < parts.count; i++) {
        part *each = &parts.items[i];
        const inst *given = run->wanted->parts.items[i].content;
        if (is_pinned(run->wanted, i)) {
            each->content = kind_is_float(each->type)
                                ? ir_real(code, each->type, given->real)
                                : ir_integer(code, each->type, given->integer);
            continue;
        }
        each->content = packed ? load_field(self, each->type, packed, i * PART_BYTES)
                               : function_parameter(self, each->type);
        each->content->argument = i < MAX_TRACKED_PARTS ? (int)i + 1 : 0;
        each->content->flags |= each->array && !packed ? INST_ARGUMENT : 0;
    }
    return abstract_assemble(self, abstract, &parts);
}

static void survey_result(typer *self, const value *result, part_set *sources, bool *is_pure) {
    callable *subject = self->callable;
    subject->must_inline |= result->use != NULL;
    subject->gives_arrays |= result->array != NULL;
    if (result->array || (result->real && !ir_is_constant(result->real))) {
        part_set own = constant_sources(self, result->real);
        *is_pure &= own != 0;
        *sources |= own;
    }
    for (size_t i = 0; result->items && i < result->count; i++) {
        survey_result(self, result->items[i], sources, is_pure);
    }
}

/* Tells whether that changed the text. */
static bool keep_packed(typer *self, text *kept, const byte_list *packed) {
    if (bytes_equal(packed, kept)) {
        return false;
    }
    text_free(kept);
    text_append(kept, packed->items, packed->count);
    must(self, kept->failed ? error_out_of_memory() : NULL);
    return true;
}

/* In a cycle, the result must hold all that any round has given. */
static const value *settle_result(typer *self, body_run *run, const value *result) {
    callable *subject = self->callable;
    callable_work *work = subject->work;
    const value *abstract = abstract_of(self, result, 0);
    if (subject->is_recursive || work->lowest < work->order) {
        const value *known =
            subject->result.length ? abstract_unpack(self, subject->result.bytes) : abstract;
        abstract = abstract_generalise(
            self,
            merged(self, abstract_join(self, known, abstract, known != abstract), "the result"));
    }
    byte_list packed = {0};
    abstract_pack(self, &packed, abstract);
    if (keep_packed(self, &subject->result, &packed)) {
        if (++work->widenings > MAX_WIDENINGS) {
            refuse_limit(self, arena_format(self->memory, "the result type of `%s` keeps growing",
                                            subject->kernel->name));
        }
        run->has_grown = true;
    }
    return abstract_unpack(self, packed.items);
}

static void run_body(typer *self, void *context) {
    body_run *run = context;
    program *code = self->code;
    function *made = function_begin(self, own_name(self));
    made->state = function_parameter(self, TYPE_POINTER);
    self->stack_floor = function_parameter(self, TYPE_POINTER);
    inst *place = function_parameter(self, TYPE_POINTER);
    const value *parameters = take_parameters(self, run);
    site *too_deep = ARENA_NEW(self->memory, site);
    *too_deep = (site){.kind = JIBE_ERROR_RECURSION, .message = "maximum recursion depth exceeded"};
    inst *is_too_deep = ir_binary(code, OP_LESS, ir_stack(code, 1), self->stack_floor);
    ir_check(code, too_deep, 1, &is_too_deep);

    if (value_holds_containers(parameters)) {
        parameters = lists_as_inferred(self, parameters);
    }
    const value *result = call_inline(self, run->wanted->kernel, parameters->items,
                                      run->wanted->declared_result, true);
    if (run->wanted->wanted_result.count) {
        (void)abstract_join(self, abstract_of(self, result, 0),
                            abstract_unpack(self, run->wanted->wanted_result.items), true);
    }
    if (inference_is_stale(self)) {
        return;
    }
    part_set sources = 0;
    bool is_pure = true;
    survey_result(self, result, &sources, &is_pure);
    self->callable->constants.result = is_pure && sources >> MAX_TRACKED_PARTS == 0 ? sources : 0;
    part_list parts = abstract_split(self, settle_result(self, run, result), result);
    for (size_t i = 0; i < parts.count; i++) {
        store_field(self, place, i * PART_BYTES, parts.items[i].content);
        if (parts.items[i].is_owner) {
            ir_emit(code, OP_RETAIN, TYPE_VOID, parts.items[i].content);
        }
    }
}

/* What the body stores in its arguments' containers widens their types, as the caller must know. */
static void run_attempt(typer *self, void *context) {
    body_run *run = context;
    run->parameters = abstract_unpack(self, run->packed_parameters);
    bool has_containers = value_holds_containers(run->parameters);
    byte_list packed = {0};
    if (has_containers) {
        share_types_here(self, "parameters", run->parameters);
    }
    (void)reaches_end(self, run_body, run);
    if (has_containers && !inference_is_stale(self)) {
        abstract_pack(self, &packed, run->parameters);
        run->has_grown |= keep_packed(self, &self->callable->parameters, &packed);
    }
}

/* ---- Its summary ---- */

/* Tells whether there was room for the effect. */
static bool add_global(callable *subject, const jibe_array *array, bool writes, bool *has_grown) {
    global_effect *known = (global_effect *)subject->globals.bytes;
    size_t count = subject->globals.length / sizeof *known, bytes = array->rank * sizeof(int64_t);
    for (size_t i = 0; i < count; i++) {
        const jibe_array *other = &known[i].array;
        if (other->data == array->data && other->type_code == array->type_code &&
            other->rank == array->rank && memcmp(other->shape, array->shape, bytes) == 0 &&
            memcmp(other->strides, array->strides, bytes) == 0) {
            *has_grown |= writes && !known[i].writes;
            known[i].writes |= writes;
            return true;
        }
    }
    if (count < MAX_GLOBAL_EFFECTS) {
        text_append(&subject->globals, (const char *)&(global_effect){*array, writes},
                    sizeof *known);
        *has_grown = true;
    }
    return count < MAX_GLOBAL_EFFECTS && !subject->globals.failed;
}

static bool add_globals_at(callable *subject, const program *code, memory_effect effect,
                           bool *has_grown) {
    const void *address = NULL;
    for (size_t i = 0; i < code->externals.count; i++) {
        const external *each = &code->externals.items[i];
        address = strcmp(each->name, effect.pointer->name) == 0 ? each->address : address;
    }
    bool fits = true;
    for (size_t i = 0; i < code->arrays.count; i++) {
        if (code->arrays.items[i].data == address) {
            fits &= add_global(subject, &code->arrays.items[i], effect.writes, has_grown);
        }
    }
    return fits;
}

/* Effects only accumulate, so that those of a cycle settle. */
static void summarise(body_run *run, program *code) {
    callable *subject = run->model.callable;
    callable_effects *all = &subject->effects, before = *all;
    function_summary summary = effects_summarise(code);
    for (size_t i = 0; i < summary.memory.count; i++) {
        memory_effect effect = summary.memory.items[i];
        const inst *root = effect.pointer;
        if (root && root->op == OP_PARAMETER && root->argument) {
            *(effect.writes ? &all->writes : &all->reads) |= UINT64_C(1) << (root->argument - 1);
        } else if (!root || root->op != OP_SYMBOL ||
                   !add_globals_at(subject, code, effect, &run->has_grown)) {
            *(effect.writes ? &all->writes_anywhere : &all->reads_anywhere) = true;
        }
        all->changes_memory |= effect.writes;
    }
    subject->changes_containers |= subject->work->typed->changes_containers;
    all->allocates |= summary.allocates;
    all->raises |= summary.raises;
    all->changes_memory |= subject->work->typed->may_write_anywhere;
    run->has_grown |= all->reads != before.reads || all->writes != before.writes ||
                      all->reads_anywhere != before.reads_anywhere ||
                      all->writes_anywhere != before.writes_anywhere ||
                      all->changes_memory != before.changes_memory;
}

static uint64_t count_operands(const inst *user, bool *is_counted) {
    uint64_t size = 0;
    for (size_t i = 0; i < user->count; i++) {
        const inst *operand = user->args[i];
        if (ir_is_floating(operand) && operand->count && !is_counted[operand->id]) {
            is_counted[operand->id] = true;
            size += 1 + count_operands(operand, is_counted);
        }
    }
    return size;
}

/* A recursive callee is never inlined, so its size does not count. */
static uint64_t size_of(const block *body, bool *is_counted) {
    uint64_t size = 0;
    FOR_EACH_INST (each, body) {
        const callable *callee = each->kernel_call ? each->kernel_call->callee : NULL;
        size += (each->op != OP_GET && each->op != OP_SET && each->op != OP_ANCHOR) +
                count_operands(each, is_counted) +
                (callee && !callee->is_recursive ? callee->size : 0) +
                size_of(&each->body, is_counted) + size_of(&each->otherwise, is_counted);
    }
    return size;
}

static void type_and_summarise(void *context) {
    body_run *run = context;
    callable *subject = run->model.callable;
    specialisation *typed = subject->work->typed =
        specialise_inferring(&run->model, run_attempt, run);
    program *code = &typed->code;
    summarise(run, code);
    uint64_t size =
        typed->inlined_calls + size_of(&code->functions.items[0]->body,
                                       ARENA_ARRAY(code->memory, bool, code->inst_count + 1));
    subject->size = size < MAX_SIZE ? (uint32_t)size : MAX_SIZE;
}

jibe_error *callable_type_once(typer *caller, callable *subject, const call_pattern *wanted,
                               const char *packed_parameters, bool *has_grown) {
    call_graph *graph = caller->job->graph;
    callable_work *work = subject->work;
    callable_drop_ir(graph, work);
    body_run run = {.model = {.memory = &work->memory,
                              .job = caller->job,
                              .activation = caller->activation,
                              .settling = caller->settling,
                              .callable = subject},
                    .wanted = wanted,
                    .packed_parameters = packed_parameters};
    jibe_error *error = arena_try(&work->memory, type_and_summarise, &run);
    graph->pending_bytes += work->pending_bytes = work->memory.bytes;
    *has_grown = run.has_grown;
    return error;
}

/* ---- The caller ---- */

static void add_effect(typer *self, effect_list *effects, const array *touched, bool writes) {
    region *view = touched ? ARENA_NEW(self->memory, region) : NULL;
    if (view) {
        *view = array_region(touched);
    }
    ARENA_PUSH(self->memory, *effects, (memory_effect){view ? view->data : NULL, view, writes});
}

static const kernel_call *describe_call(typer *self, callable *callee, const call_pattern *given) {
    const callable_effects *known = &callee->effects;
    kernel_call *made = ARENA_NEW(self->memory, kernel_call);
    *made = (kernel_call){callee, {.allocates = known->allocates, .raises = known->raises}};
    effect_list *effects = &made->summary.memory;
    for (size_t i = 0; i < given->parts.count && i < MAX_TRACKED_PARTS; i++) {
        if ((known->reads | known->writes) >> i & 1) {
            add_effect(self, effects, given->parts.items[i].array, known->writes >> i & 1);
        }
    }
    const global_effect *globals = (const global_effect *)callee->globals.bytes;
    for (size_t i = 0; i < callee->globals.length / sizeof *globals; i++) {
        jibe_array global = globals[i].array;
        const value *imported = host_value(self, &(jibe_value){JIBE_ARRAY, .as.array = &global});
        add_effect(self, effects, as_numpy_operand(self, imported)->array, globals[i].writes);
    }
    if (known->reads_anywhere || known->writes_anywhere) {
        add_effect(self, effects, NULL, known->writes_anywhere);
    }
    return made;
}

static void pass_parts(typer *self, const call_pattern *given, inst_list *args) {
    const part_list *parts = &given->parts;
    inst *packed = NULL;
    if (parts->count > MAX_PARAMETERS) {
        packed = ir_stack(self->code, parts->count * PART_BYTES);
        ARENA_PUSH(self->memory, *args, packed);
    }
    for (size_t i = 0; i < parts->count; i++) {
        if (packed) {
            store_field(self, packed, i * PART_BYTES, parts->items[i].content);
        } else if (!is_pinned(given, i)) {
            ARENA_PUSH(self->memory, *args, parts->items[i].content);
        }
    }
}

/* Another object's entry may not be loaded yet, so it is read from its callable. */
static inst *emit_call(typer *self, callable *callee, const inst_list *args) {
    bool is_direct = callee == self->callable || !self->job->graph->is_shared;
    const char *name = callee == self->callable ? own_name(self)
                       : is_direct ? private_name(self, callee)
                                   : external_address(self, "callee", &callee->code.entry)->name;
    inst *call = call_catchable(self, name, args->count, args->items);
    call->flags |= INST_OPAQUE | (is_direct ? 0 : INST_INDIRECT);
    self->code->calls_kernels = true;
    return call;
}

const value *callable_result(typer *self, const callable *callee) {
    const value *result =
        callee->result.length ? abstract_unpack(self, callee->result.bytes) : NULL;
    if (result && value_holds_containers(result)) {
        share_types_here(self, "result", result);
    }
    return result;
}

const value *callable_call(typer *self, callable *callee, const call_pattern *given) {
    program *code = self->code;
    const value *result = callable_result(self, callee);
    self->result->changes_containers |= callee->changes_containers;
    /* A result may be an argument under another type variable, so a change to it would go unseen.
     */
    if (callee->changes_containers || (result && value_holds_containers(result))) {
        containers_may_change(given->parameters);
    }
    part_list results = result ? abstract_split(self, result, NULL) : (part_list){0};
    inst *place = ir_stack(code, (results.count + 1) * PART_BYTES);
    inst_list args = {0};
    ARENA_PUSH(self->memory, args, self->function->state);
    ARENA_PUSH(self->memory, args,
               self->stack_floor ? self->stack_floor
                                 : ir_call(code, TYPE_POINTER, "jibe_rt_stack_floor", 0, NULL));
    ARENA_PUSH(self->memory, args, place);
    pass_parts(self, given, &args);
    const kernel_call *described = describe_call(self, callee, given);
    emit_call(self, callee, &args)->kernel_call = described;
    if (callee->effects.changes_memory) {
        note_write(self, NULL);
    }
    if (!result) {
        raise_here(self, JIBE_ERROR_INTERNAL, "a kernel that cannot return has returned");
    }
    for (size_t i = 0; i < results.count; i++) {
        part *each = &results.items[i];
        each->content = load_field(self, each->type, place, i * PART_BYTES);
        if (each->is_owner) {
            ir_keep(code, ir_slot(code), each->content);
        }
    }
    return abstract_assemble(self, result, &results);
}
