#include "callstack/shadow_stack.h"

/* For reuse: a program may take signals by the million, and `depths` is large. */
static ARRAY(CallStack *) spare;

CallStack *stack_create(Node *root)
{
    enum { INITIAL_FRAMES = 64 };
    CallStack *stack;
    if (spare.count > 0) {
        stack = spare.items[--spare.count];
    } else {
        stack = NEW(CallStack);
        stack->frames = VG_(malloc)("irgrind.frames", INITIAL_FRAMES * sizeof(Frame));
        stack->limit = stack->frames + INITIAL_FRAMES;
    }
    *stack = (CallStack){.frames = stack->frames,
                         .top = stack->frames,
                         .limit = stack->limit,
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
        stack->frames = VG_(realloc)("irgrind.frames", stack->frames, 2 * count * sizeof(Frame));
        stack->top = stack->frames + count - 1;
        stack->limit = stack->frames + 2 * count;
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
