#include "pin/timeouts.h"

#include "options/options.h"
#include "pin/blocking_io.h"
#include "pin/clock.h"
#include "pin/descriptors.h"

#include <linux/futex.h>

/* The kernel's own limit, the year 2262, is later than any --start-time. */
#define MAX_TIME (1ULL << 63)

/* 146 years, which can be added to any clock without overflow. */
#define MAX_TIMEOUT (1ULL << 62)

enum { NONE = -1 };

static const struct {
    UWord number;
    Int argument, remainder;
    TimeFormat format;
    Word expired;
} timed_calls[] = {
    {__NR_futex, 3, NONE, IN_TIMESPEC, -ETIMEDOUT},
    {__NR_nanosleep, 0, 1, IN_TIMESPEC, 0},
    {__NR_clock_nanosleep, 2, 3, IN_TIMESPEC, 0},
    {NR_POLL, 2, NONE, IN_MILLISECONDS, 0},
    {__NR_ppoll, 2, 2, IN_TIMESPEC, 0},
    {NR_SELECT, 4, 4, IN_TIMEVAL, 0},
    {__NR_pselect6, 4, 4, IN_TIMESPEC, 0},
    {NR_EPOLL_WAIT, 3, NONE, IN_MILLISECONDS, 0},
    {__NR_epoll_pwait, 3, NONE, IN_MILLISECONDS, 0},
    {NR_EPOLL_PWAIT2, 3, NONE, IN_TIMESPEC, 0},
    {NR_FUTEX_WAITV, 3, NONE, IN_TIMESPEC, -ETIMEDOUT},
    {__NR_rt_sigtimedwait, 2, NONE, IN_TIMESPEC, -EAGAIN},
    {__NR_semtimedop, 3, NONE, IN_TIMESPEC, -EAGAIN},
    {__NR_mq_timedsend, 4, NONE, IN_TIMESPEC, -ETIMEDOUT},
    {__NR_mq_timedreceive, 4, NONE, IN_TIMESPEC, -ETIMEDOUT},
    {__NR_io_getevents, 4, NONE, IN_TIMESPEC, 0},
};

ULong timeouts_read(Addr address, TimeFormat format)
{
    const ULong unit = format == IN_TIMEVAL ? MICROSECOND : 1;
    Long parts[2];
    if (!copy_from_client(parts, address, sizeof parts) || parts[0] < 0 ||
        (ULong)parts[1] >= SECOND / unit)
        return NEVER;
    return (ULong)parts[0] >= MAX_TIME / SECOND ? MAX_TIME : parts[0] * SECOND + parts[1] * unit;
}

void timeouts_write(Addr address, TimeFormat format, ULong time)
{
    const ULong parts[] = {time / SECOND, time % SECOND / (format == IN_TIMEVAL ? MICROSECOND : 1)};
    copy_to_client(address, parts, sizeof parts);
}

/* False if this operation takes no timeout. */
static Bool classify_futex(UInt operation, Timeout *timeout)
{
    const UInt command = operation & FUTEX_CMD_MASK;
    const Bool by_date = (operation & FUTEX_CLOCK_REALTIME) || command == FUTEX_LOCK_PI;
    timeout->clock = by_date ? VKI_CLOCK_REALTIME : VKI_CLOCK_MONOTONIC;
    timeout->is_absolute = command == FUTEX_WAIT_BITSET || command == FUTEX_WAIT_REQUEUE_PI ||
                           command == FUTEX_LOCK_PI || command == FUTEX_LOCK_PI_WITH_CLOCK;
    return timeout->is_absolute || command == FUTEX_WAIT;
}

static Bool classify(const Syscall *call, Timeout *timeout)
{
    switch (call->number) {
    case __NR_futex:
        return classify_futex((UInt)call->args[1], timeout);
    case __NR_clock_nanosleep:
        timeout->is_absolute = (call->args[1] & TIMER_ABSTIME) != 0;
        timeout->clock = (Int)call->args[0];
        return True;
    case NR_FUTEX_WAITV:
        timeout->is_absolute = True;
        timeout->clock = (Int)call->args[4];
        return True;
    case __NR_mq_timedsend:
    case __NR_mq_timedreceive:
        timeout->is_absolute = True;
        timeout->clock = VKI_CLOCK_REALTIME;
        return True;
    default:
        return True;
    }
}

/* From now, or NEVER. */
static ULong span_of(UWord argument, Timeout *timeout, const Task *task)
{
    if (timeout->format == IN_MILLISECONDS)
        return (Int)argument < 0 ? NEVER : (Int)argument * MILLISECOND;
    if (!argument)
        return NEVER;
    const ULong time = timeouts_read(argument, timeout->format);
    const ULong now = timeout->is_absolute ? clock_read(timeout->clock, task) : 0;
    timeout->is_invalid = time == NEVER || now == NEVER;
    return timeout->is_invalid ? NEVER : MIN(time - MIN(time, now), MAX_TIMEOUT);
}

Timeout timeouts_of(const Syscall *call, const Task *task)
{
    Timeout timeout = {.deadline = NEVER};
    if (io_direction(call) && descriptors_have_timeouts())
        return (Timeout){.deadline = io_deadline(call), .expired = -EAGAIN};
    SizeT row = 0;
    while (row < COUNT_OF(timed_calls) && timed_calls[row].number != call->number)
        row++;
    if (row == COUNT_OF(timed_calls) || !classify(call, &timeout))
        return timeout;

    timeout.argument = timed_calls[row].argument;
    timeout.format = timed_calls[row].format;
    timeout.expired = timed_calls[row].expired;
    if (timed_calls[row].remainder != NONE && !timeout.is_absolute)
        timeout.remainder = call->args[timed_calls[row].remainder];
    const ULong span = span_of(call->args[timeout.argument], &timeout, task);
    if (span != NEVER)
        timeout.deadline = clock_now() + span;
    return timeout;
}

static ULong time_left(const Timeout *timeout)
{
    const ULong now = clock_now();
    return timeout->deadline - MIN(timeout->deadline, now);
}

void timeouts_translate(SyscallState *call)
{
    const Timeout *const timeout = &call->timeout;
    if (timeout->is_absolute && timeout->deadline != NEVER) {
        call->times[0] = timespec_of(clock_real(timeout->clock) + time_left(timeout));
        call->issued.args[timeout->argument] = (Addr)call->times;
    }
}

void timeouts_expire(SyscallState *call)
{
    call->times[0] = timespec_of(0);
    call->issued.args[call->timeout.argument] =
        call->timeout.format == IN_MILLISECONDS ? 0 : (Addr)call->times;
}

void timeouts_after_call(const SyscallState *call, Word result)
{
    const Timeout *const timeout = &call->timeout;
    const Bool is_pinned = (options.levers & LEVER_CLOCK) != 0;
    if (timeout->deadline == NEVER || !(is_pinned || call->emulated))
        return;
    const Bool is_sleep =
        call->requested.number == __NR_nanosleep || call->requested.number == __NR_clock_nanosleep;
    if (result == timeout->expired) {
        clock_advance_to(timeout->deadline);
    } else if (result == -EINTR && !call->emulated) {
        const ULong slept = clock_real(VKI_CLOCK_MONOTONIC) - call->began_real;
        clock_advance_to(MIN(timeout->deadline, call->began + slept));
    }

    if (timeout->remainder && (!is_sleep || result == -EINTR))
        timeouts_write(timeout->remainder, timeout->format, time_left(timeout));
}
