#include "util/pairmap.h"

static void grow(PairMap *map)
{
    const PairMap old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 64;
    map->slots = VG_(calloc)("irgrind.pairmap", map->capacity, sizeof *map->slots);
    for (SizeT i = 0; i < old.capacity; i++)
        if (old.slots[i].value)
            *pairmap_slot(map, old.slots[i].owner, old.slots[i].key) = old.slots[i];
    VG_(free)(old.slots);
}

void pairmap_add(PairMap *map, const void *owner, UWord key, void *value)
{
    if (map->count >= map->capacity / 4 * 3)
        grow(map);
    *pairmap_slot(map, owner, key) = (PairSlot){owner, key, value};
    map->count++;
}
