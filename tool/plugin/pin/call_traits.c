#include "pin/call_traits.h"

#include "config.h"
#include "pin/clock.h"

/* A call that is in no list marks the count as unpinned. Names serve for every architecture. Each
 * is followed by a space. */
static const struct {
    UInt traits;
    const HChar *names;
} lists[] = {
    /* The process's own memory, threads, signals and settings. */
    {0,
     "brk mmap munmap mremap mprotect madvise mlock mlock2 munlock mlockall munlockall mbind "
     "get_mempolicy set_mempolicy pkey_alloc pkey_free pkey_mprotect membarrier arch_prctl prctl "
     "personality set_tid_address set_robust_list get_robust_list exit exit_group rt_sigaction "
     "rt_sigprocmask rt_sigreturn sigaltstack signalfd signalfd4 restart_syscall getrlimit "
     "setrlimit prlimit64 getpriority setpriority ioprio_get ioprio_set sched_getparam "
     "sched_setparam sched_getscheduler sched_setscheduler sched_getattr sched_setattr "
     "sched_get_priority_min sched_get_priority_max umask getcwd chdir fchdir uname capget "
     "capset getpid gettid getppid getpgid getpgrp getsid setpgid setsid getuid geteuid "
     "getresuid getgid getegid getresgid getgroups setuid setreuid setresuid setfsuid setgid "
     "setregid setresgid setfsgid setgroups "},
    /* Descriptors, and what is in files. */
    {0, "close close_range dup dup2 dup3 pipe pipe2 socket socketpair shutdown getsockopt "
        "setsockopt getsockname getpeername eventfd eventfd2 memfd_create epoll_create "
        "epoll_create1 epoll_ctl lseek fstat fstatfs fgetxattr flistxattr fadvise64 readahead "
        "getdents getdents64 "},
    /* Pinned, or marked where they vary. */
    {0, "getrandom clock_gettime clock_getres gettimeofday time times getrusage sysinfo "
        "clock_settime settimeofday nanosleep clock_nanosleep alarm getitimer setitimer "
        "timer_create timer_delete timer_gettime timer_settime timerfd_create timerfd_gettime "
        "timerfd_settime getcpu sched_getaffinity sched_setaffinity sched_yield futex clone fork "
        "vfork execve execveat wait4 waitid kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo "
        "pause rt_sigsuspend rt_sigtimedwait rt_sigpending poll ppoll select pselect6 epoll_wait "
        "epoll_pwait epoll_pwait2 connect ioctl fcntl flock read readv pread64 preadv preadv2 "
        "recvfrom recvmsg recvmmsg write writev pwrite64 pwritev pwritev2 sendto sendmsg sendmmsg "
        "sendfile splice tee copy_file_range "},
    {CALL_PATH_FIRST,
     "open access stat lstat statfs readlink getxattr lgetxattr listxattr llistxattr "},
    {CALL_PATH_SECOND, "openat openat2 faccessat faccessat2 newfstatat statx readlinkat "},
    {CALL_CHANGES_FILES,
     "creat mkdir mkdirat rmdir mknod mknodat link linkat symlink symlinkat unlink unlinkat "
     "rename renameat renameat2 truncate ftruncate fallocate chmod fchmod fchmodat fchmodat2 "
     "chown fchown lchown fchownat utime utimes futimesat utimensat setxattr lsetxattr fsetxattr "
     "removexattr lremovexattr fremovexattr "},
    {CALL_WAITS_FOR_DISK, "fsync fdatasync sync syncfs sync_file_range msync "},
    {CALL_MAY_BE_MISSING, "clone3 rseq "},
};

static const struct {
    UInt number;
    const HChar *name;
} names[] = {SYSCALL_NAMES};

const HChar *call_name(const Syscall *call)
{
    static HChar number[32];
    for (SizeT i = 0; i < COUNT_OF(names); i++)
        if (names[i].number == call->number)
            return names[i].name;
    VG_(sprintf)(number, "%lu", call->number);
    return number;
}

static UInt look_up_traits(const HChar *name)
{
    const SizeT length = VG_(strlen)(name);
    for (SizeT i = 0; i < COUNT_OF(lists); i++)
        for (const HChar *word = lists[i].names; *word; word = VG_(strchr)(word, ' ') + 1)
            if (VG_(strncmp)(word, name, length) == 0 && word[length] == ' ')
                return CALL_KNOWN | lists[i].traits;
    return 0;
}

Bool call_has(const Syscall *call, UInt traits)
{
    enum { LOOKED_UP = 1 << 7 };
    static UChar by_number[1024]; /* the kernel's are all lower */
    if (call->number >= COUNT_OF(by_number))
        return False;
    if (!by_number[call->number])
        by_number[call->number] = LOOKED_UP | look_up_traits(call_name(call));
    return (by_number[call->number] & traits) != 0;
}

Transfer call_transfer(const Syscall *call)
{
    const UWord *const args = call->args;
    switch (call->number) {
    case __NR_read:
    case __NR_readv:
    case __NR_pread64:
    case __NR_preadv:
    case __NR_preadv2:
    case __NR_recvfrom:
    case __NR_recvmsg:
    case NR_GETDENTS:
    case __NR_getdents64:
        return (Transfer){(Int)args[0], -1};
    case __NR_write:
    case __NR_writev:
    case __NR_pwrite64:
    case __NR_pwritev:
    case __NR_pwritev2:
    case __NR_sendto:
    case __NR_sendmsg:
        return (Transfer){-1, (Int)args[0]};
    case __NR_sendfile:
        return (Transfer){(Int)args[1], (Int)args[0]};
    case __NR_tee:
        return (Transfer){(Int)args[0], (Int)args[1]};
    case __NR_splice:
    case __NR_copy_file_range:
        return (Transfer){(Int)args[0], (Int)args[2]};
    default:
        return (Transfer){-1, -1};
    }
}

Long call_open_flags(const Syscall *call)
{
    ULong flags = 0;
    switch (call->number) {
    case NR_OPEN:
        return (UInt)call->args[1];
    case __NR_openat:
        return (UInt)call->args[2];
    case NR_OPENAT2:
        copy_from_client(&flags, call->args[2], sizeof flags);
        return (UInt)flags;
    default:
        return -1;
    }
}

const HChar *call_path(const Syscall *call)
{
    return call_has(call, CALL_PATH_FIRST | CALL_PATH_SECOND)
               ? client_string(call->args[call_has(call, CALL_PATH_SECOND)])
               : NULL;
}

Bool call_opens_to_read(const Syscall *call, const HChar *path)
{
    const Long flags = call_open_flags(call);
    return flags >= 0 && !(flags & (VKI_O_ACCMODE | OPEN_PATH_ONLY)) && call_path(call) &&
           VG_STREQ(call_path(call), path);
}

static SizeT bytes_touched(const Syscall *call, Word result)
{
    enum { MAP_POPULATE = 0x8000 };
    const Transfer transfer = call_transfer(call);
    if (transfer.from >= 0 || transfer.to >= 0 || call->number == __NR_getrandom)
        return result;
    const Bool fills_pages =
        call->number == __NR_mlock || (call->number == __NR_mmap && (call->args[3] & MAP_POPULATE));
    return fills_pages ? call->args[1] : 0;
}

/* These need only be near enough that a loop which runs for a second of the program's time does not
 * take hours of ours. Changing one changes the counts of programs that watch the clock. */
ULong call_extra_time(const Syscall *call, Word result)
{
    enum { BYTES_PER_NANOSECOND = 8 };
    if (call->number == __NR_clone && (call->args[0] & VKI_CLONE_THREAD))
        return 50 * MICROSECOND;
    if (call->number == __NR_clone || call->number == NR_FORK || call->number == NR_VFORK ||
        call_has(call, CALL_WAITS_FOR_DISK))
        return MILLISECOND;
    return bytes_touched(call, result) / BYTES_PER_NANOSECOND;
}
