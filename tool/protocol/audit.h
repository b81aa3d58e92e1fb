/* The audit log: what a command's processes did that no count shows. The plugin writes it for a
 * counted command, and os/tracer.c for any other. A record is an AuditKind, a text and a NUL.
 * Include the __NR_ constants first. Needs no libc. */
#ifndef IRGRIND_PROTOCOL_AUDIT_H
#define IRGRIND_PROTOCOL_AUDIT_H

typedef enum {
    /* The text is an absolute path, which need not exist. */
    AUDIT_LOOK = 'l', /* at its type or size */
    AUDIT_READ = 'r',
    AUDIT_RUN = 'x',
    AUDIT_LISTING = 'd',
    AUDIT_UPDATE = 'u', /* opened to be read and written */
    AUDIT_WRITE = 'w',
    AUDIT_APPEND = 'a',
    AUDIT_REMOVE = 'm',

    /* From the plugin. The text is a process id, a space and a program. */
    AUDIT_EXEC = 'E',        /* of that program is about to be tried */
    AUDIT_EXEC_OVER = 'O',   /* it failed, or the new program is being counted */
    AUDIT_EXEC_DENIED = 'D', /* it failed with EACCES, which may be Valgrind's doing */
    AUDIT_KILL = 'K', /* that program sent a signal to that process, or to a group if the id is not
                         positive */
    AUDIT_FAILURE = 'F',      /* has an exit status other than 0 in place of the process id */
    AUDIT_FATAL_SIGNAL = 'S', /* has the signal in place of the process id; 0 if that is unknown */
    AUDIT_CLOCK = 'C',        /* has no text: the clock may have decided how much was done */
    AUDIT_CLOCK_IN_REGION = 'I', /* likewise, by what threads did while they were collecting */

    /* From the tracer. */
    AUDIT_UNSEEN = 'U',   /* the text says what the command did that the log cannot show */
    AUDIT_UNTRACED = 'T', /* likewise, where that includes the files that it wrote */
    AUDIT_PTRACE = 'P',   /* it tried to trace a process, which fails while we do */
    AUDIT_END = '.',
} AuditKind;

enum { AUDIT_NO_ARGUMENT = -1, AUDIT_AT_CWD = -100 };

/* A system call that names a file, and which of its arguments do. */
typedef struct {
    unsigned number;
    int folder, path, flags; /* `flags` are those of open(), and decide the kind */
    AuditKind kind;
} AuditedCall;

static const AuditedCall audited_calls[] = {
    {__NR_openat, 0, 1, 2, AUDIT_READ},
    {__NR_newfstatat, 0, 1, AUDIT_NO_ARGUMENT, AUDIT_LOOK},
    {__NR_statx, 0, 1, AUDIT_NO_ARGUMENT, AUDIT_LOOK},
    {__NR_faccessat, 0, 1, AUDIT_NO_ARGUMENT, AUDIT_LOOK},
    {__NR_faccessat2, 0, 1, AUDIT_NO_ARGUMENT, AUDIT_LOOK},
    {__NR_readlinkat, 0, 1, AUDIT_NO_ARGUMENT, AUDIT_LOOK},
    {__NR_chdir, AUDIT_NO_ARGUMENT, 0, AUDIT_NO_ARGUMENT, AUDIT_LOOK},
    {__NR_getdents64, 0, AUDIT_NO_ARGUMENT, AUDIT_NO_ARGUMENT, AUDIT_LISTING},
    {__NR_execve, AUDIT_NO_ARGUMENT, 0, AUDIT_NO_ARGUMENT, AUDIT_RUN},
    {__NR_execveat, 0, 1, AUDIT_NO_ARGUMENT, AUDIT_RUN},
    {__NR_renameat, 2, 3, AUDIT_NO_ARGUMENT, AUDIT_WRITE},
    {__NR_renameat2, 2, 3, AUDIT_NO_ARGUMENT, AUDIT_WRITE},
    {__NR_linkat, 2, 3, AUDIT_NO_ARGUMENT, AUDIT_WRITE},
    {__NR_unlinkat, 0, 1, AUDIT_NO_ARGUMENT, AUDIT_REMOVE},
#ifdef __NR_open
    {__NR_unlink, AUDIT_NO_ARGUMENT, 0, AUDIT_NO_ARGUMENT, AUDIT_REMOVE},
    {__NR_open, AUDIT_NO_ARGUMENT, 0, 1, AUDIT_READ},
    {__NR_creat, AUDIT_NO_ARGUMENT, 0, AUDIT_NO_ARGUMENT, AUDIT_WRITE},
    {__NR_stat, AUDIT_NO_ARGUMENT, 0, AUDIT_NO_ARGUMENT, AUDIT_LOOK},
    {__NR_lstat, AUDIT_NO_ARGUMENT, 0, AUDIT_NO_ARGUMENT, AUDIT_LOOK},
    {__NR_access, AUDIT_NO_ARGUMENT, 0, AUDIT_NO_ARGUMENT, AUDIT_LOOK},
    {__NR_readlink, AUDIT_NO_ARGUMENT, 0, AUDIT_NO_ARGUMENT, AUDIT_LOOK},
    {__NR_getdents, 0, AUDIT_NO_ARGUMENT, AUDIT_NO_ARGUMENT, AUDIT_LISTING},
    {__NR_rename, AUDIT_NO_ARGUMENT, 1, AUDIT_NO_ARGUMENT, AUDIT_WRITE},
    {__NR_link, AUDIT_NO_ARGUMENT, 1, AUDIT_NO_ARGUMENT, AUDIT_WRITE},
#endif
};

enum { AUDITED_CALLS = sizeof audited_calls / sizeof audited_calls[0] };

/* The row for a system call, or a null pointer. */
static inline const AuditedCall *audited_call(unsigned long long number)
{
    for (unsigned i = 0; i < AUDITED_CALLS; i++)
        if (audited_calls[i].number == number)
            return &audited_calls[i];
    return 0;
}

/* What open() does with these flags, which are the same on x86-64 and arm64. */
static inline AuditKind audit_kind_of_open(unsigned long long flags)
{
    enum {
        WRITE_ONLY = 01,
        READ_WRITE = 02,
        AFRESH = 0200 | 01000,
        APPEND = 02000,
        PATH = 010000000
    };
    if (flags & PATH)
        return AUDIT_LOOK;
    if (!(flags & (WRITE_ONLY | READ_WRITE)))
        return AUDIT_READ;
    if (flags & APPEND)
        return AUDIT_APPEND;
    return flags & (WRITE_ONLY | AFRESH) ? AUDIT_WRITE : AUDIT_UPDATE;
}

#endif
