/* Valgrind's hooks cannot change a system call. So generated code calls us just before the
 * instruction, and we rewrite the registers; afterwards we restore them and set the result.
 * One call of the program's may take several attempts: a wait that the scheduler emulates sleeps in
 * short futex calls, and a large write to a pipe goes in pieces. Between two attempts the thread is
 * moved back onto the instruction, whose extra executions are taken out of the count. The core thus
 * sees ordinary blocking calls, and delivers signals as it would without us. */
#include "pin/syscalls.h"

#include "callstack/charge.h"
#include "callstack/syscall_counts.h"
#include "options/options.h"
#include "pin/affinity.h"
#include "pin/blocking.h"
#include "pin/blocking_io.h"
#include "pin/bytecode.h"
#include "pin/call_traits.h"
#include "pin/child_waits.h"
#include "pin/clock.h"
#include "pin/descriptors.h"
#include "pin/dropped_libraries.h"
#include "pin/entropy.h"
#include "pin/external.h"
#include "pin/file_dates.h"
#include "pin/file_races.h"
#include "pin/heap_offset.h"
#include "pin/held_descriptors.h"
#include "pin/host.h"
#include "pin/inodes.h"
#include "pin/listings.h"
#include "pin/loader_cache.h"
#include "pin/mappings.h"
#include "pin/polls.h"
#include "pin/proc_files.h"
#include "pin/regions.h"
#include "pin/resource_limits.h"
#include "pin/scheduler.h"
#include "pin/signals.h"
#include "pin/stand_ins.h"
#include "pin/time_calls.h"
#include "pin/timeouts.h"
#include "pin/timers.h"

static Bool is_rewritten(const SyscallState *call)
{
    return VG_(memcmp)(&call->issued, &call->requested, sizeof call->issued) != 0;
}

static void charge(Task *task, ULong time)
{
    clock_charge(task, time);
    scheduler_charge(task, time);
}

static void begin_call(Task *task)
{
    SyscallState *const call = &task->call;
    /* We are not told when a goroutine takes its region to another thread. */
    regions_update(task, task->thread->collected_mask != 0);
    charge(task, MICROSECOND);
    scheduler_note_call(task);
    task->wait = (Wait){0};
    *call = (SyscallState){.requested = client_get_syscall(task->thread->tid)};
    syscall_counts_add(task->thread, call->requested.number);
    call->timeout = timeouts_of(&call->requested, task);
    external_before_call(call);
    dropped_libraries_before_call(&call->requested);
    signals_before_call(&call->requested);
    proc_files_before_call(&call->requested);
}

static void prepare_attempt(Task *task)
{
    SyscallState *const call = &task->call;
    if (options.levers & LEVER_STACK)
        heap_offset_before_call(call);
    if (options.levers & LEVER_CPU)
        affinity_before_call(task);
    if (options.levers & LEVER_CLOCK) {
        time_calls_before_call(call);
        timers_before_call(call);
        timeouts_translate(call);
    }
    if (options.levers & (LEVER_CLOCK | LEVER_DATES))
        file_dates_before_call(&call->requested);
    if (options.levers & LEVER_LOADER)
        loader_cache_before_call(call);
    if (options.levers & LEVER_LIMITS)
        limits_before_call(call);
    if (options.levers & LEVER_LISTINGS)
        listings_before_call(call);
    if (options.levers & LEVER_INODES)
        inodes_before_call(call);
    if (options.levers & LEVER_HOST)
        host_before_call(call);
    if (scheduler_is_multithreaded() || call->emulated)
        blocking_before_call(task);
}

void pin_before_syscall(Run *run)
{
    Task *const task = task_running();
    SyscallState *const call = &task->call;
    if (!call->rewound) {
        begin_call(task);
    } else if (run) {
        charge_correction(task->thread, run, -1);
    } else {
        thread_add_to_clock(task->thread, -1);
    }
    call->issued = call->requested;
    call->rewound = call->repeats = call->overridden = False;
    call->in_flight = True;

    if (task->state == TASK_RUNNING)
        prepare_attempt(task);
    if (call->repeats || task->state == TASK_READY || task->state == TASK_WAITING)
        scheduler_sleep_in_call(task);
    if (is_rewritten(call))
        client_set_syscall(task->thread->tid, &call->issued);
}

const Syscall *pin_effective_call(const Thread *thread, const Syscall *issued)
{
    const SyscallState *const call = &task_of(thread->tid)->call;
    return call->overridden && !call->repeats ? &call->requested : issued;
}

static void end_attempt(Task *task)
{
    SyscallState *const call = &task->call;
    call->in_flight = False;
    if (is_rewritten(call))
        client_set_syscall(task->thread->tid, &call->requested);
    io_end_attempt(call);
    limits_end_attempt(call);
    if (task->state == TASK_IN_KERNEL)
        scheduler_return_from_kernel(task);
}

/* Replaces what a successful call has told of this machine. Dates go by real inode numbers. */
static void pin_machine(Task *task, Word result)
{
    const Syscall *const requested = &task->call.requested;
    if (options.levers & (LEVER_CLOCK | LEVER_DATES))
        file_dates_after_call(task);
    if (options.levers & LEVER_DATES)
        bytecode_after_call(task, result);
    if (options.levers & LEVER_INODES)
        inodes_after_call(&task->call, result);
    if (options.levers & LEVER_LOADER)
        loader_cache_after_call(task, result);
    if (options.levers & LEVER_HOST)
        host_after_call(requested);
    if ((options.levers & (LEVER_CLOCK | LEVER_LIMITS)) && requested->number == __NR_sysinfo)
        stand_ins_pin_memory((struct vki_sysinfo *)requested->args[0]);
}

/* Returns the result that the program gets. */
static Word finish_call(Task *task, Word result)
{
    SyscallState *const call = &task->call;
    if (options.levers & LEVER_LISTINGS)
        result = listings_after_call(call, result);
    external_after_call(call, result);
    timeouts_after_call(call, result);
    file_races_after_call(&call->requested, result);
    if (options.levers & LEVER_LIMITS)
        limits_after_call(call, result);
    else
        descriptors_note_scan(&call->requested, result);
    held_release(call);
    if (result < 0)
        return result;
    charge(task, call_extra_time(&call->requested, result));

    /* The program may use the id before the new thread has told us. */
    if (call->new_thread && (call->requested.args[0] & VKI_CLONE_THREAD))
        call->new_thread->kernel_id = (Int)result;
    /* A pool's threads then reach their first wait, however soon a region starts. */
    if (call->new_thread && !task->is_counted)
        scheduler_end_slice(task);
    children_after_call(&call->requested, result);
    descriptors_after_call(&call->requested, result);
    mappings_after_call(&call->requested, result);
    dropped_libraries_after_call(&call->requested, result);
    polls_after_call(&call->requested);
    signals_after_call(task, result);
    proc_files_after_call(&call->requested, result);
    if (options.levers & LEVER_STACK)
        result = heap_offset_after_call(&call->requested, result);
    if (options.levers & LEVER_ENTROPY)
        entropy_after_call(&call->requested, result);
    pin_machine(task, result);
    if (options.levers & LEVER_CLOCK) {
        result = timers_after_call(call, result);
        result = time_calls_after_call(task, result);
    }
    if (options.levers & LEVER_THREADS)
        result = blocking_after_call(task, result);
    return result;
}

void pin_after_syscall(Thread *thread, Word kernel_result)
{
    Task *const task = task_of(thread->tid);
    SyscallState *const call = &task->call;
    if (!call->in_flight)
        return;
    Word result = call->overridden ? call->result : kernel_result;
    const Bool moved_bytes = !call->repeats && (call->unblocked || call->done > 0);
    end_attempt(task);
    if (moved_bytes)
        result = io_after_attempt(task, result);

    if (call->repeats) {
        client_set_syscall(thread->tid, &call->requested);
        client_step_syscall(thread->tid, -1);
        call->rewound = True;
        return;
    }
    result = finish_call(task, result);
    if (is_rewritten(call) || result != kernel_result)
        client_set_register(thread->tid, arch_abi.result, result);
}

void pin_notice_restart(Task *task)
{
    if (task->call.in_flight) {
        end_attempt(task);
        task->call.rewound = True;
    }
}

/* Ends an emulated wait the way that the kernel would for a signal with a handler. */
static void interrupt(Task *task, Int signal)
{
    SyscallState *const call = &task->call;
    Word result = -EINTR;
    if (call->done > 0)
        result = (Word)call->done;
    else if (task->wait.futex && task->wait.outcome == WAIT_WOKEN)
        result = 0;
    if (task->state == TASK_WAITING)
        scheduler_wake(task);
    const Bool always_restarts = call->requested.number == __NR_clone;
    if (always_restarts || (result == -EINTR && call->restartable && signals_restart(signal)))
        return;
    client_step_syscall(task->thread->tid, +1);
    client_set_register(task->thread->tid, arch_abi.result, finish_call(task, result));
}

void pin_before_signal(Thread *thread, Int signal)
{
    Task *const task = task_of(thread->tid);
    signals_note_arrival(signal);
    pin_notice_restart(task);
    if (task->call.rewound && task->call.emulated)
        interrupt(task, signal);
    task->call.rewound = False;
    held_release(&task->call);
}
