#include "history/against.h"

#include "base/file.h"
#include "results/function_costs.h"

#include <stdlib.h>
#include <string.h>

/* The copy will be gone, so its files are named as from the top of the checkout. */
static bool strip_copy_path(const char *tree, const char *profile, Error *error)
{
    size_t size;
    char *const text = file_read(profile, SIZE_MAX / 2, &size, error);
    if (!text)
        return false;
    char *const prefix = mem_printf("%s/", tree);
    char *out = text;
    const char *in = text;
    for (const char *found; (found = strstr(in, prefix)); in = found + strlen(prefix))
        out = (char *)memmove(out, in, (size_t)(found - in)) + (found - in);
    const size_t rest = size - (size_t)(in - text);
    memmove(out, in, rest);
    const bool ok = in == text || file_write(profile, text, (size_t)(out - text) + rest, error);
    free(prefix);
    free(text);
    return ok;
}

/* What an absolute path or PATH finds in the checkout is one file for both sides, which hides any
 * change to it. Installed packages are meant to be. */
static void add_notes(Against *against)
{
    const Results *const candidate = &against->results[SIDE_CANDIDATE];
    StrVec objects = {0};
    function_table_outside_objects(&candidate->functions, &objects);
    VEC_EACH (object, &objects)
        if (file_path_within(against->workspace.checkout.top, *object) &&
            !strstr(*object, "/site-packages/") && !strstr(*object, "/node_modules/"))
            strvec_add(&against->notes,
                       "Both sides ran %s from your checkout, so a change to it is not seen. Name "
                       "it by a relative path.",
                       *object);
    strvec_free(&objects);
    if (!against->workspace.suite.build && results_count_errors(candidate))
        strvec_add(&against->notes, "--against runs in a copy without the files that git ignores, "
                                    "and the suite has no `build` to make them.");
}

static bool measure_side(Against *against, Side side, Revision revision, const char *keep,
                         Error *error)
{
    Workspace *const workspace = &against->workspace;
    char *const output = file_join(keep ? keep : workspace->workdir.folder, side_name(side));
    bool ok = revision_measure(workspace, revision, output, &against->results[side], error);
    free(output);
    VEC_EACH (result, &against->results[side].benchmarks)
        ok = ok && (!keep || !result->profile ||
                    strip_copy_path(workspace->tree, result->profile, error));
    return ok;
}

bool against_measure(Against *against, const char *ref, const char *keep, WorkspaceOptions options,
                     Error *error)
{
    *against = (Against){.options = options};
    for (Side side = 0; keep && side < SIDES; side++)
        strvec_add(&against->options.outputs, "%s/%s", keep, side_name(side));
    if (!workspace_open(&against->workspace, &against->options, error))
        return false;
    char *const commit = git_resolve(&against->workspace.checkout, ref, error);
    if (!commit)
        return false;
    char *const title = mem_printf("%s (%.12s)", ref, commit);
    /* The candidate goes first, as the likelier to fail. */
    const bool ok =
        measure_side(against, SIDE_CANDIDATE, (Revision){NULL, "the working tree"}, keep, error) &&
        measure_side(against, SIDE_BASE, (Revision){commit, title}, keep, error);
    if (ok)
        add_notes(against);
    free(title);
    free(commit);
    return ok;
}

void against_free(Against *against)
{
    for (Side side = 0; side < SIDES; side++)
        results_free(&against->results[side]);
    strvec_free(&against->notes);
    workspace_close(&against->workspace);
    strvec_free(&against->options.outputs);
}
