#include "history/series/steps.h"

#include "base/escape.h"
#include "base/file.h"
#include "base/json.h"
#include "history/series/commit_store.h"
#include "render/change_table.h"

#include "config.h"

enum { MAX_STEPS_SIZE = 64 << 20, STEP_FUNCTIONS = 8 };

static json_t *step_json(const char *status, const Finding *finding, const StrVec *reasons,
                         const Changes *functions)
{
    StrVec notes = strvec_copy(&finding->notes);
    if (finding->likeness.warning)
        strvec_add(&notes, "%s", finding->likeness.warning);
    VEC_EACH (reason, &finding->unpinned)
        strvec_add(&notes, "Not pinned: %s", *reason);
    json_t *const step =
        json_pack("{ss so so so so}", "status", status, "metric", escape_json(finding->metric),
                  "reasons", strvec_json(reasons), "notes", strvec_json(&notes), "functions",
                  changes_json(functions, STEP_FUNCTIONS));
    strvec_free(&notes);
    return step;
}

/* For free(); NULL if none did. */
static char *describe_changed_conditions(json_t *before, const json_t *after)
{
    StrVec names = {0};
    const char *name;
    json_t *state;
    json_object_foreach (before, name, state)
        if (json_object_get(after, name) && !json_equal(state, json_object_get(after, name)))
            strvec_add(&names, "%s", name);
    char *const list = strvec_join_and_free(&names, ", ");
    char *const sentence =
        *list ? mem_printf("They were not built alike: %s changed.", list) : NULL;
    free(list);
    return sentence;
}

static json_t *steps_of(const Verdict *verdict, const char *changed_conditions)
{
    json_t *const steps = json_object();
    VEC_EACH (finding, &verdict->findings) {
        if (!finding_is_compared(finding))
            continue;
        char *reason = judge_find_break(verdict, finding);
        reason = reason ? reason : mem_strdup_optional(changed_conditions);
        if (reason)
            json_object_set_new(
                steps, finding->name,
                step_json(STATUS_BREAK, finding, STRVEC_OF_ONE(reason), &(Changes){0}));
        else if (finding->outcome < OUTCOME_WITHIN)
            json_object_set_new(steps, finding->name,
                                step_json(outcome_name(finding->outcome), finding,
                                          &finding->reasons, &finding->functions));
        free(reason);
    }
    return steps;
}

static bool load_results(StepFinder *finder, const char *commit, Results *results, Error *error)
{
    if (finder->loaded_id && strcmp(finder->loaded_id, commit) == 0) {
        *results = finder->loaded;
        finder->loaded = (Results){0};
        finder->loaded_id = NULL;
        return true;
    }
    char *const path = mem_printf("%s/%s/" RESULTS_FILE, finder->store, commit);
    const bool ok = results_load(results, path, error);
    if (ok)
        judge_set_limits(finder->judge, results);
    free(path);
    return ok || error_append(error, STORE_REMEDY);
}

static json_t *judge_pair(StepFinder *finder, const StoredCommit *base,
                          const StoredCommit *candidate, Error *error)
{
    Results before = {0}, after = {0};
    json_t *steps = NULL;
    if (load_results(finder, base->id, &before, error) &&
        load_results(finder, candidate->id, &after, error)) {
        Verdict verdict = judge_commits(&before, &after);
        char *const changed = describe_changed_conditions(base->conditions, candidate->conditions);
        steps = steps_of(&verdict, changed);
        free(changed);
        verdict_free(&verdict);
        results_free(&finder->loaded);
        finder->loaded = after;
        finder->loaded_id = candidate->id;
    }
    results_free(&before);
    return steps;
}

/* NULL unless the file is whole, and has that key. */
static json_t *load_steps(const char *path, const char *key)
{
    Error absent;
    size_t size;
    char *const text = file_read(path, MAX_STEPS_SIZE, &size, &absent);
    json_t *const root = text ? json_loadb(text, size, 0, NULL) : NULL, *steps = NULL, *step;
    const char *stored, *name, *status, *metric;
    bool ok = root && json_unpack(root, "{ss so}", "key", &stored, "steps", &steps) == 0 &&
              strcmp(stored, key) == 0 && json_is_object(steps);
    json_object_foreach (steps, name, step)
        ok = ok && json_unpack(step, "{ss ss s[] s[] s[]}", "status", &status, "metric", &metric,
                               "reasons", "notes", "functions") == 0;
    steps = ok ? json_incref(steps) : NULL;
    json_decref(root);
    free(text);
    return steps;
}

json_t *steps_between(StepFinder *finder, const StoredCommit *base, const StoredCommit *candidate,
                      Error *error)
{
    char *const path = mem_printf("%s/%s/steps-%.12s.json", finder->store, candidate->id, base->id);
    char *const key =
        mem_printf("%s %s %s %s", PACKAGE_VERSION, finder->limits, base->digest, candidate->digest);
    json_t *steps = load_steps(path, key);
    Error read_only; /* which costs only time */
    if (!steps && (steps = judge_pair(finder, base, candidate, error)) &&
        file_remove_tree(path, &read_only)) /* a link would lead out of the store */
        json_save_and_free(json_pack("{ss sO}", "key", key, "steps", steps), path, &read_only);
    free(key);
    free(path);
    return steps;
}

void step_finder_free(StepFinder *finder)
{
    free(finder->limits);
    results_free(&finder->loaded);
}
