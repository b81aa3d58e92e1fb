/* The storage of a shadow call stack. */
#ifndef IRGRIND_PLUGIN_CALLSTACK_SHADOW_STACK_H
#define IRGRIND_PLUGIN_CALLSTACK_SHADOW_STACK_H

#include "count/arcs.h"
#include "count/threads.h"
#include "util/arch.h"

typedef enum {
    FRAME_TAIL = 1 << 0,   /* entered by a jump: shares `sp` and `return_to` with the one beneath */
    FRAME_BINDER = 1 << 1, /* the lazy binder, which will jump on to the real callee */
    FRAME_SKIPPED = 1 << 2,  /* --fn-skip: its cost and its calls are charged to its caller */
    FRAME_TRIGGER = 1 << 3,  /* the trigger hook runs when it closes */
    FRAME_SPLIT = 1 << 4,    /* its context is not the plain one, whose depth it raises as well */
    FRAME_ON_ARC = 1 << 5,   /* see frames_settle */
    FRAME_MEASURED = 1 << 8, /* see work.h; alone in its byte, so that a plain store sets it */
} FrameFlag;

typedef struct {
    Addr sp; /* as it will be after the return; NO_RETURN in a root */
    Addr return_to;
    ULong entered; /* in the stack's time */
    union {
        Edge *edge;
        Arc *arc; /* with FRAME_ON_ARC */
    };
    Node *node;
    UInt *depth;      /* of edge->callee, in the stack's depths */
    UInt return_code; /* as its site's; unused in a tail frame */
    UInt flags;
    UWord arguments[ARCH_KEPT_ARGUMENTS]; /* with FRAME_MEASURED */
} Frame;

#define NO_RETURN (~(Addr)0)

/* A stack's time is its thread's collected count, less what signal handlers took. */
typedef struct CallStack {
    Frame *frames; /* the first is a sentinel with no edge */
    Frame *top;
    Frame *limit;
    UInt *depths; /* open frames by depth_id */
    UInt depth_count;
    ULong time_in_handlers;
    ULong events[EVENT_KINDS]; /* a vector of those that were collected on this stack */
    ULong *entered_events;     /* for each frame, a vector: `events` when it opened */

    /* For a signal handler's stack. Outside `bounds`, the handler has been left by longjmp. */
    struct CallStack *interrupted;
    ULong interrupted_at; /* the thread's collected count */
    Site *interrupted_site;
    Bool was_toggled;
    Bool on_alternate_stack;
    Span bounds;
} CallStack;

/* An empty stack whose sentinel has `root` for its node. */
CallStack *stack_create(Node *root);

/* Releases a stack, which must be empty. */
void stack_release(CallStack *stack);

/* Makes room for one more frame and for the depth of every context. May move both arrays. */
void stack_reserve(CallStack *stack);

/* Charges the time that a closing frame was open. Only a function's outermost activation adds to an
 * inclusive cost, which therefore never passes the total. A node's self cost is its frames' time
 * less their callees', so it is right only once those are closed; a root's never is. */
ALWAYS_INLINE void frame_charge(const Frame *frame, ULong time, Bool with_nodes)
{
    if (--*frame->depth == 0)
        frame->edge->inclusive += time;
    if (with_nodes) {
        frame->node->self += time;
        frame[-1].node->self -= time;
    }
}

/* Notes the stack's events as a frame opens. */
static inline void frame_enter_events(CallStack *stack, const Frame *frame)
{
    ULong *const entered = &stack->entered_events[(frame - stack->frames) * extra_events.count];
    for (UInt column = 0; column < extra_events.count; column++)
        entered[column] = stack->events[column];
}

/* Charges those since then. Call after frame_charge. */
void frame_charge_events(const CallStack *stack, const Frame *frame, Bool with_nodes);

/* The innermost frame at or beneath `frame` that is not skipped. May be the sentinel. */
static inline const Frame *frame_visible(const Frame *frame)
{
    while (frame->flags & FRAME_SKIPPED)
        frame--;
    return frame;
}

#endif
