#include "base/file.h"

#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "base/vec.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

bool file_write(const char *path, const void *data, size_t size, Error *error)
{
    Output output;
    if (!output_open(&output, path, error))
        return false;
    fwrite(data, 1, size, output.stream);
    return output_commit(&output, error);
}

static bool too_large(const char *path, size_t limit, Error *error)
{
    return error_set(error, "%s is larger than the limit of %g MiB", path,
                     (double)limit / (1 << 20));
}

char *file_read(const char *path, size_t limit, size_t *size, Error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && (size_t)status.st_size > limit) {
        too_large(path, limit, error);
        return NULL;
    }
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        error_errno(error, "cannot read %s", path);
        return NULL;
    }
    VEC(char) text = {0};
    ssize_t got;
    do {
        VEC_RESERVE(&text, 4096);
        got = read(descriptor, text.items + text.count, text.capacity - text.count - 1);
        if (got > 0)
            text.count += (size_t)got;
    } while (got > 0 && text.count <= limit);

    if (got < 0)
        error_errno(error, "cannot read %s", path);
    else if (got > 0)
        too_large(path, limit, error);
    close(descriptor);
    if (got != 0) {
        free(text.items);
        return NULL;
    }
    text.items[text.count] = '\0';
    if (size)
        *size = text.count;
    return text.items;
}

FILE *file_open_regular(const char *path)
{
    return file_is_regular(path) ? fopen(path, "re") : NULL;
}

/* Both leave the cause of a failure in errno. */
static bool copy_link(const char *from, const char *to)
{
    char target[PATH_MAX + 1] = "";
    return readlink(from, target, PATH_MAX) >= 0 && symlink(target, to) == 0;
}

static bool copy_contents(const char *from, const char *to, mode_t mode)
{
    const int source = open(from, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (source < 0)
        return false;
    const int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    ssize_t sent = target < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(target, source, NULL, INT_MAX);
    close(source);
    return target >= 0 && close(target) == 0 && sent == 0;
}

bool file_copy(const char *from, const char *to, Error *error)
{
    struct stat status;
    const bool copied = lstat(from, &status) == 0 &&
                        (S_ISLNK(status.st_mode) ? copy_link(from, to)
                                                 : copy_contents(from, to, status.st_mode & 0777));
    return copied ? file_set_time(to, status.st_mtim, error)
                  : error_errno(error, "cannot copy %s to %s", from, to);
}

struct timespec file_time_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return now;
}

int file_time_compare(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? COMPARE(a.tv_sec, b.tv_sec) : COMPARE(a.tv_nsec, b.tv_nsec);
}

bool file_set_time(const char *path, struct timespec time, Error *error)
{
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, time};
    return utimensat(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW) == 0 ||
           error_errno(error, "cannot set the time of %s", path);
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool file_is_in(const char *folder, const char *name)
{
    char *const path = path_join(folder, name);
    const bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

bool file_check_space(const char *folder, Error *error)
{
    enum { LEAST_BYTES = 1 << 20 };
    struct statvfs disk;
    /* Some file systems count no blocks or no files. */
    const bool full = statvfs(folder, &disk) == 0 &&
                      ((disk.f_blocks && disk.f_bavail * disk.f_frsize < LEAST_BYTES) ||
                       (disk.f_files && !disk.f_favail));
    return !full || error_set(error, "cannot write in %s: %s", folder, strerror(ENOSPC));
}

bool file_check_temporary_space(Error *error)
{
    return file_check_space(file_temporary_root(), error) ||
           error_append(error, "; make room there, or set TMPDIR to another folder");
}

static bool is_one_file(const char *a, const char *b, mode_t type)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && (first.st_mode & S_IFMT) == type &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool file_is_same(const char *a, const char *b)
{
    if (access(a, F_OK) == 0)
        return is_one_file(a, b, S_IFREG);
    char *const a_folder = path_parent(a), *const b_folder = path_parent(b);
    const bool same =
        strcmp(basename(a), basename(b)) == 0 && is_one_file(a_folder, b_folder, S_IFDIR);
    free(a_folder);
    free(b_folder);
    return same;
}

bool file_list(const char *folder, StrVec *names, Error *error)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, NULL, versionsort);
    if (count < 0)
        return error_errno(error, "cannot read the folder %s", folder);
    for (int i = 0; i < count; i++) {
        if (strcmp(entries[i]->d_name, ".") != 0 && strcmp(entries[i]->d_name, "..") != 0)
            strvec_add(names, "%s", entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return true;
}

bool file_make_folders(const char *path, Error *error)
{
    if (file_is_folder(path))
        return true;
    char *const parent = path_parent(path);
    const bool has_parent = strcmp(parent, path) == 0 || file_make_folders(parent, error);
    free(parent);
    if (!has_parent)
        return false;
    if (mkdir(path, 0777) == 0 || (errno == EEXIST && file_is_folder(path)))
        return true;
    return error_errno(error, "cannot make the folder %s", path);
}

bool file_make_real_parents(const char *top, const char *path, Error *error)
{
    char *const parent = path_parent(path);
    struct stat status;
    const bool ok = strlen(parent) <= strlen(top) ||
                    (file_make_real_parents(top, parent, error) &&
                     ((lstat(parent, &status) == 0 && S_ISDIR(status.st_mode)) ||
                      (file_remove_tree(parent, error) && file_make_folders(parent, error))));
    free(parent);
    return ok;
}

const char *file_temporary_root(void)
{
    const char *const root = getenv("TMPDIR");
    return root && *root ? root : "/tmp";
}

char *file_make_temporary_folder(Error *error)
{
    const char *const root = file_temporary_root();
    char *const pattern = path_join(root, "irgrind-XXXXXX");
    char *const path = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    if (!path)
        error_errno(error, "cannot make a temporary folder in %s", root);
    free(pattern);
    return path;
}

/* Leaves the cause of a failure in errno. */
static bool remove_at(int parent, const char *name)
{
    if (unlinkat(parent, name, 0) == 0 || errno == ENOENT)
        return true;
    if (errno != EISDIR)
        return false;
    if (fchmodat(parent, name, 0700, 0) != 0 && errno != EPERM) /* not ours, but perhaps open */
        return false;
    const int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *const folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!folder)
        return false;
    bool emptied = true;
    for (const struct dirent *entry; emptied && (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            emptied = remove_at(descriptor, entry->d_name);
    closedir(folder);
    return emptied && unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

bool file_remove_tree(const char *path, Error *error)
{
    return remove_at(AT_FDCWD, path) || error_errno(error, "cannot remove %s", path);
}

bool file_empty_folder(const char *folder, const char *spared, Error *error)
{
    StrVec names = {0};
    bool ok = file_list(folder, &names, error);
    VEC_EACH (name, &names) {
        char *const path = path_join(folder, *name);
        ok = ok && ((spared && strcmp(*name, spared) == 0) || file_remove_tree(path, error));
        free(path);
    }
    strvec_free(&names);
    return ok;
}
