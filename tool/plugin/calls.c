#include "calls.h"

#include "arch.h"
#include "contexts.h"
#include "control.h"
#include "options.h"
#include "patterns.h"

#include <pub_tool_machine.h>

/* The served thread's innermost stack, unpacked so that the helpers need no pointer to reach it.
 * While it is here, `top` and `node_entered` are stale in the CallStack. */
static struct {
    Frame *top;
    const Frame *limit;
    UInt *depths;
    ULong epoch;
    ULong time_base;
    ULong mask;
    ULong node_entered;
    Site *last_site;
    Thread *thread;
} hot __attribute__((aligned(64)));

static void pack(void)
{
    if (!hot.thread)
        return;
    hot.thread->stack->top = hot.top;
    hot.thread->stack->node_entered = hot.node_entered;
    hot.thread->last_site = hot.last_site;
    hot.thread = NULL;
}

void calls_refresh(const Thread *thread)
{
    if (thread != hot.thread)
        return;
    hot.epoch = thread->ledger->epoch;
    hot.mask = thread->collected_mask;
    hot.time_base = thread->collected_base - thread->stack->time_lost;
}

static ULong time_now(void)
{
    return hot.time_base + (thread_clock(hot.thread) & hot.mask);
}

/* Makes `thread`, which may be NULL, the one that is served. Returns the one that was. */
static Thread *serve(Thread *thread)
{
    Thread *const before = hot.thread;
    pack();
    if (!thread || thread->exited)
        return before;
    if (!thread->stack) {
        thread->stack = stack_create(&thread->contexts.root);
        thread->stack->node_entered = thread_collected(thread);
    }
    CallStack *const stack = thread->stack;
    stack_make_room(stack);
    hot.thread = thread;
    hot.top = stack->top;
    hot.limit = stack->limit;
    hot.depths = stack->depths;
    hot.node_entered = stack->node_entered;
    hot.last_site = thread->last_site;
    calls_refresh(thread);
    return before;
}

static inline void make_room(void)
{
    if (UNLIKELY(hot.top + 1 == hot.limit || hot.thread->stack->depth_count < context_count()))
        serve(hot.thread);
}

/* ---- Opening and closing one frame ---- */

static inline void charge_top_node(ULong now)
{
    hot.top->node->self += now - hot.node_entered;
    hot.node_entered = now;
}

/* Opens a frame for the transfer that `site` remembers. */
static inline void push(Site *site, Addr sp, Addr return_to, UInt flags, ULong now, Bool stacks)
{
    Frame *const frame = hot.top + 1;
    if (stacks) {
        if (UNLIKELY(site->caller_node != hot.top->node)) {
            site->caller_node = hot.top->node;
            site->callee_node =
                tree_enter(&hot.thread->contexts, hot.top->node, site->edge->callee->function);
        }
        charge_top_node(now);
        frame->node = site->callee_node;
        frame->node->calls -= hot.mask;
    }
    frame->sp = sp;
    frame->return_to = return_to;
    frame->entered = now;
    frame->edge = site->edge;
    frame->id = site->callee_id;
    frame->flags = flags;
    frame->edge->calls -= hot.mask;
    hot.depths[frame->id]++;
    hot.top = frame;
}

/* Only the outermost activation adds inclusive cost, which therefore never passes the total. */
static inline void pop(ULong now, Bool stacks)
{
    const Frame *const frame = hot.top;
    if (stacks)
        charge_top_node(now);
    if (--hot.depths[frame->id] == 0)
        frame->edge->inclusive += now - frame->entered;
    hot.top--;
}

static Bool records_stacks(void)
{
    return options.record == RECORD_STACKS;
}

static void close_frame(ULong now, Bool run_triggers)
{
    const Frame *const frame = hot.top;
    if (frame->flags & FRAME_SKIPPED) {
        hot.depths[frame->id]--;
        hot.top--;
    } else {
        pop(now, records_stacks());
    }
    if (frame->flags & FRAME_SPLIT)
        hot.depths[frame->edge->callee->function->plain.id]--;
    if (frame->flags & FRAME_TRIGGER)
        control_leave(hot.thread, frame->edge->callee->function, run_triggers);
}

/* The site in whose name a transfer from `site` is booked. */
static Site *origin_of(Site *site)
{
    if (site && (hot.top->flags & FRAME_SKIPPED))
        return hot.top->edge->site;
    if (!site || !options.split_context || !hot.top->edge ||
        hot.top->edge->callee->function != site->caller->function)
        return site;
    Site *const origin = site_at(hot.top->edge->callee, site->borrowed->offset);
    origin->is_call = site->is_call;
    origin->return_to = site->return_to;
    return origin;
}

/* The general way in, for frames that options have a say about. `site` is NULL for a root. */
static void open_special_frame(Site *site, Function *callee, Addr sp, Addr return_to, UInt flags)
{
    Thread *const thread = hot.thread;
    Site *const origin = origin_of(site);
    if (callee->triggers && hot.depths[callee->plain.id] == 0) {
        flags |= FRAME_TRIGGER;
        control_enter(thread, callee);
    }
    if (callee->triggers & TRIGGER_SKIP) {
        Edge *const edge =
            ledger_edge(thread->ledger, origin ? origin : site_of_nobody(), &callee->plain);
        make_room();
        hot.top[1] =
            (Frame){sp, return_to, 0, edge, hot.top->node, callee->plain.id, flags | FRAME_SKIPPED};
        hot.depths[(++hot.top)->id]++;
    } else {
        serve(thread);
        Context *const context =
            options.split_context ? context_for_call(thread->stack, callee) : &callee->plain;
        make_room();
        if (context != &callee->plain) {
            flags |= FRAME_SPLIT;
            hot.depths[callee->plain.id]++;
        }
        Site once = {.edge = ledger_edge(thread->ledger, origin, context),
                     .callee_id = context->id};
        push(&once, sp, return_to, flags, time_now(), records_stacks());
    }
    thread_refresh_counters(thread);
}

static void open_frame(Site *site, Function *callee, Addr target, Addr sp, Addr return_to,
                       UInt flags, ULong now)
{
    make_room();
    if (UNLIKELY(!site || callee->triggers || site->caller->function->triggers & TRIGGER_SKIP ||
                 options.split_context)) {
        open_special_frame(site, callee, sp, return_to, flags);
        return;
    }
    site->target = target;
    site->epoch = hot.epoch;
    site->edge = ledger_edge(hot.thread->ledger, site, &callee->plain);
    site->callee_id = callee->plain.id;
    site->caller_node = NULL;
    push(site, sp, return_to, flags, now, records_stacks());
}

/* ---- Transfers that the sites do not remember ---- */

static inline ULong time_at(ULong clock)
{
    return hot.time_base + (clock & hot.mask);
}

__attribute__((noinline)) static void call_anew(Site *site, Addr target, Addr sp, ULong clock)
{
    Function *const callee = function_called_at(target);
    if (callee && callee->is_plt)
        hot.last_site = site;
    else if (callee)
        open_frame(site, callee, target, sp + ARCH_CALL_PUSHES, site->return_to, 0, time_at(clock));
}

static void leave_handler(Bool run_triggers)
{
    Thread *const thread = hot.thread;
    while (hot.top->edge)
        close_frame(time_now(), run_triggers);
    pack();
    CallStack *const stack = thread->stack;
    thread->stack = stack->interrupted;
    if (thread->stack) {
        thread->stack->time_lost += thread_collected(thread) - stack->interrupted_at;
        thread->last_site = stack->interrupted_site;
    }
    thread->collection.toggled = stack->was_toggled;
    thread_apply_collection(thread);
    stack_release(stack);
    serve(thread);
}

/* The frame of `function` among the top one and those it was tail-called from, or NULL. */
static const Frame *find_in_tail_chain(const Function *function)
{
    if (hot.depths[function->plain.id] == 0)
        return NULL;
    for (const Frame *frame = hot.top;; frame--) {
        if (frame->edge && frame->edge->callee->function == function)
            return frame;
        if (!(frame->flags & FRAME_TAIL))
            return NULL;
    }
}

/* A loop of tail calls goes round in the frames that it has, and so stays bounded. */
static void count_reentry(Site *origin)
{
    if (!origin || (hot.top->flags & FRAME_SKIPPED))
        return;
    ledger_edge(hot.thread->ledger, origin, hot.top->edge->callee)->calls -= hot.mask;
    if (records_stacks()) {
        tree_list(&hot.thread->contexts, hot.top->node);
        hot.top->node->calls -= hot.mask;
    }
}

static Bool is_abandoned(const Frame *frame, Addr sp, Bool is_return)
{
    return sp > frame->sp || (sp == frame->sp && (ARCH_CALL_PUSHES || is_return));
}

/* Any jump, or a return that does not go where the top frame expects. */
__attribute__((noinline)) static void go_anywhere(Site *site, Addr target, Addr sp, ULong clock,
                                                  Bool is_return)
{
    Function *const function = function_at(target);
    if (!function)
        return;
    while (!span_holds(hot.thread->stack->bounds, sp))
        leave_handler(True);
    make_room();

    const Bool unwinds = is_abandoned(hot.top, sp, is_return);
    Bool was_binding = False;
    while (is_abandoned(hot.top, sp, is_return)) {
        site = hot.top->edge->site;
        was_binding = (hot.top->flags & FRAME_BINDER) != 0;
        close_frame(time_at(clock), True);
    }
    if (was_binding && site && site->is_call) {
        call_anew(site, target, sp, clock);
        return;
    }
    if (function->is_plt) {
        hot.last_site = site ? site : site_of_nobody();
        return;
    }

    const Frame *const resumed = find_in_tail_chain(function);
    if (resumed) {
        const SizeT surplus = hot.top - resumed;
        const Bool is_call =
            surplus && !unwinds && target - function->object->bias == function->span.start;
        Site *const origin = is_call ? origin_of(site) : NULL;
        for (SizeT i = 0; i < surplus; i++)
            close_frame(time_at(clock), True);
        count_reentry(origin);
    } else if (is_return && hot.top->sp == NO_RETURN) {
        /* The caller's frame is older than the stack, so it becomes the root. */
        while (hot.top->edge)
            close_frame(time_at(clock), True);
        open_special_frame(NULL, function, NO_RETURN, 0, 0);
    } else {
        open_frame(site, function, target, hot.top->sp, hot.top->return_to, FRAME_TAIL,
                   time_at(clock));
    }
}

__attribute__((noinline)) static void return_slowly(Addr from, Addr target, Addr sp, ULong clock)
{
    while (hot.top->sp == sp && hot.top->return_to == target) {
        const Bool is_tail = (hot.top->flags & FRAME_TAIL) != 0;
        close_frame(time_at(clock), True);
        if (!is_tail)
            return;
    }
    Function *const function = function_at(from);
    go_anywhere(function ? site_at(&function->plain, from - function->object->bias) : NULL, target,
                sp, clock, True);
    thread_refresh_counters(hot.thread);
}

/* ---- The helpers ---- */

static inline Bool remembers(const Site *site, Addr target)
{
    return site->target == target && site->epoch == hot.epoch && hot.top + 1 != hot.limit;
}

static inline void on_call(Site *site, Addr target, Addr sp, ULong clock, Bool stacks)
{
    if (LIKELY(remembers(site, target)))
        push(site, sp + ARCH_CALL_PUSHES, site->return_to, 0, time_at(clock), stacks);
    else
        call_anew(site, target, sp, clock);
}

static inline void on_jump(Site *site, Addr target, Addr sp, ULong clock, Bool stacks)
{
    if (LIKELY(remembers(site, target) && !is_abandoned(hot.top, sp, False) &&
               hot.depths[site->callee_id] == 0 && !hot.thread->stack->interrupted))
        push(site, hot.top->sp, hot.top->return_to, FRAME_TAIL, time_at(clock), stacks);
    else
        go_anywhere(site, target, sp, clock, False);
}

static inline void on_return(Site *from, Addr target, Addr sp, ULong clock, Bool stacks)
{
    if (LIKELY(hot.top->sp == sp && hot.top->return_to == target && !hot.top->flags))
        pop(time_at(clock), stacks);
    else
        return_slowly((Addr)from, target, sp, clock);
}

static inline void on_leave_plt(Site *site, Addr target, Addr sp, ULong clock, Bool stacks)
{
    if (LIKELY(site->is_call))
        on_call(site, target, sp, clock, stacks);
    else
        on_jump(site, target, sp, clock, stacks);
}

static void on_bind(Site *site, Addr target, Addr sp, ULong clock)
{
    (void)clock;
    Function *const binder = function_called_at(target);
    if (!binder || binder->is_plt)
        return;
    make_room();
    open_special_frame(site, binder, sp + ARCH_CALL_PUSHES, 0, FRAME_BINDER);
}

/* Each helper is compiled with and without stacks, so that neither pays for a test. */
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

const CallHelpers *calls_helpers(void)
{
    static const CallHelpers graph = {on_call_graph, on_jump_graph,      on_return_graph,
                                      on_bind,       on_leave_plt_graph, &hot.last_site};
    static const CallHelpers stacks = {on_call_stacks, on_jump_stacks,      on_return_stacks,
                                       on_bind,        on_leave_plt_stacks, &hot.last_site};
    return records_stacks() ? &stacks : &graph;
}

/* ---- Threads and signals ---- */

void calls_resume(Thread *thread)
{
    if (thread != hot.thread)
        serve(thread);
    if (LIKELY(hot.top->edge) || !options.follow_calls || !options.instrumenting)
        return;

    CallStack *const stack = thread->stack;
    if (stack->interrupted) {
        stack->bounds.start =
            stack->on_alternate_stack ? VG_(thread_get_altstack_min)(thread->tid) : 0;
        stack->bounds.end = VG_(get_SP)(thread->tid) + ARCH_CALL_PUSHES + 1;
    }
    Function *const root = function_at(VG_(get_IP)(thread->tid));
    make_room();
    if (root)
        open_special_frame(NULL, root, NO_RETURN, 0, 0);
}

Thread *calls_thread(void)
{
    return hot.thread;
}

void calls_enter_signal(Thread *thread, Bool on_alternate_stack)
{
    /* Handlers that never return, as when they switch coroutines, must not pile up for ever. */
    enum { DEEPEST_NESTING = 64 };
    Thread *const before = serve(thread);
    UInt nesting = 0;
    for (const CallStack *stack = thread->stack; stack->interrupted; stack = stack->interrupted)
        nesting++;
    if (nesting == DEEPEST_NESTING)
        leave_handler(False);
    pack();

    CallStack *const stack = stack_create(&thread->contexts.root);
    stack->interrupted = thread->stack;
    stack->interrupted_at = stack->node_entered = thread_collected(thread);
    stack->interrupted_site = thread->last_site;
    stack->on_alternate_stack = on_alternate_stack;
    thread->stack = stack;
    /* As in callgrind, a handler starts with the switch as it was at start-up. */
    stack->was_toggled = thread->collection.toggled;
    thread->collection.toggled = options.collect_atstart;
    thread_apply_collection(thread);
    serve(before);
}

void calls_leave_signal(Thread *thread)
{
    Thread *const before = serve(thread);
    if (thread->stack->interrupted)
        leave_handler(True);
    serve(before);
}

void calls_forget(Thread *thread)
{
    Thread *const before = serve(thread);
    while (thread->stack->interrupted)
        leave_handler(False);
    while (hot.top->edge)
        close_frame(time_now(), False);
    pack();
    stack_release(thread->stack);
    thread->stack = NULL;
    serve(before == thread ? NULL : before);
}

static void settle_stack(Thread *thread, CallStack *stack, ULong now)
{
    if (records_stacks()) {
        stack->top->node->self += now - stack->node_entered;
        stack->node_entered = now;
    }
    for (Frame *frame = stack->top; frame->edge; frame--) {
        if (frame->flags & FRAME_SKIPPED)
            continue;
        if (--stack->depths[frame->id] == 0)
            frame->edge->inclusive += now - frame->entered;
        frame->entered = now;
        ledger_list(thread->ledger, frame->edge);
        if (records_stacks())
            tree_list(&thread->contexts, frame->node);
    }
    for (const Frame *frame = stack->top; frame->edge; frame--)
        stack->depths[frame->id] += !(frame->flags & FRAME_SKIPPED);
}

void calls_settle(Thread *thread)
{
    Thread *const before = serve(NULL);
    ULong collected = thread_collected(thread);
    for (CallStack *stack = thread->stack; stack; stack = stack->interrupted) {
        settle_stack(thread, stack, collected - stack->time_lost);
        collected = stack->interrupted_at;
    }
    serve(before);
}

static const Frame *top_of(const Thread *thread)
{
    return thread == hot.thread ? hot.top : thread->stack->top;
}

Context *calls_context_of(const Thread *thread, const Function *function)
{
    if (!options.split_context || !thread->stack)
        return NULL;
    const Edge *const edge = frame_visible(top_of(thread))->edge;
    return edge && edge->callee->function == function ? edge->callee : NULL;
}

Site *calls_borrower(Thread *thread, const Function *function)
{
    if (thread->stack && (top_of(thread)->flags & FRAME_SKIPPED))
        return top_of(thread)->edge->site;
    if (!function->is_plt)
        return site_of_nobody();
    return thread == hot.thread ? hot.last_site : thread->last_site;
}

Bool calls_describe(const Thread *thread, SizeT depth, OpenCall *call)
{
    if (!thread->stack || depth >= (SizeT)(top_of(thread) - thread->stack->frames))
        return False;
    const Frame *const frame = &thread->stack->frames[depth + 1];
    *call = (OpenCall){frame->edge->callee, frame->edge->calls,
                       thread_collected(thread) - thread->stack->time_lost - frame->entered};
    return True;
}
