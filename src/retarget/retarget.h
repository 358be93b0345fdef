/* The retarget cache: which kernel a scope uses in place of each one that is called. */
#ifndef SRC_RETARGET_RETARGET_H
#define SRC_RETARGET_RETARGET_H

#include "src/registry/target.h"

/* The kernel to use in place of `op`, from the cache or the callback. Call it in a critical
 * section. */
jibe_error *retarget_apply(jibe_retarget *retarget, jibe_op *op, jibe_op **replacement);

#endif
