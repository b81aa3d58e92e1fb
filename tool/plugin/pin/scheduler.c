/* A task is the token's holder, ready, in an emulated wait, or blocked in the kernel. The first
 * three change only at points that the instruction clock fixes, so the order repeats. A return from
 * the kernel may come at any time, and is noted as unpinned if other threads ran meanwhile.
 *
 * Real time enters in two places, both run by threads that wait for the token. While no task can
 * run, one of them polls for timeouts and descriptors. And they take the token from a holder that
 * has blocked in a call that we did not expect to block. */
#include "pin/scheduler.h"

#include "options/options.h"
#include "pin/clock.h"
#include "pin/unpinned.h"
#include "util/private_core.h"

#include <linux/futex.h>
#include <pub_tool_threadstate.h>

/* In instructions. Changing one changes the counts of programs with threads. */
enum {
    SLICE = 1000000,            /* a millisecond of the clock lever's time */
    SLICE_WHEN_SPINNING = 2000, /* short, since the awaited thread cannot run meanwhile */
};

enum { MAX_RENEWALS = 100 }; /* of a slice, in one turn */

/* In real time: how often a waiting thread checks on the holder, how long any one call may keep the
 * token, and how often descriptors are probed while no thread can run. */
#define CHECK_INTERVAL (5 * MILLISECOND)
#define MAX_CALL_TIME (2 * SECOND)
#define MIN_PROBE_INTERVAL (50 * MICROSECOND)
#define MAX_PROBE_INTERVAL (2 * MILLISECOND)

typedef struct {
    Task *first, *last;
} Queue;

static UInt tasks;
static Bool was_multithreaded;
static Task *holder;
static Queue ready, waiting;
static ULong turns;          /* given so far */
static ULong renewals;       /* in this turn */
static ULong syscalls;       /* begun so far */
static Bool has_raced[1024]; /* by the call's number; the kernel's are all lower */

/* While there is no holder. */
static struct {
    ULong since, since_real;
    const Task *poller; /* the waiting task that checks timeouts and descriptors */
} idle;

/* ---- Queues ---- */

static void enqueue(Queue *queue, Task *task)
{
    task->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = task;
    queue->last = task;
}

static void dequeue(Queue *queue, const Task *task)
{
    Task *previous = NULL;
    for (Task *other = queue->first; other != task; other = other->next)
        previous = other;
    *(previous ? &previous->next : &queue->first) = task->next;
    if (queue->last == task)
        queue->last = previous;
}

/* ---- The token ---- */

static void wake_thread(Task *task)
{
    if (task->thread->tid == VG_(get_running_tid)())
        return;
    task->wake_futex++;
    SYSCALL(futex, (Addr)&task->wake_futex, FUTEX_WAKE_PRIVATE, 1);
}

static void give_token_to_next(void)
{
    holder = ready.first;
    dequeue(&ready, holder);
    holder->state = TASK_RUNNING;
    holder->slice_end = thread_clock(holder->thread) + SLICE;
    turns++;
    renewals = 0;
    wake_thread(holder);
}

static void make_ready(Task *task)
{
    task->state = TASK_READY;
    enqueue(&ready, task);
}

static void end_wait(Task *task, WaitOutcome outcome)
{
    dequeue(&waiting, task);
    task->wait.outcome = outcome;
    make_ready(task);
}

static void end_finished_waits(void)
{
    for (Task *task = waiting.first, *next; task; task = next) {
        next = task->next;
        if (task->wait.probe && task->wait.probe(task)) {
            end_wait(task, WAIT_WOKEN);
        } else if (clock_has_reached(task->call.timeout.deadline)) {
            clock_note_use(CLOCK_INTERRUPTS, task->is_counted);
            end_wait(task, WAIT_TIMED_OUT);
        }
    }
}

static void choose_poller(void)
{
    idle.poller = waiting.last;
    if (waiting.last)
        wake_thread(waiting.last);
}

static void pass_token(void)
{
    holder = NULL;
    end_finished_waits();
    if (ready.first) {
        give_token_to_next();
        return;
    }
    idle.since = clock_now();
    idle.since_real = clock_real(VKI_CLOCK_MONOTONIC);
    choose_poller();
}

/* ---- Checks by the threads that wait for the token ---- */

/* Time jumps to the first timeout, but only once that long has really passed: other processes must
 * get the time that the program meant them to have. Returns how long to sleep. */
static ULong poll_while_idle(void)
{
    ULong first_timeout = NEVER;
    Bool has_probes = False;
    for (const Task *task = waiting.first; task; task = task->next) {
        first_timeout = MIN(first_timeout, task->call.timeout.deadline);
        has_probes |= task->wait.probe != NULL;
    }
    const ULong idle_for = clock_real(VKI_CLOCK_MONOTONIC) - idle.since_real;
    const ULong due_after = first_timeout - MIN(first_timeout, idle.since);
    if (idle_for >= due_after)
        clock_advance_to(first_timeout);
    end_finished_waits();
    if (ready.first) {
        give_token_to_next();
        return 0;
    }
    const ULong next_probe =
        has_probes ? MIN(MAX(idle_for / 2, MIN_PROBE_INTERVAL), MAX_PROBE_INTERVAL) : NEVER;
    return MIN(due_after - MIN(due_after, idle_for), next_probe);
}

/* Whether the thread is certainly asleep in the program's call, and not busy, waiting for the disk
 * or waiting for the core's lock. Those end by themselves, and later on a loaded machine. */
static Bool is_asleep_in_call(const Task *task)
{
    HChar stat[64], actual[64], expected[64];
    if (!thread_read_proc(task->thread, "stat", stat, sizeof stat) ||
        !thread_read_proc(task->thread, "syscall", actual, sizeof actual))
        return False;
    const Syscall *const call = &task->call.issued;
    VG_(sprintf)(expected, "%lu 0x%lx ", call->number, call->args[0]);
    return VG_(strstr)(stat, ") S ") && starts_with(actual, expected);
}

/* A call that we did not expect to block may wait for one of the threads that wait for it. */
static void check_holder(void)
{
    static ULong checked_call, running_since;
    if (!holder->call.in_flight || holder->call.repeats)
        return;
    const ULong now = clock_real(VKI_CLOCK_MONOTONIC);
    if (checked_call != syscalls)
        running_since = now;
    checked_call = syscalls;
    const ULong running_for = now - running_since;
    if (running_for >= MAX_CALL_TIME ||
        (running_for >= CHECK_INTERVAL && is_asleep_in_call(holder))) {
        if (!holder->call.external)
            clock_note_wait_start(&holder->call);
        holder->call.external = True;
        scheduler_block_in_kernel(holder);
    }
}

/* Returns how long the task may sleep now. With many threads, each checks less often. */
static ULong run_checks(const Task *task)
{
    const ULong longest = CHECK_INTERVAL * tasks;
    if (holder && holder != task)
        check_holder();
    if (holder || idle.poller != task)
        return longest;
    const ULong timeout = poll_while_idle();
    return holder ? longest : MIN(timeout, longest);
}

void scheduler_sleep(Task *task)
{
    const ThreadId tid = task->thread->tid;
    while (task != holder) {
        const struct vki_timespec timeout = timespec_of(CHECK_INTERVAL * tasks);
        const UInt wake_futex = task->wake_futex;
        core_unlock(tid);
        SYSCALL(futex, (Addr)&task->wake_futex, FUTEX_WAIT_PRIVATE, wake_futex, (Addr)&timeout);
        if (!core_relock(tid))
            return;
        run_checks(task);
    }
}

void scheduler_sleep_in_call(Task *task)
{
    SyscallState *const call = &task->call;
    call->repeats = True;
    call->times[0] = timespec_of(run_checks(task));
    if (task == holder)
        call_override(call, 0);
    else
        call->issued = (Syscall){
            __NR_futex,
            {(Addr)&task->wake_futex, FUTEX_WAIT_PRIVATE, task->wake_futex, (Addr)call->times}};
}

void scheduler_wake_sleepers(void)
{
    for (Task *task = ready.first; task; task = task->next)
        wake_thread(task);
}

/* ---- Adding and removing threads ---- */

Bool scheduler_may_preempt(void)
{
    return (options.levers & LEVER_THREADS) && (was_multithreaded || !core_can_discard_anywhere());
}

Bool scheduler_is_multithreaded(void)
{
    return tasks > 1;
}

Bool scheduler_is_crowded(void)
{
    enum { SPARE = 8 }; /* the core frees a thread's slot some time after we drop its task */
    return tasks + SPARE >= VG_N_THREADS && ready.first;
}

void scheduler_add(Task *task)
{
    if (!(options.levers & LEVER_THREADS))
        return;
    task->other_slice = SLICE;
    make_ready(task);
    if (++tasks == 1) {
        give_token_to_next();
    } else if (tasks == 2) {
        holder->slice_end = thread_clock(holder->thread) + SLICE;
        /* A program with one thread does not pay for the check in every block. */
        if (!scheduler_may_preempt())
            engine->discard_code();
        was_multithreaded = True;
    }
}

void scheduler_remove(Task *task)
{
    if (!(options.levers & LEVER_THREADS))
        return;
    tasks--;
    if (task->state == TASK_READY || task->state == TASK_WAITING)
        dequeue(task->state == TASK_READY ? &ready : &waiting, task);
    if (task == holder)
        pass_token();
    else if (!holder && idle.poller == task)
        choose_poller();
}

void scheduler_in_forked_child(Task *self)
{
    if (!(options.levers & LEVER_THREADS))
        return;
    ready = waiting = (Queue){0};
    tasks = 1;
    holder = self;
}

/* ---- Slices ---- */

ULong scheduler_deadline(Task *task)
{
    const ULong clock = thread_clock(task->thread);
    /* The system call instruction alone may always run again. */
    if (task->call.rewound || (task == holder && tasks == 1))
        return NEVER;
    /* Where else the core resumes a thread depends on the engine. */
    const Bool may_switch = task == holder && task->may_switch;
    task->may_switch &= !may_switch;
    if (may_switch && clock >= task->slice_end) {
        end_finished_waits();
        make_ready(task);
        give_token_to_next();
    }
    return task == holder ? MAX(task->slice_end, 1) : 0;
}

void scheduler_preempt(Addr from, Addr to)
{
    Task *const task = task_running();
    if (to <= from) {
        task->may_switch = True;
        thread_stop(task->thread);
    }
}

void scheduler_note_call(Task *task)
{
    task->may_switch = True;
    syscalls++;
}

void scheduler_charge(Task *task, ULong time)
{
    task->slice_end -= MIN(task->slice_end, time);
}

void scheduler_end_slice(Task *task)
{
    task->slice_end = 0;
}

static Bool takes_turns(const Task *task)
{
    return task == holder && tasks > 1;
}

/* For a change that the thread's own code brings about, without going back to the core. */
static void move_slice_end(Task *task, ULong left)
{
    task->slice_end = thread_clock(task->thread) + left;
    task->may_switch = False;
    thread_move_deadline(task->thread, MAX(task->slice_end, 1));
}

void scheduler_swap_slices(Task *task)
{
    if (!takes_turns(task))
        return;
    const ULong left = task->slice_end - MIN(task->slice_end, thread_clock(task->thread));
    move_slice_end(task, task->other_slice);
    task->other_slice = left;
}

/* There is a limit, since the task may do this in a loop that waits for another. */
void scheduler_renew_slices(Task *task)
{
    if (!takes_turns(task) || renewals++ >= MAX_RENEWALS)
        return;
    move_slice_end(task, SLICE);
    task->other_slice = SLICE;
}

void scheduler_spin(void)
{
    if (holder)
        holder->slice_end =
            MIN(holder->slice_end, thread_clock(holder->thread) + SLICE_WHEN_SPINNING);
}

/* ---- Waits ---- */

void scheduler_wait(Task *task, Wait wait)
{
    task->call.emulated = task->call.repeats = True;
    task->wait = wait;
    task->state = TASK_WAITING;
    enqueue(&waiting, task);
    pass_token();
}

Task *scheduler_first_waiting(void)
{
    return waiting.first;
}

void scheduler_wake(Task *task)
{
    end_wait(task, WAIT_WOKEN);
    if (!holder)
        give_token_to_next();
}

void scheduler_block_in_kernel(Task *task)
{
    task->state = TASK_IN_KERNEL;
    task->blocked_in_turn = turns;
    pass_token();
}

Bool scheduler_has_seen_race(const Syscall *call)
{
    return has_raced[call->number % COUNT_OF(has_raced)];
}

void scheduler_return_from_kernel(Task *task)
{
    if (task->blocked_in_turn != turns) {
        note_unpinned("a thread came back from the kernel in a race with other threads");
        has_raced[task->call.requested.number % COUNT_OF(has_raced)] = True;
    }
    make_ready(task);
    if (!holder)
        give_token_to_next();
}
