#include "collections.h"

#include "call.h"
#include "container.h"
#include "fixed_dicts.h"
#include "to_python.h"

#include <math.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/* An object and the container that stands for it, with a reference to each. */
typedef struct conversion {
    PyObject *object;
    jibe_container *container; /* NULL until its items are converted */
    PyObject *items;           /* a tuple of them as they were; NULL if the object is a result */
    UT_hash_handle by_object, by_container;
} conversion;

enum { CLASS_COUNT = JIBE_CONTAINER_DEFAULT_DICT + 1 };

/* For each jibe_container_class. */
static PyObject *types[CLASS_COUNT], *factories[CLASS_COUNT];

static PyObject *library_class(const char *module_name, const char *name) {
    PyObject *module = PyErr_Occurred() ? NULL : PyImport_ImportModule(module_name);
    PyObject *found = module ? PyObject_GetAttrString(module, name) : NULL;
    Py_XDECREF(module);
    return found;
}

bool add_collections(PyObject *Py_UNUSED(core)) {
    static const char *const names[] = {"list",      "dict",    "set",        "deque",
                                        "frozenset", "Counter", "OrderedDict"};
    static const char *const factory_names[] = {"None", "int", "float", "list", "set", "dict"};
    for (int class = 0; class < CLASS_COUNT; class++) {
        int factory = class - JIBE_CONTAINER_DEFAULT_NONE;
        bool is_builtin = class < JIBE_CONTAINER_DEQUE || class == JIBE_CONTAINER_FROZENSET;
        types[class] = library_class(is_builtin ? "builtins" : "collections",
                                     factory < 0 ? names[class] : "defaultdict");
        factories[class] = factory < 0 ? NULL : library_class("builtins", factory_names[factory]);
    }
    return !PyErr_Occurred();
}

bool collection_class(PyObject *object, jibe_container_class *class) {
    bool is_defaultdict = (PyObject *)Py_TYPE(object) == types[JIBE_CONTAINER_DEFAULT_NONE];
    PyObject *factory = is_defaultdict ? PyObject_GetAttrString(object, "default_factory") : NULL;
    int found = 0;
    while (found < CLASS_COUNT &&
           (types[found] != (PyObject *)Py_TYPE(object) || factories[found] != factory)) {
        found++;
    }
    Py_XDECREF(factory);
    *class = (jibe_container_class)found;
    return found < CLASS_COUNT;
}

/* ---- Remembering them ---- */

static conversion *remember(lender *from, PyObject *object) {
    conversion *made = lender_allocate(from, sizeof *made);
    if (!made) {
        return NULL;
    }
    *made = (conversion){.object = object};
    HASH_ADD(by_object, from->by_object, object, sizeof(PyObject *), made);
    if (!made->by_object.tbl) {
        PyErr_NoMemory();
        return NULL;
    }
    Py_INCREF(object);
    return made;
}

/* Takes over the reference. */
static bool pair_with(lender *from, conversion *known, jibe_container *container) {
    known->container = container;
    HASH_ADD(by_container, from->by_container, container, sizeof(jibe_container *), known);
    return known->by_container.tbl || PyErr_NoMemory();
}

static PyObject *known_object(const jibe_container *container) {
    for (const python_call *call = innermost_call; call; call = call->outer) {
        const conversion *found;
        HASH_FIND(by_container, call->arguments.by_container, &container, sizeof(jibe_container *),
                  found);
        if (found) {
            return found->object;
        }
    }
    return NULL;
}

void collections_forget(lender *from) {
    conversion *first = from->by_object;
    HASH_CLEAR(by_container, from->by_container);
    HASH_CLEAR(by_object, from->by_object);
    for (conversion *each = first; each; each = each->by_object.next) {
        jibe_container_release(each->container);
        Py_XDECREF(each->items);
        Py_DECREF(each->object);
    }
}

/* ---- From Python ---- */

PyObject *collection_snapshot(PyObject *object) {
    if (!PyDict_Check(object)) {
        return PySequence_Tuple(object);
    }
    if (PyODict_Check(object)) { /* Its order is not that of the dict beneath it. */
        return call_hook("keys_and_items", "(O)", object);
    }
    Py_ssize_t count = 2 * PyDict_GET_SIZE(object), position = 0;
    PyObject *items = PyTuple_New(count), *key, *item;
    if (items && count != 2 * PyDict_GET_SIZE(object)) { /* A finaliser has run. */
        Py_DECREF(items);
        return collection_snapshot(object);
    }
    for (Py_ssize_t i = 0; items && PyDict_Next(object, &position, &key, &item); i += 2) {
        PyTuple_SET_ITEM(items, i, Py_NewRef(key));
        PyTuple_SET_ITEM(items, i + 1, Py_NewRef(item));
    }
    return items;
}

static jibe_error *copy_bound(PyObject *deque, jibe_container *container) {
    PyObject *bound = PyObject_GetAttrString(deque, "maxlen");
    int64_t most = bound && bound != Py_None ? PyLong_AsLongLong(bound) : -1;
    Py_XDECREF(bound);
    if (PyErr_Occurred()) {
        return capture_exception();
    }
    return most < 0 ? NULL : jibe_container_set_bound(container, most);
}

/* Leaves it with no container if its items do not fit one. */
static bool convert(lender *from, conversion *known, jibe_container_class class) {
    size_t count = (size_t)PyTuple_GET_SIZE(known->items);
    jibe_value *values = PyMem_New(jibe_value, count + 1);
    if (!values) {
        return PyErr_NoMemory() != NULL;
    }
    jibe_container *made = NULL;
    jibe_error *error = NULL;
    bool lent = lend_items(from, &PyTuple_GET_ITEM(known->items, 0), count, values);
    if (lent) {
        error = jibe_container_from_values(class, values, count,
                                           JIBE_CONTAINER_WIDENS | JIBE_CONTAINER_PRIVATE, &made);
    }
    PyMem_Free(values);
    if (error && jibe_error_get_kind(error) != JIBE_ERROR_MEMORY) {
        lent = lender_refuse(from, known->object, jibe_error_cause(error));
        jibe_error_free(error);
        return lent;
    }
    return lent && succeeded(error) && pair_with(from, known, made) &&
           (class != JIBE_CONTAINER_DEQUE || succeeded(copy_bound(known->object, made)));
}

/* `record` is the one item of an instance, or NULL for a collection. */
static bool lend_as_container(lender *from, PyObject *object, PyObject *record,
                              jibe_container_class class, jibe_value *value) {
    conversion *known;
    HASH_FIND(by_object, from->by_object, &object, sizeof(PyObject *), known);
    bool lent = true;
    if (!known && from->tuple_depth < MAX_TUPLE_DEPTH) {
        known = remember(from, object);
        /* The snapshots are no garbage, and many of them would set off collections for nothing. */
        int was_collecting = PyGC_Disable();
        from->tuple_depth++;
        lent = known &&
               (known->items = record ? PyTuple_Pack(1, record) : collection_snapshot(object)) &&
               convert(from, known, class);
        from->tuple_depth--;
        if (was_collecting) {
            PyGC_Enable();
        }
    } else if (!known || !known->container) {
        lent = lender_refuse(from, object, "it holds itself, or nests too deeply");
    }
    if (lent && known && known->container) {
        *value = jibe_container_value(known->container);
        return true;
    }
    return lent && lend_opaque(from, object, value);
}

bool lend_collection(lender *from, PyObject *object, jibe_container_class class,
                     jibe_value *value) {
    return lend_as_container(from, object, NULL, class, value);
}

bool lend_instance(lender *from, PyObject *object, PyObject *record, jibe_value *value) {
    return lend_as_container(from, object, record, JIBE_CONTAINER_LIST, value);
}

bool names_instance(const char *tuple_class) {
    return strncmp(tuple_class, "instance ", strlen("instance ")) == 0;
}

/* ---- To Python ---- */

static bool is_record(const jibe_value *item) {
    return item->kind == JIBE_TUPLE && item->as.tuple.fields &&
           names_instance(item->as.tuple.fields->class_name);
}

static jibe_error *find_record(void *found, const jibe_value *key, const jibe_value *item) {
    *(bool *)found = !key && is_record(item);
    return NULL;
}

static bool is_instance(const jibe_container *container) {
    int64_t length = 0;
    bool found = false;
    jibe_error_free(jibe_container_length(container, &length));
    jibe_error_free(length == 1 ? jibe_container_visit(container, find_record, &found) : NULL);
    return found;
}

static bool same_string(const jibe_value *text, PyObject *old) {
    int64_t length = text->as.text.length;
    bool same = PyUnicode_Check(old) && PyUnicode_GET_LENGTH(old) == length;
    for (int64_t i = 0; same && i < length; i++) {
        same = PyUnicode_READ_CHAR(old, i) ==
               PyUnicode_READ((int)text->count, text->as.text.characters, i);
    }
    return same;
}

static bool same_float(double number, PyObject *old) {
    double before = PyFloat_Check(old) ? PyFloat_AS_DOUBLE(old) : PyLong_AsDouble(old);
    return isnan(number) ? isnan(before) : number == before && !signbit(number) == !signbit(before);
}

/* A tensor, a buffer or a generator was lent as an array too. */
static bool same_array(const jibe_array *array, PyObject *old) {
    PyObject *lent = PyArray_Check(old) ? Py_NewRef(old) : call_hook("stand_in", "(O)", old);
    bool same = lent && array_is_of(array, PyTuple_Check(lent) ? PyTuple_GET_ITEM(lent, 0) : lent);
    Py_XDECREF(lent);
    PyErr_Clear();
    return same;
}

/* By their bytes if their type is the same, since -0.0 equals 0.0. */
static bool same_object(const jibe_value *value, PyObject *old) {
    PyObject *fresh = to_python(value, COPY_UNKNOWN_MEMORY);
    bool same = fresh && !PyArray_Check(old) && PyObject_RichCompareBool(fresh, old, Py_EQ) == 1;
    if (same && Py_IS_TYPE(old, Py_TYPE(fresh)) && PyArray_IsScalar(old, Inexact)) {
        unsigned char bytes[2][sizeof value->as] = {0};
        PyArray_ScalarAsCtype(fresh, bytes[0]);
        PyArray_ScalarAsCtype(old, bytes[1]);
        same = memcmp(bytes[0], bytes[1], sizeof bytes[0]) == 0;
    }
    Py_XDECREF(fresh);
    PyErr_Clear();
    return same;
}

/* Whether a value is what an object was converted to, as far as can be told. A number that has
 * replaced another is not, though they are equal. */
static bool is_unchanged(const jibe_value *value, PyObject *old, bool was_replaced) {
    if (was_replaced && (PyLong_Check(old) || PyFloat_Check(old) || PyComplex_Check(old) ||
                         PyArray_IsScalar(old, Generic))) {
        return false;
    }
    if ((value->kind == JIBE_PY_FLOAT || value->kind == JIBE_F64) &&
        (PyFloat_Check(old) || PyLong_Check(old))) {
        return same_float(value->as.f64, old);
    }
    if ((value->kind == JIBE_PY_INT || value->kind == JIBE_I64) && PyLong_Check(old)) {
        return value->as.i64 == PyLong_AsLongLong(old);
    }
    if (value->kind == JIBE_TEXT) {
        return same_string(value, old);
    }
    if (value->kind == JIBE_CONTAINER) {
        return known_object(value->as.container) == old;
    }
    if (value_is_fixed_dict(value)) {
        bool same = PyDict_CheckExact(old) && PyDict_GET_SIZE(old) == value->count;
        for (uint32_t i = 0; same && i < value->count; i++) {
            PyObject *item =
                Py_XNewRef(PyDict_GetItemString(old, value->as.tuple.fields->names[i]));
            same = item && is_unchanged(&value->as.tuple.items[i], item, was_replaced);
            Py_XDECREF(item);
        }
        return same;
    }
    if (value->kind == JIBE_TUPLE) {
        bool same = PyTuple_Check(old) && PyTuple_GET_SIZE(old) == value->count;
        for (uint32_t i = 0; same && i < value->count; i++) {
            same = is_unchanged(&value->as.tuple.items[i], PyTuple_GET_ITEM(old, i), was_replaced);
        }
        return same;
    }
    if (value->kind == JIBE_ARRAY && !(value->as.array->flags & JIBE_ARRAY_BYTES)) {
        return same_array(value->as.array, old);
    }
    return same_object(value, old);
}

typedef struct gathering {
    PyObject *list;
    PyObject *old; /* a tuple of the objects to keep where they are unchanged, or NULL */
    const jibe_container *container;
    int64_t visited;
    bool differs;
} gathering;

static bool gather_one(gathering *all, const jibe_value *value, bool was_replaced) {
    Py_ssize_t position = PyList_GET_SIZE(all->list);
    PyObject *old = all->old && position < PyTuple_GET_SIZE(all->old)
                        ? PyTuple_GET_ITEM(all->old, position)
                        : NULL;
    PyObject *object = old && is_unchanged(value, old, was_replaced)
                           ? Py_NewRef(old)
                           : to_python(value, COPY_UNKNOWN_MEMORY);
    all->differs |= object != old;
    bool added = object && PyList_Append(all->list, object) == 0;
    Py_XDECREF(object);
    return added;
}

static jibe_error *gather(void *context, const jibe_value *key, const jibe_value *item) {
    gathering *all = context;
    if (all->old && is_record(item)) { /* Each attribute keeps its object if it is unchanged. */
        all->old = PyTuple_GET_ITEM(all->old, 0);
        bool gathered = true;
        for (uint32_t i = 0; gathered && i < item->count; i++) {
            gathered = gather_one(all, &item->as.tuple.items[i], false);
        }
        return gathered ? NULL : capture_exception();
    }
    bool was_replaced = all->old &&
                        jibe_container_get_class(all->container) != JIBE_CONTAINER_SET &&
                        jibe_container_was_replaced(all->container, all->visited++);
    return (!key || gather_one(all, key, false)) && gather_one(all, item, was_replaced)
               ? NULL
               : capture_exception();
}

/* The collector could run any finaliser in the middle of the visit, and so with the lock held. */
static gathering gather_all(jibe_container *container, PyObject *old) {
    gathering all = {.list = PyList_New(0), .old = old, .container = container};
    int was_collecting = PyGC_Disable();
    if (all.list && !succeeded(jibe_container_visit(container, gather, &all))) {
        Py_CLEAR(all.list);
    }
    if (was_collecting) {
        PyGC_Enable();
    }
    all.differs |= all.list && old && PyList_GET_SIZE(all.list) != PyTuple_GET_SIZE(old);
    return all;
}

PyObject *container_items(jibe_container *container) {
    return gather_all(container, NULL).list;
}

static PyObject *dict_of(PyObject *items) {
    PyObject *dict = PyDict_New();
    for (Py_ssize_t i = 0; dict && i < PyList_GET_SIZE(items); i += 2) {
        if (PyDict_SetItem(dict, PyList_GET_ITEM(items, i), PyList_GET_ITEM(items, i + 1)) < 0) {
            Py_CLEAR(dict);
        }
    }
    return dict;
}

static PyObject *collection_of(jibe_container *container) {
    PyObject *made = container_items(container);
    if (made && is_instance(container)) {
        Py_SETREF(made, PySequence_GetItem(made, 0));
        return made;
    }
    jibe_container_class class = jibe_container_get_exact_class(container);
    if (made && jibe_container_get_class(container) == JIBE_CONTAINER_DICT) {
        Py_SETREF(made, dict_of(made));
    }
    if (!made || class == JIBE_CONTAINER_LIST || class == JIBE_CONTAINER_DICT) {
        return made;
    }
    long long bound = jibe_container_get_bound(container);
    Py_SETREF(made,
              factories[class]
                  ? PyObject_CallFunction(types[class], "(OO)", factories[class], made)
                  : PyObject_CallFunction(types[class], bound < 0 ? "(O)" : "(OL)", made, bound));
    return made;
}

PyObject *container_to_python(jibe_container *container) {
    PyObject *known = known_object(container);
    if (known) {
        return Py_NewRef(known);
    }
    /* Something else may hold a shared one, and must see what Python does to it. */
    if (!(jibe_container_get_flags(container) & (JIBE_CONTAINER_PRIVATE | JIBE_CONTAINER_FROZEN)) &&
        !is_instance(container)) {
        return wrapper_for(container);
    }
    PyObject *made = collection_of(container);
    if (made && innermost_call) {
        lender *from = &innermost_call->arguments;
        conversion *kept = remember(from, made);
        jibe_container_retain(kept ? container : NULL);
        if (!kept || !pair_with(from, kept, container)) {
            Py_CLEAR(made);
        }
    }
    return made;
}

/* Another thread, or a callback, may have changed it during the call. */
static bool is_untouched_list(const conversion *known) {
    Py_ssize_t count = PyTuple_GET_SIZE(known->items);
    bool same = PyList_CheckExact(known->object) && PyList_GET_SIZE(known->object) == count;
    for (Py_ssize_t i = 0; same && i < count; i++) {
        same = PyList_GET_ITEM(known->object, i) == PyTuple_GET_ITEM(known->items, i);
    }
    return same;
}

static bool write_back(const conversion *known) {
    gathering all = gather_all(known->container, known->items);
    bool written = all.list != NULL;
    if (written && all.differs && is_untouched_list(known)) {
        written = PyList_SetSlice(known->object, 0, PY_SSIZE_T_MAX, all.list) == 0;
    } else if (written && all.differs) {
        PyObject *done =
            all.old == known->items
                ? call_hook("merge_back", "(OOO)", known->object, all.old, all.list)
                : call_hook("write_back_instance", "(OOO)", known->object, all.old, all.list);
        written = done != NULL;
        Py_XDECREF(done);
    }
    Py_XDECREF(all.list);
    return written;
}

bool collections_write_back(lender *from) {
    PyObject *type, *exception, *traceback;
    PyErr_Fetch(&type, &exception, &traceback);
    bool written = true;
    for (const conversion *each = from->by_object; written && each; each = each->by_object.next) {
        if (each->items && (jibe_container_get_flags(each->container) & JIBE_CONTAINER_CHANGED)) {
            written = write_back(each);
        }
    }
    if (written) {
        PyErr_Restore(type, exception, traceback);
    } else {
        Py_XDECREF(type);
        Py_XDECREF(exception);
        Py_XDECREF(traceback);
    }
    return written;
}
