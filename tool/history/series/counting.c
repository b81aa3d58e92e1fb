#include "history/series/counting.h"

#include "base/digest.h"
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "bench/definition.h"
#include "os/file_state.h"

enum { FIRST_COMMITS = 20 };

/* The range. */

static bool list_between(const Checkout *checkout, const char *range, Commits *commits,
                         Error *error)
{
    const char *const dots = strstr(range, "..");
    if (dots == range || (dots[2] == '.' && dots[3]))
        return error_set(error, "a range is A..B, A.., A... or B, not '%s'", range);
    const bool is_fork = dots[2] == '.';
    char *const start = mem_strndup(range, is_fork ? strlen(range) : (size_t)(dots - range));
    char *const first = git_resolve(checkout, start, error);
    char *const tip =
        first ? git_resolve(checkout, is_fork || !dots[2] ? "HEAD" : dots + 2, error) : NULL;
    const bool ok = tip && git_log_from(checkout, first, tip, commits, error);
    free(tip);
    free(first);
    free(start);
    return ok;
}

static bool list_up_to(const Checkout *checkout, const char *ref, Commits *commits, Error *error)
{
    char *const tip = git_resolve(checkout, ref, error);
    const bool ok = tip && git_log(checkout, NULL, tip, MAX_COMMITS, commits, error);
    free(tip);
    return ok;
}

bool range_list(const Checkout *checkout, const char *range, size_t last, const char *store,
                Commits *commits, Error *error)
{
    if (!(range && strstr(range, "..")
              ? list_between(checkout, range, commits, error)
              : list_up_to(checkout, range ? range : "HEAD", commits, error)))
        return false;
    for (size_t i = 0; !range && !last && i < commits->count; i++)
        if (commit_store_has(store, commits->items[i].id))
            last = commits->count - i;
    if (!range && !last)
        last = FIRST_COMMITS;
    if (last && last < commits->count)
        commits_drop(commits, commits->count - last);
    return true;
}

void range_shard(Commits *commits, unsigned shard, unsigned shards)
{
    const size_t start = commits->count * (shard - 1) / shards,
                 end = commits->count * shard / shards;
    while (commits->count > end)
        free(commits->items[--commits->count].id);
    commits_drop(commits, start);
}

/* The key. */

static void add_file(StrVec *parts, const char *name, const char *path)
{
    char *const state = file_state(path, USE_READ);
    strvec_add(parts, "%s %s", name, state);
    free(state);
}

/* The suite file's limits and comments do not count, so it is left out. Its `build` does. */
static char *digest_overlay(const Workspace *workspace, Error *error)
{
    const Checkout *const checkout = &workspace->checkout;
    StrVec names = {0}, parts = {0};
    bool ok = true;
    VEC_EACH (path, &workspace->overlay) {
        const GitCommand list = {
            checkout->top, .words = GIT_WORDS("--literal-pathspecs", "ls-files", "-z", "--cached",
                                              "--others", "--exclude-standard", "--", *path)};
        ok = ok && git_list(checkout, list, &names, error);
    }
    VEC_SORT(&names, compare_strings);
    VEC_EACH (name, &names) {
        char *const path = path_join(checkout->top, *name);
        if (strcmp(path, workspace->suite_path) == 0)
            strvec_add(&parts, "%s", workspace->suite.build ? workspace->suite.build : "");
        else if (!path_within_any(&checkout->excluded, path))
            add_file(&parts, *name, path);
        free(path);
    }
    strvec_free(&names);
    char *const digest = digest_words_and_free(&parts, "\n");
    if (!ok)
        free(digest);
    return ok ? digest : NULL;
}

/* A standard input that git does not track is made by a build or a setup, which are in the key. */
static char *digest_suite(const Workspace *workspace, const char *overlay)
{
    const Suite *const suite = &workspace->suite;
    const RunOptions *const run = &workspace->options->run;
    char *const definitions = definition_digest(suite);
    StrVec parts = {0}, tracked = {0};
    strvec_add(&parts, "%s %s %s", definitions, overlay, suite->build ? suite->build : "");
    Error ignored;
    git_list_tracked(&workspace->checkout, workspace->checkout.top, &tracked, &ignored);
    VEC_SORT(&tracked, compare_strings);
    VEC_EACH (benchmark, &suite->benchmarks) {
        strvec_add(&parts, "%u %x", run->seeds ? run->seeds : benchmark->seeds,
                   benchmark->levers & ~run->levers_off);
        strvec_add(&parts, "%d%d%d", benchmark->lacks_steady, benchmark->simulates_caches,
                   benchmark->simulates_branches);
        strvec_extend(&parts, &benchmark->limited); /* more is recorded of those functions */
        char *const input = suite_input(suite, benchmark);
        char *const real = input ? realpath(input, NULL) : NULL;
        if (real && strvec_contains_sorted(&tracked, real))
            add_file(&parts, "stdin", real);
        free(real);
        free(input);
    }
    strvec_free(&tracked);
    free(definitions);
    return digest_words_and_free(&parts, "\n");
}

/* Counting. */

static bool is_current(const StoredCounts *counts, const StoreKey *key, bool retries)
{
    return strcmp(counts->suite, key->suite) == 0 &&
           (!*counts->filter || strcmp(counts->filter, key->filter) == 0) &&
           !(retries && (counts->error || json_object_size(counts->failures)));
}

typedef VEC(const Commit *) Pending;

static bool find_pending(const Commits *commits, const char *store, const StoreKey *key,
                         bool retries, Pending *pending, Error *error)
{
    VEC_EACH (commit, commits) {
        StoredCounts counts = {0};
        if (commit_store_has(store, commit->id) &&
            !commit_store_get(store, commit->id, &counts, error))
            return false;
        if (!counts.root || !is_current(&counts, key, retries))
            VEC_PUSH(pending, commit);
        stored_counts_free(&counts);
    }
    return true;
}

static bool count_pending(Workspace *workspace, const Pending *pending, const char *store,
                          const StoreKey *key, Error *error)
{
    Sequence sequence = {.workspace = workspace};
    bool ok = true;
    for (size_t i = 0; ok && i < pending->count; i++) {
        const Commit *const commit = pending->items[i];
        workspace_announce(workspace, "[%zu/%zu] " SHORT_ID " %s", i + 1, pending->count,
                           commit->id, commit->subject);
        Measured measured;
        ok = sequence_measure(&sequence, commit, &measured, error) &&
             commit_store_put(store, commit->id, key, &measured, error);
        measured_free(&measured);
    }
    sequence_free(&sequence);
    return ok;
}

bool counting_run(Workspace *workspace, const Commits *commits, const char *store, bool retries,
                  Error *error)
{
    StoreKey key = {.overlay = digest_overlay(workspace, error)};
    if (!key.overlay)
        return false;
    key.suite = digest_suite(workspace, key.overlay);
    key.filter = strvec_join(&workspace->options->run.filters, "\n");
    Pending pending = {0};
    bool ok = find_pending(commits, store, &key, retries, &pending, error);
    if (ok)
        workspace_announce(workspace, "%s of %s commits to count, into %s",
                           number_count(pending.count).text, number_count(commits->count).text,
                           store);
    ok = ok && count_pending(workspace, &pending, store, &key, error);
    free(pending.items);
    free(key.suite);
    free(key.filter);
    free(key.overlay);
    return ok;
}
