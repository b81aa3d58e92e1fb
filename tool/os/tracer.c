/* A seccomp filter stops the command at the few system calls that name a file or a server, and
 * ptrace shows us their arguments. Unlike a preloaded library, this sees static programs and Go. */
#include "os/tracer.h"

#include "base/intern.h"
#include "base/text.h"
#include "os/forked.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include "protocol/audit.h"

#ifdef __x86_64__
#define NATIVE_ARCH AUDIT_ARCH_X86_64
#else
#define NATIVE_ARCH AUDIT_ARCH_AARCH64
#endif

#define NOT_ALLOWED "could not be traced, as this machine does not allow that"

#define TRACE_OPTIONS                                                                         \
    (PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | \
     PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL)

/* The calls by which a compiler takes in or gives out what no file's name shows. */
static const unsigned stream_calls[] = {__NR_read, __NR_readv, __NR_write, __NR_writev};

typedef struct {
    FILE *log;
    Interner written; /* the records so far */
    pid_t stopped;    /* the process that is being looked at */
    Compilers compilers;
} Tracer;

typedef VEC(struct sock_filter) Filter;

static void filter_call(Filter *filter, unsigned number, uint32_t action)
{
    VEC_PUSH(filter, (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1));
    VEC_PUSH(filter, (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, action));
}

static void filter_standard_streams(Filter *filter, unsigned number)
{
    const struct sock_filter check[] = {
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[0])),
        BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, STDERR_FILENO, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    for (size_t i = 0; i < COUNT_OF(check); i++)
        VEC_PUSH(filter, check[i]);
}

static bool install_filter(bool with_streams)
{
    static const struct sock_filter start[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, NATIVE_ARCH, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
    };
    /* LeakSanitizer starts a thread that escapes us, and whose filtered calls then fail. */
    static const struct sock_filter end[] = {
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, __NR_clone, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[0])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, CLONE_UNTRACED, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    Filter filter = {0};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        VEC_PUSH(&filter, start[i]);
    for (size_t i = 0; with_streams && i < COUNT_OF(stream_calls); i++)
        filter_standard_streams(&filter, stream_calls[i]);
    for (size_t i = 0; i < AUDITED_CALLS; i++)
        filter_call(&filter, audited_calls[i].number, SECCOMP_RET_TRACE);
    filter_call(&filter, __NR_openat2, SECCOMP_RET_TRACE);
    filter_call(&filter, __NR_connect, SECCOMP_RET_TRACE);
    filter_call(&filter, __NR_ptrace, SECCOMP_RET_TRACE);
    /* It would open files unseen. Programs do without it, as containers refuse it too. */
    filter_call(&filter, __NR_io_uring_setup, SECCOMP_RET_ERRNO | ENOSYS);
    for (size_t i = 0; i < COUNT_OF(end); i++)
        VEC_PUSH(&filter, end[i]);

    const struct sock_fprog program = {(unsigned short)filter.count, filter.items};
    const unsigned long flags = SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    const bool installed =
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) == 0 ||
        (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && /* an ordinary user must promise this */
         syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) == 0);
    free(filter.items);
    return installed;
}

static void write_record(Tracer *tracer, const char *line)
{
    const size_t known = tracer->written.strings.count;
    if (intern_number(&tracer->written, line) == known)
        fwrite(line, 1, strlen(line) + 1, tracer->log);
}

static void record(Tracer *tracer, AuditKind kind, const char *text)
{
    char *const line = mem_printf("%c%s", kind, text);
    write_record(tracer, line);
    compilers_on_record(&tracer->compilers, tracer->stopped, line);
    free(line);
}

/* Reads as much as is mapped; the rest of `buffer` stays as it was. */
static void peek(Tracer *tracer, pid_t pid, uint64_t address, void *buffer, size_t size)
{
    const struct iovec ours = {buffer, size};
    const struct iovec theirs = {(void *)(uintptr_t)address,
                                 size}; // NOLINT(performance-no-int-to-ptr)
    if (process_vm_readv(pid, &ours, 1, &theirs, 1, 0) < 0 && errno != EFAULT && errno != ESRCH)
        record(tracer, AUDIT_UNTRACED, "ran a program that cannot be traced");
}

static void record_file(Tracer *tracer, pid_t pid, AuditKind kind, int folder, const char *name)
{
    char link[64], start[PATH_MAX] = "";
    if (folder == AUDIT_AT_CWD)
        snprintf(link, sizeof link, "/proc/%d/cwd", pid);
    else
        snprintf(link, sizeof link, "/proc/%d/fd/%d", pid, folder);
    if (*name != '/' && (readlink(link, start, sizeof start - 1) < 0 || *start != '/'))
        return;
    char *const path = mem_printf("%s%s%s", start, *start && *name ? "/" : "", name);
    record(tracer, kind, path);
    free(path);
}

static void on_file_call(Tracer *tracer, pid_t pid, const AuditedCall *call, const uint64_t *args)
{
    char name[PATH_MAX + 1] = "";
    if (call->path >= 0)
        peek(tracer, pid, args[call->path], name, PATH_MAX);
    if (*name || call->kind != AUDIT_LOOK) /* else it is an fstat */
        record_file(tracer, pid,
                    call->flags < 0 ? call->kind : audit_kind_of_open(args[call->flags]),
                    call->folder < 0 ? AUDIT_AT_CWD : (int)args[call->folder], name);
}

/* A server, such as a package index or a build daemon, may answer otherwise next time. The system's
 * own, for names and logs, are no part of a build. */
static void on_connect(Tracer *tracer, pid_t pid, uint64_t pointer)
{
    struct {
        struct sockaddr_un local;
        char terminator;
    } address = {0};
    peek(tracer, pid, pointer, &address.local, sizeof address.local);
    const char *const path = address.local.sun_path;
    if (address.local.sun_family == AF_INET || address.local.sun_family == AF_INET6)
        record(tracer, AUDIT_UNSEEN, "used the network");
    else if (address.local.sun_family == AF_UNIX && !strstr(path, "/run/nscd/") &&
             !starts_with(path, "/run/systemd/") && strcmp(path, "/dev/log") != 0)
        record(tracer, AUDIT_UNSEEN, "asked a server on this machine");
}

/* Turns the call that it is about to make into exit_group(0). */
static void make_exit(pid_t pid)
{
    struct user_regs_struct registers;
    struct iovec all = {&registers, sizeof registers};
    if (ptrace(PTRACE_GETREGSET, pid, (long)NT_PRSTATUS, &all) != 0)
        return;
#ifdef __x86_64__
    registers.orig_rax = __NR_exit_group;
    registers.rdi = 0;
#else
    int number = __NR_exit_group;
    ptrace(PTRACE_SETREGSET, pid, (long)NT_ARM_SYSTEM_CALL,
           &(struct iovec){&number, sizeof number});
    registers.regs[0] = 0;
#endif
    ptrace(PTRACE_SETREGSET, pid, (long)NT_PRSTATUS, &all);
}

static void on_call(Tracer *tracer, pid_t pid)
{
    struct __ptrace_syscall_info info = {0};
    if (ptrace(PTRACE_GET_SYSCALL_INFO, pid, sizeof info, &info) < 0) {
        if (errno != ESRCH)
            record(tracer, AUDIT_UNTRACED, "could not be traced, which takes Linux 5.3");
        return;
    }
    uint64_t *const args = info.seccomp.args;
    if (info.arch != NATIVE_ARCH) {
        record(tracer, AUDIT_UNTRACED, "ran a 32-bit program");
    } else if (compilers_is_replayed(&tracer->compilers, pid)) {
        make_exit(pid);
    } else if (info.seccomp.nr == __NR_connect) {
        on_connect(tracer, pid, args[1]);
    } else if (info.seccomp.nr == __NR_ptrace || info.seccomp.nr == __NR_clone) {
        record(tracer, AUDIT_PTRACE, "");
    } else if (info.seccomp.nr == __NR_openat2) {
        peek(tracer, pid, args[2], &args[2],
             sizeof args[2]); /* its structure starts with the flags */
        on_file_call(tracer, pid, audited_call(__NR_openat), args);
    } else if (audited_call(info.seccomp.nr)) {
        on_file_call(tracer, pid, audited_call(info.seccomp.nr), args);
    } else { /* one of stream_calls */
        compilers_on_stream(&tracer->compilers, pid, (int)args[0]);
    }
}

static void on_exec(Tracer *tracer, pid_t pid)
{
    StrVec replayed = {0};
    compilers_on_exec(&tracer->compilers, pid, &replayed);
    VEC_EACH (line, &replayed)
        write_record(tracer, *line);
    strvec_free(&replayed);
    if (compilers_is_driver(&tracer->compilers, pid))
        ptrace(PTRACE_SETOPTIONS, pid, 0L, (long)(TRACE_OPTIONS | PTRACE_O_TRACEEXIT));
}

static void on_event(Tracer *tracer, pid_t pid, int event)
{
    unsigned long status = 1;
    tracer->stopped = pid;
    if (event == PTRACE_EVENT_SECCOMP)
        on_call(tracer, pid);
    else if (event == PTRACE_EVENT_EXEC && tracer->compilers.reuse)
        on_exec(tracer, pid);
    else if (event == PTRACE_EVENT_STOP)
        compilers_on_start(&tracer->compilers, pid);
    else if (event == PTRACE_EVENT_EXIT && ptrace(PTRACE_GETEVENTMSG, pid, 0L, &status) == 0 &&
             !status)
        compilers_on_success(&tracer->compilers, pid);
}

/* Returns the command's wait status. */
static int trace(Tracer *tracer, pid_t command)
{
    int status = 0;
    for (pid_t pid; (pid = waitpid(-1, &status, __WALL)) > 0;) {
        if (!WIFSTOPPED(status)) {
            if (pid == command)
                break;
            compilers_on_end(&tracer->compilers, pid);
            continue;
        }
        const int event = status >> 16, signal = WSTOPSIG(status);
        on_event(tracer, pid, event);
        const bool is_job_control = event == PTRACE_EVENT_STOP && signal != SIGTRAP;
        ptrace(is_job_control ? PTRACE_LISTEN : PTRACE_CONT, pid, 0L, (long)(event ? 0 : signal));
    }
    return status;
}

/* The child says over `channel` whether it has its filter, once it is told that it is traced. */
static _Noreturn void run_tracer(pid_t command, int log, int channel, const CompileReuse *reuse)
{
    forked_block_signals(); /* a script may signal its whole group */
    bool works = ptrace(PTRACE_SEIZE, command, 0L, (long)TRACE_OPTIONS) == 0;
    works = write(channel, &works, 1) == 1 && read(channel, &works, 1) == 1 && works;
    forked_keep_only(log);
    Tracer tracer = {.log = fdopen(KEPT_DESCRIPTOR, "w"),
                     .compilers = {.reuse = reuse, .cache.folder = reuse ? reuse->folder : NULL}};
    if (!tracer.log)
        mem_exhausted();
    if (!works)
        record(&tracer, AUDIT_UNTRACED, NOT_ALLOWED);
    const int status = trace(&tracer, command);
    if (!ferror(tracer.log))
        record(&tracer, AUDIT_END, "");
    fclose(tracer.log);
    forked_end_as(status);
}

bool tracer_start(const char *log, const CompileReuse *reuse, Error *error)
{
    const int file = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0)
        return error_errno(error, "cannot write %s", log);
    int ends[2];
    const pid_t child = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (child < 0)
        return error_errno(error, "cannot trace it");
    close(ends[child ? 1 : 0]);
    if (child)
        run_tracer(child, file, ends[0], reuse);
    bool works = false;
    works = read(ends[1], &works, 1) == 1 && works && install_filter(reuse != NULL);
    return write(ends[1], &works, 1) == 1 || error_errno(error, "cannot trace it");
}
