#include "results/store.h"

#include "base/file.h"
#include "base/index.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define STAGING ".irgrind-running"
#define PROFILES "profiles"

/* Leaves room within NAME_MAX for a hash and a suffix. */
enum { MAX_STEM = 200 };

static bool is_ours(const char *name)
{
    const char *const suffix = strrchr(name, '.');
    return suffix && (strcmp(suffix, PROFILE_SUFFIX) == 0 || strcmp(suffix, OUTPUT_SUFFIX) == 0 ||
                      strcmp(suffix, ERRORS_SUFFIX) == 0);
}

/* With `-o .`, a folder called "profiles" may well be the user's. */
static bool check_replaceable(const char *folder, Error *error)
{
    char *const profiles = file_join(folder, PROFILES);
    StrVec names = {0};
    bool ok = access(profiles, F_OK) != 0 || file_list(profiles, &names, error);
    for (size_t i = 0; ok && i < names.count; i++)
        if (!is_ours(names.items[i]))
            ok = error_set(error,
                           "%s would be replaced, but its %s is not from an earlier run; move it, "
                           "or choose another folder",
                           profiles, names.items[i]);
    strvec_free(&names);
    free(profiles);
    return ok;
}

static bool lock(Store *store, Error *error)
{
    store->lock = open(store->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (store->lock < 0)
        return error_errno(error, "cannot open %s", store->folder);
    /* A file system without locks is no reason not to run. */
    if (flock(store->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return error_set(error, "another irgrind is writing to %s; give each run its own folder",
                         store->folder);
    return true;
}

/* A run that was killed leaves its staging folder to the next. */
static bool make_staging(Store *store, Error *error)
{
    char *const absolute = realpath(store->folder, NULL);
    if (!absolute) {
        error_errno(error, "cannot open %s", store->folder);
        return false;
    }
    store->staging = file_join(absolute, STAGING);
    free(absolute);
    char *const profiles = file_join(store->staging, PROFILES);
    const bool ok = file_remove_tree(store->staging, error) && file_make_folders(profiles, error);
    free(profiles);
    return ok;
}

bool store_open(Store *store, const char *folder, Error *error)
{
    *store = (Store){.folder = folder, .lock = -1};
    if (file_make_folders(folder, error) && lock(store, error) &&
        check_replaceable(folder, error) && make_staging(store, error))
        return true;
    store_close(store);
    return false;
}

char *store_path(const Store *store, const char *name, const char *suffix)
{
    char stem[MAX_STEM + 32];
    size_t length = 0;
    const unsigned char *at = (const unsigned char *)name;
    for (; *at && (length < MAX_STEM || (*at & 0xc0) == 0x80) && length < MAX_STEM + 4; at++) {
        const bool plain =
            isalnum(*at) || *at >= 0x80 || *at == '_' || (length && strchr("-.+,=@ ", *at));
        length += (size_t)sprintf(stem + length, plain ? "%c" : "%%%02X", *at);
    }
    stem[length] = '\0';
    if (*at)
        sprintf(stem + length, "~%016" PRIx64, hash_bytes(name, strlen(name)));
    return mem_printf("%s/" PROFILES "/%s%s", store->staging, stem, suffix);
}

static bool move(const Store *store, const char *from, const char *to)
{
    return renameat(store->lock, from, store->lock, to) == 0;
}

/* Everything is on the disk by now, so this cannot fail for lack of space. */
static bool swap_in(const Store *store, Error *error)
{
    const bool had_profiles = move(store, PROFILES, STAGING "/old");
    const bool has_profiles = move(store, STAGING "/" PROFILES, PROFILES);
    if (has_profiles && move(store, STAGING "/" RESULTS_FILE, RESULTS_FILE))
        return true;
    error_errno(error, "cannot replace the results in %s", store->folder);
    if (has_profiles)
        move(store, PROFILES, STAGING "/" PROFILES);
    if (had_profiles)
        move(store, STAGING "/old", PROFILES);
    return false;
}

bool store_commit(Store *store, Results *results, Error *error)
{
    if (!results_save(results, store->staging, error) || !swap_in(store, error))
        return false;
    VEC_EACH (result, &results->benchmarks) {
        char *const staged = result->profile;
        if (staged)
            result->profile = file_join(store->folder, staged + strlen(store->staging) + 1);
        free(staged);
    }
    return true;
}

static bool copy_files(const Store *store, const Result *result, Error *error)
{
    static const char *const suffixes[] = {PROFILE_SUFFIX, OUTPUT_SUFFIX, ERRORS_SUFFIX};
    const int stem = (int)strlen(result->profile) - (int)strlen(PROFILE_SUFFIX);
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(suffixes); i++) {
        char *const from = mem_printf("%.*s%s", stem, result->profile, suffixes[i]);
        char *const to = store_path(store, result->name, suffixes[i]);
        ok = access(from, F_OK) != 0 || file_copy(from, to, error);
        free(to);
        free(from);
    }
    return ok;
}

bool store_copy(Results *results, const char *folder, Error *error)
{
    Store store;
    if (!store_open(&store, folder, error))
        return false;
    char **const originals = mem_alloc(results->benchmarks.count, sizeof *originals);
    bool ok = true;
    for (size_t i = 0; i < results->benchmarks.count; i++) {
        Result *const result = &results->benchmarks.items[i];
        if (!result->profile)
            continue;
        ok = ok && copy_files(&store, result, error);
        originals[i] = result->profile;
        result->profile = store_path(&store, result->name, PROFILE_SUFFIX);
    }
    ok = ok && store_commit(&store, results, error);
    for (size_t i = 0; i < results->benchmarks.count; i++) {
        char **const profile = &results->benchmarks.items[i].profile;
        free(ok ? originals[i] : *profile);
        if (!ok)
            *profile = originals[i];
    }
    free(originals);
    store_close(&store);
    return ok;
}

void store_close(Store *store)
{
    Error ignored;
    if (store->staging)
        file_remove_tree(store->staging, &ignored);
    free(store->staging);
    if (store->lock >= 0)
        close(store->lock);
    *store = (Store){.lock = -1};
}
