/* What the library's strings are made of. */
#ifndef JIT_SPECIALISE_EVALUATION_TEXT_H
#define JIT_SPECIALISE_EVALUATION_TEXT_H

#include "jit/specialise/evaluation/evaluation.h"

/* Their paths start with this, and the list ends with a NULL path. */
#define TEXT_PRIMITIVE_PREFIX "jibe.primitives.text_"
extern const builtin text_primitives[];

/* `str.format`, whose keywords no `def` could take. The template comes first. */
const value *text_format(typer *self, const arguments *args);

#endif
