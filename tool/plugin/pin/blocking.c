#include "pin/blocking.h"

#include "pin/blocking_io.h"
#include "pin/child_waits.h"
#include "pin/clock.h"
#include "pin/futex.h"
#include "pin/polls.h"
#include "pin/scheduler.h"

static void before_sleep(Task *task, Int clock)
{
    enum { CLOCK_BOOTTIME = 7 };
    const Bool is_plain =
        task->call.timeout.deadline != NEVER &&
        (clock == VKI_CLOCK_REALTIME || clock == VKI_CLOCK_MONOTONIC || clock == CLOCK_BOOTTIME);
    if (!is_plain)
        scheduler_step_out(task);
    else if (task->wait.outcome == WAIT_TIMED_OUT)
        call_answer(&task->call, 0);
    else
        scheduler_wait(task, (Wait){0});
}

void blocking_before_call(Task *task)
{
    const Syscall *const asked = &task->call.asked;
    if (task->call.timeout.is_invalid)
        return;
    switch (asked->number) {
    case __NR_futex:
        futex_before_call(task);
        break;
    case __NR_nanosleep:
        before_sleep(task, VKI_CLOCK_MONOTONIC);
        break;
    case __NR_clock_nanosleep:
        before_sleep(task, (Int)asked->args[0]);
        break;
    case __NR_sched_yield:
        call_answer(&task->call, 0);
        scheduler_end_slice(task);
        break;
    case __NR_exit_group:
    case __NR_execve:
    case __NR_execveat:
        scheduler_rouse_all();
        break;
    default:
        if (io_direction(asked))
            io_before_call(task);
        else if (polls_include(asked))
            polls_before_call(task);
        else if (task->call.outside || children_awaited_by(asked) || scheduler_has_seen_race(asked))
            scheduler_step_out(task);
        break;
    }
}

Word blocking_after_call(Task *task, Word result)
{
    const Syscall *const asked = &task->call.asked;
    if (asked->number == __NR_set_tid_address)
        task->clear_tid = asked->args[0];
    return asked->number == __NR_futex ? futex_after_call(&task->call, result) : result;
}
