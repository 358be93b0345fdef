#include "jit/support/exception.h"

#include "jit/support/memory.h"

#include <string.h>

/* Those with no kind of their own. SyntaxError, KeyboardInterrupt and SystemError are among them,
 * so that a kernel cannot pass for bad source, a cancelled call or a fault in Jibe. */
static const struct {
    const char *name;
    jibe_error_kind kind;
} other_classes[] = {
    {"ModuleNotFoundError", JIBE_ERROR_IMPORT},
    {"UnicodeDecodeError", JIBE_ERROR_VALUE},
    {"UnicodeEncodeError", JIBE_ERROR_VALUE},
    {"UnicodeError", JIBE_ERROR_VALUE},
    {"UnicodeTranslateError", JIBE_ERROR_VALUE},
    {"PythonFinalizationError", JIBE_ERROR_RUNTIME},
    {"BlockingIOError", JIBE_ERROR_IO},
    {"BrokenPipeError", JIBE_ERROR_IO},
    {"ChildProcessError", JIBE_ERROR_IO},
    {"ConnectionAbortedError", JIBE_ERROR_IO},
    {"ConnectionError", JIBE_ERROR_IO},
    {"ConnectionRefusedError", JIBE_ERROR_IO},
    {"ConnectionResetError", JIBE_ERROR_IO},
    {"FileExistsError", JIBE_ERROR_IO},
    {"FileNotFoundError", JIBE_ERROR_IO},
    {"InterruptedError", JIBE_ERROR_IO},
    {"IsADirectoryError", JIBE_ERROR_IO},
    {"NotADirectoryError", JIBE_ERROR_IO},
    {"PermissionError", JIBE_ERROR_IO},
    {"ProcessLookupError", JIBE_ERROR_IO},
    {"TimeoutError", JIBE_ERROR_IO},
    {"AttributeError", JIBE_ERROR_EXCEPTION},
    {"BaseException", JIBE_ERROR_EXCEPTION},
    {"BaseExceptionGroup", JIBE_ERROR_EXCEPTION},
    {"BufferError", JIBE_ERROR_EXCEPTION},
    {"BytesWarning", JIBE_ERROR_EXCEPTION},
    {"DeprecationWarning", JIBE_ERROR_EXCEPTION},
    {"EOFError", JIBE_ERROR_EXCEPTION},
    {"EncodingWarning", JIBE_ERROR_EXCEPTION},
    {"ExceptionGroup", JIBE_ERROR_EXCEPTION},
    {"FutureWarning", JIBE_ERROR_EXCEPTION},
    {"GeneratorExit", JIBE_ERROR_EXCEPTION},
    {"ImportWarning", JIBE_ERROR_EXCEPTION},
    {"IndentationError", JIBE_ERROR_EXCEPTION},
    {"KeyboardInterrupt", JIBE_ERROR_EXCEPTION},
    {"NameError", JIBE_ERROR_EXCEPTION},
    {"PendingDeprecationWarning", JIBE_ERROR_EXCEPTION},
    {"ReferenceError", JIBE_ERROR_EXCEPTION},
    {"ResourceWarning", JIBE_ERROR_EXCEPTION},
    {"RuntimeWarning", JIBE_ERROR_EXCEPTION},
    {"StopAsyncIteration", JIBE_ERROR_EXCEPTION},
    {"StopIteration", JIBE_ERROR_EXCEPTION},
    {"SyntaxError", JIBE_ERROR_EXCEPTION},
    {"SyntaxWarning", JIBE_ERROR_EXCEPTION},
    {"SystemError", JIBE_ERROR_EXCEPTION},
    {"SystemExit", JIBE_ERROR_EXCEPTION},
    {"TabError", JIBE_ERROR_EXCEPTION},
    {"UnicodeWarning", JIBE_ERROR_EXCEPTION},
    {"UserWarning", JIBE_ERROR_EXCEPTION},
    {"Warning", JIBE_ERROR_EXCEPTION},
};

static bool spells(const char *name, size_t length, const char *spelling) {
    return strncmp(spelling, name, length) == 0 && !spelling[length];
}

bool exception_find(const char *name, size_t length, exception_class *found) {
    bool is_alias = spells(name, length, "IOError") || spells(name, length, "EnvironmentError");
    for (jibe_error_kind kind = JIBE_ERROR_INDEX; kind <= JIBE_ERROR_IO; kind++) {
        *found = (exception_class){jibe_error_kind_name(kind), kind, NULL};
        if (spells(name, length, found->name) || (is_alias && kind == JIBE_ERROR_IO)) {
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(other_classes); i++) {
        *found = (exception_class){other_classes[i].name, other_classes[i].kind, NULL};
        if (spells(name, length, found->name)) {
            return true;
        }
    }
    return false;
}

/* The direct bases that a class's kind does not tell, those of warnings apart. */
static const struct {
    const char *name, *base;
} direct_bases[] = {
    {"BaseExceptionGroup", "BaseException"},
    {"BrokenPipeError", "ConnectionError"},
    {"ConnectionAbortedError", "ConnectionError"},
    {"ConnectionRefusedError", "ConnectionError"},
    {"ConnectionResetError", "ConnectionError"},
    {"Exception", "BaseException"},
    {"FloatingPointError", "ArithmeticError"},
    {"GeneratorExit", "BaseException"},
    {"IndentationError", "SyntaxError"},
    {"IndexError", "LookupError"},
    {"KeyError", "LookupError"},
    {"KeyboardInterrupt", "BaseException"},
    {"LinAlgError", "ValueError"},
    {"NotImplementedError", "RuntimeError"},
    {"OverflowError", "ArithmeticError"},
    {"RecursionError", "RuntimeError"},
    {"SystemExit", "BaseException"},
    {"TabError", "IndentationError"},
    {"UnboundLocalError", "NameError"},
    {"UnicodeDecodeError", "UnicodeError"},
    {"UnicodeEncodeError", "UnicodeError"},
    {"UnicodeTranslateError", "UnicodeError"},
    {"ZeroDivisionError", "ArithmeticError"},
};

static const char *direct_base(const char *name) {
    for (size_t i = 0; i < COUNT_OF(direct_bases); i++) {
        if (strcmp(name, direct_bases[i].name) == 0) {
            return direct_bases[i].base;
        }
    }
    if (strstr(name + 1, "Warning")) {
        return "Warning";
    }
    exception_class found;
    return exception_find(name, strlen(name), &found) &&
                   strcmp(name, jibe_error_kind_name(found.kind)) != 0
               ? jibe_error_kind_name(found.kind)
               : "Exception";
}

bool exception_derives(const char *name, const char *base) {
    while (strcmp(name, base) != 0 && strcmp(name, "BaseException") != 0) {
        name = direct_base(name);
    }
    return strcmp(name, base) == 0;
}

bool exception_matches(exception_class raised, const char *id) {
    size_t length = strlen(id);
    for (const char *line = raised.own_name; line && (line = strchr(line, '\n'));) {
        line++;
        if (strcspn(line, "\n") == length && memcmp(line, id, length) == 0) {
            return true;
        }
    }
    return exception_derives(raised.name, id);
}
