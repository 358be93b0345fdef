/* Specialising one function, which starts again whenever it learns that it should have known more.
 */
#include "jit/specialise/core/core.h"

max_align_t restart_mark;

void restart(typer *self) {
    arena_throw(self->memory, (jibe_error *)&restart_mark);
}

static typer *fresh_typer(const typer *model, restart_state *learnt) {
    arena *memory = model->memory;
    typer *self = ARENA_NEW(memory, typer);
    *self = *model;
    self->result = ARENA_NEW(memory, specialisation);
    *self->result = (specialisation){.code = {.memory = memory, .is_callee = model->callable},
                                     .result = type_plain(JIBE_NONE),
                                     .pinned_arguments = learnt->pinned_arguments};
    self->code = &self->result->code;
    self->host = &model->job->request->host;
    self->options = &model->job->request->options;
    self->activation = ARENA_NEW(memory, activation);
    *self->activation = model->activation ? *model->activation : (activation){0};
    self->own_stack_floor = jibe_rt_stack_floor();
    self->restart_state = learnt;
    return self;
}

specialisation *specialise_with(const typer *model, void (*work)(typer *self, void *context),
                                void *context) {
    restart_state *learnt = ARENA_NEW(model->memory, restart_state);
    for (bool may_repeat = true;;) {
        typer *self = fresh_typer(model, learnt);
        jibe_error *thrown = try_work(self, work, context, &(bool){false});
        if (thrown && thrown != (jibe_error *)&restart_mark) {
            note_branches_since(self, 0, false); /* a constant may rule out the faulty arm */
            /* With its items as constants, a loop over a tuple may have no such fault. */
            if (!self->rolls_tuples || model->job->graph->is_exhausted ||
                jibe_error_get_kind(thrown) != JIBE_ERROR_TYPING) {
                arena_throw(model->memory, thrown);
            }
            jibe_error_free(thrown);
            learnt->unrolls_tuples = true;
        }
        if (thrown) {
            learnt->eager.count = learnt->known_eager = 0;
        } else if (learnt->eager.count && may_repeat) {
            may_repeat = false;
            learnt->known_eager = learnt->eager.count;
        } else {
            return self->result;
        }
    }
}
