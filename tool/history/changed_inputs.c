#include "history/changed_inputs.h"

#include "base/escape.h"
#include "base/file.h"
#include "history/file_kinds.h"

/* The base is given the candidate's. */
static bool is_standard_input(const Workspace *workspace, const char *relative)
{
    char *const path = file_join(workspace->checkout.top, relative);
    bool found = false;
    VEC_EACH (benchmark, &workspace->suite.benchmarks) {
        char *const input = suite_input(&workspace->suite, benchmark);
        found = found || (input && file_is_same(input, path));
        free(input);
    }
    free(path);
    return found;
}

StrVec changed_inputs_of(const Review *candidate)
{
    StrVec inputs = {0};
    VEC_EACH (path, candidate->changed)
        if ((review_use_of(candidate, &candidate->counted, *path) & (USE_READ | USE_RUN)) ==
                USE_READ &&
            !is_source_name(*path) && !is_standard_input(candidate->workspace, *path))
            strvec_add(&inputs, "%s", *path);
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

/* By its name alone, since it may stand in an option or a line for a shell. */
static bool names_file(const Result *result, const char *path)
{
    const json_t *const command = json_object_get(result->definition, "command");
    for (size_t i = 0; i < json_array_size(command); i++)
        if (strstr(json_string_value(json_array_get(command, i)), basename(path)))
            return true;
    return false;
}

static bool mark(Revision *side, const StrVec *inputs, Error *error)
{
    VEC_EACH (result, &side->results.benchmarks) {
        json_t *const digests = json_array();
        VEC_EACH (path, inputs) {
            const TreeFile *const file = tree_find(&side->tree, *path);
            char *const text =
                mem_printf("%s %s", *path, file ? strrchr(file->state, ' ') + 1 : "missing");
            if (names_file(result, *path))
                json_array_append_new(digests, escape_json(text));
            free(text);
        }
        if (json_array_size(digests))
            json_object_set(result->definition, "inputs", digests);
        json_decref(digests);
    }
    return results_save(&side->results, side->output, error);
}

bool changed_inputs_mark(Revision *base, Revision *candidate, Error *error)
{
    StrVec inputs = changed_inputs_of(&candidate->review);
    const bool ok = !inputs.count || !code_changed(&candidate->review, &inputs) ||
                    (mark(base, &inputs, error) && mark(candidate, &inputs, error));
    strvec_free(&inputs);
    return ok;
}
