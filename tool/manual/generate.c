/* Usage: irgrind-manual bash | zsh | list | man [COMMAND]. Writes to standard output. */
#include "manual/manual.h"

#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    const char *const what = argc > 1 ? argv[1] : "";
    if (strcmp(what, "bash") == 0)
        completion_write_bash(stdout);
    else if (strcmp(what, "zsh") == 0)
        completion_write_zsh(stdout);
    else if (strcmp(what, "man") == 0)
        man_page_write(argc > 2 ? command_named(argv[2]) : NULL, stdout);
    else if (strcmp(what, "list") == 0)
        for (const Command *const *command = commands; *command; command++)
            puts((*command)->name);
    else
        return EXIT_FAILURE;
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
