/* From a unit to a loaded module: its operators, its imports and its overloads. */
#ifndef SRC_MODULES_LINKING_H
#define SRC_MODULES_LINKING_H

#include "src/modules/module.h"

/* Takes the unit, even on failure, and gives a module with one hold. Needs the registry lock. */
jibe_error *module_load(unit *source, const jibe_module_options *options,
                        const module_origin *origin, jibe_module **loaded);

#endif
