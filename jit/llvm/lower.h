/* Lowering the typed IR to LLVM IR. It is written once for any number of lanes: a value is a scalar
 * or a vector as its operands are, and with one lane there is no mask.
 *
 * This header is shared by the files of this folder alone. */
#ifndef JIT_LLVM_LOWER_H
#define JIT_LLVM_LOWER_H

#include "jit/ir/host.h"
#include "jit/ir/scalar.h"
#include "jit/passes/plan.h"

#include <llvm-c/Core.h>

/* The ways in which a value may be wanted. */
typedef enum view {
    VIEW_NATURAL,    /* a vector if it differs between lanes, else a scalar */
    VIEW_FIRST_LANE, /* a scalar; for an affine address */
    VIEW_ALL_LANES,  /* a vector */
    VIEW_COUNT,
} view;

/* A stretch of code whose start dominates the rest. What it computes is visible until it closes. */
typedef struct scope {
    bool is_open;
    LLVMValueRef function;
    const struct frame *frame;
    bool is_finished; /* a whole segment, whose values later ones may still import */
    struct scope *outer;
} scope;

/* A loop being lowered, and the place before it where its invariants go. */
typedef struct level {
    LLVMBasicBlockRef preheader;
    scope *scope;
    int depth;
    struct level *outer;
} level;

typedef struct emitted {
    LLVMValueRef value;
    const scope *scope;
    int depth;                 /* of loops around it */
    const struct frame *frame; /* once a segment has wanted it: where a copy is */
    LLVMValueRef offset;
} emitted;

/* What cut.c finds out about a placed instruction or a cell. */
typedef struct cutting {
    uint32_t first, last; /* in the function's order: of it and its contents, or of a cell's uses */
    size_t weight;
    const inst *segment; /* the start of the one that uses a cell */
    bool starts_segment;
    bool is_shared; /* a cell that several segments use */
} cutting;

/* What lowering keeps for each instruction. */
typedef struct lowered {
    emitted views[VIEW_COUNT];
    LLVMValueRef storage; /* of a cell or of scratch memory */
    LLVMValueRef
        lane_storage;       /* of a cell in lanes; of a masked construct, the lanes that left it */
    LLVMBasicBlockRef exit; /* of a construct */
    LLVMValueRef forwarded; /* of a load and a store: the element that goes between iterations */
    int is_hoisted;         /* by how many of the loops around it */
    const struct frame *frame; /* in which `storage` is an offset */
    cutting cutting;
} lowered;

/* A value that a task takes from the function around it, with how that function has it. */
typedef struct captured {
    const inst *value;
    emitted outside;
} captured;

typedef struct capture_list {
    captured *items;
    size_t count;
} capture_list;

/* What a version of an outer loop knows of the guards of the loops inside it. */
typedef enum guard_state { GUARDS_UNKNOWN, GUARDS_HOLD, GUARDS_FAIL } guard_state;

typedef struct debug_info debug_info;
typedef struct segments segments;

/* The memory that a function or a task shares with its segments. */
typedef struct frame {
    LLVMValueRef owner, memory;
    size_t words;
    bool has_segments;
} frame;

typedef struct lowering {
    program *code;
    const codegen_options *options;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder, entry_builder;
    LLVMTypeRef i1, i8, i32, i64, pointer;
    lowered *table;
    debug_info *debug;    /* NULL without line tables */
    const origin *origin; /* of what is being lowered */

    const function *source;
    LLVMValueRef function, error, slots;
    LLVMBasicBlockRef start, leave_function;
    scope *outermost;
    frame *frame;
    LLVMValueRef partials;  /* for its threaded reductions, which take turns */
    segments *segments;     /* in a segment */
    capture_list *captures; /* in a task */
    scope *scope;
    level *level;
    guard_state inner_guards;
    bool is_cold; /* on the way to an error, where nothing is worth hoisting */

    /* In the fast version of a vector loop. */
    const inst *vector_loop;
    int lanes;
    const scope *vector_scope; /* that of its preheader */
    int vector_depth;
    bool masks_tail;             /* the chunk may be partial */
    bool is_divergent;           /* some lanes may be idle at the instruction being lowered */
    LLVMValueRef active;         /* holds the mask of the lanes that are running */
    LLVMValueRef turns_left;     /* holds how often the inner loops of this chunk may yet turn */
    LLVMBasicBlockRef hand_over; /* to the plain version */
    LLVMBasicBlockRef all_idle;  /* where to go on once no lane is left in the current block */
} lowering;

/* ---- Building blocks (build.c) ---- */

LLVMTypeRef machine_type(const lowering *self, jibe_kind type);
unsigned lanes_of(LLVMValueRef value); /* 0 for a scalar */
LLVMTypeRef shaped_like(LLVMTypeRef element, LLVMValueRef model);
LLVMValueRef constant_like(LLVMValueRef model, int64_t number);
LLVMValueRef splat(lowering *self, LLVMValueRef scalar, unsigned lanes);

/* Lane i of the result is lane `pick(i, context)` of the two vectors laid end to end. */
LLVMValueRef shuffle(lowering *self, LLVMValueRef first, LLVMValueRef second, unsigned lanes,
                     int (*pick)(int lane, const int *context), const int *context);
LLVMValueRef lanes_from(lowering *self, LLVMValueRef vector, int first, unsigned lanes);
LLVMValueRef new_variable(lowering *self, LLVMTypeRef type);
LLVMValueRef read_variable(lowering *self, LLVMValueRef variable);

/* False for NULL. Another version of the same loop may have been lowered in another function. */
bool is_own_variable(const lowering *self, LLVMValueRef variable);
LLVMBasicBlockRef new_block(lowering *self);

/* Jumps to `next` and goes on there. */
void continue_in(lowering *self, LLVMBasicBlockRef next);

/* Jumps to `target` if `condition` holds, or always for NULL, and goes on in a new block. */
void jump_if(lowering *self, LLVMValueRef condition, LLVMBasicBlockRef target);
LLVMValueRef call_named(lowering *self, const char *name, LLVMTypeRef result, unsigned count,
                        LLVMValueRef *args);
LLVMValueRef intrinsic(lowering *self, const char *name, unsigned count, LLVMTypeRef *overloads);
LLVMValueRef call_intrinsic(lowering *self, const char *name, unsigned count, LLVMValueRef *args);
void mark_likely(lowering *self, LLVMValueRef branch);
void add_attribute(lowering *self, LLVMValueRef function, const char *name);

/* ---- Values (value.c, operation.c, math.c) ---- */

LLVMValueRef lower_view(lowering *self, const inst *wanted, view how);
int depth_of(lowering *self, const inst *wanted); /* how many loops it has to be inside */
void define(lowering *self, const inst *defined, view how, LLVMValueRef value);
void scope_open(lowering *self);
void scope_close(lowering *self);

/* Ends the current block, which becomes the loop's preheader, and goes on in `header`. */
void level_open(lowering *self, LLVMBasicBlockRef header);
void level_close(lowering *self);

static inline LLVMValueRef lower_value(lowering *self, const inst *wanted) {
    return lower_view(self, wanted, VIEW_NATURAL);
}

/* The operands are all scalars or all vectors, but for a select's condition. */
LLVMValueRef emit_operation(lowering *self, const inst *operation, LLVMValueRef *args);
LLVMValueRef emit_arithmetic(lowering *self, opcode op, jibe_kind type, LLVMValueRef left,
                             LLVMValueRef right);

LLVMValueRef emit_overflows(lowering *self, opcode op, jibe_kind type, LLVMValueRef left,
                            LLVMValueRef right);

/* `mask` is NULL, or the lanes whose results matter. */
LLVMValueRef emit_math(lowering *self, const inst *operation, LLVMValueRef *args,
                       LLVMValueRef mask);

/* ---- Control and memory (control.c, loop.c, masks.c, carry.c, access.c) ---- */

void lower_placed(lowering *self, const inst *placed);
void lower_block(lowering *self, const block *body);
LLVMValueRef cell_storage(lowering *self, const inst *cell);
LLVMValueRef read_cell(lowering *self, const inst *cell);
void lower_range(lowering *self, const inst *loop, LLVMValueRef start, LLVMValueRef stop);
void lower_on_threads(lowering *self, const inst *loop);

/* Passes a value, or a cell's content, into the task being lowered. */
LLVMValueRef capture(lowering *self, const inst *outside);

/* If `condition` holds, ends the function with a callee's error or, for NULL, the check's own. */
void fail_through(lowering *self, LLVMValueRef condition, const inst *placed,
                  LLVMValueRef callee_error);

LLVMValueRef lane_storage(lowering *self, const inst *cell);
LLVMValueRef lane_bits(lowering *self, LLVMValueRef mask);
LLVMValueRef active_lanes(lowering *self);
LLVMValueRef any_lane(lowering *self, LLVMValueRef mask);

/* Starts the count of turns for a chunk, and counts one of an inner construct that has to. */
void turns_begin(lowering *self);
void turns_count(lowering *self, const inst *construct);

/* Lowers an instruction of a vector loop if lanes make it differ, and tells whether they do. */
bool lower_in_lanes(lowering *self, const inst *placed);

/* Spreads the carried variables over the lanes, notes updates, and gathers them again. */
LLVMValueRef carry_identity(LLVMValueRef start, const carry *carried); /* NULL: `start` will do */
void carries_begin(lowering *self, const loop_plan *plan);
void carries_note_iteration(lowering *self, const loop_plan *plan);
void carries_end(lowering *self, const loop_plan *plan);

/* Before a vector loop: reads what does not change in it. */
void prepare_loads(lowering *self, const inst *loop);

/* Around a scalar loop, the first of them with its counter at the start. */
void forwards_begin(lowering *self, const loop_plan *plan);
void forwards_end(lowering *self, const loop_plan *plan);
void lower_access(lowering *self, const inst *access);

/* ---- Line tables (debug.c). Each does nothing unless the options ask for them. ---- */

void debug_open(lowering *self);
void debug_close(lowering *self);

/* Says where the next code comes from, and returns what was said before. */
const origin *debug_locate(lowering *self, const origin *place);

/* ---- Long blocks (cut.c, segment.c) ---- */

void cut_long_blocks(lowering *self, const block *body);
bool has_segments(const lowering *self, const block *body);
void lower_segments(lowering *self, const block *body);

/* The address of a cell or of scratch memory that is in the frame. */
LLVMValueRef frame_storage(lowering *self, const inst *owner, size_t words);

/* Defines, in the segment being lowered, a value that another function has. */
void frame_import(lowering *self, const inst *wanted);

/* Jumps to the construct's end, which may be in another function. */
void leave_construct(lowering *self, const inst *construct);

/* ---- Large stack frames (stack.c) ---- */

/* Runs after the passes. `known_frame` is 0, or the largest frame that LLVM has warned of. */
void check_large_frames(lowering *self, uint64_t known_frame);
uint64_t frame_in_warning(const char *message); /* 0 for any other message */

/* ---- The whole (module.c) ---- */

LLVMValueRef constant_bytes(lowering *self, const inst *bytes);

/* Ends the function with `error` unless it is NULL. */
void leave_on_error(lowering *self, LLVMValueRef error);

void function_open(lowering *self, LLVMValueRef opened, bool has_slots);
void function_close(lowering *self);

/* Fills `module`. Throws through the program's arena; the caller disposes of the builders. */
void lower_program(lowering *self);

#endif
