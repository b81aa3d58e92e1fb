/* What Rust's frameworks share: `cargo bench` as the command, and libtest's way to print. */
#ifndef IRGRIND_BENCH_HARNESS_CARGO_H
#define IRGRIND_BENCH_HARNESS_CARGO_H

#include "bench/harness/harness.h"

/* A harness's resolve. Of the programs that Cargo builds, it takes those whose --help has `mark`.
 */
bool cargo_resolve(const HarnessContext *context, const Benchmark *benchmark, const char *mark,
                   Targets *targets, Error *error);

/* A harness's list. Each case has its own group. */
bool cargo_list(const HarnessContext *context, Target *target, Cases *cases, Error *error);

/* Takes the user's filter, which has served the listing, off the command of one of Cargo's
 * programs. */
void cargo_drop_arguments(const Target *target, Benchmark *run);

/* Appends the case as the run printed it: "test NAME ... bench: 1,234 ns/iter". */
bool cargo_read_report(const RunOutput *run, const char *name, Reading *reading, Error *error);

#endif
