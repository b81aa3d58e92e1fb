/* Go's package testing. Each case has a process, since the runtime's random numbers and heap carry
 * over from one to the next. The framework runs it once, collects garbage, and runs it for a fixed
 * number of iterations. What is counted is what all goroutines do while its timer then runs. */
#include "bench/harness/harness.h"

#include "base/path.h"
#include "base/text.h"
#include "bench/harness/go_command.h"
#include "bench/uncounted.h"

#include <stdlib.h>

/* With fewer, what the runtime samples at random, such as one system call in eight, shows. */
#define DEFAULT_ITERATIONS "100x"
#define DIGITS "0123456789"
#define END_OF_CASE "--dump-after=testing.(*B).launch"

static const char *const triggers[] = {"--collect-after=testing.(*B).StartTimer",
                                       "--collect-until=testing.(*B).StopTimer",
                                       "--zero-after=testing.(*B).ResetTimer", END_OF_CASE, NULL};

/* The words that a target's command begins with. */
enum { WORD_PROGRAM, WORD_BENCH, WORD_BENCHTIME, WORD_CPU, WORD_VERBOSE };

static bool is_number_then(const char *text, const char *suffix)
{
    return *text != '0' && is_digit(*text) && strcmp(text + strspn(text, DIGITS), suffix) == 0;
}

static void set_unless_given(StrVec *environment, const char *name, const char *value)
{
    VEC_EACH (variable, environment)
        if (is_word(*variable, strcspn(*variable, "="), name))
            return;
    strvec_add(environment, "%s=%s", name, value);
}

static Target *add_target(Targets *targets, const char *name, const Benchmark *benchmark,
                          const GoCommand *command, const char *program)
{
    Target *const target = targets_add(targets, name, benchmark);
    const char *const cpu = command->cpu ? command->cpu : "1";
    const bool is_fixed = command->benchtime && is_number_then(command->benchtime, "x");
    StrVec *const words = &target->benchmark.command;
    strvec_free(words);
    strvec_add(words, "%s", program);
    strvec_add(words, "-test.bench=%s", command->bench ? command->bench : ".");
    strvec_add(words, "-test.benchtime=%s", is_fixed ? command->benchtime : DEFAULT_ITERATIONS);
    strvec_add(words, "-test.cpu=%s", cpu);
    STRVEC_ADD_ALL(words, "-test.v=false", "-test.run=^$");
    strvec_extend(words, &command->arguments);

    /* A collection would fall inside the count or outside it by chance, as would a signal
     * or a sample of the memory profiler. */
    StrVec *const environment = &target->benchmark.environment;
    set_unless_given(environment, "GOGC", "off");
    set_unless_given(environment, "GOMEMLIMIT", "2GiB");
    set_unless_given(environment, "GODEBUG", "asyncpreemptoff=1,memprofilerate=0");
    set_unless_given(environment, "GOMAXPROCS", cpu);
    return target;
}

/* Runs `go`, then `words`, which end with NULL, then the build flags and `packages`. */
static char *run_go(const HarnessContext *context, const Benchmark *benchmark,
                    const GoCommand *command, const char *const *words, const StrVec *packages,
                    Error *error)
{
    StrVec argv = {0};
    strvec_add(&argv, "%s", benchmark->command.items[0]);
    strvec_add_list(&argv, words);
    strvec_extend(&argv, &command->build_flags);
    strvec_extend(&argv, packages);
    char *const output = harness_build(context, benchmark, &argv, error);
    strvec_free(&argv);
    return output;
}

/* `line` is a module's path, a package's import path and its folder, with tabs between. */
static bool build_package(const HarnessContext *context, const Benchmark *benchmark,
                          const GoCommand *command, char *line, Targets *targets, Error *error)
{
    const char *const module = strsep(&line, "\t"), *const package = strsep(&line, "\t");
    if (!line)
        return error_set(error, "got a list of packages from `go list` that cannot be read");
    char *const program =
        mem_printf("%s-go/%s/%s.test", context->folder, package, basename(package));
    StrVec packages = {0};
    strvec_add(&packages, "%s", package);
    const char *const words[] = {"test", "-c", "-vet=off", "-o", program, NULL};
    char *const output = run_go(context, benchmark, command, words, &packages, error);
    if (output) {
        const char *const inside = *module ? path_within(module, package) : NULL;
        const View view = session_view(context->session, benchmark);
        char *const seen = view_seen_path(&view, program);
        const char *const name = !inside ? package : *inside ? inside + 1 : NULL;
        Target *const target = add_target(targets, name, benchmark, command, seen);
        free(target->benchmark.cwd);
        target->benchmark.cwd = harness_built_path(context, line);
        free(seen);
    }
    strvec_free(&packages);
    free(program);
    free(output);
    return output != NULL;
}

static bool build_packages(const HarnessContext *context, const Benchmark *benchmark,
                           const GoCommand *command, Targets *targets, Error *error)
{
    static const char format[] =
        "{{if or .TestGoFiles .XTestGoFiles}}"
        "{{with .Module}}{{.Path}}{{end}}\t{{.ImportPath}}\t{{.Dir}}{{end}}";
    const char *const words[] = {"list", "-f", format, NULL};
    char *const output = run_go(context, benchmark, command, words, &command->packages, error);
    StrVec lines = {0};
    strvec_split(&lines, output, "\n");
    bool ok = output != NULL;
    VEC_EACH (line, &lines)
        ok = ok && build_package(context, benchmark, command, *line, targets, error);
    strvec_free(&lines);
    free(output);
    return ok;
}

static bool resolve(const HarnessContext *context, const Benchmark *benchmark, Targets *targets,
                    Error *error)
{
    GoCommand command;
    bool ok = go_command_parse(&command, &benchmark->command, error);
    if (ok && command.cpu && !is_number_then(command.cpu, ""))
        ok = error_set(error, "has -cpu=%s; give one number, and add a benchmark for each other",
                       command.cpu);
    if (ok && command.builds)
        ok = build_packages(context, benchmark, &command, targets, error);
    else if (ok)
        add_target(targets, NULL, benchmark, &command, benchmark->command.items[WORD_PROGRAM]);
    go_command_free(&command);
    return ok;
}

static void set_word(StrVec *command, size_t index, char *word)
{
    free(command->items[index]);
    command->items[index] = word;
}

/* A line of results is a name, spaces, a tab, and the figures. What a case prints may come before
 * the name and after the tab. */
static char *name_in_line(const char *line, const Target *target)
{
    const char *const cpu = strchr(target->benchmark.command.items[WORD_CPU], '=') + 1;
    for (const char *name = line; (name = strstr(name, "Benchmark")); name++) {
        const size_t length = strcspn(name, " \t");
        const char *const tab = name + length + strspn(name + length, " ");
        const size_t suffix = strcmp(cpu, "1") == 0 ? 0 : 1 + strlen(cpu);
        if (*tab == '\t' && length > suffix)
            return mem_strndup(name, length - suffix);
    }
    return NULL;
}

/* The benchmark that `line` names after `mark`, or NULL. */
static const char *name_after(const char *line, const char *mark)
{
    const char *const report = strstr(line, mark);
    return report && starts_with(report + strlen(mark), "Benchmark") ? report + strlen(mark) : NULL;
}

/* Adds the case that the line reports as failed, unless one inside it was the last. */
static void note_failure(StrVec *failed, const char *line)
{
    const char *const name = name_after(line, "--- FAIL: ");
    if (name && !(failed->count && path_within(name, failed->items[failed->count - 1])))
        strvec_add(failed, "%s", name);
}

/* A TestMain may exit without running anything, and then no verdict is printed. */
static void add_skipped(Cases *cases, const StrVec *lines)
{
    bool has_verdict = false;
    VEC_EACH (line, lines) {
        const char *const name = name_after(*line, "--- SKIP: ");
        if (name)
            cases_add_skipped(cases, name);
        has_verdict |= ends_with(*line, "PASS") || ends_with(*line, "FAIL");
    }
    if (!has_verdict)
        cases_add_skipped(cases, "TestMain");
}

/* Only running a benchmark shows the cases inside it. One that fails will do so again when it is
 * counted, and the others can still be. */
static bool list(const HarnessContext *context, Target *target, Cases *cases, Error *error)
{
    Benchmark once = benchmark_copy(&target->benchmark);
    set_word(&once.command, WORD_BENCHTIME, mem_strdup("-test.benchtime=1x"));
    set_word(&once.command, WORD_VERBOSE, mem_strdup("-test.v")); /* which shows the skips */
    char *output = harness_run(context, &once, (const char *const[]){NULL}, error);
    const bool succeeded = output != NULL;
    if (!succeeded && error->code == ERROR_EXIT_STATUS)
        output = uncounted_last_output(context->session);
    StrVec lines = {0}, failed = {0};
    strvec_split(&lines, output, "\n");
    VEC_EACH (line, &lines) {
        char *const name = name_in_line(*line, target);
        if (name)
            cases_add(cases, name, name);
        else
            note_failure(&failed, *line);
        free(name);
    }
    const bool ok =
        succeeded || (failed.count && strcmp(lines.items[lines.count - 1], "FAIL") == 0);
    VEC_EACH (name, &failed)
        cases_add(cases, *name, *name);
    add_skipped(cases, &lines);
    strvec_free(&failed);
    strvec_free(&lines);
    benchmark_free(&once);
    free(output);
    return ok;
}

/* The framework matches each level of a name by itself. */
static char *filter_for(const char *name)
{
    Text text;
    FILE *const out = text_open(&text);
    fputs("-test.bench=^", out);
    for (; *name; name++)
        fprintf(out,
                *name == '/'                       ? "$%c^"
                : strchr("\\^$.|?*+()[]{}", *name) ? "\\%c"
                                                   : "%c",
                *name);
    fputc('$', out);
    return text_close(&text);
}

static bool prepare(const HarnessContext *context, const Batch *batch, Benchmark *run, Error *error)
{
    (void)context, (void)error;
    set_word(&run->command, WORD_BENCH, filter_for(batch->group));
    if (!batch->falls_back)
        strvec_add_list(&run->options, triggers);
    return true;
}

/* What the run printed of the case. A case `a/b/c` runs too when its neighbour `a/b` is asked for.
 */
typedef struct {
    size_t later; /* how many ran after it; before the first, the program may run its own */
    double nanoseconds;
} Row;

static bool read_row(Row *row, const Batch *batch, const RunOutput *run, Error *error)
{
    char *const output = run_output_read(run, error);
    StrVec lines = {0};
    strvec_split(&lines, output, "\n");
    *row = (Row){0};
    bool is_found = false, ran_another = false;
    VEC_EACH (line, &lines) {
        char *const name = name_in_line(*line, batch->target);
        ran_another |=
            name && is_found && !path_within(batch->group, name) && strstr(*line, " ns/op");
        row->later += name && is_found && starts_with(name, batch->group);
        is_found = is_found || (name && strcmp(name, batch->group) == 0);
        free(name);
        const char *const unit = strstr(*line, " ns/op");
        const char *const tab = unit ? memrchr(*line, '\t', (size_t)(unit - *line)) : NULL;
        if (is_found && tab && row->nanoseconds == 0)
            row->nanoseconds = strtod(tab, NULL);
    }
    strvec_free(&lines);
    free(output);
    return output && (!ran_another || harness_refuse_selection(error)) &&
           (is_found || error_set(error, "did not run; is its name the same in every run?"));
}

/* The case's own dump, and all those of the processes that it started. */
static void add_dumps(CaseCount *count, const Profile *whole, size_t later)
{
    const Part *own = NULL;
    for (size_t i = whole->parts.count; !own && i-- > 0;)
        if (strcmp(whole->parts.items[i].trigger, END_OF_CASE) == 0 && later-- == 0)
            own = &whole->parts.items[i];
    VEC_EACH (part, &whole->parts)
        if (own && (part == own || part->pid != own->pid))
            strvec_add_once(&count->dumps, part->path);
}

static bool read_run(const HarnessContext *context, const Batch *batch, const RunOutput *run,
                     Reading *reading, Error *error)
{
    (void)context;
    Row row;
    if (!read_row(&row, batch, run, error))
        return false;
    CaseCount *const count = reading_add(reading, batch->group);
    const char *const benchtime = batch->target->benchmark.command.items[WORD_BENCHTIME];
    count->iterations = strtoll(strchr(benchtime, '=') + 1, NULL, 10);
    if (batch->falls_back) {
        count->reported = row.nanoseconds;
        return row.nanoseconds > 0 || error_set(error, "reported no time per iteration");
    }
    for (const char *const *trigger = triggers; *trigger; trigger++)
        reading->lacks_symbols |= !run_output_matched(run, *trigger);
    add_dumps(count, run->dumps->whole, row.later);
    return true;
}

const Harness go_harness = {.resolve = resolve, .list = list, .prepare = prepare, .read = read_run};
