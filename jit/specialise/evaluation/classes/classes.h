/* Users' classes, as the rest of the evaluator sees them.
 *
 * A class is known by the operator of the `def` that describes it (jit/kernel/class_names.h), which
 * its values carry in `op`. They are objects of one of the library classes in boundary/instances.h,
 * but for a named tuple, which stays a tuple, and a member of an IntEnum, which stays an int. */
#ifndef JIT_SPECIALISE_EVALUATION_CLASSES_CLASSES_H
#define JIT_SPECIALISE_EVALUATION_CLASSES_CLASSES_H

#include "jit/specialise/boundary/instances.h"
#include "jit/specialise/evaluation/evaluation.h"

#define SUPER_OBJECT "super" /* the class to look past, and the instance or class */

static inline bool has_user_class(const value *tested) {
    return tested->op && (tested->kind == VALUE_OBJECT || tested->kind == VALUE_SCALAR ||
                          tested->kind == VALUE_TUPLE);
}

/* ---- What these files need of names.c and attribute.c ---- */

const value *global_at(typer *self, const unit *source, size_t before, const char *name);

/* These two give NULL in place of a refusal. */
const value *global_if_any(typer *self, const unit *source, const char *name);
const value *attribute_if_any(typer *self, const value *base, const char *name);

/* ---- Attributes and special methods (members.c) ---- */

/* NULL only for a tuple or an int, which has the attributes of those too. */
const value *user_attribute(typer *self, const value *object, const char *name);
void user_set_attribute(typer *self, const value *object, const char *name, const value *stored);

/* As has_special and call_special. */
bool user_has_special(typer *self, const value *object, const char *name);
const value *user_call_special(typer *self, const value *object, const char *name,
                               const arguments *args);

/* Whether the right operand's method comes before the left's, as that of a subclass does. */
bool user_goes_first(typer *self, const value *right, const value *left, const char *reflected,
                     bool compares);

/* Evaluates what an attribute is read from. None in the place of an instance is an AttributeError.
 */
const value *attribute_base(typer *self, const expr *node);

/* A method of a named tuple that came from outside, by the name of its class. Or NULL. */
const value *foreign_tuple_attribute(typer *self, const value *tuple, const char *name);

/* ---- Built-in functions (inspection.c) ---- */

/* `is`, where either has a user's class. */
inst *user_is_same(typer *self, const value *left, const value *right);

/* What `==` gives when no method decides it; NULL if neither is an object of a user's class. */
const value *user_default_equal(typer *self, const value *left, const value *right);

/* Whether `class` is one that these files know, and then whether the value is an instance of it. */
bool user_is_instance(typer *self, const value *tested, const value *class, bool *is_instance);

extern const builtin class_builtins[];

/* ---- Exception classes that have members, whose VALUE_EXCEPTION has an `op` (exceptions.c) ----
 */

/* Runs the constructor, and gives a frozen instance whose fields include `args`. */
const value *exception_new(typer *self, jibe_op *op, const arguments *args);

/* A tuple of the name and the value of each of those fields. */
const value *exception_state(typer *self, const value *exception);

/* A member of such a class, or any exception class's `__init__`. NULL for anything else. */
const value *exception_attribute(typer *self, const value *class, const char *name);

/* ---- Entering and leaving kernels (crossing.c) ---- */

const value *objects_imported(typer *self, const value *given);
const value *objects_exported(typer *self, const value *given);

#endif
