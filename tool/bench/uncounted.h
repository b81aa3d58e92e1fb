/* Commands that a harness needs before or after the counted runs, each run to its end. They are
 * reviewed as a job's are. Errors lack a subject, and end with the command's standard error. */
#ifndef IRGRIND_BENCH_UNCOUNTED_H
#define IRGRIND_BENCH_UNCOUNTED_H

#include "bench/invocation.h"

/* Runs one of the steps before STEP_PROFILE. On success, sets `*output` to what it printed, for
 * free(), unless that is NULL. */
bool uncounted_run(const Session *session, const Benchmark *benchmark, Step step, char **output,
                   Error *error);

/* See harness_build. */
char *uncounted_build(const Session *session, const Benchmark *benchmark, const StrVec *command,
                      Error *error);

/* What the last of these printed, even if it failed; for free(). NULL if that is lost. */
char *uncounted_last_output(const Session *session);

#endif
