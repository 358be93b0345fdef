/* The builder's top level: imports, constants, and all of a kernel but its statements. */
#include "jit/kernel/draft.h"

draft_kernel *draft_open_kernel(jibe_builder *builder) {
    if (!builder->open) {
        draft_misuse(builder, "no kernel is open: call jibe_build_def first");
    }
    return builder->open;
}

static const expr *use_value(jibe_builder *builder, const expr *value) {
    draft_verify_value(builder, value);
    draft_use_nodes(builder, draft_of(value)->size);
    return value;
}

static void open_kernel(jibe_builder *builder, binding *named) {
    kernel *made = ARENA_NEW(builder->memory, kernel);
    *made = (kernel){.unit = builder->made,
                     .name = named->name,
                     .where = named->where,
                     .position = named->position};
    named->kernel = made;
    draft_kernel *draft = ARENA_NEW(builder->memory, draft_kernel);
    draft->made = made;
    ARENA_PUSH(builder->memory, builder->kernels, draft);
    builder->open = draft;
    builder->blocks[0] = (open_block){.statements = &made->body};
}

static void add_binding(jibe_builder *builder, void *argument) {
    const binding *wanted = argument;
    if (builder->open) {
        draft_misuse(builder, "imports and constants belong at the top level: "
                              "call jibe_build_end first");
    }
    draft_use_nodes(builder, 1);
    binding *added = ARENA_NEW(builder->memory, binding);
    added->kind = wanted->kind;
    added->name = draft_name(builder, wanted->name);
    added->where = builder->where;
    unit_add_binding(builder->made, added);
    switch (wanted->kind) {
    case BINDING_IMPORT:
        added->path = draft_path(builder, wanted->path);
        builder->made->rules = path_within_numba(added->path) ? RULES_NUMBA : builder->made->rules;
        break;
    case BINDING_CONSTANT: added->value = use_value(builder, wanted->value); break;
    case BINDING_KERNEL: open_kernel(builder, added); break;
    }
}

void jibe_build_import(jibe_builder *builder, const char *path, const char *name) {
    draft_run(builder, add_binding, &(binding){BINDING_IMPORT, .name = name, .path = path});
}

void jibe_build_constant(jibe_builder *builder, const char *name, jibe_expr *value) {
    draft_run(builder, add_binding, &(binding){BINDING_CONSTANT, .name = name, .value = value});
}

static void open_def(jibe_builder *builder, void *name) {
    if (builder->open) {
        draft_open_function(builder, draft_name(builder, name));
    } else {
        add_binding(builder, &(binding){BINDING_KERNEL, .name = name});
    }
}

void jibe_build_def(jibe_builder *builder, const char *name) {
    draft_run(builder, open_def, (void *)name);
}

static void set_docstring(jibe_builder *builder, void *docstring) {
    const char **field =
        builder->open ? &builder->open->made->docstring : &builder->made->docstring;
    *field = draft_text(builder, docstring);
}

void jibe_build_docstring(jibe_builder *builder, const char *docstring) {
    draft_run(builder, set_docstring, (void *)docstring);
}

typedef struct parameter_request {
    parameter wanted;
    const expr *annotation;
    jibe_expr *name;
} parameter_request;

static void add_parameter(jibe_builder *builder, void *argument) {
    parameter_request *request = argument;
    draft_kernel *open = draft_open_kernel(builder);
    jibe_expr *name = draft_add_expr(builder, &(expr){EXPR_NAME, .text = request->wanted.name});
    parameter added = request->wanted;
    added.name = name->text;
    draft_verify_parameter(builder, &added);
    if (added.default_value) {
        use_value(builder, added.default_value);
    }
    if (request->annotation) {
        use_value(builder, request->annotation);
    }
    ARENA_PUSH(builder->memory, open->made->parameters, added);
    ARENA_PUSH(builder->memory, open->annotations, request->annotation);
    request->name = name;
}

jibe_expr *jibe_build_parameter_with(jibe_builder *builder, const char *name,
                                     jibe_parameter_kind kind, jibe_expr *annotation,
                                     jibe_expr *default_value) {
    parameter_request request = {
        .wanted = {.name = name, .kind = kind, .default_value = default_value},
        .annotation = annotation,
    };
    draft_run(builder, add_parameter, &request);
    return request.name;
}

jibe_expr *jibe_build_parameter(jibe_builder *builder, const char *name) {
    return jibe_build_parameter_with(builder, name, JIBE_POSITIONAL_OR_KEYWORD, NULL, NULL);
}

static void add_option(jibe_builder *builder, void *argument) {
    const expr *keyword = argument;
    draft_kernel *open = draft_open_kernel(builder);
    use_value(builder, keyword->left);
    ARENA_PUSH(builder->memory, open->options, keyword);
}

void jibe_build_option(jibe_builder *builder, const char *name, jibe_expr *value) {
    draft_run(builder, add_option, jibe_expr_keyword(builder, name, value));
}

static void add_decorator(jibe_builder *builder, void *decorator) {
    draft_kernel *open = draft_open_kernel(builder);
    ARENA_PUSH(builder->memory, open->decorators, use_value(builder, decorator));
}

void jibe_build_decorator(jibe_builder *builder, jibe_expr *decorator) {
    draft_run(builder, add_decorator, decorator);
}

typedef struct overload_request {
    const expr *name;
    const char *target;
} overload_request;

static void set_overload(jibe_builder *builder, void *argument) {
    const overload_request *request = argument;
    kernel *open = draft_open_kernel(builder)->made;
    if (open->overload_of) {
        draft_misuse(builder, "a kernel can overload only one operator");
    }
    open->overload_of = request->name;
    open->overload_target = request->target ? draft_text(builder, request->target) : NULL;
}

void jibe_build_overload(jibe_builder *builder, const char *name, const char *target) {
    draft_run(builder, set_overload, &(overload_request){jibe_expr_name(builder, name), target});
}
