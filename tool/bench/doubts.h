/* Signs that a run which succeeded did not do the work that it was meant to. None is proof. */
#ifndef IRGRIND_BENCH_DOUBTS_H
#define IRGRIND_BENCH_DOUBTS_H

#include "bench/session.h"
#include "os/audit.h"
#include "results/results.h"

/* Those of a counted run, which printed into the files `output` and `errors`. Each lacks a subject,
 * which is the benchmark. */
StrVec doubts_of_run(const Session *session, const Benchmark *benchmark, const Audit *audit,
                     const char *output, const char *errors);

/* Those of a harness's case in compiled code, by the profile of its iterations. */
StrVec doubts_of_case(const Profile *profile);

/* Names a counted program of the project's that is older than a source in its debug information,
 * for free(); or NULL. */
char *doubts_find_stale(const Session *session, const Results *results);

#endif
