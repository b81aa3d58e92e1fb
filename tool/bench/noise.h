/* Reruns a suite under varied conditions, and explains what moved. */
#ifndef IRGRIND_BENCH_NOISE_H
#define IRGRIND_BENCH_NOISE_H

#include "bench/runner.h"
#include "diff/change.h"

#define NOISE_DEFAULT_RUNS 8
#define NOISE_MAX_RUNS 1000

/* What sets a run apart from the first: a set of VARY_ bits. */
typedef unsigned Variation;

enum {
    VARY_ENVIRONMENT = 1 << 0,
    VARY_DIRECTORY = 1 << 1,
    VARY_CPUS = 1 << 2,
    VARY_LOAD = 1 << 3,
    VARY_ALL = (1 << 4) - 1
};

typedef struct {
    Variation variation;
    Results results; /* their profiles are gone */
} Trial;

typedef VEC(Trial) Trials;

/* Runs the suite `runs` times under one seed: twice alike, then varying one thing at a time, then
 * everything. It works in a temporary copy of the suite's tree; `in_place` saves the copy, and
 * leaves the directory unvaried. Ignores options->output. Call trials_free either way. */
bool trials_run(Trials *trials, const Suite *suite, const RunOptions *options, unsigned runs,
                bool in_place, Error *error);

/* Frees what `trials` holds. */
void trials_free(Trials *trials);

/* One benchmark over all trials, which own its strings but for `cause` and `remedy`. */
typedef struct {
    const char *name;
    const char *error;   /* of the first trial in which it failed; then nothing below is set */
    VEC(int64_t) counts; /* one for each trial */
    int64_t least, most;
    size_t distinct; /* different counts: 1 when it is repeatable */
    StrVec unpinned; /* what the plugin could not pin, in any trial */
    Pairing pairing;
    Changes moved;        /* self costs from the lowest run to the highest, ranked */
    char *cause, *remedy; /* NULL when it is repeatable */
} NoiseFinding;

typedef VEC(NoiseFinding) NoiseFindings;

/* A finding for each benchmark, in the suite's order. Call noise_findings_free either way. */
bool noise_findings_make(NoiseFindings *findings, const Trials *trials, Error *error);

/* Frees what `findings` holds. */
void noise_findings_free(NoiseFindings *findings);

#endif
