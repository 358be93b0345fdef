/* Stopping kernels that would never end. One that does not stop fails by the suite's time limit. */
#include "tests/dispatch/helpers.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>

#define PRELUDE "import itertools, numpy as np\nfrom jibe import prange\ndef f(n):\n"
#define FOR_EVER INT64_C(4000000000000000000)

static const char *const endless[] = {
    "    while n > 0:\n        n = n | 1\n    return n\n",
    "    while True:\n        pass\n",
    "    s = 0.0\n    for i in range(n):\n        s += np.sqrt(i)\n    return s\n",
    "    s = 0\n    for i in range(n):\n        s ^= i\n    return s\n",
    "    a = np.ones(8)\n    for i in range(n):\n        a[i % 8] += a[0]\n    return a\n",
    "    a = np.ones(8)\n    for i in range(n):\n        if i < 8:\n            a[i] = 2\n"
    "    return a\n",
    "    a = np.ones(8)\n    for i in range(n):\n        a[i * (n & 1)] += 1\n    return a\n",
    "    a = np.ones((8, n & 1))\n    for i in range(n):\n        for j in range(a.shape[1]):\n"
    "            a[i, j] = 2\n    return a\n",
    "    a = np.ones(100)\n    for i in range(n):\n        a = np.sort(a + 1)\n    return a\n",
    "    a = np.ones(100)\n    for i in range(100):\n        x = a[i]\n        while x > 0:\n"
    "            x += 1\n        a[i] = x\n    return a\n",
    "    a = np.ones(10**6)\n    s = 0.0\n    for i in range(len(a) // 2):\n"
    "        for k in range(len(a) // 2):\n            s += np.sin(a[i + k])\n    return s\n",
    "    a = np.ones(10**6 + (n & 1))\n    return np.sum(np.sin(a[:, None] * a[None, :]))\n",
    "    s = 0.0\n    for a in range(200):\n     for b in range(200):\n      for c in range(200):\n"
    "       for d in range(200):\n        for e in range(200):\n         for g in range(200):\n"
    "          s = s * 0.5 + 1\n    return s\n",
    "    return n if n < 2 else f(n // 2) + f(n // 2 - 1)\n",
    "    s = 0\n    for i in prange(n):\n        s += i & 1\n    return s\n",
    "    s = 0\n    for i in prange(10**6):\n        s += g(n)\n    return s\n"
    "def g(n): return n if n < 2 else g(n // 2) + g(n // 2 - 1)\n",
    "    q = [1]\n    for x in q:\n        q.append(x)\n    return len(q)\n",
    "    q = [1] * 10**6\n    return sum(x ^ y ^ z for x in q for y in q for z in q)\n",
    "    d = dict.fromkeys(range(10**5))\n    return sum(x ^ y ^ z for x in d for y in d for z in "
    "d)\n",
    "    s = 'ab' * 10**6\n    return sum(s.count(c) for c in s for _ in s)\n",
    "    q = [[[1] * 10**5] * 10**5] * 10**5\n    return q == [row[:] for row in q[:1]] * 10**5\n",
    "    return sum(itertools.repeat(n & 1))\n",
    "    return -1 in itertools.count()\n",
    "    return max(range(n), key=abs)\n",
    "    return len(set(map(bool, range(n))))\n",
};

static jibe_module *load_body(const char *body) {
    char source[1024];
    (void)snprintf(source, sizeof source, PRELUDE "%s", body);
    return load(NULL, source);
}

static void assert_cancelled(jibe_error *error) {
    ASSERT_ERROR(error, JIBE_ERROR_CANCELLED, "the kernel was cancelled");
}

static jibe_error *run_for_ever(jibe_module *module) {
    jibe_value result;
    return jibe_call(op_in(module, "f"), ARGS(jibe_int(FOR_EVER)), &result);
}

static jibe_cancel token;

/* Goes on for some looks, so that each kernel is stopped in the midst of its work. */
static jibe_error *stop_at_last(void *looks_left) {
    if (--*(int *)looks_left > 0) {
        jibe_cancel_request(&token);
        return NULL;
    }
    return jibe_error_new(JIBE_ERROR_VALUE, "out of time");
}

TEST_EACH(an_endless_kernel_stops, COUNT_OF(endless)) {
    ASSERT_OK(jibe_set_num_threads(3));
    jibe_module *module = load_body(endless[row]);
    jibe_cancel_watch(&token);
    jibe_cancel_request(&token);
    assert_cancelled(run_for_ever(module));

    int looks_left = 5;
    token = (jibe_cancel){.decide = stop_at_last, .context = &looks_left};
    jibe_cancel_request(&token);
    ASSERT_ERROR(run_for_ever(module), JIBE_ERROR_CANCELLED, "out of time");
    ck_assert_int_eq(looks_left, 0);
    jibe_module_free(module);
}

TEST(one_pass_over_an_array_is_left_to_finish) {
    static const char *const sweeps[] = {
        "    a = np.zeros(n)\n    for i in range(n):\n        a[i] = 1\n    return int(a[-1]) * "
        "n\n",
        "    a = np.ones((n, 1))\n    return len(a + a.T)\n",
    };
    jibe_cancel_watch(&token);
    jibe_cancel_request(&token);
    for (size_t i = 0; i < COUNT_OF(sweeps); i++) {
        jibe_module *module = load_body(sweeps[i]);
        ck_assert_int_eq(call_op(op_in(module, "f"), ARGS(jibe_int(1000))), 1000);
        jibe_module_free(module);
    }
}

static const char steps[] = "    s = 0\n    while n > 1:\n"
                            "        n = 3 * n + 1 if n % 2 else n // 2\n        s += 1\n"
                            "    return s\n";

TEST(a_request_holds_until_withdrawn_and_only_where_it_is_watched) {
    jibe_module *module = load_body(steps);
    jibe_value result;
    jibe_cancel_request(&token);
    ck_assert_int_eq(call_op(op_in(module, "f"), ARGS(jibe_int(27))), 111);
    ck_assert_ptr_null(jibe_cancel_watch(&token));
    for (int i = 0; i < 2; i++) {
        assert_cancelled(jibe_call(op_in(module, "f"), ARGS(jibe_int(27)), &result));
    }
    jibe_cancel_withdraw(&token);
    ck_assert_int_eq(call_op(op_in(module, "f"), ARGS(jibe_int(27))), 111);
    ck_assert_ptr_eq(jibe_cancel_watch(NULL), &token);
    jibe_cancel_request(NULL);
    jibe_cancel_withdraw(NULL);
    jibe_module_free(module);
}

TEST(a_target_may_leave_the_looks_out) {
    const jibe_target_spec spec = {
        .name = "deaf", .options = &(jibe_option){"cancellable", "false"}, .option_count = 1};
    ASSERT_OK(jibe_register_target(&spec, NULL));
    jibe_module *module = load("m", "def f(n):\n    while n > 9:\n        n //= 2\n    return n\n");
    jibe_cancel_watch(&token);
    jibe_cancel_request(&token);
    assert_cancelled(try_call("m::f", 100));
    ck_assert_int_eq(call_on("deaf", "m::f", 100), 6);
    jibe_module_free(module);
}

TEST(a_kernel_that_is_let_go_on_gives_its_usual_result) {
    jibe_module *module = load_body(steps);
    int looks_left = 1000;
    token = (jibe_cancel){.decide = stop_at_last, .context = &looks_left};
    jibe_cancel_watch(&token);
    jibe_cancel_request(&token);
    ck_assert_int_eq(call_op(op_in(module, "f"), ARGS(jibe_int(27))), 111);
    ck_assert_int_le(looks_left, 1000 - 111);
    jibe_module_free(module);
}

static void request(int signal_number) {
    (void)signal_number;
    jibe_cancel_request(&token); // NOLINT(bugprone-signal-handler): it is a single atomic store
}

TEST(a_signal_handler_stops_a_typed_function) {
    jibe_module *module = load_body(endless[0]);
    jibe_function *function;
    ASSERT_OK(jibe_function_new(NULL, op_in(module, "f"), "int", "int", &function));
    jibe_cancel_watch(&token);
    ck_assert_int_eq(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = request}, NULL), 0);
    ck_assert_int_eq(raise(SIGUSR1), 0);
    int64_t result;
    assert_cancelled(
        ((jibe_error * (*)(int64_t, int64_t *)) jibe_function_get_pointer(function))(1, &result));
    jibe_function_free(function);
    jibe_module_free(module);
}

/* A native that tells another thread that the kernel has reached its endless part. */
static jibe_error *announce(void *barrier, const jibe_value *args, size_t count,
                            jibe_value *result) {
    (void)args, (void)count;
    pthread_barrier_wait(barrier);
    *result = jibe_int(1);
    return NULL;
}

static void *request_once_announced(void *barrier) {
    pthread_barrier_wait(barrier);
    jibe_cancel_request(&token);
    return NULL;
}

TEST(another_thread_stops_a_running_kernel) {
    jibe_module *module = load("m", "def reached(n): return 0\n"
                                    "def f(n):\n    n = reached(n)\n"
                                    "    while n > 0:\n        n |= 1\n");
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 2);
    const jibe_native native = {
        .function = announce, .context = &barrier, .parameters = "int", .result = "int"};
    ASSERT_OK(jibe_register_native(op_named("m::reached"), "cpu", &native, NULL));
    pthread_t other;
    ck_assert_int_eq(pthread_create(&other, NULL, request_once_announced, &barrier), 0);
    jibe_cancel_watch(&token);
    assert_cancelled(run_for_ever(module));
    ck_assert_int_eq(pthread_join(other, NULL), 0);
    jibe_module_free(module);
}

/* The caller runs out of blocks while a helper is still in the one that never ends. */
TEST(the_caller_decides_for_a_helper_that_is_left_alone) {
    jibe_module *module = load_body("    s = 0\n    for i in prange(10**6):\n"
                                    "        k = n if i == 10**6 // 2 + 10**4 else 1\n"
                                    "        while k > 1:\n            k |= 2\n"
                                    "        s += k\n    return s\n");
    ASSERT_OK(jibe_set_num_threads(2));
    jibe_cancel_watch(&token);
    for (int i = 0; i < 5; i++) {
        int looks_left = 2000000;
        token = (jibe_cancel){.decide = stop_at_last, .context = &looks_left};
        jibe_cancel_request(&token);
        ASSERT_ERROR(run_for_ever(module), JIBE_ERROR_CANCELLED, "out of time");
    }
    jibe_module_free(module);
}

TEST(a_constant_that_was_cancelled_is_computed_again) {
    jibe_module *module = load(NULL, "import numpy as np\n"
                                     "def count(n):\n    a = np.zeros(1, np.int64)\n"
                                     "    while a[0] < n:\n        a[0] += 1\n    return a\n"
                                     "TABLE = count(5)\ndef f(n): return int(TABLE[0])\n");
    jibe_cancel_watch(&token);
    jibe_cancel_request(&token);
    assert_cancelled(run_for_ever(module));
    jibe_cancel_withdraw(&token);
    ck_assert_int_eq(call_op(op_in(module, "f"), ARGS(jibe_int(0))), 5);
    jibe_module_free(module);
}
