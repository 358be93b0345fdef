#include "call.h"

#include "collections.h"
#include "context_layer.h"
#include "module.h"
#include "operator.h"
#include "to_python.h"

_Thread_local python_call *innermost_call __attribute__((tls_model("initial-exec")));

/* A name, or NULL, for each of `count` arguments, the last of which are named by `names`. */
static const char **lend_keywords(lender *from, PyObject *names, size_t count) {
    const char **keywords = (const char **)lender_allocate(from, count * sizeof *keywords);
    size_t positional = count - (size_t)PyTuple_GET_SIZE(names);
    for (size_t i = 0; keywords && i < count; i++) {
        keywords[i] =
            i < positional ? NULL : PyUnicode_AsUTF8(PyTuple_GET_ITEM(names, i - positional));
        if (i >= positional && !keywords[i]) {
            return NULL;
        }
    }
    return keywords;
}

static bool same_value(const jibe_value *left, const jibe_value *right) {
    if (left->kind != right->kind || left->count != right->count) {
        return false;
    }
    if (left->kind != JIBE_TUPLE && left->kind != JIBE_LIST && left->kind != JIBE_SLICE) {
        return left->kind == JIBE_STRING ? strcmp(left->as.string, right->as.string) == 0
                                         : memcmp((const char *)&left->as, (const char *)&right->as,
                                                  sizeof left->as) == 0;
    }
    for (uint32_t i = 0; i < left->count; i++) {
        if (!same_value(&left->as.tuple.items[i], &right->as.tuple.items[i])) {
            return false;
        }
    }
    return true;
}

/* The library sees only an opaque object where the lender knows what is wrong with it. */
static PyObject *raise_call_error(const python_call *call, jibe_error *error) {
    if (call->arguments.refused && !carries_exception(error) &&
        jibe_error_get_kind(error) == JIBE_ERROR_TYPING) {
        jibe_error_free(error);
        return raise_refusal(call->arguments.refused);
    }
    return raise_error(error);
}

/* A kernel's strings are views, so a few bytes can stand for many. It is not charged for the text
 * of its arguments, nor for the longest string, which may be a global. */
bool may_copy_text(int64_t bytes) {
    python_call *call = innermost_call;
    int64_t limit =
        call && call->has_ended ? module_memory_limit(((operator_object *)call->callee)->body) : 0;
    if (!limit) {
        return true;
    }
    call->text_copied += bytes;
    call->longest_text = bytes > call->longest_text ? bytes : call->longest_text;
    if (call->text_copied - call->longest_text - call->arguments.text_bytes <= limit) {
        return true;
    }
    PyErr_Format(PyExc_MemoryError,
                 "Python's copies of these strings would pass the module's memory limit of %lld "
                 "bytes",
                 (long long)limit);
    return false;
}

static inline PyObject *take_result(const python_call *call, jibe_value *result) {
    bool is_answer = call->answer && same_value(&call->answer_value, result);
    if (!is_answer && result->kind == JIBE_ARRAY && result->as.array->owner &&
        !(result->as.array->flags & (JIBE_ARRAY_FAKE | JIBE_ARRAY_BYTES))) {
        return array_give_to_python(result->as.array);
    }
    PyObject *outcome =
        is_answer ? Py_NewRef(call->answer) : to_python(result, COPY_UNKNOWN_MEMORY);
    if (result->kind > JIBE_NONE) {
        jibe_value_release(result);
    }
    return outcome;
}

/* Something done with an operator and arguments, shaped like jibe_call_in. */
typedef jibe_error *(*call_action)(const jibe_context *context, jibe_op *op, const jibe_value *args,
                                   size_t count, const char *const *keywords, jibe_value *result);

static inline __attribute__((always_inline)) PyObject *
act(call_action action, PyObject *self, PyObject *const *args, size_t count, PyObject *names) {
    PyObject *layer;
    if (!operator_ensure_fresh((operator_object *)self) || !current_layer(&layer)) {
        return NULL;
    }
    count += names ? (size_t)PyTuple_GET_SIZE(names) : 0;
    python_call call;
    call.callee = self;
    call.objects = args;
    call.count = count;
    call.answer = NULL;
    call.has_ended = false;
    call.text_copied = call.longest_text = 0;
    lender_open(&call.arguments, false);
    call.values = lend_each(&call.arguments, args, count);
    if (call.arguments.has_shared_container && call.arguments.loans && call.values) {
        /* The kernel may leave an array in it, which would be a copy if nothing owned the array. */
        lender_close(&call.arguments);
        lender_open(&call.arguments, true);
        call.values = lend_each(&call.arguments, args, count);
    }
    const char **keywords =
        names && call.values ? lend_keywords(&call.arguments, names, count) : NULL;

    PyObject *outcome = NULL;
    if (call.values && (keywords || !names)) {
        call.outer = innermost_call;
        innermost_call = &call;
        jibe_value result;
        jibe_error *error = action(layer_context(layer), ((operator_object *)self)->op, call.values,
                                   count, keywords, &result);
        call.has_ended = true;
        outcome = error ? raise_call_error(&call, error) : take_result(&call, &result);
        if (call.arguments.by_object && !collections_write_back(&call.arguments)) {
            Py_CLEAR(outcome);
        }
        innermost_call = call.outer;
    }
    if (call.answer) {
        Py_DECREF(call.answer);
        jibe_value_release(&call.answer_value);
    }
    lender_close(&call.arguments);
    Py_DECREF(layer);
    return outcome;
}

PyObject *call_operator(PyObject *self, PyObject *const *args, size_t flags, PyObject *names) {
    return act(jibe_call_in, self, args, (size_t)PyVectorcall_NARGS(flags), names);
}

/* The checker has no context parameter, so the thread's stands in for Python's. */
static jibe_error *check_fake_in(const jibe_context *context, jibe_op *op, const jibe_value *args,
                                 size_t count, const char *const *keywords, jibe_value *result) {
    jibe_context *threads = jibe_thread_context();
    jibe_context saved = *threads;
    *threads = *context;
    jibe_error *error = jibe_check_fake(op, args, count, keywords, result);
    *threads = saved;
    return error;
}

PyObject *call_check_fake(PyObject *self, PyObject *const *args, Py_ssize_t count,
                          PyObject *names) {
    return act(check_fake_in, self, args, (size_t)count, names);
}
