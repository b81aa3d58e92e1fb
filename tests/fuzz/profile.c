/* Any bytes are refused with a message, or make a profile that can be annotated and written again.
 */
#include "target.h"

#include "base/text.h"
#include "profile/callgrind/reader.h"
#include "profile/callgrind/writer.h"
#include "profile/inclusive.h"
#include "report/annotate/annotate.h"

#include <stdlib.h>
#include <string.h>

static void require(bool condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "broken: %s\n", what);
    abort();
}

static void check_inclusive(const Profile *profile)
{
    Inclusive inclusive = inclusive_compute(profile);
    Cost positive = 0;
    for (FunctionId id = 0; id < profile->functions.count; id++)
        if (cost_row(&profile->self_costs, id)[0] > 0)
            positive += cost_row(&profile->self_costs, id)[0];
    for (FunctionId id = 0; id < profile->functions.count; id++)
        require(cost_row(&inclusive.costs, id)[0] <= positive, "inclusive is within the total");
    inclusive_free(&inclusive);
}

/* Without `automatic`, so that no input has a file opened. */
static void check_annotate(const Profile *profile, bool inclusive)
{
    const AnnotateOptions options = {.threshold = "99.9",
                                     .percentages = true,
                                     .inclusive = inclusive,
                                     .callers = true,
                                     .callees = true,
                                     .blocks = profile->blocks.count > 0,
                                     .folder = "/src/"};
    Error error;
    Text page;
    require(annotate_print(profile, &options, text_open(&page), &error) || options.blocks,
            "it can be annotated");
    free(text_close(&page));
}

static void check_rewrite(const Profile *profile)
{
    Error error;
    Text text;
    profile_write(profile, text_open(&text));
    char *const written = text_close(&text);
    Profile *const again = profile_new(KEEP_ALL);
    const ReadOptions options = {.keep_mangled = true};
    require(profile_read_bytes(again, "again", written, text.length, &options, &error),
            error.message);
    require(again->events.count == profile->events.count &&
                memcmp(again->total, profile->total, profile->events.count * sizeof(Cost)) == 0,
            "writing keeps the totals");
    profile_free(again);
    free(written);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error = {0};
    Profile *const profile = profile_new(KEEP_ALL);
    if (profile_read_bytes(profile, "input", data, size, NULL, &error)) {
        check_inclusive(profile);
        check_annotate(profile, size % 2);
        check_rewrite(profile);
    } else {
        require(strncmp(error.message, "input:", strlen("input:")) == 0, "errors name the file");
    }
    profile_free(profile);
    return 0;
}
