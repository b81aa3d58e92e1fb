#include "base/path.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

char *path_join(const char *folder, const char *path)
{
    if (*path == '/' || !*folder)
        return mem_strdup(path);
    return mem_printf("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", path);
}

bool path_escapes(const char *path)
{
    for (const char *dots = path; (dots = strstr(dots, "..")); dots++)
        if ((dots == path || dots[-1] == '/') && (!dots[2] || dots[2] == '/'))
            return true;
    return *path == '/';
}

const char *path_within(const char *folder, const char *path)
{
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    const bool within =
        strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
    return within ? path + length : NULL;
}

const char *path_below(const char *folder, const char *path)
{
    const char *const rest = path_within(folder, path);
    return rest && *rest ? rest + 1 : NULL;
}

bool path_within_any(const StrVec *folders, const char *path)
{
    VEC_EACH (folder, folders)
        if (path_within(*folder, path))
            return true;
    return false;
}

char *path_rebase(const char *path, const char *from, const char *to)
{
    const char *const rest = path_within(from, path);
    if (!rest)
        return NULL;
    return rest[0] && rest[1] ? mem_printf("%s%s", strcmp(to, "/") == 0 ? "" : to, rest)
                              : mem_strdup(to);
}

char *path_parent(const char *path)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    while (length > 0 && path[length - 1] != '/')
        length--;
    while (length > 1 && path[length - 1] == '/')
        length--;
    return length ? mem_strndup(path, length) : mem_strdup(".");
}
