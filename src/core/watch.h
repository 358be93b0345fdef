/* Dependencies: whatever was worked out from something watches it, and is dropped when it changes.
 * Everything here needs the registry lock. */
#ifndef SRC_CORE_WATCH_H
#define SRC_CORE_WATCH_H

#include <jibe/error.h>

/* Zeroed at first. */
typedef struct event {
    struct watch_link *links;
} event;

typedef struct watcher {
    void (*notify)(struct watcher *notified); /* by then it watches nothing */
    struct watch_link *links;
} watcher;

#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))

jibe_error *watch(watcher *dependent, event *awaited);
void watch_nothing(watcher *dependent);
void event_fire(event *fired);

#endif
