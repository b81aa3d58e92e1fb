#include "gate/rules.h"

#include "base/glob.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *outcome_name(Outcome outcome)
{
    static const char *const names[OUTCOMES] = {
        "error", "regressed", "accepted", "improved", "new", "missing", "within", "unchanged",
    };
    return names[outcome];
}

bool policy_covers(const char *accepted, const char *name)
{
    char *const labels = mem_printf("%s/*", accepted);
    const bool covers = glob_match(accepted, name) || glob_match(labels, name);
    free(labels);
    return covers;
}

static bool is_accepted(const Policy *policy, const char *name)
{
    VEC_EACH (accepted, &policy->accepted)
        if (policy_covers(*accepted, name))
            return true;
    return false;
}

double finding_percent(const Finding *finding)
{
    const int64_t base = finding->seeds.counts[SIDE_BASE].median;
    const int64_t delta = finding->seeds.delta.median;
    return !delta ? 0 : base ? 100 * (double)delta / (double)base : INFINITY;
}

static Number count_text(int64_t count)
{
    return number_count((uint64_t)count);
}

static char *limits_text(const Limits *limits)
{
    StrVec parts = {0};
    strvec_add(&parts, "threshold %s", threshold_text(limits->threshold).text);
    if (limits->max)
        strvec_add(&parts, "max %s", count_text(limits->max).text);
    VEC_EACH (limit, &limits->functions)
        strvec_add(&parts, "%s %s", limit->pattern, threshold_text(limit->threshold).text);
    return strvec_join_and_free(&parts, ", ");
}

static void note_differences(Finding *finding)
{
    const Result *const base = finding->results[SIDE_BASE];
    const Result *const candidate = finding->results[SIDE_CANDIDATE];
    char *const was = limits_text(&base->limits), *const is = limits_text(&candidate->limits);
    if (strcmp(was, is) != 0)
        strvec_add(&finding->notes,
                   "The limits differ, and the candidate's hold: %s (the base's: %s).", is, was);
    free(was);
    free(is);
    if (base->counts.count != candidate->counts.count)
        strvec_add(&finding->notes,
                   "The sides ran %zu and %zu seeds; only those that both ran are compared.",
                   base->counts.count, candidate->counts.count);
}

static void check_function(Finding *finding, const FunctionLimit *limit, const Change *change)
{
    const Cost base = change->cost[SIDE_BASE], delta = change_delta(change);
    const ThresholdText threshold = threshold_text(limit->threshold);
    if (!change->on[SIDE_BASE] && limit->threshold.relative)
        strvec_add(&finding->notes, "%s is new, so its limit of %s has no base yet.",
                   change->function->name, threshold.text);
    else if (delta > threshold_allowance(limit->threshold, base) &&
             delta > seeds_noise(&finding->seeds))
        strvec_add(&finding->reasons, "%s and its callees: %s (%s) is over the limit of %s for %s.",
                   change->function->name, number_delta(delta).text,
                   number_change(cost_percent(base, change->cost[SIDE_CANDIDATE])).text,
                   threshold.text, limit->pattern);
}

/* Returns whether every limit could be checked. */
static bool check_functions(Finding *finding, const Limits *limits, const Changes *inclusive)
{
    bool all_matched = true;
    VEC_EACH (limit, &limits->functions) {
        bool matched = false;
        VEC_EACH (change, inclusive) {
            if (change->on[SIDE_CANDIDATE] && glob_match(limit->pattern, change->function->name)) {
                matched = true;
                check_function(finding, limit, change);
            }
        }
        if (!matched)
            strvec_add(&finding->reasons,
                       "The limit for %s matches no function. Was it inlined or renamed?",
                       limit->pattern);
        all_matched &= matched;
    }
    return all_matched;
}

static Outcome check_threshold(Finding *finding, Threshold threshold)
{
    const SeedComparison *const seeds = &finding->seeds;
    const int64_t delta = seeds->delta.median;
    if (seeds->delta.min == 0 && seeds->delta.max == 0)
        return OUTCOME_UNCHANGED;
    if (llabs(delta) <= threshold_allowance(threshold, seeds->counts[SIDE_BASE].median))
        return OUTCOME_WITHIN;
    if (llabs(delta) <= seeds_noise(seeds)) {
        strvec_add(
            &finding->notes,
            "%s is past the threshold of %s, but within the %s that the seeds alone move it.",
            number_delta(delta).text, threshold_text(threshold).text,
            count_text(seeds_noise(seeds)).text);
        return OUTCOME_WITHIN;
    }
    if (delta < 0)
        return OUTCOME_IMPROVED;
    strvec_add(&finding->reasons, "%s instructions (%s) is over the threshold of %s.",
               number_delta(delta).text, number_change(finding_percent(finding)).text,
               threshold_text(threshold).text);
    return OUTCOME_REGRESSED;
}

/* A hard budget holds for every seed, for a new benchmark, and whatever is accepted. */
static bool check_budget(Finding *finding)
{
    const Result *const candidate = finding->results[SIDE_CANDIDATE];
    const int64_t count = spread_of(candidate, candidate->counts.count).max;
    if (!candidate->limits.max || count <= candidate->limits.max)
        return true;
    strvec_add(&finding->reasons, "%s instructions is over the hard budget (max) of %s.",
               count_text(count).text, count_text(candidate->limits.max).text);
    return false;
}

static Outcome compare(Finding *finding, Explainer *explainer, const Policy *policy)
{
    const Limits *const limits = &finding->results[SIDE_CANDIDATE]->limits;
    finding->seeds = seeds_compare(finding->results[SIDE_BASE], finding->results[SIDE_CANDIDATE]);
    note_differences(finding);
    Outcome outcome = check_threshold(finding, limits->threshold);
    const bool within_budget = check_budget(finding);
    if (outcome >= OUTCOME_WITHIN && within_budget && !limits->functions.count)
        return outcome;

    Error error;
    Explanation explanation;
    if (!explanation_make(&explanation, explainer, finding->results, &error)) {
        strvec_add(&finding->reasons, "%s", error.message);
        return OUTCOME_ERROR;
    }
    if (limits->functions.count && !explanation.inclusive.count) {
        strvec_add(&finding->reasons, "It has function limits, but a side has no function costs.");
        return OUTCOME_ERROR;
    }
    const bool checked = check_functions(finding, limits, &explanation.inclusive);
    free(explanation.inclusive.items);
    if (!checked)
        outcome = OUTCOME_ERROR;
    else if (finding->reasons.count)
        outcome = within_budget && is_accepted(policy, finding->name) ? OUTCOME_ACCEPTED
                                                                      : OUTCOME_REGRESSED;
    if (outcome < OUTCOME_WITHIN)
        finding->functions = explanation.self;
    else
        free(explanation.self.items);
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

static Outcome judge(Finding *finding, Explainer *explainer, const Policy *policy)
{
    const Result *const base = finding->results[SIDE_BASE];
    const Result *const candidate = finding->results[SIDE_CANDIDATE];
    if (!candidate)
        return judge_missing(finding, explainer->runs, policy);
    if (candidate->error) {
        strvec_add(&finding->reasons, "The candidate failed: %s", candidate->error);
        return OUTCOME_ERROR;
    }
    if (finding_is_compared(finding))
        return compare(finding, explainer, policy);
    if (base && !is_accepted(policy, finding->name)) {
        strvec_add(&finding->reasons, "The base failed: %s", base->error);
        strvec_add(&finding->reasons, "If the candidate repairs it, pass --accept with its name.");
        return OUTCOME_ERROR;
    }
    if (base)
        strvec_add(&finding->notes, "The base failed, which was accepted, so it counts as new.");
    return check_budget(finding) ? OUTCOME_NEW : OUTCOME_REGRESSED;
}

Finding finding_judge(Explainer *explainer, const Result *const results[SIDES],
                      const Policy *policy)
{
    Finding finding = {.results = {results[SIDE_BASE], results[SIDE_CANDIDATE]}};
    for (Side side = 0; side < SIDES; side++) {
        const Result *const result = results[side];
        if (!result)
            continue;
        finding.name = result->name;
        finding.measured[side] = !result->error;
        if (finding.measured[side]) {
            finding.seeds.seed_count = result->counts.count;
            finding.seeds.counts[side] = spread_of(result, result->counts.count);
        }
        VEC_EACH (reason, &result->unpinned)
            strvec_add_once(&finding.unpinned, *reason);
    }
    finding.outcome = judge(&finding, explainer, policy);
    return finding;
}

void finding_free(Finding *finding)
{
    strvec_free(&finding->reasons);
    strvec_free(&finding->notes);
    strvec_free(&finding->unpinned);
    free(finding->functions.items);
    strvec_free(&finding->hot_path.path);
}
