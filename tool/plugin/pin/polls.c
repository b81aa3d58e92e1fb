#include "pin/polls.h"

#include "pin/clock.h"
#include "pin/scheduler.h"
#include "pin/timeouts.h"

typedef enum { NOT_A_POLL, POLL, SELECT, EPOLL } PollKind;

/* FD_SETSIZE. Larger sets are left to the kernel. */
enum { MAX_SELECTED = 1024, SETS = 3 };

typedef struct {
    ULong words[MAX_SELECTED / 64];
} DescriptorSet;

/* Of all the descriptors that any epoll has been given. */
static DescriptorKind epoll_kind;

static PollKind poll_kind(const Syscall *call)
{
    switch (call->number) {
    case NR_POLL:
    case __NR_ppoll:
        return POLL;
    case NR_SELECT:
    case __NR_pselect6:
        return SELECT;
    case NR_EPOLL_WAIT:
    case __NR_epoll_pwait:
    case NR_EPOLL_PWAIT2:
        return EPOLL;
    default:
        return NOT_A_POLL;
    }
}

Bool polls_is_poll(const Syscall *call)
{
    return poll_kind(call) != NOT_A_POLL;
}

static Bool read_set(DescriptorSet *set, const Syscall *select, UInt which)
{
    const UInt count = (UInt)select->args[0];
    const Addr address = select->args[1 + which];
    *set = (DescriptorSet){0};
    return count <= MAX_SELECTED &&
           (!address || copy_from_client(set, address, VG_ROUNDUP(count, 64) / 8));
}

static DescriptorKind kind_polled(const struct vki_pollfd *entries, UInt count)
{
    DescriptorKind kind = DESCRIPTOR_UNKNOWN;
    if (!client_can_read((Addr)entries, count * sizeof *entries))
        return kind;
    for (UInt i = 0; i < count; i++)
        if (entries[i].events & ~POLLOUT)
            kind = MAX(kind, descriptor_kind(entries[i].fd));
    return kind;
}

static DescriptorKind kind_selected(const Syscall *call)
{
    DescriptorSet set;
    if (!read_set(&set, call, 0))
        return DESCRIPTOR_SHARED;
    DescriptorKind kind = DESCRIPTOR_UNKNOWN;
    for (UInt fd = 0; fd < (UInt)call->args[0]; fd++)
        if (set.words[fd / 64] >> fd % 64 & 1)
            kind = MAX(kind, descriptor_kind(fd));
    return kind;
}

DescriptorKind polls_watched_kind(const Syscall *call)
{
    switch (poll_kind(call)) {
    case POLL:
        return kind_polled((const struct vki_pollfd *)call->args[0], (UInt)call->args[1]);
    case SELECT:
        return kind_selected(call);
    case EPOLL:
        return MAX(epoll_kind, descriptor_kind(call->args[0]));
    default:
        return DESCRIPTOR_UNKNOWN;
    }
}

void polls_after_call(const Syscall *call)
{
    if (call->number == __NR_epoll_ctl)
        epoll_kind = MAX(epoll_kind, descriptor_kind(call->args[2]));
}

/* A call that would fail returns at once too. */
static Bool would_return(const Task *task)
{
    const Syscall *const call = &task->call.requested;
    const UWord *const args = call->args;
    struct vki_timespec no_time = {0};
    DescriptorSet sets[SETS];
    switch (poll_kind(call)) {
    case POLL:
        return SYSCALL(ppoll, args[0], args[1], (Addr)&no_time) != 0;
    case SELECT:
        for (UInt which = 0; which < SETS; which++)
            if (!read_set(&sets[which], call, which))
                return True;
        return SYSCALL(pselect6, args[0], (Addr)&sets[0], (Addr)&sets[1], (Addr)&sets[2],
                       (Addr)&no_time) != 0;
    default:
        return (Int)args[0] < 0 || (Int)args[2] <= 0 || descriptor_is_ready(args[0], POLLIN);
    }
}

static Bool changes_signal_mask(const Syscall *call)
{
    Addr mask = 0;
    if (call->number == __NR_ppoll)
        mask = call->args[3];
    else if (call->number == __NR_epoll_pwait || call->number == NR_EPOLL_PWAIT2)
        mask = call->args[4];
    else if (call->number == __NR_pselect6)
        copy_from_client(&mask, call->args[5], sizeof mask);
    return mask != 0;
}

void polls_before_call(Task *task)
{
    SyscallState *const call = &task->call;
    if (call->timeout.deadline <= clock_now())
        timeouts_expire(call);
    else if (would_return(task))
        return;
    else if (changes_signal_mask(&call->requested))
        scheduler_block_in_kernel(task);
    else
        scheduler_wait(task, (Wait){.probe = would_return});
}
