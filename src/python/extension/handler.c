#include "handler.h"

#include "call.h"
#include "classes.h"
#include "context_layer.h"
#include "operator.h"
#include "to_python.h"

typedef struct python_invocation {
    PyObject *op, *args, *kwargs;
} python_invocation;

/* Arguments that come straight from Python are handed on as the objects that they were. The library
 * may have moved them, to convert a string beside them. */
static PyObject *argument_at(const jibe_invocation *call, size_t index, unknown_memory policy) {
    const python_call *origin = innermost_call;
    const jibe_value *given = &call->args[index];
    bool is_lent = origin && origin->count == call->count &&
                   (origin->values == call->args ||
                    (given->kind > JIBE_NONE && given->kind == origin->values[index].kind &&
                     given->count == origin->values[index].count &&
                     (given->kind == JIBE_ARRAY || given->kind == JIBE_TUPLE ||
                      given->kind == JIBE_CONTAINER) &&
                     given->as.object.pointer == origin->values[index].as.object.pointer));
    return is_lent ? Py_NewRef(origin->objects[index]) : to_python(given, policy);
}

/* Clear `made` afterwards, also on failure. */
static bool convert_invocation(const jibe_invocation *call, unknown_memory policy,
                               python_invocation *made) {
    Py_ssize_t positional = 0;
    for (size_t i = 0; i < call->count; i++) {
        positional += !call->keywords || !call->keywords[i];
    }
    *made = (python_invocation){operator_for(call->op), NULL, NULL};
    made->args = made->op ? PyTuple_New(positional) : NULL;
    made->kwargs = made->args ? PyDict_New() : NULL;
    bool converted = made->kwargs != NULL;
    positional = 0;
    for (size_t i = 0; converted && i < call->count; i++) {
        PyObject *argument = argument_at(call, i, policy);
        converted = argument != NULL;
        if (converted && call->keywords && call->keywords[i]) {
            converted = PyDict_SetItemString(made->kwargs, call->keywords[i], argument) == 0;
            Py_DECREF(argument);
        } else if (converted) {
            PyTuple_SET_ITEM(made->args, positional++, argument);
        }
    }
    return converted;
}

static void clear_invocation(python_invocation *cleared) {
    Py_XDECREF(cleared->op);
    Py_XDECREF(cleared->args);
    Py_XDECREF(cleared->kwargs);
}

/* Takes over the reference to `answer`. */
static bool give_answer(PyObject *answer, jibe_value *result) {
    python_call *origin = innermost_call;
    bool given = to_owned_value(answer, AS_RESULT, result);
    if (given && origin) {
        if (origin->answer) {
            Py_CLEAR(origin->answer);
            jibe_value_release(&origin->answer_value);
        }
        jibe_error *error = jibe_value_copy(result, &origin->answer_value);
        origin->answer = error ? NULL : Py_NewRef(answer);
        jibe_error_free(error);
    }
    Py_DECREF(answer);
    return given;
}

typedef PyObject *(*python_handler)(PyObject *receiver, const jibe_invocation *call,
                                    const python_invocation *converted);

/* Makes Python's calls use the context that the library has set up for a callback. Gives a token
 * for leave_callback. */
static PyObject *enter_callback(const jibe_mode_scope *handled_by) {
    context_layer *inside = layer_new(LAYER_HANDLER, NULL);
    if (!inside) {
        return NULL;
    }
    const jibe_blocking *blocking = inside->context.blocking;
    inside->context = *jibe_thread_context();
    inside->context.blocking = blocking;
    inside->context.borrows_in_results = true;
    inside->handled_by = handled_by;
    PyObject *token = layer_set_current(inside);
    Py_DECREF(inside);
    return token;
}

/* Ends whatever blocks the callback left open. `token` may be NULL. */
static void leave_callback(PyObject *token) {
    if (token && PyContextVar_Reset(layer_variable, token) < 0) {
        PyErr_WriteUnraisable(token);
    }
    Py_XDECREF(token);
}

static jibe_error *handle(python_handler handler, bool may_decline, void *receiver,
                          const jibe_invocation *call, jibe_value *result) {
    PyGILState_STATE gil;
    if (!gil_take(&gil)) {
        return python_has_ended();
    }
    python_invocation converted;
    PyObject *token = convert_invocation(call, VIEW_UNKNOWN_MEMORY, &converted)
                          ? enter_callback(call->mode_scope)
                          : NULL;
    PyObject *answer = token ? handler(receiver, call, &converted) : NULL;
    jibe_error *error = NULL;
    if (may_decline && answer == Py_NotImplemented) {
        Py_DECREF(answer);
        error = jibe_decline();
    } else if (!answer || !give_answer(answer, result)) {
        error = capture_exception();
    }
    leave_callback(token);
    clear_invocation(&converted);
    PyGILState_Release(gil);
    return error;
}

static PyObject *run_function(PyObject *function, const jibe_invocation *Py_UNUSED(call),
                              const python_invocation *converted) {
    return PyObject_Call(function, converted->args, converted->kwargs);
}

static PyObject *run_method(PyObject *receiver, const char *name, PyObject **interned,
                            const python_invocation *converted) {
    if (!*interned) {
        *interned = PyUnicode_InternFromString(name);
    }
    PyObject *args[] = {receiver, converted->op, converted->args, converted->kwargs};
    return *interned ? PyObject_VectorcallMethod(*interned, args, 4, NULL) : NULL;
}

static PyObject *run_mode(PyObject *mode, const jibe_invocation *Py_UNUSED(call),
                          const python_invocation *converted) {
    static PyObject *interned;
    return run_method(mode, "dispatch", &interned, converted);
}

static PyObject *run_wrapped_class(PyObject *Py_UNUSED(receiver), const jibe_invocation *call,
                                   const python_invocation *converted) {
    static PyObject *interned;
    return run_method(class_python_type(call->of_class), "__jibe_dispatch__", &interned, converted);
}

static PyObject *run_rule(PyObject *rule, const jibe_invocation *call,
                          const python_invocation *converted) {
    PyObject *receiver = call->mode_scope ? layer_find_mode(call->mode_scope)
                                          : Py_NewRef(class_python_type(call->of_class));
    PyObject *args[] = {receiver, converted->op, converted->args, converted->kwargs};
    PyObject *answer = receiver ? PyObject_Vectorcall(rule, args, 4, NULL) : NULL;
    Py_XDECREF(receiver);
    return answer;
}

jibe_error *call_function(void *function, const jibe_invocation *call, jibe_value *result) {
    return handle(run_function, false, function, call, result);
}

jibe_error *call_mode(void *mode, const jibe_invocation *call, jibe_value *result) {
    return handle(run_mode, true, mode, call, result);
}

jibe_error *call_wrapped_class(void *unused, const jibe_invocation *call, jibe_value *result) {
    return handle(run_wrapped_class, true, unused, call, result);
}

jibe_error *call_rule(void *rule, const jibe_invocation *call, jibe_value *result) {
    return handle(run_rule, true, rule, call, result);
}

jibe_error *call_enter_nested(void *mode, const jibe_invocation *call, const jibe_frame *where) {
    PyGILState_STATE gil;
    if (!gil_take(&gil)) {
        return python_has_ended();
    }
    python_invocation converted;
    PyObject *token =
        convert_invocation(call, COPY_UNKNOWN_MEMORY, &converted) ? enter_callback(NULL) : NULL;
    PyObject *answer =
        token ? call_hook("enter_nested", "(OOOO(Nis))", mode, converted.op, converted.args,
                          converted.kwargs, PyUnicode_DecodeFSDefault(where->file), where->line,
                          where->function)
              : NULL;
    jibe_error *error = answer ? NULL : capture_exception();
    Py_XDECREF(answer);
    leave_callback(token);
    clear_invocation(&converted);
    PyGILState_Release(gil);
    return error;
}

void call_leave_nested(void *mode) {
    PyGILState_STATE gil;
    if (!gil_take(&gil)) {
        return;
    }
    PyObject *token = enter_callback(NULL);
    PyObject *answer = token ? PyObject_CallMethod(mode, "leave_nested", NULL) : NULL;
    if (!answer) {
        PyErr_WriteUnraisable(mode);
    }
    leave_callback(token);
    Py_XDECREF(answer);
    PyGILState_Release(gil);
}
