#include "history/cache_key.h"

#include "os/process.h"
#include "results/function_costs.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_variable(StrVec *conditions, const char *name)
{
    const char *const value = getenv(name);
    if (value)
        strvec_add(conditions, "%s=%s", name, value);
}

static void add_environment(StrVec *conditions, const Suite *suite, const RunOptions *options)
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
        strvec_add(conditions, "%s", *variable);
}

/* Compilers are asked, since they are often wrappers. Installed programs and libraries are only
 * read. */
static void add_programs(StrVec *conditions, const Suite *suite, const RunOptions *options,
                         const Results *sample)
{
    static const char script[] =
        "for tool in \"${CC:-cc}\" \"${CXX:-c++}\" clang rustc; do $tool --version; done\n"
        "go version\n"
        "for file; do\n"
        "    case $file in /*) ;; *) file=$(command -v -- \"$file\") ;; esac\n"
        "    cksum <\"$file\"\n"
        "done | LC_ALL=C sort -u\n";
    StrVec argv = {0};
    strvec_add(&argv, "/bin/sh");
    strvec_add(&argv, "-c");
    strvec_add(&argv, "%s", script);
    strvec_add(&argv, "sh");
    VEC_EACH (benchmark, &suite->benchmarks) {
        const char *const program = benchmark->command.items[0];
        if (*program == '/' || !strchr(program, '/'))
            strvec_add_once(&argv, program);
    }
    StrVec objects = {0};
    function_table_outside_objects(&(sample)->functions, &objects);
    strvec_extend(&argv, &objects);
    strvec_free(&objects);
    Error error;
    char *const answers = process_capture(&(Launch){.argv = (const char *const *)argv.items,
                                                    .cwd = "/",
                                                    .interrupt = options->interrupt},
                                          &error);
    strvec_add(conditions, "%s", answers ? answers : error.message);
    free(answers);
    strvec_free(&argv);
}

StrVec conditions_of(const Suite *suite, const RunOptions *options, const Results *sample)
{
    StrVec conditions = {0};
    for (FingerprintField field = 0; field < FINGERPRINT_FIELDS; field++)
        strvec_add(&conditions, "%s", sample->fingerprint.fields[field]);
    strvec_add(&conditions, "shard %u/%u, seeds %u, off %x", options->shard, options->shards,
               options->seeds, options->levers_off);
    strvec_extend(&conditions, &options->filters);
    add_environment(&conditions, suite, options);
    add_programs(&conditions, suite, options, sample);
    return conditions;
}
