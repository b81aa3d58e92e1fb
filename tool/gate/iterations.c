#include "gate/iterations.h"

#include "gate/check.h"

#include <stdlib.h>

/* Catch2 and Google Benchmark move the number a little with any change. */
static bool is_clearly_fewer(int64_t these, int64_t those)
{
    return these < those - those / 10;
}

static bool has_fewer(const Result *one, const Result *other)
{
    return is_clearly_fewer(one->iterations, other->iterations) ||
           (one->warm_ups && is_clearly_fewer(one->warm_ups, other->warm_ups));
}

static char *describe(const Result *base, const Result *candidate)
{
    const bool by_warm_ups = base->iterations == candidate->iterations;
    return mem_printf("%s: %s in the base and %s in the candidate",
                      by_warm_ups ? "Iterations to warm up" : "Iterations",
                      count_text(by_warm_ups ? base->warm_ups : base->iterations).text,
                      count_text(by_warm_ups ? candidate->warm_ups : candidate->iterations).text);
}

Outcome iterations_check(Finding *finding, bool accepted)
{
    const Result *const base = finding->results[SIDE_BASE];
    const Result *const candidate = finding->results[SIDE_CANDIDATE];
    const bool seems_slower = has_fewer(candidate, base);
    if (!seems_slower && !has_fewer(base, candidate))
        return OUTCOME_UNCHANGED;
    const bool is_error = seems_slower && finding->outcome == OUTCOME_IMPROVED && !accepted;
    char *const numbers = describe(base, candidate);
    if (is_error)
        strvec_add(&finding->reasons,
                   "%s. Slower code gets fewer, and yet it counts less. Make every "
                   "iteration do the same work. If they do, pass --accept with its name.",
                   numbers);
    else
        strvec_add(&finding->notes,
                   "%s. If they do not all do the same work, the counts cannot be compared.",
                   numbers);
    free(numbers);
    return is_error ? OUTCOME_ERROR : OUTCOME_UNCHANGED;
}
