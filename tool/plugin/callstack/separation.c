#include "callstack/separation.h"

#include "options/options.h"
#include "options/patterns.h"

/* Each context is a shorter one and a suffix: a recursion level or a caller. */
static PairMap longer;

static Context *with_suffix(Context *context, UWord key, const HChar *suffix)
{
    Context *result = pairmap_find(&longer, context, key);
    if (!result) {
        HChar *const name = format_string("%s'%s", context->name->text, suffix);
        result = context_create(context->function, name_intern(name));
        VG_(free)(name);
        pairmap_add(&longer, context, key, result);
    }
    return result;
}

static UInt separation_depth(const Function *function, Trigger trigger, Long otherwise)
{
    return function->triggers & trigger
               ? patterns_depth(trigger, function->plain.name->text, (UInt)otherwise)
               : (UInt)otherwise;
}

Context *context_for_call(const CallStack *stack, Function *callee)
{
    const Frame *frame = frame_visible(stack->top);
    if (options.skip_direct_rec && frame->edge && frame->edge->callee->function == callee)
        return frame->edge->callee;

    Context *context = &callee->plain;
    const UInt levels = separation_depth(callee, TRIGGER_SEPARATE_RECS, options.separate_recs);
    const UInt level = MIN(stack->depths[callee->plain.depth_id] + 1, levels);
    if (level > 1) {
        HChar digits[16];
        VG_(sprintf)(digits, "%u", level);
        context = with_suffix(context, level, digits);
    }

    /* As in callgrind, a function that calls itself is not its own caller here. */
    UInt callers = separation_depth(callee, TRIGGER_SEPARATE_CALLERS, options.separate_callers);
    for (const Function *last = callee; callers > 0 && frame->edge;
         frame = frame_visible(frame - 1)) {
        const Function *const caller = frame->edge->callee->function;
        if (caller == last)
            continue;
        context = with_suffix(context, (UWord)caller, caller->plain.name->text);
        last = caller;
        callers--;
    }
    return context;
}
