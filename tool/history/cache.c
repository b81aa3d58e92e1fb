#include "history/cache.h"

#include "base/file.h"
#include "base/index.h"
#include "results/store.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define ENTRY_PREFIX "base-"
#define HEX_DIGITS "0123456789abcdef"

enum { MAX_ENTRIES = 64, COMMIT_DIGITS = 40, HASH_DIGITS = 16 };

char *cache_default_folder(void)
{
    const char *const cache = getenv("XDG_CACHE_HOME"), *const home = getenv("HOME");
    if (cache && *cache == '/')
        return file_join(cache, "irgrind");
    return home && *home ? file_join(home, ".cache/irgrind") : NULL;
}

char *cache_entry(const char *cache, const char *commit, const StrVec *conditions)
{
    uint64_t hash = 0;
    VEC_EACH (condition, conditions)
        hash = hash_mix(hash, hash_bytes(*condition, strlen(*condition)));
    return mem_printf("%s/" ENTRY_PREFIX "%.*s-%0*" PRIx64, cache, COMMIT_DIGITS, commit,
                      HASH_DIGITS, hash);
}

bool cache_get(const char *entry, Results *results)
{
    Error absent;
    if (!results_load(results, entry, &absent))
        return false;
    utimensat(AT_FDCWD, entry, NULL, 0);
    return true;
}

/* The cache may be a folder of the user's, with other things in it. */
static bool is_entry(const char *name)
{
    const size_t prefix = strlen(ENTRY_PREFIX), rest = COMMIT_DIGITS + 1 + HASH_DIGITS;
    return strncmp(name, ENTRY_PREFIX, prefix) == 0 && strlen(name + prefix) == rest &&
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

bool cache_put(const char *entry, Results *results, Error *error)
{
    char *const cache = file_parent(entry);
    const bool ok = store_copy(results, entry, error) && drop_oldest(cache, error);
    free(cache);
    return ok;
}
