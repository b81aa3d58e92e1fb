#include "gate/address_hashing.h"

#include <stdlib.h>
#include <string.h>

/* Padding the heap moves Lua, the worst that was measured, by about half of this. */
enum { MOST_PERCENT = 5 };

/* Such a function must have moved by this share of the regression. */
enum { LEAST_SHARE = 10 };

static bool looks_like_hash_table(const char *name)
{
    static const char *const words[] = {"hash",   "luaH_", "dict",   "table",
                                        "bucket", "probe", "lookup", "intern"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasestr(name, words[i]))
            return true;
    return false;
}

void address_hashing_check(Finding *finding)
{
    const Changes *const changes = &finding->functions;
    if (finding->outcome != OUTCOME_REGRESSED || finding->judged.seed_count > 1 ||
        finding_percent(finding) > MOST_PERCENT || changes->count < 2 ||
        !finding_explains_judged(finding))
        return;
    const Cost least = finding->judged.delta.median / LEAST_SHARE;
    for (size_t i = 0; i < changes->count && llabs(change_delta(&changes->items[i])) >= least;
         i++) {
        if (looks_like_hash_table(changes->items[i].function->name)) {
            strvec_add(
                &finding->notes,
                "The change is small, and %s looks like part of a hash table. If that hashes "
                "addresses, any edit moves it: set `seeds: 5` to tell.",
                changes->items[i].function->name);
            return;
        }
    }
}
