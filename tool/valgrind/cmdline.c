#include "valgrind/cmdline.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "protocol/unsupported.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_RC_FILE = 1 << 20 };

size_t cmdline_program(char *const *argv)
{
    size_t index = 1;
    while (argv[index] && argv[index][0] == '-')
        if (strcmp(argv[index++], "--") == 0)
            break;
    return index;
}

/* What follows `prefix` in the last option that has it, or `fallback`. */
static const char *last_value(char *const *argv, const char *prefix, const char *fallback)
{
    for (size_t i = cmdline_program(argv) - 1; i > 0; i--)
        if (starts_with(argv[i], prefix))
            return argv[i] + strlen(prefix);
    return fallback;
}

const char *cmdline_tool(char *const *argv)
{
    return last_value(argv, "--tool=", "memcheck");
}

static void add_split(StrVec *options, const char *text)
{
    strvec_split(options, text, " \t\n\r\f\v");
}

/* Valgrind passes over a file that somebody else could have written. */
static void add_rc_file(StrVec *options, const char *folder)
{
    char *const path = path_join(folder, ".valgrindrc");
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
        !(status.st_mode & S_IWOTH)) {
        Error ignored;
        char *const text = file_read(path, MAX_RC_FILE, NULL, &ignored);
        add_split(options, text);
        free(text);
    }
    free(path);
}

static void add_defaults(StrVec *options)
{
    const char *const home = getenv("HOME");
    if (home)
        add_rc_file(options, home);
    add_split(options, getenv("VALGRIND_OPTS"));
    char *const here = getcwd(NULL, 0);
    if (here && !(home && strcmp(home, here) == 0))
        add_rc_file(options, here);
    free(here);
}

static void apply(const char *option, const char **asks)
{
    static const char for_callgrind[] = "--callgrind:";
    const bool prefixed = starts_with(option, for_callgrind);
    char *const plain = prefixed ? mem_printf("--%s", option + strlen(for_callgrind)) : NULL;
    for (size_t i = 0; i < COUNT_OF(unsupported_options); i++) {
        const UnsupportedOption *const rule = &unsupported_options[i];
        if (glob_match(rule->glob, plain ? plain : option)) {
            asks[rule->feature] = rule->enables ? option : NULL;
            break;
        }
    }
    free(plain);
}

char *cmdline_unsupported_option(char *const *argv)
{
    StrVec options = {0};
    if (strcmp(last_value(argv, "--command-line-only=", "no"), "yes") != 0)
        add_defaults(&options);
    const size_t program = cmdline_program(argv);
    for (size_t i = 1; i < program; i++)
        strvec_add(&options, "%s", argv[i]);

    const char *asks[UNSUPPORTED_FEATURES] = {0};
    VEC_EACH (option, &options)
        apply(*option, asks);
    char *found = NULL;
    for (size_t feature = 0; feature < UNSUPPORTED_FEATURES && !found; feature++)
        found = mem_strdup_optional(asks[feature]);
    strvec_free(&options);
    return found;
}
