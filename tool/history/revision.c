#include "history/revision.h"

#include "base/file.h"
#include "history/cache.h"
#include "history/cache_key.h"
#include "os/git.h"
#include "results/function_costs.h"
#include "results/store.h"
#include "suite/yaml_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Against *against;
    const AgainstOptions *options;
    Checkout checkout;
    char *commit;
    Suite suite; /* the candidate's */
    char *suite_text;
    size_t suite_size;
    char *tree, *suite_folder, *suite_path; /* in the workshop */
} Work;

static const char *const side_folders[SIDES] = {"base", "candidate"};

static void report(const Work *work, Progress progress)
{
    const RunOptions *const run = &work->options->run;
    if (run->report)
        run->report(&progress, run->context);
}

static void announce(const Work *work, Side side, const char *action)
{
    char *const stage = side == SIDE_CANDIDATE
                            ? mem_printf("%s the working tree", action)
                            : mem_printf("%s %s (%.12s)", action, work->options->ref, work->commit);
    report(work, (Progress){.stage = stage});
    free(stage);
}

static void exclude(Checkout *checkout, const char *folder, const char *name)
{
    char *const path = folder ? file_join(folder, name) : NULL;
    char *const absolute = path ? realpath(path, NULL) : NULL;
    if (absolute && !file_path_within(absolute, checkout->top))
        strvec_add(&checkout->excluded, "%s", absolute);
    free(absolute);
    free(path);
}

static bool prepare(Work *work, Error *error)
{
    const AgainstOptions *const options = work->options;
    Workdir *const workdir = &work->against->workdir;
    if (!suite_load(&work->suite, options->suite_path, error) ||
        !runner_check_filters(&work->suite, &options->run, error) ||
        !(work->suite_text =
              file_read(options->suite_path, YAML_FILE_MAX_SIZE, &work->suite_size, error)))
        return false;
    if (!work->suite_size)
        return error_set(error, "--against needs the suite in a file of the checkout, not a pipe");
    if (!workdir_open(workdir, error) ||
        !git_open(&work->checkout, work->suite.folder, workdir->folder, options->run.interrupt,
                  error) ||
        !(work->commit = git_resolve(&work->checkout, options->ref, error)))
        return false;
    const char *const subfolder = file_path_within(work->checkout.top, work->suite.folder);
    if (!subfolder)
        return error_set(error, "%s is outside its checkout, %s", options->suite_path,
                         work->checkout.top);
    work->tree = file_join(workdir->folder, "tree");
    work->suite_folder = mem_printf("%s%s", work->tree, subfolder);
    work->suite_path = file_join(work->suite_folder, basename(options->suite_path));
    exclude(&work->checkout, workdir->folder, ".");
    exclude(&work->checkout, options->cache, ".");
    for (Side side = 0; side < SIDES; side++)
        exclude(&work->checkout, options->keep, side_folders[side]);
    return true;
}

/* A side that lacks the suite file, as the base does when it is first added, is lent the user's. */
static bool lay_out(const Work *work, Side side, Error *error)
{
    if (!file_remove_tree(work->tree, error) ||
        !git_copy(&work->checkout, side == SIDE_BASE ? work->commit : NULL, work->tree, error))
        return false;
    return access(work->suite_path, F_OK) == 0 ||
           (file_make_folders(work->suite_folder, error) &&
            file_write(work->suite_path, work->suite_text, work->suite_size, error));
}

static bool build_and_run(const Work *work, Side side, Suite suite, RunOptions run, Error *error)
{
    const char *const keep = side == SIDE_CANDIDATE ? work->options->keep : NULL;
    char *const output = file_join(keep ? keep : work->against->workdir.folder, side_folders[side]);
    suite.folder = work->suite_folder;
    run.output = output;
    run.root = work->tree;
    run.envp = (const char *const *)work->checkout.environment.items;
    bool ok = true;
    if (suite.build && suite.benchmarks.count) {
        announce(work, side, "building");
        ok = runner_build(&suite, &run, error);
    }
    if (ok) {
        announce(work, side, "counting");
        ok = runner_run(&suite, &run, &work->against->results[side], error);
    }
    free(output);
    return ok;
}

/* Shards go by position, which differs between two suites. So the candidate's decides, but for the
 * benchmarks that it has lost. The result shares all but the list with `base`. */
static Suite select_like_candidate(const Work *work, const Suite *base)
{
    const Suite *const candidate = &work->suite;
    Interner names = {0};
    VEC_EACH (benchmark, &candidate->benchmarks)
        intern(&names, benchmark->name, strlen(benchmark->name));
    Suite selection = {.build = base->build, .levers = base->levers};
    for (size_t i = 0; i < base->benchmarks.count; i++) {
        const char *const name = base->benchmarks.items[i].name;
        const uint32_t index = intern_number(&names, name);
        if (index < candidate->benchmarks.count
                ? runner_selects(candidate, index, &work->options->run)
                : runner_selects(base, i, &work->options->run))
            VEC_PUSH(&selection.benchmarks, base->benchmarks.items[i]);
    }
    interner_free(&names);
    return selection;
}

static bool measure_base(const Work *work, Error *error)
{
    Suite suite;
    if (!lay_out(work, SIDE_BASE, error) || !suite_load(&suite, work->suite_path, error))
        return false;
    const Suite selection = select_like_candidate(work, &suite);
    RunOptions run = work->options->run;
    run.filters = (StrVec){0};
    run.shard = run.shards = 0;
    const bool ok = build_and_run(work, SIDE_BASE, selection, run, error);
    free(selection.benchmarks.items);
    suite_free(&suite);
    return ok;
}

static bool is_all_measured(const Results *results)
{
    VEC_EACH (result, &results->benchmarks)
        if (result->error)
            return false;
    return true;
}

static char *find_entry(const Work *work)
{
    if (!work->options->cache)
        return NULL;
    StrVec conditions =
        conditions_of(&work->suite, &work->options->run, &work->against->results[SIDE_CANDIDATE]);
    strvec_add(&conditions, "%s", work->suite_path);
    strvec_add(&conditions, "%" PRIx64, hash_bytes(work->suite_text, work->suite_size));
    char *const entry = cache_entry(work->options->cache, work->commit, &conditions);
    strvec_free(&conditions);
    return entry;
}

static bool obtain_base(const Work *work, Error *error)
{
    Results *const base = &work->against->results[SIDE_BASE];
    char *const entry = find_entry(work);
    const bool is_cached = entry && cache_get(entry, base);
    if (is_cached)
        announce(work, SIDE_BASE, "using the cached counts of");
    const bool ok = is_cached || measure_base(work, error);
    Error warning;
    if (ok && entry && !is_cached && is_all_measured(base) && !cache_put(entry, base, &warning)) {
        error_prefix(&warning, "the base was not cached");
        report(work, (Progress){.stage = warning.message});
    }
    free(entry);
    base->shard = work->options->run.shard;
    base->shards = work->options->run.shards;
    return ok || error_prefix(error, "%s (%.12s)", work->options->ref, work->commit);
}

/* The copy will be gone, so its files are named as from the top of the checkout. */
static bool strip_copy_path(const Work *work, const char *profile, Error *error)
{
    size_t size;
    char *const text = file_read(profile, SIZE_MAX / 2, &size, error);
    if (!text)
        return false;
    char *const prefix = mem_printf("%s/", work->tree);
    char *out = text;
    const char *in = text;
    for (const char *found; (found = strstr(in, prefix)); in = found + strlen(prefix))
        out = (char *)memmove(out, in, (size_t)(found - in)) + (found - in);
    const size_t rest = size - (size_t)(in - text);
    memmove(out, in, rest);
    const bool ok = in == text || file_write(profile, text, (size_t)(out - text) + rest, error);
    free(prefix);
    free(text);
    return ok;
}

static bool keep_results(const Work *work, Error *error)
{
    if (!work->options->keep)
        return true;
    char *const folder = file_join(work->options->keep, side_folders[SIDE_BASE]);
    bool ok = store_copy(&work->against->results[SIDE_BASE], folder, error);
    free(folder);
    for (Side side = 0; side < SIDES; side++)
        VEC_EACH (result, &work->against->results[side].benchmarks)
            ok = ok && (!result->profile || strip_copy_path(work, result->profile, error));
    return ok;
}

/* What an absolute path or PATH finds in the checkout is one file for both sides, which hides any
 * change to it. Installed packages are meant to be. */
static void note_shared_code(const Work *work)
{
    StrVec objects = {0};
    function_table_outside_objects(&(&work->against->results[SIDE_CANDIDATE])->functions, &objects);
    VEC_EACH (object, &objects)
        if (file_path_within(work->checkout.top, *object) && !strstr(*object, "/site-packages/") &&
            !strstr(*object, "/node_modules/"))
            strvec_add(&work->against->notes,
                       "Both sides ran %s from your checkout, so a change to it is not seen. Name "
                       "it by a relative path.",
                       *object);
    strvec_free(&objects);
}

/* The candidate goes first: it is the likelier to fail, and it tells the fingerprint. */
bool against_measure(Against *against, const AgainstOptions *options, Error *error)
{
    *against = (Against){0};
    Work work = {.against = against, .options = options};
    const bool ok = prepare(&work, error) &&
                    ((lay_out(&work, SIDE_CANDIDATE, error) &&
                      build_and_run(&work, SIDE_CANDIDATE, work.suite, options->run, error)) ||
                     error_prefix(error, "the working tree")) &&
                    obtain_base(&work, error) && keep_results(&work, error);
    if (ok)
        note_shared_code(&work);
    if (ok && !work.suite.build && !is_all_measured(&against->results[SIDE_CANDIDATE]))
        strvec_add(&against->notes, "--against runs in a copy without the files that git ignores, "
                                    "and the suite has no `build` to make them.");
    git_close(&work.checkout);
    suite_free(&work.suite);
    free(work.suite_text);
    free(work.commit);
    free(work.tree);
    free(work.suite_folder);
    free(work.suite_path);
    return ok;
}

void against_free(Against *against)
{
    for (Side side = 0; side < SIDES; side++)
        results_free(&against->results[side]);
    strvec_free(&against->notes);
    workdir_close(&against->workdir);
}
