#include "bench/measurement.h"

#include "base/glob.h"
#include "base/output.h"
#include "base/path.h"
#include "bench/definition.h"
#include "bench/fingerprint.h"
#include "diff/diff.h"
#include "diff/normalize.h"
#include "profile/callgrind/writer.h"
#include "profile/dwarf/resolve_lines.h"
#include "profile/keep_project.h"
#include "profile/script_frames.h"
#include "results/function_costs.h"
#include "results/result_profile.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Instructions, and each event that is no column, under its own name. NULL for any other. */
static const char *metric_of(const Profile *profile, uint32_t event)
{
    const Event *const described = &profile->events.items[event];
    return event == 0 ? METRIC_INSTRUCTIONS : event_is_column(described) ? NULL : described->name;
}

Result measurement_new_result(const Session *session, const Benchmark *benchmark)
{
    const Levers levers = benchmark->levers & session->allowed;
    Result whole = {
        .name = mem_strdup(benchmark->name),
        .definition = definition_of(benchmark),
        .iterations = 1,
        .limits = limits_copy(&benchmark->limits),
        .levers = levers_text(levers),
        .time_box = benchmark->time_boxed ? TIME_BOX_MEANT : TIME_BOX_NONE,
    };
    if (!(levers & REPEAT_LEVERS))
        strvec_add(&whole.unpinned, "it ran with `deterministic: no`");
    return whole;
}

Measurement measurement_begin(const Session *session, const Benchmark *benchmark)
{
    Measurement measurement = {.benchmark = benchmark};
    VEC_PUSH(&measurement.results, measurement_new_result(session, benchmark));
    return measurement;
}

/* A source file that was compiled outside the benchmark may be in the real FIXED_ROOT_PATH. */
static char *outside_view(const void *view, const char *path)
{
    char *const real = view_real_path(view, path);
    if (strcmp(real, path) == 0 || access(real, F_OK) == 0)
        return real;
    free(real);
    return mem_strdup(path);
}

static PathMap map_of(const View *view)
{
    return (PathMap){view->fixed_root ? outside_view : NULL, view};
}

InlinedCopies measurement_find_inlined(const Measurement *measurement, Recorder *recorder,
                                       const Profile *profile, const StrVec *patterns)
{
    const View view = session_view(recorder->session, measurement->benchmark);
    return inlined_copies_find(profile, patterns, &recorder->debug, map_of(&view));
}

static InlinedCopies find_inlined(const Measurement *measurement, Recorder *recorder,
                                  const Profile *profile, const char *pattern)
{
    return measurement_find_inlined(measurement, recorder, profile, STRVEC_OF_ONE(pattern));
}

/* By the names that the gate will match, or a limit could be accepted here and never enforced. */
bool measurement_has_function(const Measurement *measurement, Recorder *recorder,
                              const Profile *profile, const char *pattern)
{
    bool found = false;
    for (size_t i = 0; !found && i < profile->functions.count; i++) {
        char *const name = normalize_function(profile->functions.items[i].name, NULL);
        found = glob_match(pattern, name);
        free(name);
    }
    if (found)
        return true;
    InlinedCopies copies = find_inlined(measurement, recorder, profile, pattern);
    VEC_EACH (copy, &copies)
        found |= copy->cost > 0;
    inlined_copies_free(&copies);
    return found;
}

static bool explain_missed(const Measurement *measurement, Recorder *recorder,
                           const Profile *profile, const char *pattern, Error *error)
{
    InlinedCopies copies = find_inlined(measurement, recorder, profile, pattern);
    error_set(error, "ran no function that matches `collect: %s`", pattern);
    if (copies.count)
        error_append(error, ": %s" INLINED_REMEDY, copies.items->where);
    else
        error_append(error,
                     "; check the name, and that the function is neither inlined nor stripped");
    inlined_copies_free(&copies);
    return false;
}

bool measurement_check(const Measurement *measurement, Recorder *recorder, const Dumps *dumps,
                       Error *error)
{
    const Profile *const profile = dumps->whole;
    const Benchmark *const benchmark = measurement->benchmark;
    VEC_EACH (note, &profile->notes)
        if (profile_pattern_missed(profile, note))
            return explain_missed(measurement, recorder, profile, note->text, error);
    if (profile_find_event(profile, "Ir") != 0)
        return error_set(error, "left a profile without the event Ir");
    if (!profile->total[0])
        return error_set(error, "counted nothing%s",
                         benchmark->collect_requests ? ", as it never asked to be counted" : "");
    if (recorder->session->options->is_base || measurement->results.items[0].metrics.count)
        return true;
    VEC_EACH (limits, &benchmark->limits)
        VEC_EACH (limit, &limits->functions)
            if (!measurement_has_function(measurement, recorder, profile, limit->pattern))
                return error_set(
                    error,
                    "counted no function that matches `%s` under `functions`; check that "
                    "the name is right and has no suffix such as .isra.0, and that the "
                    "function is neither stripped nor inlined without debug information",
                    limit->pattern);
    return true;
}

/* So that results.json is the same wherever the project is checked out. */
static const char *from_root(const Recorder *recorder, const char *path)
{
    const char *const rest = path_below(recorder->session->root, path);
    return rest ? rest : path;
}

static json_t *syscalls_by_name(const Profile *profile, uint32_t event)
{
    json_t *const counts = json_object();
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const Cost count = cost_row(&profile->self_costs, id)[event];
        if (count != 0)
            json_object_set_new(counts, profile->functions.items[id].name, json_integer(count));
    }
    return counts;
}

static void record_functions(Recorder *recorder, Result *result, const Profile *profile)
{
    const size_t count = profile->functions.count;
    Function *const names = mem_alloc(count, sizeof *names);
    uint32_t *const function_of = mem_alloc(count, sizeof *function_of);
    Interner normalized = {0};
    for (FunctionId id = 0; id < count; id++) {
        const Function *const symbol = &profile->functions.items[id];
        names[id] = (Function){.object = from_root(recorder, symbol->object),
                               .file = from_root(recorder, symbol->file),
                               .name = symbol->name,
                               .line = symbol->line};
        char *const name = normalize_function(symbol->name, NULL);
        function_of[id] = intern_number(&normalized, name);
        free(name);
    }
    VEC_EACH (metric, &result->metrics) {
        const uint32_t event = profile_find_event(profile, metric_event(metric->name));
        SymbolCosts costs = symbol_costs_of(profile, event, function_of, true);
        function_costs_pack(metric, &recorder->names.functions, &costs, names, count);
        symbol_costs_free(&costs);
        if (strcmp(metric->name, EVENT_SYSCALLS) == 0)
            metric->by_name = syscalls_by_name(profile, event);
    }
    interner_free(&normalized);
    free(function_of);
    free(names);
}

/* Lines and code are read now, while the programs exist, and paths become those that the user
 * knows. */
bool measurement_record_profile(const Measurement *measurement, Recorder *recorder, Result *result,
                                const Profile *deferred, Error *error)
{
    const View view = session_view(recorder->session, measurement->benchmark);
    const PathMap map = map_of(&view);
    result->profile = store_path(recorder->store, result->name, PROFILE_SUFFIX);
    Output output;
    if (!output_open(&output, result->profile, error))
        return false;
    Profile *const profile = profile_resolve_lines(deferred, &recorder->debug, map);
    char *const folder = path_parent(result->profile);
    const Project project = {recorder->session->root, folder, &recorder->debug, map};
    const bool kept = profile_keep_project(profile, &project, error);
    free(folder);
    profile_write(profile, output.stream);
    profile_keep_script_frames(profile);
    record_functions(recorder, result, profile);
    profile_free(profile);
    if (!kept)
        output_discard(&output);
    return kept && output_commit(&output, error);
}

/* A reason is outside the count only if it is so in every process, under every seed. */
void measurement_add_reasons(Result *result, const Profile *profile)
{
    StrVec inside = {0}, outside = {0};
    VEC_EACH (reason, &result->unpinned)
        if (!strvec_contains(&result->outside, *reason))
            strvec_add_once(&inside, *reason);
    VEC_EACH (note, &profile->notes)
        if (note->kind == NOTE_UNPINNED || note->kind == NOTE_INSIDE)
            strvec_add_once(note->kind == NOTE_INSIDE ? &inside : &result->unpinned, note->text);
    VEC_EACH (reason, &result->unpinned)
        if (!strvec_contains(&inside, *reason))
            strvec_add_once(&outside, *reason);
    strvec_free(&inside);
    strvec_free(&result->outside);
    result->outside = outside;
}

/* The forms of the C library whose routines were priced. */
static char *steady_basis(const Profile *profile)
{
    StrVec forms = {0};
    VEC_EACH (note, &profile->notes)
        if (note->kind == NOTE_PRICED)
            strvec_add(&forms, "%s", note->text);
    VEC_SORT(&forms, compare_strings);
    return strvec_join_and_free(&forms, ",");
}

/* `costs` has one for each event of `profile`. */
static void add_counts(Result *result, const Cost *costs, const Profile *profile)
{
    for (uint32_t event = 0; event < profile->events.count; event++) {
        const char *const name = metric_of(profile, event);
        Metric *const metric = name ? result_add_count(result, name, costs[event]) : NULL;
        if (metric && !metric->basis && strcmp(name, METRIC_STEADY) == 0)
            metric->basis = steady_basis(profile);
    }
    measurement_add_reasons(result, profile);
}

static bool add_label(Measurement *measurement, Recorder *recorder, const Dumps *dumps,
                      size_t number, Error *error)
{
    const Result *const whole = measurement->results.items;
    const Label *const label = &dumps->labels.items[number];
    Result result = {
        .name = mem_printf("%s/%s", whole->name, dumps->names.strings.items[number]),
        .parent = mem_strdup(whole->name),
        .iterations = 1,
        .limits = limits_copy_thresholds(&whole->limits),
        .levers = mem_strdup(whole->levers),
    };
    strvec_extend(&result.unpinned, &whole->unpinned);
    strvec_extend(&result.outside, &whole->outside);
    bool ok = true;
    if (*cost_row(&dumps->label_costs, number)) {
        add_counts(&result, cost_row(&dumps->label_costs, number), dumps->whole);
        Profile *const profile = dumps_read_label(label, error);
        ok = profile && measurement_record_profile(measurement, recorder, &result, profile, error);
        profile_free(profile);
    } else {
        result_fail(&result, "counted nothing before its dump");
    }
    VEC_PUSH(&measurement->results, result);
    return ok;
}

static void add_label_counts(Measurement *measurement, Dumps *dumps)
{
    const size_t prefix = strlen(measurement->benchmark->name) + 1;
    for (size_t i = 1; i < measurement->results.count; i++) {
        Result *const result = &measurement->results.items[i];
        const char *const name = result->name + prefix;
        const uint32_t number = intern_number(&dumps->names, name);
        if (result->error)
            continue;
        if (number < dumps->labels.count && *cost_row(&dumps->label_costs, number))
            add_counts(result, cost_row(&dumps->label_costs, number), dumps->whole);
        else
            result_fail(result, "counted something under one seed, and nothing under another");
    }
}

/* It is 0 under each seed up to this one that did not run the function. */
static int64_t *count_under_seed(Metrics *functions, const char *name, size_t seed)
{
    const Metric *function = metrics_find(functions, name);
    while (!function || function->counts.count <= seed)
        function = metrics_add_count(functions, name, 0);
    return &function->counts.items[seed];
}

/* Functions of one name in different files add up. The gate sees that, and does without. */
static void add_function_counts(Metric *metric, const StrVec *patterns, const Profile *profile)
{
    const size_t seed = metric->counts.count - 1;
    Diff itself; /* joins a function's parts as the gate does */
    Error no_calls;
    if (!diff_profiles(&itself, profile, profile,
                       (DiffOptions){.event = metric_event(metric->name), .inclusive = true},
                       &no_calls))
        return;
    VEC_EACH (row, &itself.functions) {
        bool is_limited = false;
        VEC_EACH (pattern, patterns)
            is_limited = is_limited || glob_match(*pattern, row->function->name);
        if (is_limited)
            *count_under_seed(&metric->function_counts, row->function->name, seed) +=
                row->cost[SIDE_BASE];
    }
    diff_free(&itself);
    for (size_t i = 0; i < metric->function_counts.count; i++)
        count_under_seed(&metric->function_counts, metric->function_counts.items[i].name, seed);
}

void measurement_record_fingerprint(const Measurement *measurement, const Recorder *recorder,
                                    const Profile *profile)
{
    const Levers levers = measurement->benchmark->levers;
    const Session *const session = recorder->session;
    if (levers == session->suite->levers && !recorder->fingerprint->fields[0])
        *recorder->fingerprint = fingerprint_of_profile(profile, levers & session->allowed);
}

void measurement_add_counts(const Measurement *measurement, const Recorder *recorder,
                            Result *result, const Profile *profile)
{
    add_counts(result, profile->total, profile);
    if (!measurement->benchmark->limited.count ||
        session_seeds(recorder->session, measurement->benchmark) == 1)
        return;
    VEC_EACH (metric, &result->metrics)
        if (metric == result->metrics.items || strcmp(metric->name, METRIC_STEADY) == 0)
            add_function_counts(metric, &measurement->benchmark->limited, profile);
}

static int64_t work_beside(const Profile *profile)
{
    int64_t work = 0;
    VEC_EACH (note, &profile->notes)
        if (note->kind == NOTE_BESIDE)
            work += strtoll(note->text, NULL, 10);
    return work;
}

bool measurement_add(Measurement *measurement, Recorder *recorder, Dumps *dumps, Error *error)
{
    measurement_record_fingerprint(measurement, recorder, dumps->whole);
    Result *const whole = measurement->results.items;
    measurement_add_counts(measurement, recorder, whole, dumps->whole);
    if (whole->metrics.items[0].counts.count > 1) {
        add_label_counts(measurement, dumps);
        return true;
    }
    whole->has_beside =
        measurement->benchmark->collect.count > 0 || measurement->benchmark->collect_requests;
    whole->beside = work_beside(dumps->whole);
    for (size_t number = 0; number < dumps->labels.count; number++)
        if (!add_label(measurement, recorder, dumps, number, error))
            return false;
    return measurement_record_profile(measurement, recorder, measurement->results.items,
                                      dumps->whole, error);
}

void measurement_fail(Measurement *measurement, const char *message)
{
    while (measurement->results.count > 1)
        result_free(&measurement->results.items[--measurement->results.count]);
    result_fail(measurement->results.items, message);
}

void measurement_free(Measurement *measurement)
{
    VEC_EACH (result, &measurement->results)
        result_free(result);
    free(measurement->results.items);
    *measurement = (Measurement){0};
}
