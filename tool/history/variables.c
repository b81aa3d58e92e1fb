#include "history/variables.h"

#include "base/file.h"
#include "base/glob.h"
#include "bench/environment.h"

#include <inttypes.h>

#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum { MAX_SEARCHED = 1 << 20 };

/* The shell that runs a build sets these itself. */
static bool is_of_shell(const char *name)
{
    static const char *const names[] = {"_", "PWD", "OLDPWD", "SHLVL"};
    return glob_match_any(names, COUNT_OF(names), name);
}

static bool is_of_session(const char *name)
{
    static const char *const patterns[] = {"GITHUB_*",      "RUNNER_*",       "ACTIONS_*",
                                           "INPUT_*",       "CI_*",           "GITLAB_*",
                                           "BUILDKITE_*",   "CIRCLE_*",       "BUILD_ID",
                                           "BUILD_NUMBER",  "BUILD_TAG",      "BUILD_URL",
                                           "*_TOKEN",       "*_PASSWORD",     "HOSTNAME",
                                           "INVOCATION_ID", "JOURNAL_STREAM", "SYSTEMD_EXEC_PID",
                                           "SSH_*",         "XDG_SESSION_*",  "DBUS_*",
                                           "DISPLAY",       "WINDOWID",       "TERM",
                                           "TERM_*",        "TMUX*",          "COLUMNS",
                                           "LINES"};
    return glob_match_any(patterns, COUNT_OF(patterns), name);
}

/* A compiler takes its folder's name from PWD. */
bool variable_is_incidental(const char *name)
{
    return is_of_session(name) || (is_of_shell(name) && strcmp(name, "PWD") != 0) ||
           strcmp(name, "MAKEFLAGS") == 0 || strcmp(name, "MFLAGS") == 0;
}

static void add_words(Interner *words, const char *text)
{
    for (size_t length; *(text += strcspn(text, NAME_LETTERS)); text += length)
        intern(words, text, length = strspn(text, NAME_LETTERS));
}

/* A binary file ends at its first NUL. */
static void add_words_of_file(Interner *words, const char *path)
{
    Error too_large;
    char *const text =
        file_is_regular(path) ? file_read(path, MAX_SEARCHED, NULL, &too_large) : NULL;
    if (text)
        add_words(words, text);
    free(text);
}

static bool passes_all_on(const Workspace *workspace)
{
    Levers common = ~workspace->options->run.levers_off;
    VEC_EACH (benchmark, &workspace->suite.benchmarks)
        common &= benchmark->levers;
    return !(common & LEVER_ENVIRONMENT);
}

StrVec variables_that_matter(const Workspace *workspace, const FileUses *uses)
{
    Interner words = {0};
    add_words(&words, workspace->suite_text);
    VEC_EACH (file, &uses->list)
        if (file->use & USE_READ)
            add_words_of_file(&words, file->path);
    StrVec names = {0};
    VEC_EACH (word, &words.strings)
        if (is_of_session(*word))
            strvec_add(&names, "%s", *word);
    interner_free(&words);

    VEC_EACH (benchmark, &workspace->suite.benchmarks)
        VEC_EACH (variable, &benchmark->environment)
            if (!strchr(*variable, '='))
                strvec_add_once(&names, *variable);
    const bool all = passes_all_on(workspace);
    VEC_EACH (variable, &workspace->environment) {
        char *const name = mem_strndup(*variable, strcspn(*variable, "="));
        if (all || !(is_of_shell(name) || is_of_session(name)))
            strvec_add_once(&names, name);
        free(name);
    }
    VEC_SORT(&names, compare_strings);
    return names;
}

char *variable_state(const Workspace *workspace, const char *name)
{
    const char *const value =
        environment_get((const char *const *)workspace->environment.items, name);
    return value ? mem_printf("%" PRIx64, hash_bytes(value, strlen(value))) : mem_strdup("unset");
}
