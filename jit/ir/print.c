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
    bool *shown;
    int depth;
} printer;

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

static void print_details(text *out, const inst *printed) {
    if (printed->op == OP_MATH) {
        text_printf(out, " %s", math_functions[printed->integer].name);
    } else if (printed->op == OP_SYMBOL || printed->op == OP_CALL) {
        text_printf(out, " %s", printed->name);
    } else if (printed->op == OP_STACK || printed->op == OP_SLOT || printed->op == OP_BYTES) {
        text_printf(out, " %" PRId64, printed->integer);
    } else if (printed->target) {
        print_operand(out, printed->target);
    }
    for (size_t i = 0; i < printed->count; i++) {
        print_operand(out, printed->args[i]);
    }
    if (printed->flags & INST_FAST_MATH) {
        text_printf(out, " fastmath");
    }
    if (printed->flags & (INST_INDEPENDENT | INST_PARALLEL)) {
        text_printf(out, " independent");
    }
    if (printed->op == OP_CHECK) {
        text_printf(out, " %s", jibe_error_kind_name(printed->site->kind));
    }
    if (printed->site) {
        text_printf(out, " (line %d)", printed->site->origin.where.line);
    }
}

static void print_inst(printer *to, const inst *printed) {
    to->shown[printed->id] = true;
    for (size_t i = 0; i < printed->count; i++) {
        if (!to->shown[printed->args[i]->id] && !ir_is_constant(printed->args[i])) {
            print_inst(to, printed->args[i]);
        }
    }
    if (printed->op == OP_ANCHOR) {
        return;
    }
    text_printf(to->out, "%*s", 2 * to->depth, "");
    if (printed->type != TYPE_VOID) {
        text_printf(to->out, "%%%" PRIu32 ": %s = ", printed->id,
                    printed->type == TYPE_POINTER ? "pointer" : kind_spelling(printed->type));
    } else if (printed->op == OP_LOOP || printed->op == OP_BLOCK) {
        text_printf(to->out, "%%%" PRIu32 ": ", printed->id);
    }
    text_printf(to->out, "%s", spellings[printed->op]);
    print_details(to->out, printed);
    if (printed->op >= OP_IF && printed->op <= OP_BLOCK) {
        print_block(to, &printed->body);
    }
    if (printed->otherwise.first) {
        text_printf(to->out, " else");
        print_block(to, &printed->otherwise);
    }
    text_printf(to->out, "\n");
}

void program_print(text *out, const program *code) {
    for (size_t i = 0; i < code->functions.count; i++) {
        const function *printed = code->functions.items[i];
        printer to = {out, ARENA_ARRAY(code->memory, bool, code->inst_count + 1), 0};
        text_printf(out, "function %s", printed->name);
        for (size_t j = 0; j < printed->parameters.count; j++) {
            to.shown[printed->parameters.items[j]->id] = true;
            print_operand(out, printed->parameters.items[j]);
        }
        print_block(&to, &printed->body);
        text_printf(out, "\n");
    }
}
