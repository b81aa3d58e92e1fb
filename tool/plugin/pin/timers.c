#include "pin/timers.h"

#include "pin/clock.h"
#include "pin/timeouts.h"

enum { UNKNOWN_CLOCK = 1000 }; /* the kernel's ids are negative or below 16 */

typedef enum { INTERVAL_TIMER, POSIX_TIMER, DESCRIPTOR_TIMER } TimerKind;

typedef struct {
    TimerKind kind;
    Int id;
    Int clock;
    ULong expiry, real_expiry; /* NEVER while it is not set */
} Timer;

static ARRAY(Timer) timers;

static Timer *find(TimerKind kind, Int id)
{
    for (SizeT i = 0; i < timers.count; i++)
        if (timers.items[i].kind == kind && timers.items[i].id == id)
            return &timers.items[i];
    return NULL;
}

static void report_earliest(void)
{
    Timer earliest = {.real_expiry = NEVER};
    for (SizeT i = 0; i < timers.count; i++)
        if (timers.items[i].real_expiry < earliest.real_expiry)
            earliest = timers.items[i];
    clock_expect_timer(earliest.expiry, earliest.real_expiry);
}

static Timer *find_or_add(TimerKind kind, Int id)
{
    if (!find(kind, id))
        ARRAY_PUSH(&timers, (Timer){kind, id, UNKNOWN_CLOCK, NEVER, NEVER});
    return find(kind, id);
}

/* A span of 0 stops the timer. */
static void set_timer(TimerKind kind, Int id, ULong span)
{
    Timer *const timer = find_or_add(kind, id);
    const Bool runs = span != 0 && span != NEVER;
    timer->expiry = runs ? clock_now() + span : NEVER;
    timer->real_expiry = runs ? clock_real(VKI_CLOCK_MONOTONIC) + span : NEVER;
    report_earliest();
}

static void delete_timer(TimerKind kind, Int id)
{
    Timer *const timer = find(kind, id);
    if (timer) {
        *timer = timers.items[--timers.count];
        report_earliest();
    }
}

void timers_in_forked_child(void)
{
    timers.count = 0;
    report_earliest();
}

static TimerKind kind_set_by(const Syscall *call)
{
    return call->number == __NR_timer_settime ? POSIX_TIMER : DESCRIPTOR_TIMER;
}

/* For a timerfd that was inherited or duplicated. Dates are far larger than monotonic times. */
static Int guess_clock(ULong expiry, const Task *task)
{
    return expiry >= clock_read(VKI_CLOCK_REALTIME, task) / 2 ? VKI_CLOCK_REALTIME
                                                              : VKI_CLOCK_MONOTONIC;
}

/* A setting is two times: the interval, then the first expiry. */
static Addr first_expiry(Addr setting)
{
    return setting + sizeof(struct vki_timespec);
}

void timers_before_call(SyscallState *call)
{
    const Syscall *const requested = &call->requested;
    if ((requested->number != __NR_timer_settime && requested->number != __NR_timerfd_settime) ||
        !(requested->args[1] & TIMER_ABSTIME))
        return;
    const Task *const task = task_running();
    const ULong expiry = timeouts_read(first_expiry(requested->args[2]), IN_TIMESPEC);
    const Timer *const timer = find(kind_set_by(requested), (Int)requested->args[0]);
    const Bool knows_clock = timer && timer->clock != UNKNOWN_CLOCK;
    const ULong now = clock_read(knows_clock ? timer->clock : guess_clock(expiry, task), task);
    if (expiry == 0 || expiry == NEVER || now == NEVER ||
        !copy_from_client(call->times, requested->args[2], sizeof call->times))
        return;
    call->times[1] = timespec_of(expiry > now ? expiry - now : 1);
    call->issued.args[1] = 0;
    call->issued.args[2] = (Addr)call->times;
}

static ULong span_set_by(const SyscallState *call)
{
    if (call->issued.args[2] == (Addr)call->times)
        return nanoseconds_of(call->times[1]);
    return timeouts_read(first_expiry(call->requested.args[2]), IN_TIMESPEC);
}

void timers_after_call(const SyscallState *call, Word result)
{
    enum { ITIMER_REAL = 0 };
    const UWord *const args = call->requested.args;
    switch (call->requested.number) {
    case NR_ALARM:
        set_timer(INTERVAL_TIMER, ITIMER_REAL, (UInt)args[0] * SECOND);
        break;
    case __NR_setitimer:
        set_timer(INTERVAL_TIMER, (Int)args[0], timeouts_read(first_expiry(args[1]), IN_TIMEVAL));
        break;
    case __NR_timer_create:
        find_or_add(POSIX_TIMER, *(const Int *)args[2])->clock = (Int)args[0];
        break;
    case __NR_timerfd_create:
        find_or_add(DESCRIPTOR_TIMER, (Int)result)->clock = (Int)args[0];
        break;
    case __NR_timer_settime:
    case __NR_timerfd_settime:
        set_timer(kind_set_by(&call->requested), (Int)args[0], span_set_by(call));
        break;
    case __NR_timer_delete:
        delete_timer(POSIX_TIMER, (Int)args[0]);
        break;
    case __NR_close:
        delete_timer(DESCRIPTOR_TIMER, (Int)args[0]);
        break;
    default:
        break;
    }
}
