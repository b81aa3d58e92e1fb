#include "suite/init/build_files.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>

#define BLANKS " \t\r\n"
/* Only such names go into a line of shell. */
#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./"

typedef enum { CMAKE, MESON, MAKE, NO_SYSTEM } System;

static const char *const file_names[] = {"CMakeLists.txt", "meson.build", "Makefile"};

static System system_of(const ProjectFiles *files)
{
    System system = CMAKE;
    while (system < NO_SYSTEM && !file_is_in(files->folder, file_names[system]))
        system++;
    return system;
}

/* Splits the arguments of the next call of `function` at or after `*text`, and moves past it. */
static bool next_call(const char **text, const char *function, StrVec *arguments)
{
    strvec_free(arguments);
    for (const char *at; (at = strcasestr(*text, function));) {
        *text = at + strlen(function);
        *text += strspn(*text, " ");
        if (**text != '(')
            continue;
        char *const inside = mem_strndup(*text + 1, strcspn(*text + 1, ")"));
        strvec_split(arguments, inside, BLANKS ",'\"[](");
        free(inside);
        if (arguments->count)
            return true;
    }
    return false;
}

static bool is_plain(const char *word)
{
    return !word[strspn(word, PLAIN)];
}

/* The argument at `index` of the first call whose first is `first`, if given; for free(). */
static char *argument_of(const char *text, const char *function, const char *first, size_t index)
{
    StrVec arguments = {0};
    char *found = NULL;
    while (!found && next_call(&text, function, &arguments))
        if (arguments.count > index && (!first || strcmp(arguments.items[0], first) == 0))
            found = mem_strdup(arguments.items[index]);
    strvec_free(&arguments);
    return found;
}

static bool names_file(const StrVec *words, const char *name)
{
    VEC_EACH (word, words)
        if (strcmp(basename(*word), name) == 0)
            return true;
    return false;
}

/* The executable that names the source, or with `takes_only` else the only one; for free(). */
static char *declared_target(const char *text, const char *source, bool takes_only)
{
    StrVec arguments = {0};
    char *target = NULL;
    size_t count = 0;
    bool is_named = false;
    for (const char *at = text; !is_named && next_call(&at, "executable", &arguments); count++) {
        free(target);
        target = strcmp(arguments.items[0], "${PROJECT_NAME}") == 0
                     ? argument_of(text, "project", NULL, 0)
                     : mem_strdup(arguments.items[0]);
        is_named = names_file(&arguments, basename(source));
    }
    strvec_free(&arguments);
    if (target && is_plain(target) && (is_named || (takes_only && count == 1)))
        return target;
    free(target);
    return NULL;
}

/* The first target of a rule that has the source, or its object, as a prerequisite; for free(). */
static char *rule_target(const char *text, const char *source, const char *stem)
{
    char *const object = mem_printf("%s.o", stem), *target = NULL;
    StrVec lines = {0}, words = {0};
    strvec_split(&lines, text, "\n");
    for (size_t i = 0; !target && i < lines.count; i++) {
        strvec_split(&words, lines.items[i], BLANKS ":");
        if (*lines.items[i] != '\t' && strchr(lines.items[i], ':') && words.count &&
            is_plain(words.items[0]) && !ends_with(words.items[0], ".o") &&
            (names_file(&words, basename(source)) || names_file(&words, object)))
            target = mem_strdup(words.items[0]);
        strvec_free(&words);
    }
    strvec_free(&lines);
    free(object);
    return target;
}

/* Looks in the source's folder and those above. Sets `*prefix` to the length of that one's path. */
static char *find_declared(ProjectFiles *files, System system, const char *source, int *prefix)
{
    char *target = NULL;
    bool is_nearest = true;
    for (int length = (int)strlen(source); !target && length >= 0; length--) {
        if (length > 0 && source[length - 1] != '/')
            continue;
        char *const path = mem_printf("%.*s%s", length, source, file_names[system]);
        const char *const text = project_files_text(files, path);
        target = declared_target(text, source, is_nearest && length > 0);
        if (*text && (target || is_nearest))
            *prefix = length;
        is_nearest = is_nearest && !*text;
        free(path);
    }
    return target;
}

/* Where CMake puts all programs, as a path in the build folder; or NULL. For free(). */
static char *common_folder(ProjectFiles *files)
{
    char *const value = argument_of(project_files_text(files, file_names[CMAKE]), "set",
                                    "CMAKE_RUNTIME_OUTPUT_DIRECTORY", 1);
    const char *const rest = value ? strstr(value, "BINARY_DIR}") : NULL;
    char *const folder = rest ? mem_strdup(strchr(rest, '}') + 1) : NULL;
    free(value);
    return folder;
}

Program build_files_program(ProjectFiles *files, const char *source)
{
    const System system = system_of(files);
    char *const stem = mem_strndup(basename(source), strcspn(basename(source), "."));
    int prefix = 0;
    char *const found = system == MAKE
                            ? rule_target(project_files_text(files, file_names[MAKE]), source, stem)
                        : system == NO_SYSTEM ? NULL
                                              : find_declared(files, system, source, &prefix);
    Program program = {found ? found : mem_strdup(stem), .is_guess = !found};
    char *const common = system == CMAKE ? common_folder(files) : NULL;
    program.path = system >= MAKE ? mem_printf("./%s", program.target)
                   : common       ? mem_printf("build%s/%s", common, program.target)
                                  : mem_printf("build/%.*s%s", prefix, source, program.target);
    free(common);
    free(stem);
    return program;
}

static void put_options(FILE *out, const char *text, const char *on, bool for_tests)
{
    StrVec arguments = {0};
    while (next_call(&text, "option", &arguments)) {
        const char *const name = arguments.items[0];
        if (is_plain(name) && strcasestr(name, for_tests ? "test" : "bench") &&
            !strcasestr(name, "disable") && !strcasestr(name, "skip") && !strcasestr(name, "no_") &&
            !strvec_contains(&arguments, "combo") && !strvec_contains(&arguments, "string"))
            fprintf(out, " -D%s=%s", name, strvec_contains(&arguments, "feature") ? "enabled" : on);
    }
    strvec_free(&arguments);
}

char *build_files_command(ProjectFiles *files, const StrVec *targets, bool for_tests)
{
    const System system = system_of(files);
    if (system == NO_SYSTEM)
        return NULL;
    Text text;
    FILE *const out = text_open(&text);
    if (system == CMAKE) {
        fputs("cmake -S . -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo", out);

        put_options(out, project_files_text(files, file_names[CMAKE]), "ON", for_tests);
        fputs(targets->count ? " && cmake --build build --target" : " && cmake --build build", out);
    } else if (system == MESON) {
        fputs("meson setup build --buildtype=debugoptimized", out);
        put_options(out, project_files_text(files, "meson_options.txt"), "true", for_tests);
        put_options(out, project_files_text(files, "meson.options"), "true", for_tests);
        fputs(" && meson compile -C build", out);
    } else {
        fputs("make -s", out);
    }
    VEC_EACH (target, targets)
        fprintf(out, " %s", *target);
    return text_close(&text);
}
