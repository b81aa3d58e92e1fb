#include "gate/rules.h"

#include "base/glob.h"
#include "gate/address_hashing.h"
#include "gate/function_limits.h"
#include "gate/iterations.h"
#include "gate/likeness_notes.h"
#include "gate/threshold.h"

#include <stdlib.h>
#include <string.h>

const char *outcome_name(Outcome outcome)
{
    static const char *const names[OUTCOMES] = {
        "error", "regressed", "accepted", "improved", "new", "missing", "within", "unchanged",
    };
    return names[outcome];
}

bool policy_covers(const char *accepted, const Result *result)
{
    if (glob_match(accepted, result->name))
        return true;
    if (result->parent || result->definition)
        return result->parent && glob_match(accepted, result->parent);
    /* In results of 0.1.0, only the name tells a label. */
    char *const labels = mem_printf("%s/*", accepted);
    const bool covers = glob_match(labels, result->name);
    free(labels);
    return covers;
}

static bool is_accepted(const Policy *policy, const Finding *finding)
{
    VEC_EACH (accepted, &policy->accepted)
        if (policy_covers(*accepted, finding_result(finding)))
            return true;
    return false;
}

double finding_percent(const Finding *finding)
{
    return seeds_percent(&finding->judged);
}

static bool have_same_basis(const Metric *a, const Metric *b)
{
    return strcmp(a->basis ? a->basis : "", b->basis ? b->basis : "") == 0;
}

bool finding_compare_metric(const Finding *finding, const Metric *metric, SeedComparison *seeds)
{
    const Metric *const base = finding_is_compared(finding)
                                   ? result_metric(finding->results[SIDE_BASE], metric->name)
                                   : NULL;
    if (!base || !have_same_basis(base, metric))
        return false;
    *seeds = seeds_compare(base, metric);
    return seeds->seed_count == finding->seeds.seed_count;
}

static char *limits_text(const Limits *all)
{
    StrVec parts = {0};
    VEC_EACH (limits, all) {
        const char *const metric = limits == all->items ? "" : limits->metric;
        strvec_add(&parts, "%s%sthreshold %s", metric, *metric ? " " : "",
                   threshold_text(limits->threshold).text);
        if (limits->floor)
            strvec_add(&parts, "floor %s", count_text(limits->floor).text);
        if (limits->max)
            strvec_add(&parts, "max %s", count_text(limits->max).text);
        VEC_EACH (limit, &limits->functions)
            strvec_add(&parts, "%s %s", limit->pattern, threshold_text(limit->threshold).text);
    }
    return strvec_join_and_free(&parts, ", ");
}

static void note_differences(Finding *finding)
{
    const Result *const base = finding->results[SIDE_BASE];
    const Result *const candidate = finding->results[SIDE_CANDIDATE];
    char *const was = limits_text(&base->limits), *const is = limits_text(&candidate->limits);
    if (strcmp(was, is) != 0)
        strvec_add(&finding->notes, "Limits changed; using the candidate's: %s (the base's: %s).",
                   is, was);
    free(was);
    free(is);
    const size_t base_seeds = base->metrics.items[0].counts.count;
    const size_t candidate_seeds = candidate->metrics.items[0].counts.count;
    if (base_seeds != candidate_seeds)
        strvec_add(&finding->notes,
                   "The sides ran %zu and %zu seeds; only those that both ran are compared.",
                   base_seeds, candidate_seeds);
}

/* A hard budget holds for every seed, for a new benchmark, and whatever is accepted. */
static Outcome check_budget(Finding *finding, const MetricLimits *limits)
{
    if (!limits->max)
        return OUTCOME_UNCHANGED;
    const int64_t count =
        spread_of(result_metric(finding->results[SIDE_CANDIDATE], limits->metric)).max;
    if (count <= limits->max)
        return OUTCOME_UNCHANGED;
    strvec_add(&finding->reasons, "%s %s is over the hard budget (max) of %s.",
               count_text(count).text, limits->metric, count_text(limits->max).text);
    return OUTCOME_REGRESSED;
}

/* Makes the finding that of this metric, if it fares worse than those before it. A budget for
 * instructions holds for what ran, and their other limits for the judged number. */
static void compare_metric(Finding *finding, const MetricLimits *stated, Attribution *attribution,
                           bool accepted)
{
    MetricLimits judged = *stated;
    if (stated == finding->results[SIDE_CANDIDATE]->limits.items)
        judged.metric = (char *)finding->judged_by;
    const MetricLimits *const limits = &judged;
    Check check = {.finding = finding, .limits = limits};
    for (Side side = 0; side < SIDES; side++)
        check.metrics[side] = result_metric(finding->results[side], limits->metric);
    check.seeds = seeds_compare(check.metrics[SIDE_BASE], check.metrics[SIDE_CANDIDATE]);
    Outcome outcome = threshold_check(&check);
    const Outcome budget = check_budget(finding, stated);
    FunctionChanges changes = {0};
    if (worse(outcome, budget) < OUTCOME_WITHIN || limits->functions.count)
        outcome = worse(outcome, function_limits_check(&check, attribution, &changes));
    outcome = worse(outcome == OUTCOME_REGRESSED && accepted ? OUTCOME_ACCEPTED : outcome, budget);
    if (outcome < finding->outcome && outcome < OUTCOME_WITHIN) {
        const Changes earlier = finding->functions;
        finding->functions = changes.self;
        finding->metric = limits->metric;
        changes.self = earlier;
    }
    finding->outcome = worse(finding->outcome, outcome);
    function_changes_free(&changes);
}

/* Whether each side that was measured has every metric that the candidate limits, and alike. */
static bool check_metrics_present(Finding *finding)
{
    VEC_EACH (limits, &finding->results[SIDE_CANDIDATE]->limits) {
        const Metric *metrics[SIDES] = {0};
        for (Side side = 0; side < SIDES; side++)
            if (finding->measured[side] &&
                !(metrics[side] = result_metric(finding->results[side], limits->metric)))
                strvec_add(&finding->reasons, "It has a limit on %s, which the %s did not count.",
                           limits->metric, side_name(side));
        if (metrics[SIDE_BASE] && metrics[SIDE_CANDIDATE] &&
            !have_same_basis(metrics[SIDE_BASE], metrics[SIDE_CANDIDATE]))
            strvec_add(&finding->reasons,
                       "It has a limit on %s, which the sides counted differently.",
                       limits->metric);
    }
    return !finding->reasons.count;
}

static Outcome check_likeness(Finding *finding, bool accepted)
{
    likeness_add_notes(finding);
    const char *const doubt =
        accepted || finding->outcome < OUTCOME_IMPROVED
            ? NULL
            : likeness_doubt(&finding->likeness, finding->outcome != OUTCOME_UNCHANGED,
                             finding->outcome == OUTCOME_IMPROVED);
    if (doubt)
        strvec_add(&finding->reasons, "%s If that is meant, pass --accept with its name.", doubt);
    return doubt ? OUTCOME_ERROR : OUTCOME_UNCHANGED;
}

/* `collect` leaves out what is handed to a pool that was there before. */
static Outcome check_other_threads(Finding *finding, bool accepted)
{
    const Result *const base = finding->results[SIDE_BASE];
    const Result *const candidate = finding->results[SIDE_CANDIDATE];
    if (accepted || finding->outcome < OUTCOME_IMPROVED || !base->has_beside ||
        !candidate->has_beside || candidate->beside <= base->beside)
        return OUTCOME_UNCHANGED;
    const MetricLimits *const limits = candidate->limits.items;
    const int64_t rise = candidate->beside - base->beside;
    const int64_t allowed = threshold_allowance(limits->threshold, result_instructions(base));
    const int64_t net =
        rise + (finding->judged.delta.median < 0 ? finding->judged.delta.median : 0);
    if (net <= allowed || net <= limits->floor)
        return OUTCOME_UNCHANGED;
    strvec_add(&finding->reasons,
               "While `collect` was counting, other threads ran %s more instructions, which it "
               "leaves out. To count them, put `options: --collect-during=GLOB` in its place, with "
               "the function that waits for them. If they are no part of the work, pass --accept "
               "with its name.",
               count_text(rise).text);
    return OUTCOME_ERROR;
}

static Outcome check_time_box(Finding *finding, bool accepted)
{
    const Result *const base = finding->results[SIDE_BASE];
    const TimeBox candidate = finding->results[SIDE_CANDIDATE]->time_box;
    if (candidate == TIME_BOX_FOUND)
        strvec_add(
            &finding->reasons,
            "It runs for a set time: under a slower clock it does more. Slower code would "
            "do fewer rounds, and count the same. %s it a fixed number of rounds. If this is "
            "meant, set `time-boxed: true`.",
            finding->results[SIDE_CANDIDATE]->parent
                ? "Give"
                : "Name its framework under `harness`, or give");
    else if (base && base->time_box == TIME_BOX_FOUND && candidate == TIME_BOX_NONE && !accepted)
        strvec_add(&finding->reasons,
                   "The base ran for a set time, so its count says nothing of its speed. If the "
                   "candidate repairs that, pass --accept with its name.");
    else
        return OUTCOME_UNCHANGED;
    return OUTCOME_ERROR;
}

static void choose_judged(Finding *finding)
{
    const Metric *const steady = result_metric(finding->results[SIDE_CANDIDATE], METRIC_STEADY);
    if (steady && finding_compare_metric(finding, steady, &finding->judged)) {
        finding->metric = finding->judged_by = METRIC_STEADY;
        return;
    }
    finding->judged = finding->seeds;
    if (steady && result_metric(finding->results[SIDE_BASE], METRIC_STEADY))
        strvec_add(&finding->notes, "The sides link the C library differently, or only one runs "
                                    "it, so it is judged by instructions and not by steady.");
}

static Outcome compare(Finding *finding, Attribution *attribution, const Policy *policy)
{
    const Result *const base = finding->results[SIDE_BASE];
    const Result *const candidate = finding->results[SIDE_CANDIDATE];
    note_differences(finding);
    finding->seeds = seeds_compare(base->metrics.items, candidate->metrics.items);
    choose_judged(finding);
    finding->outcome = OUTCOME_UNCHANGED;
    if (!check_metrics_present(finding))
        return OUTCOME_ERROR;
    const bool accepted = is_accepted(policy, finding);
    VEC_EACH (limits, &candidate->limits)
        compare_metric(finding, limits, attribution, accepted);
    if (finding->seeds.delta.min || finding->seeds.delta.max)
        finding->outcome = worse(finding->outcome, OUTCOME_WITHIN);
    address_hashing_check(finding);
    finding->likeness = likeness_of(finding->results);
    finding->outcome = worse(finding->outcome, check_likeness(finding, accepted));
    finding->outcome = worse(finding->outcome, iterations_check(finding, accepted));
    return worse(finding->outcome, check_other_threads(finding, accepted));
}

static Outcome judge_new(Finding *finding)
{
    if (!check_metrics_present(finding))
        return OUTCOME_ERROR;
    Outcome outcome = OUTCOME_NEW;
    VEC_EACH (limits, &finding->results[SIDE_CANDIDATE]->limits)
        outcome = worse(outcome, check_budget(finding, limits));
    return outcome;
}

static Outcome judge_missing(Finding *finding, const Results *const runs[SIDES],
                             const Policy *policy)
{
    const Results *const candidate = runs[SIDE_CANDIDATE];
    if (policy->allow_missing)
        return OUTCOME_MISSING;
    strvec_add(&finding->reasons,
               "It is missing from the candidate. If that is meant, pass --allow-missing.");
    if (candidate->shards > 1 && !runs[SIDE_BASE]->shards)
        strvec_add(&finding->reasons,
                   "The candidate is only shard %u of %u: pass the folder that holds all of them.",
                   candidate->shard, candidate->shards);
    return OUTCOME_ERROR;
}

static const char *cause_of(const Result *failed)
{
    static const char verb[] = "failed: ";
    return failed->error + (starts_with(failed->error, verb) ? strlen(verb) : 0);
}

static Outcome judge(Finding *finding, Attribution *attribution, const Policy *policy,
                     bool skipped_by_base)
{
    const Result *const base = finding->results[SIDE_BASE];
    const Result *const candidate = finding->results[SIDE_CANDIDATE];
    if (!candidate)
        return judge_missing(finding, attribution->runs, policy);
    if (candidate->error) {
        strvec_add(&finding->reasons, "The candidate failed: %s", cause_of(candidate));
        return OUTCOME_ERROR;
    }
    if (finding_is_compared(finding))
        return compare(finding, attribution, policy);
    if (!base && skipped_by_base) {
        strvec_add(&finding->reasons, "The base has it too, but --filter or --shard left it out "
                                      "there. Measure the whole base.");
        return OUTCOME_ERROR;
    }
    if (base && !is_accepted(policy, finding)) {
        strvec_add(&finding->reasons, "The base failed: %s", cause_of(base));
        strvec_add(&finding->reasons, "%s, pass --accept with its name.",
                   base->original.instructions
                       ? "It ran by the candidate's definition. If it cannot"
                       : "If the candidate repairs it");
        return OUTCOME_ERROR;
    }
    if (base)
        strvec_add(&finding->notes, "The base failed, which was accepted, so it counts as new.");
    return judge_new(finding);
}

static bool arose_inside(const Result *result, const char *reason)
{
    return result && strvec_contains(&result->unpinned, reason) &&
           !strvec_contains(&result->outside, reason);
}

Finding finding_judge(Attribution *attribution, const ResultPair *pair, const Policy *policy)
{
    const Result *const *const results = pair->results;
    Finding finding = {.results = {results[SIDE_BASE], results[SIDE_CANDIDATE]},
                       .judged_by = METRIC_INSTRUCTIONS,
                       .metric = METRIC_INSTRUCTIONS};
    for (Side side = 0; side < SIDES; side++) {
        const Result *const result = results[side];
        if (!result)
            continue;
        finding.name = result->name;
        finding.measured[side] = !result->error;
        if (finding.measured[side]) {
            finding.seeds.seed_count = result->metrics.items[0].counts.count;
            finding.seeds.counts[side] = spread_of(result->metrics.items);
        }
        VEC_EACH (reason, &result->unpinned)
            strvec_add_once(&finding.unpinned, *reason);
    }
    VEC_EACH (reason, &finding.unpinned)
        if (!arose_inside(results[SIDE_BASE], *reason) &&
            !arose_inside(results[SIDE_CANDIDATE], *reason))
            strvec_add(&finding.outside, "%s", *reason);
    finding.outcome = judge(&finding, attribution, policy, pair->skipped_by_base);
    if (finding.measured[SIDE_CANDIDATE])
        finding.outcome =
            worse(finding.outcome, check_time_box(&finding, is_accepted(policy, &finding)));
    return finding;
}

void finding_free(Finding *finding)
{
    growth_free(&finding->growth);
    strvec_free(&finding->reasons);
    strvec_free(&finding->notes);
    likeness_free(&finding->likeness);
    strvec_free(&finding->unpinned);
    strvec_free(&finding->outside);
    free(finding->functions.items);
    strvec_free(&finding->hot_path.path);
}
