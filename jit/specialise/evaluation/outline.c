/* Calls that are not inlined: recursion, and big kernels that are called again and again. Such a
 * kernel becomes a function of its arguments' parts, which writes its result's parts to memory. */
#include "jit/specialise/evaluation/evaluation.h"

enum {
    /* Once a compile is this large, a kernel whose copies add up to so many nodes is called. */
    LARGE_COMPILE = 30000,
    INLINE_BUDGET = 1000,
    MAX_PASSES = 50,
    PART_BYTES = 8,
    MAX_PARAMETERS = 64, /* more parts go through memory, as LLVM is quadratic in them */
};

typedef struct outlined {
    const kernel *kernel;
    const value *parameters;
    const value *result; /* NULL while no call is known to return */
    const char *name;
    bool was_called;
    struct outlined *next;
} outlined;

typedef struct inlined_kernel {
    const kernel *kernel;
    size_t nodes;
    UT_hash_handle hh;
} inlined_kernel;

/* The library recurses on constants to unroll, so for it only the same constants are a cycle. */
static bool repeats_arguments(typer *self, const activation *running, const value **parameters) {
    for (size_t i = 0; i < running->kernel->parameters.count; i++) {
        const value *old = running->parameters[i], *new = parameters[i];
        if ((old->kind == VALUE_TUPLE || new->kind == VALUE_TUPLE) && old->count != new->count) {
            return false; /* without the cost of describing a long table for each of its items */
        }
        if (value_type(self, old) != value_type(self, new) ||
            (running->is_library && value_is_constant(old) && value_is_constant(new) &&
             !abstract_equal(abstract_of(self, old, 0), abstract_of(self, new, 0)))) {
            return false;
        }
    }
    return true;
}

bool should_outline(typer *self, const kernel *called, const value **parameters) {
    for (const activation *running = self->activation; running; running = running->caller) {
        if (running->kernel == called && repeats_arguments(self, running, parameters)) {
            return true;
        }
    }
    if (unit_is_standard(called->unit)) {
        return false;
    }
    inlined_kernel *record;
    HASH_FIND_PTR(self->inlined, (const void *)&called, record);
    if (!record) {
        record = ARENA_NEW(self->memory, inlined_kernel);
        record->kernel = called;
        arena *table_memory = self->memory;
        HASH_ADD_PTR(self->inlined, kernel, record);
        return false;
    }
    record->nodes += called->node_count;
    return record->nodes > INLINE_BUDGET && self->code->inst_count > LARGE_COMPILE;
}

typedef struct body_run {
    outlined *built;
    const type *declared_result;
    const value *result;
} body_run;

static void run_body(typer *self, void *context) {
    body_run *run = context;
    const value *abstract = run->built->parameters;
    part_list parts = abstract_split(self, abstract, NULL);
    inst *packed = parts.count > MAX_PARAMETERS ? function_parameter(self, TYPE_POINTER) : NULL;
    for (size_t i = 0; i < parts.count; i++) {
        jibe_kind type = parts.items[i].type;
        parts.items[i].content = packed ? load_field(self, type, packed, i * PART_BYTES)
                                        : function_parameter(self, type);
    }
    run->result =
        call_inline(self, run->built->kernel, abstract_assemble(self, abstract, &parts)->items,
                    run->declared_result, true);
}

static void write_result(typer *self, const outlined *built, const value *result, inst *place) {
    part_list parts = abstract_split(self, built->result, result);
    for (size_t i = 0; i < parts.count; i++) {
        store_field(self, place, i * PART_BYTES, parts.items[i].content);
        if (parts.items[i].is_owner) {
            ir_emit(self->code, OP_RETAIN, TYPE_VOID, parts.items[i].content);
        }
    }
}

/* Specialises the body once, and tells whether the result's abstract value has settled. */
static bool build_once(typer *self, outlined *built, const type *declared_result) {
    program *code = self->code;
    function *made = function_begin(self, built->name);
    made->state = function_parameter(self, TYPE_POINTER);
    self->stack_floor = function_parameter(self, TYPE_POINTER);
    inst *place = function_parameter(self, TYPE_POINTER);
    site *too_deep = ARENA_NEW(self->memory, site);
    *too_deep = (site){.kind = JIBE_ERROR_RECURSION, .message = "maximum recursion depth exceeded"};
    inst *is_too_deep = ir_binary(code, OP_LESS, ir_stack(code, 1), self->stack_floor);
    ir_check(code, too_deep, 1, &is_too_deep);

    built->was_called = false;
    body_run run = {built, declared_result, NULL};
    if (!reaches_end(self, run_body, &run)) {
        return true;
    }
    const value *known = built->result,
                *found = abstract_generalise(self, abstract_of(self, run.result, 0));
    built->result = merged(
        self, known ? abstract_generalise(self, abstract_join(self, known, found, true)) : found,
        "the result");
    write_result(self, built, run.result, place);
    return !built->was_called || (known && abstract_equal(known, built->result));
}

static outlined *build(typer *self, const kernel *called, const value *abstract,
                       const type *declared_result) {
    program *code = self->code;
    typer outer = *self;
    cursor saved = code->cursor;
    size_t position = code->functions.count;
    outlined *built = ARENA_NEW(self->memory, outlined);
    /* Not with a dot, as LLVM reserves the names that start with "llvm.". */
    *built = (outlined){.kernel = called,
                        .parameters = abstract,
                        .name = arena_format(self->memory, "%s$%zu", called->name, position),
                        .next = self->outlined};
    for (int pass = 0;; pass++) {
        /* What an earlier pass built relied on a result type that has since changed. */
        self->outlined = built;
        code->functions.count = position;
        if (build_once(self, built, declared_result)) {
            break;
        }
        if (pass == MAX_PASSES) {
            refuse(self, "the result type of `%s` keeps growing", called->name);
        }
    }
    self->function = outer.function;
    self->loop = outer.loop;
    self->stack_floor = outer.stack_floor;
    code->cursor = saved;
    return built;
}

static void pass_parts(typer *self, part_list parts, inst_list *args) {
    inst *packed = NULL;
    if (parts.count > MAX_PARAMETERS) {
        packed = ir_stack(self->code, parts.count * PART_BYTES);
        ARENA_PUSH(self->memory, *args, packed);
    }
    for (size_t i = 0; i < parts.count; i++) {
        if (packed) {
            store_field(self, packed, i * PART_BYTES, parts.items[i].content);
        } else {
            ARENA_PUSH(self->memory, *args, parts.items[i].content);
        }
    }
}

const value *call_outlined(typer *self, const kernel *called, const value **parameters,
                           const type *declared_result) {
    program *code = self->code;
    const value *given = value_compound(self, VALUE_TUPLE, called->parameters.count, parameters);
    const value *abstract = abstract_generalise(self, abstract_of(self, given, 0));
    outlined *found = self->outlined;
    while (found && (found->kernel != called || !abstract_equal(found->parameters, abstract))) {
        found = found->next;
    }
    found = found ? found : build(self, called, abstract, declared_result);
    found->was_called = true;

    part_list results = found->result ? abstract_split(self, found->result, NULL) : (part_list){0};
    inst *place = ir_stack(code, (results.count + 1) * PART_BYTES);
    inst_list args = {0};
    ARENA_PUSH(self->memory, args, self->function->state);
    ARENA_PUSH(self->memory, args,
               self->stack_floor ? self->stack_floor
                                 : ir_call(code, TYPE_POINTER, "jibe_rt_stack_floor", 0, NULL));
    ARENA_PUSH(self->memory, args, place);
    pass_parts(self, abstract_split(self, abstract, given), &args);
    call_fallible(self, found->name, args.count, args.items)->flags |= INST_OPAQUE;
    note_write(self, NULL);
    if (!found->result) {
        raise_here(self, JIBE_ERROR_INTERNAL, "a kernel that cannot return has returned");
    }
    for (size_t i = 0; i < results.count; i++) {
        inst *content = load_field(self, results.items[i].type, place, i * PART_BYTES);
        results.items[i].content = content;
        if (results.items[i].is_owner) {
            ir_keep(code, ir_slot(code), content);
        }
    }
    return abstract_assemble(self, found->result, &results);
}
