/* Adjacent string literals as one expression: a string, bytes or an f-string. */
#include "jit/syntax/literal.h"
#include "jit/syntax/reader.h"

/* A field's expression has a lexer of its own. `outer` is the string's, and moves on to the field.
 */
static jibe_expr *read_field_value(reader *in, lexer *outer, const string_field *field) {
    lexer resumed = in->source;
    token current = in->current;
    lexer_start(&in->source, &in->memory, in->builder, field->expression, field->length, 1);
    in->source.where = lexer_locate(outer, field->expression);
    in->source.one_expression = true;
    reader_advance(in);
    jibe_expr *value = read_expression_list(in);
    reader_expect_kind(in, TOKEN_END, "the end of the field");
    in->source = resumed;
    in->current = current;
    return value;
}

static jibe_expr *join_pieces(reader *in, lexer *outer, const string_content *content,
                              location where);

static jibe_expr *make_field(reader *in, lexer *outer, const string_field *field, location where) {
    jibe_builder *builder = reader_builder_at(in, where);
    if (!field->expression) {
        return jibe_expr_field(builder, jibe_expr_int(builder, field->character), '\0',
                               jibe_expr_string(builder, "c"));
    }
    jibe_expr *value = read_field_value(in, outer, field);
    jibe_expr *format = field->format ? join_pieces(in, outer, field->format, where) : NULL;
    return jibe_expr_field(reader_builder_at(in, value->where), value, field->conversion, format);
}

static jibe_expr *join_pieces(reader *in, lexer *outer, const string_content *content,
                              location where) {
    item_list pieces = {0};
    size_t start = 0, count = content->fields.count;
    for (size_t i = 0; i <= count; i++) {
        size_t stop = i < count ? content->fields.items[i].position : content->count;
        if (stop > start || count == 0) {
            const char *text =
                stop > start ? arena_copy_text(&in->memory, content->items + start, stop - start)
                             : "";
            ARENA_PUSH(&in->memory, pieces, jibe_expr_string(reader_builder_at(in, where), text));
        }
        if (i < count) {
            jibe_expr *field = make_field(in, outer, &content->fields.items[i], where);
            ARENA_PUSH(&in->memory, pieces, reader_checked(in, field));
        }
        start = stop;
    }
    return count ? jibe_expr_joined(reader_builder_at(in, where), pieces.items, pieces.count)
                 : pieces.items[0];
}

/* strings = string {string} */
jibe_expr *read_strings(reader *in) {
    location where = in->current.where;
    lexer outer = in->source;
    string_content content = {0};
    for (; in->current.kind == TOKEN_STRING; reader_advance(in)) {
        literal_append_string(&in->memory, &content, in->current.start, in->current.length);
        if (content.problem) {
            lexer_fail(&in->source, in->current.where, "%s", content.problem);
        }
    }
    if (content.refusal) {
        return reader_refusal(in, where, content.refusal);
    }
    return content.has_bytes
               ? jibe_expr_bytes(reader_builder_at(in, where), content.items, content.count)
               : join_pieces(in, &outer, &content, where);
}

bool may_stand_for_docstring(const expr *node) {
    bool found = node->kind == EXPR_REFUSED || node->kind == EXPR_JOINED;
    for (size_t i = 0; found && i < node->items.count; i++) {
        const expr *piece = node->items.items[i];
        found = piece->kind == EXPR_STRING || piece->left->kind == EXPR_INT;
    }
    return found;
}
