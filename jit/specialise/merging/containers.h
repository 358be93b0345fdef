/* Containers: inferring what they hold, and reading and writing them. */
#ifndef JIT_SPECIALISE_MERGING_CONTAINERS_H
#define JIT_SPECIALISE_MERGING_CONTAINERS_H

#include "jit/specialise/core/container_type.h"

/* ---- Inference (item_types.c) ---- */

/* specialise_with, for work that may meet containers. */
specialisation *specialise_inferring(const typer *model, void (*work)(typer *self, void *context),
                                     void *context);

/* Whether this attempt's code is wrong already, so that it will be made again. */
bool inference_is_stale(const typer *self);

container_type *container_type_new(typer *self, size_t column_count);

/* The type of what is made for `role` at this place in the source, the same in every attempt. */
container_type *container_type_here(typer *self, const char *role, size_t column_count);

/* Unifies the containers in a value with those that last came by here in this role. */
void share_types_here(typer *self, const char *role, const value *abstract);

/* Records that code relies on the type as it is now, and gives its root. */
container_type *container_type_use(typer *self, container_type *held);

/* Whether the first column has a type. While that may yet be learnt, it abandons the statement. */
bool container_type_await(typer *self, container_type *held);

void container_type_require_memory(typer *self, container_type *held);
void container_type_freeze(typer *self, container_type *held);

/* Has the next attempt make an iterator resumable. It ignores any other value. */
void require_state(typer *self, const value *iterator);

/* Marks as changed all that can be reached from a value. */
void containers_may_change(const value *given);

/* Widens a column to hold an item, or the form of another column; or refuses. */
void container_type_learn(typer *self, container_type *held, size_t position, const value *item);
void container_type_learn_form(typer *self, container_type *held, size_t position,
                               const value *form);

/* Makes two types one, unless they conflict. */
bool container_types_unify(typer *self, container_type *left, container_type *right);

/* The call that makes a container is told its items' size once the attempt is over. */
void container_note_creation(typer *self, inst *call, container_type *held);

/* Each load, store or call with INST_HEADER, INST_ITEM or INST_DROPS needs this. */
void container_note_access(typer *self, inst *placed, const value *holder, inst *position,
                           int64_t field);

/* Has the next attempt make a container of a fixed dict, if it can. It ignores any other value. */
void fixed_dict_require_memory(typer *self, const value *dict);

/* The abstract list object for a list that has been a tuple so far, or a conflict. */
const value *list_abstract(typer *self, const value *list);

/* ---- In memory (container.c) ---- */

/* `room` is how many items to keep in the container's own block, or 0 for a few. */
const value *container_new(typer *self, container_type *held, int64_t room);
void container_describe_items(typer *self, inst *creation, container_type *held);

/* Refuses a global's. Call it before any change that the source asks for. */
void container_will_change(typer *self, const value *holder);

inst *container_length(typer *self, const value *holder);
inst *container_counter(typer *self, const value *holder, size_t which);
void container_set_counter(typer *self, const value *holder, size_t which, inst *number);

/* A flag for the `holder` of these two, which says that its items stay where they are. */
enum { CONTAINER_NEVER_GROWS = 1 };

const value *container_load(typer *self, const value *holder, inst *position, size_t which);
void container_store(typer *self, const value *holder, inst *position, size_t which,
                     const value *stored);
void container_append(typer *self, const value *holder, const value *const *columns);
const value *container_pop(typer *self, const value *holder); /* with one column */
void container_swap(typer *self, const value *holder, inst *first, inst *second);

/* The item, converted as storing it in a column would convert it. */
const value *container_as_stored(typer *self, const value *holder, size_t which, const value *item);

/* A value of a column's type, all zeros, to ask about that type. */
const value *container_sample(typer *self, const value *holder, size_t which);

/* Widens `holder` for the items of `source`, and tells whether their bytes can be copied. */
bool container_can_take_items(typer *self, const value *holder, const value *source);

/* Calls jibe_rt_container_NAME, which changes `holder` and takes it before the other operands. */
void container_call(typer *self, const char *name, const value *holder, size_t count,
                    inst *const *operands);

/* Fills an empty container from a long tuple of constant numbers, or tells that it is not one. */
bool container_fill_from_table(typer *self, const value *holder, const value *list);

/* ---- Lists that may still be tuples (lists.c) ---- */

/* Needing one in memory makes the attempt stale, and in the next one list_new gives the object. */
const value *list_new(typer *self, const char *role, size_t count, const value *const *items);
const value *list_in_memory(typer *self, const value *list);
const value *list_build(typer *self, container_type *held, const value *list);

/* The value with each list in memory that is known to be needed there. */
const value *lists_as_inferred(typer *self, const value *given);

#endif
