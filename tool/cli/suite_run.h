/* What the commands that run a suite share: options, progress and interrupts. */
#ifndef IRGRIND_CLI_SUITE_RUN_H
#define IRGRIND_CLI_SUITE_RUN_H

#include "bench/runner.h"
#include "cli/command.h"

/* What the options below set. */
extern const char *cli_suite_path;
extern RunOptions cli_run_options;

OptionParser option_jobs, option_shard, option_seeds, option_off, option_engine;

/* The `modes` of these options: they apply only where a suite is run. */
enum { MODE_RUNS_SUITE, RUNS_SUITE = 1 << MODE_RUNS_SUITE };

/* clang-format off */
#define CONFIG_OPTION(help) {'c', "config", "FILE", (help), INTO(cli_suite_path), .modes = RUNS_SUITE}
#define JOBS_OPTION {'j', "jobs", "N", "benchmarks at a time; by default, one for each CPU", \
                     option_jobs, .modes = RUNS_SUITE}
#define FILTER_OPTION {0, "filter", "GLOB", "only the benchmarks whose name matches; repeatable", \
                       INTO(cli_run_options.filters), .modes = RUNS_SUITE}
#define SHARD_OPTION {0, "shard", "K/N", "only every Nth benchmark, starting from the Kth", \
                      option_shard, .modes = RUNS_SUITE}
#define SEEDS_OPTION {0, "seeds", "N", "count each benchmark under N seeds and stack offsets", \
                      option_seeds, .modes = RUNS_SUITE}
#define OFF_OPTION(help) {0, "off", "LEVERS", (help), option_off, .modes = RUNS_SUITE}
#define ENGINE_OPTION {0, "engine", "direct|vex", "the plugin's; vex is slower, and counts the same", \
                       option_engine, .modes = RUNS_SUITE}
/* clang-format on */

/* Loads the suite and passes it to `work`, for a command that takes no operands. */
Status cli_with_suite(const Command *command, const Arguments *arguments,
                      Status (*work)(const Suite *suite));

/* Makes a run with cli_run_options show warnings, and progress on a terminal. From here on SIGINT,
 * SIGTERM and SIGHUP only ask it to stop, and a closed pipe does not end it. */
void cli_run_begin(void);

/* Erases the progress line and restores the signals. If one came, ends the program by it, so clean
 * up first. */
void cli_run_end(void);

/* Prints a benchmark's error on standard error. */
void cli_print_failure(const char *name, const char *message);

#endif
