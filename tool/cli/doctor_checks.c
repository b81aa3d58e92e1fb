#include "cli/doctor_checks.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/number.h"
#include "bench/environment.h"
#include "os/process.h"
#include "profile/dwarf/debug_cache.h"
#include "valgrind/dumps.h"
#include "valgrind/install.h"

#include "config.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REBUILD "Build and install irgrind again, so that it takes this Valgrind's core."

/* Takes over `finding` and `remedy`. Returns whether later checks make sense. */
static bool add(Checks *checks, Health health, const char *subject, char *finding, char *remedy)
{
    Check check = {.health = health, .subject = subject};
    check.finding = finding;
    check.remedy = remedy;
    VEC_PUSH(checks, check);
    return health != HEALTH_BROKEN;
}

/* The error names its own remedy. */
static bool check_files(Checks *checks, Install *install)
{
    Error error;
    if (!install_locate(install, &error))
        return add(checks, HEALTH_BROKEN, *install->library ? "Valgrind" : "plugin",
                   mem_strdup(error.message), NULL);
    return add(checks, HEALTH_FINE, "plugin",
               mem_printf("irgrind " PACKAGE_VERSION " in %s", install->library), NULL);
}

static bool check_valgrind(Checks *checks, const Install *install)
{
    const char *const argv[] = {install->launcher, "--tool=none", "--command-line-only=yes",
                                "--version", NULL};
    const char *const no_variables[] = {NULL};
    Error error;
    char *const banner = process_capture(&(Launch){.argv = argv, .envp = no_variables}, &error);
    if (!banner)
        return add(checks, HEALTH_BROKEN, "Valgrind", mem_strdup(error.message),
                   mem_strdup("Install the valgrind package again."));
    const char *const version = banner + strcspn(banner, "0123456789");
    if (strcmp(version, VALGRIND_VERSION) == 0)
        add(checks, HEALTH_FINE, "Valgrind", mem_printf("%s, %s", version, install->launcher),
            NULL);
    else
        add(checks, HEALTH_LIMITED, "Valgrind",
            mem_printf("%s is now version %s, but the plugin keeps the core of " VALGRIND_VERSION
                       ", and so its counts",
                       install->launcher, version),
            mem_strdup(REBUILD " Then take new baselines."));
    free(banner);
    return true;
}

static void check_link(Checks *checks, const Install *install)
{
    static const char link[] = VALGRIND_LIBEXEC "/irgrind-" VALGRIND_PLATFORM;
    char *const target = realpath(link, NULL);
    char *const folder = target ? file_parent(target) : NULL;
    if (folder && strcmp(folder, install->library) == 0)
        add(checks, HEALTH_FINE, "link", mem_strdup("`valgrind --tool=irgrind` works"), NULL);
    else
        add(checks, HEALTH_LIMITED, "link",
            folder ? mem_printf("`valgrind --tool=irgrind` runs another copy, in %s", folder)
                   : mem_strdup("`irgrind run` finds the plugin, but plain Valgrind does not"),
            mem_printf("Run `sudo make install-link`, or set VALGRIND_LIB=%s.", install->library));
    free(folder);
    free(target);
}

static void check_namespaces(Checks *checks, const char *scratch)
{
    Error error;
    if (process_can_fix_root(scratch, &error))
        add(checks, HEALTH_FINE, "isolation",
            mem_strdup("benchmarks can run at a fixed path, wherever they are checked out"), NULL);
    else
        add(checks, HEALTH_LIMITED, "isolation",
            mem_printf("counts may depend on the checkout's path: %s", error.message),
            mem_strdup(
                "Allow user namespaces, or compare checkouts whose paths are equally long."));
}

/* The output goes to `log`, and a file for each process into `folder`. */
static bool count(const Install *install, char *const *command, const char *option,
                  const char *folder, const char *log, Error *error)
{
    StrVec variables = {0};
    strvec_add_list(&variables, (const char *const *)environ);
    environment_set(&variables, "VALGRIND_LIB", install->library);
    environment_set(&variables, "IRGRIND_DUMPS", folder);

    StrVec argv = {0};
    STRVEC_ADD_ALL(&argv, install->launcher, "--tool=irgrind", option, "--quiet", "--record=flat",
                   "--trace-children=yes", "--callgrind-out-file=%q{IRGRIND_DUMPS}/%p", "--");
    strvec_add_list(&argv, (const char *const *)command);

    const Launch launch = {.argv = (const char *const *)argv.items,
                           .envp = (const char *const *)variables.items,
                           .output = "/dev/null",
                           .errors = log};
    unlink(log);
    const bool ok = (file_remove_tree(folder, error) && file_make_folders(folder, error) &&
                     process_run(&launch, error)) ||
                    process_quote_errors(log, error);
    strvec_free(&argv);
    strvec_free(&variables);
    return ok;
}

/* Tries less and less, until it is clear what stopped a run. */
static const char *diagnose(const Install *install, const char *folder, const char *log)
{
    Error ignored;
    char *const idle[] = {"/bin/sh", "-c", ":", NULL};
    if (count(install, idle, "--command-line-only=no", folder, log, &ignored))
        return "Other programs can be counted. See that this one succeeds without irgrind, and "
               "that it was not built for AVX-512 or with a sanitizer, which Valgrind cannot run.";
    if (count(install, idle, "--command-line-only=yes", folder, log, &ignored))
        return "Remove other tools' options from VALGRIND_OPTS and the .valgrindrc files, or "
               "write them as --memcheck:OPTION.";
    return "See that `valgrind --tool=none true` works. " REBUILD;
}

typedef struct {
    Cost all, unnamed, without_lines;
} Coverage;

static Coverage symbol_coverage(const Profile *profile, const Object *object)
{
    Coverage coverage = {0};
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const Function *const function = &profile->functions.items[id];
        if (function->object != object->path)
            continue;
        const Cost cost = cost_row(&profile->self_costs, id)[0];
        coverage.all += cost;
        coverage.unnamed += glob_match("0x*", function->name) ? cost : 0;
        coverage.without_lines += strcmp(function->file, UNKNOWN_FILE) == 0 ? cost : 0;
    }
    return coverage;
}

static bool is_packaged(const Object *object)
{
    return glob_match("/usr/bin/*", object->path) || glob_match("/usr/lib*", object->path);
}

static const char *symbols_remedy(const Object *object)
{
    DebugObject *const debug = debug_object_open(object->path, object->build_id);
    const bool has_dwarf = debug != NULL;
    debug_object_close(debug);
    if (has_dwarf)
        return "Compile all of it with -g. If it was, Valgrind " VALGRIND_VERSION
               " cannot read this DWARF: add -gdwarf-4.";
    const char *const name = basename(object->path);
    if (glob_match("libc.so*", name) || glob_match("ld-linux*", name) ||
        glob_match("libm.so*", name))
        return "Install libc6-dbg (Debian, Ubuntu), or run `dnf debuginfo-install glibc`.";
    if (is_packaged(object))
        return "Install its package's debug symbols: NAME-dbgsym or NAME-debuginfo.";
    return "Compile it with -g, and do not strip it. In Cargo.toml, set `debug = true`.";
}

/* The linker adds about this many instructions without names or lines to any object. */
enum { START_UP_CODE = 100 };

static bool is_notable(Cost part, Cost whole)
{
    return part > START_UP_CODE && part > whole / 10;
}

static void check_symbols(Checks *checks, const Profile *profile)
{
    VEC_EACH (object, &profile->objects) {
        const Coverage coverage = symbol_coverage(profile, object);
        if (coverage.all <= START_UP_CODE ||
            (is_packaged(object) && coverage.all <= profile->total[0] / 100))
            continue;
        const bool unnamed = is_notable(coverage.unnamed, coverage.all);
        const Cost missing = unnamed ? coverage.unnamed : coverage.without_lines;
        if (is_notable(missing, coverage.all))
            add(checks, HEALTH_LIMITED, "symbols",
                mem_printf("%s has no %s for %.0f%% of its instructions", object->path,
                           unnamed ? "function names" : "source lines",
                           number_share((uint64_t)missing, (uint64_t)coverage.all)),
                mem_strdup(symbols_remedy(object)));
        else
            add(checks, HEALTH_FINE, "symbols", mem_printf("%s has names and lines", object->path),
                NULL);
    }
}

static void check_counting(Checks *checks, const Install *install, char *const *command,
                           const char *scratch)
{
    char *const folder = file_join(scratch, "dumps");
    char *const log = file_join(scratch, "log");
    Error error;
    Dumps dumps = {0};
    if (count(install, command, "--command-line-only=no", folder, log, &error) &&
        dumps_read(&dumps, folder, 0, &error)) {
        add(checks, HEALTH_FINE, "counting",
            mem_printf("%s ran %s instructions", command[0],
                       number_count((uint64_t)dumps.whole->total[0]).text),
            NULL);
        check_symbols(checks, dumps.whole);
    } else {
        add(checks, HEALTH_BROKEN, "counting", mem_printf("%s: %s", command[0], error.message),
            mem_strdup(diagnose(install, folder, log)));
    }
    dumps_free(&dumps);
    free(log);
    free(folder);
}

Checks doctor_checks_run(char *const *command)
{
    Checks checks = {0};
    Error error;
    char *const scratch = file_make_temporary_folder(&error);
    if (!scratch) {
        add(&checks, HEALTH_BROKEN, "scratch", mem_strdup(error.message),
            mem_strdup("Set TMPDIR to a folder that you can write to."));
        return checks;
    }
    Install install = {0};
    if (check_files(&checks, &install) && check_valgrind(&checks, &install)) {
        check_link(&checks, &install);
        check_namespaces(&checks, scratch);
        check_counting(&checks, &install, command, scratch);
    }
    file_remove_tree(scratch, &error);
    free(scratch);
    return checks;
}

void doctor_checks_free(Checks *checks)
{
    VEC_EACH (check, checks) {
        free(check->finding);
        free(check->remedy);
    }
    free(checks->items);
    *checks = (Checks){0};
}
