/* The mixing function behind seeded inputs, checksums and fingerprints, for host and device. */
#ifndef SUPPORT_HASH_H
#define SUPPORT_HASH_H

#include <stdint.h>

#ifdef __CUDACC__
#define HOST_AND_DEVICE static inline __host__ __device__
#else
#define HOST_AND_DEVICE static inline
#endif

/* Value `index` of the SplitMix64 sequence that starts at `key` (Steele, Lea and Flood, 2014). */
HOST_AND_DEVICE uint64_t hash_at(uint64_t key, uint64_t index) {
    uint64_t bits = key + (index + 1) * 0x9E3779B97F4A7C15ULL;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL;
    return bits ^ (bits >> 31);
}

/* The same as a number in [0, 1). */
HOST_AND_DEVICE double hash_fraction(uint64_t key, uint64_t index) {
    return (double)(int64_t)(hash_at(key, index) >> 11) * 0x1p-53;
}

/* A checksum is the sum of these over every 8-byte word of aligned data, the last one short. */
HOST_AND_DEVICE uint64_t checksum_term(const void *data, uint64_t bytes, uint64_t word) {
    if (word < bytes / 8) {
        return hash_at(((const uint64_t *)data)[word], word);
    }
    uint64_t tail = 0;
    for (uint64_t i = 8 * word; i < bytes; i++) {
        tail = tail << 8 | ((const uint8_t *)data)[i];
    }
    return hash_at(tail, word);
}

static inline uint64_t checksum_of(const void *data, uint64_t bytes) {
    uint64_t sum = 0;
    for (uint64_t word = 0; word < (bytes + 7) / 8; word++) {
        sum += checksum_term(data, bytes, word);
    }
    return sum;
}

static inline uint64_t hash_text(uint64_t key, const char *text) {
    for (; *text != '\0'; text++) {
        key = hash_at(key, (unsigned char)*text);
    }
    return key;
}

#endif
