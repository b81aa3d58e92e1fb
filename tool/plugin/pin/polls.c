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

static void add_polled(Watched *watched, const struct vki_pollfd *entries, UInt count)
{
    if (client_can_read((Addr)entries, count * sizeof *entries))
        for (UInt i = 0; i < count; i++)
            ARRAY_PUSH(watched, entries[i]);
}

static void add_selected(Watched *watched, const Syscall *call)
{
    static const Short events[SETS] = {POLLIN, POLLOUT, POLLPRI};
    for (UInt which = 0; which < SETS; which++) {
        DescriptorSet set;
        const Int count = read_set(&set, call, which) ? (Int)call->args[0] : 0;
        for (Int fd = 0; fd < count; fd++)
            if (set.words[fd / 64] >> fd % 64 & 1)
                ARRAY_PUSH(watched, (struct vki_pollfd){fd, events[which], 0});
    }
}

const Watched *polls_watched(const SyscallState *call)
{
    static Watched watched;
    const Syscall *const requested = &call->requested;
    const UWord *const args = requested->args;
    watched.count = 0;
    if (poll_kind(requested) == POLL)
        add_polled(&watched, (const struct vki_pollfd *)args[0], (UInt)args[1]);
    else if (poll_kind(requested) == SELECT)
        add_selected(&watched, requested);
    else if (poll_kind(requested) == EPOLL)
        ARRAY_PUSH(&watched, (struct vki_pollfd){(Int)args[0], POLLIN, 0});
    for (SizeT i = 0; i < watched.count; i++)
        watched.items[i].fd = call_descriptor(call, watched.items[i].fd);
    return &watched;
}

static DescriptorKind kind_watched_for(const SyscallState *call, Short events)
{
    const Watched *const watched = polls_watched(call);
    DescriptorKind kind = DESCRIPTOR_UNKNOWN;
    for (SizeT i = 0; i < watched->count; i++)
        if (watched->items[i].events & events)
            kind = MAX(kind, descriptor_kind(watched->items[i].fd));
    return kind;
}

DescriptorKind polls_input_kind(const SyscallState *call)
{
    const PollKind kind = poll_kind(&call->requested);
    if (kind == SELECT && (UInt)call->requested.args[0] > MAX_SELECTED)
        return DESCRIPTOR_SHARED;
    return MAX(kind == EPOLL ? epoll_kind : DESCRIPTOR_UNKNOWN, kind_watched_for(call, ~POLLOUT));
}

DescriptorKind polls_output_kind(const SyscallState *call)
{
    return kind_watched_for(call, POLLOUT);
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
    if (task->call.held.count > 0) {
        const Watched *const watched = polls_watched(&task->call);
        return SYSCALL(ppoll, (Addr)watched->items, watched->count, (Addr)&no_time) != 0;
    }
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
    /* The others look their descriptors up again when they wake, as they do in the kernel. */
    if (poll_kind(&call->requested) == EPOLL)
        call->issued.args[0] = call_on_held(call).args[0];
    if (call->timeout.deadline <= clock_now())
        timeouts_expire(call);
    else if (would_return(task))
        return;
    else if (changes_signal_mask(&call->requested))
        scheduler_block_in_kernel(task);
    else
        scheduler_wait(task, (Wait){.probe = would_return});
}
