/* A goroutine's frames are on a thread's shadow stack only while it runs there. When it stops they
 * are closed and saved, and whichever thread resumes it opens them again. In between, a thread runs
 * the scheduler, which is outside every region.
 *
 * Go moves a stack to grow it, so frames are kept by their distance from its top, as if that were
 * above all memory. What the runtime does for a goroutine on the thread's own stack, whose
 * addresses are real, then nests below the goroutine's frames by the usual rules. */
#include "callstack/goroutines.h"

#include "util/client.h"

#include <pub_tool_machine.h>

static PairMap by_address;

/* Whether the whole process is in a region, as a child that was started inside one is. */
static Bool process_is_in_region;

static Goroutine *goroutine_in(PtrdiffT guest_register)
{
    const Addr address = client_get_register(active.thread->tid, guest_register);
    Goroutine *goroutine = pairmap_find(&by_address, NULL, address);
    if (!goroutine && client_can_read(address, sizeof(Span))) {
        goroutine = NEW(Goroutine);
        *goroutine = (Goroutine){.stack = (const Span *)address, .is_new = True};
        pairmap_add(&by_address, NULL, address, goroutine);
    }
    return goroutine;
}

static inline Bool is_on_stack(const Goroutine *goroutine, Addr sp)
{
    return goroutine && span_holds(*goroutine->stack, sp);
}

static inline Addr frame_sp(Addr sp)
{
    const Goroutine *const goroutine = active.thread->goroutine;
    return is_on_stack(goroutine, sp) ? GOROUTINE_STACK_TOP - (goroutine->stack->end - sp) : sp;
}

static Collection outside_regions(void)
{
    return (Collection){.toggled = options.collect_atstart,
                        .started = process_is_in_region,
                        .interval = INTERVAL_CLOSED};
}

static void set_collection(Collection collection)
{
    thread_set_interval(active.thread, collection.interval);
    active.thread->collection = collection;
    thread_apply_collection(active.thread);
    frames_refresh();
}

/* Leaves the thread without frames. */
static void stop_running(void)
{
    Goroutine *const goroutine = active.thread->goroutine;
    while (active.top->edge && (!goroutine || active.top->sp < GOROUTINE_STACK_TOP / 2))
        frames_close(frames_time_at(thread_clock(active.thread)), False);
    if (!goroutine)
        return;
    goroutine->frames.count = 0;
    while (active.top->edge) {
        const SavedFrame frame = frames_suspend();
        ARRAY_PUSH(&goroutine->frames, frame);
    }
    goroutine->collection = active.thread->collection;
    thread_note_work_beside(active.thread);
    threads_note_stopped_region(goroutine->collection.inside > 0);
    active.thread->runs_go_program = False;
    active.thread->goroutine = NULL;
}

/* Such as the collector's workers, which whoever first needs them starts. */
static Bool is_runtimes_own(const Function *entry)
{
    const HChar *const name = entry->plain.name->text;
    return starts_with(name, "runtime.") && !VG_STREQ(name, "runtime.main") &&
           !starts_with(name, "runtime.coro");
}

static void start_running(Goroutine *goroutine, Function *function)
{
    if (goroutine->is_new)
        goroutine->is_runtimes = is_runtimes_own(function);
    if (goroutine->is_new && goroutine->is_runtimes)
        goroutine->collection = outside_regions();
    goroutine->is_new = False;
    thread_note_work_beside(active.thread);
    threads_note_stopped_region(-(goroutine->collection.inside > 0));
    active.thread->runs_go_program = !goroutine->is_runtimes;
    active.thread->goroutine = goroutine;
    set_collection(goroutine->collection);
    while (goroutine->frames.count > 0)
        frames_resume(&goroutine->frames.items[--goroutine->frames.count]);
    if (!active.top->edge)
        frames_open_uncached(NULL, function, NO_RETURN, 0, 0);
}

Addr goroutines_before_call(const Site *site, Addr sp)
{
    Function *const caller = site->caller->function;
    Thread *const thread = active.thread;
    if (UNLIKELY(caller->go_role == GO_STARTS_THREAD)) {
        /* The runtime starts threads as it likes, so none belongs to its creator's region. */
        if (thread->number == 1)
            process_is_in_region = thread->collection.started;
        Collection collection = outside_regions();
        collection.toggled = thread->collection.toggled;
        collection.inside = thread->collection.inside;
        set_collection(collection);
    } else if (UNLIKELY(caller->go_role == GO_STOPS) && thread->goroutine &&
               !is_on_stack(thread->goroutine, sp)) {
        stop_running();
        set_collection(outside_regions());
        frames_open_uncached(NULL, caller, NO_RETURN, 0, 0);
    }
    return frame_sp(sp);
}

Addr goroutines_before_jump(const Site *site, Addr target, Addr sp)
{
    if (UNLIKELY(site->caller->function->go_role == GO_RESUMES)) {
        Goroutine *const next = goroutine_in(arch_abi.goroutine);
        Function *const function = function_at(target);
        if (next != active.thread->goroutine && is_on_stack(next, sp) && function) {
            stop_running();
            start_running(next, function);
        }
    }
    return frame_sp(sp);
}

Addr goroutines_before_return(Addr sp)
{
    const Edge *const edge = active.top->edge;
    Goroutine *const created = UNLIKELY(edge && edge->callee->function->go_role == GO_CREATES)
                                   ? goroutine_in(arch_abi.result)
                                   : NULL;
    if (created) {
        const Collection *const creator = &active.thread->collection;
        created->frames.count = 0; /* the runtime reuses those that have ended */
        threads_note_stopped_region(-(created->collection.inside > 0));
        created->is_new = True;
        created->collection = (Collection){.toggled = options.collect_atstart,
                                           .started = creator->started || creator->inside > 0};
    }
    return frame_sp(sp);
}

void goroutines_after_signal(void)
{
    const ThreadId tid = active.thread->tid;
    if (!active.thread->goroutine || !active.top->edge)
        return;
    Function *const interrupted = active.top->edge->callee->function;
    Function *const function = function_at(VG_(get_IP)(tid));
    if (function && function != interrupted && !function->is_plt)
        frames_open_uncached(site_at(&interrupted->plain, interrupted->span.start), function,
                             frame_sp(VG_(get_SP)(tid)) + ARCH_CALL_PUSHES, 0, 0);
}
