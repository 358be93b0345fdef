/* What lies outside an object, and that its code refers to by name. */
#ifndef JIT_IR_EXTERNAL_H
#define JIT_IR_EXTERNAL_H

#include <jibe/kind.h>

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

/* A plain_entry has these two. */
#define ON_ERROR_NAME "jibe.on_error"
#define ERROR_CONTEXT_NAME "jibe.error_context"

/* The address of an external with this prefix is that of an llvm_text, which the back end copies
 * into the object. */
#define LLVM_TEXT_PREFIX "jibe.text."

enum { LLVM_TEXT_MAX_PARAMETERS = 256 };

/* A function in LLVM's language. JIBE_OBJECT stands for a pointer, and JIBE_NONE for `void`. */
typedef struct llvm_text {
    const char *source, *function;
    const char *symbol; /* the prefix and a hash of those two, by which calls name it */
    jibe_kind result;
    struct {
        jibe_kind *items;
        size_t count;
    } parameters;
} llvm_text;

#endif
