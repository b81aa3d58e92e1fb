#include "gate/address_hashing.h"

#include <string.h>

/* Padding the heap moves Lua, the worst that was measured, by about half of this. */
enum { MOST_PERCENT = 5 };

enum { LEADING_FUNCTIONS = 8 };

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
    for (size_t i = 0; i < changes->count && i < LEADING_FUNCTIONS; i++) {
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
