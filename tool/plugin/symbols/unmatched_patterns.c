#include "symbols/unmatched_patterns.h"

#include "options/patterns.h"
#include "symbols/functions.h"

enum { SUGGESTIONS = 3, MAX_WORD_LENGTH = 128 };

typedef struct {
    HChar word[MAX_WORD_LENGTH + 1]; /* the pattern without its wildcards */
    UInt length;
    struct {
        const Name *name;
        ULong distance;
    } nearest[SUGGESTIONS + 1]; /* the last is scratch */
} Search;

/* The fewest edits that make the word a part of `name`, whatever the case. */
static UInt edit_distance(const Search *search, const HChar *name)
{
    UInt column[MAX_WORD_LENGTH + 1];
    for (UInt i = 0; i <= search->length; i++)
        column[i] = i;
    UInt fewest = search->length;
    for (; *name; name++) {
        UInt diagonal = 0;
        for (UInt i = 1; i <= search->length; i++) {
            const UInt replace = diagonal + (search->word[i - 1] != VG_(tolower)(*name));
            diagonal = column[i];
            column[i] = MIN(replace, MIN(column[i], column[i - 1]) + 1);
        }
        fewest = MIN(fewest, column[search->length]);
    }
    return fewest;
}

static void consider(const Function *function, void *closure)
{
    Search *const search = closure;
    const Name *const name = function->plain.name;
    const UInt edits = edit_distance(search, name->text);
    if (edits > search->length / 3)
        return;
    for (UInt i = 0; i < SUGGESTIONS; i++)
        if (search->nearest[i].name == name)
            return;

    const ULong distance = (ULong)edits << 32 | VG_(strlen)(name->text);
    UInt at = SUGGESTIONS;
    for (; at > 0 && (!search->nearest[at - 1].name || search->nearest[at - 1].distance > distance);
         at--)
        search->nearest[at] = search->nearest[at - 1];
    search->nearest[at].name = name;
    search->nearest[at].distance = distance;
}

void unmatched_patterns_warn(UntracedExec exec)
{
    for (const Pattern *pattern = patterns_first(); pattern; pattern = pattern->next) {
        if (pattern->matched)
            continue;
        Search search = {0};
        for (const HChar *c = pattern->glob; *c && search.length < MAX_WORD_LENGTH; c++)
            if (*c != '*')
                search.word[search.length++] = VG_(tolower)(*c);
        functions_visit(consider, &search);

        print_message("warning: %s matched no function that ran.", pattern->option);
        for (UInt i = 0; i < SUGGESTIONS && search.nearest[i].name; i++)
            print_message("  nearest: %s", search.nearest[i].name->text);
        if (exec != UNTRACED_NONE)
            print_message("  %s called exec, where counting ends: add --trace-children=yes.",
                          exec == UNTRACED_SELF ? "The program" : "A child process");
        if (exec != UNTRACED_SELF)
            print_message(
                "  It may be inlined or stripped. A pattern must match the whole name, which in "
                "C++ has the parameters: try a final *.");
    }
}
