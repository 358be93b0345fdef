#include "jit/runtime/values/state.h"

bool tuple_is_brief(int64_t brief_extent, const jibe_value *tuple) {
    return run_is_brief(brief_extent, tuple->as.tuple.items, tuple->count);
}
