#include "cli/command.h"

#include "cli/terminal.h"
#include "report/annotate/annotate.h"
#include "report/assembly.h"

#include "config.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static AnnotateOptions page = {
    .threshold = "99", .percentages = true, .automatic = true, .context = 8};
static bool demangle = true;
static const char *assembly;

static bool parse_tree(const Option *option, const char *value, Error *error)
{
    enum { CALLERS = 1, CALLEES = 2 };
    int which;
    if (!choice_parse(&which, option->name, option->choices, value, error))
        return false;
    page.callers |= which & CALLERS;
    page.callees |= which & CALLEES;
    return true;
}

/* callgrind_annotate also takes -I=DIR. */
static bool parse_include(const Option *option, const char *value, Error *error)
{
    (void)option, (void)error;
    const char *const folder = value + (*value == '=');
    strvec_add(&page.includes, "%s%s", folder,
               *folder && folder[strlen(folder) - 1] == '/' ? "" : "/");
    return true;
}

static const Option options[] = {
    HEADING("Options"),
    {0, "show", "A,B", "the events to print, in this order (default: all)", INTO(page.show)},
    {0, "sort", "A,B", "the events to sort by; A:90 gives one its own threshold", INTO(page.sort)},
    {0, "threshold", "N", "list functions until they cover N percent (default: 99)",
     INTO(page.threshold)},
    {0, "show-percs", "no", "leave out percentages", INTO(page.percentages)},
    {0, "inclusive", "yes", "charge each function for its callees too", INTO(page.inclusive),
     .syntax = VALUE_OPTIONAL},
    {0, "tree", "WHICH", "list callers and callees: none, caller, calling or both",
     .parse = parse_tree, .choices = "none|caller|calling|both"},
    {0, "blocks", NULL, "also list the costliest basic blocks", INTO(page.blocks),
     .syntax = VALUE_OPTIONAL},
    {0, "asm", "GLOB", "print the disassembly of the matching functions instead", INTO(assembly)},
    {0, "auto", "no", "annotate only the SOURCE files", INTO(page.automatic)},
    {0, "context", "N", "lines around each line that has a cost (default: 8)", INTO(page.context)},
    {'I', "include", "DIR", "also look for source files under DIR; repeatable",
     .parse = parse_include},
    {0, "demangle", "no", "leave mangled C++ and Rust names as they are", INTO(demangle)},
    VERSION_OPTION("irgrind_annotate-" PACKAGE_VERSION),
    HELP_OPTION,
    {0},
};

/* The first profile in the current folder, for free(); or NULL. */
static char *find_profile(void)
{
    static const char *const patterns[] = {"callgrind.out*", "cachegrind.out*"};
    char *path = NULL;
    for (size_t i = 0; !path && i < COUNT_OF(patterns); i++) {
        glob_t found = {0};
        if (glob(patterns[i], 0, NULL, &found) == 0)
            path = mem_strdup(found.gl_pathv[0]);
        globfree(&found);
    }
    return path;
}

static Status annotate(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        page.profile_time = status.st_mtime;
    char *const here = getcwd(NULL, 0);
    char *const folder = here ? mem_printf("%s/", here) : mem_strdup("");
    page.folder = folder;

    Error error;
    ReadOptions reading = cli_read_options();
    reading.keep_mangled = !demangle;
    Profile *const profile = profile_new(assembly ? ASSEMBLY_NEEDS : annotate_needs(&page));
    Document document = {.out = stdout, .terminal = cli_terminal(stdout, !isatty(STDOUT_FILENO))};
    const bool good = profile_read(profile, path, &reading, &error) &&
                      (assembly ? assembly_write(&document, profile, assembly, &error)
                                : annotate_print(profile, &page, stdout, &error));
    profile_free(profile);
    free(folder);
    free(here);
    return good ? STATUS_OK : cli_fail(&error);
}

static Status run(const Arguments *arguments)
{
    const StrVec *const operands = &arguments->operands;
    if (assembly && operands->count > 1)
        return cli_misuse(&annotate_command, "--asm takes one profile, and no source files");
    for (size_t i = 1; i < operands->count; i++)
        strvec_add_once(&page.sources, operands->items[i]);
    if (operands->count)
        return annotate(operands->items[0]);

    char *const path = find_profile();
    if (!path)
        return cli_misuse(&annotate_command,
                          "no profile was named, and this folder has no callgrind.out* file");
    printf("Reading data from '%s'...\n", path);
    const Status status = annotate(path);
    free(path);
    return status;
}

const Command annotate_command = {
    .name = "annotate",
    .summary = "print a profile's functions and source lines, as callgrind_annotate does",
    .usage = "[OPTIONS] [PROFILE [SOURCE...]]\n",
    .description =
        "Prints the costliest functions of a callgrind or cachegrind file, then their source\n"
        "with each line's cost. PROFILE may be compressed, or - for standard input; without\n"
        "it, the first callgrind.out* in this folder is read. Each SOURCE is annotated too.\n"
        "The command is also installed as irgrind_annotate.\n",
    .options = options,
    .examples = "irgrind annotate callgrind.out.4242\n"
                "irgrind annotate --inclusive=yes --tree=caller --auto=no callgrind.out.4242\n"
                "irgrind annotate --asm='parse*' callgrind.out.4242\n"
                "irgrind annotate --auto=no --include=../src profile.gz parser.c\n",
    .run = run,
};
