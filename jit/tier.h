/* The two tiers of machine code.
 *
 * LLVM takes eight times as long to optimise a function as to translate it plainly, and most of a
 * large program's functions hardly run. So a compile that has many callees makes *baseline* code
 * for them. Each counts its work, and is optimised when that has cost about as much as optimising
 * would. The thread that notices does it, and the others go on in the baseline code meanwhile. */
#ifndef JIT_TIER_H
#define JIT_TIER_H

#include "jit/cache/cache.h"
#include "jit/ir/backend.h"

/* Whether a simplified callee should start in the baseline tier, if count_work can bound its work.
 * `batch` is the number of callees that are being finished with it. */
bool tier_prefers_baseline(const program *code, const codegen_options *options, size_t batch);

/* Gives `loaded` all that optimising it later takes, but for the baseline object, and gives `code`
 * the externals that count_work uses. The optimised object is cached under `key` unless that is
 * NULL. Throws through the program's arena. */
void tier_prepare(machine_code *loaded, program *code, const codegen_options *options,
                  const char *name, const cache_key *key);

#endif
