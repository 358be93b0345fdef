#include "watchlist.h"

void watchlist_clear(watchlist *list) {
    watchlist old = *list;
    *list = (watchlist){0};
    PyMem_Free(old.guards);
    Py_XDECREF(old.guarded);
    Py_XDECREF(old.unguarded);
}

static int compare_guards(const void *left, const void *right) {
    uintptr_t first = (uintptr_t)((const guard *)left)->word,
              second = (uintptr_t)((const guard *)right)->word;
    return (first > second) - (first < second);
}

static void drop_repeated_guards(watchlist *list) {
    qsort(list->guards, (size_t)(list->guards_end - list->guards), sizeof(guard), compare_guards);
    guard *kept_end = list->guards;
    for (const guard *each = list->guards; each != list->guards_end; each++) {
        if (kept_end == list->guards || kept_end[-1].word != each->word) {
            *kept_end++ = *each;
        }
    }
    list->guards_end = kept_end;
}

static bool add_binding(watchlist *list, PyObject *added) {
    if (!Py_IS_TYPE(added, &binding_type)) {
        PyErr_Format(PyExc_TypeError, "expected a binding, not %R", added);
        return false;
    }
    const binding_word *words[MAX_BINDING_WORDS];
    size_t count = binding_words((binding *)added, words);
    for (size_t i = 0; i < count; i++) {
        /* It starts out failing, so that the first call checks the bindings themselves. */
        *list->guards_end++ = (guard){words[i], UINT64_MAX};
    }
    PyObject **kept = count ? &list->guarded : &list->unguarded;
    if (!*kept) {
        *kept = PyList_New(0);
    }
    return *kept && PyList_Append(*kept, added) == 0;
}

bool watchlist_fill(watchlist *list, PyObject *bindings) {
    Py_ssize_t count = PyTuple_Size(bindings);
    if (count < 0) {
        return false;
    }
    guard *guards = PyMem_Calloc((size_t)count, MAX_BINDING_WORDS * sizeof *guards);
    if (!guards) {
        PyErr_NoMemory();
        return false;
    }
    watchlist other = {.guards = guards, .guards_end = guards};
    bool filled = true;
    for (Py_ssize_t i = 0; filled && i < count; i++) {
        filled = add_binding(&other, PyTuple_GET_ITEM(bindings, i));
    }
    if (filled) {
        drop_repeated_guards(&other);
        watchlist old = *list;
        *list = other;
        other = old;
    }
    watchlist_clear(&other);
    return filled;
}

/* A check can run Python code, which may refill the watchlist. */
static bool all_hold(PyObject *bindings) {
    Py_INCREF(bindings);
    Py_ssize_t unchecked = PyList_GET_SIZE(bindings);
    while (unchecked > 0 && binding_holds((binding *)PyList_GET_ITEM(bindings, unchecked - 1))) {
        unchecked--;
    }
    Py_DECREF(bindings);
    return unchecked == 0;
}

bool watchlist_recheck_guarded(watchlist *list) {
    if (!all_hold(list->guarded)) {
        return false;
    }
    for (guard *each = list->guards; each != list->guards_end; each++) {
        each->expected = *each->word;
    }
    return true;
}

bool watchlist_check_unguarded(const watchlist *list) {
    return all_hold(list->unguarded);
}
