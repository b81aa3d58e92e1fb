/* tinybench, and vitest, whose benchmarks are tinybench's tasks; through hooks/node/tinybench.cjs.
 * One run counts all cases. */
#include "bench/harness/hooks.h"
#include "bench/harness/node.h"

static bool resolve(const HarnessContext *context, const Benchmark *benchmark, Targets *targets,
                    Error *error)
{
    Benchmark *const run = &targets_add(targets, NULL, benchmark)->benchmark;
    run->warmup = WARMUP_NEVER; /* the listing is one */
    if (!node_take_over(context, run, error))
        return false;
    node_require(context, run, "tinybench.cjs");
    return true;
}

static bool prepare(const HarnessContext *context, const Batch *batch, Benchmark *run, Error *error)
{
    node_name_functions(run);
    return hooks_prepare(context, batch, run, error);
}

const Harness tinybench_harness = {resolve, hooks_list, prepare, hooks_read,
                                   .is_interpreted = true};

/* One file runs at a time, since all processes share the case that is under way. */
static bool resolve_vitest(const HarnessContext *context, const Benchmark *benchmark,
                           Targets *targets, Error *error)
{
    if (!resolve(context, benchmark, targets, error))
        return false;
    strvec_add(&targets->items[0].benchmark.environment, "VITEST_MAX_WORKERS=1");
    return true;
}

const Harness vitest_harness = {resolve_vitest, hooks_list, prepare, hooks_read,
                                .is_interpreted = true};
