#include "history/revision.h"

#include "base/file.h"
#include "history/base_suite.h"
#include "history/cache.h"
#include "history/installed_copies.h"

#include <sys/stat.h>
#include <unistd.h>

bool revision_prepare(Revision *revision, const Workspace *workspace, Error *error)
{
    revision->output = mem_printf("%s/results-%s", workspace->scratch,
                                  revision->commit ? revision->commit : "working");
    if (!tree_write(&revision->tree, workspace, revision->commit, error))
        return error_prefix(error, "%s", revision->title);
    char *const path =
        file_path_rebase(workspace->suite_path, workspace->checkout.top, revision->tree.folder);
    size_t size;
    char *const text = file_read(path, SIZE_MAX / 2, &size, error);
    const bool ok = text && suite_parse(&revision->suite, basename(path), text, size, error);
    revision->suite.folder = workspace_in_copy(workspace, workspace->suite.folder);
    free(text);
    free(path);
    if (!ok)
        error_append(error,
                     ". To give it the working tree's suite file, name that under `overlay`");
    return ok || error_prefix(error, "%s", revision->title);
}

void revision_free(Revision *revision)
{
    tree_free(&revision->tree);
    suite_free(&revision->suite);
    free(revision->output);
    results_free(&revision->results);
    review_free(&revision->review);
    free(revision->conditions.items);
}

/* Measuring. */

static bool build(Revision *revision, const Workspace *workspace, RunOptions run, Error *error)
{
    workspace_announce(workspace, "building %s", revision->title);
    char *const log = workspace->traces ? file_join(workspace->scratch, "build.audit") : NULL;
    run.substitution = log ? run.substitution : (Substitution){0};
    const bool built = runner_build(&revision->suite, &run, log, error);
    Audit audit =
        log ? audit_read(log, &(View){.substitution = run.substitution}, true) : (Audit){0};
    const Reviewer *const reviewer = run.reviewer;
    if (!built)
        reviewer->explain(reviewer->context, NULL, &audit, error);
    if (!built && revision->commit && !strstr(error->message, "`overlay`"))
        error_append(error, ". If it lacks files of today's benchmarks, name them under `overlay`");
    const bool ok = built && (reviewer->check(reviewer->context, NULL, &audit, false, error) ||
                              error_subject(error, "the build"));
    audit_free(&audit);
    free(log);
    return ok;
}

static bool build_and_count(Revision *revision, const Workspace *workspace, const GitHead *head,
                            Error *error)
{
    const Reviewer reviewer = review_as_reviewer(&revision->review);
    RunOptions run = workspace_run_options(workspace);
    run.output = revision->output;
    run.head = head;
    run.reviewer = &reviewer;
    if (!workspace->traces)
        revision->review.unseen = mem_strdup("its build cannot be traced");

    /* A commit may predate all that is selected. The working tree must build in any case. */
    const Selection selection = selection_of(&revision->suite, &run);
    const bool builds = revision->suite.build && (selection.count || !revision->commit);
    free(selection.items);
    if (!tree_install(&revision->tree, revision->review.working, workspace, error) ||
        (builds && !build(revision, workspace, run, error)))
        return false;
    workspace_announce(workspace, "counting %s", revision->title);
    return revision->commit
               ? base_suite_run(workspace, &revision->suite, &run, &revision->results, error)
               : runner_run(&revision->suite, &run, &revision->results, error);
}

/* sudo, a debugger and LeakSanitizer all fail under the tracer. */
static bool measure(Revision *revision, Workspace *workspace, const GitHead *head, Error *error)
{
    const Review fresh = revision->review;
    const bool ok = build_and_count(revision, workspace, head, error);
    if (!revision->review.hindered)
        return ok;
    workspace_announce(workspace, "that may have failed for being traced; trying again without");
    workspace->traces = false;
    results_free(&revision->results);
    review_free(&revision->review);
    revision->review = fresh;
    tree_free(&revision->tree);
    return tree_write(&revision->tree, workspace, revision->commit, error) &&
           build_and_count(revision, workspace, head, error);
}

/* A build may keep its products outside the tree. Those of a commit would look up to date to the
 * next build of the working tree, whose files are older. */
static void backdate_products(const Review *review, time_t since)
{
    static const struct timespec long_ago = {.tv_sec =
                                                 315619200}; /* 1980, the earliest that zip takes */
    VEC_EACH (file, &review->all.list) {
        struct stat status;
        Error ignored;
        if (file->use & USE_WRITE &&
            !file_path_within(review->workspace->workdir.folder, file->path) &&
            lstat(file->path, &status) == 0 && S_ISREG(status.st_mode) && status.st_mtime >= since)
            file_set_time(file->path, long_ago, &ignored);
    }
}

/* The cache. */

static char *entry_of(const Workspace *workspace, const char *commit)
{
    const RunOptions *const run = &workspace->options->run;
    StrVec selection = strvec_copy(&run->filters);
    strvec_add(&selection, "%s %u/%u",
               file_path_within(workspace->checkout.top, workspace->suite_path), run->shard,
               run->shards);
    char *const entry = cache_entry(workspace->options->cache, commit, &selection);
    strvec_free(&selection);
    return entry;
}

static void store(const Revision *revision, const char *commit, const Conditions *run)
{
    const Workspace *const workspace = revision->review.workspace;
    const char *const subject = revision->commit ? "the base" : revision->title;
    if (!workspace->options->cache || results_count_errors(&revision->results))
        return;
    if (revision->review.unseen) {
        workspace_announce(workspace, "%s was not cached: %s", subject, revision->review.unseen);
        return;
    }
    const Conditions conditions = conditions_of_side(run, &revision->review, commit);
    char *const entry = entry_of(workspace, commit);
    const int lock = cache_lock(workspace->options->cache);
    Error warning;
    if (!cache_put(entry, &conditions, revision->output, &warning))
        workspace_announce(workspace, "%s was not cached: %s", subject, warning.message);
    close(lock);
    free(entry);
    free(conditions.items);
}

/* Why the entry cannot be used, for free(); NULL once its results are the revision's. */
static char *load_entry(Revision *revision, const Workspace *workspace, const char *entry,
                        const Conditions *run)
{
    Conditions stored = {0};
    char *const reason =
        cache_get_conditions(entry, &stored)
            ? conditions_find_change(&stored, run, workspace, &revision->tree, revision->commit)
            : mem_strdup("it is damaged, or of another version of irgrind");
    free(stored.items);
    return reason || cache_get(entry, revision->output, &revision->results)
               ? reason
               : mem_strdup("it is damaged");
}

static bool load(Revision *revision, const Workspace *workspace, const Conditions *run)
{
    char *const entry = entry_of(workspace, revision->commit);
    const int lock = cache_lock(workspace->options->cache);
    const bool exists = file_exists(entry);
    char *const reason = exists ? load_entry(revision, workspace, entry, run)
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

/* Whether the working tree has no files besides those of its commit. */
static bool is_all_tracked(const Revision *revision, const Workspace *workspace)
{
    StrVec tracked = {0};
    Error unknown;
    bool all = git_list_tracked(&workspace->checkout, workspace->checkout.top, &tracked, &unknown);
    VEC_SORT(&tracked, compare_strings);
    VEC_EACH (file, &revision->tree.files) {
        char *const path = file_join(workspace->checkout.top, file->path);
        all = all && strvec_contains_sorted(&tracked, path);
        free(path);
    }
    strvec_free(&tracked);
    return all;
}

bool revision_measure_working_tree(Revision *revision, Workspace *workspace, const StrVec *changed,
                                   const char *base, Error *error)
{
    revision->review = (Review){workspace, &revision->tree, &revision->tree, .changed = changed};
    GitHead head = git_head(workspace->checkout.top);
    const bool ok = measure(revision, workspace, &head, error) &&
                    installed_copies_check_sources(&revision->review, &revision->results, error) &&
                    base_suite_keep_inputs(workspace, error);
    if (ok && workspace->options->cache) {
        revision->conditions = conditions_of_run(&revision->review, &revision->results);
        if (!head.modified && strcmp(head.commit, base) != 0 && is_all_tracked(revision, workspace))
            store(revision, head.commit, &revision->conditions);
    }
    git_head_free(&head);
    return ok || error_prefix(error, "%s", revision->title);
}

bool revision_measure_commit(Revision *revision, Workspace *workspace, const Revision *working,
                             Error *error)
{
    revision->review = (Review){workspace, &revision->tree, .working = &working->tree};
    if (workspace->options->cache && load(revision, workspace, &working->conditions))
        return true;
    const time_t start = time(NULL);
    const bool ok =
        measure(revision, workspace, &(GitHead){.commit = (char *)revision->commit}, error);
    backdate_products(&revision->review, start);
    if (ok)
        store(revision, revision->commit, &working->conditions);
    return ok || error_prefix(error, "%s", revision->title);
}
