#include "pin/descriptors.h"

#include <pub_tool_libcfile.h>

static ARRAY(UChar) kinds;
static Bool have_timeouts;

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

static DescriptorKind examine(Int fd)
{
    enum { MEMORY_DEVICES = 1, RANDOM = 0x108, URANDOM = 0x109 }; /* major 1, minors 8 and 9 */
    struct vg_stat status;
    if (VG_(fstat)(fd, &status) != 0)
        return DESCRIPTOR_UNKNOWN;
    if (VKI_S_ISCHR(status.mode) && status.rdev >> 8 == MEMORY_DEVICES)
        return status.rdev == RANDOM || status.rdev == URANDOM ? DESCRIPTOR_RANDOM
                                                               : DESCRIPTOR_FILE;
    if (VKI_S_ISREG(status.mode) || VKI_S_ISDIR(status.mode) || VKI_S_ISBLK(status.mode))
        return DESCRIPTOR_FILE;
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

void descriptors_share_all(void)
{
    for (SizeT fd = 0; fd < kinds.count; fd++)
        if (kinds.items[fd] == DESCRIPTOR_PRIVATE)
            kinds.items[fd] = DESCRIPTOR_SHARED;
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
        cache_kind(args[0], DESCRIPTOR_UNKNOWN);
        break;
    case NR_CLOSE_RANGE:
        for (UInt fd = args[0]; fd <= (UInt)args[1] && fd < kinds.count; fd++)
            if (!(args[2] & CLOSE_RANGE_CLOEXEC))
                cache_kind(fd, DESCRIPTOR_UNKNOWN);
        break;
    case __NR_setsockopt:
        have_timeouts |= (Int)args[1] == VKI_SOL_SOCKET &&
                         ((Int)args[2] == SO_RCVTIMEO || (Int)args[2] == SO_SNDTIMEO);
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
