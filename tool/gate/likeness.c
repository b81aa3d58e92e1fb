#include "gate/likeness.h"

#include "base/digest.h"
#include "base/number.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Few optimisations gain this much and also change the output, while a run that ends early does. */
enum { LARGE_DROP_PERCENT = 20 };

static char *value_text(const json_t *value)
{
    return value ? json_dumps(value, JSON_ENCODE_ANY) : mem_strdup("not set");
}

static void add_difference(StrVec *lines, const char *key, const json_t *before,
                           const json_t *after)
{
    char *const was = value_text(before), *const is = value_text(after);
    strvec_add(lines, "%s: %s \u2192 %s", key, was, is);
    free(was);
    free(is);
}

static char *describe_differences(json_t *before, json_t *after)
{
    if (!before || !after || json_equal(before, after))
        return NULL;
    StrVec lines = {0};
    const char *key;
    json_t *value;
    json_object_foreach (before, key, value)
        if (!json_equal(value, json_object_get(after, key)))
            add_difference(&lines, key, value, json_object_get(after, key));
    json_object_foreach (after, key, value)
        if (!json_object_get(before, key))
            add_difference(&lines, key, NULL, value);
    return strvec_join_and_free(&lines, "\n");
}

static char *describe_other_files(json_t *before, json_t *after)
{
    enum { MAX_LINES = 10 };
    if (!before || !after || json_equal(before, after))
        return NULL;
    StrVec lines = {0};
    const char *path;
    json_t *digest;
    json_object_foreach (before, path, digest)
        if (json_object_get(after, path) && !json_equal(digest, json_object_get(after, path)))
            strvec_add(&lines, "%s has changed", path);
    json_object_foreach (after, path, digest)
        if (!json_object_get(before, path))
            strvec_add(&lines, "%s only in the candidate", path);
    json_object_foreach (before, path, digest)
        if (!json_object_get(after, path))
            strvec_add(&lines, "%s only in the base", path);

    StrVec shown = {0};
    for (size_t i = 0; i < lines.count && i < MAX_LINES; i++)
        strvec_add(&shown, "%s", lines.items[i]);
    if (lines.count > MAX_LINES)
        strvec_add(&shown, "and %zu more, which `loaded` in " RESULTS_FILE " has",
                   lines.count - MAX_LINES);
    strvec_free(&lines);
    return strvec_join_and_free(&shown, "\n");
}

static bool digests_differ(const char *before, const char *after)
{
    return before && after && strcmp(before, after) != 0;
}

static void check_drop(Likeness *likeness, int64_t before, const Printed *printed,
                       const Result *candidate)
{
    const int64_t after = result_instructions(candidate);
    const bool errors = digests_differ(printed->errors, candidate->printed.errors);
    const double drop =
        after < before ? number_share((uint64_t)(before - after), (uint64_t)before) : 0;
    if (likeness->warning || drop < LARGE_DROP_PERCENT ||
        !(errors || digests_differ(printed->output, candidate->printed.output)))
        return;
    likeness->has_new_errors = errors;
    likeness->warning = mem_printf(
        "%s fell by %s, from %s to %s, and its output changed. Check that it still does its work.",
        candidate->name, number_percent(drop).text, number_count((uint64_t)before).text,
        number_count((uint64_t)after).text);
}

/* A shell gives these statuses for a program that it cannot find or start. */
static bool could_not_run(const char *failure)
{
    return ends_with(failure, " status 126") || ends_with(failure, " status 127");
}

/* The command's own status was asked for. Results that have no digests do not tell of failures
 * either. */
static void compare_failures(Likeness *likeness, const Result *base, const Result *candidate)
{
    char *const silence = digest_bytes("", 0);
    const bool complains = digests_differ(candidate->printed.errors, silence) &&
                           !json_object_get(candidate->definition, "status");
    VEC_EACH (failure, &candidate->failures) {
        if (base->printed.errors && !strvec_contains(&base->failures, *failure))
            likeness->new_failure = *failure;
        else if (complains || could_not_run(*failure))
            likeness->old_failure = *failure;
    }
    free(silence);
    VEC_EACH (doubt, &candidate->doubts)
        likeness->has_new_doubt |= base->printed.errors && !strvec_contains(&base->doubts, *doubt);
}

Likeness likeness_of(const Result *const results[SIDES])
{
    const Result *const base = results[SIDE_BASE], *const candidate = results[SIDE_CANDIDATE];
    const Original *const original = &base->original;
    Likeness likeness = {.differences =
                             describe_differences(base->definition, candidate->definition)};
    if (!likeness.differences) {
        likeness.differences = describe_differences(original->definition, candidate->definition);
        likeness.counted_alike = likeness.differences != NULL;
    }
    check_drop(&likeness, original->instructions, &original->printed, candidate);
    check_drop(&likeness, result_instructions(base), &base->printed, candidate);
    likeness.ignores_change =
        likeness.counted_alike &&
        llabs(original->instructions - result_instructions(base)) <= original->instructions / 100;
    likeness.files_differ =
        !likeness.differences && digests_differ(base->named.all, candidate->named.all);
    likeness.data_differs = !likeness.files_differ &&
                            digests_differ(base->data.digest, candidate->data.digest) &&
                            result_instructions(candidate) < result_instructions(base);
    likeness.other_files = describe_other_files(base->loaded, candidate->loaded);
    likeness.sources_differ = base->reported != candidate->reported;
    compare_failures(&likeness, base, candidate);
    return likeness;
}

const char *likeness_doubt(const Likeness *likeness, bool changed, bool improved)
{
    if (likeness->sources_differ)
        return "Only one count is the framework's own figure, so the two were not counted alike.";
    if (changed && likeness->differences && !likeness->counted_alike)
        return "The sides did not measure the same thing.";
    if (likeness->counted_alike && likeness->has_new_errors)
        return "By its new definition it does far less, and writes something else to standard "
               "error.";
    if (improved && likeness->ignores_change)
        return "The base seems to ignore the change of definition, which may be all that makes the "
               "candidate do less.";
    if (improved && likeness->new_failure)
        return "It may do less only because one of its processes failed.";
    return improved && likeness->has_new_doubt ? "It may do less only because it gave up." : NULL;
}

void likeness_free(Likeness *likeness)
{
    free(likeness->differences);
    free(likeness->other_files);
    free(likeness->warning);
}
