/* The runs that count a benchmark's selected cases, as its harness lays them out. */
#ifndef IRGRIND_BENCH_CASE_PLAN_H
#define IRGRIND_BENCH_CASE_PLAN_H

#include "bench/harness/harness.h"

typedef struct CasePlan CasePlan;

typedef struct {
    CasePlan *plan;
    Batch batch;
    HarnessContext context;
    Benchmark run; /* as last prepared; its name is the batch's, and it has no setup or teardown */
} BatchRun;

/* It must not move once it is open. Names of cases are in full here: NAME/CASE. */
struct CasePlan {
    const Session *session;
    const Benchmark *benchmark;
    Targets targets;
    VEC(BatchRun) batches;
    size_t unfinished; /* of the batches; for the runner to count down */
    Interner groups;
    Interner cases;        /* that were listed or counted, selected or not */
    Interner repeated;     /* names that two cases share */
    Interner self_skipped; /* selected cases that did not run, by their own choice */
    StrVec limited;        /* the globs under `functions` that matched in some case */
    bool has_results;      /* some case was counted, or failed */
    bool has_failures;
};

/* Runs the benchmark's setup, and finds its targets and cases. No two plans of a session have the
 * same `number`. Errors here lack a subject. Call the next two whether it succeeds or not. */
bool case_plan_open(CasePlan *plan, const Session *session, const Benchmark *benchmark,
                    size_t number, Error *error);

/* Runs the benchmark's teardown. */
bool case_plan_tear_down(const CasePlan *plan, Error *error);

/* Frees what `plan` holds. */
void case_plan_free(CasePlan *plan);

/* Once all batches have run: whether there was a case, and each limit found what it names. */
bool case_plan_check(const CasePlan *plan, Error *error);

/* Appends the names of the cases that were not selected. */
void case_plan_add_skipped(const CasePlan *plan, StrVec *names);

/* The full name of a target's case, for free(). */
char *case_plan_name(const CasePlan *plan, const Target *target, const char *name);

/* Has the harness make `run` anew, in an empty folder. */
bool batch_prepare(BatchRun *batch, Error *error);

#endif
