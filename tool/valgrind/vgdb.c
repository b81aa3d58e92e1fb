#include "valgrind/vgdb.h"

#include "base/file.h"
#include "base/text.h"
#include "os/process.h"
#include "valgrind/cmdline.h"

#include "config.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_COMMAND_LINE = 16 << 20 };

#define VGDB VALGRIND_BINDIR "/vgdb"

static void add_vgdb(StrVec *argv, const char *prefix)
{
    strvec_add(argv, VGDB);
    if (prefix)
        strvec_add(argv, "--vgdb-prefix=%s", prefix);
}

/* Releases `argv`. */
static char *capture(StrVec *argv, Error *error)
{
    char *const text = process_capture(&(Launch){.argv = (const char *const *)argv->items}, error);
    strvec_free(argv);
    return text;
}

/* vgdb ends every listing with the status 1. */
static char *list_servers(const char *prefix, Error *error)
{
    StrVec argv = {0};
    STRVEC_ADD_ALL(&argv, "/bin/sh", "-c", "\"$0\" \"$@\" -l || test $? = 1");
    add_vgdb(&argv, prefix);
    return capture(&argv, error);
}

/* Empty for a process that has ended, a zombie included. */
static StrVec command_line(pid_t pid)
{
    char *const path = mem_printf("/proc/%d/cmdline", pid);
    Error ignored;
    size_t size = 0;
    char *const bytes = file_read(path, MAX_COMMAND_LINE, &size, &ignored);
    free(path);
    StrVec line = {0};
    if (!bytes)
        return line;
    for (size_t at = 0; at < size; at += strlen(bytes + at) + 1)
        strvec_add(&line, "%s", bytes + at);
    free(bytes);
    return line;
}

static void add_if_counting(ActiveRuns *runs, pid_t pid)
{
    VEC_EACH (known, runs)
        if (known->pid == pid)
            return;
    StrVec line = command_line(pid);
    const char *const tool = line.count ? cmdline_tool(line.items) : "";
    ActiveRun run = {.pid = pid};
    if (strcmp(tool, "irgrind") == 0 || strcmp(tool, "callgrind") == 0)
        for (size_t i = cmdline_program(line.items); i < line.count; i++)
            strvec_add(&run.command, "%s", line.items[i]);
    if (run.command.count)
        VEC_PUSH(runs, run);
    strvec_free(&line);
}

static int by_pid(const void *left, const void *right)
{
    return ((const ActiveRun *)left)->pid - ((const ActiveRun *)right)->pid;
}

bool vgdb_find_runs(ActiveRuns *runs, const char *prefix, Error *error)
{
    char *const listing = list_servers(prefix, error);
    if (!listing)
        return error_prefix(error, "cannot list the active runs");

    static const char mark[] = "use --pid=";
    for (char *rest = listing, *line; (line = strsep(&rest, "\n"));)
        if (starts_with(line, mark))
            add_if_counting(runs, (pid_t)strtol(line + strlen(mark), NULL, 10));
    free(listing);
    VEC_SORT(runs, by_pid);
    return true;
}

void vgdb_free_runs(ActiveRuns *runs)
{
    VEC_EACH (run, runs)
        strvec_free(&run->command);
    free(runs->items);
    *runs = (ActiveRuns){0};
}

bool vgdb_run_has_ended(const ActiveRun *run)
{
    StrVec line = command_line(run->pid);
    const bool ended = line.count == 0;
    strvec_free(&line);
    return ended;
}

char *vgdb_send(const ActiveRun *run, const char *prefix, const char *command, Error *error)
{
    StrVec argv = {0};
    add_vgdb(&argv, prefix);
    strvec_add(&argv, "--pid=%d", run->pid);
    strvec_add(&argv, "%s", command);
    return capture(&argv, error);
}
