#include "bench/harness/cargo.h"

#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* `cargo bench ... -- ...`, taken apart. */
typedef struct {
    StrVec build;
    StrVec arguments; /* that Cargo would give each program */
} CargoCommand;

typedef struct {
    char *name, *package;
    char *program, *folder;
} Artifact;

typedef VEC(Artifact) Artifacts;

static bool takes_value(const char *option)
{
    static const char *const options[] = {"-p",
                                          "--package",
                                          "--exclude",
                                          "--bin",
                                          "--example",
                                          "--test",
                                          "--bench",
                                          "-F",
                                          "--features",
                                          "-j",
                                          "--jobs",
                                          "--profile",
                                          "--target",
                                          "--target-dir",
                                          "--manifest-path",
                                          "--lockfile-path",
                                          "--color",
                                          "--config",
                                          "-Z",
                                          "-C"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (strcmp(option, options[i]) == 0)
            return true;
    return false;
}

static bool split_command(const StrVec *words, CargoCommand *command, Error *error)
{
    bool has_subcommand = false, is_past_options = false;
    for (size_t i = 0; i < words->count; i++) {
        const char *const word = words->items[i];
        const bool is_operand = i && !strchr("-+", *word) && !takes_value(words->items[i - 1]);
        if (!is_past_options && strcmp(word, "--") == 0) {
            is_past_options = true;
            continue;
        }
        if (is_operand && !has_subcommand && strcmp(word, "bench") != 0)
            break;
        const bool is_argument = is_past_options || (is_operand && has_subcommand);
        strvec_add(is_argument ? &command->arguments : &command->build, "%s", word);
        has_subcommand |= is_operand;
    }
    if (!strvec_contains(&command->build, "--no-run"))
        strvec_add(&command->build, "--no-run");
    strvec_add(&command->build, "--message-format=json-render-diagnostics");
    return has_subcommand ||
           error_set(error, "runs Cargo, but not `cargo bench`; write that, or name the program");
}

/* An id is "NAME VERSION (URL)" before Cargo 1.77, and then "URL#NAME@VERSION", or "URL#VERSION"
 * if the URL ends in the name. */
static char *package_name(const char *id)
{
    const char *const mark = strchr(id, ' ') ? NULL : strrchr(id, '#');
    if (!mark)
        return mem_strndup(id, strcspn(id, " "));
    if (strchr(mark, '@'))
        return mem_strndup(mark + 1, strcspn(mark + 1, "@"));
    const char *const slash = memrchr(id, '/', (size_t)(mark - id));
    const char *const name = slash ? slash + 1 : id;
    return mem_strndup(name, (size_t)(mark - name));
}

static void add_artifact(const HarnessContext *context, const char *line, Artifacts *artifacts)
{
    json_t *const message = json_loads(line, 0, NULL);
    const char *program, *manifest, *id, *name;
    int is_harness;
    if (message &&
        json_unpack(message, "{ss ss ss s{ss} s{sb}}", "executable", &program, "manifest_path",
                    &manifest, "package_id", &id, "target", "name", &name, "profile", "test",
                    &is_harness) == 0 &&
        is_harness) {
        char *const folder = path_parent(manifest);
        VEC_PUSH(artifacts, (Artifact){mem_strdup(name), package_name(id),
                                       harness_built_path(context, program),
                                       harness_built_path(context, folder)});
        free(folder);
    }
    json_decref(message);
}

/* Cargo prints them as they are done. */
static int by_name(const void *left, const void *right)
{
    const Artifact *const a = left, *const b = right;
    const int order = strcmp(a->package, b->package);
    return order                      ? order
           : strcmp(a->name, b->name) ? strcmp(a->name, b->name)
                                      : strcmp(a->program, b->program);
}

static char *target_name(const Artifacts *artifacts, const Artifact *artifact)
{
    VEC_EACH (other, artifacts)
        if (strcmp(other->name, artifact->name) == 0 &&
            strcmp(other->package, artifact->package) != 0)
            return mem_printf("%s/%s", artifact->package, artifact->name);
    return mem_strdup(artifact->name);
}

/* Cargo runs a program in its package's folder, and tells it where that is. */
static Benchmark benchmark_of(const HarnessContext *context, const Benchmark *benchmark,
                              const Artifact *artifact)
{
    Benchmark own = benchmark_copy(benchmark);
    if (!own.given_input)
        own.given_input = suite_input(context->session->suite, benchmark);
    strvec_free(&own.command);
    strvec_add(&own.command, "%s", artifact->program);
    free(own.cwd);
    own.cwd = mem_strdup(artifact->folder);
    const View view = session_view(context->session, benchmark);
    char *const seen = view_seen_path(&view, artifact->folder);
    strvec_add(&own.environment, "CARGO_MANIFEST_DIR=%s", seen);
    free(seen);
    return own;
}

static void add_targets(const HarnessContext *context, const Benchmark *benchmark, const char *mark,
                        const Artifacts *artifacts, const StrVec *arguments, Targets *targets)
{
    VEC_EACH (artifact, artifacts) {
        Benchmark own = benchmark_of(context, benchmark, artifact);
        Error foreign;
        char *const help = harness_run(context, &own, (const char *[]){"--help", NULL}, &foreign);
        char *const name = target_name(artifacts, artifact);
        strvec_extend(&own.command, arguments);
        if (help && strstr(help, mark))
            targets_add(targets, name, &own);
        free(name);
        free(help);
        benchmark_free(&own);
    }
}

bool cargo_resolve(const HarnessContext *context, const Benchmark *benchmark, const char *mark,
                   Targets *targets, Error *error)
{
    if (strcmp(basename(benchmark->command.items[0]), "cargo") != 0) {
        targets_add(targets, NULL, benchmark);
        return true;
    }
    CargoCommand command = {0};
    char *const printed = split_command(&benchmark->command, &command, error)
                              ? harness_build(context, benchmark, &command.build, error)
                              : NULL;
    StrVec lines = {0};
    strvec_split(&lines, printed, "\n");
    Artifacts artifacts = {0};
    VEC_EACH (line, &lines)
        add_artifact(context, *line, &artifacts);
    VEC_SORT(&artifacts, by_name);
    add_targets(context, benchmark, mark, &artifacts, &command.arguments, targets);

    VEC_EACH (artifact, &artifacts) {
        free(artifact->name);
        free(artifact->package);
        free(artifact->program);
        free(artifact->folder);
    }
    free(artifacts.items);
    strvec_free(&lines);
    strvec_free(&command.build);
    strvec_free(&command.arguments);
    free(printed);
    return printed != NULL;
}

bool cargo_list(const HarnessContext *context, Target *target, Cases *cases, Error *error)
{
    char *const printed = harness_run(context, &target->benchmark,
                                      (const char *[]){"--list", "--bench", NULL}, error);
    StrVec lines = {0};
    strvec_split(&lines, printed, "\n");
    VEC_EACH (line, &lines) {
        if (!ends_with(*line, ": bench") && !ends_with(*line, ": benchmark"))
            continue;
        *strrchr(*line, ':') = '\0';
        cases_add(cases, *line, *line);
    }
    strvec_free(&lines);
    free(printed);
    return printed != NULL;
}

void cargo_drop_arguments(const Target *target, Benchmark *run)
{
    if (!target->name)
        return;
    strvec_free(&run->command);
    strvec_add(&run->command, "%s", target->benchmark.command.items[0]);
    VEC_EACH (word, &target->benchmark.command)
        if (strcmp(*word, "--ignored") == 0 || strcmp(*word, "--include-ignored") == 0)
            strvec_add(&run->command, "%s", *word);
}

/* Its thousands are set apart by commas, and since Rust 1.80 it has decimals. */
static double parse_time(const char *text)
{
    double time = 0, scale = 1;
    bool is_past_point = false;
    for (text += strspn(text, " "); is_digit(*text) || *text == ',' || *text == '.'; text++) {
        is_past_point |= *text == '.';
        if (is_digit(*text)) {
            time = time * 10 + (*text - '0');
            scale *= is_past_point ? 10 : 1;
        }
    }
    return starts_with(text, " ns/iter") ? time / scale : 0;
}

bool cargo_read_report(const RunOutput *run, const char *name, Reading *reading, Error *error)
{
    char *const printed = run_output_read(run, error);
    if (!printed)
        return false;
    double time = 0;
    for (const char *at = printed; (at = strstr(at, "bench:")); at++)
        time = parse_time(at + strlen("bench:")) > 0 ? parse_time(at + strlen("bench:")) : time;
    free(printed);
    reading_add(reading, name)->reported = time;
    return true;
}
