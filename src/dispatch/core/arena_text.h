/* Moving a text, which owns heap memory, into work that may throw. */
#ifndef SRC_DISPATCH_CORE_ARENA_TEXT_H
#define SRC_DISPATCH_CORE_ARENA_TEXT_H

#include "jit/support/arena.h"
#include "jit/support/text.h"

/* Copies the text to the arena and frees it, also when it throws. */
const char *arena_take_text(arena *memory, text *taken);

#endif
