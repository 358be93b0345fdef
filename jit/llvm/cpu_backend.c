#include "jit/llvm/cpu_backend.h"

#include "jit/llvm/emit.h"
#include "jit/llvm/guard.h"
#include "jit/llvm/link.h"
#include "jit/llvm/llvm_text.h"
#include "jit/llvm/provider/api.h"
#include "jit/llvm/tools.h"
#include "jit/support/error.h"

#include <pthread.h>
#include <stdatomic.h>

static native_processor host;

static void set_up(void) {
    llvm->register_architectures();
    host = (native_processor){LLVMGetHostCPUName(), LLVMGetHostCPUFeatures()};
}

static jibe_error *set_up_once(void *unused) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)unused;
    (void)pthread_once(&once, set_up);
    return NULL;
}

static jibe_error *start(native_processor *found) {
    static atomic_bool is_started;
    TRY(is_started ? NULL : llvm_run(set_up_once, NULL, 0));
    is_started = true;
    *found = host;
    return NULL;
}

static const char *version(void) {
    return llvm->version;
}

static bool wants_line_tables(void) {
    return tools_wanted().debugger;
}

static jibe_error *load(const load_request *request, loaded_object *loaded) {
    TRY(link_object(request, loaded));
    if (tools_wanted().perf) {
        tools_name_for_perf(request->object, loaded->entry, request->name);
    }
    return NULL;
}

const backend cpu_backend = {
    .start = start,
    .version = version,
    .wants_line_tables = wants_line_tables,
    .check_passes = emit_check_passes,
    .check_text = llvm_text_check,
    .emit = emit_program,
    .optimise = emit_optimised,
    .load = load,
    .unload = unlink_object,
};
