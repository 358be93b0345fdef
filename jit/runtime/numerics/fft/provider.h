/* The one function of jibe_fft.so, a private library that holds pocketfft. That is C++, so keeping
 * it apart spares every program that makes no transform the cost of loading libstdc++. */
#ifndef JIT_RUNTIME_NUMERICS_FFT_PROVIDER_H
#define JIT_RUNTIME_NUMERICS_FFT_PROVIDER_H

#include <jibe/export.h>

#include <stdbool.h>
#include <stddef.h>

JIBE_BEGIN_DECLS

/* Transforms along the middle axis of arrays in C order, none empty. At most one is real, and then
 * the other has `length / 2 + 1` elements on that axis. Two complex ones may be the same array. */
typedef struct fft_job {
    const void *input;
    void *output;
    size_t outer, length, inner;
    double scale;
    bool is_single, is_forward, has_real_input, has_real_output;
} fft_job;

/* False if memory ran out. The number in its name changes whenever fft_job does. */
JIBE_API bool jibe_fft_run_1(const fft_job *job);

JIBE_END_DECLS

#endif
