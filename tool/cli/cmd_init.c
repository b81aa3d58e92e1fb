#include "cli/command.h"

#include "base/file.h"
#include "suite/suite.h"

#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const char *marker; /* a file that gives the kind of project away */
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

static const Starter *choose_starter(const char *path)
{
    char *const folder = file_parent(path);
    const Starter *starter = starters;
    while (starter != starters + COUNT_OF(starters) - 1 && !file_is_in(folder, starter->marker))
        starter++;
    free(folder);
    return starter;
}

static Status write_starter(const char *path, bool force)
{
    Error error;
    if (!force && access(path, F_OK) == 0) {
        error_set(&error, "%s exists; use --force to replace it", path);
        return cli_fail(&error);
    }
    Output output;
    if (!output_open(&output, path, &error))
        return cli_fail(&error);
    const Starter *const starter = choose_starter(path);
    fprintf(output.stream, STARTER_TEXT, starter->build, starter->command);
    if (!output_commit(&output, &error))
        return cli_fail(&error);
    fprintf(stderr, "Wrote %s. Name your program in it, then run `irgrind bench -o results`.\n",
            path);
    return STATUS_OK;
}

static Status run(int argc, char **argv)
{
    static const struct option options[] = {
        {"config", required_argument, NULL, 'c'},
        {"force", no_argument, NULL, 'f'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    const char *path = SUITE_DEFAULT_PATH;
    bool force = false;
    for (int option; (option = getopt_long(argc, argv, ":c:fh", options, NULL)) != -1;) {
        if (option == 'c')
            path = optarg;
        else if (option == 'f')
            force = true;
        else if (option == 'h')
            return cli_help(&init_command);
        else
            return cli_bad_option(&init_command, option, argv);
    }
    if (optind < argc)
        return cli_misuse(&init_command, "unexpected '%s'; name the file with -c", argv[optind]);
    return write_starter(path, force);
}

const Command init_command = {
    .name = "init",
    .summary = "write a commented suite file to start from",
    .help = "Usage: irgrind init [OPTIONS]\n"
            "\n"
            "Writes irgrind.yml, with a build command that suits the project in its folder.\n"
            "\n"
            "Options:\n"
            "  -c, --config=FILE  write FILE instead\n"
            "  -f, --force        replace a file that exists\n"
            "  -h, --help         show this help\n"
            "\n"
            "Examples:\n"
            "  irgrind init\n"
            "  irgrind init -c bench/irgrind.yml\n",
    .run = run,
};
