#include "arrays.h"

#include "call.h"
#include "dtypes.h"
#include "fake_array.h"

/* A Python array that the library holds, such as a kernel's global. */
typedef struct adoption {
    struct adoption *next, **link;
    PyObject *source;
    jibe_array layout;
} adoption;

static adoption *adoptions;

static void end_adoption(void *context) {
    if (!Py_IsInitialized()) {
        return;
    }
    PyGILState_STATE gil = PyGILState_Ensure();
    adoption *ended = context;
    *ended->link = ended->next;
    if (ended->next) {
        ended->next->link = ended->link;
    }
    Py_DECREF(ended->source);
    PyMem_Free(ended);
    PyGILState_Release(gil);
}

bool adopt_array(const jibe_array *layout, PyObject *source, jibe_array **array) {
    adoption *made = PyMem_Malloc(sizeof *made);
    if (!made) {
        PyErr_NoMemory();
        return false;
    }
    if (!succeeded(jibe_array_adopt(layout, end_adoption, made, array))) {
        PyMem_Free(made);
        return false;
    }
    *made = (adoption){adoptions, &adoptions, Py_NewRef(source), *layout};
    if (adoptions) {
        adoptions->link = &made->next;
    }
    adoptions = made;
    return true;
}

/* Each new array has one as its base, and a capsule would cost more. */
typedef struct keeper_object {
    PyObject_HEAD jibe_array *array;
    PyObject *pin;    /* NULL unless it is from tensor_view */
    PyObject *pinned; /* what it gave, once called */
} keeper_object;

static void keeper_dealloc(PyObject *object) {
    keeper_object *keeper = (keeper_object *)object;
    if (LIKELY(!keeper->pin)) {
        jibe_array_release(keeper->array);
    } else { /* A tensor's deleter may run Python code, which must not meet a pending exception. */
        PyObject *type, *exception, *traceback;
        PyErr_Fetch(&type, &exception, &traceback);
        jibe_array_release(keeper->array);
        PyErr_Restore(type, exception, traceback);
        Py_DECREF(keeper->pin);
        Py_XDECREF(keeper->pinned);
    }
    PyObject_Free(keeper);
}

/* NumPy lets an array be made writable if its base gives a writable buffer. It reads no bytes. */
static int keeper_get_buffer(PyObject *keeper, Py_buffer *view, int flags) {
    jibe_array *array = ((keeper_object *)keeper)->array;
    return PyBuffer_FillInfo(view, keeper, array, 0, !jibe_array_memory_is_writable(array), flags);
}

static PyTypeObject keeper_type = {
    TYPE_HEAD,
    .tp_name = "jibe._core.Memory",
    .tp_basicsize = sizeof(keeper_object),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_dealloc = keeper_dealloc,
    .tp_as_buffer = &(PyBufferProcs){.bf_getbuffer = keeper_get_buffer},
};

bool add_arrays(PyObject *Py_UNUSED(core)) {
    return PyType_Ready(&keeper_type) == 0;
}

PyObject *array_keeper(jibe_array *array) {
    keeper_object *keeper = PyObject_New(keeper_object, &keeper_type);
    if (keeper) {
        keeper->array = array;
        keeper->pin = keeper->pinned = NULL;
    } else {
        jibe_array_release(array);
    }
    return (PyObject *)keeper;
}

/* A NumPy array on the same memory. Takes over the reference to `base`, which may be NULL. */
static PyObject *array_view(const jibe_array *array, PyObject *base) {
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): no array has the -1 of "no dtype" */
    PyArray_Descr *descr = descr_of_dtype[array->dtype];
    Py_INCREF(descr);
    /* Given NULL, which an empty array may have, NumPy would allocate and misread the flags. */
    static max_align_t nothing;
    void *data = array->data ? array->data : &nothing;
    int flags = array->flags & JIBE_ARRAY_READONLY ? 0 : NPY_ARRAY_WRITEABLE;
    PyObject *view = PyArray_NewFromDescr(&PyArray_Type, descr, array->rank, array->shape,
                                          array->strides, data, flags, NULL);
    if (!view) {
        Py_XDECREF(base);
    } else if (base && PyArray_SetBaseObject((PyArrayObject *)view, base) < 0) {
        Py_CLEAR(view);
    }
    return view;
}

static bool same_layout(const jibe_array *left, const jibe_array *right) {
    bool same = left->data == right->data && left->type_code == right->type_code;
    for (int axis = 0; same && axis < left->rank; axis++) {
        same =
            left->shape[axis] == right->shape[axis] && left->strides[axis] == right->strides[axis];
    }
    return same;
}

static bool spans(const jibe_array *array, const void *address) {
    intptr_t low = (intptr_t)array->data;
    intptr_t high = low + (intptr_t)jibe_dtype_size(array->dtype);
    for (int axis = 0; axis < array->rank; axis++) {
        int64_t reach = (array->shape[axis] - 1) * array->strides[axis];
        *(reach < 0 ? &low : &high) += reach;
    }
    return jibe_array_size(array) > 0 && low <= (intptr_t)address && (intptr_t)address < high;
}

/* The Python object that holds the memory of a borrowed array, best one that is the same array. */
static PyObject *find_holder(const jibe_array *array, bool *is_same) {
    PyObject *holder = NULL;
    *is_same = true;
    for (const python_call *call = innermost_call; call; call = call->outer) {
        for (const loan *lent = call->arguments.loans; lent; lent = lent->next) {
            if (same_layout(lent->array, array) && PyArray_Check(lent->source)) {
                return lent->source;
            }
            holder = spans(lent->array, array->data) ? lent->source : holder;
        }
    }
    *is_same = false;
    for (const adoption *held = adoptions; held && !holder; held = held->next) {
        holder = spans(&held->layout, array->data) ? held->source : NULL;
    }
    return holder;
}

PyObject *tensor_view(jibe_array *array, PyObject *pin) {
    keeper_object *keeper = (keeper_object *)array_keeper(array);
    if (!keeper) {
        return NULL;
    }
    keeper->pin = Py_NewRef(pin);
    return array_view(array, (PyObject *)keeper);
}

static bool pin_memory(PyObject *holder) {
    PyObject *base = PyArray_Check(holder) ? PyArray_BASE((PyArrayObject *)holder) : NULL;
    keeper_object *keeper = base && Py_IS_TYPE(base, &keeper_type) ? (keeper_object *)base : NULL;
    if (!keeper || !keeper->pin || keeper->pin == Py_None || keeper->pinned) {
        return true;
    }
    PyObject *pinned = PyObject_CallNoArgs(keeper->pin);
    if (pinned) {
        Py_XSETREF(keeper->pinned, pinned);
    }
    return pinned != NULL;
}

bool array_is_of(const jibe_array *array, PyObject *object) {
    if (!PyArray_Check(object)) {
        return false;
    }
    PyArrayObject *known = (PyArrayObject *)object;
    bool same = array->data == PyArray_DATA(known) && array->rank == PyArray_NDIM(known) &&
                (int)array->dtype == dtype_of_descr(PyArray_DESCR(known)) &&
                ((array->flags & JIBE_ARRAY_READONLY) == 0) == PyArray_ISWRITEABLE(known);
    for (int axis = 0; same && axis < array->rank; axis++) {
        same = array->shape[axis] == PyArray_DIM(known, axis) &&
               (array->strides[axis] == PyArray_STRIDE(known, axis) || array->shape[axis] < 2);
    }
    return same;
}

PyObject *array_give_to_python(jibe_array *array) {
    const adoption *held = adoptions ? jibe_array_adoption_context(array, end_adoption) : NULL;
    if (held) {
        PyObject *source = held->source;
        PyObject *view = !pin_memory(source)          ? NULL
                         : array_is_of(array, source) ? Py_NewRef(source)
                                                      : array_view(array, Py_NewRef(source));
        jibe_array_release(array);
        return view;
    }
    PyObject *keeper = array_keeper(array);
    return keeper ? array_view(array, keeper) : NULL;
}

PyObject *array_to_python(const jibe_array *array, unknown_memory policy) {
    if (array->flags & JIBE_ARRAY_FAKE) {
        return fake_array_like(array);
    }
    if (array->flags & JIBE_ARRAY_BYTES) {
        return PyBytes_FromStringAndSize(array->data, array->shape[0]);
    }
    if (array->owner) {
        jibe_array *reference;
        return succeeded(jibe_array_retain(array, &reference)) ? array_give_to_python(reference)
                                                               : NULL;
    }
    bool is_same;
    PyObject *holder = Py_XNewRef(find_holder(array, &is_same));
    if (holder && !pin_memory(holder)) {
        Py_DECREF(holder);
        return NULL;
    }
    if (is_same) {
        return holder;
    }
    /* NumPy would let an array with no base at all be made writable. */
    PyObject *base = !holder && array->flags & JIBE_ARRAY_READONLY ? Py_NewRef(Py_None) : holder;
    PyObject *view = array_view(array, base);
    if (view && !holder && policy == COPY_UNKNOWN_MEMORY) {
        Py_SETREF(view, PyArray_NewCopy((PyArrayObject *)view, NPY_KEEPORDER));
    }
    return view;
}
