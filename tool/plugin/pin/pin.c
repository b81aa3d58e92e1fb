#include "pin/pin.h"

#include "options/options.h"
#include "pin/affinity.h"
#include "pin/child_waits.h"
#include "pin/clock.h"
#include "pin/descriptors.h"
#include "pin/entropy.h"
#include "pin/file_calls.h"
#include "pin/file_dates.h"
#include "pin/file_races.h"
#include "pin/futex.h"
#include "pin/held_descriptors.h"
#include "pin/inodes.h"
#include "pin/mappings.h"
#include "pin/processor.h"
#include "pin/regions.h"
#include "pin/resource_limits.h"
#include "pin/scheduler.h"
#include "pin/syscalls.h"
#include "pin/timers.h"
#include "pin/unpinned.h"
#include "util/notes.h"
#include "util/private_core.h"

#include <pub_tool_options.h>

static CpuSet first_cpus;
static Bool lacks_threads_lever;

void pin_start(const PinState *inherited)
{
    lacks_threads_lever = (options.levers & LEVER_THREADS) && !core_can_unlock();
    if (lacks_threads_lever) {
        options.levers &= ~LEVER_THREADS;
        note_warning("this build cannot pin the order of threads: it cannot use Valgrind's lock");
    }
    processor_start();
    if ((options.levers & LEVER_ENTROPY) && !inherited && VG_(clo_verbosity) > 0)
        print_message("random bytes come from --seed, so keys made in this run are predictable");
    entropy_start(inherited);
    clock_start(inherited);
    children_start(inherited);
    limits_start(inherited);
    if (options.levers)
        file_races_start();
    if (options.levers && !inherited) {
        file_calls_start();
        file_dates_start();
        inodes_start();
    }
    first_cpus = inherited ? inherited->cpus : affinity_all_cpus();
}

PinState pin_state(void)
{
    PinState state = {.children = children_unreaped(), .cpus = task_running()->cpus};
    entropy_save(&state);
    clock_save(&state);
    limits_save(&state);
    return state;
}

void pin_before_fork(void)
{
    entropy_before_fork();
    clock_before_fork();
    if (options.levers)
        file_races_before_fork();
    children_before_fork();
    descriptors_share_all();
    mappings_before_fork();
}

void pin_in_forked_child(Thread *self)
{
    Task *const task = task_of(self->tid);
    entropy_in_forked_child();
    children_in_forked_child();
    timers_in_forked_child();
    clock_in_forked_child(task);
    futex_in_forked_child();
    held_in_forked_child();
    scheduler_in_forked_child(task);
    regions_in_forked_child(task);
}

void pin_before_exit_or_exec(void)
{
    clock_publish_times();
    if (options.levers)
        file_races_before_end();
}

void pin_thread_created(const Thread *parent, Thread *thread)
{
    if (parent && lacks_threads_lever)
        note_unpinned("threads ran, and this build cannot pin their order");
    Task *const task = task_create(thread);
    task->cpus = parent ? task_of(parent->tid)->cpus : first_cpus;
    if (parent) {
        SyscallState *const clone = &task_of(parent->tid)->call;
        clone->new_thread = thread;
        if (clone->requested.args[0] & VKI_CLONE_CHILD_CLEARTID)
            task->clear_tid = clone->requested.args[arch_abi.clone_child_tid];
    }
    scheduler_add(task);
    pin_after_collection_change(thread);
}

void pin_after_collection_change(const Thread *thread)
{
    if (options.levers)
        regions_update(task_of(thread->tid), thread->collected_mask != 0);
}

void pin_after_zero(const Thread *thread)
{
    if (options.levers)
        regions_after_zero(task_of(thread->tid));
}

void pin_thread_exit(Thread *thread)
{
    Task *const task = task_of(thread->tid);
    if (scheduler_is_multithreaded() && task->state == TASK_RUNNING)
        futex_thread_exit(task);
    held_release(&task->call);
    regions_update(task, False);
    scheduler_remove(task);
}

void pin_before_resume(Thread *thread)
{
    Task *const task = task_of(thread->tid);
    pin_notice_restart(task);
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
