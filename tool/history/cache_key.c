#include "history/cache_key.h"

#include "os/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_variable(Words *conditions, const char *name)
{
    const char *const value = getenv(name);
    if (value)
        words_add(conditions, "%s=%s", name, value);
}

static void add_environment(Words *conditions, const Suite *suite, const RunOptions *options)
{
    static const char *const for_builds[] = {
        "CC",     "CXX",     "CFLAGS",    "CXXFLAGS",         "CPPFLAGS",         "LDFLAGS",
        "LDLIBS", "GOFLAGS", "RUSTFLAGS", "RUSTUP_TOOLCHAIN", "CMAKE_BUILD_TYPE", "VIRTUAL_ENV"};
    for (size_t i = 0; i < COUNT_OF(for_builds); i++)
        add_variable(conditions, for_builds[i]);
    bool sees_all = options->levers_off & LEVER_ENVIRONMENT;
    VEC_EACH (benchmark, &suite->benchmarks) {
        sees_all |= !(benchmark->levers & LEVER_ENVIRONMENT);
        VEC_EACH (variable, &benchmark->environment)
            if (!strchr(*variable, '='))
                add_variable(conditions, *variable);
    }
    for (char **variable = environ; sees_all && *variable; variable++)
        words_add(conditions, "%s", *variable);
}

/* Compilers are asked, since they are often wrappers. Installed programs and libraries are only
 * read. */
static void add_programs(Words *conditions, const Suite *suite, const RunOptions *options,
                         const Results *sample)
{
    static const char script[] =
        "for tool in \"${CC:-cc}\" \"${CXX:-c++}\" clang rustc; do $tool --version; done\n"
        "go version\n"
        "for file; do\n"
        "    case $file in /*) ;; *) file=$(command -v -- \"$file\") ;; esac\n"
        "    cksum <\"$file\"\n"
        "done | LC_ALL=C sort -u\n";
    Words argv = {0};
    words_add(&argv, "/bin/sh");
    words_add(&argv, "-c");
    words_add(&argv, "%s", script);
    words_add(&argv, "sh");
    VEC_EACH (benchmark, &suite->benchmarks) {
        const char *const program = benchmark->command.items[0];
        if (*program == '/' || !strchr(program, '/'))
            words_add_once(&argv, program);
    }
    Words objects = results_outside_objects(sample);
    words_extend(&argv, &objects);
    words_free(&objects);
    Error error;
    char *const answers = process_capture(&(Launch){.argv = (const char *const *)argv.items,
                                                    .cwd = "/",
                                                    .interrupt = options->interrupt},
                                          &error);
    words_add(conditions, "%s", answers ? answers : error.message);
    free(answers);
    words_free(&argv);
}

Words conditions_of(const Suite *suite, const RunOptions *options, const Results *sample)
{
    Words conditions = {0};
    for (FingerprintField field = 0; field < FINGERPRINT_FIELDS; field++)
        words_add(&conditions, "%s", sample->fingerprint.fields[field]);
    words_add(&conditions, "shard %u/%u, seeds %u, off %x", options->shard, options->shards,
              options->seeds, options->levers_off);
    words_extend(&conditions, &options->filters);
    add_environment(&conditions, suite, options);
    add_programs(&conditions, suite, options, sample);
    return conditions;
}
