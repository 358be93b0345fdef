/* The default: this machine at its full vector width, with bounds checks and IEEE arithmetic. */
#include "targets/built_in.h"

const jibe_target_spec target_cpu = {.name = "cpu", .parent = "generic", .cpu = "native"};
