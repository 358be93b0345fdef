/* The compiler's part in dicts, sets and deques, which are written in src/ops/builtins/containers.
 */
#ifndef JIT_SPECIALISE_EVALUATION_TABLES_H
#define JIT_SPECIALISE_EVALUATION_TABLES_H

#include "jit/specialise/evaluation/functions.h"

#define DICT_CLASSES "Counter OrderedDict defaultdict dict fixeddict"

extern const builtin table_primitives[];

bool is_dict(const value *tested);

/* The dict with these (key, value) tuples, as a display gives it. */
const value *dict_display(typer *self, const arguments *pairs);

/* For what is about to become a tuple. A list comprehension gives a generator, whose length may be
 * known. */
const value *evaluate_spread(typer *self, const expr *node);

/* What is between the brackets. A dict's key may be None. */
const value *evaluate_index(typer *self, const value *base, const expr *node);

/* `dict(a=1)`, `d.update(a=1)` and the like; NULL for any other call. */
const value *call_with_named_keys(typer *self, jibe_op *op, const arguments *args);

/* The display in `sought in {a, b}`: a tuple if that gives the same answer, so that no set is made.
 */
const value *set_to_search(typer *self, const expr *node, const value *sought);

#endif
