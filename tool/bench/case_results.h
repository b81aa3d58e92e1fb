/* Turns what a harness reads into one result for each case. While a batch runs, its measurement
 * begins with a result for the run as a whole, which takes the failures and is never stored. */
#ifndef IRGRIND_BENCH_CASE_RESULTS_H
#define IRGRIND_BENCH_CASE_RESULTS_H

#include "bench/case_plan.h"
#include "bench/measurement.h"
#include "bench/time_box.h"

/* Adds the counts of the run under `seed`, and stores the profiles of seed 0. Fails only if we
 * cannot. */
bool case_results_add(Measurement *measurement, Recorder *recorder, const BatchRun *batch,
                      const Reading *reading, const Dumps *dumps, unsigned seed, Error *error);

/* Whether some case has a count of ours, rather than an error or the framework's figure. */
bool case_results_have_count(const Measurement *measurement);

/* The count per iteration of each result in a trial. `reading` is NULL if the run failed. */
TrialCounts case_results_of_trial(const Measurement *measurement, const BatchRun *batch,
                                  const Reading *reading);

/* Leaves only the cases, each with the error of the whole if that failed. */
void case_results_finish(Measurement *measurement, const BatchRun *batch);

#endif
