#include "src/core/journal.h"

#include "jit/support/error.h"
#include "jit/support/memory.h"

typedef struct record {
    void (*undo)(void *subject);
    void *subject;
    int depth;
    struct record *older;
} record;

static record *newest;
static int depth;

void journal_begin(void) {
    depth++;
}

void journal_end(bool undo) {
    while (newest && newest->depth == depth) {
        record *last = newest;
        if (undo) {
            last->undo(last->subject); /* which forgets it */
        } else {
            newest = last->older;
            memory_free(last);
        }
    }
    depth--;
}

jibe_error *journal_record(void (*undo)(void *subject), void *subject) {
    if (depth) {
        record *added = memory_allocate(sizeof *added);
        if (!added) {
            return error_out_of_memory();
        }
        *added = (record){undo, subject, depth, newest};
        newest = added;
    }
    return NULL;
}

void journal_forget(const void *subject) {
    for (record **link = &newest; *link; link = &(*link)->older) {
        record *found = *link;
        if (found->subject == subject) {
            *link = found->older;
            memory_free(found);
            return;
        }
    }
}
