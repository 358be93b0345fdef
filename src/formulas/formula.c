/* An expression as a module. */
#include <jibe/formula.h>

#include "jit/kernel/draft.h"
#include "jit/support/memory.h"
#include "src/core/check.h"
#include "src/modules/loader.h"

#include <jibe/builder.h>

#include <string.h>

static const char *const bare_paths[] = {
    "math.acos",  "math.asin",  "math.atan",     "math.atan2", "math.ceil",  "math.cos",
    "math.cosh",  "math.e",     "math.erf",      "math.exp",   "math.expm1", "math.floor",
    "math.hypot", "math.inf",   "math.isfinite", "math.isinf", "math.isnan", "math.log",
    "math.log10", "math.log1p", "math.log2",     "math.nan",   "math.pi",    "math.sin",
    "math.sinh",  "math.sqrt",  "math.tan",      "math.tanh",  "math.trunc",
};

static bool same(const char *given, const char *name) {
    return given && strcmp(given, name) == 0;
}

/* The host's own names come first. */
static void offer(jibe_builder *builder, const jibe_module_options *options, const char *path,
                  const char *name) {
    bool taken = false;
    for (size_t i = 0; options->constants && i < options->constant_count; i++) {
        taken |= same(options->constants[i].name, name);
    }
    for (size_t i = 0; options->natives && i < options->native_count; i++) {
        taken |= same(options->natives[i].name, name);
    }
    if (!taken) {
        jibe_build_import(builder, path, name);
    }
}

static void mark_as_formula(jibe_builder *builder, void *unused) {
    (void)unused;
    draft_open_kernel(builder)->made->options.is_formula = true;
}

jibe_error *jibe_module_from_formula(const char *expression, const char *const *parameters,
                                     size_t count, const jibe_module_options *options,
                                     jibe_module **module) {
    REQUIRE(expression);
    if (count) {
        REQUIRE(parameters);
    }
    const jibe_module_options chosen = options ? *options : (jibe_module_options){0};
    jibe_builder *builder;
    TRY(jibe_builder_new(chosen.file ? chosen.file : "<formula>", &builder));
    offer(builder, &chosen, "numpy", "np");
    offer(builder, &chosen, "math", "math");
    for (size_t i = 0; i < COUNT_OF(bare_paths); i++) {
        offer(builder, &chosen, bare_paths[i], strchr(bare_paths[i], '.') + 1);
    }
    jibe_build_def(builder, "formula");
    draft_run(builder, mark_as_formula, NULL);
    for (size_t i = 0; i < count; i++) {
        jibe_build_parameter(builder, parameters[i]);
    }
    int first_line = chosen.first_line > 0 ? chosen.first_line : 1;
    jibe_builder_quote(builder, expression, strlen(expression), first_line);
    jibe_builder_at(builder, first_line, 1);
    jibe_build_return(builder, jibe_expr_parse(builder, expression));
    jibe_build_end(builder);
    return loader_from_builder(builder, &chosen, module);
}
