/* The one readers-writer lock of all containers. A thread may take it again while it holds it. */
#ifndef JIT_RUNTIME_CONTAINERS_LOCK_H
#define JIT_RUNTIME_CONTAINERS_LOCK_H

#include <jibe/container.h>

/* Between these, which need the lock, the thread's callbacks cannot take it to change anything. */
void containers_begin_use(void);
void containers_end_use(void);

/* How many forks have cut another thread's change short, which leaves any container in doubt. */
unsigned containers_generation(void);

#endif
