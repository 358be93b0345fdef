#include "jit/llvm/llvm_text.h"

#include "jit/llvm/guard.h"
#include "jit/llvm/pass_list.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <string.h>

enum { BYTES_PER_OPERATION = 8 };

static size_t operations_in(const llvm_text *measured) {
    return 1 + strlen(measured->source) / BYTES_PER_OPERATION;
}

static const llvm_text *text_of(const external *tested) {
    bool is_text = strncmp(tested->name, LLVM_TEXT_PREFIX, strlen(LLVM_TEXT_PREFIX)) == 0;
    return is_text ? tested->address : NULL;
}

size_t llvm_text_operations(const program *code) {
    size_t total = 0;
    for (size_t i = 0; i < code->externals.count; i++) {
        const llvm_text *each = text_of(&code->externals.items[i]);
        total += each ? operations_in(each) : 0;
    }
    return total;
}

static jibe_error *refuse(const char *reason) {
    return jibe_error_new(JIBE_ERROR_VALUE, "the LLVM text is wrong: %.*s",
                          (int)(strlen(reason) - (*reason && reason[strlen(reason) - 1] == '\n')),
                          reason);
}

static jibe_error *refuse_if(bool failed, char *message) {
    jibe_error *error = failed ? refuse(message) : NULL;
    LLVMDisposeMessage(message);
    return error;
}

/* The context owns the module. */
static jibe_error *parse(const llvm_text *given, LLVMContextRef context, LLVMModuleRef *module) {
    LLVMMemoryBufferRef source =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(given->source, strlen(given->source), "text");
    char *message = NULL;
    bool failed = LLVMParseIRInContext(context, source, module, &message);
    return refuse_if(failed, message);
}

/* ---- Checking ---- */

/* Each caller gets a copy of the module, so it can keep no state. */
static jibe_error *check_globals(LLVMModuleRef module) {
    size_t assembly_bytes;
    (void)LLVMGetModuleInlineAsm(module, &assembly_bytes);
    if (assembly_bytes || LLVMGetFirstGlobalAlias(module) || LLVMGetFirstGlobalIFunc(module)) {
        return refuse("it may hold functions and constants, but no assembly or aliases");
    }
    for (LLVMValueRef each = LLVMGetFirstGlobal(module); each; each = LLVMGetNextGlobal(each)) {
        if (!LLVMIsGlobalConstant(each) || LLVMIsThreadLocal(each) ||
            LLVMGetLinkage(each) == LLVMAppendingLinkage) {
            return refuse("a global variable must be `constant`; pass an array for what changes");
        }
    }
    return NULL;
}

static jibe_error *check_signature(const lowering *self, const llvm_text *given) {
    LLVMValueRef defined = LLVMGetNamedFunction(self->module, given->function);
    if (!defined || LLVMIsDeclaration(defined)) {
        return jibe_error_new(JIBE_ERROR_VALUE, "the LLVM text does not define @%s",
                              given->function);
    }
    LLVMTypeRef parameters[LLVM_TEXT_MAX_PARAMETERS];
    for (size_t i = 0; i < given->parameters.count; i++) {
        parameters[i] = machine_type(self, given->parameters.items[i]);
    }
    LLVMTypeRef wanted = LLVMFunctionType(machine_type(self, given->result), parameters,
                                          (unsigned)given->parameters.count, false);
    if (LLVMGlobalGetValueType(defined) == wanted &&
        LLVMGetFunctionCallConv(defined) == LLVMCCallConv) {
        return NULL;
    }
    char *spelled = LLVMPrintTypeToString(wanted);
    jibe_error *error =
        jibe_error_new(JIBE_ERROR_VALUE, "for these types, @%s must be a C function of type `%s`",
                       given->function, spelled);
    LLVMDisposeMessage(spelled);
    return error;
}

typedef struct checking {
    const llvm_text *given;
    lowering lowering;
} checking;

static jibe_error *check_module(void *context) {
    checking *work = context;
    lowering *self = &work->lowering;
    TRY(parse(work->given, self->context, &self->module));
    char *message = NULL;
    bool failed = LLVMVerifyModule(self->module, LLVMReturnStatusAction, &message);
    TRY(refuse_if(failed, message));
    TRY(check_globals(self->module));
    return check_signature(self, work->given);
}

static void ignore_diagnostic(LLVMDiagnosticInfoRef info, void *context) {
    (void)info, (void)context;
}

static jibe_error *check_in_new_context(void *given) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, ignore_diagnostic, NULL);
    checking work = {given, lowering_open(NULL, NULL, context)};
    bool is_abandoned = false;
    jibe_error *error = llvm_survive(check_module, &work, &is_abandoned);
    if (!is_abandoned) {
        lowering_close(&work.lowering);
        LLVMContextDispose(context);
    }
    return error;
}

jibe_error *llvm_text_check(const llvm_text *checked) {
    return llvm_run(check_in_new_context, (void *)checked, operations_in(checked));
}

/* ---- Inlining ---- */

static void make_private(LLVMValueRef global) {
    if (!LLVMIsDeclaration(global)) {
        LLVMSetComdat(global, NULL);
        LLVMSetVisibility(global, LLVMDefaultVisibility);
        LLVMSetLinkage(global, LLVMInternalLinkage);
    }
}

/* The caller's target decides which instructions there are. */
static void drop_settings(LLVMValueRef defined) {
    static const char *const settings[] = {"target-cpu", "target-features", "tune-cpu"};
    static const char *const wishes[] = {"noinline", "optnone"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        LLVMRemoveStringAttributeAtIndex(defined, LLVMAttributeFunctionIndex, settings[i],
                                         (unsigned)strlen(settings[i]));
    }
    for (size_t i = 0; i < COUNT_OF(wishes); i++) {
        LLVMRemoveEnumAttributeAtIndex(
            defined, LLVMAttributeFunctionIndex,
            LLVMGetEnumAttributeKindForName(wishes[i], strlen(wishes[i])));
    }
}

static jibe_error *link_text(lowering *self, const llvm_text *given) {
    LLVMModuleRef module;
    TRY(parse(given, self->context, &module));
    (void)LLVMStripModuleDebugInfo(module);
    LLVMSetTarget(module, self->options->triple);
    LLVMSetModuleDataLayout(module, LLVMGetModuleDataLayout(self->module));
    for (LLVMValueRef each = LLVMGetFirstGlobal(module); each; each = LLVMGetNextGlobal(each)) {
        make_private(each);
    }
    for (LLVMValueRef each = LLVMGetFirstFunction(module); each; each = LLVMGetNextFunction(each)) {
        make_private(each);
        if (!LLVMIsDeclaration(each)) {
            drop_settings(each);
            add_attribute(self, each, "alwaysinline");
        }
    }
    LLVMValueRef called = LLVMGetNamedFunction(module, given->function);
    LLVMSetValueName2(called, given->symbol, strlen(given->symbol));
    LLVMSetLinkage(called, LLVMExternalLinkage);
    if (LLVMLinkModules2(self->module, module)) {
        return refuse("it cannot be linked with its caller");
    }
    make_private(LLVMGetNamedFunction(self->module, given->symbol));
    return NULL;
}

jibe_error *llvm_text_inline(lowering *self, const target_machine *target) {
    const external_list *externals = &self->code->externals;
    for (size_t i = 0; i < externals->count; i++) {
        const llvm_text *each = text_of(&externals->items[i]);
        LLVMValueRef called = each ? LLVMGetNamedFunction(self->module, each->symbol) : NULL;
        TRY(called && LLVMIsDeclaration(called) ? link_text(self, each) : NULL);
    }
    return pass_list_inline(self->module, !self->code->is_baseline, target);
}
