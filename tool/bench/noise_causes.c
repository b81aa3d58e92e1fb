/* Says whether a benchmark's count moved between trials, where, and probably why. */
#include "bench/noise.h"

#include "base/glob.h"
#include "base/intern.h"
#include "diff/diff.h"
#include "results/function_costs.h"

#include <stdlib.h>
#include <string.h>

/* A benchmark's result in each trial so far. */
typedef VEC(const Result *) Series;

/* What a lever pins, the change that exposes its absence, and functions whose costs then move. */
typedef struct {
    Levers lever;
    Variation exposed_by;
    const char *cause;
    const char *symptoms[5];
} Cause;

static const Cause causes[] = {
    {LEVER_ENVIRONMENT, VARY_ENVIRONMENT, "the environment", {"*getenv*", "*tunables_init*"}},
    {LEVER_DIRECTORY,
     VARY_DIRECTORY,
     "the path of the working directory",
     {"*getcwd*", "*realpath*"}},
    {LEVER_ARGV, VARY_DIRECTORY, "the path of the program", {0}},
    {LEVER_LISTINGS | LEVER_DATES | LEVER_INODES,
     VARY_DIRECTORY,
     "the order, dates or inode numbers of files",
     {"*readdir*", "*scandir*", "*localtime*"}},
    {LEVER_CPU, VARY_CPUS, "the number of CPUs", {"*cpucount*", "*nprocs*"}},
    {LEVER_THREADS,
     VARY_LOAD,
     "the order in which threads run",
     {"*pthread_*", "*futex*", "*lll_lock*", "*sched_yield*"}},
    {LEVER_CLOCK, VARY_LOAD, "the clock", {"*clock_gettime*", "*gettimeofday*", "*Instant*"}},
    {LEVER_ENTROPY,
     0,
     "random numbers, such as the seeds of hash tables",
     {"*ash*", "*rand*", "*dict*"}},
    {LEVER_STACK, VARY_ENVIRONMENT, "the position of the stack", {"*strcmp*", "*strlen*"}},
};

static bool has_symptom(const Cause *cause, const NoiseFinding *finding)
{
    VEC_EACH (change, &finding->moved)
        for (const char *const *pattern = cause->symptoms; *pattern; pattern++)
            if (glob_match(*pattern, change->function->name))
                return true;
    return false;
}

/* The variations that each moved the count alone. None if it moves with nothing varied. */
static Variation find_triggers(const NoiseFinding *finding, const Trials *trials)
{
    Variation triggers = 0;
    for (size_t i = 1; i < trials->count; i++) {
        const Variation variation = trials->items[i].variation;
        if (finding->counts.items[i] == finding->counts.items[0])
            continue;
        if (!variation)
            return 0;
        if (!(variation & (variation - 1)))
            triggers |= variation;
    }
    return triggers;
}

static bool only_first_differs(const NoiseFinding *finding)
{
    for (size_t i = 2; i < finding->counts.count; i++)
        if (finding->counts.items[i] != finding->counts.items[1])
            return false;
    return finding->counts.count > 2;
}

/* The causes that fit best, among those whose lever is in `levers`. */
static Levers narrow(const NoiseFinding *finding, Variation triggers, Levers levers)
{
    Levers all = 0, exposed = 0, with_symptom = 0;
    for (const Cause *cause = causes; cause != causes + COUNT_OF(causes); cause++) {
        const Levers lever = cause->lever & levers;
        all |= lever;
        exposed |= cause->exposed_by & triggers ? lever : 0;
        with_symptom |= has_symptom(cause, finding) ? lever : 0;
    }
    if (triggers)
        return exposed & with_symptom ? exposed & with_symptom : exposed;
    /* These three vary even when nothing else does. */
    const Levers spontaneous = all & (LEVER_ENTROPY | LEVER_CLOCK | LEVER_THREADS);
    const Levers likely = spontaneous ? spontaneous : all;
    return likely & with_symptom ? likely & with_symptom : likely;
}

static char *describe_causes(Levers levers)
{
    StrVec texts = {0};
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (causes[i].lever & levers)
            strvec_add(&texts, "%s", causes[i].cause);
    return strvec_join_and_free(&texts, ", or ");
}

static void diagnose(NoiseFinding *finding, const Trials *trials, const char *levers_in_force)
{
    Levers on = 0;
    Error ignored;
    levers_parse(&on, levers_in_force, ALL_LEVERS, &ignored);
    const Variation triggers = find_triggers(finding, trials);
    const Levers missing = narrow(finding, triggers, ~on);
    if (only_first_differs(finding)) {
        finding->cause = mem_strdup("the first run leaves something behind, such as a cache");
        finding->remedy = mem_strdup("add `warmup: true`, or remove it in `setup`");
    } else if (missing) {
        char *const names = levers_text(missing);
        finding->cause = describe_causes(missing);
        finding->remedy = mem_printf("turn on %s: %s",
                                     missing & (missing - 1) ? "the levers" : "the lever", names);
        free(names);
    } else if (finding->unpinned.count) {
        finding->cause = strvec_join(&finding->unpinned, "; ");
        finding->remedy =
            mem_strdup("keep that outside `collect`, or set a `threshold` above the spread");
    } else {
        finding->cause = mem_strdup("something that no lever pins, such as files that a run "
                                    "changes, a process id or another process");
        finding->remedy = mem_strdup("restore such files in `setup`, narrow `collect`, or set a "
                                     "`threshold` above the spread");
    }
}

static bool find_moved(NoiseFinding *finding, const Trials *trials, const Series *series,
                       Error *error)
{
    const FunctionTable *tables[SIDES];
    SymbolCosts costs[SIDES] = {0};
    bool ok = true;
    for (Side side = 0; side < SIDES; side++) {
        size_t run = 0;
        while (finding->counts.items[run] != (side == SIDE_BASE ? finding->least : finding->most))
            run++;
        const Result *const result = series->items[run];
        tables[side] = &trials->items[run].results.functions;
        ok = ok && function_costs_unpack(&costs[side], tables[side], result, result->metrics.items,
                                         error);
    }
    finding->pairing = function_tables_pair(tables[SIDE_BASE], tables[SIDE_CANDIDATE], NULL);
    finding->moved = diff_functions(&finding->pairing, costs, COSTS_SELF);
    changes_rank(&finding->moved);
    for (Side side = 0; side < SIDES; side++)
        symbol_costs_free(&costs[side]);
    return ok;
}

static void add_count(NoiseFinding *finding, const Result *result)
{
    const int64_t count = result_instructions(result);
    bool seen = false;
    VEC_EACH (earlier, &finding->counts)
        seen |= *earlier == count;
    finding->distinct += !seen;
    finding->least = !finding->counts.count || count < finding->least ? count : finding->least;
    finding->most = count > finding->most ? count : finding->most;
    VEC_PUSH(&finding->counts, count);
    VEC_EACH (reason, &result->unpinned)
        strvec_add_once(&finding->unpinned, *reason);
}

static bool examine(NoiseFinding *finding, const Trials *trials, const Series *series, Error *error)
{
    VEC_EACH (result, series)
        if (!finding->error)
            finding->error = (*result)->error;
    if (!finding->error && series->count != trials->count)
        finding->error = "was dumped in only some of the runs";
    if (finding->error)
        return true;
    VEC_EACH (result, series)
        add_count(finding, *result);
    if (finding->distinct == 1)
        return true;
    if (!find_moved(finding, trials, series, error))
        return false;
    diagnose(finding, trials, series->items[0]->levers);
    return true;
}

bool noise_findings_make(NoiseFindings *findings, const Trials *trials, Error *error)
{
    *findings = (NoiseFindings){0};
    Interner names = {0};
    VEC(Series) all = {0};
    VEC_EACH (trial, trials)
        VEC_EACH (result, &trial->results.benchmarks) {
            const uint32_t number = intern_number(&names, result->name);
            if (number >= all.count) {
                VEC_PUSH(&all, (Series){0});
                VEC_PUSH(findings, (NoiseFinding){.name = result->name});
            }
            VEC_PUSH(&all.items[number], result);
        }
    bool ok = true;
    for (size_t i = 0; i < all.count; i++) {
        ok = ok && examine(&findings->items[i], trials, &all.items[i], error);
        free(all.items[i].items);
    }
    free(all.items);
    interner_free(&names);
    return ok;
}

void noise_findings_free(NoiseFindings *findings)
{
    VEC_EACH (finding, findings) {
        free(finding->counts.items);
        strvec_free(&finding->unpinned);
        free(finding->moved.items);
        pairing_free(&finding->pairing);
        free(finding->cause);
        free(finding->remedy);
    }
    free(findings->items);
    *findings = (NoiseFindings){0};
}
