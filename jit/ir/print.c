/* The typed IR as text. A pure instruction is shown before its first use. */
#include "jit/ir/math.h"
#include "jit/ir/typed.h"
#include "jit/types/scalar.h"

#include <inttypes.h>

static const char *const spellings[] = {
#define OPCODE_SPELLING(name, spelling, operands) spelling,
    OPCODES(OPCODE_SPELLING)
#undef OPCODE_SPELLING
};

typedef struct printer {
    text *out;
    uint32_t *shown_in; /* by id: the last function that showed it, counted from 1 */
    uint32_t function;
    int depth;
} printer;

const char *opcode_spelling(opcode op) {
    return spellings[op];
}

static void print_inst(printer *to, const inst *printed);

static void print_operand(text *out, const inst *operand) {
    if (!ir_is_constant(operand)) {
        text_printf(out, " %%%" PRIu32, operand->id);
    } else if (kind_is_float(operand->type)) {
        text_printf(out, " ");
        text_float(out, operand->real, operand->type == JIBE_F32);
    } else {
        text_printf(out, " %" PRId64, operand->integer);
    }
}

static void print_block(printer *to, const block *printed) {
    text_printf(to->out, " {\n");
    to->depth++;
    FOR_EACH_INST (each, printed) {
        print_inst(to, each);
    }
    to->depth--;
    text_printf(to->out, "%*s}", 2 * to->depth, "");
}

static void print_operands(text *out, const inst *printed) {
    bool accesses = printed->op == OP_LOAD || printed->op == OP_STORE;
    bool has_start = printed->op == OP_FOR && printed->count == 2;
    for (size_t i = 0; i < printed->count; i++) {
        text_puts(out, accesses && i + 1 == printed->count && ir_mask_of(printed) ? " mask" : "");
        text_puts(out, has_start && i == 1 ? " from" : "");
        print_operand(out, printed->args[i]);
    }
    if ((accesses || printed->op == OP_FOR) && printed->integer != 0 && printed->integer != 1) {
        text_printf(out, " step %" PRId64, printed->integer);
    }
    if (printed->target && ir_names_handler(printed) && (printed->op != OP_CALL || printed->site)) {
        text_puts(out, " handler");
        print_operand(out, printed->target);
    }
}

static void print_details(text *out, const inst *printed) {
    if (printed->op == OP_MATH) {
        text_printf(out, " %s", math_functions[printed->integer].name);
    } else if (printed->op == OP_REDUCE) {
        text_printf(out, " %s", spellings[printed->integer]);
    } else if (printed->op == OP_SYMBOL || printed->op == OP_CALL || printed->op == OP_CLOSURE) {
        text_printf(out, " %s", printed->name);
    } else if (printed->op == OP_STACK || printed->op == OP_SLOT || printed->op == OP_BYTES ||
               printed->op == OP_ALTERNATE || printed->op == OP_FIND_LANE) {
        text_printf(out, " %" PRId64, printed->integer);
    } else if (printed->target && !ir_names_handler(printed)) {
        print_operand(out, printed->target);
    }
    print_operands(out, printed);
    if (printed->flags & INST_FAST_MATH) {
        text_printf(out, " fastmath");
    }
    if (printed->flags & (INST_INDEPENDENT | INST_PARALLEL)) {
        text_printf(out, " independent");
    }
    if (printed->flags & INST_RARE) {
        text_printf(out, " rare");
    }
    if (printed->op == OP_CHECK) {
        text_printf(out, " %s", jibe_error_kind_name(printed->site->kind));
    }
    if (printed->site) {
        text_printf(out, " (line %d)", printed->site->origin.where.line);
    }
}

static void print_inst(printer *to, const inst *printed) {
    to->shown_in[printed->id] = to->function;
    for (size_t i = 0; i < printed->count; i++) {
        const inst *operand = printed->args[i];
        if (to->shown_in[operand->id] != to->function && !ir_is_constant(operand) &&
            operand->op != OP_PARAMETER) {
            print_inst(to, operand);
        }
    }
    if (printed->op == OP_ANCHOR) {
        return;
    }
    text_printf(to->out, "%*s", 2 * to->depth, "");
    if (printed->type != TYPE_VOID) {
        text_printf(to->out, "%%%" PRIu32 ": %s", printed->id,
                    printed->type == TYPE_POINTER ? "pointer" : kind_spelling(printed->type));
        if (printed->lanes) {
            text_printf(to->out, " x %d", printed->lanes);
        }
        text_puts(to->out, " = ");
    } else if (printed->op == OP_LOOP || printed->op == OP_BLOCK) {
        text_printf(to->out, "%%%" PRIu32 ": ", printed->id);
    }
    text_printf(to->out, "%s", spellings[printed->op]);
    print_details(to->out, printed);
    if (ir_is_construct(printed)) {
        print_block(to, &printed->body);
    }
    if (printed->otherwise.first) {
        text_printf(to->out, " else");
        print_block(to, &printed->otherwise);
    }
    text_printf(to->out, "\n");
}

void program_print(text *out, const program *code) {
    printer to = {out, ARENA_ARRAY(code->memory, uint32_t, code->inst_count + 1), 0, 0};
    for (size_t i = 0; i < code->functions.count; i++) {
        const function *printed = code->functions.items[i];
        to.function++;
        text_printf(out, "function %s", printed->name);
        for (size_t j = 0; j < printed->parameters.count; j++) {
            print_operand(out, printed->parameters.items[j]);
        }
        print_block(&to, &printed->body);
        text_printf(out, "\n");
    }
}
