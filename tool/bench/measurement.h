/* Turns what a benchmark's runs leave behind into its results and stored profiles. */
#ifndef IRGRIND_BENCH_MEASUREMENT_H
#define IRGRIND_BENCH_MEASUREMENT_H

#include "bench/session.h"
#include "profile/dwarf/debug_cache.h"
#include "results/store.h"
#include "valgrind/dumps.h"

/* Where all measurements of one run go. It lives as long as the run. */
typedef struct {
    const Session *session;
    const Store *store;
    Results names; /* holds only the table of functions */
    DebugCache debug;
    Fingerprint *fingerprint; /* filled by the first run under the suite's own levers */
} Recorder;

typedef struct {
    const Benchmark *benchmark;
    VEC(Result) results; /* the whole, then its labels */
} Measurement;

/* A measurement with one result and no counts. */
Measurement measurement_begin(const Session *session, const Benchmark *benchmark);

/* Whether a run that succeeded also measured what the benchmark asks for. If not, the error lacks a
 * subject, which is the benchmark. */
bool measurement_check(const Measurement *measurement, const Session *session, const Dumps *dumps,
                       Error *error);

/* Adds the next seed's counts, and stores the first one's profiles. Fails only if we cannot. */
bool measurement_add(Measurement *measurement, Recorder *recorder, Dumps *dumps, Error *error);

/* Leaves just the whole, as an error. */
void measurement_fail(Measurement *measurement, const char *message);

/* Frees what `measurement` holds. */
void measurement_free(Measurement *measurement);

#endif
