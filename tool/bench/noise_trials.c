/* Reruns a suite with another environment, directory, CPU set or load. */
#include "bench/noise.h"

#include "base/file.h"
#include "base/path.h"
#include "bench/environment.h"
#include "bench/project_root.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const Suite *suite;
    const RunOptions *options;
    char *scratch;
    char *copy;      /* of the suite's tree, under its present name; NULL when working in place */
    char *subfolder; /* the suite's folder within it */
    unsigned number, runs;
} Experiment;

typedef VEC(Process) Processes;

static Variation variation_of(unsigned number, unsigned runs)
{
    static const Variation singly[] = {0,         0,        VARY_ENVIRONMENT, VARY_DIRECTORY,
                                       VARY_CPUS, VARY_LOAD};
    return number < COUNT_OF(singly) && number + 1 < runs ? singly[number] : VARY_ALL;
}

static bool copy_tree(Experiment *experiment, Error *error)
{
    char *const root = project_root(experiment->suite);
    experiment->subfolder = mem_strdup(path_within(root, experiment->suite->folder));
    experiment->copy = path_join(experiment->scratch, "tree");
    const char *const argv[] = {"cp", "-a", "--reflink=auto", root, experiment->copy, NULL};
    const Launch launch = {.argv = argv, .interrupt = experiment->options->interrupt};
    const bool copied = path_within(root, experiment->scratch)
                            ? error_set(error, "it holds the temporary folder")
                            : process_run_quietly(&launch, error);
    if (!copied)
        error_prefix(error, "cannot copy %s (--in-place does without a copy)", root);
    free(root);
    return copied;
}

static bool move_copy(Experiment *experiment, Variation variation, Error *error)
{
    const int padding = variation & VARY_DIRECTORY ? (int)(1 + experiment->number * 13 % 97) : 0;
    char *const path = mem_printf("%s/tree%.*d", experiment->scratch, padding, 0);
    const bool moved =
        rename(experiment->copy, path) == 0 || error_errno(error, "cannot make %s", path);
    free(experiment->copy);
    experiment->copy = path;
    return moved;
}

static StrVec vary_environment(unsigned number)
{
    static const char *const locales[] = {"C", "C.UTF-8", "POSIX"};
    static const char *const zones[] = {"UTC0", "CET-1CEST", "PST8PDT", "JST-9"};
    StrVec environment = environment_build((const char *const *)environ, &(StrVec){0}, 0);
    environment_set(&environment, "LC_ALL", locales[number % COUNT_OF(locales)]);
    environment_set(&environment, "TZ", zones[number % COUNT_OF(zones)]);
    for (unsigned i = 0; i <= number % 23; i++)
        strvec_add(&environment, "IRGRIND_NOISE_%u=%0*d", i, (int)(number * 37 % 211), 0);
    return environment;
}

static bool start_load(Processes *load, Error *error)
{
    const char *const argv[] = {"/bin/sh", "-c", "while :; do :; done", NULL};
    for (unsigned left = process_cpu_count(); left; left--) {
        Process process;
        if (!process_start(&process, &(Launch){.argv = argv}, error))
            return error_prefix(error, "the load");
        VEC_PUSH(load, process);
    }
    return true;
}

static void stop_load(Processes *load)
{
    Error ignored;
    VEC_EACH (process, load) {
        process_stop(process);
        process_finish(process, &ignored);
    }
    free(load->items);
}

/* Makes the trials' progress that of one long run. */
static void relay(const Progress *progress, void *context)
{
    const Experiment *const experiment = context;
    Progress overall = *progress;
    overall.done += experiment->number * progress->total;
    overall.total *= experiment->runs;
    runner_report(experiment->options, overall);
}

static bool run_trial(Experiment *experiment, Trial *trial, Error *error)
{
    if (experiment->copy && !move_copy(experiment, trial->variation, error))
        return false;
    Suite suite = *experiment->suite;
    suite.folder = experiment->copy ? mem_printf("%s%s", experiment->copy, experiment->subfolder)
                                    : mem_strdup(suite.folder);
    StrVec environment = vary_environment(experiment->number);
    char *const output = path_join(experiment->scratch, "results");

    RunOptions options = *experiment->options;
    options.output = output;
    options.root = experiment->copy;
    options.seeds = 1;
    options.skips_time_box = true;
    options.report = relay;
    options.context = experiment;
    if (trial->variation & VARY_ENVIRONMENT)
        options.envp = (const char *const *)environment.items;
    if (trial->variation & VARY_CPUS)
        options.cpus =
            trial->variation == VARY_CPUS ? 1 : 1 + experiment->number % process_cpu_count();

    Processes load = {0};
    const bool ok = (!(trial->variation & VARY_LOAD) || start_load(&load, error)) &&
                    runner_run(&suite, &options, &trial->results, error);
    stop_load(&load);
    free(output);
    strvec_free(&environment);
    free(suite.folder);
    return ok;
}

bool trials_run(Trials *trials, const Suite *suite, const RunOptions *options, unsigned runs,
                bool in_place, Error *error)
{
    *trials = (Trials){0};
    Experiment experiment = {suite, options, .runs = runs};
    if (!selection_check(suite, options, error) ||
        !(experiment.scratch = file_make_temporary_folder(error)))
        return false;
    bool ok = in_place || copy_tree(&experiment, error);
    for (; ok && experiment.number < runs; experiment.number++) {
        const Variation possible = in_place ? VARY_ALL & ~VARY_DIRECTORY : VARY_ALL;
        VEC_PUSH(trials, (Trial){.variation = variation_of(experiment.number, runs) & possible});
        ok = run_trial(&experiment, &trials->items[experiment.number], error);
    }
    Error ignored;
    file_remove_tree(experiment.scratch, &ignored);
    free(experiment.scratch);
    free(experiment.copy);
    free(experiment.subfolder);
    return ok;
}

void trials_free(Trials *trials)
{
    VEC_EACH (trial, trials)
        results_free(&trial->results);
    free(trials->items);
    *trials = (Trials){0};
}
