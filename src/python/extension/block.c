#include "block.h"

uint64_t block_revocations;

static block *open_blocks;

block *block_new(const PyObject *opener) {
    block *made = PyMem_Malloc(sizeof *made);
    if (!made) {
        PyErr_NoMemory();
        return NULL;
    }
    const PyThreadState *thread = PyThreadState_Get();
    *made = (block){
        .opener = opener,
        .runner = thread->exc_info,
        .awaits_exit = thread->exc_info != &thread->exc_state,
        .references = 1,
        .next = open_blocks,
        .link = &open_blocks,
    };
    if (open_blocks) {
        open_blocks->link = &made->next;
    }
    open_blocks = made;
    return made;
}

void block_end(block *ended, block_state state) {
    *ended->link = ended->next;
    if (ended->next) {
        ended->next->link = ended->link;
    }
    ended->state = state;
    if (ended->references == 0) {
        PyMem_Free(ended);
    } else if (state == BLOCK_REVOKED) {
        block_revocations++;
    }
}

void block_release(block *released) {
    if (!released || --released->references > 0) {
        return;
    }
    if (released->state != BLOCK_OPEN) {
        PyMem_Free(released);
    } else if (!released->awaits_exit) {
        block_end(released, BLOCK_LEFT);
    }
}

block *block_find(const PyObject *opener, const void *runner) {
    block *only = NULL;
    size_t count = 0;
    for (block *each = open_blocks; each; each = each->next) {
        if (each->opener == opener) {
            if (each->runner == runner) {
                return each;
            }
            only = each;
            count++;
        }
    }
    return !runner && count == 1 ? only : NULL;
}
