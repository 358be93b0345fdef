/* Python objects as values. */
#ifndef PYTHON_LEND_H
#define PYTHON_LEND_H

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
    bool takes_lists;  /* as a constant may, and an argument may not */
    int tuple_depth;
    Py_ssize_t tuple_room; /* for more items; negative once either limit is passed */
    size_t used;
    _Alignas(16) char scratch[LENDER_SCRATCH_BYTES];
} lender;

static inline void lender_open(lender *from, bool outlived) {
    from->loans = NULL;
    from->kept = from->refused = NULL;
    from->outlived = outlived;
    from->takes_lists = false;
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

/* Makes an owned value. Unless it is a handler's result, what kernels cannot take is an error. */
typedef enum value_use { AS_RESULT, AS_ARGUMENT, AS_CONSTANT } value_use;
bool to_owned_value(PyObject *object, value_use use, jibe_value *value);

/* Raises the exception that says why no kernel can take `object`. Always NULL. */
PyObject *raise_refusal(PyObject *object);

#endif
