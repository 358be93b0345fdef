/* Python objects as Jibe's values, and back. */
#ifndef PYTHON_VALUES_H
#define PYTHON_VALUES_H

#include "core.h"

/* An array of Jibe's, with the Python object whose memory it describes. */
typedef struct loan {
    struct loan *next;
    const jibe_array *array;
    PyObject *source;
} loan;

enum { LENDER_SCRATCH_BYTES = 2048 };

/* Tuples may share their items, so a few of them can stand for more values than memory holds. */
enum { MAX_TUPLE_DEPTH = 64, MAX_TUPLE_ITEMS = 1 << 20 };

/* Holds what borrowed values need. It lives on the stack, so that usual calls allocate nothing. */
typedef struct lender {
    loan *loans;
    PyObject *kept;    /* a list of what to drop at the end, or NULL */
    PyObject *refused; /* the first object that no kernel can take, or NULL */
    bool outlived;     /* the values will be copied, so arrays must own their memory */
    int tuple_depth;
    Py_ssize_t tuple_room; /* for more items; negative once either limit is passed */
    size_t used;
    _Alignas(16) char scratch[LENDER_SCRATCH_BYTES];
} lender;

static inline void lender_open(lender *from, bool outlived) {
    from->loans = NULL;
    from->kept = from->refused = NULL;
    from->outlived = outlived;
    from->tuple_depth = 0;
    from->tuple_room = MAX_TUPLE_ITEMS;
    from->used = 0;
}

static inline void lender_close(lender *from) {
    Py_XDECREF(from->kept);
}

void *lender_allocate_on_heap(lender *from, size_t size);

/* Memory that lasts until the lender is closed. */
static inline void *lender_allocate(lender *from, size_t size) {
    size = (size + 15) & ~(size_t)15;
    if (!LIKELY(size <= LENDER_SCRATCH_BYTES - from->used)) {
        return lender_allocate_on_heap(from, size);
    }
    void *memory = from->scratch + from->used;
    from->used += size;
    return memory;
}

/* Makes values that borrow from the objects and the lender. An object that kernels cannot take
 * becomes an opaque one, since a mode or a host function may want it. */
jibe_value *lend_each(lender *from, PyObject *const *objects, size_t count);

/* Makes an owned value. With `for_kernel`, an object that kernels cannot take is an error. */
bool to_owned_value(PyObject *object, bool for_kernel, jibe_value *value);

/* Raises the exception that says why no kernel can take `object`. Always NULL. */
PyObject *raise_refusal(PyObject *object);

/* A call from Python that is in progress. */
typedef struct python_call {
    struct python_call *outer;
    PyObject *callee;
    const jibe_value *values;
    PyObject *const *objects; /* what `values` were made from */

    /* What a Python handler last gave, and its value, so that the caller gets that very object. */
    PyObject *answer;
    jibe_value answer_value;

    lender arguments;
} python_call;

extern _Thread_local python_call *innermost_call __attribute__((tls_model("initial-exec")));

/* What to do with an array that borrows memory which no Python object is known to hold. */
typedef enum unknown_memory { COPY_UNKNOWN_MEMORY, VIEW_UNKNOWN_MEMORY } unknown_memory;

/* Borrows `value`. */
PyObject *to_python(const jibe_value *value, unknown_memory policy);
PyObject *array_to_python(const jibe_array *array, unknown_memory policy);

/* Takes over one reference to a real array that has an owner, also on failure. */
PyObject *array_give_to_python(jibe_array *array);

/* The plugin's object that to_python put in `object`, or NULL. */
const jibe_value *foreign_value_of(PyObject *object);

/* Makes a counted array that holds `source`, whose memory `layout` describes. */
bool adopt_array(const jibe_array *layout, PyObject *source, jibe_array **array);

/* An object that takes over one reference to `array`, also on failure. */
PyObject *array_keeper(jibe_array *array);

/* NumPy's data types. */
enum { NO_DTYPE = -1 };
extern int dtype_of_type_number[NPY_NTYPES_LEGACY];
extern PyArray_Descr *descr_of_dtype[JIBE_DTYPE_COUNT];

/* NO_DTYPE for a data type that kernels lack, a byte-swapped one included. */
static inline int dtype_of_descr(const PyArray_Descr *descr) {
    bool known = (unsigned)descr->type_num < NPY_NTYPES_LEGACY && PyArray_ISNBO(descr->byteorder);
    return known ? dtype_of_type_number[descr->type_num] : NO_DTYPE;
}

/* Fake arrays. */
typedef struct fake_array {
    PyObject_HEAD jibe_array layout;
} fake_array;

extern PyTypeObject fake_array_type;
PyObject *fake_array_like(const jibe_array *layout);

#endif
