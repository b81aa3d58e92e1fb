#include "simulate/caches.h"

#include <pub_tool_machine.h>

Cache caches[CACHE_LEVELS];

static UInt bits_for(ULong count)
{
    return count > 1 ? 64 - __builtin_clzll(count - 1) : 0;
}

static ULong sets_of(Geometry geometry)
{
    return geometry.size / geometry.ways / geometry.line;
}

static Bool plays_role(const VexCache *cache, CacheLevel role, UInt levels)
{
    if (role == CACHE_LL)
        return cache->level == levels && levels > 1 && cache->kind != INSN_CACHE;
    return cache->level == 1 && cache->kind != (role == CACHE_I1 ? DATA_CACHE : INSN_CACHE);
}

/* The number of sets must be a power of two, so it is rounded down, and the ways make up for it. */
static Geometry like_host(const VexCache *cache)
{
    const ULong sets = cache->sizeB / cache->assoc / cache->line_sizeB;
    const ULong fewer = 1ULL << bits_for(sets / 2 + 1);
    const UInt ways = (UInt)((2 * sets * cache->assoc + fewer) / (2 * fewer));
    return (Geometry){fewer * ways * cache->line_sizeB, ways, cache->line_sizeB};
}

static Geometry choose_geometry(CacheLevel role)
{
    /* gungraun and CodSpeed use these too. */
    static const Geometry fixed[CACHE_LEVELS] = {
        {32 << 10, 8, 64}, {32 << 10, 8, 64}, {8 << 20, 16, 64}};
    if (options.geometries[role].size)
        return options.geometries[role];
    VexArchInfo host;
    VG_(machine_get_VexArchInfo)(NULL, &host);
    for (UInt i = 0; options.host_caches && i < host.hwcache_info.num_caches; i++) {
        const VexCache *const cache = &host.hwcache_info.caches[i];
        if (plays_role(cache, role, host.hwcache_info.num_levels) && cache->assoc > 0 &&
            cache->line_sizeB >= MIN_LINE_SIZE && cache->sizeB >= cache->assoc * cache->line_sizeB)
            return like_host(cache);
    }
    return fixed[role];
}

static SizeT bytes_of(const Cache *cache)
{
    return (cache->set_mask + 1) * sizeof *cache->lines << cache->set_bits;
}

void caches_start(void)
{
    for (CacheLevel role = 0; role < CACHE_LEVELS; role++) {
        Cache *const cache = &caches[role];
        cache->geometry = choose_geometry(role);
        cache->set_mask = sets_of(cache->geometry) - 1;
        cache->line_bits = bits_for(cache->geometry.line);
        cache->set_bits = bits_for(cache->geometry.ways);
        if (options.cache_sim)
            cache->lines = VG_(calloc)("irgrind.cache", bytes_of(cache), 1);
    }
}

void caches_clear(void)
{
    for (CacheLevel role = 0; options.cache_sim && role < CACHE_LEVELS; role++)
        VG_(memset)(caches[role].lines, 0, bytes_of(&caches[role]));
}
