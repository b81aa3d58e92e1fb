#include "valgrind/python.h"

#include "base/glob.h"
#include "base/memory.h"
#include "valgrind/install.h"

#include <string.h>

bool python_is_named(char *const *words)
{
    static const char *const names[] = {"*python*", "*pypy*", "*pytest*", "*.py"};
    for (; *words; words++)
        if (glob_match_any(names, COUNT_OF(names), basename(*words)))
            return true;
    return false;
}

char *python_path(const char *usual, const char *library)
{
    const bool has_usual = usual && *usual;
    return mem_printf("%s%s%s/" INSTALL_HOOKS "/python", has_usual ? usual : "",
                      has_usual ? ":" : "", library);
}
