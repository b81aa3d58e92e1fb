#include "history/cache.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/index.h"
#include "base/path.h"
#include "base/text.h"
#include "results/store.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#define ENTRY_PREFIX "base-"
#define CONDITIONS_FILE "conditions" /* in an entry */
#define HEX_DIGITS "0123456789abcdef"

enum { MAX_ENTRIES = 64, COMMIT_DIGITS = 40, HASH_DIGITS = 16 };

char *cache_default_folder(void)
{
    const char *const cache = getenv("XDG_CACHE_HOME"), *const home = getenv("HOME");
    if (cache && *cache == '/')
        return path_join(cache, "irgrind");
    return home && *home ? path_join(home, ".cache/irgrind") : NULL;
}

char *cache_entry(const char *cache, const char *commit, const StrVec *selection)
{
    uint64_t hash = 0;
    VEC_EACH (part, selection)
        hash = hash_mix(hash, hash_bytes(*part, strlen(*part)));
    return mem_printf("%s/" ENTRY_PREFIX "%.*s-%0*" PRIx64, cache, COMMIT_DIGITS, commit,
                      HASH_DIGITS, hash);
}

char *cache_history(const char *cache, const char *suite_path)
{
    char *const real = realpath(suite_path, NULL);
    const char *const path = real ? real : suite_path;
    char *const folder =
        mem_printf("%s/history-%0*" PRIx64, cache, HASH_DIGITS, hash_bytes(path, strlen(path)));
    free(real);
    return folder;
}

int cache_lock(const char *cache)
{
    Error ignored;
    file_make_folders(cache, &ignored);
    const int lock = open(cache, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    return lock;
}

bool cache_has_sibling(const char *entry)
{
    char *const cache = path_parent(entry);
    StrVec names = {0};
    Error absent;
    file_list(cache, &names, &absent);
    bool found = false;
    VEC_EACH (name, &names)
        found |= strncmp(*name, basename(entry), strlen(ENTRY_PREFIX) + COMMIT_DIGITS) == 0;
    strvec_free(&names);
    free(cache);
    return found;
}

bool cache_get_conditions(const char *entry, Bytes *conditions)
{
    char *const path = path_join(entry, CONDITIONS_FILE);
    const bool is_whole = digest_load(path, conditions);
    free(path);
    return is_whole;
}

bool cache_get(const char *entry, const char *to, Results *results)
{
    Error absent;
    if (!store_copy(entry, to, &absent) || !results_load(results, to, &absent))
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
        char *path = path_join(cache, *name);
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

/* Without its conditions an entry is not used, so they go first and come back last. */
bool cache_put(const char *entry, const Bytes *conditions, const char *from, Error *error)
{
    char *const cache = path_parent(entry), *const file = path_join(entry, CONDITIONS_FILE);
    const bool ok = file_remove_tree(file, error) && store_copy(from, entry, error) &&
                    digest_save(file, conditions, error) && drop_oldest(cache, error);
    free(file);
    free(cache);
    return ok;
}
