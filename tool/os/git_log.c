#include "os/git_log.h"

#include "base/escape.h"
#include "base/number.h"

/* Takes the lines of one commit, in the order of git_log's format. */
static Commit parse_commit(const char *lines)
{
    char *rest = mem_printf("%s\n\n\n\n", lines);
    Commit commit = {.id = strsep(&rest, "\n")};
    commit.is_merge = strchr(strsep(&rest, "\n"), ' ');
    commit.date = strsep(&rest, "\n");
    commit.author = strsep(&rest, "\n");
    commit.subject = strsep(&rest, "\n");
    return commit;
}

bool git_log(const Checkout *checkout, const char *after, const char *tip, size_t most,
             Commits *commits, Error *error)
{
    char *const count = mem_printf("--max-count=%zu", most);
    char *const range = mem_printf("%s%s%s", after ? after : "", after ? ".." : "", tip);
    const GitCommand log = {
        checkout->top, .words = GIT_WORDS("log", "-z", "--first-parent", "--reverse",
                                          "--no-show-signature", "--encoding=UTF-8", "--date=short",
                                          "--format=%H%n%P%n%cd%n%an%n%s", count, range, "--")};
    StrVec entries = {0};
    const bool ok = git_list(checkout, log, &entries, error);
    VEC_EACH (entry, &entries)
        VEC_PUSH(commits, parse_commit(*entry));
    strvec_free(&entries);
    free(range);
    free(count);
    return ok;
}

bool git_log_from(const Checkout *checkout, const char *after, const char *tip, Commits *commits,
                  Error *error)
{
    const GitCommand is_ancestor = {checkout->top,
                                    .words = GIT_WORDS("merge-base", "--is-ancestor", after, tip)};
    if (!git_run(checkout, is_ancestor, error))
        return error->code == ERROR_EXIT_STATUS &&
               error_set(error,
                         SHORT_ID " is no ancestor of " SHORT_ID
                                  "; name the older first. REF... is where HEAD branched "
                                  "from REF; a shallow clone needs `git fetch --unshallow`",
                         after, tip);
    return git_log(checkout, NULL, after, 1, commits, error) &&
           git_log(checkout, after, tip, MAX_COMMITS, commits, error) &&
           (commits->count <= MAX_COMMITS ||
            error_set(error, "the range has more than %s commits", number_count(MAX_COMMITS).text));
}

void git_changed_paths(const Checkout *checkout, const char *commit, StrVec *paths)
{
    char *const parent = mem_printf("%s^", commit);
    const GitCommand diff = {
        checkout->top, .words = GIT_WORDS("diff-tree", "-r", "-z", "--name-only", parent, commit)};
    Error no_parent;
    git_list(checkout, diff, paths, &no_parent);
    free(parent);
}

json_t *commit_json(const Commit *commit)
{
    return json_pack("{ss ss so so}", "commit", commit->id, "date", commit->date, "author",
                     escape_json(commit->author), "subject", escape_json(commit->subject));
}

void commits_drop(Commits *commits, size_t count)
{
    for (size_t i = 0; i < commits->count; i++) {
        if (i < count)
            free(commits->items[i].id);
        else
            commits->items[i - count] = commits->items[i];
    }
    commits->count -= count;
}

void commits_free(Commits *commits)
{
    commits_drop(commits, commits->count);
    free(commits->items);
    *commits = (Commits){0};
}
