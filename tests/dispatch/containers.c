/* Containers through the C API. */
#include "tests/dispatch/helpers.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static jibe_value made(const char *type) {
    jibe_container *container;
    ASSERT_OK(jibe_container_new(type, &container));
    return jibe_container_value(container);
}

static jibe_error *try_kernel(const char *name, const jibe_value *args, size_t count) {
    jibe_value result = jibe_none();
    jibe_error *error = jibe_call(op_named(name), args, count, &result);
    jibe_value_release(&result);
    return error;
}

TEST(a_list_passes_by_reference) {
    load("m", "def grow(items):\n    items.append(sum(items))\n    return items\n");
    jibe_value list = made("list[float]"), result, item;
    ASSERT_OK(jibe_container_splice(list.as.container, 0, 0, ARGS(jibe_int(1), jibe_f32(2.5F))));
    ASSERT_OK(jibe_call(op_named("m::grow"), &list, 1, &result));
    ck_assert(result.kind == JIBE_CONTAINER && result.as.container == list.as.container);
    ASSERT_OK(jibe_container_set(list.as.container, jibe_int(0), jibe_float(-1)));
    ASSERT_OK(jibe_container_remove(list.as.container, jibe_int(1)));
    ASSERT_OK(jibe_container_get(list.as.container, jibe_int(-1), &item));
    ASSERT_VALUE(&item, "3.5");
    ASSERT_VALUE(&list, "[-1.0, 3.5]");
    jibe_value_release(&result);
    jibe_value_release(&list);
}

TEST(a_dict_has_the_same_keys_inside_and_outside) {
    load("m", "def count(counts, text):\n"
              "    for word in text.split():\n"
              "        counts[word] = counts.get(word, 0) + 1\n");
    jibe_value counts = made("dict"), item;
    ASSERT_OK(try_kernel("m::count", ARGS(counts, jibe_string("é b é €"))));
    ASSERT_OK(jibe_container_set(counts.as.container, jibe_string("c"), jibe_int(5)));
    ASSERT_OK(jibe_container_remove(counts.as.container, jibe_string("b")));
    ASSERT_OK(try_kernel("m::count", ARGS(counts, jibe_string("c"))));
    ASSERT_VALUE(&counts, "{'é': 2, '€': 1, 'c': 6}");
    ASSERT_OK(jibe_container_get(counts.as.container, jibe_string("é"), &item));
    ASSERT_VALUE(&item, "2");
    ASSERT_ERROR(jibe_container_get(counts.as.container, jibe_int(1), &item), JIBE_ERROR_KEY, "1");
    jibe_value_release(&counts);
}

TEST(a_deque_keeps_its_order_and_its_bound) {
    jibe_value deque = made("deque[int]");
    ASSERT_OK(jibe_container_set_bound(deque.as.container, 5));
    for (int i = 0; i < 11; i++) {
        ASSERT_OK(jibe_container_append(deque.as.container, jibe_int(i)));
    }
    ASSERT_OK(jibe_container_remove(deque.as.container, jibe_int(2)));
    ASSERT_OK(jibe_container_splice(deque.as.container, 0, 0, ARGS(jibe_int(-1))));
    ASSERT_VALUE(&deque, "deque([-1, 6, 7, 9, 10], maxlen=5)");
    jibe_value_release(&deque);
}

TEST(what_does_not_fit_is_refused) {
    load("m", "def halve(items):\n    items[0] /= 2\n");
    jibe_value list = made("list[int8]"), item;
    jibe_container *bytes = list.as.container, *other;
    ASSERT_OK(jibe_container_append(bytes, jibe_int(3)));
    ASSERT_ERROR(jibe_container_append(bytes, jibe_int(300)), JIBE_ERROR_OVERFLOW, "300");
    ASSERT_ERROR(jibe_container_append(bytes, jibe_float(1)), JIBE_ERROR_TYPE, "cannot hold float");
    ASSERT_ERROR(jibe_container_append(bytes, list), JIBE_ERROR_TYPE, "cannot hold list");
    ASSERT_ERROR(jibe_container_append(NULL, list), JIBE_ERROR_VALUE, "NULL");
    ASSERT_ERROR(jibe_container_get(bytes, jibe_int(1), &item), JIBE_ERROR_INDEX, "out of range");
    ASSERT_ERROR(jibe_container_splice(bytes, 1, 1, NULL, 0), JIBE_ERROR_INDEX, "remove");
    ASSERT_ERROR(jibe_container_new("int", &other), JIBE_ERROR_VALUE, "list[int]");
    ASSERT_ERROR(jibe_container_new("set[list[int]]", &other), JIBE_ERROR_TYPE, "unhashable");
    ASSERT_ERROR(try_kernel("m::halve", &list, 1), JIBE_ERROR_TYPE, "its type is settled");
    ASSERT_VALUE(&list, "[3]");
    jibe_function *function;
    ASSERT_ERROR(jibe_function_new(NULL, op_named("m::halve"), "list[float]", NULL, &function),
                 JIBE_ERROR_TYPING, "typed function");
    jibe_value_release(&list);

    list = made("list");
    ASSERT_ERROR(jibe_container_append(list.as.container, list), JIBE_ERROR_TYPE, "list");
    jibe_value_release(&list);
}

TEST(a_container_keeps_no_borrowed_memory) {
    jibe_module *module = load("m", "def keep(items, a, s):\n"
                                    "    items.append((a[1:], s, 'constant'))\n"
                                    "    return [x for x in items] + [(a, s, s)]\n");
    double data[] = {1, 2};
    char word[] = "lent";
    jibe_array lent;
    ASSERT_OK(jibe_array_init(&lent, data, JIBE_F64, 1, (int64_t[]){2}, NULL, 0));
    jibe_value list = made("list"), result;
    ASSERT_OK(jibe_call(op_named("m::keep"), ARGS(list, jibe_array_value(&lent), jibe_string(word)),
                        &result));
    data[0] = data[1] = word[0] = 0;
    jibe_module_free(module);
    jibe_collect();
    ASSERT_VALUE(&list, "[([2.0], 'lent', 'constant')]");
    ASSERT_VALUE(&result, "[([2.0], 'lent', 'constant'), ([1.0, 2.0], 'lent', 'lent')]");
    jibe_value_release(&result);
    jibe_value_release(&list);
}

TEST(a_constant_is_frozen) {
    static const char source[] = "def rate(name): return RATES[name]\n"
                                 "def spoil(name): RATES[name] = 0.0\n";
    jibe_value rates = made("dict[str, float]"), result;
    ASSERT_OK(jibe_container_set(rates.as.container, jibe_string("a"), jibe_float(0.5)));
    jibe_module_options options = {.constants = &(jibe_named_constant){"RATES", rates},
                                   .constant_count = 1};
    jibe_module *module;
    ASSERT_OK(jibe_module_from_text(source, sizeof source - 1, &options, &module));
    ASSERT_OK(jibe_call(op_in(module, "rate"), ARGS(jibe_string("a")), &result));
    ASSERT_VALUE(&result, "0.5");
    ASSERT_ERROR(jibe_call(op_in(module, "spoil"), ARGS(jibe_string("a")), &result),
                 JIBE_ERROR_TYPING, "cannot change a global");
    ASSERT_ERROR(jibe_container_clear(rates.as.container), JIBE_ERROR_TYPE, "frozen");
    jibe_value_release(&rates);
    jibe_module_free(module);
}

static jibe_error *clear_while_visiting(void *container, const jibe_value *key,
                                        const jibe_value *item) {
    (void)key;
    (void)item;
    return jibe_container_clear(container);
}

enum { ROUNDS = 300 };

static void *grow_often(void *list) {
    for (int i = 0; i < ROUNDS; i++) {
        ASSERT_OK(try_kernel("m::grow", list, 1));
        ASSERT_OK(jibe_container_append(((jibe_value *)list)->as.container, jibe_string("b")));
    }
    return NULL;
}

TEST(threads_and_callbacks_cannot_corrupt_one) {
    load("m", "def grow(items):\n    items.append(str(sum(len(x) for x in items)))\n");
    jibe_value list = made("list[str]");
    pthread_t other;
    ck_assert_int_eq(pthread_create(&other, NULL, grow_often, &list), 0);
    grow_often(&list);
    pthread_join(other, NULL);
    int64_t length;
    ASSERT_OK(jibe_container_length(list.as.container, &length));
    ck_assert_int_eq(length, 4 * ROUNDS);
    ASSERT_ERROR(jibe_container_visit(list.as.container, clear_while_visiting, list.as.container),
                 JIBE_ERROR_RUNTIME, "while this thread is reading");
    jibe_value_release(&list);
}

static pthread_barrier_t turn;

static void *hold_lock(void *to_change) {
    ASSERT_OK(jibe_containers_lock(to_change != NULL));
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    jibe_containers_unlock();
    return NULL;
}

TEST_EACH(a_forked_child_doubts_containers_only_after_a_writer, 2) {
    jibe_value before = made("list[int]");
    pthread_t holder;
    pthread_barrier_init(&turn, NULL, 2);
    ck_assert_int_eq(pthread_create(&holder, NULL, hold_lock, row ? &turn : NULL), 0);
    pthread_barrier_wait(&turn);
    pid_t child = fork();
    if (child == 0) {
        bool refuses_old = jibe_container_append(before.as.container, jibe_int(1)) != NULL;
        _exit(refuses_old +
              2 * (jibe_container_append(made("list").as.container, jibe_int(1)) != NULL));
    }
    pthread_barrier_wait(&turn);
    pthread_join(holder, NULL);
    int status;
    waitpid(child, &status, 0);
    ck_assert(WIFEXITED(status) && WEXITSTATUS(status) == row);
    jibe_value_release(&before);
}
