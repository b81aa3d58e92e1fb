#include "history/sequence.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "history/products.h"
#include "history/variables.h"
#include "os/file_state.h"
#include "results/store.h"

/* Of the programs outside the copy that the build ran under that name; NULL if there are none. */
static json_t *describe_compiler(const Review *review, const char *name)
{
    StrVec states = {0};
    VEC_EACH (file, &review->built.list) {
        if (!(file->use & USE_RUN) || !is_program(file->path, name) ||
            review_relative(review, file->path))
            continue;
        char *const state = file_state(file->path, USE_READ);
        strvec_add_once(&states, state);
        free(state);
    }
    VEC_SORT(&states, compare_strings);
    char *const text = strvec_join_and_free(&states, ", ");
    json_t *const description = *text ? json_string(text) : NULL;
    free(text);
    return description;
}

/* What the fingerprint does not cover, and would be taken for a commit's doing if it changed. */
static json_t *describe_toolchain(const Review *review)
{
    static const char *const compilers[] = {COMPILER_NAMES, "rustc", "go"};
    static const char *const variables[] = {"CC",       "CXX",     "CFLAGS",    "CXXFLAGS",
                                            "CPPFLAGS", "LDFLAGS", "RUSTFLAGS", "GOFLAGS"};
    json_t *const toolchain = json_object();
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        json_t *const description = describe_compiler(review, compilers[i]);
        if (description)
            json_object_set_new(toolchain, compilers[i], description);
    }
    for (size_t i = 0; review->workspace->suite.build && i < COUNT_OF(variables); i++) {
        char *const state = variable_state(review->workspace, variables[i]);
        json_object_set_new(toolchain, variables[i], json_string(state));
        free(state);
    }
    return toolchain;
}

static void remember_products(Sequence *sequence, const Review *review)
{
    VEC_EACH (file, &review->all.list) {
        if (!(file->use & USE_WRITE) ||
            path_within(sequence->workspace->workdir.folder, file->path) ||
            !file_exists(file->path))
            continue;
        file_uses_add(&sequence->earlier.all, file->path, USE_WRITE);
        if (file_uses_of(&review->built, file->path) & USE_WRITE)
            file_uses_add(&sequence->earlier.built, file->path, USE_WRITE);
    }
    StrVec left = products_left_by_benchmarks(review);
    VEC_EACH (path, &left)
        strvec_add_once(&sequence->left, *path);
    strvec_free(&left);
}

/* A revision is compared with its parent, and so must not run a copy of what differs from that. */
static void add_own_changes(const Workspace *workspace, const char *commit, StrVec *changed)
{
    StrVec own = {0}, fresh = {0};
    git_changed_paths(&workspace->checkout, commit, &own);
    VEC_EACH (path, &own)
        if (!strvec_contains_sorted(changed, *path))
            strvec_add(&fresh, "%s", *path);
    strvec_extend(changed, &fresh);
    VEC_SORT(changed, compare_strings);
    strvec_free(&fresh);
    strvec_free(&own);
}

/* That gives the benchmarks' standard inputs, and shows that a commit which fails is to blame. */
static bool start(Sequence *sequence, Error *error)
{
    static const Revision nothing;
    Workspace *const workspace = sequence->workspace;
    Revision *const working = &sequence->working;
    sequence->has_started = true;
    working->title = "the working tree";
    add_own_changes(workspace, "HEAD", &sequence->changed);
    if (!revision_prepare(working, workspace, error) ||
        !revision_measure(working, workspace, &nothing, &sequence->changed, error))
        return false;
    remember_products(sequence, &working->review);
    return true;
}

/* Whether a build makes a committed file anew goes by times, which the commit does not have. */
static bool working_tree_is(const Sequence *sequence, const Commit *commit)
{
    const Revision *const working = &sequence->working;
    const Provenance *const run = &working->results.run;
    bool is_same = run->commit && strcmp(run->commit, commit->id) == 0 && !run->modified &&
                   !working->tree.untracked.count && !products_find_unmade(&working->review) &&
                   !products_find_borrowed(&working->review, &sequence->earlier, false);
    VEC_EACH (file, &working->tree.files)
        is_same = is_same &&
                  !(review_use_of(&working->review, &working->review.all, file->path) & USE_WRITE);
    return is_same;
}

static bool take_working_tree(const Sequence *sequence, Measured *measured, Error *error)
{
    measured->folder = path_join(sequence->workspace->scratch, "results-head");
    measured->toolchain = describe_toolchain(&sequence->working.review);
    return store_copy(sequence->working.output, measured->folder, error) &&
           results_load(&measured->results, measured->folder, error);
}

static bool measure_commit(Sequence *sequence, Revision *revision, Measured *measured, Error *error)
{
    Workspace *const workspace = sequence->workspace;
    if (!revision_prepare(revision, workspace, error))
        return false;
    StrVec changed = tree_differences(&revision->tree, &sequence->working.tree);
    add_own_changes(workspace, revision->commit, &changed);
    const bool ok = revision_measure(revision, workspace, &sequence->working, &changed, error) &&
                    products_check_own(&revision->review, revision->title, &sequence->earlier,
                                       "another revision", &sequence->left, error);
    remember_products(sequence, &revision->review);
    strvec_free(&changed);
    if (ok) {
        measured->toolchain = describe_toolchain(&revision->review);
        measured->results = revision->results;
        revision->results = (Results){0};
    }
    return ok;
}

bool sequence_measure(Sequence *sequence, const Commit *commit, Measured *measured, Error *error)
{
    *measured = (Measured){0};
    if (!sequence->has_started && !start(sequence, error))
        return false;
    if (working_tree_is(sequence, commit))
        return take_working_tree(sequence, measured, error);

    char *const title = mem_printf(SHORT_ID, commit->id), *const prefix = mem_printf("%s: ", title);
    Revision revision = {commit->id, title, .stands_alone = true};
    Error failure;
    if (!measure_commit(sequence, &revision, measured, &failure))
        measured->error = mem_strdup(failure.message + prefix_length(failure.message, prefix));
    measured->folder = mem_strdup(revision.output);
    const bool ok = file_remove_tree(revision.tree.folder, error) &&
                    file_check_temporary_space(error) &&
                    workspace_goes_on(sequence->workspace, error);
    if (ok && measured->error)
        workspace_announce(sequence->workspace, "skipping %s%s", prefix, measured->error);
    VEC_EACH (result, &measured->results.benchmarks)
        if (ok && result->error)
            workspace_announce(sequence->workspace, "%s%s: %s", prefix, result->name,
                               result->error);
    revision_free(&revision);
    free(prefix);
    free(title);
    return ok;
}

void measured_free(Measured *measured)
{
    Error ignored;
    if (measured->folder)
        file_remove_tree(measured->folder, &ignored);
    free(measured->folder);
    free(measured->error);
    results_free(&measured->results);
    json_decref(measured->toolchain);
    *measured = (Measured){0};
}

void sequence_free(Sequence *sequence)
{
    revision_free(&sequence->working);
    review_free(&sequence->earlier);
    strvec_free(&sequence->changed);
    strvec_free(&sequence->left);
}
