/* LLVM ends the process over some lists that it parses happily: it has passes that crash on
 * purpose, and others that insist on a setting. So a list may name only optimisations, and those
 * that need a setting are given it. */
#include "jit/llvm/pass_list.h"

#include "jit/support/error.h"
#include "jit/support/memory.h"
#include "jit/support/text.h"

#include <string.h>

/* The code arrives folded, hoisted and vectorised, so little is left for LLVM to find. */
static const char own_list[] = "mem2reg,early-cse,instcombine";

/* clang-format off */
static const char *const known_names[] = {
    "module", "cgscc", "function", "default",
    "adce", "aggressive-instcombine", "bdce", "correlated-propagation", "dce", "dse", "early-cse",
    "globaldce", "gvn", "indvars", "inline", "instcombine", "instsimplify", "jump-threading",
    "lcssa", "licm", "loop-deletion", "loop-idiom", "loop-rotate", "loop-simplify", "loop-unroll",
    "loop-vectorize", "mem2reg", "memcpyopt", "reassociate", "sccp", "simplifycfg", "sink",
    "slp-vectorizer", "sroa", "tailcallelim", "vector-combine",
};
/* clang-format on */

static const char *known_name(const char *name, size_t length) {
    for (size_t i = 0; i < COUNT_OF(known_names); i++) {
        if (strlen(known_names[i]) == length && memcmp(known_names[i], name, length) == 0) {
            return known_names[i];
        }
    }
    return NULL;
}

/* `pass` is a name and maybe `<PARAMETERS>`. Of two parameters that conflict, the last wins. */
static jibe_error *append_pass(text *out, const char *pass, int length) {
    int name_length = (int)strcspn(pass, "<,()");
    const char *name = known_name(pass, (size_t)name_length);
    if (!name) {
        return jibe_error_new(JIBE_ERROR_VALUE,
                              "the LLVM pass list is wrong: '%.*s' is not a pass that Jibe allows",
                              name_length, pass);
    }
    if (strcmp(name, "instcombine") == 0) {
        bool has_parameters = pass[length - 1] == '>';
        text_printf(out, "%.*s%cno-verify-fixpoint>", length - has_parameters, pass,
                    has_parameters ? ';' : '<');
    } else {
        text_printf(out, strcmp(name, "licm") == 0 ? "loop-mssa(%.*s)" : "%.*s", length, pass);
    }
    return NULL;
}

static jibe_error *append_list(text *out, const char *passes) {
    while (*passes) {
        size_t length = strcspn(passes, ",()");
        if (length) {
            TRY(append_pass(out, passes, (int)length));
        } else {
            text_append(out, passes, 1);
        }
        passes += length ? length : 1;
    }
    return out->failed ? error_out_of_memory() : NULL;
}

static jibe_error *run_checked(LLVMModuleRef module, const char *passes,
                               const target_machine *target) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef failure = LLVMRunPasses(module, passes, target->handle, options);
    LLVMDisposePassBuilderOptions(options);
    return error_from_llvm(failure, JIBE_ERROR_VALUE, "the LLVM pass list is wrong");
}

jibe_error *pass_list_run(LLVMModuleRef module, const char *passes, const target_machine *target) {
    text safe = {0};
    jibe_error *error = append_list(&safe, passes ? passes : own_list);
    error = error ? error : run_checked(module, safe.bytes ? safe.bytes : "", target);
    text_free(&safe);
    return error;
}

jibe_error *pass_list_inline(LLVMModuleRef module, bool splits, const target_machine *target) {
    return run_checked(module, splits ? "always-inline,function(sroa)" : "always-inline", target);
}
