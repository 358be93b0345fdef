/* CPython's hashes of numbers and tuples, none of which is -1. Compiled code works out those of
 * small integers and tuples itself (src/ops/builtins/containers/hashing.py). */
#ifndef JIT_RUNTIME_CONTAINERS_HASH_H
#define JIT_RUNTIME_CONTAINERS_HASH_H

#include <stdbool.h>
#include <stdint.h>

#define HASH_OF_NONE INT64_C(0xFCA86420)

int64_t hash_integer(uint64_t magnitude, bool is_negative);
int64_t jibe_rt_hash_integer(uint64_t bits, int64_t is_signed);

/* Of a real or complex number. No two NaNs are the same key, so with `is_key` each gets another
 * hash, which keeps them from colliding. */
int64_t jibe_rt_hash_number(double real, double imaginary, int64_t is_key);

/* A tuple's starts as HASH_TUPLE_START, takes in each item's hash, and is then finished. */
#define HASH_TUPLE_START UINT64_C(2870177450012600261)
uint64_t hash_tuple_add(uint64_t so_far, int64_t item_hash);
int64_t hash_tuple_finish(uint64_t so_far, uint64_t count);

#endif
