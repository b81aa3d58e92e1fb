#include "os/git.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"
#include "os/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ARGS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define SUBMODULE_MODE "160000 commit "

/* One run of git in `folder`. Only that and `words` are required. */
typedef struct {
    const char *folder;
    const char *const *words;
    const char *index; /* a file to use in place of the repository's own */
    size_t *size;      /* of the output, which may hold NULs */
} GitCommand;

/* The output, less a final newline, for free(). */
static char *git_output(const Checkout *checkout, GitCommand git, Error *error)
{
    /* None of the user's hooks or daemons, and no shared index to be left in their repository. */
    StrVec argv = {0}, environment = {0};
    STRVEC_ADD_ALL(&argv, "git", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false",
                   "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false");
    strvec_add_list(&argv, git.words);
    strvec_add(&environment, "GIT_OPTIONAL_LOCKS=0");
    if (git.index)
        strvec_add(&environment, "GIT_INDEX_FILE=%s", git.index);
    strvec_extend(&environment, &checkout->environment);

    const Launch launch = {.argv = (const char *const *)argv.items,
                           .envp = (const char *const *)environment.items,
                           .cwd = git.folder,
                           .interrupt = checkout->interrupt};
    char *const output = process_capture_bytes(&launch, git.size, error);
    strvec_free(&environment);
    strvec_free(&argv);
    return output;
}

static char *git_query(const Checkout *checkout, const char *folder, const char *const *words,
                       Error *error)
{
    return git_output(checkout, (GitCommand){.folder = folder, .words = words}, error);
}

static bool git_run(const Checkout *checkout, GitCommand git, Error *error)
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

bool git_open(Checkout *checkout, const char *folder, const char *scratch,
              const volatile sig_atomic_t *interrupt, Error *error)
{
    *checkout = (Checkout){.environment = environment_without_repository(),
                           .scratch = scratch,
                           .interrupt = interrupt};
    checkout->top = git_query(checkout, folder, ARGS("rev-parse", "--show-toplevel"), error);
    return checkout->top ||
           (error->code != ERROR_OTHER &&
            error_prefix(error, "--against needs a git checkout around %s", folder));
}

static char *digest_changes(const Checkout *checkout, const char *folder)
{
    Error ignored;
    char *const patch = git_query(checkout, folder,
                                  ARGS("diff-index", "--patch", "--full-index", "--submodule=diff",
                                       "HEAD", "--", ":/", ":(top,exclude,glob)**/results.json",
                                       ":(top,exclude,glob)**/profiles/*"),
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
    char *const status = git_query(
        &checkout, folder,
        ARGS("status", "--porcelain=v2", "--branch", "--untracked-files=no", "--no-ahead-behind"),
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

char *git_resolve(const Checkout *checkout, const char *ref, Error *error)
{
    const size_t length = strlen(ref);
    const bool is_fork = length > 3 && strcmp(ref + length - 3, "...") == 0;
    char *const name = mem_printf("%.*s^{commit}", (int)(is_fork ? length - 3 : length), ref);
    char *const commit =
        git_query(checkout, checkout->top,
                  ARGS("rev-parse", "--verify", "--quiet", "--end-of-options", name), error);
    free(name);
    if (!commit && error->code == ERROR_EXIT_STATUS)
        error_set(error,
                  "'%s' names no commit in %s; check the name, or in a shallow clone `git fetch` "
                  "it first",
                  ref, checkout->top);
    if (!commit || !is_fork)
        return commit;
    char *const fork =
        git_query(checkout, checkout->top, ARGS("merge-base", commit, "HEAD"), error);
    if (!fork && error->code == ERROR_EXIT_STATUS)
        error_set(error,
                  "'%.*s' and HEAD share no commit; a shallow clone needs `git fetch "
                  "--unshallow`",
                  (int)length - 3, ref);
    free(commit);
    return fork;
}

static bool write_commit(const Checkout *checkout, const char *from, const char *commit,
                         const char *to, Error *error);

/* `entry` is from ls-tree: the mode, the commit, a tab and the path. */
static bool write_submodule(const Checkout *checkout, const char *from, char *entry, const char *to,
                            Error *error)
{
    char *path = entry + strlen(SUBMODULE_MODE);
    const char *const commit = strsep(&path, "\t");
    char *const source = file_join(from, path), *const target = file_join(to, path);
    const bool ok = !file_is_in(source, ".git") ||
                    write_commit(checkout, source, commit, target, error) ||
                    error_prefix(error,
                                 "cannot get commit %s of the submodule %s; `git fetch` it "
                                 "there",
                                 commit, path);
    free(target);
    free(source);
    return ok;
}

/* Goes through the user's repository, for its filters and remotes, but with an index of our own. */
static bool write_commit(const Checkout *checkout, const char *from, const char *commit,
                         const char *to, Error *error)
{
    char *const index = file_join(checkout->scratch, "index");
    char *const prefix = mem_printf("--prefix=%s/", to);
    const GitCommand read = {from, ARGS("read-tree", "--no-recurse-submodules", commit),
                             .index = index};
    const GitCommand write = {from, ARGS("checkout-index", "--all", prefix), .index = index};
    size_t size = 0;
    const GitCommand list = {from, ARGS("ls-tree", "-r", "-z", commit), .size = &size};
    char *entries = NULL;
    bool ok = file_remove_tree(index, error) && git_run(checkout, read, error) &&
              git_run(checkout, write, error) && (entries = git_output(checkout, list, error));
    for (size_t at = 0, length; ok && at < size; at += length + 1) {
        length = strlen(entries + at);
        if (starts_with(entries + at, SUBMODULE_MODE))
            ok = write_submodule(checkout, from, entries + at, to, error);
    }
    free(entries);
    free(prefix);
    free(index);
    return ok;
}

static bool is_excluded(const Checkout *checkout, const char *path)
{
    VEC_EACH (folder, &checkout->excluded)
        if (file_path_within(*folder, path))
            return true;
    return starts_with(basename(path), ".irgrind-"); /* a report under way */
}

static bool write_working_tree(const Checkout *checkout, const char *from, const char *to,
                               Error *error);

/* A path may have been deleted since it was committed, and is listed thrice during a merge. */
static bool write_entry(const Checkout *checkout, const char *source, const char *target,
                        Error *error)
{
    struct stat status;
    if (is_excluded(checkout, source) || lstat(target, &status) == 0)
        return true;
    if (lstat(source, &status) != 0)
        return errno == ENOENT || errno == ENOTDIR || error_errno(error, "cannot read %s", source);
    if (S_ISDIR(status.st_mode))
        return file_make_folders(target, error) &&
               (!file_is_in(source, ".git") || write_working_tree(checkout, source, target, error));
    char *const folder = file_parent(target);
    const bool ok = file_make_folders(folder, error) && file_copy(source, target, error);
    free(folder);
    return ok;
}

static bool write_working_tree(const Checkout *checkout, const char *from, const char *to,
                               Error *error)
{
    size_t size = 0;
    const GitCommand list = {
        from, ARGS("ls-files", "-z", "--cached", "--others", "--exclude-standard"), .size = &size};
    char *const paths = git_output(checkout, list, error);
    bool ok = paths != NULL;
    for (size_t at = 0; ok && at < size; at += strlen(paths + at) + 1) {
        char *const source = file_join(from, paths + at), *const target = file_join(to, paths + at);
        ok = write_entry(checkout, source, target, error);
        free(target);
        free(source);
    }
    free(paths);
    return ok;
}

/* Gives the copy a repository that borrows the user's objects and tags, for builds that ask git for
 * a version. What they write there stays there. */
static bool make_repository(const Checkout *checkout, const char *commit, const char *tree,
                            Error *error)
{
    static const char script[] =
        "from() { git -C \"$top\" \"$@\"; }\n"
        "top=$1 commit=${2:-$(git -C \"$1\" rev-parse HEAD)}\n"
        "store=$(cd \"$top\" && cd \"$(git rev-parse --git-common-dir)\" && pwd)\n"
        "git init -q --template= --object-format=\"$(from rev-parse --show-object-format)\"\n"
        "git config core.hooksPath /dev/null\n"
        "printf '%s\\n' \"$store/objects\" >.git/objects/info/alternates\n"
        "[ ! -f \"$store/shallow\" ] || cp \"$store/shallow\" .git\n"
        "from for-each-ref --format='create %(refname) %(objectname)' refs/tags |\n"
        "    git update-ref --stdin\n"
        "git update-ref --no-deref HEAD \"$commit\"\n"
        "git -c core.fsmonitor=false read-tree --no-recurse-submodules HEAD\n";
    const char *const argv[] = {"/bin/sh", "-ec", script, "sh", checkout->top, commit, NULL};
    const Launch launch = {.argv = argv,
                           .envp = (const char *const *)checkout->environment.items,
                           .cwd = tree,
                           .interrupt = checkout->interrupt};
    return process_run_quietly(&launch, error) ||
           error_prefix(error, "cannot make a repository in %s", tree);
}

bool git_copy(const Checkout *checkout, const char *commit, const char *tree, Error *error)
{
    return file_make_folders(tree, error) && make_repository(checkout, commit, tree, error) &&
           (commit ? write_commit(checkout, checkout->top, commit, tree, error)
                   : write_working_tree(checkout, checkout->top, tree, error));
}

void git_close(Checkout *checkout)
{
    free(checkout->top);
    strvec_free(&checkout->environment);
    strvec_free(&checkout->excluded);
    *checkout = (Checkout){0};
}
