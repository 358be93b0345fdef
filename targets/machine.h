/* What an architecture tells the dispatcher about its CPUs. One file implements this for each.
 *
 * LLVM ends the process on some names of CPUs and features, so only names in that file's tables
 * ever reach it. */
#ifndef TARGETS_MACHINE_H
#define TARGETS_MACHINE_H

#include "jit/ir/host.h"

typedef struct machine {
    const char *cpu;
    const char *host_features; /* LLVM's whole list if this began as the host, else NULL */
    uint64_t features;         /* a bit for each feature in the architecture's table */
    int vector_limit;          /* a jibe_target_spec's `vector_bits` */
} machine;

/* From the name and the list of features that LLVM gives, which must last. */
machine machine_of_host(const char *cpu, const char *list);
jibe_error *machine_of_cpu(const char *cpu, machine *found);

/* Applies a list such as "+fma,-avx512f", with all that each change implies. */
jibe_error *machine_change_features(machine *changed, const char *list);

/* Zero changes nothing. */
jibe_error *machine_limit_vectors(machine *changed, int bits);

/* The name of a feature that `wanted` has and `host` lacks, or NULL. */
const char *machine_missing_feature(const machine *wanted, const machine *host);

/* A C expression that is true on a machine with all of `wanted`'s features, and what it needs. */
void machine_write_test(text *out, const machine *wanted);
extern const char machine_test_prelude[];

/* The options that depend on the machine; the rest are zero. Throws on `memory`. */
codegen_options machine_options(arena *memory, const machine *described);

#endif
