/* An insert-only hash index over items that the caller keeps in a VEC. It stores only hashes and
 * item numbers, so the caller compares keys, and order never depends on the hash. */
#ifndef IRGRIND_BASE_INDEX_H
#define IRGRIND_BASE_INDEX_H

#include "base/vec.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t hash;
    uint32_t item; /* the item's number plus 1; 0 in a free slot */
} IndexSlot;

/* A zeroed Index is empty. */
typedef struct {
    IndexSlot *slots;
    size_t mask;
    size_t count;
} Index;

typedef struct {
    const Index *index;
    size_t at;
    uint32_t hash;
} IndexProbe;

/* Folds `word` into a running hash, which may start as any key. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    const __uint128_t product =
        (__uint128_t)(hash ^ 0x9e3779b97f4a7c15U) * (word ^ 0xd6e8feb86659fd93U);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* The hash of `length` bytes. */
uint64_t hash_bytes(const char *bytes, size_t length);

/* Starts a search for the items that were added with `hash`. */
static inline IndexProbe index_probe(const Index *index, uint64_t hash)
{
    return (IndexProbe){index, (uint32_t)hash, (uint32_t)hash};
}

/* Gives the next candidate, or returns false when there is none. */
static inline bool index_next(IndexProbe *probe, uint32_t *item)
{
    const Index *const index = probe->index;
    while (index->slots) {
        const IndexSlot slot = index->slots[probe->at++ & index->mask];
        if (slot.item == 0)
            break;
        if (slot.hash == probe->hash) {
            *item = slot.item - 1;
            return true;
        }
    }
    return false;
}

/* Records item number `item`, and returns it. Running out of 32-bit numbers is running out of
 * memory. */
uint32_t index_add(Index *index, uint64_t hash, size_t item);

/* Sets `id` to the number of the item of `vec` for which `matches`, an expression in the pointer
 * `known`, holds. If there is none, appends the item that the last argument gives. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define INDEX_FIND_OR_APPEND(id, index, vec, hash, matches, ...)              \
    do {                                                                      \
        const uint64_t hash_ = (hash);                                        \
        bool found_ = false;                                                  \
        for (IndexProbe probe_ = index_probe(index, hash_);                   \
             !found_ && index_next(&probe_, &id);) {                          \
            const __typeof__(*(vec)->items) *const known = &(vec)->items[id]; \
            found_ = (matches);                                               \
        }                                                                     \
        if (!found_) {                                                        \
            id = index_add(index, hash_, (vec)->count);                       \
            VEC_PUSH(vec, __VA_ARGS__);                                       \
        }                                                                     \
    } while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Releases the index and leaves it empty. */
void index_free(Index *index);

#endif
