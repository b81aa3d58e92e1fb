/* What the commands that run a suite share: options, progress and interrupts. */
#ifndef IRGRIND_CLI_SUITE_RUN_H
#define IRGRIND_CLI_SUITE_RUN_H

#include "bench/runner.h"

#include <getopt.h>

enum { OPTION_FILTER = 0x1000, OPTION_SHARD, OPTION_SEEDS, OPTION_OFF };

/* Applies the value of -j or of one of the options above. */
bool cli_run_option(RunOptions *options, int option, const char *value, Error *error);

/* Makes a run with `options` show warnings, and progress on a terminal. From here on SIGINT,
 * SIGTERM and SIGHUP only ask it to stop, and a closed pipe does not end it. */
void cli_run_begin(RunOptions *options);

/* Erases the progress line and restores the signals. If one came, ends the program by it, so clean
 * up first. */
void cli_run_end(void);

/* Prints a benchmark's error on standard error. */
void cli_print_failure(const char *name, const char *message);

#endif
