/* The targets that are part of the library. To add one, write its file and list it in built_in.c.
 */
#ifndef TARGETS_BUILT_IN_H
#define TARGETS_BUILT_IN_H

#include <jibe/target.h>

extern const jibe_target_spec target_generic, target_cpu, target_fast, target_checked;
extern const jibe_target_spec target_x86_64_v2, target_x86_64_v3, target_x86_64_v4;

/* Parents first, and ended by NULL. */
extern const jibe_target_spec *const built_in_targets[];

#endif
