/* Checks the typed IR's rules, so that a fault in the compiler is an error and not a crash. */
#include "jit/ir/math.h"
#include "jit/ir/typed.h"
#include "jit/runtime/helpers/helpers.h"
#include "jit/support/name_map.h"
#include "jit/types/scalar.h"

static const int operand_counts[] = {
#define OPCODE_OPERANDS(name, spelling, operands) operands,
    OPCODES(OPCODE_OPERANDS)
#undef OPCODE_OPERANDS
};

typedef struct verifier {
    const program *code;
    const char *last_pass;
    arena memory;
    name_map *callees;        /* the program's functions */
    const bool **scope_of;    /* for each value seen so far, whether its block is still open */
    const function **user_of; /* of each variable, and of scratch memory */
    const function *within;
} verifier;

static void require(verifier *self, const inst *subject, bool holds, const char *problem) {
    if (!holds) {
        arena_throw(&self->memory,
                    jibe_error_new(JIBE_ERROR_INTERNAL,
                                   "a fault in Jibe: after the pass %s, `%s` %%%u in %s %s",
                                   self->last_pass, opcode_spelling(subject->op),
                                   (unsigned)subject->id, self->within->name, problem));
    }
}

static bool has_operand_count(const inst *tested) {
    size_t count = tested->count;
    switch (tested->op) {
    case OP_MATH: return count == (size_t)math_functions[tested->integer].operands;
    case OP_ANCHOR: return count <= 1;
    case OP_LOAD: return count == 1 || (tested->lanes && count == 2);
    case OP_STORE: return count == 2 || (tested->lanes && count == 3);
    case OP_CHECK: return count >= 1 && count <= 1 + SITE_MAX_NUMBERS;
    case OP_FOR: return count == 1 || count == 2;
    default: return operand_counts[tested->op] < 0 || (size_t)operand_counts[tested->op] == count;
    }
}

static bool is_scalar(const inst *tested, jibe_kind type) {
    return tested->type == type && !tested->lanes;
}

static bool is_like(const inst *tested, const inst *model) {
    return tested->type == model->type && tested->lanes == model->lanes;
}

static bool access_is_typed(const inst *access) {
    const inst *address = access->args[0], *mask = ir_mask_of(access);
    return address->type == TYPE_POINTER && (!address->lanes || address->lanes == access->lanes) &&
           (access->op == OP_LOAD || access->args[1]->lanes == access->lanes) &&
           (!mask || (mask->type == JIBE_BOOL && mask->lanes == access->lanes));
}

/* For the operations that work on each lane by itself. */
static bool lanewise_is_typed(const inst *tested) {
    const inst *first = tested->args[0], *last = tested->args[tested->count - 1];
    if (last->lanes != tested->lanes ||
        (first->lanes != tested->lanes && (tested->op != OP_OFFSET || first->lanes))) {
        return false;
    }
    switch (tested->op) {
    case OP_SELECT:
        return first->type == JIBE_BOOL && is_like(tested->args[1], tested) &&
               is_like(last, tested);
    case OP_OFFSET: return first->type == TYPE_POINTER && last->type == JIBE_I64;
    case OP_CONVERT:
    case OP_BITCAST: return first->type != tested->type;
    case OP_NEGATE:
    case OP_MATH:
        return kind_is_float(tested->type) && is_like(first, tested) && is_like(last, tested);
    default:
        return first->type == last->type &&
               tested->type == (ir_compares(tested->op) ? JIBE_BOOL : first->type);
    }
}

static bool is_typed(const inst *tested) {
    inst *const *args = tested->args;
    switch (tested->op) {
    case OP_SUBSCRIPT:
        return is_scalar(args[0], TYPE_POINTER) && is_scalar(args[1], JIBE_I64) &&
               is_scalar(args[2], JIBE_I64);
    case OP_BROADCAST: return args[0]->type == tested->type && args[0]->lanes < tested->lanes;
    case OP_INTERLEAVE: return is_like(args[0], args[1]) && tested->lanes == 2 * args[0]->lanes;
    case OP_ALTERNATE: return args[0]->lanes == 2 * tested->lanes;
    case OP_EXTRACT: return args[0]->lanes && is_scalar(args[1], JIBE_I64);
    case OP_REDUCE: return args[0]->lanes && is_scalar(tested, args[0]->type);
    case OP_FIRST_LANES: return tested->lanes && is_scalar(args[0], JIBE_I64);
    case OP_ANY:
    case OP_FIND_LANE: return args[0]->lanes && args[0]->type == JIBE_BOOL;
    case OP_LOAD:
    case OP_STORE: return access_is_typed(tested);
    case OP_GET: return is_like(tested, tested->target);
    case OP_SET: return is_like(args[0], tested->target);
    case OP_POLL:
    case OP_RAISE: return is_scalar(args[0], TYPE_POINTER);
    case OP_CHECK:
    case OP_IF: return is_scalar(args[0], JIBE_BOOL);
    case OP_FOR:
        return is_scalar(args[0], JIBE_I64) && is_scalar(args[tested->count - 1], JIBE_I64);
    default: return !ir_is_lanewise(tested->op) || lanewise_is_typed(tested);
    }
}

/* Machine code does not tell a signed integer from an unsigned one, or a pointer from a uintptr_t.
 */
static bool passes_as(jibe_kind given, jibe_kind declared) {
    return given == declared || (given == TYPE_POINTER && declared == JIBE_U64) ||
           (kind_is_integer(given) && kind_is_integer(declared) &&
            kind_bits(given) == kind_bits(declared));
}

static void verify_call(verifier *self, const inst *call) {
    if (call->flags & INST_OPAQUE) {
        return; /* a native overload, or a kernel in another program */
    }
    const function *own = name_map_find(self->callees, call->name);
    const helper_signature *declared = own ? NULL : helpers_signature(call->name);
    require(self, call, own || declared, "calls a function that is not declared");
    size_t count = own ? own->parameters.count : 0;
    while (declared && count < HELPER_MAX_PARAMETERS && declared->parameters[count] != TYPE_VOID) {
        count++;
    }
    bool fits = call->count == count && passes_as(call->site ? TYPE_POINTER : call->type,
                                                  own ? TYPE_POINTER : declared->result);
    for (size_t i = 0; fits && i < call->count; i++) {
        fits = !call->args[i]->lanes &&
               passes_as(call->args[i]->type,
                         own ? own->parameters.items[i]->type : declared->parameters[i]);
    }
    require(self, call, fits, "does not fit its callee's signature");
}

static void claim_storage(verifier *self, const inst *user, const inst *storage) {
    const function **owner = &self->user_of[storage->id];
    require(self, user, !*owner || *owner == self->within, "uses another function's storage");
    *owner = self->within;
}

static bool can_leave(const inst *leave) {
    const inst *outer = leave->parent->owner;
    while (outer && outer != leave->target && outer->op != OP_CLOSURE) {
        outer = outer->parent->owner;
    }
    return outer && (outer->op == OP_LOOP || outer->op == OP_BLOCK);
}

static void verify_target(verifier *self, const inst *placed) {
    if (placed->op == OP_GET || placed->op == OP_SET) {
        require(self, placed, placed->target && placed->target->op == OP_VARIABLE,
                "names no variable");
        claim_storage(self, placed, placed->target);
    } else if (placed->op == OP_LEAVE) {
        require(self, placed, can_leave(placed), "leaves something that it is not in");
    } else if (ir_names_handler(placed)) {
        require(self, placed, placed->target == ir_handler(placed->parent),
                "does not name the handler around it");
        require(self, placed, placed->op != OP_CHECK || placed->site, "has no site");
    }
}

static void verify_inst(verifier *self, const inst *tested, const bool *scope) {
    require(self, tested, has_operand_count(tested), "has the wrong number of operands");
    for (size_t i = 0; i < tested->count && tested->op != OP_CLOSURE; i++) {
        const inst *operand = tested->args[i];
        const bool *defined = self->scope_of[operand->id];
        require(self, tested, operand->type != TYPE_VOID && operand->op != OP_VARIABLE,
                "has an operand that is no value");
        if (operand->op == OP_STACK) {
            claim_storage(self, tested, operand);
        }
        if (!defined || !*defined) {
            bool floats = ir_is_floating(operand) && operand->op != OP_PARAMETER &&
                          (!self->code->is_scheduled || operand->count == 0);
            require(self, tested, floats, "uses a value that is out of scope");
            verify_inst(self, operand, scope);
        }
    }
    require(self, tested, is_typed(tested), "mixes types");
    self->scope_of[tested->id] = scope;
}

static void verify_block(verifier *self, const block *verified, inst_list parameters);

static void verify_placed(verifier *self, inst *placed, const bool *scope) {
    require(self, placed, !self->scope_of[placed->id], "is placed twice");
    require(self, placed,
            self->code->is_scheduled ? placed->op != OP_ANCHOR : !ir_is_floating(placed),
            "should have no place");
    require(self, placed,
            (!placed->body.first || ir_is_construct(placed)) &&
                (!placed->otherwise.first || placed->op == OP_IF),
            "should hold no block");
    verify_target(self, placed);
    verify_inst(self, placed, scope);
    if (placed->op == OP_CALL) {
        verify_call(self, placed);
    }
    if (ir_is_construct(placed)) {
        /* A `for`'s value is for its body, and any other construct's for what comes after it. */
        static const bool closed = false;
        self->scope_of[placed->id] = &closed;
        verify_block(self, &placed->body,
                     placed->op == OP_FOR       ? (inst_list){&placed, 1}
                     : placed->op == OP_CLOSURE ? (inst_list){placed->args, placed->count}
                                                : (inst_list){0});
        verify_block(self, &placed->otherwise, (inst_list){0});
        self->scope_of[placed->id] = placed->op == OP_FOR ? &closed : scope;
    }
}

static void verify_block(verifier *self, const block *verified, inst_list parameters) {
    bool *open = ARENA_NEW(&self->memory, bool);
    *open = true;
    for (size_t i = 0; i < parameters.count; i++) {
        self->scope_of[parameters.items[i]->id] = open;
    }
    const inst *previous = NULL;
    FOR_EACH_INST (each, verified) {
        require(self, each,
                each->parent == verified && each->previous == previous &&
                    (each->next || each == verified->last),
                "is wrongly linked into its block");
        verify_placed(self, each, open);
        previous = each;
    }
    *open = false;
}

static void verify_functions(void *context) {
    verifier *self = context;
    const program *code = self->code;
    self->scope_of = ARENA_ARRAY(&self->memory, const bool *, code->inst_count + 1);
    self->user_of = ARENA_ARRAY(&self->memory, const function *, code->inst_count + 1);
    for (size_t i = 0; i < code->functions.count; i++) {
        function *each = code->functions.items[i];
        name_map_add(&self->memory, &self->callees, each->name, each);
    }
    for (size_t i = 0; i < code->functions.count; i++) {
        self->within = code->functions.items[i];
        verify_block(self, &self->within->body, self->within->parameters);
    }
}

jibe_error *program_verify(const program *code, const char *last_pass) {
    verifier self = {.code = code, .last_pass = last_pass};
    jibe_error *error = arena_try(&self.memory, verify_functions, &self);
    arena_free(&self.memory);
    return error;
}
