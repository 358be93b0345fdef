/* Comparisons that give one truth value. */
#ifndef JIT_SPECIALISE_EVALUATION_COMPARISON_H
#define JIT_SPECIALISE_EVALUATION_COMPARISON_H

#include "jit/specialise/evaluation/evaluation.h"

inst *comparison_holds(typer *self, jibe_operator operation, const value *left, const value *right);

/* For `==` and the four orderings. */
inst *compare_tuples(typer *self, jibe_operator operation, const value *left, const value *right);

inst *any_item_equals(typer *self, value_list items, const value *sought);

#endif
