/* Loading a module that the library builds from its users' text. */
#ifndef SRC_MODULES_LOADER_H
#define SRC_MODULES_LOADER_H

#include <jibe/module.h>

/* Like jibe_module_from_builder, but the module is trusted only if `options` says so. */
jibe_error *loader_from_builder(struct jibe_builder *builder, const jibe_module_options *options,
                                jibe_module **module);

#endif
