/* Finds the results.json files that a path stands for, and joins shards. */
#include "results/results.h"

#include "base/file.h"
#include "base/path.h"
#include "results/function_costs.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_SIZE = 256 << 20 };

typedef struct {
    Results *results;
    const char *first; /* the path of the first shard, with which all must agree */
    Interner skipped;  /* by any shard */
    bool seen[RESULTS_MAX_SHARDS + 1];
} Join;

/* The results that are there are whole, but of an earlier run. */
static bool check_finished(const char *folder, Error *error)
{
    return !file_is_in(folder, UNFINISHED_FILE) ||
           error_set(error,
                     "the latest run into %s failed, was killed or is still under way; run it "
                     "again, or remove " UNFINISHED_FILE " there to use an earlier run's results",
                     folder);
}

static bool load_file(Results *results, const char *path, Error *error)
{
    size_t size;
    char *const folder = path_parent(path);
    const bool is_current =
        strcmp(basename(path), RESULTS_FILE) != 0 || check_finished(folder, error);
    char *const text = is_current ? file_read(path, MAX_SIZE, &size, error) : NULL;
    const bool ok = text && results_parse(results, path, text, size, error);
    free(text);
    free(folder);
    return ok;
}

/* One thing in which the shard at `path` must agree with the first. NULL stands for none. */
static bool check_same(const Join *join, const char *what, const char *first, const char *other,
                       const char *path, Error *error)
{
    first = first ? first : "none";
    other = other ? other : "none";
    return strcmp(first, other) == 0 ||
           error_set(error,
                     "the shards differ in %s: '%s' in %s, '%s' in %s; run all of them again", what,
                     first, join->first, other, path);
}

static bool check_shard(Join *join, const Results *shard, const char *path, Error *error)
{
    const Results *const all = join->results;
    if (shard->shards != all->shards)
        return error_set(error, "%s and %s are not shards of one run: --shard split them unequally",
                         join->first, path);
    if (shard->shards && join->seen[shard->shard])
        return error_set(error, "%s is a second shard %u/%u", path, shard->shard, shard->shards);
    join->seen[shard->shard] = true;
    for (FingerprintField field = 0; field < FINGERPRINT_FIELDS; field++)
        if (fingerprints_differ_in(field, &all->fingerprint, &shard->fingerprint) &&
            !check_same(join, fingerprint_key(field), all->fingerprint.fields[field],
                        shard->fingerprint.fields[field], path, error))
            return false;
    /* Folders that --shard did not make may each hold a suite of their own. */
    return check_same(join, "commit", all->run.commit, shard->run.commit, path, error) &&
           check_same(join, "uncommitted changes", all->run.changes, shard->run.changes, path,
                      error) &&
           (!shard->shards ||
            check_same(join, "suite", all->run.suite, shard->run.suite, path, error));
}

static void start_join(Join *join, const Results *first, const char *path)
{
    Results *const all = join->results;
    join->first = path;
    all->shards = first->shards;
    all->run = (Provenance){.commit = mem_strdup_optional(first->run.commit),
                            .modified = first->run.modified,
                            .changes = mem_strdup_optional(first->run.changes),
                            .suite = mem_strdup_optional(first->run.suite)};
    for (size_t i = 0; i < FINGERPRINT_FIELDS; i++)
        all->fingerprint.fields[i] = mem_strdup(first->fingerprint.fields[i]);
}

static bool add_shard(Join *join, const char *path, Error *error)
{
    Results *const all = join->results;
    Results shard;
    if (!load_file(&shard, path, error))
        return false;
    if (!join->first)
        start_join(join, &shard, path);
    VEC_EACH (name, &shard.run.skipped)
        if (intern_number(&join->skipped, *name) == all->run.skipped.count)
            strvec_add(&all->run.skipped, "%s", *name);
    all->run.stale = all->run.stale ? all->run.stale : mem_strdup_optional(shard.run.stale);
    strvec_extend(&all->run.self_skipped, &shard.run.self_skipped);
    const bool ok = check_shard(join, &shard, path, error) &&
                    (results_move(&shard, all, error) || error_prefix(error, "%s", path));
    results_free(&shard);
    return ok;
}

static bool check_complete(const Join *join, const char *folder, Error *error)
{
    const Results *const all = join->results;
    StrVec missing = {0};
    for (unsigned shard = 1; shard <= all->shards; shard++)
        if (!join->seen[shard])
            strvec_add(&missing, "%u/%u", shard, all->shards);
    if (missing.count) {
        char *const list = strvec_join_and_free(&missing, ", ");
        error_set(error, "%s lacks shard %s", folder, list);
        free(list);
        return false;
    }
    const char *const twice = results_repeated_name(all);
    return !twice || error_set(error, "two folders in %s have the benchmark '%s'", folder, twice);
}

/* Appends the results.json of each folder in `folder` that has one, or was meant to. */
static bool list_inner_files(const char *folder, StrVec *paths, Error *error)
{
    StrVec names = {0};
    const bool ok = file_list(folder, &names, error);
    VEC_EACH (name, &names) {
        char *const inner = path_join(folder, *name);
        if (**name != '.' &&
            (file_is_in(inner, RESULTS_FILE) || file_is_in(inner, UNFINISHED_FILE)))
            strvec_add(paths, "%s/" RESULTS_FILE, inner);
        free(inner);
    }
    strvec_free(&names);
    return ok;
}

static bool load_shards(Results *results, const char *folder, Error *error)
{
    StrVec paths = {0};
    bool ok = list_inner_files(folder, &paths, error);
    if (ok && !paths.count)
        ok = error_set(error,
                       "there is no " RESULTS_FILE
                       " in %s or the folders in it; `irgrind bench -o DIR` writes one",
                       folder);
    if (ok && file_is_in(folder, "base") && file_is_in(folder, "candidate"))
        ok = error_set(error, "%s holds both sides; name its folders `base` and `candidate`",
                       folder);
    Join join = {.results = results};
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = add_shard(&join, paths.items[i], error);
    ok = ok && check_complete(&join, folder, error);
    results->shards = 0;
    if (!ok)
        results_free(results);
    interner_free(&join.skipped);
    strvec_free(&paths);
    return ok;
}

/* Either the file or the shards are left from an earlier run, and could pass for this one. */
static bool check_no_shards(const char *folder, const char *file, Error *error)
{
    StrVec paths = {0};
    Error ignored;
    list_inner_files(folder, &paths, &ignored);
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++) {
        Results inner = {0};
        if (load_file(&inner, paths.items[i], &ignored) && inner.shards)
            ok = error_set(error,
                           "there are both %s and the shard %s; remove the one that is out of "
                           "date, or name the file",
                           file, paths.items[i]);
        results_free(&inner);
    }
    strvec_free(&paths);
    return ok;
}

bool results_load(Results *results, const char *path, Error *error)
{
    *results = (Results){0};
    if (!file_is_folder(path))
        return load_file(results, path, error);
    if (!check_finished(path, error))
        return false;
    char *const file = path_join(path, RESULTS_FILE);
    const bool ok = access(file, F_OK) == 0
                        ? check_no_shards(path, file, error) && load_file(results, file, error)
                        : load_shards(results, path, error);
    free(file);
    return ok;
}
