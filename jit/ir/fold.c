/* Making the pure instructions of the typed IR: each is folded, then shared with its equals. */
#include "jit/ir/lanes.h"
#include "jit/ir/math.h"
#include "jit/types/scalar.h"

#include <math.h>
#include <string.h>

/* A taller computation is anchored, which bounds the recursion of everything that walks one. */
enum { MAX_HEIGHT = 40 };

/* Costly work is anchored so that it runs where the source has it, and only there. */
static bool is_costly(const inst *made) {
    if (made->op == OP_MATH) {
        return math_functions[made->integer].source != MATH_INLINE;
    }
    return (made->op == OP_DIVIDE || made->op == OP_REMAINDER) && kind_is_integer(made->type) &&
           !ir_is_constant(made->args[1]);
}

static void inherit_from_operands(inst *pure) {
    for (size_t i = 0; i < pure->count; i++) {
        const inst *operand = pure->args[i];
        uint32_t height = operand->height > MAX_HEIGHT ? 1 : operand->height + 1;
        pure->height = height > pure->height ? height : pure->height;
        pure->newest = operand->newest > pure->newest ? operand->newest : pure->newest;
    }
}

static inst *make_pure(program *code, inst_key key, bool is_placed) {
    size_t count = 0;
    while (count < MAX_PURE_OPERANDS && key.operands[count]) {
        count++;
    }
    inst *made = (is_placed ? ir_emit_all : ir_new)(code, (opcode)key.op, (jibe_kind)key.type,
                                                    count, key.operands);
    made->key = key;
    made->lanes = key.lanes;
    made->flags = key.flags;
    made->integer = key.bits;
    memcpy(&made->real, &key.bits, sizeof made->real);
    inherit_from_operands(made);
    range_infer(made);
    return made;
}

inst *ir_share(program *code, inst_key key) {
    if (code->is_scheduled && key.operands[0]) {
        return make_pure(code, key, true);
    }
    inst *made;
    HASH_FIND(hh, code->pure_table, &key, sizeof key, made);
    if (!made) {
        made = make_pure(code, key, false);
        arena *table_memory = code->memory;
        HASH_ADD(hh, code->pure_table, key, sizeof key, made);
    }
    if (code->cursor.block && (made->height > MAX_HEIGHT || is_costly(made))) {
        ir_emit(code, OP_ANCHOR, TYPE_VOID, made);
    }
    return made;
}

/* For an operation on each lane by itself. Only an offset's base may stay a scalar beside a vector.
 */
static inst *share(program *code, inst_key key) {
    for (size_t i = 0; i < MAX_PURE_OPERANDS && key.operands[i]; i++) {
        key.lanes |= key.operands[i]->lanes;
    }
    for (size_t i = key.op == OP_OFFSET; key.lanes && i < MAX_PURE_OPERANDS && key.operands[i];
         i++) {
        key.operands[i] = ir_broadcast(code, key.operands[i], key.lanes);
    }
    return ir_share(code, key);
}

static inst *unary(program *code, opcode op, jibe_kind type, inst *operand) {
    return share(code, (inst_key){op, type, 0, 0, 0, {operand}});
}

inst *ir_integer(program *code, jibe_kind type, int64_t number) {
    int unused_bits = 64 - kind_bits(type);
    uint64_t shifted = (uint64_t)number << unused_bits;
    number =
        kind_is_signed(type) ? (int64_t)shifted >> unused_bits : (int64_t)(shifted >> unused_bits);
    inst *made = share(code, (inst_key){.op = OP_CONSTANT, .type = type, .bits = number});
    if (type == JIBE_BOOL) {
        made->low = made->high = number;
    }
    return made;
}

inst *ir_real(program *code, jibe_kind type, double number) {
    inst_key key = {.op = OP_CONSTANT, .type = type};
    number = type == JIBE_F32 ? (float)number : number;
    memcpy(&key.bits, &number, sizeof number);
    return share(code, key);
}

inst *ir_number(program *code, jibe_kind type, int64_t number) {
    return kind_is_float(type) ? ir_real(code, type, (double)number)
                               : ir_integer(code, type, number);
}

/* Rounding a float32 operation from its double result is exact for these four. */
static inst *fold_real_constants(program *code, opcode op, jibe_kind type, double left,
                                 double right) {
    switch (op) {
    case OP_ADD: return ir_real(code, type, left + right);
    case OP_SUBTRACT: return ir_real(code, type, left - right);
    case OP_MULTIPLY: return ir_real(code, type, left * right);
    case OP_DIVIDE: return ir_real(code, type, left / right);
    case OP_EQUAL: return ir_bool(code, left == right);
    case OP_LESS: return ir_bool(code, left < right);
    case OP_LESS_EQUAL: return ir_bool(code, left <= right);
    default: return NULL;
    }
}

static inst *fold_real(program *code, opcode op, inst *left, const inst *right) {
    if (!ir_is_constant(right)) {
        return NULL;
    }
    if (ir_is_constant(left)) {
        return fold_real_constants(code, op, left->type, left->real, right->real);
    }
    int exponent;
    if (op == OP_DIVIDE && fabs(frexp(right->real, &exponent)) == 0.5 && abs(exponent) < 100) {
        return ir_binary(code, OP_MULTIPLY, left, ir_real(code, left->type, 1 / right->real));
    }
    return op == OP_MULTIPLY && right->real == 1 ? left : NULL;
}

static uint64_t divide_constants(opcode op, bool is_signed, uint64_t left, uint64_t right) {
    if (right == 0) {
        return 0;
    }
    if (!is_signed) {
        return op == OP_DIVIDE ? left / right : left % right;
    }
    if (right == UINT64_MAX) {
        return op == OP_DIVIDE ? 0 - left : 0;
    }
    int64_t quotient = (int64_t)left / (int64_t)right, rest = (int64_t)left % (int64_t)right;
    bool rounded_up = rest != 0 && (rest < 0) != ((int64_t)right < 0);
    return op == OP_DIVIDE ? (uint64_t)(quotient - rounded_up) : rest + (rounded_up ? right : 0);
}

static inst *fold_integer_constants(program *code, opcode op, jibe_kind type, uint64_t left,
                                    uint64_t right) {
    bool is_signed = kind_is_signed(type), shifts_out = right >= (uint64_t)kind_bits(type);
    uint64_t result;
    switch (op) {
    case OP_ADD: result = left + right; break;
    case OP_SUBTRACT: result = left - right; break;
    case OP_MULTIPLY: result = left * right; break;
    case OP_DIVIDE:
    case OP_REMAINDER: result = divide_constants(op, is_signed, left, right); break;
    case OP_AND: result = left & right; break;
    case OP_OR: result = left | right; break;
    case OP_XOR: result = left ^ right; break;
    case OP_SHIFT_LEFT: result = shifts_out ? 0 : left << right; break;
    case OP_SHIFT_RIGHT:
        if (is_signed) {
            result = (uint64_t)((int64_t)left >> (shifts_out ? 63 : right));
        } else {
            result = shifts_out ? 0 : left >> right;
        }
        break;
    default: return NULL;
    }
    return ir_integer(code, type, (int64_t)result);
}

static bool has_constant(const inst *tested, opcode op) {
    return tested->op == op && ir_is_constant(tested->args[1]);
}

static inst *fold_integer_with_constant(program *code, opcode op, inst *left, inst *right,
                                        unsigned flags) {
    int64_t number = right->integer;
    bool all_ones = right == ir_integer(code, right->type, right->type == JIBE_BOOL ? 1 : -1);
    if (number == 0 && (op == OP_MULTIPLY || op == OP_AND)) {
        return right;
    }
    if ((number == 0 && (op == OP_ADD || op == OP_SUBTRACT || op == OP_OR || op == OP_XOR ||
                         op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT)) ||
        (number == 1 && (op == OP_MULTIPLY || op == OP_DIVIDE)) || (all_ones && op == OP_AND)) {
        return left;
    }
    if (all_ones && op == OP_OR) {
        return right;
    }
    if (op == OP_SUBTRACT && left->type == JIBE_I64 && number != INT64_MIN) {
        return ir_flagged(code, OP_ADD, left, ir_index(code, -number), flags);
    }
    if ((op == OP_ADD || op == OP_MULTIPLY || op == OP_XOR) && has_constant(left, op) &&
        !((flags | left->flags) & INST_EXACT)) {
        return ir_binary(code, op, left->args[0], ir_binary(code, op, left->args[1], right));
    }
    if (number > 0 && (number & (number - 1)) == 0 && (op == OP_DIVIDE || op == OP_REMAINDER)) {
        return op == OP_DIVIDE
                   ? ir_with(code, OP_SHIFT_RIGHT, left, __builtin_ctzll((uint64_t)number))
                   : ir_with(code, OP_AND, left, number - 1);
    }
    return NULL;
}

/* The small integer that a wide one was made from, or a constant that could be one; else NULL. */
static inst *small_source(inst *wide) {
    inst *source = wide->op == OP_CONVERT ? wide->args[0] : wide;
    bool is_small = source != wide ? kind_is_integer(source->type) && kind_bits(source->type) <= 16
                                   : ir_is_constant(wide);
    return is_small && range_within(source, INT16_MIN, INT16_MAX) &&
                   range_within(wide, INT16_MIN, INT16_MAX)
               ? source
               : NULL;
}

/* A sum of a few bytes is done in 16 bits, of which a vector holds four times as many. */
static inst *fold_narrow(program *code, opcode op, inst *left, inst *right) {
    inst *first = small_source(left), *second = small_source(right);
    bool compares = op >= OP_EQUAL && op <= OP_LESS_EQUAL;
    if (!first || !second || (first == left && second == right) || !kind_is_signed(left->type) ||
        kind_bits(left->type) <= 16 || (op > OP_MULTIPLY && !compares)) {
        return NULL;
    }
    first = ir_convert(code, first, JIBE_I16);
    second = ir_convert(code, second, JIBE_I16);
    if (compares) {
        return ir_binary(code, op, first, second);
    }
    return range_decide((opcode)(op - OP_ADD + OP_ADD_OVERFLOWS), first, second) == 0
               ? ir_convert(code, ir_binary(code, op, first, second), left->type)
               : NULL;
}

static inst *fold_integer(program *code, opcode op, inst *left, inst *right, unsigned flags) {
    int known = range_decide(op, left, right);
    if (known >= 0) {
        return ir_bool(code, known);
    }
    if (op == OP_MINIMUM || op == OP_MAXIMUM) {
        if (left == right || range_decide(OP_LESS_EQUAL, left, right) == 1) {
            return op == OP_MINIMUM ? left : right;
        }
        if (range_decide(OP_LESS_EQUAL, right, left) == 1) {
            return op == OP_MINIMUM ? right : left;
        }
    }
    if (op == OP_WRAP && (left->low >= 0 || left->high < 0)) {
        return left->low >= 0 ? left : ir_binary(code, OP_ADD, left, right);
    }
    if (op == OP_OUTSIDE && left->op == OP_FOR && left->args[0] == right) {
        return ir_bool(code, false);
    }
    if (left == right && (op == OP_EQUAL || op == OP_LESS || op == OP_LESS_EQUAL)) {
        return ir_bool(code, op != OP_LESS);
    }
    if (left == right && (op == OP_AND || op == OP_OR || op == OP_SUBTRACT)) {
        return op == OP_SUBTRACT ? ir_integer(code, left->type, 0) : left;
    }
    if (op == OP_SUBTRACT && left->op == OP_ADD && left->args[0] == right) {
        return left->args[1];
    }
    if (!ir_is_constant(right)) {
        return NULL;
    }
    if (ir_is_constant(left)) {
        return fold_integer_constants(code, op, left->type, (uint64_t)left->integer,
                                      (uint64_t)right->integer);
    }
    return fold_integer_with_constant(code, op, left, right, flags);
}

static bool commutes(opcode op, jibe_kind type) {
    return op == OP_ADD || op == OP_MULTIPLY || op == OP_AND || op == OP_OR || op == OP_XOR ||
           op == OP_EQUAL || op == OP_ADD_OVERFLOWS || op == OP_MULTIPLY_OVERFLOWS ||
           ((op == OP_MINIMUM || op == OP_MAXIMUM) && !kind_is_float(type));
}

inst *ir_flagged(program *code, opcode op, inst *left, inst *right, unsigned flags) {
    if (commutes(op, left->type) && !ir_is_constant(right) &&
        (ir_is_constant(left) || left->id > right->id)) {
        return ir_flagged(code, op, right, left, flags);
    }
    inst *folded;
    if (left->type == TYPE_POINTER) {
        folded = op == OP_OFFSET && ir_is(right, 0) ? left : NULL;
    } else if (kind_is_float(left->type)) {
        folded = fold_real(code, op, left, right);
    } else {
        flags &= ~(unsigned)INST_FAST_MATH;
        folded = fold_integer(code, op, left, right, flags);
        folded = folded ? folded : fold_narrow(code, op, left, right);
    }
    jibe_kind type = ir_compares(op) ? JIBE_BOOL : left->type;
    return folded ? folded : share(code, (inst_key){op, type, 0, flags, 0, {left, right}});
}

inst *ir_negate(program *code, inst *operand) {
    if (!kind_is_float(operand->type)) {
        return ir_binary(code, OP_SUBTRACT, ir_integer(code, operand->type, 0), operand);
    }
    return ir_is_constant(operand) ? ir_real(code, operand->type, -operand->real)
                                   : unary(code, OP_NEGATE, operand->type, operand);
}

inst *ir_not(program *code, inst *condition) {
    return ir_with(code, OP_XOR, condition, 1);
}

inst *ir_select(program *code, inst *condition, inst *chosen, inst *otherwise) {
    if (chosen == otherwise || ir_is_constant(condition)) {
        return ir_is(condition, 0) ? otherwise : chosen;
    }
    if (has_constant(condition, OP_XOR)) {
        return ir_select(code, condition->args[0], otherwise, chosen);
    }
    if (chosen->type == JIBE_BOOL && (chosen == condition || ir_is(chosen, 1))) {
        return ir_binary(code, OP_OR, condition, otherwise);
    }
    if (chosen->type == JIBE_BOOL && (otherwise == condition || ir_is(otherwise, 0))) {
        return ir_binary(code, OP_AND, condition, chosen);
    }
    if ((condition->op == OP_LESS || condition->op == OP_LESS_EQUAL) &&
        kind_is_integer(chosen->type)) {
        if (condition->args[0] == chosen && condition->args[1] == otherwise) {
            return ir_binary(code, OP_MINIMUM, chosen, otherwise);
        }
        if (condition->args[1] == chosen && condition->args[0] == otherwise) {
            return ir_binary(code, OP_MAXIMUM, chosen, otherwise);
        }
    }
    return share(code,
                 (inst_key){OP_SELECT, chosen->type, 0, 0, 0, {condition, chosen, otherwise}});
}

static int64_t saturate(double number, jibe_kind type) {
    int64_t low, high;
    range_of_type(type, &low, &high);
    if (isnan(number)) {
        return 0;
    }
    if (type == JIBE_U64) {
        return number >= 0x1p64 ? -1 : (int64_t)(uint64_t)fmax(number, 0);
    }
    return number >= (double)high ? high : (int64_t)fmax(number, (double)low);
}

static inst *convert_constant(program *code, const inst *operand, jibe_kind type) {
    int64_t number = operand->integer;
    if (kind_is_float(operand->type)) {
        return kind_is_float(type) ? ir_real(code, type, operand->real)
                                   : ir_integer(code, type, saturate(operand->real, type));
    }
    if (type == JIBE_F32) {
        return ir_real(code, type,
                       operand->type == JIBE_U64 ? (float)(uint64_t)number : (float)number);
    }
    if (type == JIBE_F64) {
        return ir_real(code, type,
                       operand->type == JIBE_U64 ? (double)(uint64_t)number : (double)number);
    }
    return ir_integer(code, type, number);
}

inst *ir_convert(program *code, inst *operand, jibe_kind type) {
    if (operand->type == type) {
        return operand;
    }
    if (type == JIBE_BOOL) {
        return ir_not(code, ir_with(code, OP_EQUAL, operand, 0));
    }
    if (ir_is_constant(operand)) {
        return convert_constant(code, operand, type);
    }
    if (operand->op == OP_CONVERT && operand->args[0]->type == type &&
        kind_sort(type) == kind_sort(operand->type) &&
        kind_bits(operand->type) >= kind_bits(type)) {
        return operand->args[0];
    }
    return unary(code, OP_CONVERT, type, operand);
}

inst *ir_truncate(program *code, inst *operand, jibe_kind type) {
    return ir_is_constant(operand)
               ? convert_constant(code, operand, type)
               : share(code, (inst_key){OP_CONVERT, type, 0, INST_EXACT, 0, {operand}});
}

inst *ir_bitcast(program *code, inst *operand, jibe_kind type) {
    return operand->type == type ? operand : unary(code, OP_BITCAST, type, operand);
}

inst *ir_math(program *code, int math_function, inst *first, inst *second) {
    /* Only exact functions fold: the others must agree with their run-time results to the bit. */
    static double (*const exact[])(double) = {
        [MATH_fabs] = fabs, [MATH_sqrt] = sqrt,   [MATH_floor] = floor,
        [MATH_ceil] = ceil, [MATH_trunc] = trunc, [MATH_rint] = rint,
    };
    if (math_function <= MATH_rint && ir_is_constant(first)) {
        return ir_real(code, first->type, exact[math_function](first->real));
    }
    return share(code, (inst_key){OP_MATH, first->type, 0, 0, math_function, {first, second}});
}

inst *ir_subscript(program *code, inst *pointer, inst *index, inst *stride) {
    if (ir_is(index, 0) || ir_is(stride, 0)) {
        return pointer;
    }
    return ir_share(code,
                    (inst_key){OP_SUBSCRIPT, TYPE_POINTER, 0, 0, 0, {pointer, index, stride}});
}

void ir_redefine(program *code, inst *pure, opcode op, inst *left, inst *right) {
    HASH_DELETE(hh, code->pure_table, pure);
    pure->op = op;
    pure->count = 2;
    pure->key = (inst_key){op, pure->type, pure->lanes, 0, 0, {left, right}};
    pure->height = 0;
    inherit_from_operands(pure);
    inst *equal;
    HASH_FIND(hh, code->pure_table, &pure->key, sizeof pure->key, equal);
    if (!equal) {
        arena *table_memory = code->memory;
        HASH_ADD(hh, code->pure_table, key, sizeof pure->key, pure);
    }
}

static inst *refold(program *code, const inst *model, inst *const *args) {
    inst_key key = {model->op, model->type, 0, model->key.flags, model->integer, {0}};
    memcpy((void *)key.operands, (const void *)args, model->count * sizeof(inst *));
    switch (model->op) {
    case OP_NEGATE: return ir_negate(code, args[0]);
    case OP_SELECT: return ir_select(code, args[0], args[1], args[2]);
    case OP_CONVERT:
        return (key.flags & INST_EXACT ? ir_truncate : ir_convert)(code, args[0], model->type);
    case OP_BITCAST: return ir_bitcast(code, args[0], model->type);
    case OP_MATH: return ir_math(code, (int)model->integer, args[0], key.operands[1]);
    case OP_SUBSCRIPT: return ir_subscript(code, args[0], args[1], args[2]);
    case OP_BROADCAST: return args[0];
    default: break;
    }
    if (!ir_is_lanewise(model->op)) {
        key.lanes = model->lanes;
        return ir_share(code, key);
    }
    /* The order of the operands decides which product LLVM fuses into a sum, so it is kept. */
    return kind_is_float(model->type) && !ir_is_constant(args[0]) && !ir_is_constant(args[1])
               ? share(code, key)
               : ir_flagged(code, model->op, args[0], args[1], key.flags);
}

/* The model's own anchor, if it needs one, serves for the result. */
inst *ir_remake(program *code, const inst *model, inst *const *args) {
    const cursor at = code->cursor;
    const origin *made_for = code->origin;
    code->cursor = (cursor){0};
    code->origin = model->origin;
    inst *made = ir_broadcast(code, refold(code, model, args), model->lanes);
    code->cursor = at;
    code->origin = made_for;
    return made;
}
