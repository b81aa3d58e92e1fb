#include "history/base_suite.h"

#include "base/file.h"
#include "base/path.h"
#include "bench/definition.h"
#include "results/function_costs.h"

#include <unistd.h>

static char *kept_input(const Workspace *workspace, const Benchmark *candidate)
{
    return mem_printf("%s/stdin-%td", workspace->scratch,
                      candidate - workspace->suite.benchmarks.items);
}

bool base_suite_keep_inputs(const Workspace *workspace, Error *error)
{
    const Suite suite = {.folder = workspace_in_copy(workspace, workspace->suite.folder)};
    bool ok = true;
    VEC_EACH (benchmark, &workspace->suite.benchmarks) {
        char *const input = suite_input(&suite, benchmark), *const real =
                                                                input ? realpath(input, NULL)
                                                                      : NULL;
        char *const kept = kept_input(workspace, benchmark);
        if (ok && real && path_within(workspace->tree, real) && !file_is_folder(real))
            ok = file_remove_tree(kept, error) &&
                 (link(real, kept) == 0 || file_copy(real, kept, error));
        free(kept);
        free(real);
        free(input);
    }
    free(suite.folder);
    return ok;
}

/* NULL if the suite has none of that name. `names` are those of its benchmarks. */
static const Benchmark *find_benchmark(const Suite *suite, Interner *names, const char *name)
{
    if (!names->strings.count)
        VEC_EACH (benchmark, &suite->benchmarks)
            intern_number(names, benchmark->name);
    const uint32_t number = intern_number(names, name);
    return number < suite->benchmarks.count ? &suite->benchmarks.items[number] : NULL;
}

/* What checks a run, such as `expect` and `timeout`, suits the side that states it, unless the run
 * itself changes. */
static Benchmark align(const Workspace *workspace, const Benchmark *own, const Benchmark *candidate)
{
    json_t *const before = definition_of(own), *const after = definition_of(candidate);
    Benchmark aligned = benchmark_copy(json_equal(before, after) ? own : candidate);
    json_decref(before);
    json_decref(after);
    limits_free(&aligned.limits);
    aligned.limits = limits_copy(&own->limits);
    strvec_extend(&aligned.limited, &candidate->limited);
    aligned.seeds = candidate->seeds;
    aligned.time_boxed = candidate->time_boxed;
    aligned.lacks_steady = candidate->lacks_steady;
    aligned.simulates_caches = candidate->simulates_caches;
    aligned.simulates_branches = candidate->simulates_branches;
    aligned.levers = candidate->levers;
    char *const input = kept_input(workspace, candidate);
    aligned.given_input = file_exists(input) ? mem_strdup(input) : NULL;
    free(input);
    return aligned;
}

static Suite aligned_suite(const Workspace *workspace, const Suite *suite)
{
    Suite aligned = {.folder = mem_strdup(suite->folder), .levers = workspace->suite.levers};
    Interner names = {0};
    VEC_EACH (own, &suite->benchmarks) {
        const Benchmark *const candidate = find_benchmark(&workspace->suite, &names, own->name);
        VEC_PUSH(&aligned.benchmarks,
                 candidate ? align(workspace, own, candidate) : benchmark_copy(own));
    }
    interner_free(&names);
    return aligned;
}

/* Those of the suite's benchmarks whose result has another definition. */
static Suite redefined_suite(const Suite *suite, const Results *results)
{
    Suite redefined = {.folder = mem_strdup(suite->folder), .levers = suite->levers};
    Interner names = {0};
    Interner seen = {0}; /* each of a benchmark's cases has its definition */
    VEC_EACH (result, &results->benchmarks) {
        const char *const name = result->parent ? result->parent : result->name;
        const size_t known = seen.strings.count;
        const Benchmark *const own =
            intern_number(&seen, name) < known ? NULL : find_benchmark(suite, &names, name);
        json_t *const definition = own ? definition_of(own) : NULL;
        if (own)
            definition_add_input(definition, suite, own);
        if (own && !json_equal(definition, result->definition))
            VEC_PUSH(&redefined.benchmarks, benchmark_copy(own));
        json_decref(definition);
    }
    interner_free(&seen);
    interner_free(&names);
    return redefined;
}

static void attach_originals(Results *results, const Results *originals)
{
    Interner names = {0};
    VEC_EACH (result, &results->benchmarks)
        intern_number(&names, result->name);
    VEC_EACH (own, &originals->benchmarks) {
        const uint32_t number = intern_number(&names, own->name);
        Result *const result =
            number < results->benchmarks.count ? &results->benchmarks.items[number] : NULL;
        if (!own->definition || !result || json_equal(own->definition, result->definition))
            continue;
        result->original = (Original){json_incref(own->definition),
                                      own->error ? 0 : result_instructions(own), own->printed};
        own->printed = (Printed){0};
    }
    interner_free(&names);
}

/* A framework's filter in the candidate's command may hide cases that the base has. They join its
 * results, and so are missing. One whose whole benchmark failed there is explained by that. */
static bool add_hidden_cases(Results *results, Results *originals, const Suite *redefined,
                             const RunOptions *options, Error *error)
{
    Interner shown = {0}, names = {0};
    VEC_EACH (result, &results->benchmarks)
        intern_number(&shown, result->name);
    const size_t count = shown.strings.count;
    size_t kept = 0;
    VEC_EACH (own, &originals->benchmarks) {
        const bool is_hidden =
            own->parent && own->definition && !own->error &&
            intern_number(&shown, own->name) >= count &&
            intern_number(&shown, own->parent) >= count &&
            selection_has_case(find_benchmark(redefined, &names, own->parent), own->name, options);
        free(own->profile);
        own->profile = NULL;
        if (is_hidden)
            originals->benchmarks.items[kept++] = *own;
        else
            result_free(own);
    }
    originals->benchmarks.count = kept;
    interner_free(&names);
    interner_free(&shown);
    return results_move(originals, results, error);
}

static bool run_originals(const Workspace *workspace, const Suite *redefined,
                          const RunOptions *options, Results *results, Error *error)
{
    char *const output = path_join(workspace->scratch, "originals");
    RunOptions run = *options;
    run.output = output;
    run.shard = run.shards = 0;
    run.is_base = true;
    run.seeds = 1;
    run.skips_time_box = true;
    Results originals;
    bool ok = runner_run(redefined, &run, &originals, error);
    if (ok) {
        attach_originals(results, &originals);
        ok = add_hidden_cases(results, &originals, redefined, options, error);
        results_free(&originals);
    }
    free(output);
    return ok && results_save(results, options->output, error);
}

bool base_suite_run_alike(const Workspace *workspace, const Suite *suite, const RunOptions *options,
                          Results *results, Error *error)
{
    RunOptions run = *options;
    run.is_base = true;
    Suite aligned = aligned_suite(workspace, suite);
    const bool ran = runner_run(&aligned, &run, results, error);
    suite_free(&aligned);
    return ran;
}

bool base_suite_run(const Workspace *workspace, const Suite *suite, const RunOptions *options,
                    Results *results, Error *error)
{
    if (!base_suite_run_alike(workspace, suite, options, results, error))
        return false;
    Suite redefined = redefined_suite(suite, results);
    const bool ok = !redefined.benchmarks.count ||
                    run_originals(workspace, &redefined, options, results, error);
    suite_free(&redefined);
    if (!ok)
        results_free(results);
    return ok;
}
