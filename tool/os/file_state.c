#include "os/file_state.h"

#include "base/digest.h"
#include "base/file.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static char *digest_listing(const char *folder)
{
    StrVec names = {0};
    Error unreadable;
    file_list(folder, &names, &unreadable);
    return digest_words_and_free(&names, "/");
}

char *file_state(const char *path, Use use)
{
    struct stat status;
    char target[PATH_MAX + 1] = "";
    if (lstat(path, &status) != 0)
        return mem_strdup(FILE_MISSING);
    if (S_ISLNK(status.st_mode) && readlink(path, target, PATH_MAX) > 0)
        return mem_printf("link %s", target);
    const bool is_file = S_ISREG(status.st_mode);
    char *const digest = is_file && use & USE_READ ? digest_file(path)
                         : use & USE_LIST          ? digest_listing(path)
                                                   : NULL;
    char *const state = mem_printf("%o %lld %s", status.st_mode & (S_IFMT | S_IXUSR),
                                   is_file ? (long long)status.st_size : 0, digest ? digest : "");
    free(digest);
    return state;
}

bool files_have_same_contents(const char *path, const char *other)
{
    char *const state = file_state(path, USE_READ);
    char *const other_state = file_state(other, USE_READ);
    const bool same = strcmp(state, other_state) == 0;
    free(other_state);
    free(state);
    return same;
}
