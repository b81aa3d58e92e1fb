#include "cli/command.h"

#include "base/escape.h"
#include "base/file.h"
#include "base/output.h"
#include "base/path.h"
#include "suite/init/survey.h"
#include "suite/suite.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *path = SUITE_DEFAULT_PATH;
static bool force;

static const Option options[] = {
    HEADING("Options"),
    {'c', "config", "FILE", "write FILE instead", INTO(path)},
    {'f', "force", NULL, "replace a file that exists", INTO(force)},
    HELP_OPTION,
    {0},
};

typedef struct {
    const char *marker; /* a file that this kind of project has */
    const char *build;
    const char *command;
} Starter;

/* For a project without benchmarks. The last fits any. */
static const Starter starters[] = {
    {"Cargo.toml", "build: cargo build --release", "target/release/app input.txt"},
    {"CMakeLists.txt",
     "build: cmake -S . -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo && cmake --build build",
     "build/app input.txt"},
    {"meson.build", "build: meson setup build && meson compile -C build", "build/app input.txt"},
    {"pyproject.toml", "# build: make -s", "python3 bench.py"},
    {"setup.py", "# build: make -s", "python3 bench.py"},
    {"Makefile", "build: make -s", "./app input.txt"},
    {".", "# build: make -s", "./app input.txt"},
};

#define HEAD_TEXT                                                       \
    "# Benchmarks for irgrind. Paths start at this file's folder.\n"    \
    "#   irgrind bench -o results      counts them\n"                   \
    "#   irgrind gate --against main   fails if they grew since main\n" \
    "\n"

#define BUILD_COMMENT "# How `gate --against` builds each side.\n"

#define LIMITS_TEXT                                                               \
    "# The growth that still passes: a percentage, or a count of instructions.\n" \
    "threshold: 0.2%\n"                                                           \
    "\n"                                                                          \
    "benchmarks:\n"

#define STARTER_TEXT                                                                         \
    "  - name: example\n"                                                                    \
    "    # Put your own program in place of `true`, such as: %s\n"                           \
    "    # It is split as a shell would, but run without one.\n"                             \
    "    command: \"true\"\n"                                                                \
    "    # collect: parse_*            # count only inside these functions, or `requests`\n" \
    "    # threshold: 1%%\n"                                                                 \
    "    # max: 12_000_000             # a hard budget\n"                                    \
    "    # functions: {\"hash_*\": 5%%}   # limits on functions, with all that they call\n"  \
    "    # env: {MODE: fast}           # your own variables are not passed on\n"             \
    "    # stdin: data/in.txt\n"                                                             \
    "    # cwd: .\n"                                                                         \
    "    # setup: ./make-data          # runs first, and is not counted\n"                   \
    "    # warmup: true                # run the command once before counting it\n"          \
    "    # timeout: 60s\n"                                                                   \
    "    # seeds: 5                    # count under several seeds and stack offsets\n"

static void write_starter(FILE *out, const char *folder)
{
    const Starter *starter = starters;
    while (starter != starters + COUNT_OF(starters) - 1 && !file_is_in(folder, starter->marker))
        starter++;
    fprintf(out, HEAD_TEXT BUILD_COMMENT "%s\n\n%s" STARTER_TEXT, starter->build, LIMITS_TEXT,
            starter->command);
}

/* Whether neither YAML nor the splitting of a command would take it for more than a word. */
static bool is_plain(const char *word)
{
    const char *at = word;
    while (isalnum((unsigned char)*at) || (*at && strchr("_-+./=", *at)))
        at++;
    return at > word && !*at;
}

/* JSON's strings are YAML's too. */
static void write_word(FILE *out, const char *word)
{
    json_t *const string = escape_json(word);
    if (is_plain(word))
        fputs(word, out);
    else
        json_dumpf(string, out, JSON_ENCODE_ANY);
    json_decref(string);
}

static void write_command(FILE *out, const StrVec *command)
{
    bool is_list = false;
    VEC_EACH (word, command)
        is_list = is_list || !is_plain(*word);
    VEC_EACH (word, command) {
        fputs(!is_list ? " " : word == command->items ? " [" : ", ", out);
        write_word(out, *word);
    }
    fputs(is_list ? "]" : "", out);
}

static bool has_managed_heap(const char *harness)
{
    static const char *const harnesses[] = {"pytest", "tinybench", "vitest", "go"};
    for (size_t i = 0; i < COUNT_OF(harnesses); i++)
        if (strcmp(harness, harnesses[i]) == 0)
            return true;
    return false;
}

static void write_survey(FILE *out, const Survey *survey)
{
    char *const build = strvec_join(&survey->build, " && ");
    fprintf(out, HEAD_TEXT "%s%s%s%s", *build ? BUILD_COMMENT "build: " : "", build,
            *build ? "\n\n" : "", LIMITS_TEXT);
    free(build);
    VEC_EACH (proposal, &survey->benchmarks) {
        fputs("  - name: ", out);
        write_word(out, proposal->name);
        fputs("\n    command:", out);
        write_command(out, &proposal->command);
        fprintf(out, "%s\n    harness: %s\n", proposal->is_guess ? " # a guess" : "",
                proposal->harness);
        if (has_managed_heap(proposal->harness))
            fputs(
                "    threshold: 2% # any edit moves the runtime's heap, and its counts a little\n",
                out);
        if (proposal->env)
            fprintf(out, "    env: {%s}\n", proposal->env);
        if (proposal->cwd) {
            fputs("    cwd: ", out);
            write_word(out, proposal->cwd);
            fputc('\n', out);
        }
    }
}

static void tell(const Survey *survey)
{
    StrVec harnesses = {0};
    VEC_EACH (proposal, &survey->benchmarks) {
        strvec_add_once(&harnesses, proposal->harness);
        if (proposal->is_guess)
            cli_warn("the build's files do not say which program is %s; check its `command`",
                     proposal->name);
    }
    char *const list = strvec_join_and_free(&harnesses, ", ");
    if (*list)
        fprintf(stderr, "Wrote %s, for %s. Now run %s`irgrind bench -o results`.\n", path, list,
                survey->build.count ? "its `build`, then " : "");
    else
        fprintf(stderr, "Wrote %s. Name your program in it, then run `irgrind bench -o results`.\n",
                path);
    free(list);
}

static Status run(const Arguments *arguments)
{
    if (arguments->operands.count)
        return cli_misuse(&init_command, "unexpected '%s'; name the file with -c",
                          arguments->operands.items[0]);
    Error error;
    if (!force && access(path, F_OK) == 0) {
        error_set(&error, "%s exists; use --force to replace it", path);
        return cli_fail(&error);
    }
    Output output;
    if (!output_open(&output, path, &error))
        return cli_fail(&error);
    char *const folder = path_parent(path);
    Survey survey = survey_project(folder);
    if (survey.benchmarks.count)
        write_survey(output.stream, &survey);
    else
        write_starter(output.stream, folder);
    const bool ok = output_commit(&output, &error);
    if (ok)
        tell(&survey);
    survey_free(&survey);
    free(folder);
    return ok ? STATUS_OK : cli_fail(&error);
}

const Command init_command = {
    .name = "init",
    .summary = "write a suite file for the project's benchmarks",
    .usage = "[OPTIONS]\n",
    .description = "Writes irgrind.yml, with a build line and a harness for each benchmark "
                   "framework that the\n"
                   "project in its folder uses. Where there is none, it writes a commented one to "
                   "start from.\n",
    .options = options,
    .examples = "irgrind init\n"
                "irgrind init -c bench/irgrind.yml\n",
    .run = run,
};
