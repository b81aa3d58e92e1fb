#include "valgrind/cmdline.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_RC_FILE = 1 << 20 };

typedef enum { CACHE, BRANCH, BUS, SYSTIME, ALLOC, UNKNOWN_OPTION, FEATURES } Feature;

/* The first match says what an option means, and the last option on a feature decides. The plugin
 * refuses the same command lines; tests/cli/callgrind-options.bats holds the two together. */
static const struct {
    const char *pattern;
    Feature feature;
    bool wanted;
} rules[] = {
    {"--cache-sim=no", CACHE, false},
    {"--cache-sim=*", CACHE, true},
    {"--simulate-cache=no", CACHE, false},
    {"--simulate-cache=*", CACHE, true},
    {"--simulate-wb=*", CACHE, true},
    {"--simulate-hwpref=*", CACHE, true},
    {"--cacheuse=*", CACHE, true},
    {"--I1=*", CACHE, true},
    {"--D1=*", CACHE, true},
    {"--LL=*", CACHE, true},
    {"--L2=*", CACHE, true},
    {"--branch-sim=no", BRANCH, false},
    {"--branch-sim=*", BRANCH, true},
    {"--collect-bus=no", BUS, false},
    {"--collect-bus=*", BUS, true},
    {"--collect-systime=no", SYSTIME, false},
    {"--collect-systime=*", SYSTIME, true},
    {"--collect-alloc=no", ALLOC, false},
    {"--collect-alloc=*", ALLOC, true},
    {"--compress-mangled=*", UNKNOWN_OPTION, true},
    {"--ct-v*", UNKNOWN_OPTION, true},
    {"--dump-bb*", UNKNOWN_OPTION, true},
    {"--fn-group*", UNKNOWN_OPTION, true},
    {"--mangle-names=*", UNKNOWN_OPTION, true},
    {"--pop-on-jump*", UNKNOWN_OPTION, true},
    {"--separate-callers=auto", UNKNOWN_OPTION, true},
    {"--simulate-sectors=*", UNKNOWN_OPTION, true},
};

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
    strvec_split(options, text ? text : "", " \t\n\r\f\v");
}

/* Valgrind passes over a file that somebody else could have written. */
static void add_rc_file(StrVec *options, const char *folder)
{
    char *const path = file_join(folder, ".valgrindrc");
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
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (glob_match(rules[i].pattern, plain ? plain : option)) {
            asks[rules[i].feature] = rules[i].wanted ? option : NULL;
            break;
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

    const char *asks[FEATURES] = {0};
    VEC_EACH (option, &options)
        apply(*option, asks);
    char *found = NULL;
    for (size_t feature = 0; feature < FEATURES && !found; feature++)
        found = asks[feature] ? mem_strdup(asks[feature]) : NULL;
    strvec_free(&options);
    return found;
}
