/* Uniform, normal and exponential numbers and bounded integers, as each engine's library draws
 * them. The other distributions are made of these, in src/ops. */
#include "jit/runtime/numerics/numerics.h"
#include "jit/runtime/numerics/random_engines.h"
#include "jit/runtime/values/kind.h"

#include <math.h>

/* A local copy of a state. Its engine is a constant wherever it is inlined, so the members in use
 * stay in registers and the others vanish. */
typedef struct stream {
    random_engine engine;
    twister *twister;
    bare_twister *bare;
    pcg64 pcg;
    sfc64 sfc;
    uint32_t spare, spare_count; /* the bits that narrow integers have left of a word */
} stream;

ALWAYS_INLINE stream open_stream(void *given, random_engine engine) {
    stream opened = {.engine = engine};
    if (engine == ENGINE_PCG64) {
        opened.pcg = *(pcg64 *)given;
    } else if (engine == ENGINE_SFC64) {
        opened.sfc = *(sfc64 *)given;
    } else if (engine == ENGINE_RANDOM_STATE) {
        opened.bare = given;
    } else {
        opened.twister = own_twisters[engine];
        opened.twister = opened.twister ? opened.twister : twister_start(engine);
    }
    return opened;
}

ALWAYS_INLINE void close_stream(const stream *source, void *given) {
    if (source->engine == ENGINE_PCG64) {
        pcg64 *kept = given;
        kept->has_half = source->pcg.has_half;
        kept->half = source->pcg.half;
        kept->state = source->pcg.state;
    } else if (source->engine == ENGINE_SFC64) {
        *(sfc64 *)given = source->sfc;
    }
}

#define WITH_ENGINE(given, engine, statement)       \
    case engine: {                                  \
        stream source = open_stream(given, engine); \
        statement;                                  \
        close_stream(&source, given);               \
        break;                                      \
    }

/* Runs a statement that uses `source`, which is compiled once for each engine. */
#define WITH_STREAM(given, engine, statement)              \
    switch (engine) {                                      \
        WITH_ENGINE(given, ENGINE_LEGACY, statement)       \
        WITH_ENGINE(given, ENGINE_PYTHON, statement)       \
        WITH_ENGINE(given, ENGINE_PCG64, statement)        \
        WITH_ENGINE(given, ENGINE_SFC64, statement)        \
        WITH_ENGINE(given, ENGINE_RANDOM_STATE, statement) \
    default: __builtin_unreachable();                      \
    }

/* ---- Bits ---- */

ALWAYS_INLINE bool is_twister(const stream *source) {
    return source->engine <= ENGINE_PYTHON || source->engine == ENGINE_RANDOM_STATE;
}

ALWAYS_INLINE uint32_t next_twisted(stream *source) {
    return source->engine == ENGINE_RANDOM_STATE ? bare_twister_next(source->bare)
                                                 : twister_next(source->twister);
}

ALWAYS_INLINE uint64_t next_64(stream *source) {
    if (is_twister(source)) {
        uint64_t high = next_twisted(source);
        return high << 32 | next_twisted(source);
    }
    return source->engine == ENGINE_PCG64 ? pcg64_next(&source->pcg) : sfc64_next(&source->sfc);
}

ALWAYS_INLINE uint32_t next_32(stream *source) {
    if (is_twister(source)) {
        return next_twisted(source);
    }
    if (source->pcg.has_half) {
        source->pcg.has_half = 0;
        return source->pcg.half;
    }
    uint64_t bits = next_64(source);
    source->pcg.has_half = 1;
    source->pcg.half = (uint32_t)(bits >> 32);
    return (uint32_t)bits;
}

/* `width` is 1, 8, 16, 32 or 64. */
ALWAYS_INLINE uint64_t next_bits(stream *source, int width) {
    if (width >= 32) {
        return width == 32 ? next_32(source) : next_64(source);
    }
    if (!source->spare_count) {
        source->spare = next_32(source);
        source->spare_count = 32;
    }
    uint32_t bits = source->spare & ((1U << width) - 1);
    source->spare >>= width;
    source->spare_count -= width;
    return bits;
}

/* As `random.getrandbits` takes from 1 to 64 of them. */
ALWAYS_INLINE uint64_t next_python_bits(stream *source, int count) {
    uint64_t low = next_32(source);
    return count <= 32 ? low >> (32 - count)
                       : (uint64_t)(next_32(source) >> (64 - count)) << 32 | low;
}

/* ---- Integers from 0 to `most` ---- */

ALWAYS_INLINE uint64_t mask_over(uint64_t most) {
    return UINT64_MAX >> __builtin_clzll(most);
}

ALWAYS_INLINE uint64_t next_masked(stream *source, uint64_t most, int width) {
    uint64_t drawn;
    do {
        drawn = next_bits(source, width) & mask_over(most);
    } while (drawn > most);
    return drawn;
}

/* Lemire's method: scale, and reject the few draws that would bias it. */
ALWAYS_INLINE uint64_t next_scaled(stream *source, uint64_t most, int width) {
    uint64_t count = most + 1, all = UINT64_MAX >> (64 - width);
    if (count == 0) {
        return next_64(source);
    }
    for (;;) {
        uint64_t bits = next_bits(source, width), rest = bits * count & all;
        if (rest >= count || rest >= (all - most) % count) {
            return width == 64 ? (uint64_t)((uint128)bits * count >> 64) : bits * count >> width;
        }
    }
}

/* `width` is that of the integers' type. For Python's engine, `most` is under 2^64 - 1. */
ALWAYS_INLINE uint64_t next_integer(stream *source, uint64_t most, int width, bool by_mask) {
    if (source->engine == ENGINE_SFC64) {
        return next_scaled(source, most, 64);
    }
    if (source->engine == ENGINE_PYTHON) {
        uint64_t drawn;
        do {
            drawn = next_python_bits(source, 64 - __builtin_clzll(most + 1));
        } while (drawn > most);
        return drawn;
    }
    if (most == 0) {
        return 0;
    }
    by_mask |= is_twister(source);
    if (width < 32) {
        return by_mask ? next_masked(source, most, width) : next_scaled(source, most, width);
    }
    if (most <= UINT32_MAX) {
        return by_mask ? next_masked(source, most, 32) : next_scaled(source, most, 32);
    }
    return by_mask ? next_masked(source, most, 64) : next_scaled(source, most, 64);
}

/* ---- Real numbers ---- */

ALWAYS_INLINE double next_uniform(stream *source) {
    if (is_twister(source)) {
        int64_t high = next_32(source) >> 5;
        return (double)(high << 26 | next_32(source) >> 6) * 0x1p-53;
    }
    return (double)(int64_t)(next_64(source) >> 11) * 0x1p-53;
}

/* Twisters make two at a time: NumPy's by Marsaglia's polar method, and Python's by Box-Muller. */
ALWAYS_INLINE double next_paired_normal(stream *source) {
    twister *kept = source->twister;
    kept->has_normal = !kept->has_normal;
    if (!kept->has_normal) {
        return kept->normal;
    }
    if (source->engine == ENGINE_PYTHON) {
        double angle = next_uniform(source) * (2 * M_PI);
        double radius = sqrt(-2 * log(1 - next_uniform(source)));
        kept->normal = sin(angle) * radius;
        return cos(angle) * radius;
    }
    double first, second, square;
    do {
        first = 2 * next_uniform(source) - 1;
        second = 2 * next_uniform(source) - 1;
        square = first * first + second * second;
    } while (square >= 1 || square == 0);
    double factor = sqrt(-2 * log(square) / square);
    kept->normal = factor * first;
    return factor * second;
}

ALWAYS_INLINE double next_normal_tail(stream *source) {
    for (;;) {
        double beyond = -log1p(-next_uniform(source));
        beyond = source->engine == ENGINE_SFC64 ? beyond / NORMAL_TAIL : beyond * (1 / NORMAL_TAIL);
        if (-2 * log1p(-next_uniform(source)) > beyond * beyond) {
            return NORMAL_TAIL + beyond;
        }
    }
}

ALWAYS_INLINE double next_height(stream *source, double bottom, double top) {
    return bottom + next_uniform(source) * (top - bottom);
}

ALWAYS_INLINE double next_sfc64_normal(stream *source) {
    const double *widths = random_layers.widths, *heights = random_layers.heights;
    for (;;) {
        uint64_t bits = next_64(source);
        size_t layer = bits % LAYERS;
        double position = (double)((int64_t)bits >> 11) * 0x1p-52 * widths[layer];
        if (__builtin_expect(fabs(position) < widths[layer + 1], 1)) {
            return position;
        }
        if (layer == 0) {
            return copysign(next_normal_tail(source), position);
        }
        if (next_height(source, heights[layer], heights[layer + 1]) <
            exp(-position * position / 2)) {
            return position;
        }
    }
}

ALWAYS_INLINE double next_normal(stream *source) {
    if (source->engine == ENGINE_RANDOM_STATE) {
        return NAN; /* Its operators draw these, in a loop that can be cancelled. */
    }
    if (source->engine != ENGINE_PCG64) {
        return is_twister(source) ? next_paired_normal(source) : next_sfc64_normal(source);
    }
    static const double signs[] = {1, -1}; /* a branch would be mispredicted half the time */
    const ziggurat *layers = &random_layers.normal;
    for (;;) {
        uint64_t bits = next_64(source), size = bits >> 9 & ((1ULL << 52) - 1);
        size_t layer = bits % LAYERS;
        double position = (double)(int64_t)size * layers->scale[layer] * signs[bits >> 8 & 1];
        if (__builtin_expect(size < layers->inner[layer], 1)) {
            return position;
        }
        if (layer == 0) {
            return next_normal_tail(source) * signs[size >> 8 & 1];
        }
        if (next_height(source, layers->height[layer], layers->height[layer - 1]) <
            exp(-position * position / 2)) {
            return position;
        }
    }
}

ALWAYS_INLINE float next_single(stream *source) {
    return (float)(next_32(source) >> 8) * 0x1p-24F;
}

/* PCG64's, from 32 bits. NumPy's tables for it are the wider ones, rounded. */
ALWAYS_INLINE float next_single_normal(stream *source) {
    enum { LOST_BITS = 29 };
    const ziggurat *layers = &random_layers.normal;
    for (;;) {
        uint32_t bits = next_32(source), size = bits >> 9, layer = bits % LAYERS;
        float position = (float)size * (float)(layers->scale[layer] * (1 << LOST_BITS));
        position = copysignf(position, 0.5F - (float)(bits >> 8 & 1));
        if (size < (layers->inner[layer] + (1 << (LOST_BITS - 1))) >> LOST_BITS) {
            return position;
        }
        while (layer == 0) {
            float beyond = (float)(-1 / NORMAL_TAIL) * log1pf(-next_single(source));
            if (-2 * log1pf(-next_single(source)) > beyond * beyond) {
                return (size >> 8 & 1 ? -1.0F : 1.0F) * ((float)NORMAL_TAIL + beyond);
            }
        }
        float bottom = (float)layers->height[layer], top = (float)layers->height[layer - 1];
        if ((top - bottom) * next_single(source) + bottom < exp(-0.5 * position * position)) {
            return position;
        }
    }
}

ALWAYS_INLINE double next_exponential(stream *source) {
    if (is_twister(source)) {
        return -log(1 - next_uniform(source));
    }
    const ziggurat *layers = &random_layers.exponential;
    for (;;) {
        uint64_t bits = next_64(source), size = bits >> 11;
        size_t layer = (bits >> 3) % LAYERS;
        double position = (double)(int64_t)size * layers->scale[layer];
        if (__builtin_expect(size < layers->inner[layer], 1)) {
            return position;
        }
        if (layer == 0) {
            return EXPONENTIAL_TAIL - log1p(-next_uniform(source));
        }
        if (next_height(source, layers->height[layer], layers->height[layer - 1]) <
            exp(-position)) {
            return position;
        }
    }
}

ALWAYS_INLINE void need_layers(int64_t engine) {
    if (engine == ENGINE_PCG64 || engine == ENGINE_SFC64) {
        ziggurats_need();
    }
}

/* ---- One number at a time ---- */

#define RETURN_DRAW(type, draw)                \
    type drawn;                                \
    WITH_STREAM(given, engine, drawn = (draw)) \
    return drawn

double jibe_rt_random_uniform(void *given, int64_t engine) {
    RETURN_DRAW(double, next_uniform(&source));
}

double jibe_rt_random_normal(void *given, int64_t engine) {
    need_layers(engine);
    RETURN_DRAW(double, next_normal(&source));
}

float jibe_rt_random_single_normal(void *given) {
    ziggurats_need();
    stream source = open_stream(given, ENGINE_PCG64);
    float drawn = next_single_normal(&source);
    close_stream(&source, given);
    return drawn;
}

double jibe_rt_random_exponential(void *given, int64_t engine) {
    need_layers(engine);
    RETURN_DRAW(double, next_exponential(&source));
}

uint64_t jibe_rt_random_integer(void *given, int64_t engine, uint64_t most) {
    RETURN_DRAW(uint64_t, next_integer(&source, most, 64, false));
}

uint64_t jibe_rt_random_narrow(void *given, int64_t engine, uint64_t most, int64_t width) {
    RETURN_DRAW(uint64_t, next_integer(&source, most, (int)width, false));
}

uint64_t jibe_rt_random_position(void *given, int64_t engine, uint64_t most) {
    RETURN_DRAW(uint64_t, next_integer(&source, most, 64, true));
}

uint64_t jibe_rt_random_python_bits(int64_t count) {
    stream source = open_stream(NULL, ENGINE_PYTHON);
    return next_python_bits(&source, (int)count);
}

/* ---- Arrays ---- */

/* Sets each element of args[2] to `draw`, which uses `source`. */
#define FILL(element_type, draw)                                                             \
    do {                                                                                     \
        void *given = args[0].kind == JIBE_ARRAY ? args[0].as.array->data : NULL;            \
        __typeof__(element_type) *out = args[2].as.array->data;                              \
        int64_t size = jibe_array_size(args[2].as.array), i = 0;                             \
        WITH_STREAM(given, args[1].as.i64, while (i < size) out[i++] = (element_type)(draw)) \
    } while (0)

/* Overwrites what it rejects, since a branch on each draw would often be mispredicted. */
static void fill_legacy_integers(const jibe_array *filled, uint64_t least, uint64_t span) {
    twister *source = open_stream(NULL, ENGINE_LEGACY).twister;
    uint64_t *restrict out = filled->data;
    for (int64_t i = 0, size = jibe_array_size(filled); i < size;) {
        uint64_t drawn = twister_next(source) & mask_over(span);
        out[i] = least + drawn;
        i += drawn <= span;
    }
}

jibe_error *jibe_rt_fill_integers(const jibe_value *args) {
    uint64_t least = args[3].as.u64, span = args[4].as.u64;
    jibe_dtype dtype = args[2].as.array->dtype;
    int width = dtype == (jibe_dtype)JIBE_BOOL ? 1 : 8 * dtype_bytes(dtype);
    if (args[1].as.i64 == ENGINE_LEGACY && width == 64 && span && span <= UINT32_MAX) {
        fill_legacy_integers(args[2].as.array, least, span);
        return NULL;
    }
    switch (width) {
    case 1:
    case 8: FILL(uint8_t, least + next_integer(&source, span, width, false)); break;
    case 16: FILL(uint16_t, least + next_integer(&source, span, 16, false)); break;
    case 32: FILL(uint32_t, least + next_integer(&source, span, 32, false)); break;
    default: FILL(uint64_t, least + next_integer(&source, span, 64, false));
    }
    return NULL;
}

jibe_error *jibe_rt_fill_uniform(const jibe_value *args) {
    FILL(double, next_uniform(&source));
    return NULL;
}

jibe_error *jibe_rt_fill_normal(const jibe_value *args) {
    need_layers(args[1].as.i64);
    FILL(double, next_normal(&source));
    return NULL;
}

jibe_error *jibe_rt_fill_exponential(const jibe_value *args) {
    need_layers(args[1].as.i64);
    FILL(double, next_exponential(&source));
    return NULL;
}
