#include "os/workdir.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_WORKDIRS = 1000 };

/* The name is easy to guess, so what is there may be another user's, or a link. It may also have
 * been removed by the run that held the lock. Returns the lock, or -1. */
static int try_lock(const char *folder)
{
    const int lock = open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (lock < 0)
        return -1;
    struct stat held, named;
    if (flock(lock, LOCK_EX | LOCK_NB) == 0 && fstat(lock, &held) == 0 &&
        lstat(folder, &named) == 0 && held.st_ino == named.st_ino && held.st_uid == geteuid() &&
        (held.st_mode & (S_IRWXG | S_IRWXO)) == 0)
        return lock;
    close(lock);
    return -1;
}

static bool open_in(Workdir *workdir, const char *root, Error *error)
{
    for (unsigned number = 0; number < MAX_WORKDIRS; number++) {
        char *const folder = mem_printf("%s/irgrind-%u-%03u", root, geteuid(), number);
        const bool exists = mkdir(folder, S_IRWXU) == 0 || errno == EEXIST ||
                            error_errno(error, "cannot make the folder %s", folder);
        const int lock = exists ? try_lock(folder) : -1;
        if (lock >= 0) {
            *workdir = (Workdir){folder, lock};
            return file_empty_folder(folder, NULL, error); /* after a run that was killed */
        }
        free(folder);
        if (!exists)
            return false;
    }
    return error_set(error, "cannot lock a private folder in %s; set TMPDIR to a local one", root);
}

bool workdir_open(Workdir *workdir, Error *error)
{
    *workdir = (Workdir){0};
    char *const root = realpath(file_temporary_root(), NULL);
    if (!root)
        return error_errno(error, "cannot make a temporary folder in %s", file_temporary_root());
    const bool ok = open_in(workdir, root, error);
    if (!ok)
        workdir_close(workdir);
    free(root);
    return ok;
}

void workdir_close(Workdir *workdir)
{
    if (!workdir->folder)
        return;
    Error ignored;
    file_remove_tree(workdir->folder, &ignored);
    close(workdir->lock);
    free(workdir->folder);
    *workdir = (Workdir){0};
}
