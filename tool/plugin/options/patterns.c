#include "options/patterns.h"

#include <pub_tool_seqmatch.h>

static Pattern *first;
static UInt all_triggers;

void patterns_add(Trigger trigger, const HChar *option, UInt depth)
{
    UInt index = 0;
    Pattern **link = &first;
    for (; *link; link = &(*link)->next)
        index++;
    *link = NEW(Pattern);
    **link = (Pattern){trigger, option, VG_(strchr)(option, '=') + 1, depth, index, False, NULL};
    all_triggers |= trigger;
}

Pattern *patterns_first(void)
{
    return first;
}

UInt patterns_triggers(void)
{
    return all_triggers;
}

UInt patterns_match(const HChar *name)
{
    UInt triggers = 0;
    for (const Pattern *pattern = first; pattern; pattern = pattern->next)
        if (VG_(string_match)(pattern->glob, name))
            triggers |= pattern->trigger;
    return triggers;
}

void patterns_mark_matched(const HChar *name)
{
    for (Pattern *pattern = first; pattern; pattern = pattern->next)
        pattern->matched = pattern->matched || VG_(string_match)(pattern->glob, name);
}

UInt patterns_depth(Trigger trigger, const HChar *name, UInt otherwise)
{
    for (const Pattern *pattern = first; pattern; pattern = pattern->next)
        if (pattern->trigger == trigger && VG_(string_match)(pattern->glob, name))
            otherwise = pattern->depth;
    return otherwise;
}
