/* Work that `fork` must not cut short, since the child would inherit its locks and never see them
 * released. A fork waits for all of it to end, and none starts meanwhile.
 *
 * Such work neither calls the host nor takes the registry's lock, which a fork takes first.
 *
 * Register fork handlers in a constructor: a fork that has begun runs none that are added later. */
#ifndef JIT_SUPPORT_FORK_H
#define JIT_SUPPORT_FORK_H

#include <pthread.h>

/* These nest, and any number of threads may be between them. */
void fork_put_off(void);
void fork_allow(void);

/* For a mutex that is never held across a fork. */
void fork_safe_lock(pthread_mutex_t *mutex);
void fork_safe_unlock(pthread_mutex_t *mutex);

#endif
