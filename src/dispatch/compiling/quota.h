/* The limit on an operator's specialisations. These need the registry lock. */
#ifndef SRC_DISPATCH_COMPILING_QUOTA_H
#define SRC_DISPATCH_COMPILING_QUOTA_H

#include "src/registry/table.h"

/* What the primary entry of a call's code is. */
entry_role quota_role(const jibe_invocation *call, const code *made);

/* Makes room for one more specialisation, or says that there is none. */
jibe_error *quota_make_room(jibe_op *op);

#endif
