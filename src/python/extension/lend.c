#include "lend.h"

#include "classes.h"
#include "collections.h"
#include "container.h"
#include "dtypes.h"
#include "encoded.h"
#include "fake_array.h"
#include "fixed_dicts.h"
#include "named_tuple.h"
#include "operator.h"
#include "to_python.h"

/* Takes over the reference, which may be NULL after a failure. */
static bool keep(lender *from, PyObject *object) {
    if (object && !from->kept) {
        from->kept = PyList_New(0);
    }
    bool kept = object && from->kept && PyList_Append(from->kept, object) == 0;
    Py_XDECREF(object);
    return kept;
}

void *lender_allocate_on_heap(lender *from, size_t size) {
    enum { BLOCK_BYTES = 16 << 10 };
    if (size > from->heap_left) {
        size_t bytes = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        PyObject *block = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)bytes);
        if (!keep(from, block)) {
            return NULL;
        }
        from->heap_next = PyByteArray_AS_STRING(block);
        from->heap_left = bytes;
    }
    from->heap_left -= size;
    from->heap_next += size;
    return from->heap_next - size;
}

bool lender_refuse(lender *from, PyObject *collection, const char *reason) {
    PyObject *exception = from->refused ? NULL : call_hook("unfit", "(Os)", collection, reason);
    if (!from->refused && keep(from, exception)) {
        from->refused = exception;
    }
    return from->refused != NULL;
}

bool lend_opaque(lender *from, PyObject *object, jibe_value *value) {
    from->refused = from->refused ? from->refused : object;
    *value = jibe_object(object, &opaque_class);
    return true;
}

static jibe_array *adopt_until_closed(lender *from, const jibe_array *layout, PyObject *source) {
    jibe_array *adopted;
    return adopt_array(layout, source, &adopted) && keep(from, array_keeper(adopted)) ? adopted
                                                                                      : NULL;
}

static bool lend_tuple(lender *from, PyObject *tuple, jibe_value *value);

/* For an array, a scalar or a data type that is not plain. */
__attribute__((noinline)) static bool lend_encoded(lender *from, PyObject *object,
                                                   jibe_value *value) {
    PyObject *parts = encoded_to_parts(object);
    if (!keep(from, parts)) {
        return false;
    }
    if (parts == Py_None) {
        return lend_opaque(from, object, value);
    }
    if (!lend_tuple(from, parts, value)) {
        return false;
    }
    if (value->kind != JIBE_TUPLE || value->as.tuple.items[1].kind == JIBE_OBJECT) {
        return lend_opaque(from, object, value);
    }
    const char *element = PyUnicode_AsUTF8(PyTuple_GET_ITEM(parts, 0));
    *value = jibe_encoded(value->as.tuple.items, element, value->as.tuple.items[1]);
    return element != NULL;
}

static inline __attribute__((always_inline)) bool lend_ndarray(lender *from, PyObject *object,
                                                               unsigned flags, jibe_value *value) {
    PyArrayObject *source = (PyArrayObject *)object;
    int dtype = dtype_of_descr(PyArray_DESCR(source));
    if (dtype == NO_DTYPE) {
        return lend_encoded(from, object, value);
    }
    struct {
        loan record;
        jibe_array array;
    } *lent = lender_allocate(from, sizeof *lent);
    if (!lent) {
        return false;
    }
    jibe_error *error =
        jibe_array_init(&lent->array, PyArray_DATA(source), (jibe_dtype)dtype, PyArray_NDIM(source),
                        PyArray_DIMS(source), PyArray_STRIDES(source),
                        flags | (PyArray_ISWRITEABLE(source) ? 0 : JIBE_ARRAY_READONLY));
    if (error) {
        jibe_error_free(error);
        return lend_opaque(from, object, value);
    }
    jibe_array *array =
        from->outlived ? adopt_until_closed(from, &lent->array, object) : &lent->array;
    lent->record = (loan){from->loans, &lent->array, object};
    from->loans = &lent->record;
    value->kind = JIBE_ARRAY;
    value->count = 0;
    value->as.array = array;
    return array != NULL;
}

static bool lend_integer(lender *from, PyObject *object, jibe_value *value) {
    int overflow;
    *value = jibe_int(PyLong_AsLongLongAndOverflow(object, &overflow));
    return !overflow || lend_opaque(from, object, value);
}

static bool lend_numpy_scalar(lender *from, PyObject *object, jibe_value *value) {
    PyArray_Descr *descr = PyArray_DescrFromScalar(object);
    if (!descr) {
        return false;
    }
    int dtype = dtype_of_descr(descr);
    Py_DECREF(descr);
    if (dtype == NO_DTYPE) {
        return lend_encoded(from, object, value);
    }
    *value = jibe_value_of_kind((jibe_kind)dtype);
    PyArray_ScalarAsCtype(object, &value->as);
    return true;
}

static bool lend_stand_in(lender *from, PyObject *object, jibe_value *value);

/* Leaves the tuple plain if its class is no named tuple's. */
static bool lend_field_names(lender *from, PyObject *tuple, jibe_value *value) {
    PyObject *key = named_tuple_key(tuple);
    if (!key) {
        return !PyErr_Occurred();
    }
    PyObject *names = PyTuple_GET_ITEM(key, 1);
    int accepted = keep(from, key) ? named_tuple_accept(key, Py_TYPE(tuple)) : -1;
    if (accepted != 1) {
        return accepted == 0 && lend_stand_in(from, tuple, value);
    }
    jibe_fields *fields = lender_allocate(from, sizeof *fields + value->count * sizeof(char *));
    if (!fields) {
        return false;
    }
    const char **strings = (const char **)(fields + 1);
    for (uint32_t i = 0; i < value->count; i++) {
        strings[i] = c_string_of(PyTuple_GET_ITEM(names, i));
    }
    *fields = (jibe_fields){c_string_of(PyTuple_GET_ITEM(key, 0)), strings};
    value->as.tuple.fields = fields;
    return true;
}

static bool lend_tuple(lender *from, PyObject *tuple, jibe_value *value) {
    Py_ssize_t count = PyTuple_GET_SIZE(tuple);
    from->tuple_room = from->tuple_depth < MAX_TUPLE_DEPTH ? from->tuple_room - count : -1;
    if (from->tuple_room < 0) {
        return lend_opaque(from, tuple, value);
    }
    from->tuple_depth++;
    jibe_value *items = lend_each(from, &PyTuple_GET_ITEM(tuple, 0), (size_t)count);
    from->tuple_depth--;
    if (from->tuple_room < 0) {
        return items && lend_opaque(from, tuple, value);
    }
    *value = jibe_tuple(items, (uint32_t)count);
    return items && (PyTuple_CheckExact(tuple) || lend_field_names(from, tuple, value));
}

static bool lend_list(lender *from, PyObject *list, jibe_value *value) {
    PyObject *items = PyList_AsTuple(list);
    bool lent = keep(from, items) && lend_tuple(from, items, value);
    if (lent && value->kind == JIBE_TUPLE) {
        value->kind = JIBE_LIST;
    }
    return lent;
}

static bool lend_fixed_dict(lender *from, PyObject *dict, jibe_value *value) {
    PyObject *pairs = collection_snapshot(dict);
    Py_ssize_t count = keep(from, pairs) ? PyTuple_GET_SIZE(pairs) / 2 : -1;
    lent_dict *lent =
        count < 0 ? NULL : lender_allocate(from, sizeof *lent + (size_t)count * sizeof(char *));
    PyObject *items = lent ? PyTuple_New(count) : NULL;
    bool has_keys = true;
    for (Py_ssize_t i = 0; items && i < count; i++) {
        lent->keys[i] = c_string_of(PyTuple_GET_ITEM(pairs, 2 * i));
        has_keys &= lent->keys[i] != NULL; /* A finaliser may have changed them. */
        PyTuple_SET_ITEM(items, i, Py_NewRef(PyTuple_GET_ITEM(pairs, 2 * i + 1)));
    }
    PyObject *refused = from->refused;
    if (!lent || !keep(from, items) || !lend_tuple(from, items, value)) {
        return false;
    }
    if (from->tuple_room < 0) { /* The cause is not the tuple that stands for it. */
        from->refused = refused;
        return lender_refuse(from, dict, "it holds itself, or nests too deeply") &&
               lend_opaque(from, dict, value);
    }
    if (value->kind != JIBE_TUPLE || !has_keys) {
        return lend_opaque(from, dict, value);
    }
    lent->fields = (jibe_fields){JIBE_FIXED_DICT, lent->keys};
    value->as.tuple.fields = &lent->fields;
    if (!from->is_in_container) { /* A container keeps no such address. */
        lent->source = dict;
        lent->next = from->dicts;
        from->dicts = lent;
    }
    return keep(from, Py_NewRef(dict));
}

static bool lend_slice(lender *from, PyObject *object, jibe_value *value) {
    const PySliceObject *slice = (PySliceObject *)object;
    PyObject *bounds = PyTuple_Pack(3, slice->start, slice->stop, slice->step);
    bool lent = keep(from, bounds) && lend_tuple(from, bounds, value);
    if (lent && value->kind == JIBE_TUPLE) {
        value->kind = JIBE_SLICE;
    }
    return lent;
}

/* A string never changes, so its own characters are lent. Short ASCII is a C string as it stands,
 * which spares handlers a conversion. */
static bool lend_string(lender *from, PyObject *string, jibe_value *value) {
    enum { SHORT_LENGTH = 256 };
#if PY_VERSION_HEX < 0x030C0000
    if (PyUnicode_READY(string) < 0) {
        return false;
    }
#endif
    const char *characters = PyUnicode_DATA(string);
    Py_ssize_t length = PyUnicode_GET_LENGTH(string);
    from->text_bytes += length * PyUnicode_KIND(string);
    *value =
        PyUnicode_IS_ASCII(string) && length < SHORT_LENGTH && strlen(characters) == (size_t)length
            ? jibe_string(characters)
            : jibe_text(characters, length, PyUnicode_KIND(string));
    return true;
}

static bool lend_bytes(lender *from, PyObject *bytes, jibe_value *value) {
    jibe_array *layout = lender_allocate(from, sizeof *layout);
    int64_t length = PyBytes_GET_SIZE(bytes);
    if (!layout || !succeeded(jibe_array_init(layout, PyBytes_AS_STRING(bytes), JIBE_U8, 1, &length,
                                              NULL, JIBE_ARRAY_BYTES | JIBE_ARRAY_READONLY))) {
        return false;
    }
    /* With an owner, a view such as np.frombuffer's can outlive the call. */
    *value = jibe_array_value(adopt_until_closed(from, layout, bytes));
    return value->as.array != NULL;
}

/* Asks the Python layer for something that stands for the object. */
static bool lend_stand_in(lender *from, PyObject *object, jibe_value *value) {
    PyObject *stand_in = call_hook("stand_in", "(O)", object);
    if (!keep(from, stand_in)) {
        return false;
    }
    if (PyArray_Check(stand_in)) {
        return lend_ndarray(from, stand_in, 0, value);
    }
    if (PyTuple_CheckExact(stand_in)) {
        bool copies_slices = PyTuple_GET_ITEM(stand_in, 1) == Py_True;
        return lend_ndarray(from, PyTuple_GET_ITEM(stand_in, 0),
                            copies_slices ? JIBE_ARRAY_SEQUENCE : JIBE_ARRAY_MEMORYVIEW, value);
    }
    if (PyTuple_Check(stand_in) && strstr(Py_TYPE(stand_in)->tp_name, "::")) {
        if (from->use == AS_RESULT && !PyLong_Check(object) && !PyTuple_Check(object)) {
            return lend_opaque(from, object, value);
        }
        if (names_instance(Py_TYPE(stand_in)->tp_name)) {
            return lend_instance(from, object, stand_in, value);
        }
    }
    if (PyTuple_Check(stand_in)) {
        return lend_tuple(from, stand_in, value);
    }
    if (PyObject_TypeCheck(stand_in, &operator_type)) {
        *value = jibe_op_value(((operator_object *)stand_in)->op);
        return operator_ensure_fresh((operator_object *)stand_in);
    }
    if (!PyArray_DescrCheck(stand_in)) {
        return (PyLong_Check(object) ? lend_integer : lend_opaque)(from, object, value);
    }
    int dtype = dtype_of_descr((PyArray_Descr *)stand_in);
    *value = jibe_dtype_value((jibe_dtype)dtype);
    return dtype != NO_DTYPE || lend_encoded(from, stand_in, value);
}

/* NumPy's own spellings of a data type, which are too common to ask the Python layer about. */
static int usual_dtype(PyObject *object) {
    /* The class of a descriptor has a metaclass, which rules out most objects at once. */
    bool may_be = PyType_Check(object) || !PyType_CheckExact(Py_TYPE(object));
    for (int dtype = 0; may_be && dtype < JIBE_DTYPE_COUNT; dtype++) {
        PyArray_Descr *descr = descr_of_dtype[dtype];
        if (object == (PyObject *)descr || object == (PyObject *)descr->typeobj) {
            return dtype;
        }
    }
    return NO_DTYPE;
}

static bool lend_other(lender *from, PyObject *object, jibe_value *value) {
    PyTypeObject *type = Py_TYPE(object);
    int dtype = usual_dtype(object);
    jibe_container_class class;
    if (object == Py_None) {
        *value = jibe_none();
    } else if (type == &PyBool_Type) {
        *value = jibe_bool(object == Py_True);
    } else if (dtype != NO_DTYPE) {
        *value = jibe_dtype_value((jibe_dtype)dtype);
    } else if (type == &fake_array_type) {
        *value = jibe_array_value(&((fake_array *)object)->layout);
    } else if (PyArray_IsScalar(object, Number) || PyArray_IsScalar(object, Bool)) {
        return lend_numpy_scalar(from, object, value);
    } else if (PyArray_IsScalar(object, Datetime) || PyArray_IsScalar(object, Void)) {
        return lend_encoded(from, object, value);
    } else if (PyObject_TypeCheck(object, &operator_type)) {
        *value = jibe_op_value(((operator_object *)object)->op);
        return operator_ensure_fresh((operator_object *)object);
    } else if (PyType_HasFeature(type, Py_TPFLAGS_HEAPTYPE) && is_wrapped_array_type(type)) {
        *value = jibe_object(object, class_for(type));
        return value->as.object.of_class != NULL;
    } else if (PyTuple_Check(object)) {
        return lend_tuple(from, object, value);
    } else if (from->use == AS_CONSTANT && PyList_CheckExact(object)) {
        return lend_list(from, object, value);
    } else if (from->use != AS_RESULT && PyDict_CheckExact(object) &&
               dict_is_fixed(object, from->is_in_container)) {
        return lend_fixed_dict(from, object, value);
    } else if (collection_class(object, &class)) {
        return from->use == AS_RESULT ? lend_opaque(from, object, value)
                                      : lend_collection(from, object, class, value);
    } else if (wrapped_container(object)) {
        from->has_shared_container = true;
        *value = jibe_container_value(wrapped_container(object));
    } else if (PyLong_Check(object)) { /* An IntEnum has a metaclass. */
        return PyType_CheckExact(type) ? lend_integer(from, object, value)
                                       : lend_stand_in(from, object, value);
    } else if (PyFloat_Check(object)) {
        *value = jibe_float(PyFloat_AS_DOUBLE(object));
    } else if (PyComplex_Check(object)) {
        *value = jibe_complex(PyComplex_RealAsDouble(object), PyComplex_ImagAsDouble(object));
    } else if (PyUnicode_Check(object)) {
        return lend_string(from, object, value);
    } else if (PyBytes_Check(object) && !PyArray_IsScalar(object, Generic)) {
        from->text_bytes += PyBytes_GET_SIZE(object);
        return lend_bytes(from, object, value);
    } else if (PySlice_Check(object)) {
        return lend_slice(from, object, value);
    } else if (foreign_value_of(object)) {
        *value = *foreign_value_of(object);
    } else {
        return lend_stand_in(from, object, value);
    }
    return true;
}

static inline __attribute__((always_inline)) bool lend_into(lender *from, PyObject *const *objects,
                                                            size_t count, jibe_value *values) {
    for (size_t i = 0; i < count; i++) {
        PyObject *object = objects[i];
        bool lent = true;
        if (PyArray_CheckExact(object)) {
            lent = lend_ndarray(from, object, 0, &values[i]);
        } else if (PyLong_CheckExact(object)) {
            lent = lend_integer(from, object, &values[i]);
        } else if (PyFloat_CheckExact(object)) {
            values[i] = jibe_float(PyFloat_AS_DOUBLE(object));
        } else if (PyUnicode_CheckExact(object)) {
            lent = lend_string(from, object, &values[i]);
        } else if (PyTuple_CheckExact(object)) {
            lent = lend_tuple(from, object, &values[i]);
        } else {
            lent = lend_other(from, object, &values[i]);
        }
        if (!lent) {
            return false;
        }
    }
    return true;
}

jibe_value *lend_each(lender *from, PyObject *const *objects, size_t count) {
    jibe_value *values = lender_allocate(from, count * sizeof *values);
    return values && lend_into(from, objects, count, values) ? values : NULL;
}

/* A container would copy an array that has no owner. Each item has its own limit on tuples. */
bool lend_items(lender *from, PyObject *const *objects, size_t count, jibe_value *values) {
    bool outlived = from->outlived, is_in_container = from->is_in_container, lent = true;
    value_use use = from->use;
    Py_ssize_t room = from->tuple_room;
    from->outlived = from->is_in_container = true;
    from->use = AS_ARGUMENT;
    for (size_t i = 0; lent && i < count; i++) {
        from->tuple_room = MAX_TUPLE_ITEMS;
        lent = lend_into(from, &objects[i], 1, &values[i]);
    }
    from->outlived = outlived;
    from->is_in_container = is_in_container;
    from->use = use;
    from->tuple_room = room;
    return lent;
}

PyObject *raise_refusal(PyObject *object) {
    PyObject *exception = call_hook("refusal", "(O)", object);
    if (exception) {
        PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
        Py_DECREF(exception);
    }
    return NULL;
}

bool to_owned_value(PyObject *object, value_use use, jibe_value *value) {
    lender from;
    lender_open(&from, true);
    from.use = use;
    const jibe_value *lent = lend_each(&from, &object, 1);
    if (lent && use != AS_RESULT && from.refused) {
        raise_refusal(from.refused);
        lent = NULL;
    }
    bool made = lent && succeeded(jibe_value_copy(lent, value));
    lender_close(&from);
    return made;
}
