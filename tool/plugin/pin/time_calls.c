#include "pin/time_calls.h"

#include "pin/clock.h"
#include "pin/unpinned.h"

#define TICK (SECOND / 100) /* the kernel's USER_HZ */

#define REPORT(address, type, ...)                       \
    do {                                                 \
        const type value = __VA_ARGS__;                  \
        copy_to_client((address), &value, sizeof value); \
    } while (0)

/* Page faults and context switches vary as much as times do. */
void time_calls_report_usage(Addr address, ULong cpu_time)
{
    enum { RESIDENT_KILOBYTES = 64 * 1024 };
    REPORT(address, struct vki_rusage,
           {.ru_utime = timeval_of(cpu_time), .ru_maxrss = RESIDENT_KILOBYTES});
}

static ULong usage_of(Int who, const Task *task)
{
    if (who == VKI_RUSAGE_CHILDREN)
        return clock_children_cpu_time();
    return clock_read(who == VKI_RUSAGE_THREAD ? VKI_CLOCK_THREAD_CPUTIME_ID
                                               : VKI_CLOCK_PROCESS_CPUTIME_ID,
                      task);
}

static void after_adjtimex(struct vki_timex *state, const Task *task)
{
    enum { STA_NANO = 0x2000 };
    const ULong now = clock_read(VKI_CLOCK_REALTIME, task);
    state->time = timeval_of(now);
    if (state->status & STA_NANO)
        state->time.tv_usec = timespec_of(now).tv_nsec;
}

static void after_sysinfo(struct vki_sysinfo *info, const Task *task)
{
    info->uptime = (Long)(clock_read(VKI_CLOCK_MONOTONIC, task) / SECOND);
    VG_(memset)(info->loads, 0, sizeof info->loads);
}

static Bool reads_clock(UInt number)
{
    return number == __NR_clock_gettime || number == __NR_gettimeofday || number == NR_TIME ||
           number == __NR_times || number == __NR_getrusage;
}

Word time_calls_after_call(const Task *task, Word result)
{
    if (reads_clock(task->call.requested.number))
        clock_note_use(CLOCK_IS_READ, task->is_counted);
    const UWord *const args = task->call.requested.args;
    switch (task->call.requested.number) {
    case __NR_clock_gettime: {
        const ULong time = clock_read((Int)args[0], task);
        if (time == NEVER)
            note_unpinned("the program read the clock of another process or of a device");
        else
            REPORT(args[1], struct vki_timespec, timespec_of(time));
        break;
    }
    case __NR_clock_getres:
        REPORT(args[1], struct vki_timespec, timespec_of(1));
        break;
    case __NR_gettimeofday:
        REPORT(args[0], struct vki_timeval, timeval_of(clock_read(VKI_CLOCK_REALTIME, task)));
        break;
    case NR_TIME:
        result = (Word)(clock_read(VKI_CLOCK_REALTIME, task) / SECOND);
        REPORT(args[0], Word, result);
        break;
    case __NR_times:
        REPORT(args[0], struct vki_tms,
               {.tms_utime = (Long)(clock_read(VKI_CLOCK_PROCESS_CPUTIME_ID, task) / TICK),
                .tms_cutime = (Long)(clock_children_cpu_time() / TICK)});
        return (Word)(clock_read(VKI_CLOCK_MONOTONIC, task) / TICK);
    case __NR_getrusage:
        time_calls_report_usage(args[1], usage_of((Int)args[0], task));
        break;
    case __NR_adjtimex:
        after_adjtimex((struct vki_timex *)args[0], task);
        break;
    case __NR_clock_adjtime:
        if ((Int)args[0] == VKI_CLOCK_REALTIME)
            after_adjtimex((struct vki_timex *)args[1], task);
        break;
    case __NR_sysinfo:
        after_sysinfo((struct vki_sysinfo *)args[0], task);
        break;
    default:
        break;
    }
    return result;
}

static Bool adjusts_clock(Addr timex)
{
    enum { ADJ_OFFSET_SS_READ = 0xa001 };
    UInt modes = 0;
    copy_from_client(&modes, timex, sizeof modes);
    return modes != 0 && modes != ADJ_OFFSET_SS_READ;
}

static Bool sets_clock(const Syscall *call)
{
    switch (call->number) {
    case __NR_clock_settime:
    case __NR_settimeofday:
        return True;
    case __NR_adjtimex:
        return adjusts_clock(call->args[0]);
    case __NR_clock_adjtime:
        return adjusts_clock(call->args[1]);
    case __NR_ioctl:
        return (UInt)call->args[1] == RTC_SET_TIME;
    default:
        return False;
    }
}

void time_calls_before_call(SyscallState *call)
{
    if (sets_clock(&call->requested))
        call_override(call, -EPERM);
}
