/* Sites as users see them, and as compiled code holds them. */
#include "jit/ir/site.h"

#include "jit/runtime/helpers/helpers.h"
#include "jit/support/error.h"

#include <string.h>

const origin *origin_shown(const origin *place) {
    while (place && (!place->unit || unit_is_standard(place->unit))) {
        place = place->caller;
    }
    return place;
}

jibe_error *origin_trace(jibe_error *error, const origin *place) {
    for (; (place = origin_shown(place)); place = place->caller) {
        jibe_frame frame = unit_frame(place->unit, place->function, place->where);
        error = error_add_frame(error, &frame);
    }
    return error;
}

static void append_string(text *out, const char *string) {
    text_append(out, string, strlen(string) + 1);
}

static void encode(text *out, const site *encoded) {
    text_append(out,
                &(char){(char)(encoded->kind | (encoded->passes_handlers ? SITE_LIMIT : 0) |
                               (encoded->lists_arguments ? SITE_ARGUMENTS : 0))},
                1);
    append_string(out, encoded->message ? encoded->message : "");
    for (const origin *place = &encoded->origin; (place = origin_shown(place));
         place = place->caller) {
        jibe_frame frame = unit_frame(place->unit, place->function, place->where);
        int32_t position[] = {frame.line, frame.column};
        text_append(out, (const char *)position, sizeof position);
        append_string(out, frame.file);
        append_string(out, frame.function);
        append_string(out, frame.text);
    }
    text_append(out, (const char *)&(int32_t){-1}, sizeof(int32_t));
}

inst *site_bytes(program *code, const site *encoded) {
    text out = {0};
    encode(&out, encoded);
    size_t size = out.length;
    return ir_bytes(code, arena_take_text(code->memory, &out), size);
}

static void gather_within(text *table, const block *body) {
    FOR_EACH_INST (each, body) {
        if (each->site && !ir_is_loop(each) && !each->site->table_offset) {
            ((site *)each->site)->table_offset = table->length + 1;
            encode(table, each->site);
        }
        gather_within(table, &each->body);
        gather_within(table, &each->otherwise);
    }
}

void sites_gather(program *code, text *table) {
    for (size_t i = 0; i < code->functions.count; i++) {
        gather_within(table, &code->functions.items[i]->body);
    }
    if (table->failed) {
        arena_throw(code->memory, error_out_of_memory());
    }
    ARENA_PUSH(code->memory, code->externals, (external){SITES_NAME, table->bytes});
}
