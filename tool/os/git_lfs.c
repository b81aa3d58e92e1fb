#include "os/git_lfs.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "os/process.h"

#include <sys/stat.h>

enum { MAX_POINTER = 1024 };

bool git_lfs_is_pointer(const char *path)
{
    struct stat status;
    Error too_large;
    char *const text = lstat(path, &status) == 0 && S_ISREG(status.st_mode)
                           ? file_read(path, MAX_POINTER, NULL, &too_large)
                           : NULL;
    const bool is_pointer = text && starts_with(text, "version https://git-lfs.github.com/spec/");
    free(text);
    return is_pointer;
}

bool git_lfs_fill(const Checkout *checkout, const char *repository, const char *tree,
                  const char *path, Error *error)
{
    static const char script[] =
        "unset GIT_LFS_SKIP_SMUDGE\n"
        "pointer=$(cat -- \"$2\")\n"
        "echo \"$pointer\" | git --git-dir=\"$1\" --work-tree=. lfs smudge -- \"$2\" >\"$2\"\n";
    const char *const name = path_below(tree, path);
    const char *const argv[] = {"/bin/sh", "-ec", script, "sh", repository, name, NULL};
    const Launch launch = {.argv = argv,
                           .envp = (const char *const *)checkout->environment.items,
                           .cwd = tree,
                           .interrupt = checkout->interrupt};
    return process_run_quietly(&launch, error) ||
           error_prefix(error, "cannot get %s from Git LFS; `git lfs fetch` that commit", name);
}
