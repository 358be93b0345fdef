/* Starting the engines from seeds as NumPy and CPython do, and keeping each thread's twisters. */
#include "jit/runtime/numerics/numerics.h"
#include "jit/runtime/numerics/random_engines.h"
#include "jit/support/error.h"
#include "jit/support/memory.h"

#include <pthread.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

enum { ENTROPY_WORDS = 8 };

static void read_entropy(uint32_t words[ENTROPY_WORDS]) {
    const ssize_t size = ENTROPY_WORDS * sizeof *words;
    if (getrandom(words, size, GRND_NONBLOCK) != size) {
        struct timespec now = {0};
        (void)clock_gettime(CLOCK_REALTIME, &now);
        const uint32_t varying[] = {now.tv_sec, now.tv_nsec, getpid(), (uintptr_t)own_twisters};
        for (int i = 0; i < ENTROPY_WORDS; i++) {
            words[i] = varying[i % 4];
        }
    }
}

/* ---- The twister ---- */

ALWAYS_INLINE uint32_t twisted(uint32_t word, uint32_t next, uint32_t distant) {
    uint32_t joined = (word & 0x80000000) | (next & 0x7fffffff);
    return distant ^ joined >> 1 ^ (-(next & 1) & 0x9908b0df);
}

#ifdef __x86_64__
#define WIDE_VECTORS __attribute__((target("avx2")))
#define HAS_WIDE_VECTORS __builtin_cpu_supports("avx2")
#else
#define WIDE_VECTORS
#define HAS_WIDE_VECTORS false
#endif

ALWAYS_INLINE void temper_all(const uint32_t *state, uint32_t *words) {
    for (int i = 0; i < TWISTER_WORDS; i++) {
        words[i] = tempered(state[i]);
    }
}

/* `words` may be NULL. */
ALWAYS_INLINE void twist_and_temper(uint32_t *restrict state, uint32_t *restrict words) {
    enum { AHEAD = 397, BEHIND = TWISTER_WORDS - AHEAD, LAST = TWISTER_WORDS - 1 };
    for (int i = 0; i < BEHIND; i++) {
        state[i] = twisted(state[i], state[i + 1], state[i + AHEAD]);
    }
    for (int i = BEHIND; i < LAST; i++) {
        state[i] = twisted(state[i], state[i + 1], state[i - BEHIND]);
    }
    state[LAST] = twisted(state[LAST], state[0], state[LAST - BEHIND]);
    if (words) {
        temper_all(state, words);
    }
}

WIDE_VECTORS static void twist_with_wide_vectors(uint32_t *state, uint32_t *words) {
    twist_and_temper(state, words);
}

static void twist(uint32_t *state, uint32_t *words) {
    if (HAS_WIDE_VECTORS) {
        twist_with_wide_vectors(state, words);
    } else {
        twist_and_temper(state, words);
    }
}

void twister_refill(twister *source) {
    twist(source->state, source->tempered);
}

void twister_advance(uint32_t *state) {
    twist(state, NULL);
}

static uint32_t spread(uint32_t word, uint32_t multiplier) {
    return (word ^ word >> 30) * multiplier;
}

static void state_from_word(uint32_t *state, uint32_t word) {
    for (uint32_t i = 0; i < TWISTER_WORDS; i++) {
        state[i] = word;
        word = spread(word, 1812433253) + i + 1;
    }
}

/* The place after `place` in a walk that goes round the state, leaving its first word out. */
static size_t step_round(uint32_t *state, size_t place) {
    if (place + 1 < TWISTER_WORDS) {
        return place + 1;
    }
    state[0] = state[place];
    return 1;
}

static void state_from_key(uint32_t *state, const uint32_t *key, size_t length) {
    state_from_word(state, 19650218);
    size_t place = 1, taken = 0;
    for (size_t i = 0; i < length || i < TWISTER_WORDS; i++, place = step_round(state, place)) {
        state[place] = (state[place] ^ spread(state[place - 1], 1664525)) + key[taken] + taken;
        taken = taken + 1 < length ? taken + 1 : 0;
    }
    for (size_t i = 1; i < TWISTER_WORDS; i++, place = step_round(state, place)) {
        state[place] = (state[place] ^ spread(state[place - 1], 1566083941)) - place;
    }
    state[0] = 0x80000000;
}

static void state_from_entropy(uint32_t *state) {
    uint32_t entropy[ENTROPY_WORDS];
    read_entropy(entropy);
    state_from_key(state, entropy, ENTROPY_WORDS);
}

/* ---- Each thread's own twisters ---- */

/* They are on the heap, since a library that is opened late gets little thread-local storage. */
_Thread_local twister *own_twisters[2];
static _Thread_local twister *own_pair;
static pthread_key_t pair_key;
static bool has_pair_key;

static void forget_seeds(void) {
    own_twisters[ENGINE_LEGACY] = own_twisters[ENGINE_PYTHON] = NULL;
}

static void free_pair(void *pair) {
    forget_seeds();
    own_pair = NULL;
    memory_free(pair);
}

/* Children that went on with their parent's stream would all draw the same numbers. */
__attribute__((constructor)) static void watch_threads(void) {
    (void)pthread_atfork(NULL, NULL, forget_seeds);
    has_pair_key = pthread_key_create(&pair_key, free_pair) == 0;
}

/* A library that was built ahead of time may be closed before its callers' threads end. */
__attribute__((destructor)) static void stop_watching_threads(void) {
    if (has_pair_key) {
        (void)pthread_key_delete(pair_key);
    }
}

/* For the caller to seed. NULL if there is no memory. */
static twister *claim_twister(random_engine engine) {
    if (!own_pair) {
        own_pair = memory_allocate(2 * sizeof *own_pair);
        if (own_pair && has_pair_key) {
            (void)pthread_setspecific(pair_key, own_pair);
        }
    }
    return own_twisters[engine] = own_pair ? &own_pair[engine] : NULL;
}

twister *twister_start(random_engine engine) {
    /* A draw cannot fail. With no seed to follow, one that is seeded for each draw will do. */
    static twister last_resort;
    twister *source = claim_twister(engine);
    source = source ? source : &last_resort;
    state_from_entropy(source->state);
    source->position = TWISTER_WORDS;
    source->has_normal = false;
    return source;
}

/* ---- PCG64, through the hash of NumPy's SeedSequence ---- */

static uint32_t hash_word(uint32_t word, uint32_t *factor, uint32_t growth) {
    word ^= *factor;
    *factor *= growth;
    word *= *factor;
    return word ^ word >> 16;
}

static void pcg64_from_key(pcg64 *source, const uint32_t *key, size_t length) {
    enum { POOL = 4 };
    const uint32_t growth_in = 0x931e8875, growth_out = 0x58f38ded;
    uint32_t pool[POOL], factor = 0x43b0d7e5;
    for (size_t i = 0; i < POOL; i++) {
        pool[i] = hash_word(i < length ? key[i] : 0, &factor, growth_in);
    }
    for (size_t from = 0; from < POOL || from < length; from++) {
        for (size_t to = 0; to < POOL; to++) {
            if (to != from) {
                uint32_t added =
                    hash_word(from < POOL ? pool[from] : key[from], &factor, growth_in);
                uint32_t mixed = 0xca01f9dd * pool[to] - 0x4973f715 * added;
                pool[to] = mixed ^ mixed >> 16;
            }
        }
    }
    uint64_t words[4] = {0};
    factor = 0x8b51f9dd;
    for (int i = 0; i < 8; i++) {
        words[i / 2] |= (uint64_t)hash_word(pool[i % POOL], &factor, growth_out) << (i % 2 * 32);
    }
    uint128 increment = ((uint128)words[2] << 64 | words[3]) << 1 | 1;
    uint128 start = (uint128)words[0] << 64 | words[1];
    *source = (pcg64){.state = increment + start, .increment = increment};
    pcg64_next(source);
}

/* ---- What the operators call ---- */

void jibe_rt_random_seed(void *given, int64_t engine, uint64_t seed) {
    enum { MIXING_ROUNDS = 18 };
    if (engine == ENGINE_PCG64) {
        pcg64_from_key(given, (const uint32_t[]){(uint32_t)seed, seed >> 32}, 2);
        return;
    }
    *(sfc64 *)given = (sfc64){seed, seed, seed, 1};
    for (int i = 0; i < MIXING_ROUNDS; i++) {
        sfc64_next(given);
    }
}

void jibe_rt_random_seed_from_key(void *given, const void *key, int64_t length) {
    pcg64_from_key(given, key, (size_t)length);
}

void jibe_rt_random_forget(void *given, int64_t engine) {
    if (engine == ENGINE_PCG64) {
        uint32_t entropy[ENTROPY_WORDS];
        read_entropy(entropy);
        pcg64_from_key(given, entropy, ENTROPY_WORDS);
    } else if (engine == ENGINE_RANDOM_STATE) {
        state_from_entropy(given);
        ((bare_twister *)given)->position = TWISTER_WORDS;
    } else {
        own_twisters[engine] = NULL;
    }
}

static void state_from_seed(uint32_t *state, random_engine engine, const jibe_value *seed) {
    if (seed->kind == JIBE_ARRAY) {
        state_from_key(state, seed->as.array->data, (size_t)jibe_array_size(seed->as.array));
    } else if (engine == ENGINE_PYTHON && seed->kind == JIBE_U64) {
        const uint32_t key[] = {(uint32_t)seed->as.u64, seed->as.u64 >> 32};
        state_from_key(state, key, key[1] ? 2 : 1);
    } else {
        state_from_word(state, (uint32_t)seed->as.u64);
    }
}

jibe_error *jibe_rt_seed_twister(const jibe_value *args) {
    random_engine engine = (random_engine)args[1].as.i64;
    if (engine == ENGINE_RANDOM_STATE) {
        bare_twister *given = args[0].as.array->data;
        state_from_seed(given->state, engine, &args[2]);
        given->position = TWISTER_WORDS;
        return NULL;
    }
    twister *source = claim_twister(engine);
    if (!source) {
        return error_out_of_memory();
    }
    state_from_seed(source->state, engine, &args[2]);
    source->position = TWISTER_WORDS;
    source->has_normal = false;
    return NULL;
}

jibe_error *jibe_rt_save_twister(const jibe_value *args) {
    const twister *source = own_twisters[ENGINE_LEGACY];
    source = source ? source : twister_start(ENGINE_LEGACY);
    bare_twister *saved = args[0].as.array->data;
    memcpy(saved->state, source->state, sizeof saved->state);
    saved->position = (uint32_t)source->position;
    *(spare_normal *)args[1].as.array->data =
        (spare_normal){source->has_normal, source->has_normal ? source->normal : 0};
    return NULL;
}

jibe_error *jibe_rt_restore_twister(const jibe_value *args) {
    twister *source = claim_twister(ENGINE_LEGACY);
    if (!source) {
        return error_out_of_memory();
    }
    const bare_twister *saved = args[0].as.array->data;
    const spare_normal *spare = args[1].as.array->data;
    memcpy(source->state, saved->state, sizeof saved->state);
    temper_all(source->state, source->tempered);
    source->position = saved->position;
    source->has_normal = spare->is_held;
    source->normal = spare->number;
    return NULL;
}
