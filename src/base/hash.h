/* Hashes for state, tables and counter-based random numbers. Not cryptographic. */
#ifndef EA_BASE_HASH_H
#define EA_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Folds value into hash, with the constants of SplitMix64's finaliser. */
static inline uint64_t ea_hash64(uint64_t hash, uint64_t value)
{
    uint64_t bits = hash * 0x9E3779B97F4A7C15u + value + 0x632BE59BD9B4E019u;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBu;
    return bits ^ (bits >> 31);
}

static inline uint64_t ea_hash_bytes(uint64_t hash, const void *bytes, size_t count)
{
    for (size_t offset = 0; offset < count; offset += 8) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + offset, count - offset < 8 ? count - offset : 8);
        hash = ea_hash64(hash, word);
    }
    return hash;
}

/* A stream that depends only on its key, whichever thread draws from it. */
typedef struct ea_random {
    uint64_t key, counter;
} ea_random;

/* In [0, 1). */
static inline float ea_random_unit(ea_random *random)
{
    return (float)(ea_hash64(random->key, random->counter++) >> 40) * 0x1p-24f;
}

#endif
