/* Arrays: those in memory, views, and element-wise operations that are computed where they are
 * read.
 */
#ifndef JIT_SPECIALISE_ARRAYS_ARRAYS_H
#define JIT_SPECIALISE_ARRAYS_ARRAYS_H

#include "jit/specialise/scalars/scalars.h"

/* ---- Memory and views (array.c) ---- */

/* Records that all that is reached through the array's data pointer lies within the array. */
void array_mark_root(typer *self, const array *whole);
region array_region(const array *stored);
void array_check_size(typer *self, const array *checked);
const array *array_allocate(typer *self, jibe_dtype dtype, int rank, inst *const *shape,
                            layout order, bool zeroed);

/* A view of `base` with the rank, shape and picks of `selection`. */
const array *array_view(typer *self, const array *base, const array *selection);
const array *array_permute(typer *self, const array *base, const int *axes);
const array *array_transpose(typer *self, const array *base);
const value *array_load(typer *self, const array *stored, inst *const *index);
void array_store(typer *self, const array *stored, inst *const *index, const value *element);
void array_check_writable(typer *self, const array *written);
inst *pick_apply(program *code, pick chosen, inst *const *index);

/* Tells lazy arrays that memory has changed: that behind `pointer`, or with NULL any. */
void note_write(typer *self, inst *pointer);

/* ---- Broadcasting (broadcast.c) ---- */

/* Sets the rank and shape of `result` to those that the operands broadcast to. */
void broadcast_shape(typer *self, const arguments *operands, array *result);
const array *array_broadcast(typer *self, const array *base, int rank, inst *const *shape);

/* array_broadcast, with a check that the array fits the shape. */
const array *array_stretch(typer *self, const array *source, int rank, inst *const *shape);

/* ---- Reading a fused array (element.c) ---- */

const value *array_element(typer *self, const array *fused, inst *const *index);

typedef struct array_list {
    const array **items;
    size_t count;
    bool uses_indices;
} array_list;

/* Adds the views of memory that a fused array reads, each with that array's shape. */
void array_leaves(typer *self, const array *fused, array_list *leaves);

/* ---- Storing a whole array (fill.c, overlap.c) ---- */

layout array_best_order(const array_list *leaves);

/* Trip counts that visit every element: the shape, or one long row if all leaves allow it. */
void array_loop_shape(typer *self, const array *shaped, const array_list *leaves, inst **counts);

/* Stores `from`, a scalar or a fused array with the shape of `to` that does not overlap it. */
void array_fill(typer *self, const array *to, const value *from, bool in_any_order);

/* Whether a write to `target` could change what the fused `source` reads. With `in_step` they have
 * one shape, and each element is read just before its counterpart is written. */
inst *array_overlaps(typer *self, const array *target, const array *source, bool in_step);

/* ---- Lazy arrays (fusion.c) ---- */

/* Gives one element of a lazy array from those of its operands. */
typedef struct element_rule {
    const value *(*apply)(typer *self, const struct element_rule *rule, const arguments *elements);
    jibe_operator operation;
    const value *called;
    const kernel *kernel;
    jibe_op *op; /* the standard operator that `kernel` defines */
} element_rule;

/* Applies `rule` to each element of the broadcast operands. With no array among them, just once. */
const value *array_map(typer *self, element_rule rule, const arguments *operands);

/* The array whose every element is its own index along `axis`. */
const value *array_indices(typer *self, int rank, inst *const *shape, int axis);

/* The array in memory, computing it if it is lazy. */
const array *array_stored(typer *self, const array *given);

/* The array, ready to be read by a loop nest that starts at the cursor. */
const array *array_fused(typer *self, const array *given);

/* What array_view gives or, with `is_element`, the one element of that view. */
const value *array_select(typer *self, const array *base, const array *selection, bool is_element);

/* ---- Expressions on arrays under Numba's rules (widening.c) ---- */

/* The array converted to `dtype`, which remembers its unrounded form. */
const value *array_rounded(typer *self, const value *unrounded, jibe_dtype dtype);
const value *without_unrounded(typer *self, const value *given);

/* Replaces each operand that has an unrounded form, and tells whether any does. */
bool take_unrounded(typer *self, arguments *operands);

/* The type that a ufunc converts these numbers and arrays to: integers take that of the floats. */
jibe_dtype mixed_kind(const arguments *operands);

/* The arguments of a binary ufunc, with an integer beside a float converted so. */
const arguments *mix_operands(typer *self, const arguments *given);

#endif
