#include "results/result_profile.h"

#include "profile/callgrind/reader.h"
#include "profile/script_frames.h"

#include <string.h>

const char *metric_event(const char *metric)
{
    return strcmp(metric, METRIC_INSTRUCTIONS) == 0 ? "Ir" : metric;
}

/* Frees the profile, and returns NULL. */
static Profile *refuse_other_run(Profile *profile, const Result *result, Error *error)
{
    error_set(error, "%s is the profile of another run", result->profile);
    profile_free(profile);
    return NULL;
}

Profile *result_read_profile(const Result *result, unsigned keep, Error *error)
{
    if (!result->profile) {
        error_set(error, "the results name no profile");
        return NULL;
    }
    Profile *const profile = profile_new(keep);
    if (!profile_read(profile, result->profile, NULL, error)) {
        profile_free(profile);
        return NULL;
    }
    if (profile->total[0] != result_instructions(result))
        return refuse_other_run(profile, result, error);
    return profile;
}

Profile *result_read_stacks(const Result *result, const char *metric, uint32_t *event, Error *error)
{
    const bool is_ir = strcmp(metric, METRIC_INSTRUCTIONS) == 0;
    Profile *const profile =
        result_read_profile(result, KEEP_STACKS | (is_ir ? 0 : KEEP_METRICS), error);
    if (!profile)
        return NULL;
    *event = profile_find_event(profile, metric_event(metric));
    if (*event == NO_ID || profile->total[*event] != result_metric(result, metric)->counts.items[0])
        return refuse_other_run(profile, result, error);
    profile_keep_script_frames(profile);
    return profile;
}
