#include "pin/blocking_io.h"

#include "pin/clock.h"
#include "pin/descriptors.h"
#include "pin/scheduler.h"

Short io_direction(const Syscall *call)
{
    switch (call->number) {
    case __NR_read:
    case __NR_readv:
    case __NR_recvfrom:
    case __NR_recvmsg:
    case __NR_recvmmsg:
    case __NR_accept:
    case __NR_accept4:
        return POLLIN;
    case __NR_write:
    case __NR_writev:
    case __NR_sendto:
    case __NR_sendmsg:
    case __NR_sendmmsg:
        return POLLOUT;
    default:
        return 0;
    }
}

static UWord message_flags(const Syscall *call)
{
    switch (call->number) {
    case __NR_recvmsg:
    case __NR_sendmsg:
        return call->args[2];
    case __NR_recvfrom:
    case __NR_sendto:
    case __NR_recvmmsg:
    case __NR_sendmmsg:
        return call->args[3];
    default:
        return 0;
    }
}

static Bool may_block(const Syscall *call)
{
    return !(message_flags(call) & MSG_DONTWAIT) && descriptor_blocks(call->args[0]);
}

ULong io_deadline(const Syscall *call)
{
    struct vki_timeval limit = {0};
    UInt size = sizeof limit;
    SYSCALL(getsockopt, call->args[0], VKI_SOL_SOCKET,
            io_direction(call) == POLLIN ? SO_RCVTIMEO : SO_SNDTIMEO, (Addr)&limit, (Addr)&size);
    const ULong span = (UInt)limit.tv_sec * SECOND + limit.tv_usec * MICROSECOND;
    return span > 0 && may_block(call) ? clock_now() + span : NEVER;
}

/* Whether the kernel would go on until every byte has been moved. */
static Bool moves_all(const Syscall *call)
{
    return io_direction(call) == POLLOUT ||
           ((message_flags(call) & MSG_WAITALL) &&
            descriptor_socket_option(call->args[0], VKI_SO_TYPE) == VKI_SOCK_STREAM);
}

static Bool can_be_split(const Syscall *call)
{
    return call->number != __NR_recvmmsg && call->number != __NR_sendmmsg &&
           (message_flags(call) & (MSG_WAITALL | MSG_PEEK)) != (MSG_WAITALL | MSG_PEEK);
}

/* The first contiguous part of the call's buffers after `done` bytes. It is empty at their end. */
static struct vki_iovec buffer_after(const Syscall *call, SizeT done)
{
    Addr parts = call->args[1];
    SizeT count = call->args[2];
    if (call->number == __NR_sendmsg || call->number == __NR_recvmsg) {
        struct vki_msghdr message = {0};
        copy_from_client(&message, call->args[1], sizeof message);
        parts = (Addr)message.msg_iov;
        count = message.msg_iovlen;
    } else if (call->number != __NR_writev && call->number != __NR_readv) {
        return (struct vki_iovec){(UChar *)call->args[1] + done, count - MIN(count, done)};
    }
    struct vki_iovec part;
    for (; count > 0 && copy_from_client(&part, parts, sizeof part);
         count--, parts += sizeof part) {
        if (done < part.iov_len)
            return (struct vki_iovec){(UChar *)part.iov_base + done, part.iov_len - done};
        done -= part.iov_len;
    }
    return (struct vki_iovec){0};
}

static Syscall rest_of(const Syscall *call, SizeT done)
{
    const struct vki_iovec rest = buffer_after(call, done);
    const UWord flags = message_flags(call);
    const UWord number = io_direction(call) == POLLIN ? __NR_recvfrom
                         : flags                      ? __NR_sendto
                                                      : __NR_write;
    return (Syscall){number, {call->args[0], (Addr)rest.iov_base, rest.iov_len, flags}};
}

static void set_blocking(UWord fd, Bool blocks)
{
    const UWord others = SYSCALL(fcntl, fd, VKI_F_GETFL) & ~VKI_O_NONBLOCK;
    SYSCALL(fcntl, fd, VKI_F_SETFL, others | (blocks ? 0 : VKI_O_NONBLOCK));
}

static Bool is_ready(const Task *task)
{
    const Syscall call = call_on_held(&task->call);
    return descriptor_is_ready(call.args[0], io_direction(&call));
}

void io_before_call(Task *task)
{
    SyscallState *const call = &task->call;
    const Syscall whole = call_on_held(call);
    const UWord fd = whole.args[0];
    const DescriptorKind kind = descriptor_kind(fd);
    call->issued = call->done > 0 ? rest_of(&whole, call->done) : whole;

    if (task->wait.outcome == WAIT_TIMED_OUT) {
        call_override(call, -EAGAIN);
    } else if (kind < DESCRIPTOR_PRIVATE || !may_block(&whole)) {
        return;
    } else if (kind == DESCRIPTOR_PRIVATE && can_be_split(&call->requested)) {
        set_blocking(fd, False);
        call->unblocked = True;
    } else if (!is_ready(task) || scheduler_has_seen_race(&call->requested)) {
        scheduler_block_in_kernel(task);
    }
}

void io_end_attempt(SyscallState *call)
{
    if (call->unblocked)
        set_blocking(call_on_held(call).args[0], True);
    call->unblocked = False;
}

/* Once a read has its low-water mark, it still takes what else is there. */
static Bool goes_on(const Task *task)
{
    const Syscall call = call_on_held(&task->call);
    if (moves_all(&call))
        return True;
    const SizeT least =
        message_flags(&call) & MSG_PEEK ? 1 : descriptor_low_water_mark(call.args[0]);
    return task->call.done < least || (least > 1 && is_ready(task));
}

Word io_after_attempt(Task *task, Word result)
{
    SyscallState *const call = &task->call;
    call->restartable = call->timeout.deadline == NEVER;
    if (result == -EAGAIN && task->wait.outcome != WAIT_TIMED_OUT &&
        descriptor_kind(call_on_held(call).args[0]) == DESCRIPTOR_PRIVATE) {
        call->repeats = call->emulated = True;
        if (task->state == TASK_RUNNING)
            scheduler_wait(task, (Wait){.probe = is_ready});
        return 0;
    }
    if (result > 0) {
        call->done += result;
        if (goes_on(task) && buffer_after(&call->requested, call->done).iov_len > 0)
            call->repeats = call->emulated = True;
    }
    return call->done > 0 ? (Word)call->done : result;
}
