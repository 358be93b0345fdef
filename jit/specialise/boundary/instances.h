/* The values of a host's classes outside a kernel, where they can be kept in containers.
 *
 * Each is a named tuple whose class's name is a word for its sort, a space, and the name of the
 * class's operator: `frozen Point·1::_·class`. An instance that can change is a list of one such
 * tuple, whose items are None for an attribute that is unassigned, and else a tuple of its value.
 * In memory, both are laid out as the kernel's own values are. */
#ifndef JIT_SPECIALISE_BOUNDARY_INSTANCES_H
#define JIT_SPECIALISE_BOUNDARY_INSTANCES_H

#include "jit/specialise/boundary/boundary.h"

/* The library classes of values with a user's class. */
#define CLASS_OBJECT "class"       /* the class itself, with no fields */
#define INSTANCE_OBJECT "instance" /* a container of one item, with a column for each attribute */
#define FROZEN_OBJECT "frozen"     /* one that cannot change: its attributes are its fields */
#define MEMBER_OBJECT "member"     /* of an Enum: its value if all are ints, else its position */

const value *user_object(typer *self, const char *library_class, const char *name, jibe_op *op,
                         const arguments *named_fields);
const value *instance_object(typer *self, const char *name, jibe_op *op, const value *holder,
                             const char *const *attributes);

/* Whether it is a value of a host's class. */
bool is_of_host_class(typer *self, const value *tested);

/* Between such a value, unless it is an instance that can change, and its named tuple. Each gives
 * any other value back. */
const value *tuple_as_user_value(typer *self, const value *given);
const value *user_value_as_tuple(typer *self, const value *given);

/* The named tuple of a container that stands for an instance, or NULL. */
const type *instance_record(const type *given);
const value *instance_of_record(typer *self, const type *record, const value *holder);

/* Whether values of the type stand for any of a host's class. */
bool type_holds_user_values(const type *given);

/* The type that a container, or an instance, has outside a kernel. */
const type *outside_type(typer *self, const value *form);

/* A constant string in an object's field would be part of its type. */
const value *without_labels(typer *self, const value *given);

#endif
