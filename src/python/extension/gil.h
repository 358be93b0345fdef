/* Coming back into Python from the library, on any thread. None of these needs the GIL. */
#ifndef PYTHON_GIL_H
#define PYTHON_GIL_H

#include "core.h"

/* PyGILState_Ensure, or false once the interpreter has gone, which a daemon thread may outlive. */
bool gil_take(PyGILState_STATE *gil);

/* What a callback then returns. */
jibe_error *python_has_ended(void);

/* Counting references for the library. */
void retain_object(void *object);
void release_object(void *object);

/* Lets go of the GIL while the library compiles, waits or runs for long. */
extern const jibe_blocking without_gil;

#endif
