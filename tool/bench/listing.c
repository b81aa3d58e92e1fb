/* The names that a run would give results, for --list. */
#include "bench/runner.h"

#include "base/file.h"
#include "bench/case_plan.h"

#include <stdlib.h>

typedef struct {
    StrVec *selected;
    StrVec cases;     /* selected or not */
    bool is_complete; /* every harness could list its own */
} Listing;

static bool list_cases(Listing *listing, const Session *session, const Benchmark *benchmark,
                       Error *error)
{
    CasePlan plan;
    Error later;
    const bool opened = case_plan_open(&plan, session, benchmark, 0, error);
    const bool ok = case_plan_tear_down(&plan, opened ? error : &later) && opened;
    VEC_EACH (name, &plan.cases.strings) {
        strvec_add(&listing->cases, "%s", *name);
        if (selection_has_case(benchmark, *name, session->options))
            strvec_add(listing->selected, "%s", *name);
    }
    case_plan_free(&plan);
    return ok || error_prefix(error, "%s", benchmark->name);
}

bool runner_list(const Suite *suite, const RunOptions *options, StrVec *names, Error *error)
{
    Listing listing = {names, .is_complete = true};
    const Selection selection = selection_of(suite, options);
    Session session = {0};
    char *scratch = NULL;
    bool ok = selection_check(suite, options, error);
    for (size_t i = 0; ok && i < selection.count; i++) {
        const Benchmark *const benchmark = selection.items[i];
        if (benchmark->harness && harness_of(benchmark)->list) {
            ok = (scratch || ((scratch = file_make_temporary_folder(error)) &&
                              session_open(&session, suite, options, scratch, error))) &&
                 list_cases(&listing, &session, benchmark, error);
        } else {
            strvec_add(names, "%s", benchmark->name);
            listing.is_complete = listing.is_complete && !benchmark->harness;
        }
    }
    ok = ok &&
         (!listing.is_complete || selection_check_cases(suite, &listing.cases, options, error));
    session_close(&session);
    Error ignored;
    if (scratch)
        file_remove_tree(scratch, &ignored);
    free(scratch);
    strvec_free(&listing.cases);
    free(selection.items);
    return ok;
}
