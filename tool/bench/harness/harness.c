#include "bench/harness/harness.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "bench/uncounted.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_REPORT = 256 << 20 };

const Harness *harness_of(const Benchmark *benchmark)
{
#define AS_ROW(identifier, name) {name, &(identifier)},
    static const struct {
        const char *name;
        const Harness *harness;
    } table[] = {HARNESSES(AS_ROW)};
    size_t row = 0;
    while (row + 1 < COUNT_OF(table) && strcmp(table[row].name, benchmark->harness) != 0)
        row++;
    return table[row].harness;
}

Target *targets_add(Targets *targets, const char *name, const Benchmark *benchmark)
{
    VEC_PUSH(targets, (Target){mem_strdup_optional(name), .benchmark = benchmark_copy(benchmark)});
    return &targets->items[targets->count - 1];
}

void cases_add(Cases *cases, const char *name, const char *group)
{
    VEC_PUSH(cases, (Case){mem_strdup(name), .group = mem_strdup_optional(group)});
}

void cases_add_skipped(Cases *cases, const char *name)
{
    VEC_PUSH(cases, (Case){mem_strdup(name), .is_skipped = true});
}

char *harness_run(const HarnessContext *context, const Benchmark *benchmark,
                  const char *const *arguments, Error *error)
{
    Benchmark run = benchmark_copy(benchmark);
    strvec_add_list(&run.command, arguments);
    run.status = 0;
    char *output = NULL;
    uncounted_run(context->session, &run, STEP_WARMUP, &output, error);
    benchmark_free(&run);
    return output;
}

char *harness_build(const HarnessContext *context, const Benchmark *benchmark,
                    const StrVec *command, Error *error)
{
    return uncounted_build(context->session, benchmark, command, error);
}

char *harness_built_path(const HarnessContext *context, const char *path)
{
    return view_real_path(&(View){.substitution = context->session->options->substitution}, path);
}

char *harness_exact_regex(const char *name)
{
    Text text;
    FILE *const out = text_open(&text);
    fputc('^', out);
    for (; *name; name++)
        fprintf(out, strchr("\\^$.|?*+()[{", *name) ? "\\%c" : "%c", *name);
    fputc('$', out);
    return text_close(&text);
}

CaseCount *reading_add(Reading *reading, const char *name)
{
    VEC_PUSH(&reading->counts, (CaseCount){mem_strdup(name), .iterations = 1});
    return &reading->counts.items[reading->counts.count - 1];
}

CaseCount *reading_add_whole(Reading *reading, const char *name, const Dumps *dumps)
{
    CaseCount *const count = reading_add(reading, name);
    VEC_EACH (part, &dumps->whole->parts)
        strvec_add_once(&count->dumps, part->path);
    return count;
}

CaseCount *reading_add_part(Reading *reading, const char *name, const Dumps *dumps, uint32_t part)
{
    CaseCount *const count = reading_add(reading, name);
    strvec_add(&count->dumps, "%s", dumps->whole->parts.items[part].path);
    return count;
}

void reading_free(Reading *reading)
{
    VEC_EACH (count, &reading->counts) {
        free(count->name);
        strvec_free(&count->dumps);
        free(count->error);
    }
    free(reading->counts.items);
    *reading = (Reading){0};
}

bool run_output_matched(const RunOutput *run, const char *option)
{
    VEC_EACH (note, &run->dumps->whole->notes)
        if (note->kind == NOTE_MATCHED && strcmp(note->text, strchr(option, '=') + 1) == 0)
            return true;
    return false;
}

bool harness_agrees(const HarnessContext *context, const Batch *batch, Cost counted,
                    double nanoseconds)
{
    /* A framework rounds, and may subtract what it takes a clock read to cost. */
    const double most = nanoseconds * 1.001 + 1000;
    return !(batch->target->benchmark.levers & context->session->allowed & LEVER_CLOCK) ||
           batch->has_slow_clock || (double)counted <= most;
}

bool run_output_spans_processes(const RunOutput *run)
{
    const Profile *const whole = run->dumps->whole;
    const char *pid = NULL;
    for (size_t i = 0; i < whole->parts.count; i++) {
        if (!*cost_row(&whole->part_costs, i))
            continue;
        if (pid && whole->parts.items[i].pid != pid)
            return true;
        pid = whole->parts.items[i].pid;
    }
    return false;
}

char *run_output_read(const RunOutput *run, Error *error)
{
    char *const text = file_read(run->output, MAX_REPORT, NULL, error);
    if (!text)
        error_prefix(error, "printed what cannot be read");
    return text;
}

char *harness_read(const HarnessContext *context, const char *name, Error *error)
{
    char *const path = path_join(context->folder, name);
    char *const bytes = file_exists(path) ? file_read(path, MAX_REPORT, NULL, error) : NULL;
    if (!file_exists(path))
        error_set(error, "wrote no report; is `harness` the framework that it uses?");
    else if (!bytes)
        error_prefix(error, "wrote a report that cannot be read");
    char *const text = bytes ? encoding_repair(bytes) : NULL;
    free(bytes);
    free(path);
    return text;
}

json_t *harness_read_json(const HarnessContext *context, const char *name, Error *error)
{
    char *const text = harness_read(context, name, error);
    json_error_t problem;
    json_t *const root = text ? json_loads(text, 0, &problem) : NULL;
    if (text && !root)
        error_set(error, "wrote a report that is not JSON: line %d: %s", problem.line,
                  problem.text);
    free(text);
    return root;
}

bool harness_refuse_selection(Error *error)
{
    return error_set(error, "did not run just the case that it was asked for; its `main` and `env` "
                            "must leave the framework's filter and shards alone");
}
