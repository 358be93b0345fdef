/* x86-64: its features, CPUs, vector widths and libmvec variants. */
#include "targets/machine.h"

#include "jit/support/memory.h"

#include <jibe/target.h>

#include <string.h>

#define BIT(feature) (UINT64_C(1) << FEATURE_##feature)

/* The features that generated code may use: enumerator, LLVM's name, glibc's name, and those it
 * needs, which come earlier in the list. */
#define FEATURES(X)                                                         \
    X(SSE3, "sse3", "SSE3", 0)                                              \
    X(SSSE3, "ssse3", "SSSE3", BIT(SSE3))                                   \
    X(SSE4_1, "sse4.1", "SSE4_1", BIT(SSSE3))                               \
    X(SSE4_2, "sse4.2", "SSE4_2", BIT(SSE4_1))                              \
    X(SSE4A, "sse4a", "SSE4A", BIT(SSE3))                                   \
    X(POPCNT, "popcnt", "POPCNT", 0)                                        \
    X(CX16, "cx16", "CMPXCHG16B", 0)                                        \
    X(SAHF, "sahf", "LAHF64_SAHF64", 0)                                     \
    X(BMI, "bmi", "BMI1", 0)                                                \
    X(BMI2, "bmi2", "BMI2", 0)                                              \
    X(LZCNT, "lzcnt", "LZCNT", 0)                                           \
    X(MOVBE, "movbe", "MOVBE", 0)                                           \
    X(ADX, "adx", "ADX", 0)                                                 \
    X(GFNI, "gfni", "GFNI", 0)                                              \
    X(AVX, "avx", "AVX", BIT(SSE4_2))                                       \
    X(F16C, "f16c", "F16C", BIT(AVX))                                       \
    X(FMA, "fma", "FMA", BIT(AVX))                                          \
    X(AVX2, "avx2", "AVX2", BIT(AVX))                                       \
    X(AVXVNNI, "avxvnni", "AVX_VNNI", BIT(AVX2))                            \
    X(AVX512F, "avx512f", "AVX512F", BIT(AVX2) | BIT(FMA) | BIT(F16C))      \
    X(AVX512CD, "avx512cd", "AVX512CD", BIT(AVX512F))                       \
    X(AVX512BW, "avx512bw", "AVX512BW", BIT(AVX512F))                       \
    X(AVX512DQ, "avx512dq", "AVX512DQ", BIT(AVX512F))                       \
    X(AVX512VL, "avx512vl", "AVX512VL", BIT(AVX512F))                       \
    X(AVX512VNNI, "avx512vnni", "AVX512_VNNI", BIT(AVX512F))                \
    X(AVX512IFMA, "avx512ifma", "AVX512_IFMA", BIT(AVX512F))                \
    X(AVX512VPOPCNTDQ, "avx512vpopcntdq", "AVX512_VPOPCNTDQ", BIT(AVX512F)) \
    X(AVX512VBMI, "avx512vbmi", "AVX512_VBMI", BIT(AVX512BW))               \
    X(AVX512VBMI2, "avx512vbmi2", "AVX512_VBMI2", BIT(AVX512BW))            \
    X(AVX512BITALG, "avx512bitalg", "AVX512_BITALG", BIT(AVX512BW))         \
    X(AVX512BF16, "avx512bf16", "AVX512_BF16", BIT(AVX512BW))               \
    X(AVX512FP16, "avx512fp16", "AVX512_FP16", BIT(AVX512BW) | BIT(AVX512DQ) | BIT(AVX512VL))

enum {
#define FEATURE_ENUMERATOR(feature, name, glibc_name, needs) FEATURE_##feature,
    FEATURES(FEATURE_ENUMERATOR) FEATURE_COUNT
};

static const struct {
    const char *name, *glibc_name;
    uint64_t needs;
} features[] = {
#define FEATURE_ROW(feature, name, glibc_name, needs) {name, glibc_name, needs},
    FEATURES(FEATURE_ROW)};

#define V2 (BIT(SSE4_2) | BIT(POPCNT) | BIT(CX16) | BIT(SAHF))
#define V3 (V2 | BIT(AVX2) | BIT(FMA) | BIT(F16C) | BIT(BMI) | BIT(BMI2) | BIT(LZCNT) | BIT(MOVBE))
#define V4 (V3 | BIT(AVX512CD) | BIT(AVX512BW) | BIT(AVX512DQ) | BIT(AVX512VL))
#define ICE_LAKE                                                                            \
    (V4 | BIT(ADX) | BIT(GFNI) | BIT(AVX512VNNI) | BIT(AVX512IFMA) | BIT(AVX512VPOPCNTDQ) | \
     BIT(AVX512VBMI) | BIT(AVX512VBMI2) | BIT(AVX512BITALG))
#define ZEN (V3 | BIT(ADX) | BIT(SSE4A))

static const struct {
    const char *name;
    uint64_t features;
} cpus[] = {
    {"x86-64", 0},
    {"x86-64-v2", V2},
    {"x86-64-v3", V3},
    {"x86-64-v4", V4},
    {"nehalem", V2},
    {"westmere", V2},
    {"sandybridge", V2 | BIT(AVX)},
    {"ivybridge", V2 | BIT(F16C)},
    {"haswell", V3},
    {"broadwell", V3 | BIT(ADX)},
    {"skylake", V3 | BIT(ADX)},
    {"alderlake", V3 | BIT(ADX) | BIT(GFNI) | BIT(AVXVNNI)},
    {"skylake-avx512", V4 | BIT(ADX)},
    {"cascadelake", V4 | BIT(ADX) | BIT(AVX512VNNI)},
    {"icelake-client", ICE_LAKE},
    {"icelake-server", ICE_LAKE},
    {"tigerlake", ICE_LAKE},
    {"sapphirerapids", ICE_LAKE | BIT(AVXVNNI) | BIT(AVX512BF16) | BIT(AVX512FP16)},
    {"znver1", ZEN},
    {"znver2", ZEN},
    {"znver3", ZEN},
    {"znver4", ICE_LAKE | BIT(SSE4A) | BIT(AVX512BF16)},
    {"znver5", ICE_LAKE | BIT(SSE4A) | BIT(AVX512BF16) | BIT(AVXVNNI)},
};

/* libmvec's variants, widest first. */
static const struct {
    const char *prefix;
    int bits;
    uint64_t needs;
} vector_math[] = {
    {"_ZGVeN", 512, BIT(AVX512F)},
    {"_ZGVdN", 256, BIT(AVX2)},
    {"_ZGVcN", 256, BIT(AVX)},
    {"_ZGVbN", 128, 0},
};

static bool has(uint64_t set, uint64_t wanted) {
    return (set & wanted) == wanted;
}

static uint64_t with_needs(uint64_t set) {
    for (int i = FEATURE_COUNT - 1; i >= 0; i--) {
        set |= set >> i & 1 ? features[i].needs : 0;
    }
    return set;
}

static uint64_t without_unsupported(uint64_t set) {
    for (int i = 0; i < FEATURE_COUNT; i++) {
        set &= has(set, features[i].needs) ? UINT64_MAX : ~(UINT64_C(1) << i);
    }
    return set;
}

/* The bit for an item of a list, such as "+avx2", or 0. */
static uint64_t read_feature(const char *item, size_t length) {
    for (int i = 0; (*item == '+' || *item == '-') && i < FEATURE_COUNT; i++) {
        if (strlen(features[i].name) == length - 1 &&
            memcmp(features[i].name, item + 1, length - 1) == 0) {
            return UINT64_C(1) << i;
        }
    }
    return 0;
}

machine machine_of_host(const char *cpu, const char *list) {
    machine host = {.cpu = cpu, .host_features = list};
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        host.features |= *list == '+' ? read_feature(list, length) : 0;
    }
    host.features = without_unsupported(host.features);
    return host;
}

jibe_error *machine_of_cpu(const char *cpu, machine *found) {
    text known = {0};
    for (size_t i = 0; i < COUNT_OF(cpus); i++) {
        if (strcmp(cpus[i].name, cpu) == 0) {
            *found = (machine){.cpu = cpus[i].name, .features = with_needs(cpus[i].features)};
            return NULL;
        }
    }
    for (size_t i = 0; i < COUNT_OF(cpus); i++) {
        text_printf(&known, ", %s", cpus[i].name);
    }
    jibe_error *error = jibe_error_new(JIBE_ERROR_TARGET, "unknown CPU '%s'; the CPUs are native%s",
                                       cpu, known.failed ? "" : known.bytes);
    text_free(&known);
    return error;
}

jibe_error *machine_change_features(machine *changed, const char *list) {
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        uint64_t bit = read_feature(list, length);
        if (!bit) {
            return jibe_error_new(JIBE_ERROR_TARGET,
                                  "unknown CPU feature '%.*s'; write a list such as +fma,-avx512f",
                                  (int)length, list);
        }
        changed->features = *list == '+' ? with_needs(changed->features | bit)
                                         : without_unsupported(changed->features & ~bit);
    }
    return NULL;
}

static int widest_vector(const machine *described) {
    return described->features & BIT(AVX512F) ? 512 : described->features & BIT(AVX) ? 256 : 128;
}

jibe_error *machine_limit_vectors(machine *changed, int bits) {
    if (bits && bits != JIBE_NO_VECTORS && bits != 128 && bits != 256 && bits != 512) {
        return jibe_error_new(JIBE_ERROR_TARGET, "vectors have 128, 256 or 512 bits, not %d", bits);
    }
    if (bits > widest_vector(changed)) {
        return jibe_error_new(JIBE_ERROR_TARGET,
                              "CPU '%s' with these features has no %d-bit vectors", changed->cpu,
                              bits);
    }
    changed->vector_limit = bits ? bits : changed->vector_limit;
    return NULL;
}

const char *machine_missing_feature(const machine *wanted, const machine *host) {
    uint64_t missing = wanted->features & ~host->features;
    return missing ? features[__builtin_ctzll(missing)].name : NULL;
}

/* glibc knows what the system has enabled, and its tunables can hide a feature. */
const char machine_test_prelude[] = "#include <sys/platform/x86.h>\n";

void machine_write_test(text *out, const machine *wanted) {
    text_puts(out, "1");
    for (int i = 0; i < FEATURE_COUNT; i++) {
        if (wanted->features >> i & 1) {
            text_printf(out, " && CPU_FEATURE_ACTIVE(%s)", features[i].glibc_name);
        }
    }
}

/* Names every feature, on or off, so that the code uses none that `runs_here` did not check. */
static const char *spell_features(arena *memory, const machine *described) {
    const char *host = described->host_features ? described->host_features : "";
    uint64_t implied = machine_of_host(described->cpu, host).features;
    uint64_t spelled = described->host_features ? implied ^ described->features : UINT64_MAX;
    /* Before LLVM 22, AVX-512 has no 512-bit registers without this, and only a CPU's name implies
     * it. A vector for libmvec would be passed as two halves. */
    const char *wide = described->features & BIT(AVX512F) ? ",+evex512" : "";
    size_t size = strlen(host) + strlen(wide) + 1;
    for (int i = 0; i < FEATURE_COUNT; i++) {
        size += strlen(features[i].name) + 2;
    }
    char *list = ARENA_ARRAY(memory, char, size), *end = stpcpy(list, host);
    for (int i = 0; i < FEATURE_COUNT; i++) {
        if (spelled >> i & 1) {
            end = stpcpy(end, end == list ? "" : ",");
            end = stpcpy(stpcpy(end, described->features >> i & 1 ? "+" : "-"), features[i].name);
        }
    }
    (void)stpcpy(end, wide);
    return list;
}

codegen_options machine_options(arena *memory, const machine *described) {
    int bits = widest_vector(described);
    if (described->vector_limit && described->vector_limit < bits) {
        bits = described->vector_limit == JIBE_NO_VECTORS ? 0 : described->vector_limit;
    }
    size_t variant = 0;
    while (variant + 1 < COUNT_OF(vector_math) &&
           (vector_math[variant].bits > bits ||
            !has(described->features, vector_math[variant].needs))) {
        variant++;
    }
    return (codegen_options){
        .triple = "x86_64-pc-linux-gnu",
        .cpu = described->cpu,
        .features = spell_features(memory, described),
        .instruction_alignment = 1,
        .vector_bits = bits,
        .cheap_masks = has(described->features, BIT(AVX512BW) | BIT(AVX512VL)),
        .vector_math_prefix = vector_math[variant].prefix,
        .vector_math_bits = vector_math[variant].bits,
    };
}
