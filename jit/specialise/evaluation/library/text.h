/* What the library's strings are made of. */
#ifndef JIT_SPECIALISE_EVALUATION_TEXT_H
#define JIT_SPECIALISE_EVALUATION_TEXT_H

#include "jit/specialise/evaluation/evaluation.h"

/* ---- text.c ---- */

/* Their paths start with this, and the list ends with a NULL path. */
#define TEXT_PRIMITIVE_PREFIX "jibe.primitives.text_"
extern const builtin text_primitives[];

/* `str.format`, whose keywords no `def` could take. The template comes first. */
const value *text_format(typer *self, const arguments *args);

/* `str.NAME(s, ...)`, as `key=str.lower` makes it. */
const value *text_call_unbound(typer *self, const char *name, const arguments *args);

/* `evaluate`, for what a loop is about to go over. There `split` need make no list, and `d.get(key,
 * ())` no default. */
const value *evaluate_iterated(typer *self, const expr *node);

/* A string, taken apart. */
typedef struct text_parts {
    const array *units;
    inst *shift, *length;
    inst *character; /* the only one, if it is at hand already */
    bool is_bytes;
} text_parts;

bool is_text(const value *tested);
text_parts text_parts_of(typer *self, const value *given);
const value *text_of_parts(typer *self, text_parts parts, inst *data);

/* An array of bytes whose length is yet to be set. */
array *text_units_at(typer *self, inst *data, inst *owner);

/* ---- text_calls.c ---- */

const value *text_builder(typer *self, const arguments *args);
const value *text_call(typer *self, const arguments *args);
const value *text_compare_early(typer *self, const arguments *args);
const value *text_extend(typer *self, const arguments *args);
const value *text_finish_building(typer *self, const arguments *args);
const value *text_is_buffer(typer *self, const arguments *args);
const value *text_is_operand(typer *self, const arguments *args);
const value *text_print(typer *self, const arguments *args);

#endif
