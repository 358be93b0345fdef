#include "jit/syntax/lexer.h"

#include "jit/kernel/draft.h"
#include "jit/kernel/names.h"
#include "jit/syntax/literal.h"

enum { TAB_STOP = 8 };

void lexer_fail(const lexer *source, location where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    jibe_error *error = draft_verror(source->builder, JIBE_ERROR_SYNTAX, where, format, arguments);
    va_end(arguments);
    arena_throw(source->memory, error);
}

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* Locations are asked for in order, so each byte is counted once however long its line is. */
location lexer_locate(lexer *source, const char *byte) {
    for (; source->located < byte; source->located++) {
        if (*source->located == '\n') {
            source->where = (location){source->where.line + 1, 1};
        } else if (!continues_character(*source->located)) {
            source->where.column++;
        }
    }
    return source->where;
}

/* The copy ends each line, the last included, with one '\n'. */
static char *unify_line_ends(arena *memory, const char *source, size_t length, size_t *copied) {
    char *copy = ARENA_ARRAY(memory, char, length + 2);
    *copied = 0;
    for (size_t i = 0; i < length; i++) {
        if (source[i] != '\r') {
            copy[(*copied)++] = source[i];
        } else if (i + 1 == length || source[i + 1] != '\n') {
            copy[(*copied)++] = '\n';
        }
    }
    if (*copied == 0 || copy[*copied - 1] != '\n') {
        copy[(*copied)++] = '\n';
    }
    return copy;
}

void lexer_start(lexer *started, arena *memory, jibe_builder *builder, const char *source,
                 size_t length, int first_line) {
    const char *copy = unify_line_ends(memory, source, length, &length);
    *started = (lexer){
        .memory = memory,
        .builder = builder,
        .next = copy,
        .located = copy,
        .where = {first_line, 1},
        .at_line_start = true,
        .indents = ARENA_ARRAY(memory, indentation, MAX_INDENTS),
        .brackets = ARENA_ARRAY(memory, open_bracket, MAX_BRACKETS),
    };
    const char *bad = copy + utf8_prefix_length(copy, length);
    if (bad != copy + length) {
        lexer_fail(started, lexer_locate(started, bad),
                   "the source is not UTF-8 text: byte 0x%02x; save it as UTF-8",
                   (unsigned char)*bad);
    }
}

/* Passes blank lines and comment lines, and measures the first line that has a token. */
static indentation measure_indentation(lexer *source) {
    indentation found = {0, 0};
    for (;; source->next++) {
        switch (*source->next) {
        case ' ': found = (indentation){found.width + 1, found.characters + 1}; break;
        case '\t':
            found = (indentation){(found.width / TAB_STOP + 1) * TAB_STOP, found.characters + 1};
            break;
        case '#': source->next = strchr(source->next, '\n'); /* fall through */
        case '\f':
        case '\n': found = (indentation){0, 0}; break;
        default: return found;
        }
    }
}

/* Returns whether the line is indented further. The first line sets the outermost level. */
static bool start_line(lexer *source) {
    indentation found = measure_indentation(source);
    source->at_line_start = false;
    if (*source->next == '\0') {
        source->pending_dedents = source->indent_count > 0 ? source->indent_count - 1 : 0;
        return false;
    }
    if (source->indent_count == 0) {
        source->indents[source->indent_count++] = found;
        return false;
    }
    location where = lexer_locate(source, source->next);
    const indentation *level = &source->indents[source->indent_count - 1];
    bool deeper = found.width > level->width;
    while (found.width < level->width && level > source->indents) {
        level--;
        source->indent_count--;
        source->pending_dedents++;
    }
    if (!deeper && found.width != level->width) {
        lexer_fail(source, where, "this indentation matches no outer level");
    }
    if (deeper ? found.characters <= level->characters : found.characters != level->characters) {
        lexer_fail(source, where, "tabs and spaces are mixed inconsistently in this indentation");
    }
    if (deeper) {
        if (source->indent_count == MAX_INDENTS) {
            lexer_fail(source, where, "blocks are more than %d deep", JIBE_MAX_BLOCK_DEPTH);
        }
        source->indents[source->indent_count++] = found;
    }
    return deeper;
}

static void skip_blanks(lexer *source) {
    for (;;) {
        const char *next = source->next;
        if (*next == ' ' || *next == '\t' || *next == '\f' ||
            (*next == '\n' && (source->bracket_count > 0 || source->one_expression))) {
            source->next++;
        } else if (*next == '#') {
            source->next = strchr(next, '\n');
        } else if (*next == '\\') {
            if (next[1] != '\n' || next[2] == '\0') {
                lexer_fail(source, lexer_locate(source, next),
                           "a backslash must end its line, and another must follow");
            }
            source->next += 2;
        } else {
            return;
        }
    }
}

static void track_bracket(lexer *source, char symbol, location where) {
    if (symbol == '(' || symbol == '[' || symbol == '{') {
        if (source->bracket_count == MAX_BRACKETS) {
            lexer_fail(source, where, "brackets are more than %d deep", MAX_BRACKETS);
        }
        source->brackets[source->bracket_count++] = (open_bracket){symbol, where};
        return;
    }
    if (source->bracket_count == 0) {
        lexer_fail(source, where, "unmatched '%c'", symbol);
    }
    const open_bracket *opened = &source->brackets[--source->bracket_count];
    if (opened->symbol != (symbol == ')' ? '(' : symbol == ']' ? '[' : '{')) {
        lexer_fail(source, where, "'%c' does not match the '%c' on line %d", symbol, opened->symbol,
                   opened->where.line);
    }
}

static size_t symbol_length(lexer *source, location where) {
    const char *start = source->next;
    switch (*start) {
    case '(':
    case ')':
    case '[':
    case ']':
    case '{':
    case '}': track_bracket(source, *start, where); return 1;
    case ',':
    case ';':
    case '~': return 1;
    case '.': return start[1] == '.' && start[2] == '.' ? 3 : 1;
    case '*':
    case '/':
    case '<':
    case '>': {
        size_t length = start[1] == start[0] ? 2 : 1;
        return length + (start[length] == '=');
    }
    case '-': return start[1] == '>' || start[1] == '=' ? 2 : 1;
    case '!':
    case '+':
    case '%':
    case '@':
    case '&':
    case '|':
    case '^':
    case '=':
    case ':': return start[1] == '=' ? 2 : 1;
    default: break;
    }
    if (*start < ' ' || *start > '~') {
        lexer_fail(source, where, "invalid character U+%04X", literal_code_point(start));
    }
    lexer_fail(source, where, "invalid character '%c'", *start);
}

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static void read_word_or_literal(lexer *source, token *read) {
    const char *start = source->next;
    const char *problem = NULL;
    read->length = identifier_length(start);
    if (literal_starts_string(start, read->length)) {
        read->kind = TOKEN_STRING;
        read->length = literal_string_length(start, &problem);
    } else if (read->length > 0) {
        read->kind = identifier_is_keyword(start, read->length) ? TOKEN_SYMBOL : TOKEN_NAME;
    } else if (is_digit(start[0]) || (start[0] == '.' && is_digit(start[1]))) {
        read->kind = TOKEN_NUMBER;
        read->length = literal_number_length(start, &problem);
    } else {
        read->kind = TOKEN_SYMBOL;
        read->length = symbol_length(source, read->where);
    }
    if (problem) {
        lexer_fail(source, read->where, "%s", problem);
    }
    source->next += read->length;
}

void lexer_next(lexer *source, token *read) {
    bool indented = source->at_line_start && !source->one_expression && start_line(source);
    skip_blanks(source);
    /* A lone expression ends on its last line, not after it. */
    bool past_last_line =
        source->one_expression && !*source->next && source->next > source->located;
    *read =
        (token){TOKEN_END, lexer_locate(source, source->next - past_last_line), source->next, 0};
    if (indented) {
        read->kind = TOKEN_INDENT;
    } else if (source->pending_dedents > 0) {
        source->pending_dedents--;
        read->kind = TOKEN_DEDENT;
    } else if (*source->next == '\n') {
        source->next++;
        source->at_line_start = true;
        read->kind = TOKEN_NEWLINE;
    } else if (*source->next != '\0') {
        read_word_or_literal(source, read);
    } else if (source->bracket_count > 0) {
        const open_bracket *opened = &source->brackets[source->bracket_count - 1];
        lexer_fail(source, opened->where, "'%c' is never closed", opened->symbol);
    }
}
