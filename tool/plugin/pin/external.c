#include "pin/external.h"

#include "options/options.h"
#include "pin/blocking_io.h"
#include "pin/clock.h"
#include "pin/descriptors.h"
#include "pin/futex.h"
#include "pin/polls.h"
#include "util/notes.h"

#define EXTERNAL_INPUT "input came from another process or a device, at its own pace"
#define NETWORK "the program used the network"

static Bool is_external(const Syscall *call)
{
    switch (call->number) {
    case NR_PAUSE:
    case __NR_rt_sigsuspend:
    case __NR_rt_sigtimedwait:
    case __NR_msgrcv:
    case __NR_mq_timedreceive:
        return True;
    case __NR_futex:
        return futex_waits_for_other_process(call);
    default:
        return io_direction(call) == POLLIN ? descriptor_kind(call->args[0]) >= DESCRIPTOR_SHARED
                                            : polls_watched_kind(call) >= DESCRIPTOR_SHARED;
    }
}

void external_before_call(SyscallState *call)
{
    if (io_direction(&call->requested) == POLLOUT &&
        descriptor_kind(call->requested.args[0]) >= DESCRIPTOR_SHARED)
        clock_stamp_message();
    call->external = is_external(&call->requested);
    if (call->external || call->timeout.deadline != NEVER)
        clock_note_wait_start(call);
}

static const HChar *reason_for_io(const SyscallState *call, Word result)
{
    const DescriptorKind kind = descriptor_kind(call->requested.args[0]);
    if (kind == DESCRIPTOR_NETWORK)
        return NETWORK;
    /* A write that waits, or a read at end of file, has one result however long it takes. */
    const Bool is_input = io_direction(&call->requested) == POLLIN;
    const Bool may_vary = result == -EAGAIN || (is_input && result > 0);
    return kind == DESCRIPTOR_SHARED && may_vary ? EXTERNAL_INPUT : NULL;
}

static const HChar *reason_for(const SyscallState *call, Word result)
{
    const Syscall *const requested = &call->requested;
    switch (requested->number) {
    case __NR_openat:
        /* Two runs with one seed choose the same names for their temporary files. */
        return result == -EEXIST && (options.levers & LEVER_ENTROPY)
                   ? "a file that the program meant to create was there already"
                   : NULL;
    case __NR_connect:
        return descriptor_kind(requested->args[0]) == DESCRIPTOR_NETWORK ? NETWORK : NULL;
    case __NR_futex:
        return call->external ? "the program waited on memory that another process shares" : NULL;
    case __NR_msgrcv:
    case __NR_mq_timedreceive:
        return EXTERNAL_INPUT;
    case __NR_io_getevents:
    case __NR_io_uring_enter:
        return "the kernel did asynchronous work for the program";
    default:
        if (io_direction(requested))
            return reason_for_io(call, result);
        if (!call->external || polls_watched_kind(requested) < DESCRIPTOR_SHARED)
            return NULL;
        return polls_watched_kind(requested) == DESCRIPTOR_NETWORK ? NETWORK : EXTERNAL_INPUT;
    }
}

void external_after_call(const SyscallState *call, Word result)
{
    const HChar *const reason = reason_for(call, result);
    if (reason)
        note_unpinned(reason);
    if (reason && result > 0)
        clock_catch_up_with_messages();
    /* How long a timeout took does not matter: the clock jumps to its end. */
    const Bool timed_out = call->timeout.deadline != NEVER && result == call->timeout.expired;
    const Bool cut_short = result == -EINTR && call->emulated && call->began;
    if ((options.levers & LEVER_CLOCK) && ((call->external && !timed_out) || cut_short))
        clock_note_wait_end(call);
}
