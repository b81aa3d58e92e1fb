#include "history/shared_files.h"

#include "base/file.h"
#include "base/path.h"
#include "os/file_kinds.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const Workspace *workspace;
    StrVec tracked; /* sorted */
    bool has_untracked;
} Sharing;

/* A relative link that leads out of the checkout would lead nowhere from the copy. */
static bool copy_link(const Sharing *sharing, const char *source, const char *target, Error *error)
{
    char *const end = realpath(source, NULL), first = '/';
    const bool leads_out = end && !path_within(sharing->workspace->checkout.top, end) &&
                           readlink(source, &first, 1) > 0 && first == '.';
    const bool ok = leads_out
                        ? symlink(end, target) == 0 || error_errno(error, "cannot make %s", target)
                        : file_copy(source, target, error);
    free(end);
    return ok;
}

/* Compiled code was made of the working tree, at best. A build that knows how should make it anew.
 */
static bool copy_file(const char *source, const char *target, Error *error)
{
    return file_copy(source, target, error) && (package_path(source) || !is_object_code(source) ||
                                                file_set_time(target, LONG_AGO, error));
}

static bool copy(Sharing *sharing, const char *source, const char *target, Error *error)
{
    const Checkout *const checkout = &sharing->workspace->checkout;
    struct stat status, there;
    if (!workspace_goes_on(sharing->workspace, error))
        return false;
    if (path_within_any(&checkout->excluded, source) ||
        strvec_contains_sorted(&sharing->tracked, source))
        return true;
    if (lstat(source, &status) != 0)
        return error_errno(error, "cannot read %s", source);
    sharing->has_untracked |= !S_ISDIR(status.st_mode);
    if (lstat(target, &there) == 0 && (!S_ISDIR(status.st_mode) || !S_ISDIR(there.st_mode) ||
                                       strcmp(basename(source), ".git") == 0))
        return true;
    if (!S_ISDIR(status.st_mode))
        return S_ISLNK(status.st_mode)
                   ? copy_link(sharing, source, target, error)
                   : !S_ISREG(status.st_mode) || copy_file(source, target, error);
    StrVec names = {0};
    bool ok = file_make_folders(target, error) && file_list(source, &names, error);
    for (size_t i = 0; ok && i < names.count; i++) {
        char *const from = path_join(source, names.items[i]), *const to =
                                                                  path_join(target, names.items[i]);
        ok = copy(sharing, from, to, error);
        free(to);
        free(from);
    }
    strvec_free(&names);
    return ok;
}

static bool share(const Workspace *workspace, const char *path, Error *error)
{
    Sharing sharing = {.workspace = workspace};
    char *const target = workspace_in_copy(workspace, path);
    bool ok = git_list_tracked(&workspace->checkout, path, &sharing.tracked, error);
    VEC_SORT(&sharing.tracked, compare_strings);
    ok = ok && file_make_real_parents(workspace->tree, target, error) &&
         copy(&sharing, path, target, error) &&
         (sharing.has_untracked || !sharing.tracked.count ||
          error_set(error,
                    "`share` names %s, which git tracks; to give both sides the working tree's, "
                    "name it under `overlay`",
                    path));
    free(target);
    strvec_free(&sharing.tracked);
    return ok;
}

bool shared_files_copy(const Workspace *workspace, Error *error)
{
    VEC_EACH (path, &workspace->copied)
        if (!share(workspace, *path, error))
            return false;
    return true;
}
