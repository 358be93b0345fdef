/* The entry function of a specialisation, and the attempts that it takes to make it. */
#include "jit/specialise/specialise.h"

#include "jit/runtime/values/value.h"
#include "jit/specialise/boundary/encoded.h"
#include "jit/specialise/boundary/handles.h"
#include "jit/specialise/evaluation/classes/classes.h"
#include "jit/specialise/evaluation/evaluation.h"

static bool is_real_scalar(jibe_kind kind) {
    return kind_is_scalar(kind) && kind_sort(kind) != SORT_COMPLEX;
}

static const value *typed_parameter(typer *self, const type *expected) {
    if (is_real_scalar(expected->kind)) {
        return value_scalar(self, expected->kind,
                            function_parameter(self, kind_part(expected->kind)));
    }
    if (expected->kind == JIBE_ARRAY && expected->record) {
        const type *content = type_encoded_content(self->memory, expected);
        return encoded_from_host(self, expected, typed_parameter(self, content));
    }
    inst *pointer = function_parameter(self, TYPE_POINTER);
    if (expected->kind != JIBE_ARRAY) {
        return unbox(self, expected, pointer, false);
    }
    /* Nothing has dispatched on this array, so its type is checked here. */
    program *code = self->code;
    unsigned needed = 0, refused = JIBE_ARRAY_FAKE | (expected->readonly ? 0 : JIBE_ARRAY_READONLY);
    if (expected->layout != LAYOUT_ANY) {
        needed = expected->layout == LAYOUT_C ? JIBE_ARRAY_C_CONTIGUOUS : JIBE_ARRAY_F_CONTIGUOUS;
    }
    const char *message = "an array argument does not have the type that the function was made for";
    fail_if(self, ir_binary(code, OP_EQUAL, pointer, ir_integer(code, TYPE_POINTER, 0)),
            JIBE_ERROR_TYPE, message);
    inst *flags = load_field(self, JIBE_U32, pointer, offsetof(jibe_array, flags));
    inst *fits = ir_with(code, OP_EQUAL, ir_with(code, OP_AND, flags, needed | refused), needed);
    inst *dtype = load_field(self, JIBE_I32, pointer, offsetof(jibe_array, dtype));
    inst *rank = load_field(self, JIBE_I32, pointer, offsetof(jibe_array, rank));
    fits = ir_binary(code, OP_AND, fits, ir_with(code, OP_EQUAL, dtype, expected->dtype));
    fits = ir_binary(code, OP_AND, fits, ir_with(code, OP_EQUAL, rank, expected->rank));
    fail_if(self, ir_not(code, fits), JIBE_ERROR_TYPE, message);
    return unbox_array(self, expected, pointer, false);
}

static arguments read_arguments(typer *self, inst *boxes) {
    const compile_request *request = self->job->request;
    const call_query *call = &request->call;
    arguments args = {ARENA_ARRAY(self->memory, const value *, call->count + 1), call->count,
                      call->keywords};
    for (size_t i = 0; i < call->count; i++) {
        if (self->restart_state->pinned_arguments >> i & 1) {
            args.items[i] = host_value(self, &request->values[i]);
            continue;
        }
        args.items[i] =
            boxes ? unbox(self, call->args[i],
                          ir_with(self->code, OP_OFFSET, boxes, (int64_t)(i * sizeof(jibe_value))),
                          false)
                  : typed_parameter(self, call->args[i]);
        offer_for_pinning(args.items[i], i);
        size_t first = request->values ? containers_first_alias(request->values, i) : i;
        if (first < i) {
            share_container_type(self, args.items[first], args.items[i]);
        }
    }
    return args;
}

/* Fake arrays have no elements to compute a NumPy scalar from, so it becomes a fake of rank 0. */
static const value *as_fake(typer *self, const value *result) {
    if (is_object_of(result, "encoded")) {
        refuse(self, "a fake call cannot give %s", value_describe(self, result));
    }
    if (result->kind == VALUE_SCALAR && !kind_is_weak(result->dtype)) {
        return value_array(self, array_allocate(self, result->dtype, 0, NULL, LAYOUT_C, false));
    }
    value fake = *result;
    if (result->kind == VALUE_TUPLE) {
        fake.items = ARENA_ARRAY(self->memory, const value *, result->count + 1);
        for (size_t i = 0; i < result->count; i++) {
            fake.items[i] = as_fake(self, result->items[i]);
        }
    }
    return value_new(self, fake);
}

static void write_typed(typer *self, const value *result, inst *place) {
    if (result->kind == VALUE_SCALAR) {
        store_scalar(self, place, 0, convert(self, result, result->dtype, CONVERT_STORE));
    } else if (result->kind == VALUE_ARRAY) {
        call_fallible(self, "jibe_array_retain", 2,
                      (inst *[]){box_array(self, result->array), place});
    } else if (is_encoded(result) && value_type(self, result)->kind == JIBE_ARRAY) {
        write_typed(self, encoded_content(result), place);
    } else if (is_object_of(result, "bytes")) {
        inst *box = ir_stack(self->code, sizeof(jibe_value));
        box_owned(self, result, box);
        store_field(self, place, 0, load_field(self, TYPE_POINTER, box, offsetof(jibe_value, as)));
    } else if (result->kind != VALUE_NONE) {
        box_owned(self, result, place);
    }
}

static inst *fresh_state(typer *self) {
    inst *state = ir_stack(self->code, sizeof(run_state));
    for (size_t offset = 0; offset < sizeof(run_state); offset += sizeof(int64_t)) {
        store_field(self, state, offset, ir_index(self->code, 0));
    }
    return state;
}

static void run_entry(typer *self, void *context) {
    (void)context;
    const specialise_job *job = self->job;
    entry_form form = job->constant ? ENTRY_BOXED : job->request->form;
    function *entry = function_begin(self, ENTRY_NAME);
    entry->state = form == ENTRY_TYPED ? fresh_state(self) : function_parameter(self, TYPE_POINTER);
    inst *boxes = form == ENTRY_TYPED ? NULL : function_parameter(self, TYPE_POINTER);
    arguments args = job->constant ? (arguments){0} : read_arguments(self, boxes);
    inst *place = function_parameter(self, TYPE_POINTER);

    const value *result;
    if (job->constant) {
        self->activation->origin = (origin){job->source, "", job->constant->where, NULL};
        self->activation->before = job->constant->position;
        result = evaluate(self, job->constant->value);
    } else {
        for (size_t i = 0; i < args.count; i++) {
            args.items[i] = objects_imported(self, args.items[i]);
        }
        result = call_op(self, job->request->call.op, &args);
        if (job->request->result) {
            result = cast_declared(self, result, job->request->result);
        }
    }
    result = value_holds_containers(result) ? lists_as_inferred(self, result) : result;
    result = objects_exported(self, result);
    result = job->constant ? result : as_numpy_operand(self, result);
    result = form == ENTRY_TYPED ? value_present(self, result) : result;
    result = form == ENTRY_SHAPES_ONLY ? as_fake(self, result) : result;
    (form == ENTRY_TYPED ? write_typed : box_owned)(self, result, place);
    if (result->array) {
        result = value_array(self, array_stored(self, result->array));
    }
    self->result->result = value_type(self, result);
}

/* ---- String arguments ---- */

/* A try with the strings of some arguments as constants, and perhaps `bytes` as plain buffers. */
typedef struct entry_attempt {
    arena *memory;
    const specialise_job *job;
    uint64_t pinned;
    bool takes_buffers;
    specialisation *made;
} entry_attempt;

static const type *bytes_as_buffers(arena *memory, const type *given) {
    type draft = *given;
    const type **items = ARENA_ARRAY(memory, const type *, given->count);
    for (size_t i = 0; given->kind == JIBE_TUPLE && i < given->count; i++) {
        items[i] = bytes_as_buffers(memory, given->items[i]);
        draft.items = items;
    }
    draft.class = given->class == CLASS_BYTES ? CLASS_MEMORYVIEW : given->class;
    return type_intern(memory, &draft);
}

static void run_attempt(void *context) {
    entry_attempt *tried = context;
    arena *memory = tried->memory;
    specialise_job *job = ARENA_NEW(memory, specialise_job);
    compile_request *request = ARENA_NEW(memory, compile_request);
    *job = *tried->job;
    *request = *job->request;
    job->request = request;
    const type **types = ARENA_ARRAY(memory, const type *, request->call.count);
    for (size_t i = 0; i < request->call.count; i++) {
        types[i] = tried->pinned >> i & 1 ? type_of_constant(memory, &request->values[i])
                                          : request->call.args[i];
        types[i] = tried->takes_buffers ? bytes_as_buffers(memory, types[i]) : types[i];
    }
    request->call.args = types;
    tried->made = specialise_inferring(&(typer){.memory = memory, .job = job}, run_entry, NULL);
    tried->made->pinned_strings = tried->pinned;
}

/* Whether it gave code whose types do not depend on a string that is left. */
static bool succeeds(entry_attempt *tried) {
    jibe_error *error = arena_try(tried->memory, run_attempt, tried);
    if (error &&
        (jibe_error_get_kind(error) != JIBE_ERROR_TYPING || tried->job->graph->is_exhausted)) {
        arena_throw(tried->memory, error);
    }
    jibe_error_free(error);
    return !error && !tried->made->depends_on_strings;
}

specialisation *specialise_call(arena *memory, const specialise_job *job) {
    const compile_request *request = job->request;
    uint64_t needed = 0, strings = 0;
    bool has_bytes = false;
    for (size_t i = 0; !job->constant && i < request->call.count; i++) {
        const type *given = request->call.args[i];
        has_bytes |= bytes_as_buffers(memory, given) != given;
        if (request->values) {
            needed |= (uint64_t)type_holds_kind(given, JIBE_STRING) << i;
            strings |= (uint64_t)value_holds_kind(&request->values[i], JIBE_STRING) << i |
                       (uint64_t)value_holds_kind(&request->values[i], JIBE_TEXT) << i;
        }
    }
    if (!strings && !has_bytes) {
        return specialise_inferring(&(typer){.memory = memory, .job = job}, run_entry, NULL);
    }
    entry_attempt best = {memory, job, needed, false, NULL};
    if (succeeds(&best)) {
        return best.made;
    }
    best.pinned = strings;
    if (has_bytes && (strings == needed || !succeeds(&best))) {
        /* What only a buffer can do, such as `b.size`, works too. Failures are told of `bytes`. */
        best.takes_buffers = true;
        best.takes_buffers = succeeds(&best);
    }
    run_attempt(&best);

    /* Each string that stays pinned costs a compile for each of its values. */
    for (size_t i = 0; i < request->call.count; i++) {
        entry_attempt fewer = best;
        fewer.pinned &= ~(UINT64_C(1) << i) | needed;
        if (fewer.pinned != best.pinned && (fewer.pinned != needed || best.takes_buffers) &&
            succeeds(&fewer)) {
            best = fewer;
        }
    }
    return best.made;
}
