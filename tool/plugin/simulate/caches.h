/* The caches that callgrind's manual describes: one each for instructions and data, above a shared
 * last level. Each is set-associative, replaces the line that was used least recently, and
 * allocates on a write. An access across two lines is one miss if either is missing. */
#ifndef IRGRIND_PLUGIN_SIMULATE_CACHES_H
#define IRGRIND_PLUGIN_SIMULATE_CACHES_H

#include "options/options.h"

typedef struct {
    /* By set, the numbers of its lines from the newest to the oldest. Sets lie 2^set_bits apart, so
     * that generated code can find a set's newest line with a mask and a shift. */
    UWord *lines;
    UWord set_mask;
    UInt line_bits, set_bits;
    Geometry geometry;
} Cache;

extern Cache caches[CACHE_LEVELS];

/* Builds them as the options say, or else like the host's. */
void caches_start(void);

/* Empties them. */
void caches_clear(void);

/* Where the newest line is kept of the set that `line` belongs to. */
static inline UWord *cache_set_of(const Cache *cache, UWord line)
{
    return cache->lines + ((line & cache->set_mask) << cache->set_bits);
}

/* Makes `line` the newest of its set. Returns whether it was missing. */
static inline Bool cache_touch_line(const Cache *cache, UWord line)
{
    UWord *const set = cache_set_of(cache, line);
    UWord newer = line;
    for (UInt way = 0; way < cache->geometry.ways; way++) {
        const UWord older = set[way];
        set[way] = newer;
        if (older == line)
            return False;
        newer = older;
    }
    return True;
}

/* The same for `size` bytes, which are no more than a line holds. */
static inline Bool cache_touch(const Cache *cache, Addr address, UInt size)
{
    const UWord first = address >> cache->line_bits;
    const UWord last = (address + size - 1) >> cache->line_bits;
    const Bool missed = cache_touch_line(cache, first);
    return (UNLIKELY(last != first) && cache_touch_line(cache, last)) || missed;
}

#endif
