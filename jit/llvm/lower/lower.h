/* Lowering the typed IR to LLVM IR. It is written once for any number of lanes: a value is a scalar
 * or a vector as its operands are, and with one lane there is no mask.
 *
 * Each part below calls only those above it. The last is recursive, as control flow nests. */
#ifndef JIT_LLVM_LOWER_LOWER_H
#define JIT_LLVM_LOWER_LOWER_H

#include "jit/ir/host.h"
#include "jit/llvm/provider/api.h"
#include "jit/passes/plan.h"
#include "jit/types/scalar.h"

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

/* What cut.c finds out about a placed instruction or a variable. */
typedef struct cutting {
    uint32_t first,
        last; /* in the function's order: of it and its contents, or of a variable's uses */
    size_t weight;
    const inst *segment; /* the start of the one that uses a variable */
    bool starts_segment;
    bool is_shared; /* a variable that several segments use */
} cutting;

/* What lowering keeps for each instruction. */
typedef struct lowered {
    emitted views[VIEW_COUNT];
    LLVMValueRef storage; /* of a variable or of scratch memory */
    LLVMValueRef
        lane_storage; /* of a variable in lanes; of a masked construct, the lanes that left it */
    LLVMBasicBlockRef exit;    /* of a construct */
    LLVMValueRef forwarded;    /* of a load and a store: the element that goes between iterations */
    int is_hoisted;            /* by how many of the loops around it */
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

/* The segments of one block. */
typedef struct segments {
    capture_list from_outside; /* what must be put in the frame before they run */
    capture_list borrowed;     /* by the one being lowered */
    struct {
        const inst **items; /* numbered from 1 */
        size_t count;
    } left;
} segments;

/* The parameters of a segment, and of a task. */
enum { SEGMENT_FRAME, SEGMENT_SLOTS };
enum { TASK_CAPTURES, TASK_START, TASK_STOP, TASK_PARTIALS };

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
LLVMValueRef new_alloca(lowering *self, LLVMTypeRef type);
LLVMValueRef read_alloca(lowering *self, LLVMValueRef variable);

/* False for NULL. Another version of the same loop may have been lowered in another function. */
bool is_own_alloca(const lowering *self, LLVMValueRef variable);
LLVMBasicBlockRef new_block(lowering *self);

/* Jumps to `next` and goes on there. */
void continue_in(lowering *self, LLVMBasicBlockRef next);

/* Jumps to `target` if `condition` holds, or always for NULL, and goes on in a new block. */
void jump_if(lowering *self, LLVMValueRef condition, LLVMBasicBlockRef target);
void jump_if_likely(lowering *self, LLVMValueRef condition, LLVMBasicBlockRef target);
LLVMValueRef call_named(lowering *self, const char *name, LLVMTypeRef result, unsigned count,
                        LLVMValueRef *args);
LLVMValueRef intrinsic(lowering *self, const char *name, unsigned count, LLVMTypeRef *overloads);
LLVMValueRef call_intrinsic(lowering *self, const char *name, unsigned count, LLVMValueRef *args);
void add_attribute(lowering *self, LLVMValueRef function, const char *name);
LLVMValueRef symbol_named(lowering *self, const char *name);
LLVMValueRef constant_bytes(lowering *self, const inst *bytes);
LLVMValueRef word_at(lowering *self, LLVMBuilderRef builder, LLVMValueRef words, size_t position);
LLVMValueRef active_lanes(lowering *self);
LLVMValueRef lane_bits(lowering *self, LLVMValueRef mask);
LLVMValueRef any_lane(lowering *self, LLVMValueRef mask);

/* ---- Line tables (debug.c). Each does nothing unless the options ask for them. ---- */

void debug_open(lowering *self);
void debug_close(lowering *self);

/* Says where the next code comes from, and returns what was said before. */
const origin *debug_locate(lowering *self, const origin *place);

/* ---- Cutting long blocks (cut.c), and large stack frames (stack.c) ---- */

void cut_long_blocks(lowering *self, const block *body);
bool has_segments(const lowering *self, const block *body);

/* Runs after the passes. `known_frame` is 0, or the largest frame that LLVM has warned of. */
void check_large_frames(lowering *self, uint64_t known_frame);
uint64_t frame_in_warning(const char *message); /* 0 for any other message */

/* ---- Scopes (scope.c) ---- */

void scope_open(lowering *self);
void scope_close(lowering *self);

/* Ends the current block, which becomes the loop's preheader, and goes on in `header`. */
void level_open(lowering *self, LLVMBasicBlockRef header);
void level_close(lowering *self);
int current_depth(const lowering *self);
void define(lowering *self, const inst *defined, view how, LLVMValueRef value);

/* ---- Storage (storage.c) ---- */

LLVMValueRef variable_storage(lowering *self, const inst *variable);
LLVMValueRef read_variable(lowering *self, const inst *variable);
LLVMValueRef lane_storage(lowering *self, const inst *variable);
LLVMValueRef scratch_memory(lowering *self, const inst *leaf);
LLVMValueRef frame_of(lowering *self, LLVMValueRef function);
void frame_store(lowering *self, LLVMValueRef function, LLVMValueRef offset, LLVMValueRef content);

/* Defines, in the segment being lowered, a value that another function has. */
void frame_import(lowering *self, const inst *wanted);

/* Passes a value, or a variable's content, into the task being lowered. */
LLVMValueRef capture(lowering *self, const inst *outside);

/* ---- Pure operations (operation.c, math.c), and their places (value.c) ---- */

/* The operands are all scalars or all vectors, but for a select's condition. */
LLVMValueRef emit_operation(lowering *self, const inst *operation, LLVMValueRef *args);
LLVMValueRef emit_arithmetic(lowering *self, opcode op, jibe_kind type, LLVMValueRef left,
                             LLVMValueRef right);
LLVMValueRef emit_overflows(lowering *self, opcode op, jibe_kind type, LLVMValueRef left,
                            LLVMValueRef right);

/* `mask` is NULL, or the lanes whose results matter. */
LLVMValueRef emit_math(lowering *self, const inst *operation, LLVMValueRef *args,
                       LLVMValueRef mask);

LLVMValueRef lower_view(lowering *self, const inst *wanted, view how);
int depth_of(lowering *self, const inst *wanted); /* how many loops it has to be inside */

static inline LLVMValueRef lower_value(lowering *self, const inst *wanted) {
    return lower_view(self, wanted, VIEW_NATURAL);
}

/* ---- Functions (function.c), and failing (check.c) ---- */

void function_open(lowering *self, LLVMValueRef opened, bool has_slots);
void function_close(lowering *self);

/* Ends the function with `error` unless it is NULL. */
void leave_on_error(lowering *self, LLVMValueRef error);

/* If `condition` holds, ends the function with a callee's error or, for NULL, the check's own. */
void fail_through(lowering *self, LLVMValueRef condition, const inst *placed,
                  LLVMValueRef callee_error);
void lower_check(lowering *self, const inst *check);
void lower_call(lowering *self, const inst *call);
void lower_poll(lowering *self, const inst *poll);

/* ---- Memory (access.c), and what a vector loop carries (carry.c) ---- */

void lower_access(lowering *self, const inst *access);

/* Before a vector loop: reads what does not change in it. */
void prepare_loads(lowering *self, const inst *loop);

/* Around a scalar loop, the first of them with its counter at the start. */
void forwards_begin(lowering *self, const loop_plan *plan);
void forwards_end(lowering *self, const loop_plan *plan);

/* Spreads the carried variables over the lanes, notes updates, and gathers them again. */
LLVMValueRef carry_identity(LLVMValueRef start, const carry *carried); /* NULL: `start` will do */
void carries_begin(lowering *self, const loop_plan *plan);
void carries_note_iteration(lowering *self, const loop_plan *plan);
void carries_end(lowering *self, const loop_plan *plan);

/* ---- Control flow (control.c, masks.c, loop.c, task.c, segment.c, module.c) ---- */

void lower_placed(lowering *self, const inst *placed);
void lower_block(lowering *self, const block *body);

/* Lowers an instruction of a vector loop if lanes make it differ, and tells whether they do. */
bool lower_in_lanes(lowering *self, const inst *placed);

/* Starts the count of turns for a chunk, and counts one of an inner construct that has to. */
void turns_begin(lowering *self);
void turns_count(lowering *self, const inst *construct);
void lower_range(lowering *self, const inst *loop, LLVMValueRef start, LLVMValueRef stop);
void lower_on_threads(lowering *self, const inst *loop);
void lower_segments(lowering *self, const block *body);

/* Jumps to the construct's end, which may be in another function. */
void leave_construct(lowering *self, const inst *construct);

/* Fills `module`. Throws through the program's arena; the caller disposes of the builders. */
void lower_program(lowering *self);

#endif
