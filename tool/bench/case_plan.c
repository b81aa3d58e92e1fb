#include "bench/case_plan.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/glob.h"
#include "bench/uncounted.h"

#include <stdlib.h>
#include <string.h>

/* Longer than any likely path to a results folder. */
enum { PADDED_PATH = 256 };

/* Takes `folder`. */
static HarnessContext context_new(const Session *session, const Benchmark *benchmark, char *folder)
{
    const View view = session_view(session, benchmark);
    char *const seen = view_seen_path(&view, folder);
    const size_t length = strlen(seen), padded = (length / PADDED_PATH + 1) * PADDED_PATH;
    char *const path = mem_printf("%-*s", (int)padded, seen);
    memset(path + length, '/', padded - length);
    free(seen);
    return (HarnessContext){session, folder, path};
}

static bool context_clear(const HarnessContext *context, Error *error)
{
    return file_remove_tree(context->folder, error) && file_make_folders(context->folder, error);
}

static void context_free(HarnessContext *context)
{
    free(context->folder);
    free(context->seen_folder);
}

char *case_plan_name(const CasePlan *plan, const Target *target, const char *name)
{
    char *const bytes =
        mem_printf("%s%s%s%s%s", plan->benchmark->name, target->name ? "/" : "",
                   target->name ? target->name : "", name ? "/" : "", name ? name : "");
    char *const text = encoding_repair(bytes);
    free(bytes);
    return text;
}

/* Takes `name`. */
static Benchmark run_of(const Target *target, char *name)
{
    Benchmark run = benchmark_copy(&target->benchmark);
    free(run.name);
    free(run.setup);
    free(run.teardown);
    run.name = name;
    run.setup = run.teardown = NULL;
    return run;
}

static Batch *batch_of(CasePlan *plan, const HarnessContext *context, const Target *target,
                       const char *group)
{
    char *const key =
        mem_printf("%td%s%s", target - plan->targets.items, group ? " " : "", group ? group : "");
    const uint32_t number = intern_number(&plan->groups, key);
    free(key);
    if (number == plan->batches.count) {
        const char *const kept = group ? strchr(plan->groups.strings.items[number], ' ') + 1 : NULL;
        VEC_PUSH(&plan->batches,
                 (BatchRun){plan,
                            {target, .group = kept},
                            context_new(plan->session, plan->benchmark,
                                        mem_printf("%s-%u", context->folder, number)),
                            run_of(target, case_plan_name(plan, target, group))});
    }
    return &plan->batches.items[number].batch;
}

static void add_case(CasePlan *plan, const HarnessContext *context, const Target *target,
                     const Case *listed)
{
    char *const name = case_plan_name(plan, target, listed->name);
    const size_t known = plan->cases.strings.count;
    const bool is_selected = selection_has_case(plan->benchmark, name, plan->session->options);
    if (listed->is_skipped) {
        if (is_selected)
            intern_number(&plan->self_skipped, name);
    } else if (intern_number(&plan->cases, name) < known) {
        intern_number(&plan->repeated, name);
    } else if (is_selected) {
        strvec_add(&batch_of(plan, context, target, listed->group)->cases, "%s", listed->name);
    }
    free(name);
}

static bool add_target(CasePlan *plan, const HarnessContext *context, Target *target, Error *error)
{
    const Harness *const harness = harness_of(plan->benchmark);
    if (!harness->list) {
        batch_of(plan, context, target, NULL);
        return true;
    }
    Cases cases = {0};
    const bool ok = context_clear(context, error) && harness->list(context, target, &cases, error);
    VEC_EACH (listed, &cases) {
        if (ok)
            add_case(plan, context, target, listed);
        free(listed->name);
        free(listed->group);
    }
    free(cases.items);
    return ok || error_prefix(error, "could not list the cases%s%s", target->name ? " of " : "",
                              target->name ? target->name : "");
}

static bool refuse_empty(const CasePlan *plan, Error *error)
{
    return error_set(error, "has no case; check the command, and that its framework is `%s`",
                     plan->benchmark->harness);
}

bool case_plan_open(CasePlan *plan, const Session *session, const Benchmark *benchmark,
                    size_t number, Error *error)
{
    *plan = (CasePlan){session, .benchmark = benchmark};
    if (benchmark->setup && !uncounted_run(session, benchmark, STEP_SETUP, NULL, error))
        return error_subject(error, "its setup");
    const Harness *const harness = harness_of(benchmark);
    HarnessContext context =
        context_new(session, benchmark, mem_printf("%s/harness-%zu", session->scratch, number));
    if (!harness->resolve)
        targets_add(&plan->targets, NULL, benchmark);
    bool ok = !harness->resolve || (context_clear(&context, error) &&
                                    harness->resolve(&context, benchmark, &plan->targets, error));
    VEC_EACH (target, &plan->targets)
        ok = ok && add_target(plan, &context, target, error);
    context_free(&context);
    plan->unfinished = plan->batches.count;
    return ok && (plan->cases.strings.count || plan->batches.count || refuse_empty(plan, error));
}

bool case_plan_tear_down(const CasePlan *plan, Error *error)
{
    return !plan->benchmark->teardown ||
           uncounted_run(plan->session, plan->benchmark, STEP_TEARDOWN, NULL, error) ||
           error_subject(error, "its teardown");
}

void case_plan_add_skipped(const CasePlan *plan, StrVec *names)
{
    VEC_EACH (name, &plan->cases.strings)
        if (!selection_has_case(plan->benchmark, *name, plan->session->options))
            strvec_add(names, "%s", *name);
}

static bool check_case_limits(const CasePlan *plan, Error *error)
{
    const size_t prefix = strlen(plan->benchmark->name) + 1;
    VEC_EACH (limits, &plan->benchmark->cases) {
        bool matched = false;
        VEC_EACH (name, &plan->cases.strings)
            matched = matched || glob_match(limits->pattern, *name + prefix);
        if (!matched)
            return error_set(error, "has no case that matches `%s` under `cases`", limits->pattern);
    }
    return true;
}

static bool check_function_limits(const CasePlan *plan, Error *error)
{
    VEC_EACH (pattern, &plan->benchmark->limited)
        if (!strvec_contains(&plan->limited, *pattern))
            return error_set(error,
                             "counted no function in any case that matches `%s` under `functions`; "
                             "check the name, and that it is neither inlined nor stripped",
                             *pattern);
    return true;
}

bool case_plan_check(const CasePlan *plan, Error *error)
{
    StrVec skipped = {0};
    case_plan_add_skipped(plan, &skipped);
    const bool is_whole = !skipped.count;
    strvec_free(&skipped);
    if (is_whole && !plan->has_results)
        return refuse_empty(plan, error);
    return plan->session->options->is_base || plan->has_failures ||
           (check_case_limits(plan, error) && (!is_whole || check_function_limits(plan, error)));
}

bool batch_prepare(BatchRun *batch, Error *error)
{
    const Benchmark run = run_of(batch->batch.target, mem_strdup(batch->run.name));
    benchmark_free(&batch->run);
    batch->run = run;
    return context_clear(&batch->context, error) &&
           harness_of(&run)->prepare(&batch->context, &batch->batch, &batch->run, error);
}

void case_plan_free(CasePlan *plan)
{
    VEC_EACH (batch, &plan->batches) {
        strvec_free(&batch->batch.cases);
        context_free(&batch->context);
        benchmark_free(&batch->run);
    }
    free(plan->batches.items);
    VEC_EACH (target, &plan->targets) {
        free(target->name);
        benchmark_free(&target->benchmark);
    }
    free(plan->targets.items);
    interner_free(&plan->groups);
    interner_free(&plan->cases);
    interner_free(&plan->repeated);
    interner_free(&plan->self_skipped);
    strvec_free(&plan->limited);
    *plan = (CasePlan){0};
}
