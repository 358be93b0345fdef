#include "jit/runtime/text/unicode.h"

#include "jit/support/memory.h"

#include <string.h>

/* The characters from `first` to `last`, `step` apart, map to themselves plus `distance`. */
typedef struct case_run {
    uint32_t first, last, step;
    int32_t distance;
} case_run;

typedef struct case_expansion {
    uint32_t first, mapped[MAX_CASED_LENGTH];
} case_expansion;

typedef struct case_table {
    const case_run *runs;
    size_t run_count;
    const case_expansion *expansions;
    size_t expansion_count;
} case_table;

#include "jit/runtime/text/unicode_tables.inc"

/* Each row starts with a character. Gives the last whose character is at most this, or else 0. */
static size_t find_row(const void *rows, size_t count, size_t row_bytes, uint32_t character) {
    size_t low = 0;
    for (; count > 1; count -= count / 2) {
        const uint32_t *middle = (const void *)((const char *)rows + (low + count / 2) * row_bytes);
        low += *middle <= character ? count / 2 : 0;
    }
    return low;
}

static size_t find_flag_run(uint32_t character) {
    return find_row(run_starts, COUNT_OF(run_starts), sizeof *run_starts, character);
}

unsigned unicode_flags(uint32_t character) {
    return run_flags[find_flag_run(character)];
}

/* Unicode keeps each script's ten digits together and in order. */
int unicode_decimal(uint32_t character) {
    size_t run = find_flag_run(character);
    return run_flags[run] & IS_DECIMAL ? (int)(character - run_starts[run]) % 10 : -1;
}

int unicode_map_case(uint32_t character, letter_case wanted, uint32_t mapped[MAX_CASED_LENGTH]) {
    const case_table *table = &case_tables[wanted];
    const case_run *run =
        &table->runs[find_row(table->runs, table->run_count, sizeof *run, character)];
    if (character >= run->first && character <= run->last &&
        (character - run->first) % run->step == 0) {
        mapped[0] = character + (uint32_t)run->distance;
        return 1;
    }
    const case_expansion *several = &table->expansions[find_row(
        table->expansions, table->expansion_count, sizeof *several, character)];
    if (several->first == character) {
        memcpy(mapped, several->mapped, sizeof several->mapped);
        return mapped[2] ? 3 : 2;
    }
    mapped[0] = character;
    return 1;
}
