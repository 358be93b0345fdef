/* The sources of random bits, and the tables that shape them. A caller may pass any bytes as a
 * state: none is used as an index unchecked, and no rejection loop spins on any.
 */
#ifndef JIT_RUNTIME_NUMERICS_RANDOM_ENGINES_H
#define JIT_RUNTIME_NUMERICS_RANDOM_ENGINES_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* src/ops/numpy/random/generators.py has the same numbers. Each engine also stands for the way in
 * which its library turns bits into integers and normal numbers. */
typedef enum random_engine {
    ENGINE_LEGACY,       /* the thread's twister for `np.random` */
    ENGINE_PYTHON,       /* the thread's twister for `random` */
    ENGINE_PCG64,        /* NumPy's `Generator` */
    ENGINE_SFC64,        /* the states of `check_random_state` */
    ENGINE_RANDOM_STATE, /* NumPy's `RandomState`: a bare_twister, with ENGINE_LEGACY's ways */
} random_engine;

__extension__ typedef unsigned __int128 uint128;

/* ---- Chris Doty-Humphrey's SFC64 ---- */

typedef struct __attribute__((packed, may_alias)) sfc64 {
    uint64_t first, second, third, counter;
} sfc64;

ALWAYS_INLINE uint64_t sfc64_next(sfc64 *source) {
    uint64_t bits = source->first + source->second + source->counter++;
    source->first = source->second ^ (source->second >> 11);
    source->second = source->third + (source->third << 3);
    source->third = (source->third << 24 | source->third >> 40) + bits;
    return bits;
}

/* ---- Melissa O'Neill's PCG64, with the XSL-RR output ---- */

/* Laid out as in NumPy's object, so that a kernel can advance that one in place. */
typedef struct __attribute__((packed, may_alias)) pcg64 {
    uint32_t has_half, half; /* what a draw of 32 bits left over */
    uint64_t padding;
    uint128 state, increment;
} pcg64;

ALWAYS_INLINE uint64_t pcg64_next(pcg64 *source) {
    const uint128 multiplier = (uint128)0x2360ed051fc65da4 << 64 | 0x4385df649fccf645;
    uint128 state = source->state * multiplier + (source->increment | 1); /* odd: a full period */
    source->state = state;
    uint64_t folded = (uint64_t)(state >> 64) ^ (uint64_t)state;
    unsigned rotation = (unsigned)(state >> 122);
    return folded >> rotation | folded << (-rotation & 63);
}

/* ---- Matsumoto and Nishimura's Mersenne Twister, MT19937 ---- */

enum { TWISTER_WORDS = 624 };

typedef struct twister {
    uint32_t state[TWISTER_WORDS];
    uint32_t tempered[TWISTER_WORDS]; /* made a block at a time, which vectorises */
    uint64_t position;
    bool has_normal;
    double normal; /* the second of a pair */
} twister;

/* For ENGINE_LEGACY and ENGINE_PYTHON; NULL until it is seeded. */
extern _Thread_local twister *own_twisters[2];

/* Seeds the thread's twister from the system. Never NULL. */
twister *twister_start(random_engine engine);

void twister_refill(twister *source);

ALWAYS_INLINE uint32_t twister_next(twister *source) {
    uint64_t position = source->position;
    if (__builtin_expect(position >= TWISTER_WORDS, 0)) {
        twister_refill(source);
        position = 0;
    }
    source->position = position + 1;
    return source->tempered[position];
}

/* Laid out as in NumPy's object, so that a kernel can advance that one in place. The operators keep
 * the second of a pair of normal numbers. */
typedef struct __attribute__((may_alias)) bare_twister {
    uint32_t state[TWISTER_WORDS], position;
} bare_twister;

typedef struct __attribute__((may_alias)) spare_normal {
    uint64_t is_held;
    double number;
} spare_normal;

void twister_advance(uint32_t *state);

ALWAYS_INLINE uint32_t tempered(uint32_t word) {
    word ^= word >> 11;
    word ^= word << 7 & 0x9d2c5680;
    word ^= word << 15 & 0xefc60000;
    return word ^ word >> 18;
}

ALWAYS_INLINE uint32_t bare_twister_next(bare_twister *source) {
    uint32_t position = __atomic_load_n(&source->position, __ATOMIC_RELAXED);
    if (__builtin_expect(position >= TWISTER_WORDS, 0)) {
        twister_advance(source->state);
        position = 0;
    }
    source->position = position + 1;
    return tempered(source->state[position]);
}

/* ---- Marsaglia and Tsang's ziggurats, which cover a density with layers of equal area ---- */

enum { LAYERS = 256 };

/* Where the tails start, if the top layer is to end at the peak. */
#define NORMAL_TAIL 3.6541528853610088
#define EXPONENTIAL_TAIL 7.69711747013105

/* NumPy's form. Layer 0 is the base with the tail, and the others run down from the peak. An
 * integer times `scale` is a position, which lies under the curve if the integer is less than
 * `inner`. */
typedef struct ziggurat {
    double scale[LAYERS], height[LAYERS];
    uint64_t inner[LAYERS];
} ziggurat;

typedef struct ziggurats {
    ziggurat normal, exponential;
    /* SFC64's normal. Layer i is widths[i] wide and lies between heights[i] and heights[i + 1]. */
    double widths[LAYERS + 1], heights[LAYERS + 1];
    atomic_bool are_built;
} ziggurats;

extern __attribute__((visibility("hidden"))) ziggurats random_layers;

void ziggurats_build(void);

ALWAYS_INLINE void ziggurats_need(void) {
    if (!atomic_load_explicit(&random_layers.are_built, memory_order_acquire)) {
        ziggurats_build();
    }
}

#endif
