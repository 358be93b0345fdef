/* Copying IR, and replacing values in it. A pure instruction whose operands change is made again,
 * so it folds: with a constant for a loop's induction variable, a clone is a peeled iteration. */
#ifndef JIT_IR_CLONE_H
#define JIT_IR_CLONE_H

#include "jit/ir/map.h"

typedef struct substitution {
    program *code;
    const inst *within; /* what predates this construct stays as it is */
    inst_map replacements, equals;
    inst_list replaced; /* in order */
} substitution;

static inline substitution substitution_within(program *code, const inst *construct) {
    return (substitution){.code = code, .within = construct};
}

/* `old` is a value, a variable or a construct. */
void substitution_add(substitution *map, inst *old, inst *replacement);

/* Gives `old` whatever replaces `simpler`, when that is asked for. */
void substitution_equate(substitution *map, const inst *old, inst *simpler);

/* Forgets all but the first `count` of `replaced`. */
void substitution_truncate(substitution *map, size_t count);

/* Adds a new variable for each that belongs to a loop's iterations. */
void substitution_rename_locals(substitution *map, const inst *loop);

inst *substitute(substitution *map, inst *value);

/* Replaces the operands of the instructions in a block, nested ones included. */
void substitute_in(substitution *map, const block *body);

/* These place a copy at the cursor, and add it to the map. The first leaves a construct empty. */
inst *clone_alone(substitution *map, inst *placed);
inst *clone_whole(substitution *map, inst *placed);

#endif
