/* A record of what a starting plugin registers, so that a failure can undo it. Everything here
 * needs the registry lock, which the plugin's thread holds from journal_begin to journal_end. */
#ifndef SRC_CORE_JOURNAL_H
#define SRC_CORE_JOURNAL_H

#include <jibe/error.h>

#include <stdbool.h>

/* Journals nest. */
void journal_begin(void);
void journal_end(bool undo);

/* Both do nothing while no journal is open. `undo` must end up calling journal_forget. */
jibe_error *journal_record(void (*undo)(void *subject), void *subject);
void journal_forget(const void *subject);

#endif
