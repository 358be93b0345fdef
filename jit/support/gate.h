/* A gate that many threads may be inside, and that a fork or an exit closes to wait for them.
 *
 * A read-write lock would do, but glibc's cannot be released in a forked child. */
#ifndef JIT_SUPPORT_GATE_H
#define JIT_SUPPORT_GATE_H

#include <pthread.h>
#include <stdbool.h>

typedef struct gate {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int inside, closers;
} gate;

#define GATE_INITIALIZER {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0, 0}

/* Waits until the gate is open with fewer than `most` inside, and gives how many then are. */
int gate_enter(gate *entered, int most);
void gate_leave(gate *left);

/* Waits for every thread to leave, unless the caller `is_inside`: a signal handler may fork or exit
 * in the middle of its own thread's work. None enters until the same thread opens the gate. */
void gate_close(gate *closed, bool is_inside);
void gate_open(gate *opened);
void gate_open_in_child(gate *opened, bool is_inside);

#endif
