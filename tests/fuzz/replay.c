/* A driver that needs no libFuzzer and does the same each time: `replay FOLDER COUNT` runs COUNT
 * inputs, which are seeds from the folder, spread evenly, each followed by mutations of it. */
#include "tests/fuzz/fuzz.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RUNS_PER_SEED = 4, MAX_INPUT_BYTES = 1 << 14 };

static uint64_t random_state;

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity) {
    (void)capacity;
    if (size) {
        data[random_below(&random_state, size)] = (uint8_t)random_below(&random_state, 256);
    }
    return size;
}

/* Saves the input first, so that a failure can be looked into. The copy is just long enough. */
static void run(const uint8_t *data, size_t size) {
    write_file("../last-replayed", data, size);
    uint8_t *exact = read_file("../last-replayed", &size);
    (void)LLVMFuzzerTestOneInput(exact, size);
    free(exact);
}

static void run_seed(const char *path, const char *other_path) {
    size_t size, other_size;
    uint8_t *seed = read_file(path, &size), *other = read_file(other_path, &other_size);
    EXPECT(size <= MAX_INPUT_BYTES);
    run(seed, size);
    for (int i = 1; i < RUNS_PER_SEED; i++) {
        static uint8_t mutated[MAX_INPUT_BYTES];
        unsigned choice = (unsigned)random_below(&random_state, INT32_MAX);
        size_t mutated_size =
            i == 1 ? LLVMFuzzerMutate(memcpy(mutated, seed, size), size, sizeof mutated)
                   : LLVMFuzzerCustomCrossOver(seed, size, other, other_size, mutated,
                                               sizeof mutated, choice);
        run(mutated, mutated_size);
    }
    free(seed);
    free(other);
}

int main(int argc, char **argv) {
    glob_t seeds;
    if (argc != 3 || chdir(argv[1]) != 0 || glob("*", 0, NULL, &seeds) != 0) {
        (void)fputs("usage: replay FOLDER_OF_SEEDS COUNT\n", stderr);
        return EXIT_FAILURE;
    }
    size_t rounds = strtoul(argv[2], NULL, 10) / RUNS_PER_SEED;
    for (size_t i = 0; i < rounds; i++) {
        run_seed(seeds.gl_pathv[i * seeds.gl_pathc / rounds],
                 seeds.gl_pathv[random_below(&random_state, seeds.gl_pathc)]);
    }
    globfree(&seeds);
    return rounds ? EXIT_SUCCESS : EXIT_FAILURE;
}
