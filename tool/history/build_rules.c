#include "history/build_rules.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "history/unmeasured.h"
#include "os/file_kinds.h"

#include <ctype.h>
#include <fnmatch.h>

/* ---- What is not made anew ---- */

/* Whether it is compiled code, or a source of that, which neither the tree's sources, the system
 * nor a language's store of versioned packages account for. */
static bool is_prebuilt(const Review *review, const FileUse *file)
{
    const char *const path = file->path;
    if (!(file->use & USE_READ) || file->use & USE_RUN || review_has_written(review, path))
        return false;
    const bool is_compiled = ends_with(path, ".o") || library_stem(basename(path));
    const char *const relative = review_relative(review, path);
    if (relative)
        return is_compiled && tree_find(review->tree, relative) &&
               !strvec_contains_sorted(review->changed, relative);
    return (ends_with(path, ".o") || ends_with(path, ".a") || is_c_name(path)) &&
           !starts_with(path, "/usr/") && !is_of_system(path) && !package_path(path) &&
           !strstr(path, "/registry/") && !strstr(path, "/rustlib/") &&
           !strstr(path, "/pkg/mod/") && file_is_regular(path);
}

static void note_prebuilt(StrVec *notes, const Review *review, const char *rules)
{
    StrVec paths = {0};
    VEC_EACH (file, &review->built.list) {
        const char *const relative = review_relative(review, file->path);
        if (is_prebuilt(review, file))
            strvec_add(&paths, "%s", relative ? relative : file->path);
    }
    char *const start = mem_printf("%s changed, but the build took ", rules);
    note_paths(notes, start, &paths,
               " as it found them. A change to how those are made or fetched is not measured.");
    free(start);
    strvec_free(&paths);
}

/* ---- Variables that are given ---- */

/* The changed lines of the rules, in one text. */
static char *changed_rules(const Revision *base, const Review *review)
{
    const Checkout *const checkout = &review->workspace->checkout;
    StrVec words = {0};
    STRVEC_ADD_ALL(&words, "--literal-pathspecs", "diff", "--no-ext-diff", "--no-color",
                   "--unified=0", base->commit, "--");
    VEC_EACH (path, review->changed)
        if (is_build_file(*path) && review_use_of(review, &review->built, *path) & USE_READ)
            strvec_add(&words, "%s", *path);
    Error unknown;
    char *const diff = git_output(
        checkout, (GitCommand){checkout->top, .words = (const char *const *)words.items}, &unknown);
    StrVec lines = {0}, changed = {0};
    strvec_split(&lines, diff, "\n");
    VEC_EACH (line, &lines)
        if (**line == '+' || **line == '-')
            strvec_add(&changed, "%s", *line);
    strvec_free(&lines);
    free(diff);
    strvec_free(&words);
    return strvec_join_and_free(&changed, "\n");
}

/* `build`, the project's shell scripts that it ran, and the environment, in one text. */
static char *settings_of(const Revision *candidate)
{
    enum { MAX_SCRIPT = 64 << 10 };
    const Review *const review = &candidate->review;
    StrVec texts = strvec_copy(&review->workspace->environment);
    strvec_add(&texts, "%s", candidate->suite.build ? candidate->suite.build : "");
    VEC_EACH (file, &review->built.list) {
        char *const original = workspace_in_checkout(review->workspace, file->path);
        Error unreadable;
        char *const text = original && ends_with(original, ".sh") && file_is_regular(original)
                               ? file_read(original, MAX_SCRIPT, NULL, &unreadable)
                               : NULL;
        if (text)
            strvec_add(&texts, "%s", text);
        free(text);
        free(original);
    }
    return strvec_join_and_free(&texts, "\n");
}

static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || !is_name_character(at[-1])) && !is_name_character(at[strlen(word)]))
            return true;
    return false;
}

static bool has_compiler_flags(const char *lines)
{
    static const char *const globs[] = {"*[ =\"]-[ODfm][[:alnum:]]*", "*FLAGS*", "*opt-level*",
                                        "*lto*=*"};
    for (size_t i = 0; i < COUNT_OF(globs); i++)
        if (fnmatch(globs[i], lines, 0) == 0)
            return true;
    return false;
}

/* Some act on rules that do not name them. */
static bool may_override(const char *name, const char *rules, const char *lines)
{
    static const char *const for_c[] = {"CC", "CXX", "C*FLAGS", "LDFLAGS", "CMAKE_BUILD_TYPE"};
    static const char *const for_rust[] = {"*RUSTFLAGS", "CARGO_PROFILE_*"};
    static const char *const ordinary[] = {"PATH", "HOME", "PWD", "SHELL", "?"};
    if (glob_match_any(ordinary, COUNT_OF(ordinary), name))
        return false;
    return has_word(lines, name) ||
           (ends_with(rules, ".toml")
                ? glob_match_any(for_rust, COUNT_OF(for_rust), name)
                : has_compiler_flags(lines) && glob_match_any(for_c, COUNT_OF(for_c), name));
}

static void note_given_variables(StrVec *notes, const Revision *candidate, const char *rules,
                                 const char *lines)
{
    char *const settings = settings_of(candidate);
    StrVec given = {0};
    for (const char *end = settings; (end = strchr(end, '=')); end++) {
        const char *start = end;
        while (start > settings && is_name_character(start[-1]))
            start--;
        start += start > settings && start[-1] == '-' && *start == 'D'; /* CMake's and Meson's */
        char *const name = mem_strndup(start, (size_t)(end - start));
        if (*name && end[1] && end[1] != '\n' && may_override(name, rules, lines))
            strvec_add_once(&given, name);
        free(name);
    }
    char *const start = mem_printf("%s changed, and `build` or your environment sets ", rules);
    note_paths(notes, start, &given, ", which may override it on both sides.");
    free(start);
    strvec_free(&given);
    free(settings);
}

void build_rules_note(StrVec *notes, const Revision *base, const Revision *candidate)
{
    const char *const rules = review_changed_build_input(&candidate->review, is_build_file);
    if (rules || revision_builds_differ(base, candidate))
        note_prebuilt(notes, &candidate->review, rules ? rules : "`build`");
    if (!rules)
        return;
    char *const lines = changed_rules(base, &candidate->review);
    note_given_variables(notes, candidate, rules, lines);
    if (has_compiler_flags(lines))
        strvec_add(notes,
                   "Lines with compiler flags changed in %s. Only the configuration that `build` "
                   "makes is measured.",
                   rules);
    free(lines);
}
