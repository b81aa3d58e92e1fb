/* Turns what a benchmark's runs leave behind into its results and stored profiles. */
#ifndef IRGRIND_BENCH_MEASUREMENT_H
#define IRGRIND_BENCH_MEASUREMENT_H

#include "bench/inlined_copies.h"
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
    json_t *digests;          /* for loaded_files */
    Fingerprint *fingerprint; /* filled by the first run under the suite's own levers */
} Recorder;

typedef struct {
    const Benchmark *benchmark;
    VEC(Result) results; /* the whole, then its labels */
} Measurement;

/* The benchmark's result, without counts. */
Result measurement_new_result(const Session *session, const Benchmark *benchmark);

/* A measurement with one result and no counts. */
Measurement measurement_begin(const Session *session, const Benchmark *benchmark);

/* Whether a run that succeeded also measured what the benchmark asks for. If not, the error lacks a
 * subject, which is the benchmark. */
bool measurement_check(const Measurement *measurement, Recorder *recorder, const Dumps *dumps,
                       Error *error);

/* Adds the next seed's counts, and stores the first one's profiles. Fails only if we cannot. */
bool measurement_add(Measurement *measurement, Recorder *recorder, Dumps *dumps, Error *error);

/* The parts of measurement_add, for a result that has a `profile` of its own. */

/* Adds the next seed's total, the costs of the functions that have limits, and the reasons. */
void measurement_add_counts(const Measurement *measurement, const Recorder *recorder,
                            Result *result, const Profile *profile);

/* Adds what the levers could not pin. */
void measurement_add_reasons(Result *result, const Profile *profile);

/* Stores the profile, and puts its functions' costs in the result, which has counts. */
bool measurement_record_profile(const Measurement *measurement, Recorder *recorder, Result *result,
                                const Profile *deferred, Error *error);

/* Takes the run's fingerprint from the profile, unless it has one. */
void measurement_record_fingerprint(const Measurement *measurement, const Recorder *recorder,
                                    const Profile *profile);

/* Whether the gate will find a function in the profile that matches the glob, inlined or not. */
bool measurement_has_function(const Measurement *measurement, Recorder *recorder,
                              const Profile *profile, const char *pattern);

/* inlined_copies_find, for a profile of the measurement. */
InlinedCopies measurement_find_inlined(const Measurement *measurement, Recorder *recorder,
                                       const Profile *profile, const StrVec *patterns);

/* Leaves just the whole, as an error. */
void measurement_fail(Measurement *measurement, const char *message);

/* Frees what `measurement` holds. */
void measurement_free(Measurement *measurement);

#endif
