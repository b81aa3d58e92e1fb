#include "os/view.h"

#include "base/path.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <unistd.h>

static bool write_setting(const char *path, const char *text)
{
    const int descriptor = open(path, O_WRONLY);
    if (descriptor < 0)
        return false;
    const bool written = write(descriptor, text, strlen(text)) >= 0;
    close(descriptor);
    return written;
}

/* Lets an ordinary user mount, while staying the same user. */
static bool enter_user_namespace(void)
{
    char users[32], groups[32];
    snprintf(users, sizeof users, "%u %u 1", geteuid(), geteuid());
    snprintf(groups, sizeof groups, "%u %u 1", getegid(), getegid());
    return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
           write_setting("/proc/self/uid_map", users) &&
           write_setting("/proc/self/setgroups", "deny") &&
           write_setting("/proc/self/gid_map", groups);
}

static bool bind_folder(const char *folder, const char *place, Error *error)
{
    return mount(folder, place, NULL, MS_REC | MS_BIND, NULL) == 0 ||
           error_errno(error, "cannot mount %s at %s", folder, place);
}

bool view_enter(const View *view, Error *error)
{
    const Substitution *const swap = &view->substitution;
    if (!view->fixed_root && !swap->folder)
        return true;
    if ((unshare(CLONE_NEWNS) != 0 && !enter_user_namespace()) ||
        mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0)
        return error_errno(error, "cannot make a mount namespace");
    if (swap->folder && !(bind_folder(swap->place, swap->hidden, error) &&
                          bind_folder(swap->folder, swap->place, error)))
        return false;
    return !view->fixed_root ||
           (bind_folder(view->fixed_root, FIXED_ROOT_PATH, error) &&
            (chdir(FIXED_ROOT_PATH) == 0 || error_errno(error, "cannot enter " FIXED_ROOT_PATH)));
}

/* NULL unless both folders are given, and `path` is in the first. */
static char *moved(const char *path, const char *from, const char *to)
{
    return from && to ? path_rebase(path, from, to) : NULL;
}

char *view_real_path(const View *view, const char *path)
{
    const Substitution *const swap = &view->substitution;
    char *real = moved(path, FIXED_ROOT_PATH, view->fixed_root);
    real = real ? real : moved(path, swap->place, swap->folder);
    real = real ? real : moved(path, swap->hidden, swap->place);
    return real ? real : mem_strdup(path);
}

char *view_seen_path(const View *view, const char *path)
{
    char *const seen = moved(path, view->fixed_root, FIXED_ROOT_PATH);
    return seen ? seen : mem_strdup(path);
}

char *view_hidden_path(const View *view, const char *path)
{
    char *const seen = moved(path, view->substitution.place, view->substitution.hidden);
    return seen ? seen : mem_strdup(path);
}
