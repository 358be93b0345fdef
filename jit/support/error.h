/* Making errors inside the library. */
#ifndef JIT_SUPPORT_ERROR_H
#define JIT_SUPPORT_ERROR_H

#include <jibe/error.h>

#include <stdarg.h>
#include <stdbool.h>

JIBE_NEVER_NULL jibe_error *error_vnew(jibe_error_kind kind, const char *format, va_list arguments);

/* A shared error that needs no memory. Freeing it does nothing. */
JIBE_NEVER_NULL jibe_error *error_out_of_memory(void);

/* Adds a copy of `frame` as the outermost caller so far, and returns the error. Long chains, as
 * from runaway recursion, keep their innermost frames and count the rest. */
jibe_error *error_add_frame(jibe_error *error, const jibe_frame *frame);

/* Drops the outermost frames that lie in `file`, which is code that the user did not write. */
void error_drop_frames_in(jibe_error *error, const char *file);

/* Puts text before the cause, and returns the error. Without memory the cause stays as it was. */
jibe_error *error_prefix_cause(jibe_error *error, const char *format, ...) JIBE_PRINTF(2);

/* Returns the error, which may be NULL. One that stands for a lack of memory stays as it is. */
jibe_error *error_change_kind(jibe_error *error, jibe_error_kind kind);

/* Names a new error's built-in class, by static text, and unless `length` is 0 the user's subclass
 * of it. Returns the error or, having freed it, a memory error. */
jibe_error *error_set_class(jibe_error *error, const char *builtin_name, const char *own_name,
                            size_t length);

/* Marks a limit of Jibe's. Like a lack of memory or a cancelled call, no kernel can catch it. */
void error_pass_handlers(jibe_error *error);

/* See jibe_error_state. Gives the error, or frees it and gives that of running out of memory. */
jibe_error *error_set_state(jibe_error *error, const char *state, size_t length);

void error_list_arguments(jibe_error *error); /* see jibe_error_lists_arguments */
bool error_is_catchable(const jibe_error *error);

/* See exception_matches. */
bool error_matches(const jibe_error *error, const char *class_id);

/* The payload moves to the copy. Without memory, it gives a memory error. */
jibe_error *error_copy(jibe_error *original);

#define TRY JIBE_TRY

#endif
