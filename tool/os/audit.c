#include "os/audit.h"

#include "base/file.h"

#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "protocol/audit.h"

typedef struct {
    char *exec; /* the program of an exec that is not over, or NULL */
    bool was_signalled;
} Child;

typedef struct {
    Audit audit;
    const View *view;
    Interner pids;
    VEC(Child) children; /* for each of `pids` */
    bool group_was_signalled;
    bool ended;
} Reader;

/* Takes `text`, unless there is an earlier one. */
static void keep_first(char **field, char *text)
{
    if (*field)
        free(text);
    else
        *field = text;
}

static Use use_of(AuditKind kind)
{
    switch (kind) {
    case AUDIT_LOOK:
        return USE_LOOK;
    case AUDIT_READ:
        return USE_READ | USE_READ_FIRST;
    case AUDIT_RUN:
        return USE_READ | USE_RUN;
    case AUDIT_LISTING:
        return USE_LIST;
    case AUDIT_UPDATE:
        return USE_READ | USE_READ_FIRST | USE_WRITE;
    case AUDIT_WRITE:
        return USE_WRITE;
    case AUDIT_APPEND:
        return USE_APPEND;
    case AUDIT_REMOVE:
        return USE_REMOVE;
    default:
        return 0;
    }
}

Use audit_use_of(const char *record)
{
    return use_of((AuditKind)*record);
}

/* A program may well be ended by SIGPIPE or SIGTERM on purpose. */
static void read_signal(Reader *reader, int signal, const char *program)
{
    if (!signal)
        keep_first(&reader->audit.crashed,
                   mem_printf("ran %s, which was killed by a signal", program));
    if (signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
        signal == SIGABRT)
        keep_first(&reader->audit.crashed, mem_printf("ran %s, which was killed by signal %d (%s)",
                                                      program, signal, strsignal(signal)));
}

static void read_denial(Reader *reader, const char *program)
{
    char *const path = view_real_path(reader->view, program);
    if (file_is_regular(path) && access(path, X_OK) == 0)
        keep_first(
            &reader->audit.uncounted,
            mem_printf("could not start %s, as Valgrind runs no privileged program", program));
    free(path);
}

static void read_event(Reader *reader, AuditKind kind, char *text)
{
    const char *const number = strsep(&text, " "), *const program = text ? text : "";
    if (kind == AUDIT_FATAL_SIGNAL) {
        read_signal(reader, (int)strtol(number, NULL, 10), program);
        return;
    }
    if (kind == AUDIT_FAILURE) {
        char *const failure = mem_printf("%s exited with status %s", basename(program), number);
        strvec_add_once(&reader->audit.failures, failure);
        free(failure);
        return;
    }
    const uint32_t id = intern_number(&reader->pids, number);
    if (id == reader->children.count)
        VEC_PUSH(&reader->children, (Child){0});
    Child *const child = &reader->children.items[id];
    if (kind == AUDIT_KILL) {
        child->was_signalled = true;
        reader->group_was_signalled |= *number == '-' || *number == '0';
        return;
    }
    free(child->exec);
    child->exec = kind == AUDIT_EXEC ? mem_strdup(program) : NULL;
    if (kind == AUDIT_EXEC_DENIED)
        read_denial(reader, program);
}

static void read_record(Reader *reader, AuditKind kind, char *text)
{
    reader->audit.untraced |= kind == AUDIT_UNTRACED;
    if (use_of(kind))
        file_uses_follow(&reader->audit.files, reader->view, text, use_of(kind));
    else if (kind == AUDIT_UNSEEN || kind == AUDIT_UNTRACED)
        keep_first(&reader->audit.unseen, mem_strdup(text));
    else if (kind == AUDIT_PTRACE)
        reader->audit.hindered = true;
    else if (kind == AUDIT_CLOCK)
        reader->audit.watched_clock = true;
    else if (kind == AUDIT_CLOCK_IN_REGION)
        reader->audit.watched_clock_in_region = true;
    else if (kind == AUDIT_END)
        reader->ended = true;
    else
        read_event(reader, kind, text);
}

static bool ran_privileged_program(const FileUses *files)
{
    struct stat status;
    VEC_EACH (file, &files->list)
        if (file->use & USE_RUN && stat(file->path, &status) == 0 &&
            status.st_mode & (S_ISUID | S_ISGID))
            return true;
    return false;
}

Audit audit_read(const char *path, const View *view, bool traced)
{
    Reader reader = {.view = view};
    FILE *const log = fopen(path, "re");
    char *record = NULL;
    for (size_t capacity = 0; log && getdelim(&record, &capacity, '\0', log) > 1;)
        read_record(&reader, (AuditKind)*record, record + 1);
    if (!log || (traced && !reader.ended))
        keep_first(&reader.audit.unseen,
                   mem_strdup("left no whole list of the files that it used"));
    for (size_t id = 0; id < reader.children.count; id++) {
        const Child child = reader.children.items[id];
        if (child.exec && (child.was_signalled || reader.group_was_signalled))
            strvec_add(&reader.audit.unstarted, "%s", reader.pids.strings.items[id]);
        else if (child.exec)
            keep_first(&reader.audit.uncounted,
                       mem_printf("started %s, which could not be counted", child.exec));
        free(child.exec);
    }
    reader.audit.hindered |= traced && ran_privileged_program(&reader.audit.files);
    if (log)
        fclose(log);
    free(record);
    free(reader.children.items);
    interner_free(&reader.pids);
    return reader.audit;
}

void audit_free(Audit *audit)
{
    file_uses_free(&audit->files);
    free(audit->crashed);
    free(audit->uncounted);
    free(audit->unseen);
    strvec_free(&audit->failures);
    strvec_free(&audit->unstarted);
    *audit = (Audit){0};
}
