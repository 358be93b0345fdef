/* Comparing strings, and finding one in another. */
#include "jit/runtime/text/text.h"

#include <string.h>

typedef int8_t byte_lanes __attribute__((vector_size(16)));
typedef uint64_t word_lanes __attribute__((vector_size(16)));

enum { LANES = sizeof(byte_lanes), FEW_CHARACTERS = 8 };

static int compare_starts(const string_view *left, const string_view *right, int64_t count) {
    if ((left->shift | right->shift) == 0 && count > FEW_CHARACTERS) {
        return memcmp(left->units, right->units, (size_t)count);
    }
    for (int64_t i = 0; i < count; i++) {
        int difference = (int)string_at(left, i) - (int)string_at(right, i);
        if (difference) {
            return difference;
        }
    }
    return 0;
}

void jibe_rt_text_compare(int64_t *order, const string_view *left, const string_view *right) {
    int64_t longer_by = left->length - right->length;
    int difference = compare_starts(left, right, longer_by < 0 ? left->length : right->length);
    *order = difference ? difference : longer_by;
}

static byte_lanes load_lanes(const uint8_t *bytes) {
    byte_lanes lanes;
    memcpy(&lanes, bytes, sizeof lanes);
    return lanes;
}

/* Tries sixteen places at once by their first, middle and last bytes. That could take quadratic
 * time, so once false alarms have cost more than the search it leaves the rest to memmem. */
static const uint8_t *find_bytes(const uint8_t *next, const uint8_t *end, const uint8_t *sought,
                                 int64_t size) {
    if (size == 1) {
        return memchr(next, *sought, (size_t)(end - next));
    }
    int64_t middle = size / 2, last = size - 1, credit = 4096;
    for (; end - next >= last + LANES && credit > 0; next += LANES, credit += 4 * LANES) {
        word_lanes hits = (word_lanes)((load_lanes(next) == (int8_t)sought[0]) &
                                       (load_lanes(next + middle) == (int8_t)sought[middle]) &
                                       (load_lanes(next + last) == (int8_t)sought[last]));
        for (int64_t half = 0; (hits[0] | hits[1]) && half < 2; half++) {
            for (uint64_t left = hits[half] & 0x0101010101010101; left; left &= left - 1) {
                const uint8_t *place = next + 8 * half + __builtin_ctzll(left) / 8;
                if (size <= 3 || memcmp(place, sought, (size_t)size) == 0) {
                    return place;
                }
                credit -= size;
            }
        }
    }
    return memmem(next, (size_t)(end - next), sought, (size_t)size);
}

static bool occurs_at(const string_view *string, const string_view *sought, int64_t position) {
    string_view rest = string_slice(string, position, string->length);
    return compare_starts(&rest, sought, sought->length) == 0;
}

/* Karp and Rabin's rolling hash, for any widths and either direction. It tries the positions from
 * `first` to `last`, in steps of 1 or -1. */
static int64_t find_by_hash(const string_view *string, const string_view *sought, int64_t first,
                            int64_t last, int step) {
    const uint64_t base = 0x9e3779b97f4a7c15;
    int64_t lead = step > 0 ? 0 : sought->length - 1;
    uint64_t wanted = 0, window = 0, leaving_weight = 1;
    for (int64_t i = 0; i < sought->length; i++) {
        wanted = wanted * base + string_at(sought, lead + i * step);
        window = window * base + string_at(string, first + lead + i * step);
        leaving_weight *= base;
    }
    for (int64_t position = first;; position += step) {
        if (window == wanted && occurs_at(string, sought, position)) {
            return position;
        }
        if (position == last) {
            return -1;
        }
        window = window * base + string_at(string, position + lead + sought->length * step) -
                 leaving_weight * string_at(string, position + lead);
    }
}

int64_t string_find(const string_view *string, const string_view *sought, int64_t start) {
    int64_t last = string->length - sought->length;
    if (start > last || sought->length == 0) {
        return start > last ? -1 : start;
    }
    if ((string->shift | sought->shift) == 0) {
        const uint8_t *found = find_bytes(string->units + start, string->units + string->length,
                                          sought->units, sought->length);
        return found ? found - string->units : -1;
    }
    uint32_t first = string_at(sought, 0);
    while (start <= last && string_at(string, start) != first) {
        start++;
    }
    return start > last ? -1 : find_by_hash(string, sought, start, last, 1);
}

void jibe_rt_text_find(int64_t *position, const string_view *string, const string_view *sought) {
    *position = string_find(string, sought, 0);
}

void jibe_rt_text_find_last(int64_t *position, const string_view *string,
                            const string_view *sought) {
    int64_t last = string->length - sought->length;
    if (last < 0 || sought->length == 0) {
        *position = last < 0 ? -1 : last;
    } else if ((string->shift | sought->shift) == 0 && sought->length == 1) {
        const uint8_t *found = memrchr(string->units, sought->units[0], (size_t)string->length);
        *position = found ? found - string->units : -1;
    } else {
        *position = find_by_hash(string, sought, last, 0, -1);
    }
}

static int64_t count_byte(const uint8_t *next, const uint8_t *end, uint8_t sought) {
    int64_t count = 0;
    while (end - next >= LANES) {
        byte_lanes found = {0};
        for (int round = 0; round < INT8_MAX && end - next >= LANES; round++, next += LANES) {
            found -= load_lanes(next) == (int8_t)sought;
        }
        for (int lane = 0; lane < LANES; lane++) {
            count += found[lane];
        }
    }
    for (; next < end; next++) {
        count += *next == sought;
    }
    return count;
}

void jibe_rt_text_count(int64_t *count, const string_view *string, const string_view *sought) {
    *count = 0;
    if (sought->length == 0) {
        *count = string->length + 1;
    } else if ((string->shift | sought->shift) == 0 && sought->length == 1) {
        *count = count_byte(string->units, string->units + string->length, sought->units[0]);
    } else {
        for (int64_t at = 0; (at = string_find(string, sought, at)) >= 0; at += sought->length) {
            ++*count;
        }
    }
}

void jibe_rt_text_hash(int64_t *hash, const string_view *string) {
    *hash = string_hash(string);
}
