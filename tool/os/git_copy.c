#include "os/git_copy.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "os/git_lfs.h"
#include "os/process.h"

#include <errno.h>
#include <sys/stat.h>

#define SUBMODULE_MODE "160000 commit "

/* The checkout or one of its submodules, and its copy. */
typedef struct {
    const Checkout *checkout;
    const char *repository; /* the user's git directory */
    const char *working;    /* the user's files; may not exist */
    const char *tree;
} Copy;

static char *repository_of(const Checkout *checkout, const char *working, Error *error)
{
    return git_output(checkout,
                      (GitCommand){working, .words = GIT_WORDS("rev-parse", "--absolute-git-dir")},
                      error);
}

/* Objects inside the checkout are reached through `hidden`: by a link as we see it, and by the
 * mount where a Substitution covers the checkout. Without `commit`, it has the user's HEAD and
 * index. */
static bool make_repository(const Copy *copy, const char *commit, Error *error)
{
    static const char script[] =
        "top=$1 hidden=$2 repository=$3 commit=$4\n"
        "from() { git -c core.fsmonitor=false --git-dir=\"$repository\" --work-tree=. \"$@\"; }\n"
        "store=$(cd \"$(from rev-parse --git-common-dir)\" && pwd -P) seen=$store\n"
        "case $store in \"$top\"/*)\n"
        "    seen=$hidden${store#\"$top\"}\n"
        "    mkdir -p \"$seen\" && ln -sfn \"$store/objects\" \"$seen/objects\"\n"
        "esac\n"
        "git init -q --template= --object-format=\"$(from rev-parse --show-object-format)\"\n"
        "git config core.hooksPath /dev/null\n"
        "git config core.fsmonitor false\n"
        "printf '%s\\n' \"$seen/objects\" >.git/objects/info/alternates\n"
        "[ ! -f \"$store/shallow\" ] || cp \"$store/shallow\" .git\n"
        "from for-each-ref --format='create %(refname) %(objectname)' refs/tags |\n"
        "    git update-ref --stdin\n"
        "if [ \"$commit\" ]; then from ls-tree -rz \"$commit\"; else from ls-files -sz; fi |\n"
        "    git update-index -z --index-info\n"
        "commit=${commit:-$(from rev-parse -q --verify HEAD)} || exit 0\n"
        "git update-ref --no-deref HEAD \"$commit\"\n";
    const Checkout *const checkout = copy->checkout;
    const char *const argv[] = {
        "/bin/sh",        "-ec",  script, "sh", checkout->top, checkout->hidden,
        copy->repository, commit, NULL};
    const Launch launch = {.argv = argv,
                           .envp = (const char *const *)checkout->environment.items,
                           .cwd = copy->tree,
                           .interrupt = checkout->interrupt};
    return process_run_quietly(&launch, error) ||
           error_prefix(error, "cannot make a repository in %s", copy->tree);
}

/* A commit. */

static bool write_commit(const Copy *copy, const char *commit, Error *error);

/* A submodule's repository is kept under its name, which stays when it moves. */
static void add_repository_by_name(const Copy *parent, const char *path, StrVec *repositories)
{
    const GitCommand list = {
        parent->tree,
        GIT_WORDS("config", "-z", "--file=.gitmodules", "--get-regexp", "^submodule[.].*[.]path$"),
        .repository = parent->repository};
    StrVec entries = {0}; /* "submodule.NAME.path\nPATH" */
    Error absent;
    git_list(parent->checkout, list, &entries, &absent);
    VEC_EACH (entry, &entries) {
        char *const name = *entry + strlen("submodule."), *const end = strstr(name, ".path\n");
        if (!end || strcmp(end + strlen(".path\n"), path) != 0)
            continue;
        char *const repository =
            mem_printf("%s/modules/%.*s", parent->repository, (int)(end - name), name);
        if (file_is_folder(repository))
            strvec_add(repositories, "%s", repository);
        free(repository);
    }
    strvec_free(&entries);
}

/* Those of the user's that may have the submodule's commits, the likeliest first. */
static StrVec submodule_repositories(const Copy *parent, const char *path, const char *working)
{
    const Checkout *const checkout = parent->checkout;
    StrVec repositories = {0};
    Error ignored;
    char *const own =
        file_is_in(working, ".git") ? repository_of(checkout, working, &ignored) : NULL;
    if (own)
        strvec_add(&repositories, "%s", own);
    free(own);
    add_repository_by_name(parent, path, &repositories);
    const GitCommand others = {
        checkout->top,
        .words = GIT_WORDS("submodule", "--quiet", "foreach", "--recursive",
                           "printf '%s\\0' \"$(git rev-parse --absolute-git-dir)\"")};
    git_list(checkout, others, &repositories, &ignored);
    return repositories;
}

static bool is_empty_folder(const char *path)
{
    StrVec names = {0};
    Error absent;
    const bool is_empty = file_list(path, &names, &absent) && !names.count;
    strvec_free(&names);
    return is_empty;
}

/* It stays empty if it is so in the user's checkout, or if a sparse one leaves it out.
 */
static bool write_submodule(const Copy *parent, const char *path, const char *commit, Error *error)
{
    char *const working = path_join(parent->working, path), *const tree =
                                                                path_join(parent->tree, path);
    const bool is_wanted = file_is_folder(tree) && !is_empty_folder(working);
    StrVec repositories = is_wanted ? submodule_repositories(parent, path, working) : (StrVec){0};
    Copy copy = {parent->checkout, NULL, working, tree};
    VEC_EACH (repository, &repositories) {
        const GitCommand has_commit = {tree, GIT_WORDS("cat-file", "-e", commit),
                                       .repository = *repository};
        if (!copy.repository && git_run(copy.checkout, has_commit, error))
            copy.repository = *repository;
    }
    const bool ok =
        copy.repository
            ? write_commit(&copy, commit, error) || error_prefix(error, "the submodule %s", path)
            : !is_wanted ||
                  error_set(
                      error,
                      "cannot get commit %s of the submodule %s; `git fetch` it there or, if that "
                      "is gone, run `git submodule update --init --recursive` once on this commit",
                      commit, path);
    strvec_free(&repositories);
    free(tree);
    free(working);
    return ok;
}

/* An LFS file is filled in unless the user's is a pointer too. One that the user does not have
 * stays a pointer if it cannot be, which is an error only when a benchmark reads it. */
static bool fill_pointer(const Copy *copy, const char *path, Error *error)
{
    char *const file = path_join(copy->tree, path), *const working = path_join(copy->working, path);
    const bool ok = !git_lfs_is_pointer(file) || git_lfs_is_pointer(working) ||
                    git_lfs_fill(copy->checkout, copy->repository, copy->tree, file, error) ||
                    !file_is_in(copy->working, path);
    free(working);
    free(file);
    return ok;
}

/* Goes through the user's repository, for its filters, sparse patterns and remotes. */
static bool write_commit(const Copy *copy, const char *commit, Error *error)
{
    const Checkout *const checkout = copy->checkout;
    char *const index = path_join(checkout->scratch, "index");
    const GitCommand write = {copy->tree,
                              GIT_WORDS("-c", "filter.lfs.process=", "-c", "filter.lfs.smudge=",
                                        "-c", "filter.lfs.required=false", "read-tree", "--reset",
                                        "-u", "--no-recurse-submodules", commit),
                              copy->repository, index};
    const GitCommand list = {copy->tree, GIT_WORDS("ls-tree", "-r", "-z", commit),
                             .repository = copy->repository};
    StrVec entries = {0}; /* "MODE TYPE ID\tPATH" */
    bool ok = file_remove_tree(index, error) && git_run(checkout, write, error) &&
              git_list(checkout, list, &entries, error) && make_repository(copy, commit, error);
    for (size_t i = 0; ok && i < entries.count; i++) {
        char *path = entries.items[i];
        const char *const head = strsep(&path, "\t");
        ok = starts_with(head, SUBMODULE_MODE)
                 ? write_submodule(copy, path, head + strlen(SUBMODULE_MODE), error)
                 : fill_pointer(copy, path, error);
    }
    strvec_free(&entries);
    free(index);
    return ok;
}

bool git_copy_commit(const Checkout *checkout, const char *commit, const char *tree, Error *error)
{
    char *const repository = repository_of(checkout, checkout->top, error);
    const bool ok = repository && file_make_folders(tree, error) &&
                    write_commit(&(Copy){checkout, repository, checkout->top, tree}, commit, error);
    free(repository);
    return ok;
}

/* The working tree. */

static bool is_excluded(const Checkout *checkout, const char *path)
{
    return path_within_any(&checkout->excluded, path) ||
           starts_with(basename(path), ".irgrind-"); /* a report under way */
}

/* A submodule may be ahead of the commit that is recorded for it. If it is not, switching branches
 * has left it behind, and the change that would be merged is not the one that is here. */
static bool check_submodules(const Checkout *checkout, const char *working, Error *error)
{
    StrVec entries = {0}; /* "MODE ID STAGE\tPATH" */
    bool ok =
        git_list(checkout, (GitCommand){working, .words = GIT_WORDS("ls-files", "-z", "--stage")},
                 &entries, error);
    for (size_t i = 0; ok && i < entries.count; i++) {
        char *rest = entries.items[i];
        if (strcmp(strsep(&rest, " "), "160000") != 0)
            continue;
        const char *const commit = strsep(&rest, " ");
        char *const folder = path_join(working, strchr(rest, '\t') + 1);
        const GitCommand is_ahead = {
            folder, .words = GIT_WORDS("merge-base", "--is-ancestor", commit, "HEAD")};
        ok = !file_is_in(folder, ".git") || git_run(checkout, is_ahead, error) ||
             error_set(error,
                       "the submodule %s lacks the commit that is recorded for it; run `git "
                       "submodule update`, or `git add` it if that is meant",
                       folder);
        free(folder);
    }
    strvec_free(&entries);
    return ok;
}

static bool write_working_tree(const Checkout *checkout, const char *part, const char *from,
                               const char *to, Error *error);

/* The copy records a submodule's commit as it is, or a build that runs `git submodule update` would
 * undo a change that is not staged. */
static bool write_inner_repository(const Checkout *checkout, const char *part, const char *source,
                                   const char *target, Error *error)
{
    if (!write_working_tree(checkout, part, source, target, error))
        return false;
    char *const parent = path_parent(target);
    Error no_submodule;
    git_run(checkout,
            (GitCommand){parent, .words = GIT_WORDS("update-index", "--", basename(target))},
            &no_submodule);
    free(parent);
    return true;
}

/* A path may have been deleted since it was committed, and is listed thrice during a merge. */
static bool write_entry(const Checkout *checkout, const char *part, const char *source,
                        const char *target, Error *error)
{
    struct stat status;
    if (is_excluded(checkout, source) || !(path_within(part, source) || path_within(source, part)))
        return true;
    if (lstat(source, &status) != 0)
        return errno == ENOENT || errno == ENOTDIR || error_errno(error, "cannot read %s", source);
    if (S_ISDIR(status.st_mode))
        return file_make_folders(target, error) &&
               (!file_is_in(source, ".git") ||
                write_inner_repository(checkout, part, source, target, error));
    char *const folder = path_parent(target);
    const bool ok = lstat(target, &status) == 0 ||
                    (file_make_folders(folder, error) && file_copy(source, target, error));
    free(folder);
    return ok;
}

static bool write_working_tree(const Checkout *checkout, const char *part, const char *from,
                               const char *to, Error *error)
{
    const GitCommand list = {
        from, .words = GIT_WORDS("ls-files", "-z", "--cached", "--others", "--exclude-standard")};
    StrVec paths = {0};
    char *const repository = repository_of(checkout, from, error);
    bool ok = repository && check_submodules(checkout, from, error) &&
              git_list(checkout, list, &paths, error) &&
              (file_is_in(to, ".git") ||
               make_repository(&(Copy){checkout, repository, from, to}, NULL, error));
    for (size_t i = 0; ok && i < paths.count; i++) {
        char *const source = path_join(from, paths.items[i]), *const target =
                                                                  path_join(to, paths.items[i]);
        if (source[strlen(source) - 1] == '/') /* a repository that is no submodule */
            source[strlen(source) - 1] = '\0';
        ok = write_entry(checkout, part, source, target, error);
        free(target);
        free(source);
    }
    free(repository);
    strvec_free(&paths);
    return ok;
}

bool git_copy_part(const Checkout *checkout, const char *path, const char *tree, Error *error)
{
    return write_working_tree(checkout, path, checkout->top, tree, error);
}

bool git_copy_working_tree(const Checkout *checkout, const char *tree, Error *error)
{
    return file_make_folders(tree, error) && git_copy_part(checkout, checkout->top, tree, error);
}
