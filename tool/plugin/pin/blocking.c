#include "pin/blocking.h"

#include "pin/blocking_io.h"
#include "pin/child_waits.h"
#include "pin/clock.h"
#include "pin/futex.h"
#include "pin/held_descriptors.h"
#include "pin/polls.h"
#include "pin/scheduler.h"

static void before_sleep(Task *task, Int clock)
{
    enum { CLOCK_BOOTTIME = 7 };
    const Bool is_plain =
        task->call.timeout.deadline != NEVER &&
        (clock == VKI_CLOCK_REALTIME || clock == VKI_CLOCK_MONOTONIC || clock == CLOCK_BOOTTIME);
    if (!is_plain)
        scheduler_block_in_kernel(task);
    else if (task->wait.outcome == WAIT_TIMED_OUT)
        call_override(&task->call, 0);
    else
        scheduler_wait(task, (Wait){0});
}

/* The others may be spinning until the new thread is there, so the wait has a limit. */
static Bool may_create_thread(const Task *task)
{
    return !scheduler_is_crowded() || clock_now() - task->call.began > 60 * SECOND;
}

/* In one slice a program can start more threads than would ever be alive together natively. The
 * core ends the run when its table is full, so the others first get the time to finish. */
static void before_clone(Task *task)
{
    SyscallState *const call = &task->call;
    if (!call->emulated && scheduler_is_crowded())
        call->began = clock_now();
    if ((call->requested.args[0] & VKI_CLONE_THREAD) && !may_create_thread(task))
        scheduler_wait(task, (Wait){.probe = may_create_thread});
}

void blocking_before_call(Task *task)
{
    const Syscall *const requested = &task->call.requested;
    if (task->call.timeout.is_invalid)
        return;
    held_before_call(requested);
    switch (requested->number) {
    case __NR_futex:
        futex_before_call(task);
        break;
    case __NR_nanosleep:
        before_sleep(task, VKI_CLOCK_MONOTONIC);
        break;
    case __NR_clock_nanosleep:
        before_sleep(task, (Int)requested->args[0]);
        break;
    case __NR_sched_yield:
        call_override(&task->call, 0);
        scheduler_end_slice(task);
        break;
    case __NR_clone:
        before_clone(task);
        break;
    case __NR_exit_group:
    case __NR_execve:
    case __NR_execveat:
        scheduler_wake_sleepers();
        break;
    default:
        if (io_direction(requested))
            io_before_call(task);
        else if (polls_is_poll(requested))
            polls_before_call(task);
        else if (task->call.external || children_call_blocks(requested) ||
                 scheduler_has_seen_race(requested))
            scheduler_block_in_kernel(task);
        break;
    }
}

Word blocking_after_call(Task *task, Word result)
{
    const Syscall *const requested = &task->call.requested;
    if (requested->number == __NR_set_tid_address)
        task->clear_tid = requested->args[0];
    return requested->number == __NR_futex ? futex_after_call(&task->call, result) : result;
}
