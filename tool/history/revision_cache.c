#include "history/revision_cache.h"

#include "base/file.h"
#include "base/path.h"
#include "history/cache.h"
#include "history/products.h"

#include <unistd.h>

static char *entry_of(const Workspace *workspace, const char *commit)
{
    const RunOptions *const run = &workspace->options->run;
    StrVec selection = strvec_copy(&run->filters);
    strvec_add(&selection, "%s %u/%u", path_within(workspace->checkout.top, workspace->suite_path),
               run->shard, run->shards);
    char *const entry = cache_entry(workspace->options->cache, commit, &selection);
    strvec_free(&selection);
    return entry;
}

/* Why the side's counts may not hold another time, whatever its conditions; for free(). Or NULL. */
static char *find_obstacle(const Review *side)
{
    StrVec left = products_left_by_benchmarks(side);
    const char *const state = products_find_inherited(side, &left);
    const char *const unmade = products_find_unmade(side);
    char *const obstacle = state    ? mem_printf("its benchmarks keep state in %s", state)
                           : unmade ? mem_printf("it ran %s as an earlier build left it", unmade)
                                    : mem_strdup_optional(side->unseen);
    strvec_free(&left);
    return obstacle;
}

void revision_cache_store(const Revision *revision, const Conditions *run)
{
    const Workspace *const workspace = revision->review.workspace;
    const Provenance *const head = &revision->results.run;
    const char *const subject = revision->commit ? "the base" : revision->title;
    if (!workspace->options->cache || head->modified || results_count_errors(&revision->results) ||
        revision->tree.untracked.count)
        return;
    char *const obstacle = find_obstacle(&revision->review);
    if (obstacle) {
        workspace_announce(workspace, "%s was not cached: %s", subject, obstacle);
        free(obstacle);
        return;
    }
    const Conditions conditions = conditions_of_side(run, &revision->review, head->commit);
    char *const entry = entry_of(workspace, head->commit);
    const int lock = cache_lock(workspace->options->cache);
    Error warning;
    if (!cache_put(entry, &conditions, revision->output, &warning))
        workspace_announce(workspace, "%s was not cached: %s", subject, warning.message);
    close(lock);
    free(entry);
    free(conditions.items);
}

/* Why the entry cannot be used, for free(); NULL once its results are the revision's. */
static char *load_entry(Revision *revision, const Review *candidate, const char *entry,
                        const Conditions *run)
{
    Conditions stored = {0};
    char *const reason =
        cache_get_conditions(entry, &stored)
            ? conditions_find_change(&stored, run, candidate, &revision->tree, revision->commit)
            : mem_strdup("it is damaged, or of another version of irgrind");
    free(stored.items);
    return reason || cache_get(entry, revision->output, &revision->results)
               ? reason
               : mem_strdup("it is damaged");
}

bool revision_cache_load(Revision *revision, const Revision *candidate, const Conditions *run)
{
    const Workspace *const workspace = candidate->review.workspace;
    if (!workspace->options->cache)
        return false;
    char *const entry = entry_of(workspace, revision->commit);
    const int lock = cache_lock(workspace->options->cache);
    const bool exists = file_exists(entry);
    char *const reason = exists ? load_entry(revision, &candidate->review, entry, run)
                         : cache_has_sibling(entry)
                             ? mem_strdup("it is of another suite file, --filter or --shard")
                             : NULL;
    close(lock);
    const bool loaded = exists && !reason;
    if (loaded)
        workspace_announce(workspace, "using the cached counts of %s", revision->title);
    else if (reason)
        workspace_announce(workspace, "the cached base was not used: %s", reason);
    free(reason);
    free(entry);
    return loaded;
}
