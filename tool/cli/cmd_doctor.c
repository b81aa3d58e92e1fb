#include "cli/command.h"

#include "base/escape.h"
#include "base/file.h"
#include "base/glob.h"
#include "base/number.h"
#include "base/path.h"
#include "bench/environment.h"
#include "cli/terminal.h"
#include "os/process.h"
#include "profile/dwarf/debug_cache.h"
#include "valgrind/dumps.h"
#include "valgrind/install.h"

#include "config.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REBUILD "Build and install irgrind again, so that it takes this Valgrind's core."

enum { LABEL_WIDTH = 6, SUBJECT_WIDTH = 11 };

typedef enum {
    HEALTH_FINE,
    HEALTH_LIMITED, /* counting works, but something is less useful than it could be */
    HEALTH_BROKEN,
} Health;

static const Option options[] = {HEADING("Options"), HELP_OPTION, {0}};

PRINTF_LIKE(1, 0) static void print_indented(const char *format, va_list arguments)
{
    char *const text = mem_vprintf(format, arguments);
    escape_write_lines(stdout, ESCAPE_TERMINAL, text, LABEL_WIDTH + SUBJECT_WIDTH);
    putchar('\n');
    free(text);
}

/* Prints what a check found. Returns whether later checks make sense. */
PRINTF_LIKE(3, 4) static bool report(Health health, const char *subject, const char *format, ...)
{
    static const char *const labels[] = {"ok", "note", "FAIL"};
    static const Tone tones[] = {TONE_GOOD, TONE_WARN, TONE_BAD};
    const Terminal terminal = cli_terminal(stdout, true);
    printf("%s%-*s%s%-*s", tone_begin(terminal, tones[health]), LABEL_WIDTH, labels[health],
           tone_end(terminal, tones[health]), SUBJECT_WIDTH, subject);
    va_list arguments;
    va_start(arguments, format);
    print_indented(format, arguments);
    va_end(arguments);
    return health != HEALTH_BROKEN;
}

/* Prints the remedy for that. Returns false. */
PRINTF_LIKE(1, 2) static bool suggest(const char *format, ...)
{
    printf("%*s", LABEL_WIDTH + SUBJECT_WIDTH, "fix: ");
    va_list arguments;
    va_start(arguments, format);
    print_indented(format, arguments);
    va_end(arguments);
    return false;
}

/* The error names its own remedy. */
static bool check_files(Install *install)
{
    Error error;
    if (!install_locate(install, &error))
        return report(HEALTH_BROKEN, *install->library ? "Valgrind" : "plugin", "%s",
                      error.message);
    return report(HEALTH_FINE, "plugin", "irgrind " PACKAGE_VERSION " in %s", install->library);
}

static bool check_valgrind(const Install *install)
{
    const char *const argv[] = {install->launcher, "--tool=none", "--command-line-only=yes",
                                "--version", NULL};
    const char *const no_variables[] = {NULL};
    Error error;
    char *const banner = process_capture(&(Launch){.argv = argv, .envp = no_variables}, &error);
    if (!banner) {
        report(HEALTH_BROKEN, "Valgrind", "%s", error.message);
        return suggest("Install the valgrind package again.");
    }
    const char *const version = banner + strcspn(banner, "0123456789");
    if (strcmp(version, VALGRIND_VERSION) == 0) {
        report(HEALTH_FINE, "Valgrind", "%s, %s", version, install->launcher);
    } else {
        report(HEALTH_LIMITED, "Valgrind",
               "%s is now version %s, but the plugin keeps the core of " VALGRIND_VERSION
               ", and so its counts",
               install->launcher, version);
        suggest(REBUILD " Then take new baselines.");
    }

    free(banner);
    return true;
}

static void check_link(const Install *install)
{
    static const char link[] = VALGRIND_LIBEXEC "/" INSTALL_PLUGIN;
    char *const target = realpath(link, NULL);
    char *const folder = target ? path_parent(target) : NULL;
    const bool works = folder && strcmp(folder, install->library) == 0;
    if (works)
        report(HEALTH_FINE, "link", "`valgrind --tool=irgrind` works");
    else if (folder)
        report(HEALTH_LIMITED, "link", "`valgrind --tool=irgrind` runs another copy, in %s",
               folder);
    else
        report(HEALTH_LIMITED, "link",
               "`irgrind run` finds the plugin, but plain Valgrind does not");
    if (!works)
        suggest("Run `sudo make install-link`, or set VALGRIND_LIB=%s.", install->library);

    free(folder);
    free(target);
}

static void check_namespaces(const char *scratch)
{
    Error error;
    if (process_can_isolate((Launch){.view = {.fixed_root = scratch}}, &error)) {
        report(HEALTH_FINE, "isolation",
               "benchmarks can run at a fixed path, wherever they are checked out");
        return;
    }
    report(HEALTH_LIMITED, "isolation", "counts may depend on the checkout's path: %s",
           error.message);
    suggest("Allow user namespaces, or compare checkouts whose paths are equally long.");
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
        coverage.unnamed += name_is_address(function->name) ? cost : 0;
        coverage.without_lines += name_is_unknown(function->file) ? cost : 0;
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

static void check_symbols(const Profile *profile)
{
    VEC_EACH (object, &profile->objects) {
        const Coverage coverage = symbol_coverage(profile, object);
        if (coverage.all <= START_UP_CODE ||
            (is_packaged(object) && coverage.all <= profile->total[0] / 100))
            continue;
        const bool unnamed = is_notable(coverage.unnamed, coverage.all);
        const Cost missing = unnamed ? coverage.unnamed : coverage.without_lines;
        if (!is_notable(missing, coverage.all)) {
            report(HEALTH_FINE, "symbols", "%s has names and lines", object->path);
            continue;
        }
        report(HEALTH_LIMITED, "symbols", "%s has no %s for %.0f%% of its instructions",
               object->path, unnamed ? "function names" : "source lines",
               number_share((uint64_t)missing, (uint64_t)coverage.all));
        suggest("%s", symbols_remedy(object));
    }
}

static bool check_counting(const Install *install, char *const *command, const char *scratch)
{
    char *const folder = path_join(scratch, "dumps");
    char *const log = path_join(scratch, "log");
    Error error;
    Dumps dumps = {0};
    const bool ok = count(install, command, "--command-line-only=no", folder, log, &error) &&
                    dumps_read(&dumps, folder, 0, &error);
    if (ok) {
        report(HEALTH_FINE, "counting", "%s ran %s instructions", command[0],
               number_count((uint64_t)dumps.whole->total[0]).text);
        check_symbols(dumps.whole);
    } else {
        report(HEALTH_BROKEN, "counting", "%s: %s", command[0], error.message);
        suggest("%s", diagnose(install, folder, log));
    }
    dumps_free(&dumps);
    free(log);
    free(folder);
    return ok;
}

static Status run(const Arguments *arguments)
{
    static char *const idle[] = {"/bin/true", NULL};
    Error error;
    char *const scratch = file_make_temporary_folder(&error);
    if (!scratch) {
        report(HEALTH_BROKEN, "scratch", "%s", error.message);
        suggest("Set TMPDIR to a folder that you can write to.");
        return STATUS_ERROR;
    }
    Install install = {0};
    bool ok = check_files(&install) && check_valgrind(&install);
    if (ok) {
        check_link(&install);
        check_namespaces(scratch);
        ok = check_counting(&install, arguments->operands.count ? arguments->operands.items : idle,
                            scratch);
    }
    file_remove_tree(scratch, &error);
    free(scratch);
    return ok ? STATUS_OK : STATUS_ERROR;
}

const Command doctor_command = {
    .name = "doctor",
    .summary = "check Valgrind, the plugin and debug symbols, and name the fixes",
    .usage = "[-- PROGRAM [ARGUMENTS]]\n",
    .description =
        "Checks the installation, then counts PROGRAM, or else /bin/true, and says which of\n"
        "its objects lack function names or source lines. PROGRAM gets no input, and its\n"
        "output is discarded. Each problem comes with its fix. The status is 2 if a check\n"
        "fails, and 0 if there are only notes.\n",
    .options = options,
    .examples = "irgrind doctor\n"
                "irgrind doctor -- ./app input.txt\n",
    .operands = OPERANDS_COMMAND,
    .run = run,
};
