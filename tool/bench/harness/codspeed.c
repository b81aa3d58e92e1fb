/* Suites that use one of CodSpeed's plugins, in any language. Told that it runs under CodSpeed's
 * simulation, a plugin turns on instrumentation around one call of each case, and dumps the count
 * under the case's name. */
#include "base/text.h"
#include "bench/harness/harness.h"
#include "bench/harness/node.h"

#include <string.h>

#define METADATA "Metadata: " /* starts the label of a dump that is no case */

static bool resolve(const HarnessContext *context, const Benchmark *benchmark, Targets *targets,
                    Error *error)
{
    (void)error;
    Benchmark *const run = &targets_add(targets, NULL, benchmark)->benchmark;
    Error unneeded;
    node_take_over(context, run, &unneeded);
    return true;
}

static bool prepare(const HarnessContext *context, const Batch *batch, Benchmark *run, Error *error)
{
    (void)batch, (void)error;
    /* Every version knows the mode by this older name. */
    STRVEC_ADD_ALL(&run->environment, "CODSPEED_ENV=local", "CODSPEED_RUNNER_MODE=instrumentation");
    strvec_add(&run->environment, "CODSPEED_PROFILE_FOLDER=%s", context->seen_folder);
    strvec_add(&run->environment,
               "IRGRIND_NODE_FLAGS=--allow-natives-syntax --interpreted-frames-native-stack");
    strvec_add(&run->options, "--instr-atstart=no");
    return true;
}

/* A child is instrumented as its parent was, but only up to its exec. */
static bool has_lost_child(const Profile *whole)
{
    for (size_t i = 0; i < whole->parts.count; i++) {
        const char *const trigger = whole->parts.items[i].trigger;
        if (trigger && strcmp(trigger, "exec") == 0 && *cost_row(&whole->part_costs, i))
            return true;
    }
    return false;
}

static bool read_run(const HarnessContext *context, const Batch *batch, const RunOutput *run,
                     Reading *reading, Error *error)
{
    (void)context, (void)batch;
    const Dumps *const dumps = run->dumps;
    if (has_lost_child(dumps->whole))
        return error_set(error, "started a program inside a case, which CodSpeed's plugins do not "
                                "count; leave that case out, and make it a benchmark of its own");
    for (size_t i = 0; i < dumps->labels.count; i++)
        if (!starts_with(dumps->names.strings.items[i], METADATA))
            reading_add(reading, dumps->names.strings.items[i])->dumps =
                strvec_copy(&dumps->labels.items[i].paths);
    return true;
}

const Harness codspeed_harness = {
    .resolve = resolve, .prepare = prepare, .read = read_run, .is_interpreted = true};
