/* Passes each event to the levers, and steers a system call through its trips to the kernel. */
#include "pin/pin.h"

#include "callstack/charge.h"
#include "options/options.h"
#include "pin/affinity.h"
#include "pin/blocking.h"
#include "pin/blocking_io.h"
#include "pin/child_waits.h"
#include "pin/clock.h"
#include "pin/descriptors.h"
#include "pin/entropy.h"
#include "pin/external.h"
#include "pin/futex.h"
#include "pin/initial_stack.h"
#include "pin/mappings.h"
#include "pin/polls.h"
#include "pin/proc_files.h"
#include "pin/processor.h"
#include "pin/scheduler.h"
#include "pin/signals.h"
#include "pin/time_calls.h"
#include "pin/timeouts.h"
#include "pin/timers.h"
#include "util/notes.h"
#include "util/private_core.h"

#include <pub_tool_options.h>

static Bool is_first_program;
static CpuSet first_cpus;
static Thread *newest_thread;

/* ---- Processes and threads ---- */

void pin_start(const PinState *inherited)
{
    is_first_program = !inherited;
    if ((options.levers & LEVER_THREADS) && !core_can_unlock()) {
        options.levers &= ~LEVER_THREADS;
        note_warning("this build cannot pin the order of threads: Valgrind's lock is out of reach");
    }
    if (options.levers && processor_unpinned())
        note_warning("%s", processor_unpinned());
    if ((options.levers & LEVER_ENTROPY) && is_first_program && VG_(clo_verbosity) > 0)
        print_message("random bytes come from --seed, so keys made in this run are predictable");
    entropy_start(inherited);
    clock_start(inherited);
    first_cpus = inherited ? inherited->cpus : affinity_all_cpus();
}

PinState pin_state(void)
{
    PinState state = {.cpus = task_running()->cpus};
    entropy_save(&state);
    clock_save(&state);
    return state;
}

void pin_before_fork(void)
{
    entropy_before_fork();
    children_before_fork();
    descriptors_share_all();
}

void pin_in_forked_child(Thread *self)
{
    Task *const task = task_of(self->tid);
    entropy_in_forked_child();
    children_forget_all();
    timers_forget_all();
    clock_in_forked_child(task);
    futex_in_forked_child();
    scheduler_in_forked_child(task);
}

void pin_before_exit_or_exec(void)
{
    clock_publish_times();
}

void pin_thread_created(const Thread *parent, Thread *thread)
{
    Task *const task = task_create(thread);
    task->cpus = parent ? task_of(parent->tid)->cpus : first_cpus;
    if (parent) {
        const Syscall *const clone = &task_of(parent->tid)->call.requested;
        if (clone->args[0] & VKI_CLONE_CHILD_CLEARTID)
            task->clear_tid = clone->args[arch_abi.clone_child_tid];
    }
    newest_thread = thread;
    scheduler_add(task);
}

void pin_thread_exit(Thread *thread)
{
    Task *const task = task_of(thread->tid);
    if (scheduler_is_multithreaded() && task->state == TASK_RUNNING)
        futex_thread_exit(task);
    scheduler_remove(task);
}

/* ---- System calls ---- */

static Bool is_rewritten(const SyscallState *call)
{
    return VG_(memcmp)(&call->issued, &call->requested, sizeof call->issued) != 0;
}

static void begin_call(Task *task)
{
    SyscallState *const call = &task->call;
    clock_charge(task);
    scheduler_charge_call(task);
    task->wait = (Wait){0};
    *call = (SyscallState){.requested = client_get_syscall(task->thread->tid)};
    call->timeout = timeouts_of(&call->requested, task);
    external_before_call(call);
}

static void prepare_attempt(Task *task)
{
    SyscallState *const call = &task->call;
    if (options.levers & LEVER_CPU)
        affinity_before_call(task);
    if (options.levers & LEVER_CLOCK) {
        time_calls_before_call(call);
        timers_before_call(call);
        timeouts_translate(call);
    }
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

static void end_attempt(Task *task)
{
    SyscallState *const call = &task->call;
    call->in_flight = False;
    if (is_rewritten(call))
        client_set_syscall(task->thread->tid, &call->requested);
    io_end_attempt(call);
    if (task->state == TASK_IN_KERNEL)
        scheduler_return_from_kernel(task);
}

/* Returns the result that the program gets. */
static Word finish_call(Task *task, Word result)
{
    SyscallState *const call = &task->call;
    external_after_call(call, result);
    timeouts_after_call(call, result);
    if (result < 0)
        return result;

    /* The program may use the id before the new thread has told us. */
    if (call->requested.number == __NR_clone && (call->requested.args[0] & VKI_CLONE_THREAD))
        newest_thread->kernel_id = (Int)result;
    children_after_call(&call->requested, result);
    descriptors_after_call(&call->requested, result);
    mappings_after_call(&call->requested, result);
    polls_after_call(&call->requested);
    signals_after_call(task, result);
    proc_files_after_call(&call->requested, result);
    if (options.levers & LEVER_ENTROPY)
        entropy_after_call(&call->requested, result);
    if (options.levers & LEVER_CLOCK) {
        timers_after_call(call, result);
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

/* When a signal comes, the core may move a thread back onto its call without telling us. */
static void notice_restart(Task *task)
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
    if (result == -EINTR && call->restartable && signals_restart(signal))
        return;
    client_step_syscall(task->thread->tid, +1);
    client_set_register(task->thread->tid, arch_abi.result, finish_call(task, result));
}

void pin_before_signal(Thread *thread, Int signal)
{
    Task *const task = task_of(thread->tid);
    signals_note_arrival(signal);
    notice_restart(task);
    if (task->call.rewound && task->call.emulated)
        interrupt(task, signal);
    task->call.rewound = False;
}

/* ---- Generated code ---- */

void pin_before_resume(Thread *thread)
{
    static Bool has_begun;
    if (UNLIKELY(!has_begun)) {
        has_begun = True;
        initial_stack_pin(thread->tid, is_first_program);
    }
    Task *const task = task_of(thread->tid);
    notice_restart(task);
    if (options.levers & LEVER_THREADS) {
        futex_await_exit();
        thread->engine_state.deadline = scheduler_deadline(task);
    }
}

void pin_after_pause(Thread *thread)
{
    if (thread->engine_state.deadline == 0 && !task_of(thread->tid)->call.in_flight)
        scheduler_sleep(task_of(thread->tid));
}
