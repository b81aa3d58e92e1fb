#include "gate/verdict.h"

#include "os/process.h"
#include "results/function_costs.h"
#include "results/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Reading profiles is the one slow step, and a change that breaks more than this has one cause. */
enum { MAX_TRACED = 20, MAX_TRACED_NODES = 250 * 1000 };

static void compare_part(Verdict *verdict, Mismatch part)
{
    if (strcmp(part.values[SIDE_BASE], part.values[SIDE_CANDIDATE]) != 0)
        VEC_PUSH(&verdict->mismatches, part);
}

static void compare_fingerprints(Verdict *verdict, const Fingerprint *base,
                                 const Fingerprint *candidate)
{
    for (FingerprintField field = 0; field < FINGERPRINT_FIELDS; field++)
        if (fingerprints_differ_in(field, base, candidate))
            compare_part(verdict, (Mismatch){fingerprint_key(field),
                                             NULL,
                                             {base->fields[field], candidate->fields[field]}});
    const bool levers_agree =
        strcmp(base->fields[FINGERPRINT_LEVERS], candidate->fields[FINGERPRINT_LEVERS]) == 0;
    VEC_EACH (finding, &verdict->findings) {
        if (levers_agree && finding_is_compared(finding))
            compare_part(verdict, (Mismatch){fingerprint_key(FINGERPRINT_LEVERS),
                                             finding->name,
                                             {finding->results[SIDE_BASE]->levers,
                                              finding->results[SIDE_CANDIDATE]->levers}});
    }
    if (verdict->mismatches.count && !verdict->policy->allow_mismatch)
        strvec_add(&verdict->errors,
                   "The fingerprints differ, so the counts are not comparable. Measure both sides "
                   "on one set-up, as --against does, or pass --allow-mismatch.");
}

/* A shard goes only with the same shard: all else would look new. */
static void compare_shards(Verdict *verdict, const Results *base, const Results *candidate)
{
    if (base->shards > 1 && (base->shard != candidate->shard || base->shards != candidate->shards))
        strvec_add(&verdict->errors,
                   "The base is only shard %u of %u: pass the folder that holds all of them.",
                   base->shard, base->shards);
    else if (candidate->shards > 1)
        strvec_add(&verdict->notes, "This is the verdict of shard %u of %u alone.",
                   candidate->shard, candidate->shards);
}

/* A case has no base if its whole benchmark failed there or was left out, and is not new for that.
 * The failure then stands for each case, and not for itself. */
static void pair_with_parents(ResultPair *pairs, size_t count, Interner *names)
{
    for (ResultPair *pair = pairs; pair < pairs + count; pair++) {
        const Result *const candidate = pair->results[SIDE_CANDIDATE];
        if (pair->results[SIDE_BASE] || !candidate || !candidate->parent || !candidate->definition)
            continue;
        char *const name = mem_strdup(candidate->name);
        for (char *slash; !pair->results[SIDE_BASE] && strlen(name) > strlen(candidate->parent) &&
                          (slash = strrchr(name, '/'));) {
            *slash = '\0';
            const uint32_t id = intern_number(names, name);
            ResultPair *const whole = id < count ? &pairs[id] : NULL;
            if (!whole || whole->results[SIDE_CANDIDATE])
                continue;
            pair->skipped_by_base |= whole->skipped_by_base && strcmp(name, candidate->parent) == 0;
            if (whole->results[SIDE_BASE] && whole->results[SIDE_BASE]->error) {
                pair->results[SIDE_BASE] = whole->results[SIDE_BASE];
                whole->stands_for_cases = true;
            }
        }
        free(name);
    }
}

static void judge_benchmarks(Verdict *verdict)
{
    Interner names = {0};
    VEC(ResultPair) pairs = {0};
    for (Side side = 0; side < SIDES; side++) {
        VEC_EACH (result, &verdict->attribution.runs[side]->benchmarks) {
            const uint32_t id = intern_number(&names, result->name);
            if (id >= pairs.count)
                VEC_PUSH(&pairs, (ResultPair){0});
            pairs.items[id].results[side] = result;
        }
    }
    VEC_EACH (name, &verdict->attribution.runs[SIDE_BASE]->run.skipped) {
        const uint32_t id = intern_number(&names, *name);
        if (id >= pairs.count)
            VEC_PUSH(&pairs, (ResultPair){0});
        pairs.items[id].skipped_by_base = true;
    }
    pair_with_parents(pairs.items, pairs.count, &names);
    VEC_EACH (pair, &pairs)
        if (pair->results[SIDE_CANDIDATE] || (pair->results[SIDE_BASE] && !pair->stands_for_cases))
            VEC_PUSH(&verdict->findings,
                     finding_judge(&verdict->attribution, pair, verdict->policy));
    free(pairs.items);
    interner_free(&names);
}

static int by_outcome(const void *left, const void *right)
{
    const Finding *const a = left, *const b = right;
    if (a->outcome != b->outcome)
        return COMPARE(a->outcome, b->outcome);
    const double a_size = fabs(finding_percent(a)), b_size = fabs(finding_percent(b));
    return a_size != b_size ? COMPARE(b_size, a_size) : strcmp(a->name, b->name);
}

/* Not an error, since each shard of a matrix is given the same options. */
static void note_unused_accepts(Verdict *verdict)
{
    VEC_EACH (accepted, &verdict->policy->accepted) {
        bool used = false;
        VEC_EACH (finding, &verdict->findings)
            used = used || policy_covers(*accepted, finding_result(finding));
        if (!used)
            strvec_add(&verdict->notes, "--accept=%s names none of these benchmarks.", *accepted);
    }
}

Verdict verdict_judge(const Results *base, const Results *candidate, const Policy *policy)
{
    Verdict verdict = {.policy = policy,
                       .attribution = {{base, candidate},
                                       function_tables_pair(&base->functions, &candidate->functions,
                                                            &policy->renames),
                                       &policy->renames}};
    judge_benchmarks(&verdict);
    VEC_SORT(&verdict.findings, by_outcome);
    VEC_EACH (finding, &verdict.findings) {
        verdict.counts[finding->outcome]++;
        verdict.unpinned += finding->unpinned.count > 0;
        verdict.warnings += finding->likeness.warning != NULL;
    }
    compare_fingerprints(&verdict, &base->fingerprint, &candidate->fingerprint);
    compare_shards(&verdict, base, candidate);
    note_unused_accepts(&verdict);
    char *const self_skipped = results_describe_self_skipped(candidate);
    if (self_skipped)
        VEC_PUSH(&verdict.notes, self_skipped);
    if (verdict.findings.count && verdict.counts[OUTCOME_NEW] == verdict.findings.count)
        strvec_add(&verdict.notes, "Nothing was compared: the base has none of these benchmarks.");
    if (!candidate->benchmarks.count && candidate->shards <= 1)
        strvec_add(&verdict.errors, "The candidate has no benchmarks.");
    verdict.status = verdict.errors.count || verdict.counts[OUTCOME_ERROR] ? VERDICT_ERROR
                     : verdict.counts[OUTCOME_REGRESSED]                   ? VERDICT_REGRESSION
                                                                           : VERDICT_PASS;
    return verdict;
}

const Finding *verdict_finding(const Verdict *verdict, const char *name)
{
    VEC_EACH (finding, &verdict->findings)
        if (strcmp(finding->name, name) == 0)
            return finding;
    return NULL;
}

void verdict_find_hot_paths(Verdict *verdict, bool all)
{
    size_t traced = 0, nodes = 0;
    VEC_EACH (finding, &verdict->findings) {
        const bool grew =
            finding->outcome == OUTCOME_REGRESSED || finding->outcome == OUTCOME_ACCEPTED;
        if (!grew || !finding_is_compared(finding))
            continue;
        if (!all && (++traced > MAX_TRACED || nodes > MAX_TRACED_NODES))
            break;
        CallTree tree;
        Error absent; /* as is usual for a committed results.json */
        if (!attribution_calltree(&tree, finding->results, finding->metric,
                                  &verdict->policy->renames, &absent))
            continue;
        finding->hot_path = hot_path_find(&tree);
        /* Steady has no lines, and differs from Ir only in the C library and by a `rep`. */
        const char *const event = finding_explains_judged(finding) ? "Ir" : finding->metric;
        finding->growth = growth_find(finding->results, &finding->functions,
                                      &finding->hot_path.path, event, &verdict->policy->renames);
        nodes += tree.nodes.count;
        calltree_free(&tree);
    }
}

void verdict_quote_errors(Verdict *verdict)
{
    VEC_EACH (finding, &verdict->findings) {
        char **const warning = &finding->likeness.warning;
        char *const path = *warning ? store_errors_path(finding_result(finding)) : NULL;
        struct stat status; /* results from a pull request must not link to our other files */
        if (path && lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size) {
            Error quoted;
            error_set(&quoted, "%s Its standard error is now:", *warning);
            process_quote_errors(path, &quoted);
            free(*warning);
            *warning = mem_strdup(quoted.message);
        }
        free(path);
    }
}

void verdict_free(Verdict *verdict)
{
    VEC_EACH (finding, &verdict->findings)
        finding_free(finding);
    free(verdict->findings.items);
    pairing_free(&verdict->attribution.pairing);
    free(verdict->mismatches.items);
    strvec_free(&verdict->errors);
    strvec_free(&verdict->notes);
}
