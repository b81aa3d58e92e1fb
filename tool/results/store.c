#include "results/store.h"

#include "base/file.h"
#include "base/index.h"
#include "base/path.h"
#include "base/text.h"
#include "profile/sources.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAGING ".irgrind-running"

/* Leaves room within NAME_MAX for a hash and a suffix. */
enum { MAX_STEM = 200 };

static bool is_ours(const char *name)
{
    return ends_with(name, PROFILE_SUFFIX) || ends_with(name, OUTPUT_SUFFIX) ||
           ends_with(name, ERRORS_SUFFIX) || ends_with(name, SOURCE_SUFFIX);
}

/* With `-o .`, a folder called "profiles" may well be the user's. */
static bool check_replaceable(const char *folder, Error *error)
{
    char *const profiles = path_join(folder, PROFILES_FOLDER);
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

/* The mark is empty, so that a full disk has room for it. */
bool store_invalidate(const char *folder, Error *error)
{
    char *const path = path_join(folder, UNFINISHED_FILE);
    const bool ok = mknod(path, S_IFREG | 0666, 0) == 0 || errno == EEXIST || errno == ENOENT ||
                    errno == ENOTDIR || error_errno(error, "cannot write in %s", folder);
    free(path);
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
    store->staging = path_join(absolute, STAGING);
    free(absolute);
    char *const profiles = path_join(store->staging, PROFILES_FOLDER);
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
    return mem_printf("%s/" PROFILES_FOLDER "/%s%s", store->staging, stem, suffix);
}

char *store_errors_path(const Result *result)
{
    const char *const suffix = result->profile ? strrchr(result->profile, '.') : NULL;
    return suffix && strcmp(suffix, PROFILE_SUFFIX) == 0
               ? mem_printf("%.*s" ERRORS_SUFFIX, (int)(suffix - result->profile), result->profile)
               : NULL;
}

static bool move(const Store *store, const char *from, const char *to)
{
    return renameat(store->lock, from, store->lock, to) == 0;
}

/* Everything is on the disk by now, so this cannot fail for lack of space. */
static bool swap_in(const Store *store, Error *error)
{
    const bool had_profiles = move(store, PROFILES_FOLDER, STAGING "/old");
    const bool has_profiles = move(store, STAGING "/" PROFILES_FOLDER, PROFILES_FOLDER);
    if (has_profiles && move(store, STAGING "/" RESULTS_FILE, RESULTS_FILE)) {
        unlinkat(store->lock, UNFINISHED_FILE, 0);
        return true;
    }
    error_errno(error, "cannot replace the results in %s", store->folder);
    if (has_profiles)
        move(store, PROFILES_FOLDER, STAGING "/" PROFILES_FOLDER);
    if (had_profiles)
        move(store, STAGING "/old", PROFILES_FOLDER);
    return false;
}

bool store_commit(Store *store, Results *results, Error *error)
{
    if (!results_save(results, store->staging, error) || !swap_in(store, error))
        return false;
    VEC_EACH (result, &results->benchmarks) {
        char *const staged = result->profile;
        if (staged)
            result->profile = path_join(store->folder, staged + strlen(store->staging) + 1);
        free(staged);
    }
    return true;
}

static bool copy_file(const char *from, const Store *to, const char *name, Error *error)
{
    char *const source = path_join(from, name), *const target = path_join(to->staging, name);
    const bool ok = file_copy(source, target, error);
    free(target);
    free(source);
    return ok;
}

bool store_copy(const char *from, const char *to, Error *error)
{
    Store store;
    if (!store_open(&store, to, error))
        return false;
    char *const profiles = path_join(from, PROFILES_FOLDER);
    StrVec names = {0};
    bool ok = copy_file(from, &store, RESULTS_FILE, error) && file_list(profiles, &names, error);
    VEC_EACH (name, &names) {
        char *const path = path_join(PROFILES_FOLDER, *name);
        ok = ok && copy_file(from, &store, path, error);
        free(path);
    }
    ok = ok && swap_in(&store, error);
    strvec_free(&names);
    free(profiles);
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
