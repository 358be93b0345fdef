/* Loads and stores. Nothing is assumed to be aligned, and a Boolean in memory is a byte. */
#include "jit/llvm/lower/lower.h"

#include <stdlib.h>

static LLVMTypeRef stored_type(const lowering *self, jibe_kind type) {
    return type == JIBE_BOOL ? self->i8 : machine_type(self, type);
}

static LLVMValueRef unaligned(LLVMValueRef access) {
    LLVMSetAlignment(access, 1);
    return access;
}

static LLVMValueRef offset_by(lowering *self, LLVMValueRef pointer, LLVMValueRef bytes) {
    return LLVMBuildGEP2(self->builder, self->i8, pointer, &bytes, 1, "");
}

/* Reads `type` from `address`, or with `stored` writes that, in the lanes of `mask` if there is
 * one. */
static LLVMValueRef transfer(lowering *self, LLVMTypeRef type, LLVMValueRef address,
                             LLVMValueRef stored, LLVMValueRef mask) {
    static const char *const names[2][2] = {{"llvm.masked.load", "llvm.masked.store"},
                                            {"llvm.masked.gather", "llvm.masked.scatter"}};
    bool is_scattered = lanes_of(address) != 0;
    if (!mask && !is_scattered) {
        return unaligned(stored ? LLVMBuildStore(self->builder, stored, address)
                                : LLVMBuildLoad2(self->builder, type, address, ""));
    }
    LLVMValueRef called = intrinsic(self, names[is_scattered][stored != NULL], 2,
                                    (LLVMTypeRef[]){type, LLVMTypeOf(address)});
    LLVMValueRef args[4] = {stored};
    unsigned count = stored != NULL;
    args[count++] = address;
    if (LLVMCountParams(called) == 4) { /* before LLVM 22, the alignment was an operand */
        args[count++] = LLVMConstInt(self->i32, 1, false);
    }
    args[count++] = mask ? mask : LLVMConstAllOnes(shaped_like(self->i1, address));
    if (!stored) {
        args[count++] = LLVMConstNull(type);
    }
    LLVMValueRef call =
        LLVMBuildCall2(self->builder, LLVMGlobalGetValueType(called), called, args, count, "");
    /* LLVM 22's instcombine moves a masked load down to a select on the same mask, even past a
     * store. A freeze hides the load from it, and costs nothing. */
    return stored ? call : LLVMBuildFreeze(self->builder, call, "");
}

enum { STRIDE, LANES };

static int position_of_lane(int lane, const int *spacing) {
    return abs(spacing[STRIDE]) * (spacing[STRIDE] > 0 ? lane : spacing[LANES] - 1 - lane);
}

/* A position between two lanes' elements takes the first lane of the second operand. */
static int lane_at_position(int position, const int *spacing) {
    int size = abs(spacing[STRIDE]), lane = position / size;
    if (position % size != 0 || lane >= spacing[LANES]) {
        return spacing[LANES];
    }
    return spacing[STRIDE] > 0 ? lane : spacing[LANES] - 1 - lane;
}

/* Some CPUs do not prefetch for masked accesses, which makes a stream of them several times slower.
 */
static void prefetch_ahead(lowering *self, LLVMValueRef address, int stride) {
    enum { DISTANCE = 2048, READ = 0, KEEP_CLOSE = 3, DATA = 1 };
    LLVMValueRef distance =
        LLVMConstInt(self->i64, (uint64_t)(stride < 0 ? -DISTANCE : DISTANCE), true);
    call_intrinsic(self, "llvm.prefetch", 4,
                   (LLVMValueRef[]){offset_by(self, address, distance),
                                    LLVMConstInt(self->i32, READ, false),
                                    LLVMConstInt(self->i32, KEEP_CLOSE, false),
                                    LLVMConstInt(self->i32, DATA, false)});
}

static LLVMValueRef first_address(lowering *self, const inst *access) {
    if (!access->facts->broadcast_step) {
        return lower_view(self, access->args[0], VIEW_FIRST_LANE);
    }
    LLVMValueRef offset =
        LLVMBuildMul(self->builder, lower_view(self, self->vector_loop, VIEW_FIRST_LANE),
                     lower_value(self, access->facts->broadcast_step), "");
    return offset_by(self, self->table[access->id].storage, offset);
}

/* Elements that are a few apart, or in reverse, come from one wide masked access and a shuffle. */
static LLVMValueRef transfer_strided(lowering *self, LLVMTypeRef element, const inst *access,
                                     LLVMValueRef stored, LLVMValueRef mask) {
    int stride = access->facts->stride, spacing[] = {stride, self->lanes};
    unsigned lanes = (unsigned)self->lanes,
             width = lanes * (unsigned)(abs(stride) == 3 ? 4 : abs(stride));
    LLVMValueRef address = first_address(self, access);
    const loop_plan *plan = self->vector_loop->plan;
    bool is_last_chunk =
        !access->facts->is_divergent && plan->has_full_chunks && self->lanes == plan->lanes;
    if (abs(stride) > 1 || (mask && !is_last_chunk)) {
        prefetch_ahead(self, address, stride);
    }
    if (stride == 1) {
        return transfer(self, LLVMVectorType(element, lanes), address, stored, mask);
    }
    if (stride < 0) {
        int64_t back = (int64_t)stride * (self->lanes - 1);
        LLVMValueRef count = LLVMConstInt(self->i64, (uint64_t)back, true);
        address = LLVMBuildGEP2(self->builder, element, address, &count, 1, "");
    }
    if (mask || width != lanes) {
        LLVMTypeRef mask_type = LLVMVectorType(self->i1, lanes);
        mask = shuffle(self, mask ? mask : LLVMConstAllOnes(mask_type), LLVMConstNull(mask_type),
                       width, lane_at_position, spacing);
    }
    stored = stored ? shuffle(self, stored, LLVMGetPoison(LLVMTypeOf(stored)), width,
                              lane_at_position, spacing)
                    : NULL;
    LLVMValueRef wide = transfer(self, LLVMVectorType(element, width), address, stored, mask);
    return stored ? wide : shuffle(self, wide, wide, lanes, position_of_lane, spacing);
}

static int pick_interleaved(int position, const int *lanes) {
    return position / 2 + position % 2 * *lanes;
}

static int pick_alternate(int lane, const int *first) {
    return 2 * lane + *first;
}

static LLVMValueRef as_stored(lowering *self, const inst *store) {
    LLVMValueRef stored =
        lower_view(self, store->args[1], self->vector_loop ? VIEW_ALL_LANES : VIEW_NATURAL);
    return store->args[1]->type == JIBE_BOOL
               ? LLVMBuildZExt(self->builder, stored, shaped_like(self->i8, stored), "")
               : stored;
}

static void define_loaded(lowering *self, const inst *load, LLVMValueRef loaded) {
    define(self, load, VIEW_NATURAL,
           load->type == JIBE_BOOL ? LLVMBuildIsNotNull(self->builder, loaded, "") : loaded);
}

/* Between them the two reach every element, so one plain access serves both. */
static void transfer_pair(lowering *self, const inst *first) {
    unsigned lanes = (unsigned)self->lanes;
    bool stores = first->op == OP_STORE;
    LLVMValueRef mask = self->is_divergent ? active_lanes(self) : NULL;
    mask = mask ? shuffle(self, mask, mask, 2 * lanes, pick_interleaved, &self->lanes) : NULL;
    LLVMValueRef stored = stores
                              ? shuffle(self, as_stored(self, first), as_stored(self, first->next),
                                        2 * lanes, pick_interleaved, &self->lanes)
                              : NULL;
    LLVMTypeRef type =
        stores ? LLVMTypeOf(stored) : LLVMVectorType(stored_type(self, first->type), 2 * lanes);
    LLVMValueRef wide = transfer(self, type, first_address(self, first), stored, mask);
    for (int half = 0; !stores && half < 2; half++) {
        define_loaded(self, half ? first->next : first,
                      shuffle(self, wide, wide, lanes, pick_alternate, &half));
    }
}

/* An array that turns out to be broadcast is read from a buffer of copies, with a step of 0. So one
 * loop serves both cases at full speed. */
void prepare_loads(lowering *self, const inst *loop) {
    FOR_EACH_INST (each, &loop->body) {
        if (each->op == OP_LOAD && each->facts->access == ACCESS_ONCE) {
            lower_access(self, each);
        }
        if (each->op != OP_LOAD || !each->facts->broadcast_step) {
            continue;
        }
        unsigned together = each->facts->access == ACCESS_PAIR ? 2 : 1;
        LLVMTypeRef element = LLVMVectorType(stored_type(self, each->type), together);
        LLVMValueRef first = lower_value(self, each->facts->first);
        LLVMValueRef step = lower_value(self, each->facts->broadcast_step);
        LLVMValueRef repeated = lanes_from(self, transfer(self, element, first, NULL, NULL), 0,
                                           together * (unsigned)self->lanes);
        LLVMValueRef copies = new_alloca(self, LLVMTypeOf(repeated));
        LLVMSetAlignment(copies, sizeof(int64_t));
        unaligned(LLVMBuildStore(self->builder, repeated, copies));
        self->table[each->id].storage = LLVMBuildSelect(
            self->builder, LLVMBuildIsNull(self->builder, step, ""), copies, first, "");
    }
}

static LLVMValueRef access_memory(lowering *self, const inst *access, jibe_kind type,
                                  LLVMValueRef stored) {
    LLVMTypeRef element = stored_type(self, type);
    access_kind kind = self->vector_loop ? access->facts->access : ACCESS_UNIFORM;
    if (kind == ACCESS_UNIFORM) {
        return transfer(self, element, lower_value(self, access->args[0]), stored, NULL);
    }
    LLVMValueRef mask = self->is_divergent ? active_lanes(self) : NULL;
    if (kind == ACCESS_STRIDED) {
        return transfer_strided(self, element, access, stored, mask);
    }
    return transfer(self, LLVMVectorType(element, (unsigned)self->lanes),
                    lower_view(self, access->args[0], VIEW_ALL_LANES), stored, mask);
}

void forwards_begin(lowering *self, const loop_plan *plan) {
    for (size_t i = 0; i < plan->forwards.count; i++) {
        const forward *pair = &plan->forwards.items[i];
        lower_access(self, pair->load);
        LLVMValueRef kept = new_alloca(self, machine_type(self, pair->load->type));
        LLVMBuildStore(self->builder, lower_value(self, pair->load), kept);
        self->table[pair->load->id].forwarded = self->table[pair->store->id].forwarded = kept;
    }
}

void forwards_end(lowering *self, const loop_plan *plan) {
    for (size_t i = 0; i < plan->forwards.count; i++) {
        const forward *pair = &plan->forwards.items[i];
        self->table[pair->load->id].forwarded = self->table[pair->store->id].forwarded = NULL;
    }
}

void lower_access(lowering *self, const inst *access) {
    access_kind kind = self->vector_loop ? access->facts->access : ACCESS_UNIFORM;
    LLVMValueRef forwarded = self->table[access->id].forwarded;
    if (kind == ACCESS_ONCE || kind == ACCESS_PAIRED) {
        return;
    }
    if (kind == ACCESS_PAIR) {
        transfer_pair(self, access);
    } else if (access->op == OP_STORE) {
        if (forwarded) {
            LLVMBuildStore(self->builder, lower_value(self, access->args[1]), forwarded);
        }
        access_memory(self, access, access->args[1]->type, as_stored(self, access));
    } else if (forwarded) {
        define(self, access, VIEW_NATURAL, read_alloca(self, forwarded));
    } else {
        define_loaded(self, access, access_memory(self, access, access->type, NULL));
    }
}
