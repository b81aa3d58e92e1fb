#include "pin/external.h"

#include "options/options.h"
#include "pin/blocking_io.h"
#include "pin/call_traits.h"
#include "pin/clock.h"
#include "pin/descriptors.h"
#include "pin/futex.h"
#include "pin/polls.h"
#include "pin/unpinned.h"

#define EXTERNAL_INPUT "input came from another process or a device, at its own pace"
#define EXTERNAL_OUTPUT "output went to another process or a device, at its own pace"
#define NETWORK "the program used the network"

/* Also for the calls that move whole messages or connections. */
static Transfer transfer_of(const Syscall *call)
{
    const Short direction = io_direction(call);
    return direction == POLLIN    ? (Transfer){(Int)call->args[0], -1}
           : direction == POLLOUT ? (Transfer){-1, (Int)call->args[0]}
                                  : call_transfer(call);
}

/* As glibc writes it on arm64: with no descriptors and no timeout. */
static Bool is_pause(const Syscall *call)
{
    return call->number == __NR_ppoll && !call->args[1] && !call->args[2];
}

static Bool is_external(const SyscallState *call)
{
    const Syscall *const requested = &call->requested;
    switch (requested->number) {
    case NR_PAUSE:
    case __NR_rt_sigsuspend:
    case __NR_rt_sigtimedwait:
    case __NR_msgrcv:
    case __NR_mq_timedreceive:
        return True;
    case __NR_futex:
        return futex_waits_for_other_process(requested);
    default:
        return is_pause(requested) ||
               descriptor_kind(transfer_of(requested).from) >= DESCRIPTOR_SHARED ||
               polls_input_kind(call) >= DESCRIPTOR_SHARED;
    }
}

void external_before_call(SyscallState *call)
{
    if (descriptor_kind(transfer_of(&call->requested).to) >= DESCRIPTOR_SHARED)
        clock_stamp_message();
    call->external = is_external(call);
    if (call->external || call->timeout.deadline != NEVER)
        clock_note_wait_start(call);
}

/* A read that waits for the end of file has one result however long it takes. So has a plain write
 * that waits, unless the reader leaves. */
static const HChar *reason_for_transfer(const Syscall *call, Word result)
{
    const Transfer transfer = transfer_of(call);
    const DescriptorKind from = descriptor_kind(transfer.from), to = descriptor_kind(transfer.to);
    if (MAX(from, to) == DESCRIPTOR_NETWORK)
        return NETWORK;
    if (from == DESCRIPTOR_SHARED &&
        (result > 0 || result == -EAGAIN || (result == 0 && !descriptor_blocks(transfer.from))))
        return EXTERNAL_INPUT;
    const Bool was_cut_short =
        result > 0 && (from != DESCRIPTOR_UNKNOWN ||
                       (call->number == __NR_write && (UWord)result < call->args[2]));
    return to == DESCRIPTOR_SHARED && (was_cut_short || result == -EAGAIN || result == -EPIPE)
               ? EXTERNAL_OUTPUT
               : NULL;
}

static const HChar *reason_for_poll(const SyscallState *call, Word result)
{
    const DescriptorKind input = polls_input_kind(call), output = polls_output_kind(call);
    if (MAX(input, output) == DESCRIPTOR_NETWORK)
        return NETWORK;
    if (input == DESCRIPTOR_SHARED)
        return EXTERNAL_INPUT;
    const Bool all_were_ready = result == (Word)polls_watched(call)->count;
    return output == DESCRIPTOR_SHARED && !all_were_ready ? EXTERNAL_OUTPUT : NULL;
}

static const HChar *reason_for_ioctl(const Syscall *call, Word result)
{
    /* These concern a descriptor's or a terminal's settings. */
    static const UInt steady[] = {VKI_FIONBIO,   VKI_FIOASYNC,  VKI_FIOCLEX,   VKI_FIONCLEX,
                                  VKI_TCGETS,    VKI_TCSETS,    VKI_TCSETSW,   VKI_TCSETSF,
                                  VKI_TIOCGPGRP, VKI_TIOCSPGRP, VKI_TIOCGWINSZ};
    for (SizeT i = 0; i < COUNT_OF(steady); i++)
        if ((UInt)call->args[1] == steady[i])
            return NULL;
    return result != -ENOTTY && descriptor_kind(call->args[0]) >= DESCRIPTOR_SHARED
               ? "the program used ioctl on a device, or on a descriptor that another process has"
               : NULL;
}

static const HChar *reason_for(const SyscallState *call, Word result)
{
    const Syscall requested = call_on_held(call);
    switch (requested.number) {
    case __NR_openat:
        /* Two runs with one seed choose the same names for their temporary files. */
        return result == -EEXIST && (options.levers & LEVER_ENTROPY)
                   ? "a file that the program meant to create was there already"
                   : NULL;
    case __NR_connect:
        if (descriptor_kind(requested.args[0]) == DESCRIPTOR_NETWORK)
            return NETWORK;
        /* glibc looks for nscd's socket before it reads /etc/passwd. */
        return result == -ENOENT ? NULL : "the program connected to another process";
    case __NR_ioctl:
        return reason_for_ioctl(&requested, result);
    case __NR_futex:
        return call->external ? "the program waited on memory that another process shares" : NULL;
    case __NR_msgrcv:
    case __NR_mq_timedreceive:
        return EXTERNAL_INPUT;
    case __NR_io_getevents:
    case __NR_io_uring_enter:
        return "the kernel did asynchronous work for the program";
    default:
        return polls_is_poll(&requested) ? reason_for_poll(call, result)
                                         : reason_for_transfer(&requested, result);
    }
}

void external_after_call(const SyscallState *call, Word result)
{
    const Syscall *const requested = &call->requested;
    const HChar *const reason = reason_for(call, result);
    if (result == -ENOSYS && !call_has(requested, CALL_MAY_BE_MISSING))
        note_unpinned("Valgrind or the kernel lacks the system call %s, so the program may have "
                      "taken another path",
                      call_name(requested));
    else if (reason)
        note_unpinned("%s", reason);
    else if (!call_has(requested, CALL_KNOWN))
        note_unpinned("the program made the system call %s, whose result may vary",
                      call_name(requested));
    if (reason && result > 0)
        clock_catch_up_with_messages();
    /* How long a timeout took does not matter: the clock jumps to its end. */
    const Bool timed_out = call->timeout.deadline != NEVER && result == call->timeout.expired;
    const Bool cut_short = result == -EINTR && call->emulated && call->began;
    if ((options.levers & LEVER_CLOCK) && ((call->external && !timed_out) || cut_short))
        clock_note_wait_end(call);
}
