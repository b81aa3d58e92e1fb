/* An insert-only map from two words to a pointer. The keys sit in the table, so a lookup costs one
 * cache miss where a VgHashTable costs a division and two. */
#ifndef IRGRIND_PLUGIN_UTIL_PAIRMAP_H
#define IRGRIND_PLUGIN_UTIL_PAIRMAP_H

#include "util/common.h"

typedef struct {
    const void *owner;
    UWord key;
    void *value;
} PairSlot;

/* A zeroed map is empty. */
typedef struct {
    PairSlot *slots;
    SizeT count;
    SizeT capacity; /* 0 or a power of two */
} PairMap;

/* Adds a key that is not in the map. `value` must not be NULL. */
void pairmap_add(PairMap *map, const void *owner, UWord key, void *value);

/* The slot that holds the key, or the empty one where it would go. The map must have slots. */
static inline PairSlot *pairmap_slot(const PairMap *map, const void *owner, UWord key)
{
    /* Multiplying by odd constants mixes every bit of the keys into the upper half. */
    const ULong hash = ((UWord)owner * 0x9e3779b97f4a7c15ULL + key) * 0xd6e8feb86659fd93ULL;
    for (SizeT i = hash >> 32;; i++) {
        PairSlot *const slot = &map->slots[i & (map->capacity - 1)];
        if ((slot->owner == owner && slot->key == key) || !slot->value)
            return slot;
    }
}

/* The key's value, or NULL. */
static inline void *pairmap_find(const PairMap *map, const void *owner, UWord key)
{
    return map->slots ? pairmap_slot(map, owner, key)->value : NULL;
}

#endif
