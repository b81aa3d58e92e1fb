#include "base/index.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

uint64_t hash_bytes(const char *bytes, size_t length)
{
    uint64_t hash = length;
    uint64_t word;
    for (; length >= sizeof word; bytes += sizeof word, length -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = hash_mix(hash, word);
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | (unsigned char)*bytes++;
    return hash_mix(hash, word);
}

static void place(Index *index, IndexSlot slot)
{
    size_t at = slot.hash;
    while (index->slots[at & index->mask].item != 0)
        at++;
    index->slots[at & index->mask] = slot;
}

static void grow(Index *index)
{
    const Index old = *index;
    /* Longer strides save rehashing, while the room that they waste is small. */
    const size_t size = old.slots ? (old.mask < 1 << 15 ? 4 : 2) * (old.mask + 1) : 16;
    index->slots = mem_resize(NULL, size, sizeof *index->slots);
    /* Left to calloc, each page would fault twice: when it is probed, and when it is filled. */
    memset(index->slots, 0, size * sizeof *index->slots);
    index->mask = size - 1;
    for (size_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].item != 0)
            place(index, old.slots[i]);
    free(old.slots);
}

uint32_t index_add(Index *index, uint64_t hash, size_t item)
{
    if (item >= UINT32_MAX - 1)
        mem_exhausted();
    if (!index->slots || index->count >= index->mask - index->mask / 4)
        grow(index);
    place(index, (IndexSlot){(uint32_t)hash, (uint32_t)item + 1});
    index->count++;
    return (uint32_t)item;
}

void index_free(Index *index)
{
    free(index->slots);
    *index = (Index){0};
}
