#include "results/result_profile.h"

#include "profile/callgrind/reader.h"
#include "profile/script_frames.h"

#include <string.h>

const char *metric_event(const char *metric)
{
    return strcmp(metric, METRIC_INSTRUCTIONS) == 0 ? "Ir" : metric;
}

static bool read_checked(Profile *profile, const Result *result, const char *metric,
                         uint32_t *event, Error *error)
{
    if (!result->profile)
        return error_set(error, "the results name no profile");
    if (!profile_read(profile, result->profile, NULL, error))
        return false;
    *event = profile_find_event(profile, metric_event(metric));
    return (*event != NO_ID && profile->total[0] == result_instructions(result) &&
            profile->total[*event] == result_metric(result, metric)->counts.items[0]) ||
           error_set(error, "%s is the profile of another run", result->profile);
}

Profile *result_read_profile(const Result *result, const char *metric, unsigned keep,
                             uint32_t *event, Error *error)
{
    const bool is_ir = strcmp(metric, METRIC_INSTRUCTIONS) == 0;
    Profile *const profile = profile_new(keep | KEEP_STACKS | (is_ir ? 0 : KEEP_METRICS));
    if (!read_checked(profile, result, metric, event, error)) {
        profile_free(profile);
        return NULL;
    }
    profile_keep_script_frames(profile);
    return profile;
}
