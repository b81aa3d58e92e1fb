#include "bench/harness/node.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "bench/environment.h"
#include "bench/find_program.h"
#include "bench/harness/hooks.h"

#include <stdlib.h>
#include <string.h>

static void replace_words(StrVec *command, size_t count, const char *program)
{
    StrVec words = {0};
    strvec_add(&words, "%s", program);
    strvec_add_list(&words, (const char *const *)command->items + count);
    strvec_free(command);
    *command = words;
}

/* How many words only say that the next one is a program of the project's packages. */
static size_t count_launcher_words(const StrVec *command)
{
    const char *const first = basename(command->items[0]);
    if (strcmp(first, "npx") == 0)
        return 1;
    if (command->count < 2 || (strcmp(first, "pnpm") != 0 && strcmp(first, "yarn") != 0))
        return 0;
    return strcmp(command->items[1], "exec") == 0;
}

/* The path from `cwd` to that program, for free(); or NULL. */
static char *find_package_program(const char *cwd, const char *name)
{
    char *const relative = mem_printf("./node_modules/.bin/%s", name);
    if (file_is_in(cwd, relative))
        return relative;
    free(relative);
    char *const parent = path_parent(cwd);
    char *const above = strcmp(parent, cwd) != 0 ? find_package_program(parent, name) : NULL;
    char *const path = above ? mem_printf("../%s", above) : NULL;
    free(above);
    free(parent);
    return path;
}

/* A launcher takes longer to start under Valgrind than most suites take to run. */
static void skip_launcher(StrVec *command, const char *cwd)
{
    const size_t words = count_launcher_words(command);
    char *const path = words < command->count && !strchr(command->items[words], '/')
                           ? find_package_program(cwd, command->items[words])
                           : NULL;
    if (path)
        replace_words(command, words + 1, path);
    free(path);
}

/* The absolute path of the node that the benchmark would start, for free(); or NULL. */
static char *find_node(const Session *session, const Benchmark *benchmark, const char *cwd)
{
    const char *const first = benchmark->command.items[0];
    StrVec environment =
        environment_build(session_environment(session), &benchmark->environment, 0);
    Benchmark bare = {0};
    strvec_add(&bare.command, "%s", strcmp(basename(first), "node") == 0 ? first : "node");
    char *const path = find_program(&(ProgramSearch){&bare, (const char *const *)environment.items,
                                                     cwd, session->root, .pins_argv = false});
    strvec_free(&bare.command);
    strvec_free(&environment);
    if (*path == '/')
        return path;
    free(path);
    return NULL;
}

/* For flags.cjs. node would drop the slashes that give the folder's name its fixed length. */
static void name_private_folder(const HarnessContext *context, Benchmark *benchmark)
{
    char *const path = mem_strdup(context->seen_folder);
    for (char *end = path + strlen(path); end[-1] == '/' && end[-2] == '/'; end--)
        end[-1] = '_';
    strvec_add(&benchmark->environment, "IRGRIND_NODE_FOLDER=%s", path);
    free(path);
}

static void redirect(const HarnessContext *context, Benchmark *benchmark, const char *node,
                     const char *cwd)
{
    const Session *const session = context->session;
    if (strcmp(basename(benchmark->command.items[0]), "node") == 0) {
        replace_words(&benchmark->command, 1, "node");
    } else { /* once PATH is set, the caller's is no longer searched */
        skip_launcher(&benchmark->command, cwd);
        char *const program = find_program(&(ProgramSearch){benchmark, session_environment(session),
                                                            cwd, session->root, .pins_argv = true});
        replace_words(&benchmark->command, 1, program);
        free(program);
    }
    const View view = session_view(session, benchmark);
    char *const seen = view_seen_path(&view, node), *const folder =
                                                        hooks_path(context, benchmark, "node");
    strvec_add(&benchmark->environment, "IRGRIND_NODE=%s", seen);
    name_private_folder(context, benchmark);
    hooks_prepend(context, benchmark, "PATH", folder, ':');
    node_require(context, benchmark, "flags.cjs");
    free(folder);
    free(seen);
}

bool node_take_over(const HarnessContext *context, Benchmark *benchmark, Error *error)
{
    char *const written = suite_cwd(context->session->suite, benchmark);
    char *const cwd = realpath(written, NULL);
    char *const node = cwd ? find_node(context->session, benchmark, cwd) : NULL;
    const bool found = node != NULL;
    if (found)
        redirect(context, benchmark, node, cwd);
    else if (cwd)
        error_set(error, "needs node, which is not on PATH");
    else
        error_errno(error, "cannot enter its cwd %s", written);
    free(node);
    free(cwd);
    free(written);
    return found;
}

void node_require(const HarnessContext *context, Benchmark *benchmark, const char *name)
{
    char *const folder = hooks_path(context, benchmark, "node");
    Text text;
    FILE *const out = text_open(&text);
    fputs("--require \"", out);
    for (const char *at = folder; *at; at++)
        fprintf(out, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    fprintf(out, "/%s\"", name);
    char *const option = text_close(&text);
    hooks_prepend(context, benchmark, "NODE_OPTIONS", option, ' ');
    free(option);
    free(folder);
}

void node_name_functions(Benchmark *run)
{
    /* V8 keeps a log beside the map; "+" is a temporary file. */
    strvec_add(&run->environment,
               "IRGRIND_NODE_FLAGS=--perf-basic-prof "
               "--interpreted-frames-native-stack --no-logfile-per-isolate --logfile=+");
}
