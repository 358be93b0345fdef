/* Typed function pointers: an operator resolved once, and then called with no dispatch at all. */
#ifndef JIBE_FUNCTION_H
#define JIBE_FUNCTION_H

#include <jibe/op.h>

JIBE_BEGIN_DECLS

typedef struct jibe_function jibe_function;
typedef void (*jibe_function_pointer)(void);

/* Compiles `op` for the context's target and for `parameters`, spelled like "f64[::1], i64". The
 * result is converted to `result`, or is left as inferred if that is NULL. Later scopes, modes and
 * overloads do not affect the function, and it outlives the operator's module. */
JIBE_API jibe_error *jibe_function_new(const jibe_context *context, jibe_op *op,
                                       const char *parameters, const char *result,
                                       jibe_function **function);

/* Takes over an error that a plain function has no way to return. Any thread may call it. */
typedef void (*jibe_error_handler)(void *context, jibe_error *error);

/* Like jibe_function_new, for a callback: cast the pointer to `RESULT (*)(PARAMETERS...)`. The
 * result is a real scalar or "None". Spell a pointer as `u64`; the kernel reaches its elements with
 * `jibe.pointer`. After an error the function calls `on_error`, and returns zero. */
JIBE_API jibe_error *jibe_function_new_plain(const jibe_context *context, jibe_op *op,
                                             const char *parameters, const char *result,
                                             jibe_error_handler on_error, void *error_context,
                                             jibe_function **function);

/* Cast it to `jibe_error *(*)(PARAMETERS..., RESULT *)`; any thread may call it.
 *
 * Real scalars pass as their C types, arrays as `jibe_array *`, and anything else as
 * `const jibe_value *`. Arguments must have the types that were spelled: nothing checks them. A
 * real scalar result is written as its C type, a complex one as its two parts, an array as an owned
 * `jibe_array *`, None not at all, and anything else as an owned `jibe_value`. */
JIBE_API jibe_function_pointer jibe_function_get_pointer(const jibe_function *function);

/* Such as "f64". The function owns the text. */
JIBE_API const char *jibe_function_result_type(const jibe_function *function);

/* Frees the code, which no thread may still be running. NULL is allowed. */
JIBE_API void jibe_function_free(jibe_function *function);

JIBE_END_DECLS

#endif
