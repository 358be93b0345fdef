#include "jit/runtime/numerics/blas_callers.h"

#include "jit/support/gate.h"

static gate turns = GATE_INITIALIZER;
static int most;
static _Thread_local bool has_turn;

int blas_turn_begin(void) {
    has_turn = true;
    return gate_enter(&turns, most);
}

void blas_turn_end(void) {
    gate_leave(&turns);
    has_turn = false;
}

/* At exit, this runs after the host's own handlers and before the later-loaded OpenBLAS's. */
__attribute__((destructor)) static void close_turns(void) {
    gate_close(&turns, has_turn);
}

static void open_turns(void) {
    gate_open(&turns);
}

static void open_turns_in_child(void) {
    gate_open_in_child(&turns, has_turn);
}

bool blas_turns_start(int most_at_once, bool fork_waits) {
    most = most_at_once;
    return pthread_atfork(fork_waits ? close_turns : NULL, fork_waits ? open_turns : NULL,
                          open_turns_in_child) == 0;
}
