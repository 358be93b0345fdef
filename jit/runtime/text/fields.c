/* `template.format(...)`. */
#include "jit/runtime/text/format.h"

#include <inttypes.h>

enum { MAX_SPEC_LENGTH = 256 };

typedef struct field_source {
    const text_operand *operands, *keywords; /* the keywords name the last operands */
    int64_t positional_count, keyword_count;
    int64_t next; /* for `{}` */
    bool is_numbered;
} field_source;

static const text_operand *find_keyword(string_builder *out, const field_source *source,
                                        const string_view *name) {
    for (int64_t i = 0, order; i < source->keyword_count; i++) {
        jibe_rt_text_compare(&order, name, &source->keywords[i].text);
        if (order == 0) {
            return &source->operands[source->positional_count + i];
        }
    }
    builder_truncate(out, 0);
    builder_put_string(out, name);
    builder_fail(out, PROBLEM_KEY);
    return NULL;
}

/* NULL after a problem. */
static const text_operand *find_operand(string_builder *out, field_source *source,
                                        const string_view *name) {
    for (int64_t i = 0; i < name->length; i++) {
        if (string_at(name, i) == '.' || string_at(name, i) == '[') {
            builder_failf(out, PROBLEM_UNSUPPORTED,
                          "in a kernel, a field of `format` takes no attribute or index; "
                          "use an f-string");
        }
    }
    int64_t end = 0,
            index = take_count(out, name, &end, "Too many decimal digits in format string");
    if (end < name->length) {
        return find_keyword(out, source, name);
    }
    if (index < 0 ? source->is_numbered : source->next > 0) {
        static const char manual[] = "manual field specification",
                          automatic[] = "automatic field numbering";
        builder_failf(out, PROBLEM_VALUE, "cannot switch from %s to %s",
                      index < 0 ? manual : automatic, index < 0 ? automatic : manual);
    }
    source->is_numbered = index >= 0;
    index = index < 0 ? source->next++ : index;
    if (index >= source->positional_count) {
        builder_failf(out, PROBLEM_INDEX,
                      "Replacement index %" PRId64 " out of range for positional args tuple",
                      index);
    }
    return out->problem ? NULL : &source->operands[index];
}

typedef struct field {
    string_view name, spec;
    uint32_t conversion;
    bool has_inner_fields;
} field;

/* Reads `name!conversion:spec}`. Returns NULL, or what is wrong with it. */
static const char *take_field(const string_view *template, int64_t *at, field *taken) {
    int64_t start = *at, end = template->length;
    uint32_t last = 0;
    for (bool is_index = false;
         *at < end && (is_index || (last != '}' && last != ':' && last != '!'));) {
        last = string_at(template, (*at)++);
        if (last == '{' && !is_index) {
            return "unexpected '{' in field name";
        }
        is_index = last == '[' || (is_index && last != ']');
        last = is_index ? '[' : last;
    }
    if (last != '}' && last != ':' && last != '!') {
        return "expected '}' before end of string";
    }
    *taken = (field){.name = string_slice(template, start, *at - 1)};
    if (last == '!') {
        if (*at == end) {
            return "end of string while looking for conversion specifier";
        }
        taken->conversion = string_at(template, (*at)++);
        last = *at < end ? string_at(template, (*at)++) : ':';
        if (last != '}' && last != ':') {
            return "expected ':' after conversion specifier";
        }
    }
    start = *at;
    for (int depth = last == ':'; depth > 0;) {
        if (*at == end) {
            return "unmatched '{' in format spec";
        }
        uint32_t character = string_at(template, (*at)++);
        depth += (character == '{') - (character == '}');
        taken->has_inner_fields |= character == '{';
        taken->spec = string_slice(template, start, *at - 1);
    }
    return NULL;
}

static void put_template(string_builder *out, const string_view *template, field_source *source,
                         int depth);

static void put_field(string_builder *out, field *given, field_source *source, int depth) {
    const text_operand *operand = find_operand(out, source, &given->name);
    uint32_t conversion = given->conversion, expanded[MAX_SPEC_LENGTH];
    if (conversion && conversion != 's' && conversion != 'r' && conversion != 'a') {
        builder_failf(out, PROBLEM_VALUE,
                      conversion > ' ' && conversion < 0x7f ? "Unknown conversion specifier %c"
                                                            : "Unknown conversion specifier \\x%x",
                      conversion);
    }
    if (given->has_inner_fields) { /* the builder serves as scratch space */
        int64_t start = out->length;
        put_template(out, &given->spec, source, depth + 1);
        if (out->length - start > MAX_SPEC_LENGTH) {
            builder_failf(out, PROBLEM_VALUE, "this format specifier is too long");
        }
        given->spec = (string_view){(const uint8_t *)expanded, out->length - start, 2, false};
        for (int64_t i = 0; !out->problem && i < given->spec.length; i++) {
            expanded[i] = unit_read(out->units, out->shift, start + i);
        }
        builder_truncate(out, start);
    }
    if (!out->problem) {
        jibe_rt_text_put_field(out, operand, conversion, &given->spec);
    }
}

static void put_template(string_builder *out, const string_view *template, field_source *source,
                         int depth) {
    if (depth == 2) {
        builder_failf(out, PROBLEM_VALUE, "Max string recursion exceeded");
    }
    for (int64_t at = 0; at < template->length && !out->problem;) {
        uint32_t character = string_at(template, at++);
        if (character != '{' && character != '}') {
            builder_put(out, character);
        } else if (string_peek(template, at) == character) {
            builder_put(out, string_at(template, at++));
        } else if (character == '}' || at == template->length) {
            builder_failf(out, PROBLEM_VALUE, "Single '%c' encountered in format string",
                          character);
        } else {
            field taken;
            const char *fault = take_field(template, &at, &taken);
            if (fault) {
                builder_failf(out, PROBLEM_VALUE, "%s", fault);
            } else {
                put_field(out, &taken, source, depth);
            }
        }
    }
}

void jibe_rt_text_put_fields(string_builder *out, const string_view *template,
                             const text_operand *operands, int64_t count,
                             const text_operand *keywords, int64_t keyword_count) {
    field_source source = {operands, keywords, count - keyword_count, keyword_count, 0, false};
    put_template(out, template, &source, 0);
}
