#include "history/revision.h"

#include "base/file.h"
#include "history/cache.h"
#include "history/cache_key.h"
#include "results/function_costs.h"
#include "suite/yaml_file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void exclude(Checkout *checkout, const char *folder)
{
    char *const absolute = folder ? realpath(folder, NULL) : NULL;
    if (absolute && !file_path_within(absolute, checkout->top))
        strvec_add(&checkout->excluded, "%s", absolute);
    free(absolute);
}

bool workspace_open(Workspace *workspace, const WorkspaceOptions *options, Error *error)
{
    *workspace = (Workspace){.options = options};
    Checkout *const checkout = &workspace->checkout;
    const char *const path = options->suite_path;
    if (!suite_load(&workspace->suite, path, error) ||
        !selection_check(&workspace->suite, &options->run, error) ||
        !(workspace->suite_text =
              file_read(path, YAML_FILE_MAX_SIZE, &workspace->suite_size, error)))
        return false;
    if (!workspace->suite_size)
        return error_set(error, "--against needs the suite in a file of the checkout, not a pipe");
    if (!workdir_open(&workspace->workdir, error) ||
        !git_open(checkout, workspace->suite.folder, workspace->workdir.folder,
                  options->run.interrupt, error))
        return false;
    const char *const subfolder = file_path_within(checkout->top, workspace->suite.folder);
    if (!subfolder)
        return error_set(error, "%s is outside its checkout, %s", path, checkout->top);
    workspace->tree = file_join(workspace->workdir.folder, "tree");
    workspace->suite_folder = mem_printf("%s%s", workspace->tree, subfolder);
    workspace->suite_path = file_join(workspace->suite_folder, basename(path));
    exclude(checkout, workspace->workdir.folder);
    exclude(checkout, options->cache);
    VEC_EACH (folder, &options->outputs)
        exclude(checkout, *folder);
    return true;
}

void workspace_close(Workspace *workspace)
{
    git_close(&workspace->checkout);
    workdir_close(&workspace->workdir);
    suite_free(&workspace->suite);
    free(workspace->suite_text);
    free(workspace->tree);
    free(workspace->suite_folder);
    free(workspace->suite_path);
    strvec_free(&workspace->cache_key);
    strvec_free(&workspace->outside_objects);
    *workspace = (Workspace){0};
}

static void announce(const Workspace *workspace, const char *action, const char *subject)
{
    char *const stage = mem_printf("%s %s", action, subject);
    runner_report(&workspace->options->run, (Progress){.stage = stage});
    free(stage);
}

/* Replaces the copy, and loads its suite. */
static bool check_out(const Workspace *workspace, Revision revision, Suite *suite, Error *error)
{
    if (!file_remove_tree(workspace->tree, error) ||
        !git_copy(&workspace->checkout, revision.commit, workspace->tree, error))
        return false;
    const bool has_suite = access(workspace->suite_path, F_OK) == 0;
    return (has_suite || (file_make_folders(workspace->suite_folder, error) &&
                          file_write(workspace->suite_path, workspace->suite_text,
                                     workspace->suite_size, error))) &&
           suite_load(suite, workspace->suite_path, error);
}

static bool build_and_count(const Workspace *workspace, Revision revision, const char *output,
                            Results *results, Error *error)
{
    Suite suite;
    if (!check_out(workspace, revision, &suite, error))
        return false;
    RunOptions run = workspace->options->run;
    GitHead head = revision.commit ? (GitHead){.commit = mem_strdup(revision.commit)}
                                   : git_head(workspace->checkout.top);
    run.head = &head;
    run.output = output;
    run.root = workspace->tree;
    run.envp = (const char *const *)workspace->checkout.environment.items;
    run.reference = &workspace->suite;

    /* A commit may predate all that is selected. The working tree must build in any case. */
    const Selection selection = selection_of(&suite, &run);
    bool ok = true;
    if (suite.build && (selection.count || !revision.commit)) {
        announce(workspace, "building", revision.title);
        ok = runner_build(&suite, &run, NULL, error);
    }
    if (ok) {
        announce(workspace, "counting", revision.title);
        ok = runner_run(&suite, &run, results, error);
    }
    free(selection.items);
    git_head_free(&head);
    suite_free(&suite);
    return ok;
}

/* The revision's folder in the cache, for free(); NULL if it is not to be cached. */
static char *find_entry(Workspace *workspace, Revision revision)
{
    const WorkspaceOptions *const options = workspace->options;
    if (!options->cache || !revision.commit)
        return NULL;
    Error cannot_count; /* the run will say so */
    if (!workspace->cache_key.count &&
        !cache_key_of(&workspace->cache_key, workspace, &cannot_count))
        return NULL;
    return cache_entry(options->cache, revision.commit, &workspace->cache_key,
                       &workspace->outside_objects);
}

bool revision_measure(Workspace *workspace, Revision revision, const char *output, Results *results,
                      Error *error)
{
    StrVec *const objects = &workspace->outside_objects;
    char *const entry = find_entry(workspace, revision);
    const bool is_cached = entry && cache_get(entry, output, results);
    if (is_cached)
        announce(workspace, "using the cached counts of", revision.title);
    const bool ok = is_cached || build_and_count(workspace, revision, output, results, error);
    if (ok)
        function_table_outside_objects(&results->functions, objects);
    Error warning;
    if (ok && entry && !is_cached && !results_count_errors(results) &&
        !cache_put(entry, objects, output, &warning))
        announce(workspace, "the base was not cached:", warning.message);
    free(entry);
    return ok || error_prefix(error, "%s", revision.title);
}
