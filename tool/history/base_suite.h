/* Counts a base as the candidate is counted, so that only the code differs. */
#ifndef IRGRIND_HISTORY_BASE_SUITE_H
#define IRGRIND_HISTORY_BASE_SUITE_H

#include "history/workspace.h"

/* Keeps the standard inputs of the candidate's benchmarks, which have just run in the copy. */
bool base_suite_keep_inputs(const Workspace *workspace, Error *error);

/* As runner_run for the base's `suite`, in the copy, but each benchmark that the workspace's suite
 * has too is run as that says. */
bool base_suite_run_alike(const Workspace *workspace, const Suite *suite, const RunOptions *options,
                          Results *results, Error *error);

/* The same, and where this changes a benchmark's definition, it is also run by its own, for its
 * `original`. */
bool base_suite_run(const Workspace *workspace, const Suite *suite, const RunOptions *options,
                    Results *results, Error *error);

#endif
