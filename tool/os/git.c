#include "os/git.h"

#include "base/digest.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *capture(const Checkout *checkout, GitCommand git, size_t *size, Error *error)
{
    /* A split or sparse index would leave files in the user's repository. */
    StrVec argv = {0}, environment = {0};
    STRVEC_ADD_ALL(&argv, "git", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false",
                   "-c", "core.splitIndex=false", "-c", "index.sparse=false");
    if (git.repository)
        STRVEC_ADD_ALL(&argv, "--git-dir", git.repository, "--work-tree", git.folder);
    strvec_add_list(&argv, git.words);
    strvec_add(&environment, "GIT_OPTIONAL_LOCKS=0");
    if (git.index)
        strvec_add(&environment, "GIT_INDEX_FILE=%s", git.index);
    strvec_extend(&environment, &checkout->environment);

    const Launch launch = {.argv = (const char *const *)argv.items,
                           .envp = (const char *const *)environment.items,
                           .cwd = git.folder,
                           .interrupt = checkout->interrupt};
    char *const output = process_capture_bytes(&launch, size, error);
    strvec_free(&environment);
    strvec_free(&argv);
    return output;
}

char *git_output(const Checkout *checkout, GitCommand git, Error *error)
{
    return capture(checkout, git, NULL, error);
}

bool git_list(const Checkout *checkout, GitCommand git, StrVec *items, Error *error)
{
    size_t size = 0;
    char *const output = capture(checkout, git, &size, error);
    const bool ok = output != NULL;
    if (ok)
        strvec_split_at_nuls(items, output, size);
    free(output);
    return ok;
}

static char *git_query(const Checkout *checkout, const char *folder, const char *const *words,
                       Error *error)
{
    return git_output(checkout, (GitCommand){.folder = folder, .words = words}, error);
}

bool git_run(const Checkout *checkout, GitCommand git, Error *error)
{
    char *const output = git_output(checkout, git, error);
    const bool ok = output != NULL;
    free(output);
    return ok;
}

static bool points_at_repository(const char *variable)
{
    static const char *const names[] = {
        "GIT_DIR=",        "GIT_WORK_TREE=",        "GIT_PREFIX=",
        "GIT_INDEX_FILE=", "GIT_OBJECT_DIRECTORY=", "GIT_COMMON_DIR="};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (starts_with(variable, names[i]))
            return true;
    return false;
}

static StrVec environment_without_repository(void)
{
    StrVec environment = {0};
    for (char **variable = environ; *variable; variable++)
        if (!points_at_repository(*variable))
            strvec_add(&environment, "%s", *variable);
    return environment;
}

bool git_open(Checkout *checkout, const char *folder, const volatile sig_atomic_t *interrupt,
              Error *error)
{
    *checkout = (Checkout){.environment = environment_without_repository(), .interrupt = interrupt};
    checkout->top = git_query(checkout, folder, GIT_WORDS("rev-parse", "--show-toplevel"), error);
    return checkout->top ||
           (error->code != ERROR_OTHER &&
            error_prefix(error, "counting commits needs a git checkout around %s", folder));
}

static char *digest_changes(const Checkout *checkout, const char *folder)
{
    Error ignored;
    char *const patch = git_query(
        checkout, folder,
        GIT_WORDS("diff-index", "--patch", "--full-index", "--submodule=diff", "HEAD", "--", ":/",
                  ":(top,exclude,glob)**/results.json", ":(top,exclude,glob)**/profiles/*"),
        &ignored);
    char *const digest = patch && *patch ? digest_bytes(patch, strlen(patch)) : NULL;
    free(patch);
    return digest;
}

GitHead git_head(const char *folder)
{
    static const char mark[] = "# branch.oid ";
    Checkout checkout = {.environment = environment_without_repository()};
    Error not_in_git;
    char *const status = git_query(&checkout, folder,
                                   GIT_WORDS("status", "--porcelain=v2", "--branch",
                                             "--untracked-files=no", "--no-ahead-behind"),
                                   &not_in_git);
    const char *const id = status && starts_with(status, mark) ? status + strlen(mark) : "";
    const size_t length = strspn(id, "0123456789abcdef");
    GitHead head = {.commit = length ? mem_strndup(id, length) : NULL};
    /* The changes come after the headers. */
    const char *const last_line = head.commit ? strrchr(id, '\n') : NULL;
    head.modified = !last_line || last_line[1] != '#';
    head.changes = head.commit && head.modified ? digest_changes(&checkout, folder) : NULL;
    free(status);
    git_close(&checkout);
    return head;
}

void git_head_free(GitHead *head)
{
    free(head->commit);
    free(head->changes);
}

bool git_descends(const char *folder, const char *commit, const char *ancestor)
{
    Checkout checkout = {.environment = environment_without_repository()};
    strvec_add(&checkout.environment, "GIT_NO_LAZY_FETCH=1");
    Error unrelated;
    const bool descends =
        git_run(&checkout,
                (GitCommand){folder, .words = GIT_WORDS("merge-base", "--is-ancestor", "--",
                                                        ancestor, commit)},
                &unrelated);
    git_close(&checkout);
    return descends;
}

/* git would take the tag, with a warning that nobody sees. */
static bool check_unambiguous(const Checkout *checkout, const char *name, Error *error)
{
    char *const tag = mem_printf("refs/tags/%s", name), *const branch =
                                                            mem_printf("refs/heads/%s", name);
    Error absent;
    char *const commits = git_query(
        checkout, checkout->top, GIT_WORDS("show-ref", "--verify", "--hash", tag, branch), &absent);
    const bool ok = !commits || error_set(error, "'%s' is both a tag and a branch; write %s or %s",
                                          name, tag, branch);
    free(commits);
    free(branch);
    free(tag);
    return ok;
}

static void refuse_ref(const Checkout *checkout, const char *ref, Error *error)
{
    const char *const dots = strstr(ref, "..");
    if (dots && dots > ref && dots[strspn(dots, ".")])
        error_set(error,
                  "'%s' is a range; name one commit, or write '%.*s...' for where HEAD branched",
                  ref, (int)(dots - ref), ref);
    else
        error_set(error,
                  "'%s' names no commit in %s; check the name, or in a shallow clone `git fetch` "
                  "it first",
                  ref, checkout->top);
}

char *git_resolve(const Checkout *checkout, const char *ref, Error *error)
{
    const size_t length = strlen(ref);
    const bool is_fork = length > 3 && ends_with(ref, "...");
    char *const name = mem_printf("%.*s^{commit}", (int)(is_fork ? length - 3 : length), ref);
    char *const first_word = mem_strndup(name, strcspn(name, "~^@"));
    char *const commit =
        !check_unambiguous(checkout, first_word, error)
            ? NULL
            : git_query(checkout, checkout->top,
                        GIT_WORDS("rev-parse", "--verify", "--quiet", "--end-of-options", name),
                        error);
    free(first_word);
    free(name);
    if (!commit && error->code == ERROR_EXIT_STATUS)
        refuse_ref(checkout, ref, error);
    if (!commit || !is_fork)
        return commit;
    char *const fork =
        git_query(checkout, checkout->top, GIT_WORDS("merge-base", commit, "HEAD"), error);
    if (!fork && error->code == ERROR_EXIT_STATUS)
        error_set(error,
                  "'%.*s' and HEAD share no commit; a shallow clone needs `git fetch "
                  "--unshallow`",
                  (int)length - 3, ref);
    free(commit);
    return fork;
}

unsigned long git_count_lacking(const Checkout *checkout, const char *commit, const char *other)
{
    Error none;
    char *const count = git_query(checkout, checkout->top,
                                  GIT_WORDS("rev-list", "--count", other, "--not", commit), &none);
    const unsigned long lacking = count ? strtoul(count, NULL, 10) : 0;
    free(count);
    return lacking;
}

/* Appends the lines that git prints. */
static void add_lines(StrVec *lines, const Checkout *checkout, const char *const *words)
{
    Error none;
    char *const listed = git_query(checkout, checkout->top, words, &none);
    strvec_split(lines, listed, "\n");
    free(listed);
}

#define LIST_REFS(...) GIT_WORDS("for-each-ref", "--format=^%(refname)", __VA_ARGS__)

unsigned long git_count_unmerged(const Checkout *checkout, const char *commit)
{
    Error none;
    char *const own =
        git_query(checkout, checkout->top, GIT_WORDS("symbolic-ref", "--short", "HEAD"), &none);
    char *const namesakes = mem_printf("^refs/remotes/*/%s", own ? own : "");
    StrVec others = {0}, words = {0};
    add_lines(&others, checkout, LIST_REFS("--no-contains=HEAD", "refs/remotes"));
    STRVEC_ADD_ALL(&words, "rev-list", "--count", commit);
    const size_t fixed = words.count;
    add_lines(&words, checkout,
              LIST_REFS("refs/remotes/*/HEAD", "refs/remotes/*/main", "refs/remotes/*/master"));
    if (words.count == fixed)
        add_lines(&words, checkout, LIST_REFS("refs/heads/main", "refs/heads/master"));
    const bool has_trunk = words.count > fixed;
    VEC_EACH (other, &others)
        if (!glob_match(namesakes, *other))
            strvec_add(&words, "%s", *other);
    char *const count =
        has_trunk ? git_query(checkout, checkout->top, (const char *const *)words.items, &none)
                  : NULL;
    const unsigned long unmerged = count ? strtoul(count, NULL, 10) : 0;
    free(count);
    strvec_free(&words);
    strvec_free(&others);
    free(namesakes);
    free(own);
    return unmerged;
}

StrVec git_counterparts(const Checkout *checkout, const char *ref)
{
    char *const name = mem_strndup(ref, strlen(ref) - (ends_with(ref, "...") ? 3 : 0));
    Error none;
    char *const full = git_query(checkout, checkout->top,
                                 GIT_WORDS("rev-parse", "--symbolic-full-name", name), &none);
    const char *branch = full ? path_below("refs/heads", full) : NULL;
    if (!branch && full && (branch = path_below("refs/remotes", full)))
        branch += strcspn(branch, "/") + (strchr(branch, '/') != NULL);
    char *const remotes = branch ? mem_printf("refs/remotes/*/%s", branch) : NULL;
    char *const found =
        remotes ? git_query(checkout, checkout->top,
                            GIT_WORDS("for-each-ref", "--format=%(refname:short)", remotes), &none)
                : NULL;
    StrVec all = {0};
    strvec_split(&all, found, "\n");
    if (branch)
        strvec_add(&all, "%s@{upstream}", name);
    free(found);
    free(remotes);
    free(full);
    free(name);
    return all;
}

bool git_list_tracked(const Checkout *checkout, const char *path, StrVec *files, Error *error)
{
    const GitCommand list = {checkout->top,
                             .words = GIT_WORDS("--literal-pathspecs", "ls-files", "-z",
                                                "--recurse-submodules", "--", path)};
    StrVec relative = {0};
    const bool ok = git_list(checkout, list, &relative, error);
    VEC_EACH (file, &relative)
        strvec_add(files, "%s/%s", checkout->top, *file);
    strvec_free(&relative);
    return ok;
}

char *git_digest_history(const Checkout *checkout, const char *commit, Error *error)
{
    char *const log = git_query(
        checkout, checkout->top,
        GIT_WORDS("log", "--format=%H%d", "--decorate-refs=refs/tags", commit, "--"), error);
    char *const digest = log ? digest_bytes(log, strlen(log)) : NULL;
    free(log);
    return digest;
}

void git_close(Checkout *checkout)
{
    free(checkout->top);
    strvec_free(&checkout->environment);
    strvec_free(&checkout->excluded);
    *checkout = (Checkout){0};
}
