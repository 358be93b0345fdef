/* The typed IR: one specialisation, as structured control flow over machine scalars and vectors.
 *
 * Tuples, complex numbers and array descriptors are already taken apart. Values are in SSA form,
 * and those that merge go through variables, not phis. Instructions with effects are *placed* in
 * blocks, and a placed value is visible to the rest of its block, nested blocks included.
 *
 * Pure instructions *float*: each distinct computation exists once, and is folded as it is made.
 * Only scheduling, late among the passes, places them, outside every loop that they do not depend
 * on. So a pure instruction must be safe to run on any operands.
 *
 * A check, a call, a poll or a `raise` names its *handler* as `target`: the innermost block around
 * it whose type is a pointer. A failure leaves that block, whose value is then the error, and NULL
 * if it ended in another way. With no handler, the function or the closure returns the error. */
#ifndef JIT_IR_TYPED_H
#define JIT_IR_TYPED_H

#include "jit/ir/external.h"
#include "jit/kernel/kernel.h"
#include "jit/support/table.h"

/* An instruction's type is a real element type, JIBE_BOOL to JIBE_F64, or one of these. */
#define TYPE_POINTER JIBE_OBJECT
#define TYPE_VOID JIBE_NONE

/* Enumerator, spelling, operand count (-1 for any). The floating ones come first. */
#define OPCODES(X)                                                                                 \
    X(OP_CONSTANT, "constant", 0)                                                                  \
    X(OP_PARAMETER, "parameter", 0)                                                                \
    X(OP_SYMBOL, "symbol", 0) /* the address of `name`, which the linker supplies */               \
    X(OP_BYTES, "bytes", 0)   /* the address of `integer` constant bytes, held in `name` */        \
    X(OP_STACK, "stack", 0)   /* the address of `integer` bytes of scratch memory */               \
    X(OP_SLOT, "slot", 0)     /* the address of the function's buffer_slot `integer` */            \
    X(OP_VARIABLE, "variable", 0)                                                                  \
    X(OP_LANE_NUMBERS, "lane_numbers", 0) /* 0, 1, 2 and so on */                                  \
    X(OP_BROADCAST, "broadcast", 1)       /* from here to `find_lane`, see jit/ir/lanes.h */       \
    X(OP_FIRST_LANES, "first_lanes", 1)                                                            \
    X(OP_INTERLEAVE, "interleave", 2)                                                              \
    X(OP_ALTERNATE, "alternate", 1) /* every other lane, from lane `integer` */                    \
    X(OP_EXTRACT, "extract", 2)                                                                    \
    X(OP_REDUCE, "reduce", 1) /* by the opcode `integer`, half with half */                        \
    X(OP_ANY, "any", 1)                                                                            \
    X(OP_FIND_LANE, "find_lane", 1) /* the first that is set, or with `integer` the last */        \
    X(OP_ADD, "add", 2)             /* integers wrap */                                            \
    X(OP_SUBTRACT, "subtract", 2)                                                                  \
    X(OP_MULTIPLY, "multiply", 2)                                                                  \
    X(OP_DIVIDE, "divide", 2)       /* integers round down, and give 0 for a zero divisor */       \
    X(OP_REMAINDER, "remainder", 2) /* integers only; likewise */                                  \
    X(OP_NEGATE, "negate", 1)       /* floats only */                                              \
    X(OP_AND, "and", 2)                                                                            \
    X(OP_OR, "or", 2)                                                                              \
    X(OP_XOR, "xor", 2)                                                                            \
    X(OP_SHIFT_LEFT, "shift_left", 2) /* a count out of range shifts everything out */             \
    X(OP_SHIFT_RIGHT, "shift_right", 2)                                                            \
    X(OP_MINIMUM, "minimum", 2) /* a NaN wins */                                                   \
    X(OP_MAXIMUM, "maximum", 2)                                                                    \
    X(OP_EQUAL, "equal", 2)                                                                        \
    X(OP_LESS, "less", 2)                                                                          \
    X(OP_LESS_EQUAL, "less_equal", 2)                                                              \
    X(OP_ADD_OVERFLOWS, "add_overflows", 2)                                                        \
    X(OP_SUBTRACT_OVERFLOWS, "subtract_overflows", 2)                                              \
    X(OP_MULTIPLY_OVERFLOWS, "multiply_overflows", 2)                                              \
    X(OP_OUTSIDE, "outside", 2) /* index, size: the index is not in [0, size) */                   \
    X(OP_WRAP, "wrap", 2)       /* index, size: a negative index counts from the end */            \
    X(OP_SELECT, "select", 3)                                                                      \
    X(OP_CONVERT, "convert", 1) /* floats saturate as they become integers, with NaN as 0 */       \
    X(OP_BITCAST, "bitcast", 1)                                                                    \
    X(OP_MATH, "math", -1)          /* `integer` is a math_function */                             \
    X(OP_OFFSET, "offset", 2)       /* pointer, bytes */                                           \
    X(OP_SUBSCRIPT, "subscript", 3) /* pointer, index, stride: one axis of an access */            \
    X(OP_ANCHOR, "anchor", -1) /* computes its operand here if it is used; or marks a place */     \
    X(OP_LOAD, "load", -1)     /* pointer, maybe a mask. Lanes are `integer` elements apart, */    \
    X(OP_STORE, "store", -1)   /* or have a pointer each. A store's value follows its pointer. */  \
    X(OP_GET, "get", 0)        /* `target` is the variable */                                      \
    X(OP_SET, "set", 1)                                                                            \
    X(OP_POLL, "poll", 1)         /* fails if its jibe_cancel says so */                           \
    X(OP_CHECK, "fail_if", -1)    /* condition, then the numbers in the site's message */          \
    X(OP_CALL, "call", -1)        /* the symbol `name`; with a site, it returns an error */        \
    X(OP_ALLOCATE, "allocate", 2) /* bytes, whether zeroed: a buffer, kept in the slot `target` */ \
    X(OP_RETAIN, "retain", 1)   /* makes one more reference to a buffer, or to nothing for NULL */ \
    X(OP_KEEP, "keep", 1)       /* the slot `target` takes over a reference, and drops its last */ \
    X(OP_RELEASE, "release", 0) /* the slot `target` drops its reference, if it has one */         \
    X(OP_RAISE, "raise", 1)     /* fails with an error, unless that is NULL */                     \
    X(OP_IF, "if", 1)                                                                              \
    X(OP_FOR, "for", -1) /* stop, maybe start, and the step `integer`: its induction variable */   \
    X(OP_LOOP, "loop", 0)                                                                          \
    X(OP_BLOCK, "block", 0)                                                                        \
    X(OP_CLOSURE, "closure", -1) /* the function `name` of these parameters, written in place */   \
    X(OP_LEAVE, "leave", 0)      /* goes on after `target`, an enclosing `loop` or `block` */

typedef enum opcode {
#define OPCODE_ENUMERATOR(name, spelling, operands) name,
    OPCODES(OPCODE_ENUMERATOR)
#undef OPCODE_ENUMERATOR
} opcode;

typedef enum inst_flags {
    INST_FAST_MATH = 1 << 0,
    INST_EXACT = 1 << 1,       /* a check has shown that it does not wrap or saturate */
    INST_FRESH = 1 << 2,       /* a pointer to memory that this function allocated */
    INST_ARGUMENT = 1 << 3,    /* a pointer to memory from before the call, or its extent */
    INST_ELEMENT = 1 << 4,     /* a load, store or call that touches array elements */
    INST_RARE = 1 << 5,        /* an `if` that is almost never taken, and has no `else` */
    INST_INDEPENDENT = 1 << 6, /* a `for` whose iterations are known not to interfere */
    INST_PARALLEL = 1 << 7,    /* a `for` that the user has declared so */
    INST_LIBRARY = 1 << 8,     /* a loop that the user did not write */
    INST_OPAQUE = 1 << 9,      /* a call that may do anything, for any length of time */
    INST_CHECKED = 1 << 10,    /* a `wrap` whose every use follows a check of its result */
    INST_MAP = 1 << 11,        /* the outermost `for` of an element-wise operation */
    INST_UNCHECKED = 1 << 12,  /* a `for` in which the user indexes with no bounds check */
    INST_OWNER = 1 << 13,      /* a variable that holds a buffer */
    INST_RECYCLES = 1 << 14,   /* a `release` in a loop, whose buffer is worth allocating again */
    INST_INDIRECT = 1 << 15,   /* a call of the function whose address the symbol `name` holds */
    INST_MAY_RACE = 1 << 19,   /* a parallel `for` whose iterations may share array elements */
    INST_OPEN_ENDED = 1 << 18, /* a loop of the library that no array or container bounds */
    INST_UNLIKELY = 1 << 17,   /* an `if` that is seldom taken, but may do anything */

    /* Loads and stores of containers. A call that changes one has both, and takes it third. */
    INST_HEADER = 1 << 25, /* of its length, a counter, or where its items are */
    INST_ITEM = 1 << 26,   /* of an item; also the `retain` of a buffer that was read from one */
    INST_DROPS = 1 << 27,  /* a call that may release what an item holds */

    /* Only the passes that carry out the loops' plans set these. */
    INST_NO_WRAP = 1 << 20,        /* an `add` that cannot wrap, wherever it is computed */
    INST_NOT_EMPTY = 1 << 21,      /* a `for` that has an iteration */
    INST_SELDOM_REPEATS = 1 << 22, /* a `loop` that is not worth hoisting anything out of */
    INST_CHUNKS = 1 << 23,         /* a `block` around the vector loops that are made of one loop */
    INST_PREFETCHES = 1 << 24,     /* a load or store that also asks for the memory ahead of it */
} inst_flags;

/* A place in the source with the chain of inlined calls that led to it. */
typedef struct origin {
    const unit *unit;
    const char *function;
    location where;
    const struct origin *caller;
} origin;

/* Where an instruction comes from and, for a check, what it raises. */
typedef struct site {
    origin origin;
    jibe_error_kind kind;
    const char *message;  /* with SITE_INT and the like for the check's numbers */
    bool passes_handlers; /* it is a limit of Jibe's, which no `except` catches */
    bool lists_arguments; /* see jibe_error_lists_arguments */
    size_t table_offset;  /* once the program has a table of sites: one more than its place there */
} site;

typedef struct inst inst;

typedef struct block {
    inst *first, *last;
    inst *owner; /* NULL for a function's body */
} block;

typedef struct inst_list {
    inst **items;
    size_t count;
} inst_list;

/* The memory that a strided array covers. */
typedef struct region {
    inst *data;
    int item_bytes, rank;
    inst *const *shape, *const *strides;
    bool may_self_overlap;
    inst *owner; /* the buffer that keeps the memory alive, or NULL if that is not known */
} region;

/* Array elements that may be read, or written too. */
typedef struct memory_effect {
    inst *pointer;      /* NULL if they may be anywhere */
    const region *view; /* all of this view, which starts at `pointer`; NULL for one element */
    bool writes;
} memory_effect;

typedef struct effect_list {
    memory_effect *items;
    size_t count;
} effect_list;

/* What a function does besides giving its result, with all that it calls. */
typedef struct function_summary {
    effect_list memory; /* on its parameters and on globals, but not on its own arrays */
    bool allocates;
    bool raises; /* other than by running out of stack */
} function_summary;

/* A call of a kernel that is compiled in a program of its own. */
typedef struct kernel_call {
    struct callable *callee;
    function_summary summary; /* in the caller's values. Only the planning of threads reads them. */
} kernel_call;

/* What a load, a store or a call touches of a container. It holds until passes begin to clone. */
typedef struct container_access {
    inst *container;
    inst *position;     /* of an item; NULL for the header */
    uint64_t alias_set; /* containers in different sets are different containers */
    int64_t
        field; /* an offset in the header, FIRST_ITEM_FIELD plus one in the item, or ANY_FIELD */
} container_access;

enum { ANY_FIELD = -1, FIRST_ITEM_FIELD = 256 };

enum { MAX_PURE_OPERANDS = 3 };

/* Everything that tells one pure instruction from another. It has no padding. */
typedef struct inst_key {
    uint8_t op, type;
    uint16_t lanes;
    uint32_t flags;
    int64_t bits;
    inst *operands[MAX_PURE_OPERANDS];
} inst_key;

struct inst {
    opcode op;
    jibe_kind type;
    uint16_t lanes; /* 0 for a scalar */
    unsigned flags;
    uint32_t id;     /* in order of making, so operands come first; indexes the passes' tables */
    uint32_t newest; /* the greatest id among the placed instructions that it is computed from */
    uint32_t height; /* of the pure computation above its nearest anchors */
    size_t count;
    inst **args;
    int64_t integer;   /* a constant, sign- or zero-extended as its type says */
    double real;       /* a float constant */
    int64_t low, high; /* integers: bounds. A uint64 that may pass 2^63 has the widest. */
    const char *name;
    inst *target;
    const site *site;
    const kernel_call *kernel_call;
    const container_access *access;
    const origin *origin; /* its statement, if there are to be line tables */
    const region *region; /* of a root pointer, when known: all that is reached through it */
    inst *stands_for;     /* of a pointer that may be to a temporary: where the elements end up */
    int argument;         /* one more than the position of the call's argument that it is from */

    block *parent;
    inst *previous, *next;
    block body, otherwise;

    inst_key key;
    UT_hash_handle hh;
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `each` */
#define FOR_EACH_INST(each, within) for (inst *each = (within)->first; each; (each) = (each)->next)

/* The same, for a body that may move or remove `each`. It skips what is put just after that. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `each` */
#define FOR_EACH_INST_SAFELY(each, within)                                                 \
    for (inst *each = (within)->first, *following; each && (following = each->next, true); \
         each = following)
/* NOLINTEND(bugprone-macro-parentheses) */

#define ENTRY_NAME "jibe.entry"

/* Every function returns a `jibe_error *`. */
typedef struct function {
    const char *name;
    inst_list parameters;
    inst *state; /* the run_state */
    block body;
    int slot_count;
} function;

typedef struct program {
    arena *memory;
    struct program
        *next;      /* another that goes into the same object, and whose entry stays private */
    bool is_callee; /* its entry is called by other compiled code, and not by the host */
    bool calls_kernels;
    bool is_baseline; /* it is to be translated plainly, and optimised once it is hot */
    struct {
        function **items; /* the entry comes first */
        size_t count;
    } functions;
    external_list externals;
    struct {
        jibe_array *items; /* the globals whose data and owners are among the externals */
        size_t count;
    } arrays;
    uint32_t inst_count;
    bool has_slots, has_containers;
    bool is_scheduled;   /* pure instructions are placed too, but for those with no operands */
    uint32_t live_count; /* of those, how many pruning left */
    inst *pure_table;
    size_t passes_done;
    struct loop_plans *plans; /* once they are made; see jit/passes/planning/plan.h */
    const origin *origin;     /* for the instructions that are made next */

    /* Where placed instructions go: before `before`, or at the end of the block. */
    struct cursor {
        block *block;
        inst *before;
    } cursor;
} program;

typedef struct cursor cursor;

/* Making and moving instructions (typed.c). */
inst *ir_new(program *code, opcode op, jibe_kind type, size_t count, inst *const *args);
inst *ir_emit(program *code, opcode op, jibe_kind type, inst *operand);
inst *ir_emit_all(program *code, opcode op, jibe_kind type, size_t count, inst *const *args);
inst *ir_copy(program *code, const inst *model); /* placed, with the same operands and no body */
void ir_remove(inst *placed);
void ir_move_here(program *code, inst *placed); /* to the cursor */
void ir_move_after(inst *place, block *emptied);
inst *ir_symbol(program *code, const char *name);
inst *ir_bytes(program *code, const void *bytes, size_t size);
inst *ir_stack(program *code, size_t size);
inst *ir_load(program *code, jibe_kind type, inst *pointer, unsigned flags);
void ir_store(program *code, inst *pointer, inst *stored, unsigned flags);
inst *ir_parameter(program *code, jibe_kind type);
inst *ir_variable(program *code, jibe_kind type);
inst *ir_vector_variable(program *code, jibe_kind type, int lanes);
inst *ir_variable_like(program *code, const inst *model);
inst *ir_get(program *code, inst *variable);
void ir_become_get(inst *placed, inst *variable); /* for all that use its value */
void ir_set(program *code, inst *variable, inst *stored);
void ir_leave_if(program *code, inst *condition, inst *construct);
inst *ir_loop_start(program *code, const inst *loop);
void ir_set_range(inst *loop, inst *start, inst *stop);
void ir_check(program *code, const site *raised, size_t count, inst *const *args);
inst *ir_slot(program *code);
inst *ir_allocate(program *code, inst *bytes, bool zeroed, const site *failing);
inst *ir_keep(program *code, inst *slot, inst *buffer);
inst *ir_release(program *code, inst *slot);
inst *ir_call(program *code, jibe_kind type, const char *name, size_t count, inst *const *args);

/* Moves the cursor into a new `if` that has no `else`, and returns the place after that. */
cursor ir_enter_if(program *code, inst *condition, unsigned flags);

/* Moves the cursor to the end of a construct's body, and returns where it was. */
cursor ir_enter(program *code, inst *construct);

/* Moves the cursor to just before an instruction, whose origin the next ones take. */
void ir_move_before(program *code, inst *placed);

/* The handler of a failure in a block, or NULL. */
inst *ir_handler(const block *within);

/* Makes the instructions of a block name their handler again, after they have been moved there. */
void ir_rename_handlers(const block *body);

/* The placed instructions with an opcode, in order: outer ones come before inner ones. */
inst_list ir_find(program *code, const block *body, opcode op);
inst_list program_find(program *code, opcode op);

/* A name for a function made from a part of the program, such as "jibe.task.7". */
const char *program_part_name(const program *code, const char *kind, size_t number);

static inline bool ir_is_lanewise(opcode op) {
    return op >= OP_ADD && op <= OP_OFFSET;
}

static inline bool ir_compares(opcode op) {
    return op >= OP_EQUAL && op <= OP_OUTSIDE;
}

static inline bool ir_is_construct(const inst *tested) {
    return tested->op >= OP_IF && tested->op <= OP_CLOSURE;
}

static inline bool ir_handles_errors(const inst *tested) {
    return tested->op == OP_BLOCK && tested->type == TYPE_POINTER;
}

static inline bool ir_names_handler(const inst *tested) {
    return (tested->op >= OP_POLL && tested->op <= OP_CALL) || tested->op == OP_RAISE;
}

/* The lanes that a load or store is limited to, or NULL. */
static inline inst *ir_mask_of(const inst *access) {
    size_t position = access->op == OP_LOAD ? 1 : 2;
    return access->count > position ? access->args[position] : NULL;
}

/* Whether it is pure. After scheduling, such an instruction may have a place all the same. */
static inline bool ir_is_floating(const inst *tested) {
    return tested->op < OP_ANCHOR;
}

static inline bool ir_is_loop(const inst *tested) {
    return tested->op == OP_FOR || tested->op == OP_LOOP;
}

/* Whether it runs code outside the function, as each instruction of ownership does too. */
static inline bool ir_is_call(const inst *tested) {
    return tested->op >= OP_CALL && tested->op <= OP_RELEASE;
}

/* Whether it is computed only from what was made before the loop, and so does not change in it. */
static inline bool ir_predates(const inst *tested, const inst *loop) {
    return tested->newest < loop->id;
}

static inline bool ir_is_constant(const inst *tested) {
    return tested->op == OP_CONSTANT;
}

/* Whether it does nothing unless its first operand holds, which is not expected. */
static inline bool ir_is_check(const inst *tested) {
    return tested->op == OP_CHECK || (tested->flags & INST_RARE);
}

/* Whether it is the integer or Boolean constant `number`. */
bool ir_is(const inst *tested, int64_t number);

/* Whether control never reaches the instruction after this one. */
bool ir_ends_block(const inst *tested);
bool ir_is_inside(const inst *placed, const inst *construct);

/* The pointer that this one is an offset from, and whether two such roots can share memory
 * (region.c). */
inst *ir_root(inst *pointer);
bool ir_may_alias(const inst *root, const inst *other_root);

/* Whether the spans from the lowest to the highest byte of two regions have a byte in common. */
inst *regions_meet(program *code, region first, region second);

/* False only if no two elements share a byte, as in slices and transposes of a contiguous array. */
inst *region_overlaps_itself(program *code, region tested);

/* Pure instructions, folded and shared (fold.c). A constant is first wrapped to fit its type. */
inst *ir_integer(program *code, jibe_kind type, int64_t number);
inst *ir_real(program *code, jibe_kind type, double number);
inst *ir_number(program *code, jibe_kind type, int64_t number);
inst *ir_flagged(program *code, opcode op, inst *left, inst *right, unsigned flags);
inst *ir_negate(program *code, inst *operand);
inst *ir_not(program *code, inst *condition);
inst *ir_select(program *code, inst *condition, inst *chosen, inst *otherwise);
inst *ir_convert(program *code, inst *operand, jibe_kind type);
inst *ir_truncate(program *code, inst *operand, jibe_kind type); /* a float checked to fit */
inst *ir_bitcast(program *code, inst *operand, jibe_kind type);
inst *ir_math(program *code, int math_function, inst *first, inst *second);
inst *ir_subscript(program *code, inst *pointer, inst *index, inst *stride);
inst *ir_remake(program *code, const inst *model, inst *const *args); /* on other operands */
inst *ir_share(program *code, inst_key key);                          /* with no folding */

/* Writes a constant's bytes as memory holds them. */
void ir_write_constant(void *place, const inst *number);

/* Makes a pure instruction another operation that gives the same value, for all that use it. */
void ir_redefine(program *code, inst *pure, opcode op, inst *left, inst *right);

static inline inst *ir_index(program *code, int64_t number) {
    return ir_integer(code, JIBE_I64, number);
}

static inline inst *ir_bool(program *code, bool truth) {
    return ir_integer(code, JIBE_BOOL, truth);
}

static inline inst *ir_binary(program *code, opcode op, inst *left, inst *right) {
    return ir_flagged(code, op, left, right, 0);
}

/* The same, with a constant on the right. */
static inline inst *ir_with(program *code, opcode op, inst *left, int64_t right) {
    return ir_binary(code, op, left,
                     ir_number(code, op == OP_OFFSET ? JIBE_I64 : left->type, right));
}

/* Bounds on integers (range.c). */
void range_of_type(jibe_kind type, int64_t *low, int64_t *high);
void range_infer(inst *made);
void range_narrow(inst *narrowed, int64_t low, int64_t high);
bool range_within(const inst *tested, int64_t low, int64_t high);

/* What the bounds say of a comparison or overflow test: 0, 1, or -1 when they do not decide it. */
int range_decide(opcode op, const inst *left, const inst *right);

/* Returns the first broken rule as an internal error, or NULL (verify.c). */
jibe_error *program_verify(const program *code, const char *last_pass);

/* print.c */
const char *opcode_spelling(opcode op);
void program_print(text *out, const program *code);

#endif
