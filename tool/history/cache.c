#include "history/cache.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/index.h"
#include "base/json.h"
#include "base/text.h"
#include "results/store.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define ENTRY_PREFIX "base-"
#define OBJECTS_FILE "objects.json" /* in an entry: paths and their digests */
#define HEX_DIGITS "0123456789abcdef"

enum { MAX_ENTRIES = 64, COMMIT_DIGITS = 40, HASH_DIGITS = 16 };

char *cache_default_folder(void)
{
    const char *const cache = getenv("XDG_CACHE_HOME"), *const home = getenv("HOME");
    if (cache && *cache == '/')
        return file_join(cache, "irgrind");
    return home && *home ? file_join(home, ".cache/irgrind") : NULL;
}

char *cache_entry(const char *cache, const char *commit, const StrVec *key, const StrVec *objects)
{
    uint64_t hash = 0;
    VEC_EACH (object, objects)
        hash += hash_bytes(*object, strlen(*object)); /* in any order */
    VEC_EACH (part, key)
        hash = hash_mix(hash, hash_bytes(*part, strlen(*part)));
    return mem_printf("%s/" ENTRY_PREFIX "%.*s-%0*" PRIx64, cache, COMMIT_DIGITS, commit,
                      HASH_DIGITS, hash);
}

/* Null if the file cannot be read. */
static json_t *digest_json(const char *path)
{
    char *const digest = digest_file(path);
    json_t *const value = digest ? json_string(digest) : json_null();
    free(digest);
    return value;
}

static bool objects_are_unchanged(const char *entry)
{
    char *const file = file_join(entry, OBJECTS_FILE);
    json_t *const stored = json_load_file(file, 0, NULL), *digest;
    bool same = json_is_object(stored);
    const char *path;
    json_object_foreach (stored, path, digest) {
        json_t *const current = same ? digest_json(path) : NULL;
        same = json_is_string(current) && json_equal(digest, current);
        json_decref(current);
    }
    json_decref(stored);
    free(file);
    return same;
}

bool cache_get(const char *entry, const char *to, Results *results)
{
    Error absent;
    if (!objects_are_unchanged(entry) || !store_copy(entry, to, &absent) ||
        !results_load(results, to, &absent))
        return false;
    utimensat(AT_FDCWD, entry, NULL, 0);
    return true;
}

/* The cache may be a folder of the user's, with other things in it. */
static bool is_entry(const char *name)
{
    const size_t prefix = strlen(ENTRY_PREFIX), rest = COMMIT_DIGITS + 1 + HASH_DIGITS;
    return starts_with(name, ENTRY_PREFIX) && strlen(name + prefix) == rest &&
           strspn(name + prefix, HEX_DIGITS "-") == rest;
}

/* Each store drops at most one, which keeps the number level. */
static bool drop_oldest(const char *cache, Error *error)
{
    StrVec names = {0};
    bool ok = file_list(cache, &names, error);
    char *oldest = NULL;
    time_t oldest_time = 0;
    size_t count = 0;
    VEC_EACH (name, &names) {
        char *path = file_join(cache, *name);
        struct stat status;
        if (is_entry(*name) && lstat(path, &status) == 0 &&
            (count++ == 0 || status.st_mtime < oldest_time)) {
            free(oldest);
            oldest = mem_strdup(path);
            oldest_time = status.st_mtime;
        }
        free(path);
    }
    ok = ok && (count <= MAX_ENTRIES || file_remove_tree(oldest, error));
    free(oldest);
    strvec_free(&names);
    return ok;
}

static bool write_objects(const char *file, const StrVec *objects, Error *error)
{

    json_t *const digests = json_object();
    VEC_EACH (object, objects)
        json_object_set_new(digests, *object, digest_json(*object));
    return json_save_and_free(digests, file, error);
}

/* Without its list of objects an entry is not used, so that goes first and comes back last. */
bool cache_put(const char *entry, const StrVec *objects, const char *from, Error *error)
{
    char *const cache = file_parent(entry), *const file = file_join(entry, OBJECTS_FILE);
    const bool ok = file_remove_tree(file, error) && store_copy(from, entry, error) &&
                    write_objects(file, objects, error) && drop_oldest(cache, error);
    free(file);
    free(cache);
    return ok;
}
