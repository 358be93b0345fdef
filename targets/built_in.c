#include "targets/built_in.h"

const jibe_target_spec *const built_in_targets[] = {
    &target_generic,   &target_cpu,       &target_fast,      &target_checked,
    &target_x86_64_v2, &target_x86_64_v3, &target_x86_64_v4, NULL,
};
