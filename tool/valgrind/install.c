#include "valgrind/install.h"

#include "config.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Resolves `folder` into `library` if it holds the plugin. Frees `folder`. */
static bool try_library(char *folder, char *library)
{
    char *const plugin = mem_printf("%s/" INSTALL_PLUGIN, folder);
    const bool found = access(plugin, X_OK) == 0 && realpath(folder, library);
    free(plugin);
    free(folder);
    return found;
}

static bool locate_library(Install *install, Error *error)
{
    const char *const self = install->self;
    const int folder = (int)(strrchr(self, '/') - self);
    if (try_library(mem_printf("%.*s/tool/plugin/lib", folder, self), install->library) ||
        try_library(mem_printf("%.*s/../libexec/irgrind", folder, self), install->library) ||
        try_library(mem_printf("%.*s/../..", folder, self), install->library) || /* the shim */
        try_library(mem_strdup(PKGLIBEXECDIR), install->library))
        return true;
    return error_set(error,
                     "the plugin " INSTALL_PLUGIN " is neither beside %s nor in " PKGLIBEXECDIR
                     "; run `make install` again",
                     self);
}

/* Debian's `valgrind` is a script that adds variables to the program's environment. */
static bool locate_launcher(Install *install, Error *error)
{
    static const char *const launchers[] = {VALGRIND_BINDIR "/valgrind.bin",
                                            VALGRIND_BINDIR "/valgrind"};
    for (size_t i = 0; i < COUNT_OF(launchers); i++)
        if (access(launchers[i], X_OK) == 0 && realpath(launchers[i], install->launcher))
            return true;
    return error_set(error, "Valgrind is not in " VALGRIND_BINDIR "; install the valgrind package");
}

bool install_locate(Install *install, Error *error)
{
    if (!realpath("/proc/self/exe", install->self))
        return error_errno(error, "cannot find irgrind's own path through /proc/self/exe");
    return locate_library(install, error) && locate_launcher(install, error);
}
