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
    /* Harnesses list objects to skip in case they are there, so none needs to match. */
    const Bool is_of_objects = trigger == TRIGGER_SKIP_OBJECT;
    **link =
        (Pattern){trigger, option, VG_(strchr)(option, '=') + 1, depth, index, is_of_objects, NULL};
    all_triggers |= is_of_objects ? TRIGGER_SKIP : trigger;
}

Pattern *patterns_first(void)
{
    return first;
}

UInt patterns_triggers(void)
{
    return all_triggers;
}

/* The name of the function that the compiler cloned to make this one, for VG_(free); or NULL. */
static HChar *original_of(const HChar *name)
{
    static const HChar *const marks[] = {" [clone .",  ".constprop.", ".isra.",       ".part.",
                                         ".lto_priv.", ".llvm.",      ".specialized."};
    const HChar *first_mark = NULL;
    for (SizeT i = 0; i < COUNT_OF(marks); i++) {
        const HChar *const mark = VG_(strstr)(name, marks[i]);
        if (mark && (!first_mark || mark < first_mark))
            first_mark = mark;
    }
    if (!first_mark)
        return NULL;
    HChar *const original = VG_(strdup)("irgrind.original", name);
    original[first_mark - name] = '\0';
    return original;
}

/* A region must not shrink because some of its function's calls now go to a clone. The other
 * options are callgrind's, and match as there. */
static Bool matches(const Pattern *pattern, const HChar *name)
{
    if (pattern->trigger == TRIGGER_SKIP_OBJECT)
        return False;
    if (VG_(string_match)(pattern->glob, name))
        return True;
    HChar *const original = pattern->trigger == TRIGGER_COLLECT_IN ? original_of(name) : NULL;
    const Bool is_clone = original && VG_(string_match)(pattern->glob, original);
    VG_(free)(original);
    return is_clone;
}

UInt patterns_match(const HChar *name)
{
    UInt triggers = 0;
    for (const Pattern *pattern = first; pattern; pattern = pattern->next)
        if (matches(pattern, name))
            triggers |= pattern->trigger;
    return triggers;
}

UInt patterns_match_object(const HChar *path)
{
    for (const Pattern *pattern = first; pattern; pattern = pattern->next)
        if (pattern->trigger == TRIGGER_SKIP_OBJECT && VG_(string_match)(pattern->glob, path))
            return TRIGGER_SKIP;
    return 0;
}

void patterns_mark_matched(const HChar *name)
{
    for (Pattern *pattern = first; pattern; pattern = pattern->next)
        pattern->matched = pattern->matched || matches(pattern, name);
}

UInt patterns_depth(Trigger trigger, const HChar *name, UInt otherwise)
{
    for (const Pattern *pattern = first; pattern; pattern = pattern->next)
        if (pattern->trigger == trigger && VG_(string_match)(pattern->glob, name))
            otherwise = pattern->depth;
    return otherwise;
}
