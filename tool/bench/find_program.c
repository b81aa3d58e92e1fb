#include "bench/find_program.h"

#include "base/file.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TIMEOUT_MS = 30000 };

/* Each keeps its shims in NAME/shims or .NAME/shims, and answers `NAME which PROGRAM`. */
static const char *manager_in(const char *home)
{
    static const char *const managers[] = {"pyenv", "rbenv", "nodenv", "plenv", "asdf", "mise"};
    const char *const name = basename(home);
    for (size_t i = 0; i < COUNT_OF(managers); i++)
        if (strcmp(name + (*name == '.'), managers[i]) == 0)
            return managers[i];
    return NULL;
}

char *managers_resolve(const char *path, const char *cwd, const char *const *envp)
{
    char *const folder = file_parent(path);
    char *const home = file_parent(folder);
    const char *const manager = strcmp(basename(folder), "shims") == 0 ? manager_in(home) : NULL;
    char *program = NULL;
    if (manager) {
        char *const own = mem_printf("%s/bin/%s", home, manager);
        const char *const argv[] = {access(own, X_OK) == 0 ? own : manager, "which", basename(path),
                                    NULL};
        Error ignored;
        program = process_capture(
            &(Launch){.argv = argv, .envp = envp, .cwd = cwd, .timeout_ms = TIMEOUT_MS}, &ignored);
        free(own);
    }
    free(home);
    free(folder);
    if (program && *program == '/' && access(program, X_OK) == 0)
        return program;
    free(program);
    return NULL;
}
