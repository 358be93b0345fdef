#include "jit/support/gate.h"

int gate_enter(gate *entered, int most) {
    (void)pthread_mutex_lock(&entered->lock);
    while (entered->closers || entered->inside >= most) {
        (void)pthread_cond_wait(&entered->changed, &entered->lock);
    }
    int inside = ++entered->inside;
    (void)pthread_mutex_unlock(&entered->lock);
    return inside;
}

void gate_leave(gate *left) {
    (void)pthread_mutex_lock(&left->lock);
    left->inside--;
    (void)(left->closers ? pthread_cond_broadcast : pthread_cond_signal)(&left->changed);
    (void)pthread_mutex_unlock(&left->lock);
}

void gate_close(gate *closed, bool is_inside) {
    (void)pthread_mutex_lock(&closed->lock);
    closed->closers++;
    while (closed->inside && !is_inside) {
        (void)pthread_cond_wait(&closed->changed, &closed->lock);
    }
    (void)pthread_mutex_unlock(&closed->lock);
}

void gate_open(gate *opened) {
    (void)pthread_mutex_lock(&opened->lock);
    opened->closers--;
    (void)pthread_cond_broadcast(&opened->changed);
    (void)pthread_mutex_unlock(&opened->lock);
}

void gate_open_in_child(gate *opened, bool is_inside) {
    *opened = (gate)GATE_INITIALIZER;
    opened->inside = is_inside;
}
