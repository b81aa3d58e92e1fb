#include "cli/command.h"

#include "base/file.h"
#include "suite/suite.h"

#include <stdlib.h>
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

/* The last fits any project. */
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

#define STARTER_TEXT                                                                         \
    "# Benchmarks for irgrind. Paths start at this file's folder.\n"                         \
    "#   irgrind bench -o results      counts them\n"                                        \
    "#   irgrind gate --against main   fails if they grew since main\n"                      \
    "\n"                                                                                     \
    "# How `gate --against` builds each side.\n"                                             \
    "%s\n"                                                                                   \
    "\n"                                                                                     \
    "# The growth that still passes: a percentage, or a count of instructions.\n"            \
    "threshold: 0.2%%\n"                                                                     \
    "\n"                                                                                     \
    "benchmarks:\n"                                                                          \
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

static const Starter *choose_starter(void)
{
    char *const folder = file_parent(path);
    const Starter *starter = starters;
    while (starter != starters + COUNT_OF(starters) - 1 && !file_is_in(folder, starter->marker))
        starter++;
    free(folder);
    return starter;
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
    const Starter *const starter = choose_starter();
    fprintf(output.stream, STARTER_TEXT, starter->build, starter->command);
    if (!output_commit(&output, &error))
        return cli_fail(&error);
    fprintf(stderr, "Wrote %s. Name your program in it, then run `irgrind bench -o results`.\n",
            path);
    return STATUS_OK;
}

const Command init_command = {
    .name = "init",
    .summary = "write a commented suite file to start from",
    .usage = "[OPTIONS]\n",
    .description =
        "Writes irgrind.yml, with a build command that suits the project in its folder.\n",
    .options = options,
    .examples = "irgrind init\n"
                "irgrind init -c bench/irgrind.yml\n",
    .run = run,
};
