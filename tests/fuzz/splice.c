/* Mutations that mostly leave a program well formed, so that they get past the parser: a piece of
 * one input takes the place of a like piece of another. */
#include "tests/fuzz/fuzz.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct span {
    const uint8_t *start, *end;
} span;

static bool is_in_word(uint8_t byte) {
    return isalnum(byte) || byte == '_';
}

static bool is_in_operator(uint8_t byte) {
    return byte && strchr("+-*/%<>&|^@", byte);
}

static bool is_in_line(uint8_t byte) {
    return byte != '\n';
}

static bool is_in_call(uint8_t byte) {
    return !isspace(byte);
}

/* The first run of such bytes that does not end before `at`. */
static span run_at(span all, const uint8_t *at, bool (*belongs)(uint8_t)) {
    while (at < all.end && !belongs(*at)) {
        at++;
    }
    span found = {at, at};
    while (found.start > all.start && belongs(found.start[-1])) {
        found.start--;
    }
    while (found.end < all.end && belongs(*found.end)) {
        found.end++;
    }
    return found;
}

static span word_at(span all, const uint8_t *at) {
    return run_at(all, at, is_in_word);
}

static span operator_at(span all, const uint8_t *at) {
    return run_at(all, at, is_in_operator);
}

static span call_at(span all, const uint8_t *at) {
    return run_at(all, at, is_in_call);
}

/* A word with the attributes, calls and subscripts that follow it. */
static span expression_at(span all, const uint8_t *at) {
    span found = word_at(all, at);
    for (int depth = 0; found.end < all.end && *found.end != '\n'; found.end++) {
        uint8_t byte = *found.end;
        depth += byte == '(' || byte == '[';
        if (!depth && byte != '.' && !is_in_word(byte)) {
            break;
        }
        depth -= byte == ')' || byte == ']';
    }
    return found;
}

static size_t indentation_of(span all, const uint8_t *line) {
    const uint8_t *at = line;
    while (at < all.end && *at == ' ') {
        at++;
    }
    return (size_t)(at - line);
}

/* A line, with the lines after it that are indented further. */
static span statement_at(span all, const uint8_t *at) {
    span found = run_at(all, at, is_in_line);
    size_t indentation = indentation_of(all, found.start);
    while (found.end < all.end && indentation_of(all, found.end + 1) > indentation) {
        found.end = run_at(all, found.end + 1, is_in_line).end;
    }
    return found;
}

/* The argument types that a `#>` line asks for are few bytes, and decide much. */
static span type_at(span all, const uint8_t *at) {
    size_t size = (size_t)(all.end - all.start);
    const uint8_t *request = memmem(all.start, size, "#> ", strlen("#> "));
    const uint8_t *opening = request ? memchr(request, '(', (size_t)(all.end - request)) : NULL;
    return expression_at(all, opening ? opening + (at - all.start) % (all.end - opening) : at);
}

typedef struct output {
    uint8_t *bytes;
    size_t size, capacity;
} output;

static void put(output *out, const uint8_t *start, const uint8_t *end) {
    for (; start < end && out->size < out->capacity; start++) {
        out->bytes[out->size++] = *start;
    }
}

/* Writes each line of `statement` as far in as `model` is. */
static void put_statement(output *out, span statement, span model) {
    size_t own = indentation_of(statement, statement.start);
    for (const uint8_t *at = statement.start; at < statement.end;) {
        span line = run_at(statement, at, is_in_line);
        size_t indentation = indentation_of(line, line.start);
        put(out, model.start, model.start + indentation_of(model, model.start));
        put(out, line.start + (indentation < own ? indentation : own), line.end);
        put(out, (const uint8_t *)"\n", (const uint8_t *)"\n" + 1);
        at = line.end;
    }
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t capacity, unsigned seed) {
    static span (*const finders[])(span, const uint8_t *) = {
        word_at, word_at, operator_at, expression_at, expression_at,
        type_at, type_at, call_at,     statement_at,  statement_at};
    uint64_t state = seed;
    span (*find)(span, const uint8_t *) =
        finders[random_below(&state, sizeof finders / sizeof *finders)];
    span all = {first, first + first_size};
    span old = find(all, first + random_below(&state, first_size));
    span new =
        find((span){second, second + second_size}, second + random_below(&state, second_size));
    output spliced = {.capacity = capacity};
    spliced.bytes = out;
    put(&spliced, all.start, old.start);
    if (find == statement_at) {
        put_statement(&spliced, new, old);
        bool keeps_old = random_below(&state, 4);
        old.end = keeps_old ? old.start : old.end + (old.end < all.end);
    } else {
        put(&spliced, new.start, new.end);
    }
    put(&spliced, old.end, all.end);
    return spliced.size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    if (seed % 3 == 0) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    uint8_t *copy = (uint8_t *)copy_input(data, size);
    size = LLVMFuzzerCustomCrossOver(copy, size, copy, size, data, capacity, seed);
    free(copy);
    return size;
}
