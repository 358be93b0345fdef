/* Random numbers. The generator is Chris Doty-Humphrey's SFC64, whose counter gives every state a
 * period of at least 2^64, so no array that a user passes as one can make a rejection loop spin. */
#include "jit/runtime/numerics/numerics.h"
#include "jit/runtime/values/kind.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/random.h>
#include <time.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef struct __attribute__((packed, may_alias)) generator {
    uint64_t first, second, third, counter;
} generator;

ALWAYS_INLINE uint64_t next_bits(generator *source) {
    uint64_t bits = source->first + source->second + source->counter++;
    source->first = source->second ^ (source->second >> 11);
    source->second = source->third + (source->third << 3);
    source->third = (source->third << 24 | source->third >> 40) + bits;
    return bits;
}

static void start(generator *source, uint64_t first, uint64_t second, uint64_t third) {
    enum { MIXING_ROUNDS = 18 };
    *source = (generator){first, second, third, 1};
    for (int i = 0; i < MIXING_ROUNDS; i++) {
        next_bits(source);
    }
}

/* ---- Each thread's own generator ---- */

/* A counter of 0 means that it has no seed yet. */
static _Thread_local generator own;

void jibe_rt_random_forget(void) {
    own.counter = 0;
}

/* Children that went on with their parent's stream would all draw the same numbers. */
__attribute__((constructor)) static void watch_for_fork(void) {
    (void)pthread_atfork(NULL, NULL, jibe_rt_random_forget);
}

__attribute__((cold, noinline)) static void seed_from_system(void) {
    uint64_t entropy[3];
    if (getrandom(entropy, sizeof entropy, GRND_NONBLOCK) != sizeof entropy) {
        struct timespec now = {0};
        (void)clock_gettime(CLOCK_REALTIME, &now);
        entropy[0] = (uint64_t)now.tv_sec;
        entropy[1] = (uint64_t)now.tv_nsec;
        entropy[2] = (uintptr_t)&own;
    }
    start(&own, entropy[0], entropy[1], entropy[2]);
}

ALWAYS_INLINE generator *chosen(void *given) {
    if (given) {
        return given;
    }
    generator *source = &own;
    __asm__("" : "+r"(source)); /* or each use would look the thread's storage up again */
    if (!source->counter) {
        seed_from_system();
    }
    return source;
}

/* ---- Distributions ---- */

ALWAYS_INLINE double unit_interval(uint64_t bits) {
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

/* From 0 to `most`, by Lemire's method: scale, and reject the few draws that would bias it. */
ALWAYS_INLINE uint64_t next_integer(generator *source, uint64_t most) {
    __extension__ typedef unsigned __int128 wide;
    uint64_t count = most + 1;
    if (count == 0) {
        return next_bits(source);
    }
    wide scaled;
    do {
        scaled = (wide)next_bits(source) * count;
    } while ((uint64_t)scaled < count && (uint64_t)scaled < (0 - count) % count);
    return (uint64_t)(scaled >> 64);
}

/* Marsaglia and Tsang's ziggurat covers half the bell with layers of equal area. Layer i is
 * widths[i] wide and lies between heights[i] and heights[i + 1]; layer 0 also stands for the tail.
 */
enum { LAYERS = 256 };
static const double tail_start = 3.6541528853610088; /* at which the top layer ends at the peak */
static double widths[LAYERS + 1], heights[LAYERS + 1];
static atomic_bool has_layers;

static double bell(double position) {
    return exp(-position * position / 2);
}

static void build_layers(void) {
    double area = tail_start * bell(tail_start) + sqrt(M_PI / 2) * erfc(tail_start * M_SQRT1_2);
    heights[1] = bell(tail_start);
    widths[0] = area / heights[1];
    widths[1] = tail_start;
    for (int i = 2; i < LAYERS; i++) {
        heights[i] = heights[i - 1] + area / widths[i - 1];
        widths[i] = sqrt(-2 * log(heights[i]));
    }
    heights[LAYERS] = 1;
    atomic_store_explicit(&has_layers, true, memory_order_release);
}

ALWAYS_INLINE void need_layers(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!atomic_load_explicit(&has_layers, memory_order_acquire)) {
        (void)pthread_once(&once, build_layers);
    }
}

/* For a point that is not under the layer above. Gives NaN to reject it. */
__attribute__((cold, noinline)) static double settle_edge(generator *source, size_t layer,
                                                          double position) {
    if (layer > 0) {
        double rise = unit_interval(next_bits(source)) * (heights[layer + 1] - heights[layer]);
        return heights[layer] + rise < bell(position) ? position : NAN;
    }
    for (;;) {
        double beyond = -log1p(-unit_interval(next_bits(source))) / tail_start;
        if (-2 * log1p(-unit_interval(next_bits(source))) > beyond * beyond) {
            return copysign(tail_start + beyond, position);
        }
    }
}

ALWAYS_INLINE double next_normal(generator *source) {
    for (;;) {
        uint64_t bits = next_bits(source);
        size_t layer = bits % LAYERS;
        double position = (double)((int64_t)bits >> 11) * 0x1p-52 * widths[layer];
        if (fabs(position) < widths[layer + 1]) {
            return position;
        }
        generator copy = *source; /* so that the caller's can stay in registers */
        position = settle_edge(&copy, layer, position);
        *source = copy;
        if (!isnan(position)) {
            return position;
        }
    }
}

/* ---- One number at a time ---- */

void jibe_rt_random_seed(void *given, uint64_t seed) {
    start(chosen(given), seed, seed, seed);
}

uint64_t jibe_rt_random_integer(void *given, uint64_t most) {
    return next_integer(chosen(given), most);
}

double jibe_rt_random_uniform(void *given) {
    return unit_interval(next_bits(chosen(given)));
}

double jibe_rt_random_normal(void *given) {
    need_layers();
    return next_normal(chosen(given));
}

/* ---- Arrays ---- */

/* Sets each element of args[1] to `draw`, which uses `source`: a copy that stays in registers. */
#define FILL(element_type, draw)                                                              \
    do {                                                                                      \
        generator *kept = chosen(args[0].kind == JIBE_ARRAY ? args[0].as.array->data : NULL); \
        generator source = *kept;                                                             \
        __typeof__(element_type) *out = args[1].as.array->data;                               \
        for (int64_t i = 0, size = jibe_array_size(args[1].as.array); i < size; i++) {        \
            out[i] = (element_type)(draw);                                                    \
        }                                                                                     \
        *kept = source;                                                                       \
    } while (0)

jibe_error *jibe_rt_fill_integers(const jibe_value *args) {
    uint64_t least = args[2].as.u64, span = args[3].as.u64;
    switch (dtype_bytes(args[1].as.array->dtype)) {
    case 1: FILL(uint8_t, least + next_integer(&source, span)); break;
    case 2: FILL(uint16_t, least + next_integer(&source, span)); break;
    case 4: FILL(uint32_t, least + next_integer(&source, span)); break;
    default: FILL(uint64_t, least + next_integer(&source, span));
    }
    return NULL;
}

jibe_error *jibe_rt_fill_uniform(const jibe_value *args) {
    FILL(double, unit_interval(next_bits(&source)));
    return NULL;
}

jibe_error *jibe_rt_fill_normal(const jibe_value *args) {
    need_layers();
    FILL(double, next_normal(&source));
    return NULL;
}
