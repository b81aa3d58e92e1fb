/* Keeps objects' debug information open from one profile to the next. */
#ifndef IRGRIND_PROFILE_DWARF_DEBUG_CACHE_H
#define IRGRIND_PROFILE_DWARF_DEBUG_CACHE_H

#include "profile/dwarf/debug_object.h"
#include "profile/profile.h"

/* Zeroed, it is empty. */
typedef struct {
    VEC(struct CachedObject) objects; /* the most recently used last */
} DebugCache;

/* Says where a path that a program saw is for us, as a string to free(). Zeroed: where it was. */
typedef struct {
    char *(*apply)(const void *context, const char *path);
    const void *context;
} PathMap;

/* The objects of one profile. A cache serves one of these at a time. */
typedef struct {
    DebugCache *cache;
    PathMap map;
    struct ProfileObject *by_path; /* indexed by the interned number of the path */
    size_t path_count;
} DebugObjects;

/* Opens nothing yet. An object that the profile knows under two build ids is never opened, and one
 * without a build id only if `trust_paths`. Call debug_objects_end. */
DebugObjects debug_objects_begin(DebugCache *cache, const Profile *profile, PathMap map,
                                 bool trust_paths);

/* The debug information of the object at `path`, a string of that profile; or NULL. */
DebugObject *debug_objects_get(DebugObjects *objects, const char *path);

/* Ends the life of what debug_objects_get returned. */
void debug_objects_end(DebugObjects *objects);

/* Where `path` is for us, for free(). */
char *path_map_apply(PathMap map, const char *path);

/* Closes every object, and leaves the cache empty. */
void debug_cache_free(DebugCache *cache);

#endif
