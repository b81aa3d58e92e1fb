#include "base/glob.h"

bool glob_match(const char *pattern, const char *text)
{
    /* Only the latest star ever needs to take more, so there is no exponential case. */
    const char *after_star = NULL;
    const char *star_took = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_took = text;
        } else if (*pattern == '?' || *pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++star_took;
        } else {
            return false;
        }
    }
    while (*pattern == '*')
        pattern++;
    return *pattern == '\0';
}

bool glob_match_any(const char *const *patterns, size_t count, const char *text)
{
    for (size_t i = 0; i < count; i++)
        if (glob_match(patterns[i], text))
            return true;
    return false;
}

bool glob_may_match(const char *pattern, const char *prefix)
{
    while (*prefix && *pattern != '*' && (*pattern == '?' || *pattern == *prefix)) {
        pattern++;
        prefix++;
    }
    return !*prefix || *pattern == '*';
}
