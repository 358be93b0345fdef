/* Running Python's signal handlers, and so Ctrl-C, while the main thread is inside a kernel.
 *
 * Python has no hook for a signal's arrival, and `signal.signal` would undo a C handler of ours.
 * So a ticker thread asks the kernel now and then to let Python look. It starts when a kernel
 * first answers, and sleeps for as long as none does. */
#include "gil.h"

#include <pthread.h>
#include <signal.h>

static const int64_t second = 1000000000, shortest_tick = second / 20, longest_tick = second / 2;

static jibe_error *run_handlers(void *context);

static jibe_cancel token = {.decide = run_handlers};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
    bool is_running, must_stop;
    int64_t due; /* of the next request, or 0 */
} ticker = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

static int64_t nanoseconds(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * second + now.tv_nsec;
}

static void *tick(void *Py_UNUSED(argument)) {
    pthread_mutex_lock(&ticker.lock);
    while (!ticker.must_stop) {
        if (!ticker.due) {
            pthread_cond_wait(&ticker.changed, &ticker.lock);
        } else if (nanoseconds() < ticker.due) {
            const struct timespec until = {ticker.due / second, ticker.due % second};
            pthread_cond_clockwait(&ticker.changed, &ticker.lock, CLOCK_MONOTONIC, &until);
        } else {
            ticker.due = 0;
            jibe_cancel_request(&token);
        }
    }
    pthread_mutex_unlock(&ticker.lock);
    return NULL;
}

/* With every signal blocked, so that none meant to wake the main thread goes to the ticker. */
static bool start_ticker(void) {
    sigset_t all, earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &earlier);
    bool has_started = pthread_create(&ticker.thread, NULL, tick, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    if (has_started) {
        pthread_setname_np(ticker.thread, "jibe-signals");
    }
    return has_started;
}

static void ask_again_in(int64_t delay) {
    pthread_mutex_lock(&ticker.lock);
    ticker.due = nanoseconds() + delay;
    ticker.is_running = ticker.is_running || start_ticker();
    pthread_cond_signal(&ticker.changed);
    pthread_mutex_unlock(&ticker.lock);
}

/* A busy Python thread is slow to give up the GIL, so the wait for it sets the pace. */
static jibe_error *run_handlers(void *Py_UNUSED(context)) {
    int64_t asked = nanoseconds();
    PyGILState_STATE gil;
    if (!gil_take(&gil)) {
        return python_has_ended();
    }
    int64_t delay = 100 * (nanoseconds() - asked);
    ask_again_in(Py_MIN(Py_MAX(delay, shortest_tick), longest_tick));
    jibe_error *error = PyErr_CheckSignals() < 0 ? capture_exception() : NULL;
    PyGILState_Release(gil);
    return error;
}

/* The ticker does not outlive a fork, of which Python would warn. It starts again when needed. */
static void before_fork(void) {
    pthread_mutex_lock(&ticker.lock);
    if (ticker.is_running && !ticker.must_stop) {
        ticker.must_stop = true;
        pthread_cond_signal(&ticker.changed);
        pthread_mutex_unlock(&ticker.lock);
        pthread_join(ticker.thread, NULL);
        pthread_mutex_lock(&ticker.lock);
        ticker.is_running = ticker.must_stop = false;
    }
}

static void after_fork(void) {
    jibe_cancel_request(&token);
    pthread_mutex_unlock(&ticker.lock);
}

/* The thread that forked is the child's main thread. */
static void after_fork_in_child(void) {
    ticker.is_running = ticker.must_stop = false;
    pthread_cond_init(&ticker.changed, NULL);
    jibe_cancel_watch(&token);
    after_fork();
}

static int watch(void *Py_UNUSED(argument)) {
    jibe_cancel_watch(&token);
    jibe_cancel_request(&token);
    return 0;
}

/* A pending call runs on the main thread, whichever thread imports the package. */
bool add_signals(PyObject *Py_UNUSED(core)) {
    if (pthread_atfork(before_fork, after_fork, after_fork_in_child) != 0 ||
        Py_AddPendingCall(watch, NULL) < 0) {
        PyErr_NoMemory();
        return false;
    }
    return true;
}
