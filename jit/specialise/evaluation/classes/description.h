/* What is known of a user's class, and what the files of this folder share. */
#ifndef JIT_SPECIALISE_EVALUATION_CLASSES_DESCRIPTION_H
#define JIT_SPECIALISE_EVALUATION_CLASSES_DESCRIPTION_H

#include "jit/specialise/evaluation/classes/classes.h"
#include "jit/support/name_map.h"

typedef enum member_kind {
    MEMBER_DEF,
    MEMBER_CONSTANT,
    MEMBER_STATIC,
    MEMBER_OF_CLASS,
    MEMBER_PROPERTY,
    MEMBER_SETTER,
    MEMBER_REFUSED,
    MEMBER_FIELD, /* This and the next two are annotations, which bind nothing. */
    MEMBER_INIT_ONLY,
    MEMBER_KEYWORDS_ONLY,
    MEMBER_GENERATED, /* by a decorator; `helper` takes the owner, and then the instance */
    MEMBER_LIBRARY,   /* of `object` or of an Enum; `helper` takes the instance */
    MEMBER_ABSENT,    /* as `__hash__` is in a class with only `__eq__` */
} member_kind;

typedef struct user_class user_class;

typedef struct member {
    member_kind kind;
    const char *name, *helper;
    const user_class *owner;
    const user_class *setter_owner; /* of a property that has one */
} member;

/* Of a dataclass. */
typedef struct field {
    const char *name;
    const value *default_value, *factory; /* either may be NULL */
    bool is_parameter, is_keyword_only, is_stored;
    bool is_compared, is_hashed, is_shown;
} field;

typedef struct enum_member {
    const char *name;
    const value *content;
    int64_t key;
    bool is_alias;
} enum_member;

typedef enum class_kind { CLASS_PLAIN, CLASS_TUPLE, CLASS_ENUM, CLASS_EXCEPTION } class_kind;

struct user_class {
    jibe_op *op;
    const char *name;
    const unit *unit;
    size_t position;    /* its members are bound before this */
    const char *prefix; /* of their bindings' names */
    const user_class *base;
    class_kind kind;
    const value *library_base; /* the class of named tuples or exceptions that it derives from */
    struct {
        member **items; /* its own, annotations too, in order */
        size_t count;
    } written;
    name_map *members; /* its own, by name */
    struct {
        const char **items; /* the base's come first */
        size_t count;
    } attributes;

    const user_class *dataclass; /* itself or its nearest base that is one; or NULL */
    struct {
        field *items;
        size_t count;
    } fields;
    bool is_frozen, is_unboxed;
    bool sets_directly; /* a method may call `object.__setattr__` */

    struct {
        enum_member *items;
        size_t count;
    } values;
    bool is_flag, is_int, is_keyed_by_value;

    user_class *next; /* that the typer has met */
};

/* ---- description.c ---- */

const user_class *class_of(typer *self, jibe_op *op);
bool class_derives(const user_class *derived, const user_class *base);
const value *class_value(typer *self, const user_class *class);

/* An object of one of the library classes in classes.h. */
const value *class_object(typer *self, const user_class *class, const char *library_class,
                          const arguments *named_fields);

void class_add_member(typer *self, user_class *class, member added);
void class_add_attribute(typer *self, user_class *class, const char *name);
int class_attribute(const user_class *class, const char *name); /* its column, or -1 */

/* Looks from `class` up, and then in the library's classes for `subject`. Gives NULL for none. */
const member *class_find(typer *self, const user_class *subject, const user_class *class,
                         const char *name);
const value *member_value(typer *self, const member *found);
const value *class_global(typer *self, const user_class *class, const char *member_name);

/* The kernel that a call would run, or NULL for a native one. */
const kernel *kernel_called(typer *self, jibe_op *op, const arguments *args);

const value *define_class(typer *self, const arguments *args);

/* ---- members.c ---- */

/* A member as it is seen through an instance, or a class. */
const value *member_bound(typer *self, const member *found, const value *object);

/* NULL if it has none. For an attribute that may be unassigned, it may give a VALUE_MAYBE_UNBOUND.
 */
const value *user_attribute_if_any(typer *self, const value *object, const char *name);

/* `object.__setattr__`. */
void set_directly(typer *self, const value *object, const char *name, const value *stored);

/* ---- instances.c ---- */

const value *instance_new(typer *self, const user_class *class, const arguments *args);

/* `columns` has a value or NULL for each attribute. Those left out are assigned by `initialiser`,
 * which is called with `args` next, or may stay unassigned. Both may be NULL. */
const value *instance_allocate(typer *self, const user_class *class, const value **columns,
                               const member *initialiser, const arguments *args);

/* A VALUE_UNBOUND or a VALUE_MAYBE_UNBOUND if the attribute may not have been assigned. */
const value *instance_load(typer *self, const value *object, const char *name);
void instance_store(typer *self, const value *object, const char *name, const value *stored);

/* ---- assigned.c ---- */

/* Adds the attributes that a method surely assigns before anything else can see its instance. */
void find_surely_assigned(typer *self, const user_class *class, const kernel *method,
                          bool *assigned);

/* ---- dataclasses.c ---- */

void dataclass_describe(typer *self, user_class *class, const value *options);
const value *dataclass_new(typer *self, const user_class *class, const user_class *owner,
                           const arguments *args);

/* An instance that is only the values of its attributes. */
const value *frozen_new(typer *self, const user_class *class, const arguments *attributes);

/* The generated `__init__`, on an instance that exists. */
void dataclass_initialise(typer *self, const user_class *owner, const value *object,
                          const arguments *args);
const value *dataclass_options(typer *self, const arguments *args);
const value *dataclass_field(typer *self, const arguments *args);
const value *dataclass_replace(typer *self, const arguments *args);
const value *dataclass_field_names(typer *self, const arguments *args);

/* ---- crossing.c ---- */

const value *export_primitive(typer *self, const arguments *args);

/* ---- exceptions.c ---- */

const char *exception_base_name(const user_class *class); /* the built-in one's */

/* ---- enums.c ---- */

/* False if the base is none of the `enum` module's. */
bool enum_take_base(user_class *class, const value *base);
void enum_describe(typer *self, user_class *class);
const value *enum_member_named(typer *self, const user_class *class,
                               const char *name); /* or NULL */
const value *enum_auto(typer *self, const arguments *args);
const value *enum_table(typer *self, const arguments *args);
const value *enum_key(typer *self, const arguments *args);
const value *enum_from_key(typer *self, const arguments *args);

#endif
