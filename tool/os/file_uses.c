#include "os/file_uses.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <limits.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_SHEBANG = 256 }; /* as in Linux */

void file_uses_add(FileUses *uses, const char *path, Use use)
{
    uint32_t id;
    INDEX_FIND_OR_APPEND(id, &uses->index, &uses->list, hash_bytes(path, strlen(path)),
                         strcmp(known->path, path) == 0,
                         (FileUse){.path = intern_string(&uses->paths, path)});
    Use *const earlier = &uses->list.items[id].use;
    *earlier |= *earlier & (USE_WRITE | USE_REMOVE) ? use & ~(Use)USE_READ_FIRST : use;
}

Use file_uses_of(const FileUses *uses, const char *path)
{
    uint32_t id;
    for (IndexProbe probe = index_probe(&uses->index, hash_bytes(path, strlen(path)));
         index_next(&probe, &id);)
        if (strcmp(uses->list.items[id].path, path) == 0)
            return uses->list.items[id].use;
    return 0;
}

bool is_virtual_file(const char *path)
{
    return path_within("/proc", path) || path_within("/sys", path) ||
           (path_within("/dev", path) && !path_within("/dev/shm", path) &&
            strcmp(path, "/dev") != 0);
}

/* realpath would follow links in our view, and fail for what does not exist. Returns the path in
 * the command's terms, for free(); NULL for a virtual file, or a loop. */
static char *resolve(FileUses *uses, const View *view, const char *path)
{
    char *done = mem_strdup("/"), *left = mem_strdup(path);
    unsigned links = 0;
    for (char *rest = left, *name; done && (name = strsep(&rest, "/"));) {
        if (!*name || strcmp(name, ".") == 0)
            continue;
        char *const next = strcmp(name, "..") == 0 ? path_parent(done) : path_join(done, name);
        char *const real = view_real_path(view, next), target[PATH_MAX + 1] = "";
        if (is_virtual_file(next) || links > MAX_LINKS) {
            free(done);
            done = NULL;
        } else if (readlink(real, target, PATH_MAX) > 0) {
            file_uses_add(uses, real, USE_LOOK);
            links++;
            char *const joined = mem_printf("%s/%s", target, rest ? rest : "");
            free(left);
            rest = left = joined;
            if (*target == '/')
                done[1] = '\0';
        } else {
            free(done);
            done = mem_strdup(next);
        }
        free(real);
        free(next);
    }
    free(left);
    return done;
}

static void add_interpreter(FileUses *uses, const View *view, const char *script)
{
    FILE *const file = file_open_regular(script);
    char line[MAX_SHEBANG];
    if (file && fgets(line, sizeof line, file) && starts_with(line, "#!")) {
        char *const interpreter = line + 2 + strspn(line + 2, " \t");
        interpreter[strcspn(interpreter, " \t\n")] = '\0';
        if (*interpreter == '/')
            file_uses_follow(uses, view, interpreter, USE_READ | USE_RUN);
    }
    if (file)
        fclose(file);
}

void file_uses_follow(FileUses *uses, const View *view, const char *path, Use use)
{
    char *const seen = resolve(uses, view, path);
    if (!seen)
        return;
    char *const real = view_real_path(view, seen);
    const bool is_first_run = use & ~file_uses_of(uses, real) & USE_RUN;
    file_uses_add(uses, real, use);
    if (is_first_run)
        add_interpreter(uses, view, real);
    free(real);
    free(seen);
}

void file_uses_free(FileUses *uses)
{
    free(uses->list.items);
    index_free(&uses->index);
    interner_free(&uses->paths);
    *uses = (FileUses){0};
}
