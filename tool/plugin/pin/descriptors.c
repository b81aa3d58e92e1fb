#include "pin/descriptors.h"

#include "pin/unpinned.h"

#include <linux/magic.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>

static ARRAY(UChar) kinds;
static Bool have_timeouts, have_low_water_marks;

static DescriptorKind cached_kind(UInt fd)
{
    return fd < kinds.count ? kinds.items[fd] : DESCRIPTOR_UNKNOWN;
}

static void cache_kind(UInt fd, DescriptorKind kind)
{
    while (kinds.count <= fd && kind != DESCRIPTOR_UNKNOWN)
        ARRAY_PUSH(&kinds, DESCRIPTOR_UNKNOWN);
    if (fd < kinds.count)
        kinds.items[fd] = kind;
}

static const HChar *link_in_proc(UWord argument)
{
    static HChar link[48];
    VG_(sprintf)(link, "/proc/thread-self/fd/%d", (Int)argument);
    return link;
}

const HChar *descriptor_path(UWord argument)
{
    static HChar path[VKI_PATH_MAX];
    const SSizeT length = VG_(readlink)(link_in_proc(argument), path, sizeof path - 1);
    path[MAX(length, 0)] = '\0';
    return path;
}

Int descriptor_reopen(UWord argument, Int flags)
{
    return (Int)SYSCALL(openat, VKI_AT_FDCWD, (Addr)link_in_proc(argument), flags);
}

static Bool is_kernels(Int fd, const struct vg_stat *status)
{
    static const UInt file_systems[] = {PROC_SUPER_MAGIC,    SYSFS_MAGIC,   CGROUP_SUPER_MAGIC,
                                        CGROUP2_SUPER_MAGIC, DEBUGFS_MAGIC, TRACEFS_MAGIC};
    if (status->dev >> 8 & 0xfff) /* a major number, which only a disk has */
        return False;
    struct vki_statfs about = {0};
    SYSCALL(fstatfs, fd, (Addr)&about);
    for (SizeT i = 0; i < COUNT_OF(file_systems); i++)
        if ((UInt)about.f_type == file_systems[i])
            return True;
    return status->nlink == 0 && starts_with(descriptor_path(fd), "/memfd:" STAND_IN_NAME);
}

static DescriptorKind examine(Int fd)
{
    enum { MEMORY_DEVICES = 1, RANDOM = 0x108, URANDOM = 0x109 }; /* major 1, minors 8 and 9 */
    struct vg_stat status;
    if (VG_(fstat)(fd, &status) != 0)
        return DESCRIPTOR_UNKNOWN;
    if (VKI_S_ISCHR(status.mode) && status.rdev >> 8 == MEMORY_DEVICES)
        return status.rdev == RANDOM || status.rdev == URANDOM ? DESCRIPTOR_RANDOM
                                                               : DESCRIPTOR_NULL;
    if (status.nlink == 0 && starts_with(descriptor_path(fd), "/memfd:" PERF_MAP_NAME))
        return DESCRIPTOR_NULL;
    if (VKI_S_ISREG(status.mode) || VKI_S_ISDIR(status.mode) || VKI_S_ISBLK(status.mode))
        return is_kernels(fd, &status) ? DESCRIPTOR_KERNEL : DESCRIPTOR_FILE;
    if (VKI_S_ISSOCK(status.mode)) {
        const Int domain = descriptor_socket_option(fd, SO_DOMAIN);
        if (domain == VKI_AF_INET || domain == VKI_AF_INET6)
            return DESCRIPTOR_NETWORK;
    }
    return DESCRIPTOR_SHARED;
}

DescriptorKind descriptor_kind(UWord argument)
{
    const UInt fd = (UInt)argument;
    if ((Int)fd < 0)
        return DESCRIPTOR_UNKNOWN;
    /* Were we to miss a close, taking a file for a random device would destroy its data. */
    if (cached_kind(fd) == DESCRIPTOR_UNKNOWN || cached_kind(fd) == DESCRIPTOR_RANDOM)
        cache_kind(fd, examine((Int)fd));
    return cached_kind(fd);
}

void descriptor_replace(Int fd, Int with)
{
    const Word flags = SYSCALL(fcntl, fd, VKI_F_GETFD);
    SYSCALL(dup3, with, fd, 0);
    SYSCALL(fcntl, fd, VKI_F_SETFD, flags);
    descriptor_forget(fd);
}

/* The core would refuse a call on one of the descriptors that it hides, so this lies below them. */
Int descriptor_copy_out_of_sight(UWord argument)
{
    enum { HIDDEN_AT_MOST = CORE_DESCRIPTORS + 4 };
    struct vki_rlimit limit = {0};
    VG_(getrlimit)(VKI_RLIMIT_NOFILE, &limit);
    Int copy = (Int)limit.rlim_cur - HIDDEN_AT_MOST;
    while (copy >= 0 && SYSCALL(fcntl, copy, VKI_F_GETFD) >= 0)
        copy--;
    if (SYSCALL(dup3, argument, copy, 0) < 0)
        return -1;
    SYSCALL(fcntl, copy, VKI_F_SETFD, VKI_FD_CLOEXEC);
    cache_kind(copy, cached_kind(argument));
    return copy;
}

void descriptor_close_copy(Int copy)
{
    SYSCALL(close, copy);
    descriptor_forget(copy);
}

void descriptor_forget(UWord argument)
{
    cache_kind(argument, DESCRIPTOR_UNKNOWN);
}

Bool descriptor_blocks(UWord argument)
{
    const Word flags = SYSCALL(fcntl, argument, VKI_F_GETFL);
    return flags >= 0 && !(flags & VKI_O_NONBLOCK);
}

Bool descriptor_is_ready(UWord argument, Short events)
{
    struct vki_pollfd entry = {(Int)argument, events, 0};
    struct vki_timespec no_time = {0};
    return SYSCALL(ppoll, (Addr)&entry, 1, (Addr)&no_time) != 0;
}

Int descriptor_socket_option(UWord argument, Int option)
{
    Int value = -1;
    UInt size = sizeof value;
    SYSCALL(getsockopt, argument, VKI_SOL_SOCKET, option, (Addr)&value, (Addr)&size);
    return value;
}

Bool descriptors_have_timeouts(void)
{
    return have_timeouts;
}

SizeT descriptor_low_water_mark(UWord argument)
{
    const Bool applies =
        have_low_water_marks && descriptor_socket_option(argument, VKI_SO_TYPE) == VKI_SOCK_STREAM;
    return applies ? descriptor_socket_option(argument, SO_RCVLOWAT) : 1;
}

void descriptors_share_all(void)
{
    for (SizeT fd = 0; fd < kinds.count; fd++)
        if (kinds.items[fd] == DESCRIPTOR_PRIVATE)
            kinds.items[fd] = DESCRIPTOR_SHARED;
}

void descriptors_note_scan(const Syscall *call, Word result)
{
    static UWord limit; /* that the program was last told */
    const UWord *const args = call->args;
    if (result == 0 && call->number == __NR_getrlimit && (Int)args[0] == VKI_RLIMIT_NOFILE)
        copy_from_client(&limit, args[1], sizeof limit);
    else if (result == 0 && call->number == __NR_prlimit64 && (Int)args[1] == VKI_RLIMIT_NOFILE)
        copy_from_client(&limit, args[3], sizeof limit);
    else if (result == -EBADF && (UInt)args[0] + 1UL == limit)
        note_unpinned("the program tried every descriptor, so its count follows `ulimit -n`");
}

static void cache_private_pair(const Int *pair)
{
    cache_kind(pair[0], DESCRIPTOR_PRIVATE);
    cache_kind(pair[1], DESCRIPTOR_PRIVATE);
}

void descriptors_after_call(const Syscall *call, Word result)
{
    enum { CLOSE_RANGE_CLOEXEC = 4 };
    const UWord *const args = call->args;
    switch (call->number) {
    case NR_PIPE:
    case __NR_pipe2:
        cache_private_pair((const Int *)args[0]);
        break;
    case __NR_socketpair:
        cache_private_pair((const Int *)args[3]);
        break;
    case NR_EVENTFD:
    case __NR_eventfd2:
    case NR_EPOLL_CREATE:
    case __NR_epoll_create1:
        cache_kind(result, DESCRIPTOR_PRIVATE);
        break;
    case __NR_fcntl:
        if ((Int)args[1] == VKI_F_DUPFD || (Int)args[1] == VKI_F_DUPFD_CLOEXEC)
            cache_kind(result, cached_kind(args[0]));
        break;
    case __NR_dup:
    case NR_DUP2:
    case __NR_dup3:
        cache_kind(result, cached_kind(args[0]));
        break;
    case __NR_close:
        descriptor_forget(args[0]);
        break;
    case NR_CLOSE_RANGE:
        for (UInt fd = args[0]; fd <= (UInt)args[1] && fd < kinds.count; fd++)
            if (!(args[2] & CLOSE_RANGE_CLOEXEC))
                cache_kind(fd, DESCRIPTOR_UNKNOWN);
        break;
    case __NR_setsockopt:
        have_timeouts |= (Int)args[1] == VKI_SOL_SOCKET &&
                         ((Int)args[2] == SO_RCVTIMEO || (Int)args[2] == SO_SNDTIMEO);
        have_low_water_marks |= (Int)args[1] == VKI_SOL_SOCKET && (Int)args[2] == SO_RCVLOWAT;
        break;
    case __NR_sendmsg:
    case __NR_sendmmsg:
        if (result > 0 && ((const struct vki_msghdr *)args[1])->msg_controllen > 0 &&
            descriptor_kind(args[0]) == DESCRIPTOR_SHARED)
            descriptors_share_all();
        break;
    default:
        break;
    }
}
