/* Each helper has a fast path, for a site whose cache holds the same target or a return that goes
 * where the top frame expects. All else goes to transfer_slowly, which first closes the frames that
 * the stack pointer has passed. It then resumes the target's function if that is among the tail
 * calls on top, and otherwise opens a tail frame for it. */
#include "callstack/transfers.h"

#include "callstack/frames.h"
#include "callstack/goroutines.h"
#include "callstack/work.h"
#include "util/client.h"

/* ---- The slow paths ---- */

NEVER_INLINE void call_uncached(Site *site, Addr target, Addr sp, ULong clock)
{
    Function *const callee = function_called_at(target);
    if (callee && callee->is_plt)
        active.last_site = site;
    else if (callee)
        frames_open(site, callee, target, sp + ARCH_CALL_PUSHES, site->return_to, 0,
                    frames_time_at(clock));
}

/* The frame of `function` among the top one and those it was tail-called from, or NULL.
 * After an exception V8 jumps back into its interpreter, which then runs for the same script
 * function and must not close that one's frame. */
ALWAYS_INLINE const Frame *find_in_tail_chain(const Function *function)
{
    if (active.depths[function->plain.depth_id] == 0)
        return NULL;
    for (const Frame *frame = active.top; frame->edge; frame--) {
        const Function *const own = frame->edge->callee->function;
        if (own == function)
            return frame;
        if (!(frame->flags & FRAME_TAIL) ||
            (own->object->is_script && !function->object->is_script))
            break;
    }
    return NULL;
}

/* A loop of tail calls reuses its frames, so that the stack stays bounded. */
static void count_reentry(Site *origin)
{
    if (!origin || (active.top->flags & FRAME_SKIPPED))
        return;
    counters_edge(active.thread->counter_set, origin, active.top->edge->callee)->calls -=
        active.mask;
    if (frames_have_nodes())
        active.top->node->calls -= active.mask;
}

/* Where a call pushes nothing, a function may run with its caller's stack pointer. Only the
 * transfer can then tell whether it `goes_back` to the caller, or is a tail call. */
static inline Bool is_unwound(const Frame *frame, Addr sp, Bool goes_back)
{
    return sp > frame->sp || (sp == frame->sp && (ARCH_CALL_PUSHES || goes_back));
}

/* Whether a jump goes back, as those of longjmp and of exceptions do. */
static Bool jumps_back(Addr target, Addr sp)
{
    return target == active.top->return_to ||
           (sp > active.top->sp && !(active.top->flags & FRAME_BINDER));
}

/* A callee that builds its caller's frame, as V8's prologues do, comes back with a lower stack
 * pointer. What follows a call that never returns may be another function's entry. */
static Bool returns_below_frame(const Function *function, Addr target, Addr sp)
{
    return target == active.top->return_to && sp < active.top->sp && active.top->sp != NO_RETURN &&
           target - function->object->bias != function->span.start;
}

/* A tail call into generated code from outside it shows where a function begins, as a call does. */
static Function *function_reached(const Site *site, Addr target, Addr sp, Bool is_return)
{
    const Function *const from = site ? site->caller->function : NULL;
    const Bool is_tail_call =
        !is_return && from && from->object->is_elf && sp + ARCH_CALL_PUSHES == active.top->sp;
    Function *const function = function_at(target);
    return is_tail_call && function && !function->object->is_elf ? function_called_at(target)
                                                                 : function;
}

/* Any jump, or a return that does not go where the top frame expects. */
NEVER_INLINE void transfer_slowly(Site *site, Addr target, Addr sp, ULong clock, Bool is_return)
{
    Function *const function = function_reached(site, target, sp, is_return);
    if (!function)
        return;
    Bool goes_back = is_return || jumps_back(target, sp);
    for (; !span_holds(active.thread->stack->bounds, sp); goes_back = True)
        frames_leave_handler(True);
    frames_reserve();

    const Bool returns_below = returns_below_frame(function, target, sp);
    for (Bool is_tail = returns_below; is_tail;) {
        site = active.top->edge->site;
        is_tail = (active.top->flags & FRAME_TAIL) != 0;
        frames_close(frames_time_at(clock), True);
    }
    const Bool unwinds = returns_below || is_unwound(active.top, sp, goes_back);
    Bool was_binding = False;
    while (is_unwound(active.top, sp, goes_back)) {
        site = active.top->edge->site;
        was_binding = (active.top->flags & FRAME_BINDER) != 0;
        frames_close(frames_time_at(clock), True);
    }
    if (was_binding && site && site->is_call) {
        call_uncached(site, target, sp, clock);
        return;
    }
    if (function->is_plt) {
        active.last_site = site ? site : site_unknown();
        return;
    }

    const Frame *const resumed = find_in_tail_chain(function);
    if (resumed) {
        const SizeT surplus = active.top - resumed;
        const Bool is_call =
            surplus && !unwinds && target - function->object->bias == function->span.start;
        Site *const origin = is_call ? frames_origin(site) : NULL;
        for (SizeT i = 0; i < surplus; i++)
            frames_close(frames_time_at(clock), True);
        count_reentry(origin);
    } else if (is_return && active.top->sp == NO_RETURN) {
        /* The caller's frame is older than the stack, so it becomes the root. */
        frames_close_all(True);
        frames_open_uncached(NULL, function, NO_RETURN, 0, 0);
    } else {
        frames_open(site, function, target, active.top->sp, active.top->return_to, FRAME_TAIL,
                    frames_time_at(clock));
    }
}

static Bool ends_recursive_call(Addr target, Addr sp)
{
    const Edge *const edge = active.top->edge;
    return sp < active.top->sp && edge && function_spans(edge->callee->function, target);
}

/* Whether a return ends the top call and no other. It may also pop arguments, as V8's do. */
static Bool ends_top_call(Addr target, Addr sp)
{
    const Frame *call = active.top;
    if (call->return_to != target || sp <= call->sp)
        return call->return_to == target && sp == call->sp;
    while (call->flags & FRAME_TAIL)
        call--;
    return sp < call[-1].sp;
}

NEVER_INLINE void return_slowly(Addr from, Addr target, Addr sp, ULong clock)
{
    if (ends_recursive_call(target, sp))
        return;
    while (ends_top_call(target, sp)) {
        if (active.top->flags & FRAME_MEASURED)
            work_measure(client_get_register(active.thread->tid, arch_abi.result));
        const Bool is_tail = (active.top->flags & FRAME_TAIL) != 0;
        frames_close(frames_time_at(clock), True);
        if (!is_tail)
            return;
    }
    Function *const function = function_at(from);
    transfer_slowly(function ? site_at(&function->plain, from - function->object->bias) : NULL,
                    target, sp, clock, True);
    thread_refresh_counters(active.thread);
}

static void on_bind(Site *site, Addr target, Addr sp, ULong clock)
{
    (void)clock;
    Function *const binder = function_called_at(target);
    if (binder && !binder->is_plt)
        frames_open_uncached(site, binder, sp + ARCH_CALL_PUSHES, 0, FRAME_BINDER);
}

/* ---- The fast paths ----
 * These leave only by tail calls, so that they save no registers. */

ALWAYS_INLINE Bool recache_node(Site *site)
{
    Node *const node = tree_find(active.top->node, site->callee);
    if (UNLIKELY(!node || !node->number))
        return False;
    site->caller_node = active.top->node;
    site->callee_node = node;
    return True;
}

NEVER_INLINE void push_in_other_context(Site *site, Addr sp, Addr return_to, UInt flags, ULong now)
{
    if (LIKELY(recache_node(site)))
        frames_push(site, sp, return_to, flags, now, True);
    else
        frames_push_finding_node(site, sp, return_to, flags, now);
}

static Bool recache_callee(Site *site, Addr target)
{
    Function *const callee = function_if_cached(target);
    if (!callee || callee->triggers)
        return False;
    Edge *const edge = counters_find_edge(active.thread->counter_set, site, &callee->plain);
    if (!edge || !edge->dirty)
        return False;
    site_cache_target(site, target);
    site_cache_edge(site, edge);
    return True;
}

Bool transfer_recache(Site *site, Addr target)
{
    if (site->target != target && !recache_callee(site, target))
        return False;
    return !frames_have_nodes() || recache_node(site);
}

ALWAYS_INLINE void push(Site *site, Addr sp, Addr return_to, UInt flags, ULong clock,
                        Bool with_nodes)
{
    if (with_nodes && UNLIKELY(site->caller_node != active.top->node))
        push_in_other_context(site, sp, return_to, flags, frames_time_at(clock));
    else
        frames_push(site, sp, return_to, flags, frames_time_at(clock), with_nodes);
}

ALWAYS_INLINE Bool is_cached(const Site *site, Addr target)
{
    return site->target == target && active.top != active.last;
}

ALWAYS_INLINE void on_call(Site *site, Addr target, Addr sp, ULong clock, Bool with_nodes)
{
    if (LIKELY(is_cached(site, target)))
        push(site, sp + ARCH_CALL_PUSHES, site->return_to, 0, clock, with_nodes);
    else
        call_uncached(site, target, sp, clock);
}

ALWAYS_INLINE void on_jump(Site *site, Addr target, Addr sp, ULong clock, Bool with_nodes)
{
    if (LIKELY(is_cached(site, target) && !is_unwound(active.top, sp, False) &&
               target != active.top->return_to && !find_in_tail_chain(site->callee) &&
               !active.is_in_handler))
        push(site, active.top->sp, active.top->return_to, FRAME_TAIL, clock, with_nodes);
    else
        transfer_slowly(site, target, sp, clock, False);
}

ALWAYS_INLINE void on_return(Site *from, Addr target, Addr sp, ULong clock, Bool with_nodes)
{
    if (LIKELY(active.top->sp == sp && active.top->return_to == target)) {
        const ULong now = frames_time_at(clock);
        while (UNLIKELY(active.top->flags == FRAME_TAIL))
            frames_pop(now, with_nodes);
        if (LIKELY(!active.top->flags)) {
            frames_pop(now, with_nodes);
            return;
        }
    }
    return_slowly((Addr)from, target, sp, clock);
}

ALWAYS_INLINE void on_leave_plt(Site *site, Addr target, Addr sp, ULong clock, Bool with_nodes)
{
    if (LIKELY(site->is_call))
        on_call(site, target, sp, clock, with_nodes);
    else
        on_jump(site, target, sp, clock, with_nodes);
}

/* Each helper is compiled with and without nodes, so that neither pays for a test. */
#define SPECIALIZE(helper)                                                     \
    static void helper##_graph(Site *site, Addr target, Addr sp, ULong clock)  \
    {                                                                          \
        helper(site, target, sp, clock, False);                                \
    }                                                                          \
    static void helper##_stacks(Site *site, Addr target, Addr sp, ULong clock) \
    {                                                                          \
        helper(site, target, sp, clock, True);                                 \
    }

SPECIALIZE(on_call)
SPECIALIZE(on_jump)
SPECIALIZE(on_return)
SPECIALIZE(on_leave_plt)

/* ---- Go ---- */

static void on_call_go(Site *site, Addr target, Addr sp, ULong clock)
{
    on_call(site, target, goroutines_before_call(site, sp), clock, frames_have_nodes());
}

static void on_jump_go(Site *site, Addr target, Addr sp, ULong clock)
{
    on_jump(site, target, goroutines_before_jump(site, target, sp), clock, frames_have_nodes());
}

static void on_return_go(Site *from, Addr target, Addr sp, ULong clock)
{
    on_return(from, target, goroutines_before_return(sp), clock, frames_have_nodes());
}

/* Only C has a PLT, and it never runs on a goroutine's stack. */
static void on_leave_plt_go(Site *site, Addr target, Addr sp, ULong clock)
{
    on_leave_plt(site, target, sp, clock, frames_have_nodes());
}

#define HELPERS(variant)                                                                      \
    {                                                                                         \
        .call = on_call_##variant, .jump = on_jump_##variant, .ret = on_return_##variant,     \
        .bind = on_bind, .leave_plt = on_leave_plt_##variant, .last_site = &active.last_site, \
        .top = &active.top, .events = &active.events, .mask = &active.mask                    \
    }

const TransferHelpers *transfer_helpers(void)
{
    static const TransferHelpers graph = HELPERS(graph);
    static const TransferHelpers stacks = HELPERS(stacks);
    static const TransferHelpers go = HELPERS(go);
    return objects_have_go() ? &go : frames_have_nodes() ? &stacks : &graph;
}
