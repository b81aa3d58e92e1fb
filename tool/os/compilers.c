#include "os/compilers.h"

#include "base/file.h"
#include "base/text.h"
#include "os/audit.h"

#include <limits.h>
#include <unistd.h>

enum { STREAMS = 3, MAX_PROC_FILE = 64 << 20 };

struct RunningCompile {
    Compile compile;
    VEC(pid_t) pids; /* the driver's comes first */
    /* The standard streams that lead to or from the rest of the build; else zeroed. */
    struct stat streams[STREAMS];
    bool is_replayed;
};

bool is_program(const char *path, const char *name)
{
    const char *start = basename(path), *end = strrchr(start, '-');
    if (!end || !is_digit(end[1]))
        end = start + strlen(start);
    const char *const dash = memrchr(start, '-', (size_t)(end - start));
    start = dash ? dash + 1 : start;
    return is_word(start, (size_t)(end - start), name);
}

static bool is_compiler(const char *path)
{
    static const char *const names[] = {COMPILER_NAMES};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_program(path, names[i]))
            return true;
    return false;
}

/* What /proc says of a process. */

typedef struct {
    char text[64];
} ProcPath;

static ProcPath proc_path(pid_t pid, const char *name)
{
    ProcPath path;
    snprintf(path.text, sizeof path.text, "/proc/%d/%s", pid, name);
    return path;
}

/* For free(); empty if the process is gone. */
static char *read_proc(pid_t pid, const char *name, size_t *size)
{
    Error gone;
    *size = 0;
    char *const text = file_read(proc_path(pid, name).text, MAX_PROC_FILE, size, &gone);
    return text ? text : mem_strdup("");
}

static char *read_proc_link(pid_t pid, const char *name)
{
    char target[PATH_MAX + 1] = "";
    return mem_strdup(readlink(proc_path(pid, name).text, target, PATH_MAX) > 0 ? target : "");
}

static pid_t status_field(pid_t pid, const char *label)
{
    size_t size;
    char *const status = read_proc(pid, "status", &size);
    const char *const line = strstr(status, label);
    const pid_t value = line ? (pid_t)strtol(line + strlen(label), NULL, 10) : 0;
    free(status);
    return value;
}

static struct stat identity(const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    return status;
}

static bool is_same(struct stat one, struct stat other)
{
    return one.st_ino && one.st_ino == other.st_ino && one.st_dev == other.st_dev;
}

static struct stat stream_of(pid_t pid, int descriptor)
{
    return identity(proc_path(pid, (char[]){'f', 'd', '/', (char)('0' + descriptor), '\0'}).text);
}

/* In a sandbox of the build's own, a path may name another file than it does for us. */
static bool has_our_view(pid_t pid)
{
    return is_same(identity(proc_path(pid, "ns/mnt").text), identity("/proc/self/ns/mnt")) &&
           is_same(identity(proc_path(pid, "root").text), identity("/"));
}

/* The runs. */

static RunningCompile *run_of(const Compilers *compilers, pid_t pid)
{
    for (size_t i = 0; i < compilers->running.count; i++)
        VEC_EACH (member, &compilers->running.items[i]->pids)
            if (*member == pid)
                return compilers->running.items[i];
    return NULL;
}

static void add_to_key(Compile *compile, const char *text)
{
    compile->key = hash_mix(compile->key, hash_bytes(text, strlen(text) + 1));
    compile->is_unrepeatable |= has_time_macro(text);
}

static void make_key(Compile *compile, const CompileReuse *reuse, pid_t pid, const char *program)
{
    compile->key = hash_mix(reuse->machine, (uint64_t)status_field(pid, "\nUmask:"));
    size_t size;
    char *const folder = read_proc_link(pid, "cwd"), *const words =
                                                         read_proc(pid, "cmdline", &size);
    add_to_key(compile, program);
    add_to_key(compile, folder);
    for (const char *word = words; word < words + size; word += strlen(word) + 1)
        add_to_key(compile, word);
    compile->key = hash_mix(compile->key, size);
    char *const variables = read_proc(pid, "environ", &size);
    for (const char *variable = variables; variable < variables + size;
         variable += strlen(variable) + 1) {
        char *const name = mem_strndup(variable, strcspn(variable, "="));
        if (!reuse->is_irrelevant(name))
            add_to_key(compile, variable);
        free(name);
    }
    free(variables);
    free(words);
    free(folder);
}

/* Warnings that only reach our own log are not repeated, as in any incremental build. */
static void find_streams(RunningCompile *run, pid_t pid)
{
    for (int descriptor = 0; descriptor < STREAMS; descriptor++) {
        const struct stat stream = stream_of(pid, descriptor);
        const bool is_apart = is_same(stream, identity("/dev/null")) ||
                              (descriptor && is_same(stream, stream_of(getpid(), STDERR_FILENO)));
        if (!is_apart)
            run->streams[descriptor] = stream;
        run->compile.key = hash_mix(run->compile.key, is_apart);
    }
}

static void start_run(Compilers *compilers, pid_t pid, const char *program, StrVec *records)
{
    RunningCompile *const run = mem_alloc(1, sizeof *run);
    VEC_PUSH(&run->pids, pid);
    VEC_PUSH(&compilers->running, run);
    make_key(&run->compile, compilers->reuse, pid, program);
    find_streams(run, pid);
    run->is_replayed = compile_cache_replay(&compilers->cache, &run->compile);
    VEC_EACH (record, &run->compile.records.strings)
        strvec_add(records, "%s", *record);
    compile_use(&run->compile, &compilers->cache, program, USE_READ);
    compilers->reuse->counts->started++;
    compilers->reuse->counts->replayed += run->is_replayed;
}

void compilers_on_exec(Compilers *compilers, pid_t pid, StrVec *records)
{
    RunningCompile *const run = run_of(compilers, pid);
    char *const program = read_proc_link(pid, "exe");
    if (run) {
        /* No record names a script's interpreter. */
        compile_use(&run->compile, &compilers->cache, program, USE_READ);
        run->compile.is_unrepeatable |= !has_our_view(pid);
    } else if (is_compiler(program) && has_our_view(pid)) {
        start_run(compilers, pid, program, records);
    }
    free(program);
}

bool compilers_is_replayed(const Compilers *compilers, pid_t pid)
{
    const RunningCompile *const run = run_of(compilers, pid);
    return run && run->is_replayed;
}

bool compilers_is_driver(const Compilers *compilers, pid_t pid)
{
    const RunningCompile *const run = run_of(compilers, pid);
    return run && run->pids.items[0] == pid;
}

void compilers_on_start(Compilers *compilers, pid_t pid)
{
    if (!compilers->running.count || run_of(compilers, pid))
        return;
    const pid_t process = status_field(pid, "\nTgid:");
    RunningCompile *const run =
        run_of(compilers, process != pid ? process : status_field(pid, "\nPPid:"));
    if (run)
        VEC_PUSH(&run->pids, pid);
}

/* Of the files that no folder holds, these tell only of the machine, or nothing. */
static bool is_harmless(const char *path, Use use)
{
    return strcmp(path, "/dev/null") == 0 || strcmp(path, "/dev/urandom") == 0 || use == USE_LOOK ||
           (use & USE_READ && !starts_with(path, "/dev/") && !strstr(path, "/fd/"));
}

void compilers_on_record(Compilers *compilers, pid_t pid, const char *record)
{
    RunningCompile *const run = run_of(compilers, pid);
    if (!run)
        return;
    const Use use = audit_use_of(record);
    const char *const path = record + 1;
    intern_string(&run->compile.records, record);
    if (use && !is_virtual_file(path))
        compile_use(&run->compile, &compilers->cache, path, use);
    else
        run->compile.is_unrepeatable |= !use || !is_harmless(path, use);
}

void compilers_on_stream(Compilers *compilers, pid_t pid, int descriptor)
{
    RunningCompile *const run = run_of(compilers, pid);
    for (int i = 0; run && i < STREAMS; i++)
        run->compile.is_unrepeatable |= is_same(run->streams[i], stream_of(pid, descriptor));
}

void compilers_on_success(Compilers *compilers, pid_t pid)
{
    const RunningCompile *const run = run_of(compilers, pid);
    if (compilers_is_driver(compilers, pid) && run->pids.count == 1 && !run->is_replayed)
        compile_cache_put(&compilers->cache, &run->compile);
}

void compilers_on_end(Compilers *compilers, pid_t pid)
{
    for (size_t i = 0; i < compilers->running.count; i++) {
        RunningCompile *const run = compilers->running.items[i];
        for (size_t member = 1; member < run->pids.count; member++)
            if (run->pids.items[member] == pid)
                run->pids.items[member] = run->pids.items[--run->pids.count];
        if (run->pids.items[0] == pid) {
            compilers->running.items[i] = compilers->running.items[--compilers->running.count];
            compile_free(&run->compile);
            free(run->pids.items);
            free(run);
            return;
        }
    }
}
