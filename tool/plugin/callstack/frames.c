#include "callstack/frames.h"

#include "callstack/separation.h"
#include "count/arcs.h"
#include "options/patterns.h"

ActiveStack active;
static TriggerHooks trigger_hooks;

void frames_set_trigger_hooks(TriggerHooks hooks)
{
    trigger_hooks = hooks;
}

static ULong time_now(void)
{
    return frames_time_at(thread_clock(active.thread));
}

void frames_refresh(void)
{
    static ULong unread[EVENT_KINDS];
    const Thread *const thread = active.thread;
    active.events = thread->collected_mask ? thread->stack->events : unread;
    active.mask = thread->collected_mask;
    active.time_base = thread->collected_base - thread->stack->time_in_handlers;
}

static void unpack(CallStack *stack)
{
    stack_reserve(stack);
    active.top = stack->top;
    active.last = stack->limit - 1;
    active.depths = stack->depths;
    active.is_in_handler = stack->interrupted != NULL;
}

Thread *frames_activate(Thread *thread)
{
    Thread *const before = active.thread;
    if (before) {
        before->stack->top = active.top;
        before->last_site = active.last_site;
        active.thread = NULL;
    }
    if (!thread || thread->exited)
        return before;
    if (!thread->stack)
        thread->stack = stack_create(&thread->contexts.root);
    static const CounterSet *cached_set; /* whose edges the sites hold */
    if (thread->counter_set != cached_set)
        arcs_clear_with_sites();
    cached_set = thread->counter_set;
    unpack(thread->stack);
    active.thread = thread;
    active.last_site = thread->last_site;
    frames_refresh();
    return before;
}

void frames_reserve(void)
{
    CallStack *const stack = active.thread->stack;
    stack->top = active.top;
    if (UNLIKELY(active.top == active.last || stack->depth_count < context_count()))
        unpack(stack);
}

Site *frames_origin(Site *site)
{
    const Edge *const edge = active.top->edge;
    if (site && (active.top->flags & FRAME_SKIPPED))
        return edge->site;
    if (!site || !options.split_context || !edge ||
        edge->callee->function != site->caller->function)
        return site;
    Site *const origin = site_at(edge->callee, site->run->offset);
    origin->is_call = site->is_call;
    origin->return_to = site->return_to;
    return origin;
}

void frames_push_finding_node(Site *site, Addr sp, Addr return_to, UInt flags, ULong now)
{
    site->caller_node = active.top->node;
    const Bool is_open = active.depths[site->callee->plain.depth_id] > 0;
    site->callee_node =
        tree_enter(&active.thread->contexts, site->caller_node, site->callee, is_open);
    frames_push(site, sp, return_to, flags, now, True);
}

static void push_edge(Site *site, Edge *edge, Addr sp, Addr return_to, UInt flags, ULong now)
{
    site_cache_edge(site, edge);
    if (frames_have_nodes())
        frames_push_finding_node(site, sp, return_to, flags, now);
    else
        frames_push(site, sp, return_to, flags, now, False);
}

static void push_skipped(Site *origin, Function *callee, Addr sp, Addr return_to, UInt flags)
{
    frames_reserve();
    const Frame frame = {.sp = sp,
                         .return_to = return_to,
                         .edge = counters_edge(active.thread->counter_set, origin, &callee->plain),
                         .node = active.top->node,
                         .depth = &active.depths[callee->plain.depth_id],
                         .flags = flags | FRAME_SKIPPED};
    ++*frame.depth;
    *++active.top = frame;
}

void frames_open_uncached(Site *site, Function *callee, Addr sp, Addr return_to, UInt flags)
{
    Thread *const thread = active.thread;
    Site *const origin = frames_origin(site);
    frames_reserve();
    if (callee->triggers && active.depths[callee->plain.depth_id] == 0) {
        flags |= FRAME_TRIGGER;
        trigger_hooks.enter(thread, callee);
    }
    if (callee->triggers & TRIGGER_SKIP) {
        push_skipped(origin ? origin : site_unknown(), callee, sp, return_to, flags);
    } else {
        Context *const context =
            options.split_context ? context_for_call(thread->stack, callee) : &callee->plain;
        frames_reserve();
        if (context != &callee->plain) {
            flags |= FRAME_SPLIT;
            active.depths[callee->plain.depth_id]++;
        }
        push_edge(&(Site){0}, counters_edge(thread->counter_set, origin, context), sp, return_to,
                  flags, time_now());
    }
    thread_refresh_counters(thread);
}

void frames_open(Site *site, Function *callee, Addr target, Addr sp, Addr return_to, UInt flags,
                 ULong now)
{
    if (UNLIKELY(!site || callee->triggers || site->caller->function->triggers & TRIGGER_SKIP ||
                 options.split_context)) {
        frames_open_uncached(site, callee, sp, return_to, flags);
        return;
    }
    frames_reserve();
    Edge *const edge = counters_edge(active.thread->counter_set, site, &callee->plain);
    /* A call's site holds only where that call leads, not where unwinding it went on. */
    const Bool is_own = !(site->is_call && (flags & FRAME_TAIL));
    /* The inside of a function without bounds may yet turn out to be another's. */
    const Bool is_lasting =
        function_spans(callee, target) || target - callee->object->bias == callee->span.start;
    if (is_own && is_lasting)
        site_cache_target(site, target);
    push_edge(is_own && is_lasting ? site : &(Site){0}, edge, sp, return_to, flags, now);
}

void frames_close(ULong now, Bool returned)
{
    const UInt flags = active.top->flags;
    const Function *const function = active.top->edge->callee->function;
    if (flags & FRAME_SKIPPED) {
        --*active.top->depth;
        active.top--;
    } else {
        frames_pop(now, frames_have_nodes());
    }
    if (flags & FRAME_SPLIT)
        active.depths[function->plain.depth_id]--;
    if (flags & FRAME_TRIGGER)
        trigger_hooks.leave(active.thread, function, returned);
}

SavedFrame frames_suspend(void)
{
    Frame *const top = active.top;
    const SavedFrame saved = {top->edge->site, top->edge->callee, top->sp, top->return_to,
                              top->flags};
    top->flags &= ~FRAME_TRIGGER;
    frames_close(time_now(), False);
    return saved;
}

void frames_resume(const SavedFrame *frame)
{
    Function *const function = frame->callee->function;
    if (frame->flags & FRAME_SKIPPED) {
        push_skipped(frame->site, function, frame->sp, frame->return_to, frame->flags);
        return;
    }
    frames_reserve();
    active.depths[function->plain.depth_id] += (frame->flags & FRAME_SPLIT) != 0;
    const ULong now = time_now(), mask = active.mask;
    active.mask = 0;
    push_edge(&(Site){0}, counters_edge(active.thread->counter_set, frame->site, frame->callee),
              frame->sp, frame->return_to, frame->flags, now);
    active.mask = mask;
}

void frames_close_all(Bool returned)
{
    while (active.top->edge)
        frames_close(time_now(), returned);
}

void frames_leave_handler(Bool returned)
{
    frames_close_all(returned);
    Thread *const thread = frames_activate(NULL);
    CallStack *const stack = thread->stack;
    thread->stack = stack->interrupted;
    thread->stack->time_in_handlers += thread_collected(thread) - stack->interrupted_at;
    thread->last_site = stack->interrupted_site;
    thread->collection.toggled = stack->was_toggled;
    thread_apply_collection(thread);
    stack_release(stack);
    frames_activate(thread);
}
