#include "callstack/frames.h"

#include "callstack/separation.h"
#include "control/collection.h"
#include "options/patterns.h"

ServedStack served;

static ULong time_now(void)
{
    return frames_time_at(thread_clock(served.thread));
}

void frames_refresh(void)
{
    const Thread *const thread = served.thread;
    served.epoch = thread->ledger->epoch;
    served.mask = thread->collected_mask;
    served.time_base = thread->collected_base - thread->stack->time_lost;
}

static void unpack(CallStack *stack)
{
    stack_make_room(stack);
    served.top = stack->top;
    served.last = stack->limit - 1;
    served.depths = stack->depths;
}

Thread *frames_serve(Thread *thread)
{
    Thread *const before = served.thread;
    if (before) {
        before->stack->top = served.top;
        before->last_site = served.last_site;
        served.thread = NULL;
    }
    if (!thread || thread->exited)
        return before;
    if (!thread->stack)
        thread->stack = stack_create(&thread->contexts.root);
    unpack(thread->stack);
    served.thread = thread;
    served.last_site = thread->last_site;
    frames_refresh();
    return before;
}

void frames_make_room(void)
{
    CallStack *const stack = served.thread->stack;
    stack->top = served.top;
    if (UNLIKELY(served.top == served.last || stack->depth_count < context_count()))
        unpack(stack);
}

Site *frames_origin(Site *site)
{
    const Edge *const edge = served.top->edge;
    if (site && (served.top->flags & FRAME_SKIPPED))
        return edge->site;
    if (!site || !options.split_context || !edge ||
        edge->callee->function != site->caller->function)
        return site;
    Site *const origin = site_at(edge->callee, site->borrowed->offset);
    origin->is_call = site->is_call;
    origin->return_to = site->return_to;
    return origin;
}

void frames_push_finding_node(Site *site, Addr sp, Addr return_to, UInt flags, ULong now)
{
    site->caller_node = served.top->node;
    site->callee_node = tree_enter(&served.thread->contexts, site->caller_node, site->callee);
    frames_push(site, sp, return_to, flags, now, True);
}

static void push_along(Site *site, Edge *edge, Addr sp, Addr return_to, UInt flags, ULong now)
{
    site->edge = edge;
    site->callee_id = edge->callee->id;
    site->callee = edge->callee->function;
    if (frames_have_nodes())
        frames_push_finding_node(site, sp, return_to, flags, now);
    else
        frames_push(site, sp, return_to, flags, now, False);
}

static void push_skipped(Site *origin, Function *callee, Addr sp, Addr return_to, UInt flags)
{
    frames_make_room();
    const Frame frame = {.sp = sp,
                         .return_to = return_to,
                         .edge = ledger_edge(served.thread->ledger, origin, &callee->plain),
                         .node = served.top->node,
                         .depth = &served.depths[callee->plain.id],
                         .flags = flags | FRAME_SKIPPED};
    ++*frame.depth;
    *++served.top = frame;
}

void frames_open_once(Site *site, Function *callee, Addr sp, Addr return_to, UInt flags)
{
    Thread *const thread = served.thread;
    Site *const origin = frames_origin(site);
    frames_make_room();
    if (callee->triggers && served.depths[callee->plain.id] == 0) {
        flags |= FRAME_TRIGGER;
        control_enter(thread, callee);
    }
    if (callee->triggers & TRIGGER_SKIP) {
        push_skipped(origin ? origin : site_of_nobody(), callee, sp, return_to, flags);
    } else {
        Context *const context =
            options.split_context ? context_for_call(thread->stack, callee) : &callee->plain;
        frames_make_room();
        if (context != &callee->plain) {
            flags |= FRAME_SPLIT;
            served.depths[callee->plain.id]++;
        }
        push_along(&(Site){0}, ledger_edge(thread->ledger, origin, context), sp, return_to, flags,
                   time_now());
    }
    thread_refresh_counters(thread);
}

void frames_open(Site *site, Function *callee, Addr target, Addr sp, Addr return_to, UInt flags,
                 ULong now)
{
    if (UNLIKELY(!site || callee->triggers || site->caller->function->triggers & TRIGGER_SKIP ||
                 options.split_context)) {
        frames_open_once(site, callee, sp, return_to, flags);
        return;
    }
    frames_make_room();
    site->target = target;
    site->epoch = served.epoch;
    push_along(site, ledger_edge(served.thread->ledger, site, &callee->plain), sp, return_to, flags,
               now);
}

void frames_close(ULong now, Bool run_triggers)
{
    const UInt flags = served.top->flags;
    const Function *const function = served.top->edge->callee->function;
    if (flags & FRAME_SKIPPED) {
        --*served.top->depth;
        served.top--;
    } else {
        frames_pop(now, frames_have_nodes());
    }
    if (flags & FRAME_SPLIT)
        served.depths[function->plain.id]--;
    if (flags & FRAME_TRIGGER)
        control_leave(served.thread, function, run_triggers);
}

void frames_close_all(Bool run_triggers)
{
    while (served.top->edge)
        frames_close(time_now(), run_triggers);
}

void frames_leave_handler(Bool run_triggers)
{
    frames_close_all(run_triggers);
    Thread *const thread = frames_serve(NULL);
    CallStack *const stack = thread->stack;
    thread->stack = stack->interrupted;
    thread->stack->time_lost += thread_collected(thread) - stack->interrupted_at;
    thread->last_site = stack->interrupted_site;
    thread->collection.toggled = stack->was_toggled;
    thread_apply_collection(thread);
    stack_release(stack);
    frames_serve(thread);
}
