#include "history/changed_inputs.h"

#include "base/escape.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "history/unread_settings.h"
#include "os/file_kinds.h"

/* The base is given the candidate's. */
static bool is_standard_input(const Workspace *workspace, const char *relative)
{
    char *const path = path_join(workspace->checkout.top, relative);
    bool found = false;
    VEC_EACH (benchmark, &workspace->suite.benchmarks) {
        char *const input = suite_input(&workspace->suite, benchmark);
        found = found || (input && file_is_same(input, path));
        free(input);
    }
    free(path);
    return found;
}

/* The length of the outermost folder of `path` that a benchmark listed or looked for in vain, and
 * that holds no code; else 0. */
static size_t data_folder(const Review *candidate, const char *path)
{
    size_t found = 0;
    for (const char *slash = path; !found && (slash = strchr(slash + 1, '/'));) {
        char *const folder = mem_strndup(path, (size_t)(slash - path));
        const Use use = review_use_of(candidate, &candidate->counted, folder);
        const bool is_data = (use & USE_LIST || (use && !tree_has(candidate->tree, folder))) &&
                             !tree_has_sources_in(candidate->tree, folder);
        found = is_data ? strlen(folder) : 0;
        free(folder);
    }
    return found;
}

/* Whether more than its mode changed. A file's state ends with its digest. */
static bool has_other_contents(const Review *candidate, const char *path)
{
    const TreeFile *const own = tree_find(candidate->tree, path);
    const TreeFile *const other = tree_find(candidate->other, path);
    return !own || !other || strcmp(strrchr(own->state, ' '), strrchr(other->state, ' ')) != 0;
}

StrVec changed_inputs_of(const Review *candidate)
{
    StrVec inputs = {0};
    VEC_EACH (path, candidate->changed) {
        const bool is_read =
            (review_use_of(candidate, &candidate->all, *path) & (USE_READ | USE_RUN)) == USE_READ &&
            (review_use_of(candidate, &candidate->counted, *path) & USE_READ ||
             !review_use_of(candidate, &candidate->built, *path));
        const bool is_gone = !tree_find(candidate->tree, *path) && data_folder(candidate, *path);
        const bool is_found = !tree_find(candidate->other, *path) && !is_for_people(*path) &&
                              review_use_of(candidate, &candidate->counted, *path) == USE_LOOK;
        if ((is_read || is_gone || is_found) && !is_source_name(*path) &&
            has_other_contents(candidate, *path) && !is_standard_input(candidate->workspace, *path))
            strvec_add(&inputs, "%s", *path);
    }
    return inputs;
}

static bool code_changed(const Review *candidate, const StrVec *inputs)
{
    VEC_EACH (path, candidate->changed)
        if (review_use_of(candidate, &candidate->all, *path) & USE_READ &&
            !strvec_contains_sorted(inputs, *path))
            return true;
    return false;
}

/* By its name alone, or its folder's, since that may stand in an option or a line for a shell. */
static bool names_file(const Review *candidate, const Result *result, const char *path)
{
    const json_t *const command = json_object_get(result->definition, "command");
    char *const folder = mem_strndup(path, data_folder(candidate, path));
    const char *const setup = json_string_value(json_object_get(result->definition, "setup"));
    bool names = setup && strstr(setup, basename(path));
    for (size_t i = 0; i < json_array_size(command); i++) {
        const char *const word = json_string_value(json_array_get(command, i));
        names =
            names || strstr(word, basename(path)) || (*folder && strstr(word, basename(folder)));
    }
    free(folder);
    return names;
}

static bool is_script_of_command(const Revision *candidate, const char *path)
{
    const Review *const review = &candidate->review;
    VEC_EACH (result, &candidate->results.benchmarks)
        if (!review_use_of(review, &review->built, path) && names_file(review, result, path))
            return true;
    return false;
}

StrVec changed_drivers_of(const Revision *candidate)
{
    const Review *const review = &candidate->review;
    StrVec drivers = {0};
    VEC_EACH (path, review->changed)
        if (is_source_name(*path) && review_use_of(review, &review->all, *path) & USE_READ &&
            ((is_benchmark_name(*path) && tree_find(review->other, *path)) ||
             is_script_of_command(candidate, *path)))
            strvec_add(&drivers, "%s", *path);
    if (!code_changed(review, &drivers))
        strvec_free(&drivers);
    return drivers;
}

StrVec changed_fixtures_of(const Revision *base, const Revision *candidate)
{
    const Review *const review = &candidate->review;
    StrVec fixtures = {0};
    VEC_EACH (path, review->changed)
        if (review_use_of(review, &review->built, *path) & USE_READ &&
            !review_use_of(review, &review->counted, *path) && tree_find(review->other, *path) &&
            !is_code_name(*path) && !is_build_file(*path))
            strvec_add(&fixtures, "%s", *path);
    if (!code_changed(review, &fixtures) ||
        results_count_alike(&base->results, &candidate->results))
        strvec_free(&fixtures);
    return fixtures;
}

static void mark_tracked(Revision *side, const Review *candidate, const StrVec *inputs)
{
    VEC_EACH (result, &side->results.benchmarks) {
        json_t *const digests = json_array();
        VEC_EACH (path, inputs) {
            const TreeFile *const file = tree_find(&side->tree, *path);
            char *const text =
                mem_printf("%s %s", *path, file ? strrchr(file->state, ' ') + 1 : "missing");
            if (names_file(candidate, result, *path))
                json_array_append_new(digests, escape_json(text));
            free(text);
        }
        if (json_array_size(digests))
            json_object_set(result->definition, "inputs", digests);
        json_decref(digests);
    }
}

static bool has_fallen(const Result *base, const Result *candidate)
{
    return !base->error && !candidate->error &&
           result_instructions(candidate) < result_instructions(base);
}

/* An input may also be generated, or behind a link. The code under test may be what makes it, so
 * it casts doubt only on a count that fell. */
static void mark_others(Result *base, Result *candidate)
{
    if (!base->named.data || !candidate->named.data ||
        strcmp(base->named.data, candidate->named.data) == 0 ||
        json_object_get(candidate->definition, "inputs"))
        return;
    json_object_set_new(base->definition, "inputs", json_pack("[s]", base->named.data));
    json_object_set_new(candidate->definition, "inputs", json_pack("[s]", candidate->named.data));
}

/* Code writes much that the command does not name, so here it takes less of it, not just other. */
static void mark_less_data(Result *base, Result *candidate)
{
    if (!base->data.digest || candidate->data.bytes >= base->data.bytes - base->data.bytes / 100 ||
        json_object_get(candidate->definition, "inputs"))
        return;
    json_object_set_new(base->definition, "bytes of input", json_integer(base->data.bytes));
    json_object_set_new(candidate->definition, "bytes of input",
                        json_integer(candidate->data.bytes));
}

static void mark_settings(const Revision *base, const Review *review, Result *candidate,
                          json_t *known)
{
    StrVec unread = unread_settings(base, review, candidate->definition, known);
    if (unread.count)
        json_object_set_new(candidate->definition, "settings that no source mentions any more",
                            strvec_json(&unread));
    strvec_free(&unread);
}

static bool mark(Revision *base, Revision *candidate, const StrVec *inputs, Error *error)
{
    mark_tracked(base, &candidate->review, inputs);
    mark_tracked(candidate, &candidate->review, inputs);
    json_t *const settings = json_object();
    Interner names = {0};
    VEC_EACH (result, &base->results.benchmarks)
        intern_number(&names, result->name);
    VEC_EACH (result, &candidate->results.benchmarks) {
        const uint32_t number = intern_number(&names, result->name);
        if (number >= base->results.benchmarks.count ||
            !has_fallen(&base->results.benchmarks.items[number], result))
            continue;
        mark_others(&base->results.benchmarks.items[number], result);
        mark_less_data(&base->results.benchmarks.items[number], result);
        mark_settings(base, &candidate->review, result, settings);
    }
    json_decref(settings);
    interner_free(&names);
    return results_save(&base->results, base->output, error) &&
           results_save(&candidate->results, candidate->output, error);
}

bool changed_inputs_mark(Revision *base, Revision *candidate, Error *error)
{
    StrVec inputs = changed_inputs_of(&candidate->review);
    const bool ok =
        !(code_changed(&candidate->review, &inputs) || revision_builds_differ(base, candidate)) ||
        mark(base, candidate, &inputs, error);
    strvec_free(&inputs);
    return ok;
}
