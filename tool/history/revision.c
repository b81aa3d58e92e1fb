#include "history/revision.h"

#include "base/file.h"
#include "base/path.h"
#include "history/base_suite.h"
#include "history/go_cache.h"
#include "history/incremental.h"
#include "history/installed_copies.h"
#include "history/products.h"

static void take_benchmarks(Suite *suite, const Suite *from)
{
    VEC_EACH (own, &suite->benchmarks)
        benchmark_free(own);
    suite->benchmarks.count = 0;
    VEC_EACH (benchmark, &from->benchmarks)
        VEC_PUSH(&suite->benchmarks, benchmark_copy(benchmark));
}

bool revision_prepare(Revision *revision, const Workspace *workspace, Error *error)
{
    revision->output = mem_printf("%s/results-%s", workspace->scratch,
                                  revision->commit ? revision->commit : "working");
    if (!tree_write(&revision->tree, workspace, revision->commit, error))
        return error_prefix(error, "%s", revision->title);
    char *const path =
        path_rebase(workspace->suite_path, workspace->checkout.top, revision->tree.folder);
    size_t size;
    char *const text = file_read(path, SIZE_MAX / 2, &size, error);
    const bool ok = text && suite_parse(&revision->suite, basename(path), text, size, error);
    revision->suite.folder = workspace_in_copy(workspace, workspace->suite.folder);
    free(text);
    free(path);
    if (ok && revision->stands_alone)
        take_benchmarks(&revision->suite, &workspace->suite);
    if (!ok)
        error_append(error,
                     ". To give it the working tree's suite file, name that under `overlay`");
    return ok || error_prefix(error, "%s", revision->title);
}

bool revision_builds_differ(const Revision *one, const Revision *other)
{
    const char *const a = one->suite.build, *const b = other->suite.build;
    return a && b ? strcmp(a, b) != 0 : a != b;
}

void revision_free(Revision *revision)
{
    tree_free(&revision->tree);
    suite_free(&revision->suite);
    free(revision->output);
    results_free(&revision->results);
    review_free(&revision->review);
}

static bool build(Revision *revision, const Workspace *workspace, RunOptions run, Error *error)
{
    workspace_announce(workspace, "building %s", revision->title);
    char *const log = workspace->traces ? path_join(workspace->scratch, "build.audit") : NULL;
    run.substitution = log ? run.substitution : (Substitution){0};
    const bool built = incremental_build(workspace, &revision->suite, &run, log, error);
    Audit audit =
        log ? audit_read(log, &(View){.substitution = run.substitution}, true) : (Audit){0};
    const Reviewer *const reviewer = run.reviewer;
    reviewer->take_in(reviewer->context, NULL, &audit, COMMAND_HELPS);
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

/* Why its build may have taken products for up to date that are not; or NULL. */
static const char *need_for_renewal(const Revision *revision, const Workspace *workspace)
{
    if (workspace->renews)
        return NULL;
    if (revision->review.untraced)
        return revision->review.unseen;
    return products_find_old_object(&revision->review)
               ? "the build has changed, but kept object files outside the tree"
               : NULL;
}

static bool build_and_count(Revision *revision, const Workspace *workspace, const GitHead *head,
                            const StrVec *environment, Error *error)
{
    const Reviewer reviewer = review_as_reviewer(&revision->review);
    RunOptions run = workspace_run_options(workspace);
    run.output = revision->output;
    run.head = head;
    run.envp = (const char *const *)environment->items;
    run.reviewer = &reviewer;
    if ((revision->review.untraced = !workspace->traces))
        revision->review.unseen = mem_strdup("its build cannot be traced");

    /* A commit may predate all that is selected. The working tree must build in any case. */
    const Selection selection = selection_of(&revision->suite, &run);
    const bool builds = revision->suite.build && (selection.count || !revision->commit);
    free(selection.items);
    const Tree none = {0};
    const bool is_alone = revision->stands_alone;
    if (!tree_install(&revision->tree, is_alone ? &none : revision->review.other,
                      is_alone ? &none : revision->review.working, workspace, error) ||
        (builds && !build(revision, workspace, run, error)))
        return false;
    if (need_for_renewal(revision, workspace))
        return error_set(error, "%s", need_for_renewal(revision, workspace));
    workspace_announce(workspace, "counting %s", revision->title);
    if (is_alone)
        return base_suite_run_alike(workspace, &revision->suite, &run, &revision->results, error);
    return revision->commit
               ? base_suite_run(workspace, &revision->suite, &run, &revision->results, error)
               : runner_run(&revision->suite, &run, &revision->results, error);
}

static bool measure_once(Revision *revision, const Workspace *workspace, const Revision *other,
                         const StrVec *changed, struct timespec start, Error *error)
{
    results_free(&revision->results);
    review_free(&revision->review);
    revision->review =
        (Review){workspace, &revision->tree, &other->tree,
                 revision->commit ? &other->tree : &revision->tree, .changed = changed};
    if (!file_exists(revision->tree.folder)) { /* an earlier attempt has used it */
        tree_free(&revision->tree);
        if (!tree_write(&revision->tree, workspace, revision->commit, error))
            return false;
    }
    GitHead head = {.commit = mem_strdup_optional(revision->commit)};
    if (!revision->commit)
        head = git_head(workspace->checkout.top);
    StrVec environment = strvec_copy(&workspace->environment);
    const bool ok = go_cache_separate(&revision->tree, workspace, &environment, error) &&
                    build_and_count(revision, workspace, &head, &environment, error) &&
                    (revision->commit || products_check_state(&revision->review, error)) &&
                    installed_copies_check_sources(&revision->review, &revision->results, error) &&
                    (revision->commit || base_suite_keep_inputs(workspace, error));
    if (revision->review.untraced)
        products_infer(&revision->review, start);
    products_expire(&revision->review, start.tv_sec);
    products_warn_of_packages(&revision->review, revision->title);
    strvec_free(&environment);
    git_head_free(&head);
    return ok;
}

bool revision_measure(Revision *revision, Workspace *workspace, const Revision *other,
                      const StrVec *changed, Error *error)
{
    const struct timespec start = file_time_now();
    bool ok = measure_once(revision, workspace, other, changed, start, error);
    const char *const need = need_for_renewal(revision, workspace);
    if (need && !revision->review.hindered) {
        workspace_announce(
            workspace, "%s; trying again with every file new, lest an old product be used", need);
        workspace->renews = true;
        ok = measure_once(revision, workspace, other, changed, start, error);
    }
    /* sudo, a debugger and LeakSanitizer all fail under the tracer. */
    if (revision->review.hindered) {
        workspace_announce(workspace,
                           "that may have failed for being traced; trying again without");
        workspace->traces = false;
        workspace->renews = true;
        ok = measure_once(revision, workspace, other, changed, start, error);
    }
    return ok || error_prefix(error, "%s", revision->title);
}
