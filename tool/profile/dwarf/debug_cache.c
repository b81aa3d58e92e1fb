#include "profile/dwarf/debug_cache.h"

#include <stdlib.h>
#include <string.h>

/* A suite may have a program for each benchmark, but they share few libraries. */
enum { KEPT_OBJECTS = 32 };

typedef struct CachedObject {
    char *path, *build_id;
    DebugObject *object;
} CachedObject;

typedef struct ProfileObject {
    const char *build_id; /* NULL if it is not to be opened, or not again */
    DebugObject *object;
    bool listed;
} ProfileObject;

static CachedObject take_out(DebugCache *cache, size_t index)
{
    CachedObject *const slot = &cache->objects.items[index];
    const CachedObject taken = *slot;
    memmove(slot, slot + 1, (--cache->objects.count - index) * sizeof *slot);
    return taken;
}

static void release(CachedObject cached)
{
    debug_object_close(cached.object);
    free(cached.path);
    free(cached.build_id);
}

/* What is missing is not remembered: looking again is cheap, and a later `setup` may make it. */
static DebugObject *open_cached(DebugCache *cache, const char *path, const char *build_id)
{
    for (size_t i = 0; i < cache->objects.count; i++) {
        const CachedObject *const known = &cache->objects.items[i];
        if (strcmp(known->path, path) == 0 && strcmp(known->build_id, build_id) == 0) {
            const CachedObject used = take_out(cache, i);
            VEC_PUSH(&cache->objects, used);
            return used.object;
        }
    }
    DebugObject *const object = debug_object_open(path, build_id);
    if (object)
        VEC_PUSH(&cache->objects, (CachedObject){mem_strdup(path), mem_strdup(build_id), object});
    return object;
}

DebugObjects debug_objects_begin(DebugCache *cache, const Profile *profile, PathMap map,
                                 bool trust_paths)
{
    for (size_t i = cache->objects.count; i-- > 0;)
        if (debug_object_changed(cache->objects.items[i].object))
            release(take_out(cache, i));

    const size_t count = profile->strings.strings.count;
    ProfileObject *const by_path = mem_alloc(count, sizeof *by_path);
    VEC_EACH (object, &profile->objects) {
        ProfileObject *const known = &by_path[interned_number(object->path)];
        const bool usable = !known->listed && (*object->build_id || trust_paths);
        *known = (ProfileObject){.build_id = usable ? object->build_id : NULL, .listed = true};
    }
    return (DebugObjects){cache, map, by_path, count};
}

DebugObject *debug_objects_get(DebugObjects *objects, const char *path)
{
    if (interned_number(path) >= objects->path_count)
        return NULL;
    ProfileObject *const known = &objects->by_path[interned_number(path)];
    if (known->build_id) {
        char *const real = path_map_apply(objects->map, path);
        known->object = open_cached(objects->cache, real, known->build_id);
        known->build_id = NULL;
        free(real);
    }
    return known->object;
}

void debug_objects_end(DebugObjects *objects)
{
    DebugCache *const cache = objects->cache;
    size_t used = 0;
    for (size_t i = 0; i < objects->path_count; i++)
        used += objects->by_path[i].object != NULL;
    while (cache->objects.count > used + KEPT_OBJECTS)
        release(take_out(cache, 0));
    free(objects->by_path);
    *objects = (DebugObjects){0};
}

char *path_map_apply(PathMap map, const char *path)
{
    return map.apply ? map.apply(map.context, path) : mem_strdup(path);
}

void debug_cache_free(DebugCache *cache)
{
    VEC_EACH (cached, &cache->objects)
        release(*cached);
    free(cache->objects.items);
    *cache = (DebugCache){0};
}
