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

/* A handler's list stays an opaque object, and a constant's has its length in its type. */
typedef enum value_use { AS_RESULT, AS_ARGUMENT, AS_CONSTANT } value_use;

/* Holds what borrowed values need. It lives on the stack, so that usual calls allocate nothing. */
typedef struct lender {
    loan *loans;
    PyObject *kept;    /* a list of what to drop at the end, or NULL */
    PyObject *refused; /* the first object that no kernel can take, or NULL */
    bool outlived;     /* the values will be copied, so arrays must own their memory */
    value_use use;
    bool has_shared_container;
    struct conversion *by_object, *by_container; /* see collections.c */
    struct lent_dict *dicts;                     /* see fixed_dicts.h */
    bool is_in_container;
    int tuple_depth;
    Py_ssize_t tuple_room; /* for more items; negative once either limit is passed */
    int64_t text_bytes;    /* of the strings and bytes that were lent */
    size_t used, heap_left;
    char *heap_next;
    _Alignas(16) char scratch[LENDER_SCRATCH_BYTES];
} lender;

static inline void lender_open(lender *from, bool outlived) {
    from->loans = NULL;
    from->kept = from->refused = NULL;
    from->outlived = outlived;
    from->use = AS_ARGUMENT;
    from->has_shared_container = false;
    from->by_object = from->by_container = NULL;
    from->dicts = NULL;
    from->is_in_container = false;
    from->heap_left = 0;
    from->tuple_depth = 0;
    from->tuple_room = MAX_TUPLE_ITEMS;
    from->text_bytes = 0;
    from->used = 0;
}

void collections_forget(lender *from);

static inline void lender_close(lender *from) {
    if (from->by_object) {
        collections_forget(from);
    }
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

/* The same for what goes into a container. */
bool lend_items(lender *from, PyObject *const *objects, size_t count, jibe_value *values);

bool lend_opaque(lender *from, PyObject *object, jibe_value *value);

/* Records why no kernel can take a collection, unless something has been refused already. */
bool lender_refuse(lender *from, PyObject *collection, const char *reason);

/* Makes an owned value. Unless it is a handler's result, what kernels cannot take is an error. */
bool to_owned_value(PyObject *object, value_use use, jibe_value *value);

/* Raises the exception that says why no kernel can take `object`. Always NULL. */
PyObject *raise_refusal(PyObject *object);

#endif
