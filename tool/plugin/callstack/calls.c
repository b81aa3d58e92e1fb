#include "callstack/calls.h"

#include "callstack/frames.h"
#include "callstack/goroutines.h"
#include "util/arch.h"

#include <pub_tool_machine.h>

void calls_refresh(const Thread *thread)
{
    if (thread == active.thread)
        frames_refresh();
}

void calls_resume(Thread *thread)
{
    if (thread != active.thread)
        frames_activate(thread);
    if (LIKELY(active.top->edge) || !options.follow_calls || !options.instrumenting)
        return;

    CallStack *const stack = thread->stack;
    if (stack->interrupted) {
        stack->bounds.start =
            stack->on_alternate_stack ? VG_(thread_get_altstack_min)(thread->tid) : 0;
        stack->bounds.end = VG_(get_SP)(thread->tid) + ARCH_CALL_PUSHES + 1;
    }
    Function *const root = function_at(VG_(get_IP)(thread->tid));
    if (root)
        frames_open_uncached(NULL, root, NO_RETURN, 0, 0);
}

Thread *calls_thread(void)
{
    return active.thread;
}

void calls_enter_signal(Thread *thread, Bool on_alternate_stack)
{
    /* Handlers that never return, as when they switch coroutines, must not pile up for ever. */
    enum { MAX_NESTING = 64 };
    Thread *const before = frames_activate(thread);
    UInt nesting = 0;
    for (const CallStack *stack = thread->stack; stack->interrupted; stack = stack->interrupted)
        nesting++;
    if (nesting == MAX_NESTING)
        frames_leave_handler(False);
    frames_activate(NULL);

    CallStack *const stack = stack_create(&thread->contexts.root);
    stack->interrupted = thread->stack;
    stack->interrupted_at = thread_collected(thread);
    stack->interrupted_site = thread->last_site;
    thread->last_site = site_unknown(); /* the handler may be a PLT stub */
    stack->on_alternate_stack = on_alternate_stack;
    thread->stack = stack;
    /* As in callgrind, a handler starts with the switch as it was at start-up. */
    stack->was_toggled = thread->collection.toggled;
    thread->collection.toggled = options.collect_atstart;
    thread_apply_collection(thread);
    frames_activate(before);
}

void calls_leave_signal(Thread *thread)
{
    Thread *const before = frames_activate(thread);
    if (thread->stack->interrupted)
        frames_leave_handler(True);
    goroutines_after_signal();
    frames_activate(before);
}

void calls_discard(Thread *thread)
{
    Thread *const before = frames_activate(thread);
    while (thread->stack->interrupted)
        frames_leave_handler(False);
    frames_close_all(False);
    frames_activate(NULL);
    stack_release(thread->stack);
    thread->stack = NULL;
    thread->goroutine = NULL;
    frames_activate(before == thread ? NULL : before);
}

/* Charges every frame as if it closed and opened again. */
static void flush_stack(Thread *thread, CallStack *stack, ULong now)
{
    for (Frame *frame = stack->top; frame->edge; frame--) {
        if (frame->flags & FRAME_SKIPPED)
            continue;
        frame_charge(frame, now - frame->entered, frames_have_nodes());
        frame->entered = now;
        if (extra_events.count) {
            frame_charge_events(stack, frame, frames_have_nodes());
            frame_enter_events(stack, frame);
        }
        counters_mark_dirty(thread->counter_set, frame->edge);
        if (frames_have_nodes())
            tree_mark_dirty(&thread->contexts, frame->node);
    }
    for (const Frame *frame = stack->top; frame->edge; frame--)
        *frame->depth += !(frame->flags & FRAME_SKIPPED);
}

void calls_flush(Thread *thread)
{
    arcs_clear();
    Thread *const before = frames_activate(NULL);
    ULong collected = thread_collected(thread);
    for (CallStack *stack = thread->stack; stack; stack = stack->interrupted) {
        flush_stack(thread, stack, collected - stack->time_in_handlers);
        collected = stack->interrupted_at;
    }
    frames_activate(before);
}

static const Frame *top_of(const Thread *thread)
{
    return thread == active.thread ? active.top : thread->stack->top;
}

void calls_forget_return_codes(void)
{
    arcs_clear();
    sites_forget_return_codes();
    for (const Thread *thread = threads_first(); thread; thread = thread->next) {
        for (const CallStack *stack = thread->stack; stack; stack = stack->interrupted) {
            const Frame *const top = stack == thread->stack ? top_of(thread) : stack->top;
            for (Frame *frame = stack->frames; frame <= top; frame++)
                frame->return_code = 0;
        }
    }
}

Node *calls_node(Thread *thread)
{
    return thread->stack ? top_of(thread)->node : &thread->contexts.root;
}

Context *calls_context_of(const Thread *thread, const Function *function)
{
    if (!options.split_context || !thread->stack)
        return NULL;
    const Edge *const edge = frame_visible(top_of(thread))->edge;
    return edge && edge->callee->function == function ? edge->callee : NULL;
}

Site *calls_site_to_charge(Thread *thread, const Function *function)
{
    if (thread->stack && (top_of(thread)->flags & FRAME_SKIPPED))
        return top_of(thread)->edge->site;
    if (!function->is_plt)
        return site_unknown();
    return thread == active.thread ? active.last_site : thread->last_site;
}

Bool calls_describe(const Thread *thread, SizeT depth, OpenCall *call)
{
    if (!thread->stack || depth >= (SizeT)(top_of(thread) - thread->stack->frames))
        return False;
    const Frame *const frame = &thread->stack->frames[depth + 1];
    *call = (OpenCall){frame->edge->callee, frame->edge->calls,
                       thread_collected(thread) - thread->stack->time_in_handlers - frame->entered};
    return True;
}
