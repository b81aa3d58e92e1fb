#include "pin/timers.h"

#include "options/options.h"
#include "pin/clock.h"
#include "pin/timeouts.h"
#include "pin/unpinned.h"

enum { ITIMER_REAL = 0 };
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
    timer->real_expiry = runs ? clock_real(VKI_CLOCK_MONOTONIC) + span * options.slow_clock : NEVER;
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

static void make_relative(SyscallState *call)
{
    const Syscall *const requested = &call->requested;
    const Task *const task = task_running();
    const ULong expiry = call->timer_span;
    const Timer *const timer = find(kind_set_by(requested), (Int)requested->args[0]);
    const Bool knows_clock = timer && timer->clock != UNKNOWN_CLOCK;
    const ULong now = clock_read(knows_clock ? timer->clock : guess_clock(expiry, task), task);
    if (expiry == 0 || expiry == NEVER || now == NEVER ||
        !copy_from_client(call->times, requested->args[2], sizeof call->times))
        return;
    call->timer_span = expiry > now ? expiry - now : 1;
    call->times[1] = timespec_of(call->timer_span);
    call->issued.args[1] = 0;
    call->issued.args[2] = (Addr)call->times;
}

/* For --slow-clock. */
static void stretch(SyscallState *call, UInt argument, TimeFormat format)
{
    if (options.slow_clock == 1 || call->timer_span > NEVER / 2 / options.slow_clock ||
        !copy_from_client(call->times, call->requested.args[argument], sizeof call->times))
        return;
    const ULong span = call->timer_span * options.slow_clock;
    call->times[1] = timespec_of(span);
    if (format == IN_TIMEVAL)
        call->times[1].tv_nsec = timeval_of(span).tv_usec;
    call->issued.args[argument] = (Addr)call->times;
}

/* The setting is read now, since the kernel may put the old one in its place. */
void timers_before_call(SyscallState *call)
{
    const Syscall *const requested = &call->requested;
    if (requested->number == NR_ALARM) {
        call->issued.args[0] = MIN((UInt)requested->args[0] * options.slow_clock, (UInt)-1);
    } else if (requested->number == __NR_setitimer) {
        call->timer_span = timeouts_read(first_expiry(requested->args[1]), IN_TIMEVAL);
        stretch(call, 1, IN_TIMEVAL);
    } else if (requested->number == __NR_timer_settime ||
               requested->number == __NR_timerfd_settime) {
        call->timer_span = timeouts_read(first_expiry(requested->args[2]), IN_TIMESPEC);
        if (requested->args[1] & TIMER_ABSTIME)
            make_relative(call);
        if (!(call->issued.args[1] & TIMER_ABSTIME))
            stretch(call, 2, IN_TIMESPEC);
    }
}

/* Given the kernel's answer. The timer still expires by real time, so ours never reaches 0. */
static ULong time_left(TimerKind kind, Int id, ULong real_left)
{
    const Timer *const timer = find(kind, id);
    const Bool runs = timer && timer->expiry != NEVER;
    if (!runs && real_left == 0)
        return 0;
    const ULong now = clock_now();
    if (runs && real_left > 0 && clock_real(VKI_CLOCK_MONOTONIC) < timer->real_expiry &&
        (kind == INTERVAL_TIMER ? id == ITIMER_REAL : !clock_is_cpu_time(timer->clock)))
        return MAX(timer->expiry, now + MICROSECOND) - now;
    note_unpinned("the program read a timer that had expired, was inherited or runs on CPU time");
    return real_left;
}

static void report_setting(TimerKind kind, Int id, Addr setting)
{
    const TimeFormat format = kind == INTERVAL_TIMER ? IN_TIMEVAL : IN_TIMESPEC;
    if (setting)
        timeouts_write(first_expiry(setting), format,
                       time_left(kind, id, timeouts_read(first_expiry(setting), format)));
}

/* The kernel rounds to the nearest second, but never to 0. */
static Word seconds_left_of_alarm(Word real_left)
{
    const ULong left = time_left(INTERVAL_TIMER, ITIMER_REAL, real_left * SECOND);
    return left ? (Word)MAX((left + SECOND / 2) / SECOND, 1) : 0;
}

Word timers_after_call(const SyscallState *call, Word result)
{
    const UWord *const args = call->requested.args;
    const Int id = (Int)args[0];
    switch (call->requested.number) {
    case NR_ALARM:
        result = seconds_left_of_alarm(result);
        set_timer(INTERVAL_TIMER, ITIMER_REAL, (UInt)args[0] * SECOND);
        break;
    case __NR_getitimer:
        report_setting(INTERVAL_TIMER, id, args[1]);
        break;
    case __NR_setitimer:
        report_setting(INTERVAL_TIMER, id, args[2]);
        set_timer(INTERVAL_TIMER, id, call->timer_span);
        break;
    case __NR_timer_create:
        find_or_add(POSIX_TIMER, *(const Int *)args[2])->clock = id;
        break;
    case __NR_timerfd_create:
        find_or_add(DESCRIPTOR_TIMER, (Int)result)->clock = id;
        break;
    case __NR_timer_gettime:
        report_setting(POSIX_TIMER, id, args[1]);
        break;
    case __NR_timerfd_gettime:
        report_setting(DESCRIPTOR_TIMER, id, args[1]);
        break;
    case __NR_timer_settime:
    case __NR_timerfd_settime:
        report_setting(kind_set_by(&call->requested), id, args[3]);
        set_timer(kind_set_by(&call->requested), id, call->timer_span);
        break;
    case __NR_timer_delete:
        delete_timer(POSIX_TIMER, id);
        break;
    case __NR_close:
        delete_timer(DESCRIPTOR_TIMER, id);
        break;
    default:
        break;
    }
    return result;
}
