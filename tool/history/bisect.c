#include "history/bisect.h"

#include "base/number.h"

typedef enum { STANDING_GOOD, STANDING_BAD, STANDING_UNKNOWN } Standing;

/* A bisection under way. */
typedef struct {
    Bisection *bisection;
    Judge judge;
    Verdict *verdicts; /* of each commit that has results, against the good one */
} Search;

Verdict bisection_judge(const Bisection *bisection, size_t base, size_t candidate)
{
    return judge_commits(&bisection->measured[base].results,
                         &bisection->measured[candidate].results);
}

static bool was_tried(const Search *search, size_t index)
{
    return search->bisection->measured[index].folder;
}

static bool try_commit(Search *search, size_t index, Error *error)
{
    Bisection *const bisection = search->bisection;
    Measured *const measured = &bisection->measured[index];
    if (!sequence_measure(&bisection->sequence, &bisection->commits.items[index], measured, error))
        return false;
    judge_set_limits(&search->judge, &measured->results);
    if (index && !measured->error)
        search->verdicts[index] = bisection_judge(bisection, 0, index);
    return true;
}

static Standing standing_of(const Verdict *verdict, const Finding *finding)
{
    if (!finding || !finding_is_compared(finding))
        return STANDING_UNKNOWN;
    char *const reason = judge_find_break(verdict, finding);
    const Standing standing = reason                                  ? STANDING_UNKNOWN
                              : finding->outcome == OUTCOME_REGRESSED ? STANDING_BAD
                                                                      : STANDING_GOOD;
    free(reason);
    return standing;
}

/* By the commits that have been tried, for this benchmark or another. */
static Culprit narrow(const Search *search, const char *name)
{
    Culprit span = {0};
    for (size_t index = 1; !span.after; index++) {
        const Verdict *const verdict = &search->verdicts[index];
        const Standing standing = standing_of(verdict, verdict_finding(verdict, name));
        if (standing != STANDING_UNKNOWN)
            *(standing == STANDING_BAD ? &span.after : &span.before) = index;
    }
    return span;
}

/* The middle of the longest stretch that is untried, since commits that do not build tend to be
 * neighbours; 0 if there is none. */
static size_t choose_next(const Search *search, Culprit span)
{
    size_t next = 0, longest = 0, length = 0;
    for (size_t index = span.before + 1; index < span.after; index++) {
        length = was_tried(search, index) ? 0 : length + 1;
        if (length > longest) {
            longest = length;
            next = index - length / 2;
        }
    }
    return next;
}

static void add_culprit(Bisection *bisection, Culprit span, const char *name)
{
    Culprit *same = NULL;
    VEC_EACH (culprit, &bisection->culprits)
        if (culprit->before == span.before && culprit->after == span.after)
            same = culprit;
    strvec_add(same ? &same->benchmarks : &span.benchmarks, "%s", name);
    if (!same)
        VEC_PUSH(&bisection->culprits, span);
}

static bool search_for(Search *search, const char *name, Error *error)
{
    for (;;) {
        const Culprit span = narrow(search, name);
        const size_t next = choose_next(search, span);
        if (!next)
            return true;
        workspace_announce(&search->bisection->workspace, "%s regresses in one of %s commits", name,
                           number_count(span.after - span.before).text);
        if (!try_commit(search, next, error))
            return false;
    }
}

static void add_error(Bisection *bisection, const Verdict *verdict, const Finding *finding)
{
    char *const reason = finding_is_compared(finding) ? judge_find_break(verdict, finding) : NULL;
    if (reason)
        strvec_add(&bisection->errors, "%s cannot be judged. %s", finding->name, reason);
    for (Side side = 0; !reason && side < SIDES; side++)
        if (!finding->measured[side])
            strvec_add(&bisection->errors, "%s was not counted at the %s commit: %s", finding->name,
                       side == SIDE_BASE ? "good" : "bad",
                       finding->results[side] ? finding->results[side]->error : "it is not there");
    free(reason);
}

static bool try_end(Search *search, size_t index, Error *error)
{
    const Bisection *const bisection = search->bisection;
    return try_commit(search, index, error) &&
           (!bisection->measured[index].error ||
            error_set(error, "the %s commit, " SHORT_ID ", cannot be counted: %s",
                      index ? "bad" : "good", bisection->commits.items[index].id,
                      bisection->measured[index].error));
}

static int oldest_first(const void *left, const void *right)
{
    const Culprit *const a = left, *const b = right;
    return a->after != b->after ? COMPARE(a->after, b->after) : COMPARE(a->before, b->before);
}

/* A commit that is tried for one benchmark may show that another regressed earlier, and recovered.
 * So the searches go on until none of them needs another. */
static bool search_all(Search *search, Error *error)
{
    Bisection *const bisection = search->bisection;
    const size_t last = bisection->commits.count - 1;
    if (!try_end(search, 0, error) || !try_end(search, last, error))
        return false;
    const Verdict *const whole = &search->verdicts[last];
    StrVec names = {0};
    VEC_EACH (finding, &whole->findings) {
        const Standing standing = standing_of(whole, finding);
        if (standing == STANDING_BAD)
            strvec_add(&names, "%s", finding->name);
        else if (standing == STANDING_UNKNOWN && finding->outcome != OUTCOME_NEW)
            add_error(bisection, whole, finding);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < names.count;) {
        const bool is_found = !choose_next(search, narrow(search, names.items[i]));
        ok = search_for(search, names.items[i], error);
        i = is_found ? i + 1 : 0;
    }
    VEC_EACH (name, &names)
        add_culprit(bisection, narrow(search, *name), *name);
    VEC_SORT(&bisection->culprits, oldest_first);
    strvec_free(&names);
    return ok;
}

static bool list_commits(Bisection *bisection, const char *good, const char *bad, Error *error)
{
    const Checkout *const checkout = &bisection->workspace.checkout;
    char *const first = git_resolve(checkout, good, error);
    char *const last = first ? git_resolve(checkout, bad, error) : NULL;
    const bool ok = last && git_log_from(checkout, first, last, &bisection->commits, error) &&
                    (bisection->commits.count > 1 ||
                     error_set(error,
                               "%s and %s are the same commit; for changes that are not committed, "
                               "use `irgrind gate --against`",
                               good, bad));
    free(last);
    free(first);
    return ok;
}

bool bisect(Bisection *bisection, const char *good, const char *bad, WorkspaceOptions options,
            Error *error)
{
    *bisection = (Bisection){options, .sequence.workspace = &bisection->workspace};
    if (!workspace_open(&bisection->workspace, &bisection->options, error) ||
        !list_commits(bisection, good, bad, error))
        return false;
    const size_t count = bisection->commits.count;
    bisection->measured = mem_alloc(count, sizeof *bisection->measured);
    Search search = {bisection, judge_new(&bisection->workspace.suite, &bisection->options.run),
                     mem_alloc(count, sizeof *search.verdicts)};
    const bool ok = search_all(&search, error);
    for (size_t i = 0; i < count; i++)
        verdict_free(&search.verdicts[i]);
    free(search.verdicts);
    judge_free(&search.judge);
    return ok;
}

void bisection_free(Bisection *bisection)
{
    for (size_t i = 0; bisection->measured && i < bisection->commits.count; i++)
        measured_free(&bisection->measured[i]);
    free(bisection->measured);
    VEC_EACH (culprit, &bisection->culprits)
        strvec_free(&culprit->benchmarks);
    free(bisection->culprits.items);
    strvec_free(&bisection->errors);
    commits_free(&bisection->commits);
    sequence_free(&bisection->sequence);
    workspace_close(&bisection->workspace);
}
