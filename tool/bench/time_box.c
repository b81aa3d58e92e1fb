#include "bench/time_box.h"

#include <stdlib.h>

/* Collectors that pace themselves by the clock move a count by less. A part that is time-boxed
 * reaches this if it is a sixtieth of the whole. */
enum { LEAST_RISE_PERCENT = 5 };

bool time_box_is_checked(const Session *session, const Benchmark *benchmark)
{
    return !benchmark->time_boxed && !session->options->skips_time_box &&
           benchmark->levers & session->allowed & LEVER_CLOCK;
}

static bool has_risen(int64_t usual, int64_t slow)
{
    return slow - usual > usual / 100 * LEAST_RISE_PERCENT;
}

static bool is_suspected(const Result *result, int64_t slow)
{
    return slow != TRIAL_NOT_COMPARABLE && has_risen(result_instructions(result), slow);
}

bool time_box_is_suspected(const Measurement *measurement, const TrialCounts *slow)
{
    for (size_t i = 0; i < slow->count; i++)
        if (is_suspected(&measurement->results.items[i], slow->items[i]))
            return true;
    return false;
}

static void conclude(const Session *session, Result *result, int64_t slow, int64_t control)
{
    if (control == TRIAL_FAILED || control == TRIAL_NOT_COMPARABLE) {
        char *const warning = mem_printf("%s watches the clock, and fails when it is run again, so "
                                         "it is not known whether it runs for a set time",
                                         result->name);
        runner_report(session->options, (Progress){.warning = warning});
        free(warning);
    } else if (has_risen(control, slow) && control - result_instructions(result) < slow - control) {
        result->time_box = TIME_BOX_FOUND;
    }
}

void time_box_conclude(const Session *session, Measurement *measurement, const TrialCounts *slow,
                       const TrialCounts *control)
{
    for (size_t i = 0; i < slow->count; i++)
        if (is_suspected(&measurement->results.items[i], slow->items[i]))
            conclude(session, &measurement->results.items[i], slow->items[i], control->items[i]);
}
