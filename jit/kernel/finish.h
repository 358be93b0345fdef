/* Turning what a builder holds into a unit. */
#ifndef JIT_KERNEL_FINISH_H
#define JIT_KERNEL_FINISH_H

#include "jit/kernel/kernel.h"

#include <jibe/builder.h>

/* Reads decorators and annotations, and works out locals and liveness. Frees the builder
 * whether or not it succeeds. Free the unit with unit_free. */
jibe_error *builder_finish(jibe_builder *builder, unit **finished);

#endif
