/* All the bindings behind an operator, arranged so that a call checks them quickly. */
#ifndef PYTHON_WATCHLIST_H
#define PYTHON_WATCHLIST_H

#include "binding.h"

/* While the word keeps its value, the bindings that named it hold. */
typedef struct guard {
    const binding_word *word;
    uint64_t expected;
} guard;

/* Zeroed when empty. */
typedef struct watchlist {
    guard *guards, *guards_end;
    PyObject *unguarded; /* a list of the bindings that name no word, or NULL if there are none */
    PyObject *guarded;   /* a list of the others */
} watchlist;

/* Replaces its contents with a tuple of bindings. */
bool watchlist_fill(watchlist *list, PyObject *bindings);
void watchlist_clear(watchlist *list);

bool watchlist_recheck_guarded(watchlist *list);
bool watchlist_check_unguarded(const watchlist *list);

/* Sets no exception. */
static inline bool watchlist_holds(watchlist *list) {
    const guard *each = list->guards;
    while (each != list->guards_end && LIKELY(*each->word == each->expected)) {
        each++;
    }
    return (LIKELY(each == list->guards_end) || watchlist_recheck_guarded(list)) &&
           (!list->unguarded || watchlist_check_unguarded(list));
}

#endif
