/* Whatever a framework prints and reports, its harness gives named cases and counts, or an error.
 *
 * An input's first line is a harness and a command. The rest is the output of each run, and each
 * report, up to a zero byte, after which a profile may follow. No program is started. */
#include "target.h"

#include "base/file.h"
#include "base/path.h"
#include "bench/harness/harness.h"
#include "bench/uncounted.h"

#undef NDEBUG
#include <assert.h>
#include <stdlib.h>

enum { MOST_TRIED = 3 }; /* of the targets, and of each one's cases */

static const char *printed;

char *uncounted_last_output(const Session *session)
{
    (void)session;
    return mem_strdup(printed);
}

bool uncounted_run(const Session *session, const Benchmark *benchmark, Step step, char **output,
                   Error *error)
{
    (void)benchmark, (void)step, (void)error;
    *output = uncounted_last_output(session);
    return true;
}

char *uncounted_build(const Session *session, const Benchmark *benchmark, const StrVec *command,
                      Error *error)
{
    (void)benchmark, (void)command, (void)error;
    return uncounted_last_output(session);
}

static char *folder;

static void remove_folder(void)
{
    Error ignored;
    file_remove_tree(folder, &ignored);
}

static void write_file(const char *name, const char *bytes, size_t size)
{
    char *const path = path_join(folder, name);
    Error error;
    assert(file_make_real_parents(folder, path, &error) && file_write(path, bytes, size, &error));
    free(path);
}

static void read_batch(const Harness *harness, const HarnessContext *context, Batch batch,
                       const RunOutput *run)
{
    for (batch.falls_back = 0; batch.falls_back <= 2; batch.falls_back++) {
        Reading reading = {0};
        Error error = {0};
        assert(harness->read(context, &batch, run, &reading, &error) || *error.message);
        VEC_EACH (count, &reading.counts)
            assert(count->name && (count->error || !count->dumps.count || *count->dumps.items));
        const bool is_done = !reading.lacks_symbols;
        reading_free(&reading);
        if (is_done)
            break;
    }
}

static void try_target(const Harness *harness, const HarnessContext *context, Target *target,
                       const RunOutput *run)
{
    Cases cases = {0};
    Error error = {0};
    assert(harness->list(context, target, &cases, &error) || *error.message);
    for (size_t i = 0; i < cases.count; i++) {
        if (i < MOST_TRIED)
            read_batch(harness, context, (Batch){target, .group = cases.items[i].group}, run);
        free(cases.items[i].name);
        free(cases.items[i].group);
    }
    free(cases.items);
}

static void try_benchmark(const Benchmark *benchmark, const RunOutput *run)
{
    const Suite suite = {.folder = folder};
    const Session session = {&suite, &(RunOptions){0}, .scratch = folder, .root = folder};
    const HarnessContext context = {&session, folder, folder};
    const Harness *const harness = harness_of(benchmark);
    Targets targets = {0};
    Error error = {0};
    if (harness->resolve)
        assert(harness->resolve(&context, benchmark, &targets, &error) || *error.message);
    else
        targets_add(&targets, NULL, benchmark);
    for (size_t i = 0; i < targets.count; i++) {
        if (i < MOST_TRIED)
            try_target(harness, &context, &targets.items[i], run);
        free(targets.items[i].name);
        benchmark_free(&targets.items[i].benchmark);
    }
    free(targets.items);
}

/* The others would look for node. They read what their hook writes as pytest's harness does. */
static bool is_tried(const char *harness)
{
    static const char *const names[] = {"google-benchmark", "catch2", "gtest", "criterion",
                                        "libtest",          "pytest", "go"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(harness, names[i]) == 0)
            return true;
    return false;
}

static void write_files(const char *profile, size_t size)
{
    static const char *const reports[] = {"output", "report.json", "report.xml", "listed"};
    static const char least[] = "events: Ir\nfn=main\n1 1\n";
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        write_file(reports[i], printed, strlen(printed));
    write_file("dumps/profile", size ? profile : least, size ? size : strlen(least));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    if (!folder && (folder = file_make_temporary_folder(&error)))
        atexit(remove_folder);
    assert(folder);
    char *const text = memcpy(mem_alloc(size + 2, 1), data, size), *rest = text;
    const size_t profile_at = strlen(text) + 1;
    char *command = strsep(&rest, "\n");
    Benchmark benchmark = {.harness = strsep(&command, " ")};
    strvec_split(&benchmark.command, command ? command : "", " ");
    if ((printed = rest) && benchmark.command.count && is_tried(benchmark.harness)) {
        write_files(text + profile_at, size > profile_at ? size - profile_at : 0);
        char *const output = path_join(folder, "output"), *const path = path_join(folder, "dumps");
        Dumps dumps = {0};
        if (dumps_read(&dumps, path, 0, &error))
            try_benchmark(&benchmark, &(RunOutput){&dumps, output, output});
        dumps_free(&dumps);
        free(path);
        free(output);
    }
    benchmark_free(&benchmark);
    free(text);
    return 0;
}
