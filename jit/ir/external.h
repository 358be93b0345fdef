/* What lies outside an object, and that its code refers to by name. */
#ifndef JIT_IR_EXTERNAL_H
#define JIT_IR_EXTERNAL_H

#include <stddef.h>

typedef struct external {
    const char *name;
    const void *address;
} external;

typedef struct external_list {
    external *items;
    size_t count;
} external_list;

/* Baseline code has these three; see jit/passes/count_work.c. */
#define TIER_NAME "jibe.tier"
#define IS_HOT_NAME "jibe.is_hot"
#define CURRENT_ENTRY_NAME "jibe.current_entry"

#endif
