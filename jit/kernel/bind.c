/* Matching a call's arguments to a kernel's parameters. */
#include "jit/kernel/kernel.h"

#include <string.h>

static size_t find_parameter(const kernel *callee, const char *name) {
    size_t index = 0;
    while (index < callee->parameters.count &&
           strcmp(callee->parameters.items[index].name, name) != 0) {
        index++;
    }
    return index;
}

static const char *bind_positional(arena *memory, const kernel *callee, size_t count,
                                   const char *const *keywords, size_t *parameter_of, bool *bound) {
    const parameter *parameters = callee->parameters.items;
    size_t room = 0;
    while (room < callee->parameters.count && parameters[room].kind < JIBE_REST) {
        room++;
    }
    size_t given = 0;
    for (size_t i = 0; i < count; i++) {
        if (!keywords || !keywords[i]) {
            parameter_of[i] = given < room ? given : room;
            bound[parameter_of[i]] = true;
            given++;
        }
    }
    if (given <= room || (room < callee->parameters.count && parameters[room].kind == JIBE_REST)) {
        return NULL;
    }
    return arena_format(memory, "%s() takes %s%zu positional argument%s but %zu %s given",
                        callee->name,
                        room > 0 && parameters[room - 1].default_value ? "at most " : "", room,
                        room == 1 ? "" : "s", given, given == 1 ? "was" : "were");
}

static const char *bind_keyword(arena *memory, const kernel *callee, const char *keyword,
                                size_t *index, bool *bound) {
    *index = find_parameter(callee, keyword);
    const char *problem = NULL;
    if (*index == callee->parameters.count || callee->parameters.items[*index].kind == JIBE_REST) {
        problem = "an unexpected keyword argument";
    } else if (callee->parameters.items[*index].kind == JIBE_POSITIONAL_ONLY) {
        problem = "a keyword for the positional-only argument";
    } else if (bound[*index]) {
        problem = "multiple values for argument";
    }
    bound[*index] = true;
    return problem ? arena_format(memory, "%s() got %s '%s'", callee->name, problem, keyword)
                   : NULL;
}

const char *kernel_bind(arena *memory, const kernel *callee, size_t count,
                        const char *const *keywords, size_t *parameter_of) {
    bool bound[JIBE_MAX_PARAMETERS + 1] = {0}; /* the last is for arguments that fit nowhere */
    const char *problem = bind_positional(memory, callee, count, keywords, parameter_of, bound);
    for (size_t i = 0; keywords && i < count && !problem; i++) {
        if (keywords[i]) {
            problem = bind_keyword(memory, callee, keywords[i], &parameter_of[i], bound);
        }
    }
    for (size_t i = 0; i < callee->parameters.count && !problem; i++) {
        const parameter *wanted = &callee->parameters.items[i];
        if (!bound[i] && !wanted->default_value && wanted->kind != JIBE_REST) {
            problem = arena_format(memory, "%s() is missing the required argument '%s'",
                                   callee->name, wanted->name);
        }
    }
    return problem;
}

bool kernel_is_given_out(const kernel *callee, size_t count, const char *const *keywords) {
    if (!callee->options.vectorize || count <= callee->parameters.count) {
        return false;
    }
    const char *last = keywords ? keywords[count - 1] : NULL;
    return last ? strcmp(last, "out") == 0 : count == callee->parameters.count + 1;
}
