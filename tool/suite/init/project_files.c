#include "suite/init/project_files.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_FILES = 100000, MAX_TEXT = 4 << 20 };

static bool is_foreign(const char *folder)
{
    static const char *const names[] = {"node_modules", "vendor",   "third?party", "3rdparty",
                                        "extern",       "external", "subprojects", "testdata",
                                        "googletest",   "gtest",    "?atch2",      "deps"};
    static const char *const marks[] = {"CACHEDIR.TAG", "CMakeCache.txt", "meson-info",
                                        "pyvenv.cfg",   "conda-meta",     ".git"};
    if (glob_match_any(names, COUNT_OF(names), basename(folder)))
        return true;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (file_is_in(folder, marks[i]))
            return true;
    return false;
}

/* `prefix` is empty or ends in a slash, as do those that are added to `pending`. */
static void list_folder(ProjectFiles *files, const char *prefix, StrVec *pending)
{
    char *const folder = path_join(files->folder, prefix);
    StrVec names = {0};
    Error ignored;
    file_list(folder, &names, &ignored);
    VEC_EACH (name, &names) {
        char *const path = path_join(folder, *name);
        struct stat status;
        const bool is_folder = lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
        if (**name != '.' && (is_folder ? !is_foreign(path) : file_is_regular(path)))
            strvec_add(is_folder ? pending : &files->paths, "%s%s%s", prefix, *name,
                       is_folder ? "/" : "");
        free(path);
    }
    strvec_free(&names);
    free(folder);
}

ProjectFiles project_files_list(const char *folder)
{
    ProjectFiles files = {.folder = folder};
    StrVec pending = {0};
    strvec_add(&pending, "%s", "");
    for (size_t i = 0; i < pending.count && files.paths.count < MAX_FILES; i++)
        list_folder(&files, pending.items[i], &pending);
    strvec_free(&pending);
    return files;
}

const char *project_files_text(ProjectFiles *files, const char *path)
{
    char *const whole = path_join(files->folder, path);
    Error ignored;
    free(files->text);
    files->text = file_is_regular(whole) ? file_read(whole, MAX_TEXT, NULL, &ignored) : NULL;
    free(whole);
    return files->text ? files->text : "";
}

void project_files_free(ProjectFiles *files)
{
    strvec_free(&files->paths);
    free(files->text);
}
