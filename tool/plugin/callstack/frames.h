/* Opens and closes the frames of the active stack: the innermost one of the thread that ran last.
 *
 * A frame records the stack's time when it opens, and the difference when it closes is the call's
 * inclusive cost. That time stands still while the thread is not collecting, so an open frame needs
 * no update when collection is switched. */
#ifndef IRGRIND_PLUGIN_CALLSTACK_FRAMES_H
#define IRGRIND_PLUGIN_CALLSTACK_FRAMES_H

#include "callstack/shadow_stack.h"
#include "options/options.h"

/* The stack, unpacked so that the helpers reach it in one cache line and without a pointer. While
 * it is here, `top` is stale in the CallStack and `last_site` in the Thread. */
typedef struct {
    Frame *top;
    const Frame *last; /* the highest that there is room for */
    UInt *depths;
    ULong time_base; /* see frames_time_at */
    ULong mask;      /* the thread's collected_mask */
    Bool is_in_handler;
    Site *last_site;
    Thread *thread;
    ULong *events; /* the stack's while the thread is collecting, else a vector that nobody reads */
} __attribute__((aligned(64))) ActiveStack;

extern ActiveStack active;

/* What runs around the outermost activation of a function that has triggers. A trigger may write a
 * dump, which reads the stack, so the code behind these lies above this folder. */
typedef struct {
    void (*enter)(Thread *thread, const Function *function); /* before its frame opens */
    /* After its frame has closed. `returned` is False if the frame was only discarded. */
    void (*leave)(Thread *thread, const Function *function, Bool returned);
} TriggerHooks;

/* Sets the hooks. Call before any frame opens. */
void frames_set_trigger_hooks(TriggerHooks hooks);

/* Activates the stack of `thread`, or none for NULL. Returns the thread that was active. */
Thread *frames_activate(Thread *thread);

/* Call after a change to the active thread's collection. */
void frames_refresh(void);

/* The stack's time when its thread's clock shows `clock`. */
static inline ULong frames_time_at(ULong clock)
{
    return active.time_base + (clock & active.mask);
}

/* Whether frames have nodes. */
static inline Bool frames_have_nodes(void)
{
    return options.record == RECORD_STACKS;
}

/* Opens a frame, for which there must be room, for the transfer that `site` has cached. All loads
 * come before the stores, which the compiler must assume to change them. */
ALWAYS_INLINE void frames_push(const Site *site, Addr sp, Addr return_to, UInt flags, ULong now,
                               Bool with_nodes)
{
    Frame *const frame = active.top + 1;
    Edge *const edge = site->edge;
    Node *const node = with_nodes ? site->callee_node : NULL;
    UInt *const depth = &active.depths[site->depth_offset / sizeof(UInt)];
    const UInt return_code = site->return_code;
    const ULong minus_one_if_collecting = active.mask;
    active.top = frame;
    frame->sp = sp;
    frame->return_to = return_to;
    frame->entered = now;
    frame->edge = edge;
    frame->depth = depth;
    frame->return_code = return_code;
    frame->flags = flags;
    ++*depth;
    edge->calls -= minus_one_if_collecting;
    if (with_nodes) {
        frame->node = node;
        node->calls -= minus_one_if_collecting;
    }
    if (UNLIKELY(extra_events.count))
        frame_enter_events(active.thread->stack, frame);
}

/* Closes the top frame, ignoring its flags. */
ALWAYS_INLINE void frames_pop(ULong now, Bool with_nodes)
{
    const Frame *const frame = active.top--;
    frame_charge(frame, now - frame->entered, with_nodes);
    if (UNLIKELY(extra_events.count))
        frame_charge_events(active.thread->stack, frame, with_nodes);
}

/* Most of the direct engine's frames close before any C has seen them, so it may do only half the
 * work of opening one, and mark it FRAME_ON_ARC. Such a frame has an `arc` for its edge, the
 * thread's clock in `entered`, no depth and no `return_code`. They are all on top.
 *
 * This makes them whole, and calls nothing. It must come before any other use of the stack. */
static inline void frames_settle(void)
{
    for (Frame *frame = active.top; frame->flags & FRAME_ON_ARC; frame--) {
        const Arc *const arc = frame->arc;
        frame->flags &= ~FRAME_ON_ARC;
        frame->edge = arc->edge;
        frame->entered = frames_time_at(frame->entered);
        frame->return_code = arc->return_code;
        frame->depth = &active.depths[arc->edge->callee->depth_id];
        ++*frame->depth;
    }
}

/* Makes room for one more frame and for every context's depth. May move the frames. Brings the
 * CallStack's `top` up to date. */
void frames_reserve(void);

/* Opens a frame for a transfer from `site` to `target` in `callee`, and caches it in the site if
 * the options allow. `site` is NULL for a root. */
void frames_open(Site *site, Function *callee, Addr target, Addr sp, Addr return_to, UInt flags,
                 ULong now);

/* As frames_push, for a site that has cached its callee but not the node. */
void frames_push_finding_node(Site *site, Addr sp, Addr return_to, UInt flags, ULong now);

/* Opens a frame without caching anything in the site, and runs the callee's triggers. */
void frames_open_uncached(Site *site, Function *callee, Addr sp, Addr return_to, UInt flags);

/* Closes the top frame, whatever its flags. `returned` is passed to the trigger hook. */
void frames_close(ULong now, Bool returned);

/* What it takes to open a frame again, in any thread. */
typedef struct {
    Site *site;
    Context *callee;
    Addr sp, return_to;
    UInt flags;
} SavedFrame;

/* Closes the top frame for the time being, and so runs no trigger. */
SavedFrame frames_suspend(void);

/* Opens such a frame again, which counts as no call. */
void frames_resume(const SavedFrame *frame);

/* Closes every frame. */
void frames_close_all(Bool returned);

/* Closes the stack of a signal handler, and activates the one that the signal interrupted. */
void frames_leave_handler(Bool returned);

/* The site that a transfer from `site`, which may be NULL, is charged to. It differs from `site`
 * inside a skipped function and in a separated context. */
Site *frames_origin(Site *site);

#endif
