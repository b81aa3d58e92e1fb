#include "count/threads.h"

#include "options/options.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_threadstate.h>

static Thread **by_id;
static Thread *first;
static Thread **end = &first;
static UInt created;
static ULong total_clock;     /* but for what `running` has added since it was fetched */
static const Thread *running; /* the one in generated code, or NULL */
static Bool clocks_were_started;
static UInt open_intervals;
static UInt threads_collecting, stopped_regions;
static ULong work_beside;

/* A new thread belongs to these for life, but to an interval only until that ends. */
static Bool in_lasting_region(const Thread *thread)
{
    return thread->collection.started || thread->collection.inside > 0;
}

Thread *thread_create(const Thread *parent, ThreadId tid)
{
    if (!by_id)
        by_id = VG_(calloc)("irgrind.threads", VG_N_THREADS, sizeof *by_id);

    Thread *const thread = NEW(Thread);
    thread->tid = tid;
    thread->number = ++created;
    thread->counter_set = counter_set_of(tid);
    thread->engine_state.deadline = ~0ULL;
    thread->last_site = site_unknown();
    thread->collection.toggled = options.collect_atstart;
    thread->collection.started = parent && in_lasting_region(parent);
    thread_apply_collection(thread);
    /* The kernel's name for the first thread is the plugin's, not the program's. */
    VG_(strncpy)
    (thread->name, parent ? parent->name : VG_(basename)(VG_(args_the_exename)),
     sizeof thread->name - 1);

    by_id[tid] = *end = thread;
    end = &thread->next;
    return thread;
}

Thread *thread_of(ThreadId tid)
{
    return by_id ? by_id[tid] : NULL;
}

Thread *threads_first(void)
{
    return first;
}

void thread_exit(Thread *thread)
{
    thread->exited = True;
    by_id[thread->tid] = NULL;
    threads_collecting -= thread->collected_mask != 0;
    if (thread_set_interval(thread, INTERVAL_CLOSED))
        for (Thread *other = first; other; other = other->next)
            if (!other->exited)
                thread_apply_collection(other);
}

void threads_drop_exited(const CounterSet *set)
{
    for (end = &first; *end;) {
        Thread *const thread = *end;
        if (!thread->exited || thread->counter_set != set) {
            end = &thread->next;
            continue;
        }
        *end = thread->next;
        VG_(free)(thread->contexts.dirty.items);
        VG_(free)(thread->syscalls.items);
        VG_(free)(thread->scopes.dirty.items);
        VG_(free)(thread->open_scopes.items);
    }
}

static ULong *counters_of(const Thread *thread)
{
    return counters_base(thread->collected_mask ? thread->counter_set : NULL);
}

static ULong uncollected(const Thread *thread)
{
    return thread_clock(thread) - thread_collected(thread);
}

void thread_resume(Thread *thread)
{
    thread->uncollected_seen = uncollected(thread);
    thread->engine_state.counters = counters_of(thread);
    engine->load_state(thread->tid, &thread->engine_state);
    running = thread;
}

static void fetch_clock(Thread *thread)
{
    const ULong clock = thread_clock(thread);
    total_clock += clock - thread->engine_state.clock;
    thread->engine_state.clock = clock;
}

void thread_pause(Thread *thread)
{
    fetch_clock(thread);
    running = NULL;
    thread_note_work_beside(thread);
}

void thread_note_work_beside(Thread *thread)
{
    const UInt other_regions = threads_collecting - (thread->collected_mask != 0) + stopped_regions;
    if (other_regions > 0 && (thread->runs_go_program || !objects_have_go()))
        work_beside += uncollected(thread) - thread->uncollected_seen;
    thread->uncollected_seen = uncollected(thread);
}

void threads_note_stopped_region(Int change)
{
    stopped_regions += change;
}

ULong threads_take_work_beside(void)
{
    const ULong work = work_beside;
    work_beside = 0;
    return work;
}

void thread_refresh_counters(Thread *thread)
{
    ULong *const counters = counters_of(thread);
    if (thread == running && counters != thread->engine_state.counters) {
        fetch_clock(thread);
        thread->engine_state.counters = counters;
        engine->load_state(thread->tid, &thread->engine_state);
    }
}

void thread_move_deadline(Thread *thread, ULong deadline)
{
    if (thread != running || thread->engine_state.deadline == 0)
        return;
    fetch_clock(thread);
    thread->engine_state.deadline = deadline;
    engine->load_state(thread->tid, &thread->engine_state);
}

void thread_stop(Thread *thread)
{
    thread_move_deadline(thread, 0);
}

Bool threads_have_clocks(void)
{
    return options.follow_calls || options.levers || clocks_were_started;
}

void threads_start_clocks(void)
{
    if (!threads_have_clocks()) {
        clocks_were_started = True;
        engine->discard_code();
    }
}

ULong thread_clock(const Thread *thread)
{
    return thread == running ? engine->read_clock(thread->tid) : thread->engine_state.clock;
}

void thread_add_to_clock(Thread *thread, Long instructions)
{
    fetch_clock(thread);
    thread->engine_state.clock += instructions;
    total_clock += instructions;
    if (thread == running)
        engine->load_state(thread->tid, &thread->engine_state);
}

ULong threads_total_clock(void)
{
    return total_clock + (running ? thread_clock(running) - running->engine_state.clock : 0);
}

void thread_apply_collection(Thread *thread)
{
    const Bool collecting =
        options.instrumenting && (thread->collection.toggled || thread_in_region(thread));
    const ULong clock = thread_clock(thread);
    const ULong collected = thread->collected_base + (clock & thread->collected_mask);
    if (!thread->exited)
        threads_collecting += collecting - (thread->collected_mask != 0);
    thread->collected_mask = collecting ? ~0ULL : 0;
    thread->collected_base = collected - (clock & thread->collected_mask);
    thread_refresh_counters(thread);
}

Bool thread_set_interval(Thread *thread, Interval interval)
{
    const Bool was_any = open_intervals > 0;
    open_intervals += (interval == INTERVAL_OPEN) - (thread->collection.interval == INTERVAL_OPEN);
    thread->collection.interval = interval;
    return was_any != (open_intervals > 0);
}

Bool threads_set_shared_interval(Interval interval)
{
    static Thread nobody;
    return thread_set_interval(&nobody, interval);
}

Bool thread_in_region(const Thread *thread)
{
    const Interval interval = thread->collection.interval;
    return in_lasting_region(thread) || interval == INTERVAL_OPEN ||
           (interval == INTERVAL_OF_OTHERS && open_intervals > 0);
}

void thread_note_start(Thread *thread)
{
    thread->kernel_id = VG_(gettid)();
}

Bool thread_read_proc(const Thread *thread, const HChar *file, HChar *text, SizeT size)
{
    HChar path[64];
    VG_(snprintf)(path, sizeof path, "/proc/self/task/%d/%s", thread->kernel_id, file);
    const Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0);
    if (fd < 0)
        return False;
    const Int length = VG_(read)(fd, text, (Int)size - 1);
    VG_(close)(fd);
    text[MAX(length - 1, 0)] = '\0';
    return length > 0;
}

void thread_fetch_name(Thread *thread)
{
    HChar name[sizeof thread->name + 1];
    /* A thread that was never named has the plugin's file name, irgrind-amd64-linux or the like. */
    if (thread_read_proc(thread, "comm", name, sizeof name) && !starts_with(name, "irgrind-a"))
        VG_(strcpy)(thread->name, name);
}
