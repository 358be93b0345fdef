/* `pow` for code whose vector math is 512 bits wide, to about one unit in the last place. */
#ifndef JIT_RUNTIME_NUMERICS_POW_AVX512_H
#define JIT_RUNTIME_NUMERICS_POW_AVX512_H

typedef double doubles_512 __attribute__((vector_size(64)));
typedef float floats_512 __attribute__((vector_size(64)));

doubles_512 jibe_rt_pow_512(doubles_512 x, doubles_512 y);
floats_512 jibe_rt_powf_512(floats_512 x, floats_512 y);

#endif
