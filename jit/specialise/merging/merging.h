/* Where paths meet, their values become one. */
#ifndef JIT_SPECIALISE_MERGING_MERGING_H
#define JIT_SPECIALISE_MERGING_MERGING_H

#include "jit/specialise/arrays/arrays.h"
#include "jit/specialise/merging/containers.h"

/* ---- Abstract values (abstract.c, parts.c) ---- */

/* An abstract value is a value with NULL for each instruction that is not the same on every path.
 * These parts are what a merge, or a call that is not inlined, has to pass. Instructions made after
 * `boundary` count as parts. */
const value *abstract_of(typer *self, const value *original, uint32_t boundary);
const value *abstract_join(typer *self, const value *left, const value *right, bool carried);
const value *abstract_of_all(typer *self, size_t count, const value *const *values,
                             uint32_t boundary);
bool abstract_equal(const value *left, const value *right);

/* Whether a NumPy type holds the value of a Python literal exactly. */
bool holds_literal(typer *self, jibe_kind kind, const value *abstract);

/* Forgets even the constants, but for what is part of a type. */
const value *abstract_generalise(typer *self, const value *abstract);

typedef struct part {
    jibe_kind type;
    bool is_owner;
    inst *content;
    const array *array; /* of the part that is its data */
} part;

typedef struct part_list {
    part *items;
    size_t count;
} part_list;

/* A variable that can hold the part. */
inst *part_variable(typer *self, const part *held);

/* Takes a value apart, converting it to the abstract value. With NULL, every part is zero. */
part_list abstract_split(typer *self, const value *abstract, const value *whole);
const value *abstract_assemble(typer *self, const value *abstract, const part_list *parts);

/* ---- Between programs (packed.c) ---- */

typedef struct byte_list {
    char *items;
    size_t count, capacity;
} byte_list;

void bytes_append(arena *memory, byte_list *list, const void *bytes, size_t size);
bool bytes_equal(const byte_list *list, const text *kept);

/* Appends an abstract value as bytes. It keeps constants, but no other instruction and no bounds.
 */
void abstract_pack(typer *self, byte_list *out, const value *abstract);
const value *abstract_unpack(typer *self, const char *bytes);

/* ---- Branches (join_point.c) ---- */

/* Starts a block that paths may leave early, with the cursor inside. */
join_point join_point_open(typer *self);

/* Records that control goes from the cursor to the join point; with `leave`, by a jump. */
void join_point_enter(typer *self, join_point *meeting, const value **values, bool leave);

/* Merges `count` values, and moves the cursor past the construct. NULL if nothing arrives. */
const value **join_point_merge(typer *self, join_point *meeting, size_t count);

/* Runs `arm` for both outcomes of `condition` and merges the `count` values that each gives. An
 * arm that gives NULL does not reach the merge. */
typedef const value **(*branch_arm)(typer *self, bool taken, void *context);
const value **branch(typer *self, inst *condition, size_t count, branch_arm arm, void *context);

/* One of two values that are both computed already. */
const value *choose(typer *self, inst *condition, const value *chosen, const value *otherwise);

/* Refuses a value that failed to merge. */
const value *merged(typer *self, const value *result, const char *what);

/* ---- Numbers with variants (variants.c) ---- */

/* Applies `rule` once for each combination of the operands' variants, and merges the results. */
typedef const value *(*scalar_rule)(typer *self, const arguments *operands, const void *context);
const value *apply_to_variants(typer *self, const arguments *operands, scalar_rule rule,
                               const void *context);

/* Whether an operator with `other` gives the same for the number's one type as for its variants. */
bool variants_act_alike(typer *self, const value *number, const value *other, bool compares);

/* Converts as a store into an element does, where only a Python int out of range is an error. */
const value *convert_to_store(typer *self, const value *number, jibe_kind kind);

#endif
