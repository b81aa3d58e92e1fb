#include "pin/readings.h"

#include "notes.h"
#include "pin/clock.h"

#include <linux/wait.h>

#define TICK (SECOND / 100)

#define REPORT(address, type, ...)                       \
    do {                                                 \
        const type value = __VA_ARGS__;                  \
        copy_to_client((address), &value, sizeof value); \
    } while (0)

static ULong read_clock(Int id, Task *task)
{
    clock_charge(task);
    return clock_reading(id, task);
}

/* Page faults and context switches vary as much as times do. */
static void report_usage(Addr address, ULong cpu_time)
{
    enum { RESIDENT_KILOBYTES = 64 * 1024 };
    REPORT(address, struct vki_rusage,
           {.ru_utime = timeval_of(cpu_time), .ru_maxrss = RESIDENT_KILOBYTES});
}

static ULong usage_of(Int who, Task *task)
{
    const ULong own = read_clock(who == VKI_RUSAGE_THREAD ? VKI_CLOCK_THREAD_CPUTIME_ID
                                                          : VKI_CLOCK_PROCESS_CPUTIME_ID,
                                 task);
    return who == VKI_RUSAGE_CHILDREN ? clock_children_cpu_time() : own;
}

static void after_wait4(const UWord *args, Int child)
{
    enum { STOPPED_OR_CONTINUED = 0x7f };
    Int status = 0;
    copy_from_client(&status, args[1], sizeof status);
    const Bool is_reaped = (status & STOPPED_OR_CONTINUED) != STOPPED_OR_CONTINUED;
    if (child)
        report_usage(args[3], clock_catch_up_with(child, is_reaped));
}

static void after_waitid(const UWord *args)
{
    vki_siginfo_t info;
    if (!copy_from_client(&info, args[2], sizeof info) || !info._sifields._sigchld._pid)
        return;
    const Bool is_reaped = info.si_code <= VKI_CLD_DUMPED && !(args[3] & WNOWAIT);
    report_usage(args[4], clock_catch_up_with(info._sifields._sigchld._pid, is_reaped));
    info._sifields._sigchld._utime = info._sifields._sigchld._stime = 0;
    copy_to_client(args[2], &info, sizeof info);
}

static void after_adjtimex(struct vki_timex *state, Task *task)
{
    enum { STA_NANO = 0x2000 };
    const ULong now = read_clock(VKI_CLOCK_REALTIME, task);
    state->time = timeval_of(now);
    if (state->status & STA_NANO)
        state->time.tv_usec = timespec_of(now).tv_nsec;
}

static void after_sysinfo(struct vki_sysinfo *info, Task *task)
{
    info->uptime = (Long)(read_clock(VKI_CLOCK_MONOTONIC, task) / SECOND);
    VG_(memset)(info->loads, 0, sizeof info->loads);
}

Word readings_after_call(Task *task, Word result)
{
    const UWord *const args = task->call.asked.args;
    switch (task->call.asked.number) {
    case __NR_clock_gettime: {
        const ULong time = read_clock((Int)args[0], task);
        if (time == NEVER)
            note_inexact("the program read the clock of another process or of a device");
        else
            REPORT(args[1], struct vki_timespec, timespec_of(time));
        break;
    }
    case __NR_clock_getres:
        REPORT(args[1], struct vki_timespec, timespec_of(1));
        break;
    case __NR_gettimeofday:
        REPORT(args[0], struct vki_timeval, timeval_of(read_clock(VKI_CLOCK_REALTIME, task)));
        break;
    case NR_TIME:
        result = (Word)(read_clock(VKI_CLOCK_REALTIME, task) / SECOND);
        REPORT(args[0], Word, result);
        break;
    case __NR_times:
        REPORT(args[0], struct vki_tms,
               {.tms_utime = (Long)(clock_reading(VKI_CLOCK_PROCESS_CPUTIME_ID, task) / TICK),
                .tms_cutime = (Long)(clock_children_cpu_time() / TICK)});
        return (Word)(read_clock(VKI_CLOCK_MONOTONIC, task) / TICK);
    case __NR_getrusage:
        report_usage(args[1], usage_of((Int)args[0], task));
        break;
    case __NR_wait4:
        after_wait4(args, (Int)result);
        break;
    case __NR_waitid:
        after_waitid(args);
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
    case __NR_sched_yield:
        clock_charge(task);
        break;
    default:
        break;
    }
    return result;
}
