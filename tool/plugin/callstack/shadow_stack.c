#include "callstack/shadow_stack.h"

/* For reuse: a program may take signals by the million, and `depths` is large. */
static ARRAY(CallStack *) spare;

static void resize(CallStack *stack, SizeT frames)
{
    stack->frames = VG_(realloc)("irgrind.frames", stack->frames, frames * sizeof(Frame));
    stack->limit = stack->frames + frames;
    if (extra_events.count)
        stack->entered_events = VG_(realloc)("irgrind.frame_events", stack->entered_events,
                                             frames * extra_events.count * sizeof(ULong));
}

CallStack *stack_create(Node *root)
{
    enum { INITIAL_FRAMES = 64 };
    CallStack *stack;
    if (spare.count > 0) {
        stack = spare.items[--spare.count];
    } else {
        stack = NEW(CallStack);
        resize(stack, INITIAL_FRAMES);
    }
    *stack = (CallStack){.frames = stack->frames,
                         .top = stack->frames,
                         .limit = stack->limit,
                         .entered_events = stack->entered_events,
                         .depths = stack->depths,
                         .depth_count = stack->depth_count,
                         .bounds = {0, NO_RETURN}};
    *stack->top = (Frame){.sp = NO_RETURN, .node = root};
    return stack;
}

void stack_release(CallStack *stack)
{
    tl_assert(stack->top == stack->frames);
    ARRAY_PUSH(&spare, stack);
}

void stack_reserve(CallStack *stack)
{
    if (stack->top + 1 == stack->limit) {
        const SizeT count = stack->limit - stack->frames;
        resize(stack, 2 * count);
        stack->top = stack->frames + count - 1;
    }
    if (stack->depth_count < context_count()) {
        const UInt count = context_count() + context_count() / 2 + 256;
        UInt *const depths = VG_(calloc)("irgrind.depths", count, sizeof *depths);
        VG_(memcpy)(depths, stack->depths, stack->depth_count * sizeof *depths);
        for (Frame *frame = stack->top; frame->edge; frame--)
            frame->depth = depths + (frame->depth - stack->depths);
        VG_(free)(stack->depths);
        stack->depths = depths;
        stack->depth_count = count;
    }
}

void frame_charge_events(const CallStack *stack, const Frame *frame, Bool with_nodes)
{
    const UInt count = extra_events.count;
    const ULong *const entered = &stack->entered_events[(frame - stack->frames) * count];
    if (UNLIKELY(!frame->edge->events))
        frame->edge->events = events_new_vector();

    /* What is not wanted goes to a vector that nobody reads, which saves tests in the loop. */
    static ULong unread[EVENT_KINDS];
    ULong *const inclusive = *frame->depth == 0 ? frame->edge->events : unread;
    ULong *const own = with_nodes ? node_events(frame->node) : unread;
    ULong *const callers =
        with_nodes && frame[-1].node->parent ? node_events(frame[-1].node) : unread;
    for (UInt column = 0; column < count; column++) {
        const ULong amount = stack->events[column] - entered[column];
        if (amount != 0) {
            inclusive[column] += amount;
            own[column] += amount;
            callers[column] -= amount;
        }
    }
}
