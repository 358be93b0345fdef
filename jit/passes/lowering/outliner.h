/* Outlining: moving a region of a scheduled function into a function of its own.
 *
 * A function and the parts that are taken out of it share one piece of its scratch memory, the
 * *captures*, whose address is each part's first parameter. A value that one of them computes and
 * another uses is stored there when it is computed. So it goes from part to part directly, and the
 * function that calls them stays short. */
#ifndef JIT_PASSES_LOWERING_OUTLINER_H
#define JIT_PASSES_LOWERING_OUTLINER_H

#include "jit/ir/map.h"

typedef struct outliner {
    program *code;
    function *whole;
    bool
        is_concurrent; /* a part may run on several threads at once, so its variables are its own */
    inst *captures;
    struct {
        function **items;
        size_t count;
    } parts;
    inst_map shared;
} outliner;

outliner outliner_begin(program *code, function *whole, bool is_concurrent);

/* Moves the instructions from `first` up to `end`, or for NULL the rest of their block, into a new
 * function. Nothing that stays in that block may use their values. The function returns NULL, an
 * error, or the position in `exits`, counted from 1, of a construct around the region that is to be
 * left. `exits` may be NULL if the region has no such `leave`. */
void outline(outliner *self, const char *name, inst_list parameters, inst *first, const inst *end,
             inst_list *exits);

/* Once every part is out and has its call: passes values between them. */
void outliner_finish(outliner *self);

#endif
