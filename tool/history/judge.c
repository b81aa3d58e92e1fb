#include "history/judge.h"

#include "base/digest.h"
#include "base/text.h"

#include <inttypes.h>

Judge judge_new(const Suite *suite, const RunOptions *options)
{
    Judge judge = {options, .selection = selection_of(suite, options)};
    VEC_EACH (benchmark, &judge.selection)
        intern_number(&judge.names, (*benchmark)->name);
    return judge;
}

void judge_free(Judge *judge)
{
    free(judge->selection.items);
    interner_free(&judge->names);
}

/* The benchmark of that name, or the one whose label or case it is; or NULL. */
static const Benchmark *find_owner(Judge *judge, const char *name)
{
    char *const start = mem_strdup(name);
    uint32_t number = intern_number(&judge->names, start);
    for (char *slash; number >= judge->selection.count && (slash = strrchr(start, '/'));) {
        *slash = '\0';
        number = intern_number(&judge->names, start);
    }
    free(start);
    return number < judge->selection.count ? judge->selection.items[number] : NULL;
}

static bool is_case(const Benchmark *owner, const char *name)
{
    return owner->harness && strcmp(owner->name, name) != 0;
}

bool judge_covers(Judge *judge, const char *name)
{
    const Benchmark *const owner = find_owner(judge, name);
    return owner && (!is_case(owner, name) || selection_has_case(owner, name, judge->options));
}

Limits judge_limits(Judge *judge, const char *name)
{
    const Benchmark *const owner = find_owner(judge, name);
    const Limits limits = is_case(owner, name)
                              ? benchmark_case_limits(owner, name + strlen(owner->name) + 1)
                          : strcmp(owner->name, name) == 0 ? limits_copy(&owner->limits)
                                                           : limits_copy_thresholds(&owner->limits);
    VEC_EACH (metric, &limits)
        VEC_EACH (function, &metric->functions)
            function->is_optional = true;
    return limits;
}

void judge_set_limits(Judge *judge, Results *results)
{
    VEC_EACH (result, &results->benchmarks) {
        if (!judge_covers(judge, result->name))
            continue;
        limits_free(&result->limits);
        result->limits = judge_limits(judge, result->name);
    }
}

static void describe_limits(FILE *out, const char *name, const Limits *all)
{
    VEC_EACH (limits, all) {
        fprintf(out, "%s %s %d %" PRId64 " %" PRId64 " %" PRId64 "\n", name, limits->metric,
                limits->threshold.relative, limits->threshold.amount, limits->floor, limits->max);
        VEC_EACH (function, &limits->functions)
            fprintf(out, "%s %s\n", function->pattern, threshold_text(function->threshold).text);
    }
}

char *judge_digest(const Judge *judge)
{
    Text text;
    FILE *const out = text_open(&text);
    VEC_EACH (benchmark, &judge->selection) {
        describe_limits(out, (*benchmark)->name, &(*benchmark)->limits);
        VEC_EACH (some, &(*benchmark)->cases)
            describe_limits(out, some->pattern, &some->limits);
    }
    VEC_EACH (filter, &judge->options->filters)
        fprintf(out, "%s\n", *filter);
    char *const description = text_close(&text);
    char *const digest = digest_bytes(description, text.length);
    free(description);
    return digest;
}

typedef struct {
    MetricLimits *limits;
    int64_t max;
} Budget;

typedef VEC(Budget) Budgets;

/* Notes in `lifted` each `max` of `result` that it takes away, as `base` is over it. */
static void lift_budgets(Result *result, const Result *base, Budgets *lifted)
{
    VEC_EACH (limits, &result->limits) {
        const Metric *const metric = limits->max ? result_metric(base, limits->metric) : NULL;
        if (metric && spread_of(metric).max > limits->max) {
            VEC_PUSH(lifted, (Budget){limits, limits->max});
            limits->max = 0;
        }
    }
}

Verdict judge_commits(Results *base, Results *candidate)
{
    static const Policy policy = {.allow_missing = true};
    Budgets lifted = {0};
    Interner names = {0};
    VEC_EACH (result, &base->benchmarks)
        intern_number(&names, result->name);
    VEC_EACH (result, &candidate->benchmarks) {
        const uint32_t number = intern_number(&names, result->name);
        if (number >= base->benchmarks.count)
            continue;
        Result *const before = &base->benchmarks.items[number];
        lift_budgets(result, before, &lifted);
        lift_budgets(before, before, &lifted);
    }
    const Verdict verdict = verdict_judge(base, candidate, &policy);
    VEC_EACH (budget, &lifted)
        budget->limits->max = budget->max;
    free(lifted.items);
    interner_free(&names);
    return verdict;
}

char *judge_find_break(const Verdict *verdict, const Finding *finding)
{
    StrVec lines = {0};
    VEC_EACH (part, &verdict->mismatches) {
        if (part->benchmark && strcmp(part->benchmark, finding->name) != 0)
            continue;
        if (!lines.count)
            strvec_add(&lines, "The fingerprint changed:");
        strvec_add(&lines, "%s: %s \u2192 %s", part->key, part->values[SIDE_BASE],
                   part->values[SIDE_CANDIDATE]);
    }
    if (!lines.count && finding->likeness.differences)
        strvec_add(&lines, "Its definition changed:\n%s", finding->likeness.differences);
    if (!lines.count && finding->outcome == OUTCOME_ERROR)
        strvec_extend(&lines, &finding->reasons);
    return lines.count ? strvec_join_and_free(&lines, "\n") : NULL;
}
