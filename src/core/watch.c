#include "src/core/watch.h"

#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <utlist.h>

typedef struct watch_link {
    event *awaited;
    watcher *dependent;
    struct watch_link *prev, *next; /* among the event's links */
    struct watch_link *sibling;     /* among the watcher's */
} watch_link;

jibe_error *watch(watcher *dependent, event *awaited) {
    /* This catches nearly every repeat, and the rest do no harm. */
    if (awaited->links && awaited->links->dependent == dependent) {
        return NULL;
    }
    watch_link *link = memory_allocate(sizeof *link);
    if (!link) {
        return error_out_of_memory();
    }
    *link = (watch_link){.awaited = awaited, .dependent = dependent, .sibling = dependent->links};
    dependent->links = link;
    DL_PREPEND(awaited->links, link);
    return NULL;
}

void watch_nothing(watcher *dependent) {
    while (dependent->links) {
        watch_link *link = dependent->links;
        dependent->links = link->sibling;
        DL_DELETE(link->awaited->links, link);
        memory_free(link);
    }
}

void event_fire(event *fired) {
    while (fired->links) {
        watcher *dependent = fired->links->dependent; // NOLINT(clang-analyzer-unix.Malloc)
        watch_nothing(dependent);
        dependent->notify(dependent);
    }
}
