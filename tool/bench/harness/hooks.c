#include "bench/harness/hooks.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "bench/environment.h"

#include <stdlib.h>
#include <string.h>

char *hooks_path(const HarnessContext *context, const Benchmark *benchmark, const char *name)
{
    const View view = session_view(context->session, benchmark);
    char *const path =
        mem_printf("%s/" INSTALL_HOOKS "/%s", context->session->install.library, name);
    char *const seen = view_hidden_path(&view, path);
    free(path);
    return seen;
}

void hooks_prepend(const HarnessContext *context, Benchmark *benchmark, const char *variable,
                   const char *item, char separator)
{
    StrVec environment =
        environment_build(session_environment(context->session), &benchmark->environment,
                          benchmark->levers & context->session->allowed);
    const char *const rest = environment_get((const char *const *)environment.items, variable);
    if (rest && *rest)
        strvec_add(&benchmark->environment, "%s=%s%c%s", variable, item, separator, rest);
    else
        strvec_add(&benchmark->environment, "%s=%s", variable, item);
    strvec_free(&environment);
}

static void name_folder(const HarnessContext *context, Benchmark *benchmark)
{
    strvec_add(&benchmark->environment, "IRGRIND_HOOK_FOLDER=%s", context->seen_folder);
}

static bool add_listed(const HarnessContext *context, Cases *cases, Error *error)
{
    char *const text = harness_read(context, "listed", error);
    StrVec lines = {0};
    strvec_split(&lines, text, "\n");
    bool ok = text != NULL;
    VEC_EACH (line, &lines) {
        json_t *const name = json_loads(*line, JSON_DECODE_ANY, NULL);
        const char *const skipped = json_string_value(json_object_get(name, "skipped"));
        if (skipped)
            cases_add_skipped(cases, skipped);
        else if (json_is_string(name))
            cases_add(cases, json_string_value(name), NULL);
        else
            ok = error_set(error, "has a case whose name is not text: %.200s", *line);
        json_decref(name);
    }
    strvec_free(&lines);
    free(text);
    return ok;
}

bool hooks_list(const HarnessContext *context, Target *target, Cases *cases, Error *error)
{
    Benchmark listing = benchmark_copy(&target->benchmark);
    name_folder(context, &listing);
    char *const printed = harness_run(context, &listing, (const char *const[]){NULL}, error);
    const bool ok =
        printed && (!file_is_in(context->folder, "listed") || add_listed(context, cases, error));
    free(printed);
    benchmark_free(&listing);
    return ok;
}

bool hooks_prepare(const HarnessContext *context, const Batch *batch, Benchmark *run, Error *error)
{
    name_folder(context, run);
    strvec_add(&run->options, "--instr-atstart=no"); /* which halves the time to the first case */
    json_t *const names = json_array();
    VEC_EACH (name, &batch->cases)
        json_array_append_new(names, json_string(*name));
    char *const path = path_join(context->folder, "selected");
    const bool ok = json_save_and_free(names, path, error);
    free(path);
    return ok;
}

/* A case may be counted and then fail, as by an assertion about its result. */
static CaseCount *count_to_amend(Reading *reading, const char *name)
{
    VEC_EACH (count, &reading->counts)
        if (strcmp(count->name, name) == 0)
            return count;
    return reading_add(reading, name);
}

static bool read_label(Reading *reading, const char *text, const Label *label, Error *error)
{
    json_t *const fields = json_loads(text, 0, NULL);
    const char *const name = json_string_value(json_object_get(fields, "case"));
    const char *const failure = json_string_value(json_object_get(fields, "error"));
    if (name && failure) {
        CaseCount *const count = count_to_amend(reading, name);
        count->error = count->error ? count->error : mem_strdup(failure);
    } else if (name && json_is_true(json_object_get(fields, "skipped"))) {
        count_to_amend(reading, name)->skipped = true;
    } else if (name) {
        CaseCount *const count = reading_add(reading, name);
        count->dumps = strvec_copy(&label->paths);
        const int64_t iterations = json_integer_value(json_object_get(fields, "iterations"));
        count->iterations = iterations > 0 ? iterations : 1;
        count->warm_ups = json_integer_value(json_object_get(fields, "warm_ups"));
    }
    json_decref(fields);
    if (name)
        return true;
    return starts_with(text, "{\"case\"")
               ? error_set(error, "has a case whose name is too long: %.100s", text)
               : error_set(error,
                           "dumped its counts as `%.100s`, which would take them from a case; "
                           "leave that out under `harness`",
                           text);
}

bool hooks_read(const HarnessContext *context, const Batch *batch, const RunOutput *run,
                Reading *reading, Error *error)
{
    (void)context, (void)batch;
    const Dumps *const dumps = run->dumps;
    for (size_t i = 0; i < dumps->labels.count; i++)
        if (!read_label(reading, dumps->names.strings.items[i], &dumps->labels.items[i], error))
            return false;
    return true;
}
