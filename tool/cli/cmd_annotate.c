#include "cli/command.h"

#include "cli/read_progress.h"
#include "report/annotate/annotate.h"

#include "config.h"

#include <getopt.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    AnnotateOptions page;
    bool demangle;
    bool done; /* --help or --version was all that was asked */
} Settings;

enum {
    OPTION_AUTO = 256,
    OPTION_BLOCKS,
    OPTION_CONTEXT,
    OPTION_DEMANGLE,
    OPTION_INCLUDE,
    OPTION_INCLUSIVE,
    OPTION_SHOW,
    OPTION_SHOW_PERCS,
    OPTION_SORT,
    OPTION_THRESHOLD,
    OPTION_TREE,
    OPTION_VERSION
};

static const struct option long_options[] = {
    {"auto", required_argument, NULL, OPTION_AUTO},
    {"blocks", optional_argument, NULL, OPTION_BLOCKS},
    {"context", required_argument, NULL, OPTION_CONTEXT},
    {"demangle", required_argument, NULL, OPTION_DEMANGLE},
    {"help", no_argument, NULL, 'h'},
    {"include", required_argument, NULL, OPTION_INCLUDE},
    {"inclusive", optional_argument, NULL, OPTION_INCLUSIVE},
    {"show", required_argument, NULL, OPTION_SHOW},
    {"show-percs", required_argument, NULL, OPTION_SHOW_PERCS},
    {"sort", required_argument, NULL, OPTION_SORT},
    {"threshold", required_argument, NULL, OPTION_THRESHOLD},
    {"tree", required_argument, NULL, OPTION_TREE},
    {"version", no_argument, NULL, OPTION_VERSION},
    {0},
};

/* A switch with no value is on. */
static Status parse_switch(const char *option, const char *value, bool *setting)
{
    *setting = !value || strcmp(value, "yes") == 0;
    if (*setting || strcmp(value, "no") == 0)
        return STATUS_OK;
    return cli_misuse(&annotate_command, "%s takes yes or no, not '%s'", option, value);
}

static Status parse_tree(const char *value, AnnotateOptions *page)
{
    const bool both = strcmp(value, "both") == 0;
    const bool callers = both || strcmp(value, "caller") == 0;
    const bool callees = both || strcmp(value, "calling") == 0;
    page->callers |= callers;
    page->callees |= callees;
    if (callers || callees || strcmp(value, "none") == 0)
        return STATUS_OK;
    return cli_misuse(&annotate_command, "--tree takes none, caller, calling or both, not '%s'",
                      value);
}

static Status parse_context(const char *value, uint32_t *context)
{
    if (*value == '\0' || value[strspn(value, "0123456789")] != '\0')
        return cli_misuse(&annotate_command, "--context takes a number of lines, not '%s'", value);
    const unsigned long long lines = strtoull(value, NULL, 10);
    *context = lines < UINT32_MAX ? (uint32_t)lines : UINT32_MAX;
    return STATUS_OK;
}

static Status add_include(const char *folder, StrVec *includes)
{
    const size_t length = strlen(folder);
    strvec_add(includes, "%s%s", folder, length > 0 && folder[length - 1] == '/' ? "" : "/");
    return STATUS_OK;
}

static Status parse_option(int option, char **argv, Settings *settings)
{
    AnnotateOptions *const page = &settings->page;
    switch (option) {
    case OPTION_AUTO:
        return parse_switch("--auto", optarg, &page->automatic);
    case OPTION_BLOCKS:
        return parse_switch("--blocks", optarg, &page->blocks);
    case OPTION_DEMANGLE:
        return parse_switch("--demangle", optarg, &settings->demangle);
    case OPTION_INCLUSIVE:
        return parse_switch("--inclusive", optarg, &page->inclusive);
    case OPTION_SHOW_PERCS:
        return parse_switch("--show-percs", optarg, &page->percentages);
    case OPTION_CONTEXT:
        return parse_context(optarg, &page->context);
    case OPTION_TREE:
        return parse_tree(optarg, page);
    case OPTION_INCLUDE:
        return add_include(optarg, &page->includes);
    case 'I':
        return add_include(optarg + (*optarg == '='), &page->includes);
    case OPTION_SHOW:
        page->show = optarg;
        return STATUS_OK;
    case OPTION_SORT:
        page->sort = optarg;
        return STATUS_OK;
    case OPTION_THRESHOLD:
        page->threshold = optarg;
        return STATUS_OK;
    case OPTION_VERSION:
        settings->done = true;
        puts("irgrind_annotate-" PACKAGE_VERSION);
        return STATUS_OK;
    case 'h':
        settings->done = true;
        return cli_help(&annotate_command);
    default:
        return cli_bad_option(&annotate_command, option, argv);
    }
}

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

static Status annotate(const char *path, Settings *settings)
{
    AnnotateOptions *const page = &settings->page;
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        page->profile_time = status.st_mtime;
    char *const here = getcwd(NULL, 0);
    char *const folder = here ? mem_printf("%s/", here) : mem_strdup("");
    page->folder = folder;

    Error error;
    ReadOptions reading = cli_read_options();
    reading.keep_mangled = !settings->demangle;
    Profile *const profile = profile_new(annotate_needs(page));
    const bool good = profile_read(profile, path, &reading, &error) &&
                      annotate_print(profile, page, stdout, &error);
    profile_free(profile);
    free(folder);
    free(here);
    return good ? STATUS_OK : cli_fail(&error);
}

static Status run_with(int argc, char **argv, Settings *settings)
{
    for (int option; (option = getopt_long(argc, argv, ":hI:", long_options, NULL)) != -1;) {
        const Status status = parse_option(option, argv, settings);
        if (status != STATUS_OK || settings->done)
            return status;
    }
    for (int i = optind + 1; i < argc; i++)
        strvec_add_once(&settings->page.sources, argv[i]);
    if (optind < argc)
        return annotate(argv[optind], settings);

    char *const path = find_profile();
    if (!path)
        return cli_misuse(&annotate_command,
                          "no profile was named, and this folder has no callgrind.out* file");
    printf("Reading data from '%s'...\n", path);
    const Status status = annotate(path, settings);
    free(path);
    return status;
}

static Status run(int argc, char **argv)
{
    Settings settings = {
        .page = {.threshold = "99", .percentages = true, .automatic = true, .context = 8},
        .demangle = true,
    };
    const Status status = run_with(argc, argv, &settings);
    strvec_free(&settings.page.includes);
    strvec_free(&settings.page.sources);
    return status;
}

const Command annotate_command = {
    .name = "annotate",
    .summary = "print a profile's functions and source lines, as callgrind_annotate does",
    .help = "Usage: irgrind annotate [OPTIONS] [PROFILE [SOURCE...]]\n"
            "\n"
            "Prints the costliest functions of a callgrind or cachegrind file, then their source\n"
            "with each line's cost. PROFILE may be compressed, or - for standard input; without\n"
            "it, the first callgrind.out* in this folder is read. Each SOURCE is annotated too.\n"
            "The command is also installed as irgrind_annotate.\n"
            "\n"
            "Options:\n"
            "  --show=A,B          the events to print, in this order (default: all)\n"
            "  --sort=A,B          the events to sort by; A:90 gives one its own threshold\n"
            "  --threshold=N       list functions until they cover N percent (default: 99)\n"
            "  --show-percs=no     leave out percentages\n"
            "  --inclusive=yes     charge each function for its callees too\n"
            "  --tree=WHICH        list callers and callees: none, caller, calling or both\n"
            "  --blocks            also list the costliest basic blocks\n"
            "  --auto=no           annotate only the SOURCE files\n"
            "  --context=N         lines around each line that has a cost (default: 8)\n"
            "  -I, --include=DIR   also look for source files under DIR; repeatable\n"
            "  --demangle=no       leave mangled C++ and Rust names as they are\n"
            "  --version           show the version\n"
            "  -h, --help          show this help\n"
            "\n"
            "Examples:\n"
            "  irgrind annotate callgrind.out.4242\n"
            "  irgrind annotate --inclusive=yes --tree=caller --auto=no callgrind.out.4242\n"
            "  irgrind annotate --auto=no --include=../src profile.gz parser.c\n",
    .run = run,
};
