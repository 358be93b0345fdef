#include "jit/llvm/emit.h"

#include "jit/llvm/baseline.h"
#include "jit/llvm/guard.h"
#include "jit/llvm/llvm_text.h"
#include "jit/llvm/lower/lower.h"
#include "jit/llvm/pass_list.h"
#include "jit/support/error.h"

#include <stdatomic.h>
#include <string.h>

typedef struct emission {
    program *code;
    const codegen_options *options;
    backend_output wanted;
    text *out;
    const text *baseline; /* if it is set, the module comes from here, and `code` is empty */
    text trailer;
    const target_machine *target;
    lowering lowering;
    jibe_error *diagnostic;
    bool lacks_plain_entry;
    uint64_t known_frame, unexpected_frame; /* see check_large_frames */
} emission;

/* Without a handler of its own, a context ends the process on an error. */
static void keep_diagnostic(LLVMDiagnosticInfoRef info, void *context) {
    emission *work = context;
    LLVMDiagnosticSeverity severity = LLVMGetDiagInfoSeverity(info);
    if (severity != LLVMDSError && severity != LLVMDSWarning) {
        return;
    }
    char *message = LLVMGetDiagInfoDescription(info);
    uint64_t frame_bytes = frame_in_warning(message);
    if (frame_bytes > work->unexpected_frame) {
        work->unexpected_frame = frame_bytes;
    }
    if (severity == LLVMDSError && !work->diagnostic) {
        work->diagnostic = jibe_error_new(JIBE_ERROR_INTERNAL, "LLVM: %s", message);
    }
    LLVMDisposeMessage(message);
}

static jibe_error *from_message(bool failed, char *message, const char *doing) {
    jibe_error *error =
        failed ? jibe_error_new(JIBE_ERROR_INTERNAL, "%s: %s", doing, message) : NULL;
    LLVMDisposeMessage(message);
    return error;
}

/* Each object is loaded at the start of a page. With entries that all share their low address bits,
 * the CPU can neither cache nor predict calls that alternate among them, and they cost five times
 * as much. Padding spreads the entries over the page, as finely as instructions may be
 * placed; loops keep their alignment. */
static void stagger(const lowering *self) {
    enum { STEP = 37, OFFSETS = 4093 }; /* primes, so that every Nth object is spread too */
    static atomic_uint objects;
    unsigned padding = objects++ * STEP % OFFSETS;
    padding -= padding % (unsigned)self->options->instruction_alignment;
    LLVMValueRef first = LLVMGetFirstFunction(self->module);
    while (first && LLVMIsDeclaration(first)) {
        first = LLVMGetNextFunction(first);
    }
    if (first && padding) {
        LLVMTypeRef bytes = LLVMArrayType2(LLVMInt8TypeInContext(self->context), padding);
        LLVMSetPrefixData(first, LLVMConstNull(bytes));
    }
}

/* LLVM's schedulers compare every pair of accesses that no fence parts. This one makes no code. */
static void fence_long_runs(const lowering *self, LLVMBasicBlockRef run) {
    enum { LONGEST_RUN = 128 };
    int accesses = 0;
    for (LLVMValueRef each = LLVMGetFirstInstruction(run); each;
         each = LLVMGetNextInstruction(each)) {
        if ((LLVMIsALoadInst(each) || LLVMIsAStoreInst(each)) && ++accesses % LONGEST_RUN == 0) {
            LLVMPositionBuilderBefore(self->builder, each);
            LLVMSetCurrentDebugLocation2(self->builder, NULL);
            LLVMBuildFence(self->builder, LLVMAtomicOrderingAcquireRelease, true, "");
        }
    }
}

static void run_lowering(void *context) {
    lower_program(context);
}

static void prepare_for_code_generation(void *context) {
    emission *work = context;
    for (LLVMValueRef each = LLVMGetFirstFunction(work->lowering.module); each;
         each = LLVMGetNextFunction(each)) {
        for (LLVMBasicBlockRef run = LLVMGetFirstBasicBlock(each); run;
             run = LLVMGetNextBasicBlock(run)) {
            fence_long_runs(&work->lowering, run);
        }
    }
    check_large_frames(&work->lowering, work->known_frame);
    if (work->lacks_plain_entry) {
        lower_plain_entry(&work->lowering, false);
    }
}

/* Unless the frame may be large, the plain entry and the typed one become one function. */
static void merge_plain_entry(void *context) {
    emission *work = context;
    lowering *self = &work->lowering;
    if (!work->known_frame && !self->options->line_tables &&
        has_small_variables(self, LLVMGetNamedFunction(self->module, ENTRY_NAME))) {
        lower_plain_entry(self, true);
        work->lacks_plain_entry = false;
    }
}

static jibe_error *make_module(lowering *self, const target_machine *target) {
    self->module = LLVMModuleCreateWithNameInContext("jibe", self->context);
    LLVMSetTarget(self->module, self->options->triple);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(target->handle);
    LLVMSetModuleDataLayout(self->module, layout);
    LLVMDisposeTargetData(layout);

    jibe_error *error = arena_try(self->code->memory, run_lowering, self);
    debug_close(self);
    TRY(error);
    char *message = NULL;
    bool failed = LLVMVerifyModule(self->module, LLVMReturnStatusAction, &message);
    TRY(from_message(failed, message, "a fault in Jibe made bad LLVM IR"));
    return llvm_text_operations(self->code) ? llvm_text_inline(self, target) : NULL;
}

static jibe_error *emit(void *context) {
    emission *work = context;
    const target_machine *target = work->target;
    lowering *self = &work->lowering;
    const backend_output wanted = work->wanted;
    text *out = work->out;
    TRY(work->baseline ? baseline_read_module(work->baseline, self->context, &self->module)
                       : make_module(self, target));
    work->lacks_plain_entry =
        self->options->plain.on_error && !work->code->is_callee && !work->baseline;
    if (work->lacks_plain_entry) {
        TRY(arena_try(self->code->memory, merge_plain_entry, work));
        TRY(pass_list_inline(self->module, false, target));
    }
    if (work->code->is_baseline) {
        baseline_write_trailer(self->module, &work->trailer);
        TRY(work->trailer.failed ? error_out_of_memory() : NULL);
    } else {
        TRY(pass_list_run(self->module, self->options->passes, target));
    }
    TRY(arena_try(self->code->memory, prepare_for_code_generation, work));
    if (wanted == OUTPUT_LLVM_IR) {
        char *printed = LLVMPrintModuleToString(self->module);
        text_puts(out, printed);
        LLVMDisposeMessage(printed);
        return NULL;
    }
    if (wanted == OUTPUT_OBJECT) {
        stagger(self);
    }
    LLVMMemoryBufferRef buffer = NULL;
    char *message = NULL;
    bool failed = LLVMTargetMachineEmitToMemoryBuffer(
        target->handle, self->module, wanted == OUTPUT_OBJECT ? LLVMObjectFile : LLVMAssemblyFile,
        &message, &buffer);
    if (!work->unexpected_frame) {
        text_append(out, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
        text_append(out, work->trailer.bytes, work->trailer.length);
    }
    LLVMDisposeMemoryBuffer(buffer); /* there is one after a failure too */
    TRY(from_message(failed, message, "LLVM could not make machine code"));
    return out->failed ? error_out_of_memory() : NULL;
}

static jibe_error *emit_in_new_context(emission *work) {
    target_machine *target;
    TRY(target_machine_take(
        work->options, work->code->is_baseline ? LLVMCodeGenLevelNone : LLVMCodeGenLevelDefault,
        &target));
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, keep_diagnostic, work);
    work->lowering = lowering_open(work->code, work->options, context);
    work->target = target;
    bool is_abandoned = false;
    jibe_error *error = work->baseline || llvm_text_operations(work->code)
                            ? llvm_survive(emit, work, &is_abandoned)
                            : emit(work);
    text_free(&work->trailer);
    if (!is_abandoned) {
        lowering_close(&work->lowering);
        LLVMContextDispose(context); /* and the module with it */
        target_machine_return(target);
    }
    if (error) {
        jibe_error_free(work->diagnostic);
    }
    return error ? error : work->diagnostic;
}

static jibe_error *emit_until_frames_are_known(void *context) {
    emission *work = context;
    do {
        work->known_frame = work->unexpected_frame;
        work->unexpected_frame = 0;
        TRY(emit_in_new_context(work));
    } while (work->unexpected_frame);
    return NULL;
}

jibe_error *emit_program(program *code, const codegen_options *options, backend_output wanted,
                         text *out) {
    emission work = {.code = code, .options = options, .wanted = wanted, .out = out};
    return llvm_run(emit_until_frames_are_known, &work,
                    code->live_count + llvm_text_operations(code));
}

jibe_error *emit_optimised(const text *baseline, size_t operations, const codegen_options *options,
                           text *out) {
    arena memory = {0};
    emission work = {.code = &(program){.memory = &memory},
                     .options = options,
                     .wanted = OUTPUT_OBJECT,
                     .out = out,
                     .baseline = baseline};
    jibe_error *error = llvm_run(emit_until_frames_are_known, &work, operations);
    arena_free(&memory);
    return error;
}

static jibe_error *try_passes(void *work) {
    const codegen_options *options = work;
    target_machine *target;
    TRY(target_machine_take(options, LLVMCodeGenLevelDefault, &target));
    LLVMContextRef context = LLVMContextCreate();
    jibe_error *error =
        pass_list_run(LLVMModuleCreateWithNameInContext("", context), options->passes, target);
    LLVMContextDispose(context);
    target_machine_return(target);
    return error;
}

jibe_error *emit_check_passes(const codegen_options *options) {
    return llvm_run(try_passes, (void *)options, strlen(options->passes));
}
