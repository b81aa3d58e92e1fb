#include "history/cache_key.h"

#include "bench/fingerprint.h"
#include "os/process.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_variable(StrVec *key, const char *name)
{
    const char *const value = getenv(name);
    if (value)
        strvec_add(key, "%s=%s", name, value);
}

static void add_environment(StrVec *key, const Suite *suite, const RunOptions *options)
{
    static const char *const for_builds[] = {
        "CC",     "CXX",     "CFLAGS",    "CXXFLAGS",         "CPPFLAGS",         "LDFLAGS",
        "LDLIBS", "GOFLAGS", "RUSTFLAGS", "RUSTUP_TOOLCHAIN", "CMAKE_BUILD_TYPE", "VIRTUAL_ENV"};
    for (size_t i = 0; i < COUNT_OF(for_builds); i++)
        add_variable(key, for_builds[i]);
    bool sees_all = options->levers_off & LEVER_ENVIRONMENT;
    VEC_EACH (benchmark, &suite->benchmarks) {
        sees_all |= !(benchmark->levers & LEVER_ENVIRONMENT);
        VEC_EACH (variable, &benchmark->environment)
            if (!strchr(*variable, '='))
                add_variable(key, *variable);
    }
    if (sees_all)
        strvec_add_list(key, (const char *const *)environ);
}

/* Compilers are asked, since they are often wrappers. Installed programs are only read. */
static void add_programs(StrVec *key, const Suite *suite, const RunOptions *options)
{
    static const char script[] =
        "for tool in \"${CC:-cc}\" \"${CXX:-c++}\" clang rustc; do $tool --version; done\n"
        "go version\n"
        "for file; do\n"
        "    case $file in /*) ;; *) file=$(command -v -- \"$file\") ;; esac\n"
        "    cksum <\"$file\"\n"
        "done | LC_ALL=C sort -u\n";
    StrVec argv = {0};
    STRVEC_ADD_ALL(&argv, "/bin/sh", "-c", script, "sh");
    VEC_EACH (benchmark, &suite->benchmarks) {
        const char *const program = benchmark->command.items[0];
        if (*program == '/' || !strchr(program, '/'))
            strvec_add_once(&argv, program);
    }
    Error error;
    char *const answers = process_capture(&(Launch){.argv = (const char *const *)argv.items,
                                                    .cwd = "/",
                                                    .interrupt = options->interrupt},
                                          &error);
    strvec_add(key, "%s", answers ? answers : error.message);
    free(answers);
    strvec_free(&argv);
}

static bool add_fingerprint(StrVec *key, const Workspace *workspace, Error *error)
{
    RunOptions options = workspace->options->run;
    options.root = workspace->workdir.folder;
    options.envp = (const char *const *)workspace->checkout.environment.items;
    Suite suite = workspace->suite;
    suite.folder = workspace->workdir.folder;
    Session session;
    Results probe = {0};
    const bool ok = session_open(&session, &suite, &options, suite.folder, error) &&
                    fingerprint_probe(&session, &probe.fingerprint, error);
    for (FingerprintField field = 0; ok && field < FINGERPRINT_FIELDS; field++)
        strvec_add(key, "%s", probe.fingerprint.fields[field]);
    results_free(&probe);
    session_close(&session);
    return ok;
}

bool cache_key_of(StrVec *key, const Workspace *workspace, Error *error)
{
    const RunOptions *const options = &workspace->options->run;
    if (!add_fingerprint(key, workspace, error))
        return false;
    strvec_add(key, "%s %" PRIx64, workspace->suite_path,
               hash_bytes(workspace->suite_text, workspace->suite_size));
    strvec_add(key, "shard %u/%u, seeds %u, off %x", options->shard, options->shards,
               options->seeds, options->levers_off);
    strvec_extend(key, &options->filters);
    add_environment(key, &workspace->suite, options);
    add_programs(key, &workspace->suite, options);
    return true;
}
