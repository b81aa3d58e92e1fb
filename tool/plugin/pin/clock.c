/* The program's time is the sum of its threads' instruction clocks and an offset.
 * System calls add to the offset. So does whatever must not seem to lie in the future: the end
 * of a timeout, a child's exit, or a message from another process. Real time gets in through an
 * expired timer, an interrupted sleep or long external waits, which are all noted as unpinned.
 *
 * The offset shrinks only by time that nobody has seen pass. What ran outside the counted regions
 * since the last look at the clock is left out when a region looks, and when anything looks for the
 * first time. So a region reads the same times whatever came before it, while code outside that
 * times itself still can. */
#include "pin/clock.h"

#include "options/options.h"
#include "pin/unpinned.h"
#include "util/shared_state.h"

#include <pub_tool_libcproc.h>
#include <pub_tool_machine.h>

/* Some programs take a small monotonic time for "never set". */
#define UPTIME_AT_START (1000 * SECOND)

/* Valgrind takes ten times as long to start a program, so a timed loop of them must not be free. */
#define EXEC_TIME (10 * MILLISECOND)

/* How much time spent waiting for external events may be left out of the program's clock. */
#define MAX_LAG SECOND

/* Each is added to the instructions executed. */
static ULong time_offset, cpu_offset;

static ULong children_cpu_time;
static ULong lag; /* left out so far */

/* Once real time is past `real`, ours must be as far past `time`. */
static struct {
    ULong time, real;
    Bool has_expired;
} next_timer = {.real = NEVER};

static struct {
    Bool is_counting;
    ULong since;     /* when it last ceased to be */
    ULong unseen;    /* the time outside from `earliest` up to then */
    ULong allowance; /* how much of such time a region may still leave out */
} outside = {.allowance = NEVER};

static ULong earliest; /* that the clock may ever show again */
static Bool was_looked_at;

static ULong instruction_time(void)
{
    return threads_total_clock() / options.slow_clock;
}

static ULong thread_time(const Task *task)
{
    return thread_clock(task->thread) / options.slow_clock;
}

static ULong peek(void)
{
    return instruction_time() + time_offset;
}

void clock_note_use(ClockUse use, Bool is_counted)
{
    shared_values->clock_uses.all += use;
    shared_values->clock_uses.counted += is_counted ? use : 0;
}

Bool clock_was_watched(void)
{
    return shared_values->clock_uses.all >= CLOCK_INTERRUPTS;
}

Bool clock_was_watched_in_region(void)
{
    return shared_values->clock_uses.counted >= CLOCK_INTERRUPTS;
}

void clock_start(const PinState *inherited)
{
    time_offset = inherited ? inherited->time + EXEC_TIME : UPTIME_AT_START;
    earliest = time_offset;
    cpu_offset = inherited ? inherited->cpu_time : 0;
    children_cpu_time = inherited ? inherited->children_cpu_time : 0;
}

static ULong process_cpu_time(void)
{
    return instruction_time() + cpu_offset;
}

void clock_save(PinState *state)
{
    state->time = clock_now();
    state->cpu_time = process_cpu_time();
    state->children_cpu_time = children_cpu_time;
}

void clock_before_fork(void)
{
    clock_now();
}

void clock_in_forked_child(Task *self)
{
    cpu_offset = -instruction_time();
    self->cpu_time = -thread_time(self);
    children_cpu_time = 0;
    /* If the child is killed, its parent must not find the times of an earlier owner of the pid. */
    clock_publish_times();
}

void clock_publish_times(void)
{
    if (!(options.levers & LEVER_CLOCK))
        return;
    const ULong now = clock_now();
    publish_record((SharedRecord){RECORD_TIMES, .pid = VG_(getpid)(), .time = now,
                                  .cpu_time = process_cpu_time() + children_cpu_time});
}

static SharedRecord last_times_of(Int pid)
{
    SizeT count;
    const SharedRecord *const log = shared_state_log(RECORD_TIMES, &count);
    while (count-- > 0)
        if (log[count].pid == pid)
            return log[count];
    return (SharedRecord){0};
}

ULong clock_catch_up_with(Int child, Bool is_reaped)
{
    const SharedRecord times = last_times_of(child);
    clock_advance_to(times.time);
    if (is_reaped)
        children_cpu_time += times.cpu_time;
    return times.cpu_time;
}

void clock_stamp_message(void)
{
    if ((options.levers & LEVER_CLOCK) && clock_now() > shared_values->message_time)
        shared_values->message_time = clock_now();
}

void clock_catch_up_with_messages(void)
{
    if (options.levers & LEVER_CLOCK)
        clock_advance_to(shared_values->message_time);
}

void clock_advance_to(ULong time)
{
    time_offset += time - MIN(time, peek());
    earliest = MAX(earliest, time);
}

static void follow_real_time(void)
{
    const ULong real = clock_real(VKI_CLOCK_MONOTONIC);
    if (real < next_timer.real)
        return;
    if (!next_timer.has_expired) {
        note_unpinned("a timer of the kernel's expired, and those run on real time");
        clock_note_use(CLOCK_INTERRUPTS, outside.is_counting);
    }
    clock_advance_to(next_timer.time + (real - next_timer.real));
    next_timer.time = peek();
    next_timer.real = real;
    next_timer.has_expired = True;
}

static ULong time_since_region(void)
{
    return outside.is_counting ? 0 : peek() - MIN(peek(), MAX(outside.since, earliest));
}

void clock_set_counting(Bool is_counting)
{
    outside.unseen += time_since_region();
    outside.since = peek();
    outside.is_counting = is_counting;
}

void clock_note_zero(void)
{
    outside.unseen = peek() - earliest;
    outside.since = peek();
}

/* A loop outside that runs for a set time may enter a region in each round, and must still end. So
 * after the first region there is a limit. */
static void leave_out_unseen_time(void)
{
    ULong span = MIN(outside.unseen + time_since_region(), peek() - earliest);
    if (outside.is_counting && span > 0) {
        span = MIN(span, outside.allowance);
        outside.allowance = MIN(outside.allowance - span, MAX_LAG);
    }
    time_offset -= span;
    cpu_offset -= span;
    const Thread *const first = threads_first();
    if (first && !first->exited && thread_clock(first) == threads_total_clock())
        task_of(first->tid)->cpu_time -= span;
}

ULong clock_now(void)
{
    if (!(options.levers & LEVER_CLOCK))
        return clock_real(VKI_CLOCK_MONOTONIC);
    if (outside.is_counting ? outside.unseen > 0 : !was_looked_at)
        leave_out_unseen_time();
    if (next_timer.real != NEVER)
        follow_real_time();
    was_looked_at = True;
    outside.unseen = 0;
    return outside.since = earliest = peek();
}

/* An answer of no stays true if time is left out later, so it is no look. */
Bool clock_has_reached(ULong time)
{
    const Bool is_surely_early =
        (options.levers & LEVER_CLOCK) && next_timer.real == NEVER && peek() < time;
    return time != NEVER && !is_surely_early && clock_now() >= time;
}

void clock_expect_timer(ULong time, ULong real_time)
{
    if (next_timer.real != NEVER)
        follow_real_time();
    if (!next_timer.has_expired) {
        next_timer.time = time;
        next_timer.real = real_time;
    }
}

Bool clock_is_cpu_time(Int id)
{
    return id < 0 || id == VKI_CLOCK_PROCESS_CPUTIME_ID || id == VKI_CLOCK_THREAD_CPUTIME_ID;
}

/* A negative id holds the complement of a pid, then a bit for "thread", then a type of two bits. */
static ULong read_cpu_time(Int id, const Task *task)
{
    enum { OF_THREAD = 4, TYPE_DEVICE = 3 };
    const Int owner = id < 0 ? ~id / 8 : 0;
    if (id < 0 && (id & 3) == TYPE_DEVICE)
        return NEVER;
    if (id < 0 ? !(id & OF_THREAD) : id == VKI_CLOCK_PROCESS_CPUTIME_ID)
        return !owner || owner == VG_(getpid)() ? process_cpu_time() : NEVER;
    if (owner)
        task = task_with_kernel_id(owner);
    return task ? thread_time(task) + task->cpu_time : NEVER;
}

ULong clock_read(Int id, const Task *task)
{
    if (!(options.levers & LEVER_CLOCK))
        return clock_real(id);
    const ULong now = clock_now(); /* time is left out of all clocks together */
    if (clock_is_cpu_time(id))
        return read_cpu_time(id, task);
    const Bool is_date = id == VKI_CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE ||
                         id == CLOCK_REALTIME_ALARM || id == CLOCK_TAI;
    return is_date ? clock_date() : now;
}

ULong clock_date(void)
{
    return clock_now() + options.start_time * SECOND - UPTIME_AT_START;
}

ULong clock_children_cpu_time(void)
{
    return children_cpu_time;
}

void clock_charge(Task *task, ULong time)
{
    time /= options.slow_clock;
    time_offset += time;
    cpu_offset += time;
    task->cpu_time += time;
}

ULong clock_read_counter(void)
{
    enum { READS_BY_LOADER = 10 }; /* glibc's times itself */
    static ULong reads;
    Task *const task = task_running();
    if (++reads > READS_BY_LOADER)
        clock_note_use(CLOCK_IS_READ, task->is_counted);
    clock_charge(task, MICROSECOND);
    return reads <= READS_BY_LOADER && client_is_in_loader(VG_(get_IP)(task->thread->tid))
               ? peek()
               : clock_now();
}

void clock_note_wait_start(SyscallState *call)
{
    if (options.levers & LEVER_CLOCK) {
        call->began = clock_now();
        call->began_real = clock_real(VKI_CLOCK_MONOTONIC);
    }
}

/* Leaving such waits out keeps the count repeatable. Leaving all of them out would stop the clock
 * of a program that does little else, and its timeouts would never come. */
void clock_note_wait_end(const SyscallState *call)
{
    static Bool is_catching_up;
    const ULong now = clock_now();
    const ULong waited = clock_real(VKI_CLOCK_MONOTONIC) - call->began_real;
    if (waited > now - call->began)
        lag += waited - (now - call->began);
    if (lag > MAX_LAG && !is_catching_up) {
        is_catching_up = True;
        note_unpinned(
            "the program waited over a second for an external event, so its clock moved on");
    }
    if (is_catching_up) {
        clock_advance_to(now + lag);
        lag = 0;
    }
}
