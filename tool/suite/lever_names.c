#include "suite/lever_names.h"

#include "base/strvec.h"

#include <stdlib.h>
#include <string.h>

/* In the order of the bits. */
static StrVec all_names(void)
{
    StrVec names = {0};
    strvec_split(&names, LEVER_NAMES, ",");
    return names;
}

static Levers find_lever(const char *text, size_t length)
{
    StrVec names = all_names();
    Levers lever = 0;
    for (size_t i = 0; i < names.count; i++)
        if (strlen(names.items[i]) == length && strncasecmp(text, names.items[i], length) == 0)
            lever = 1U << i;
    strvec_free(&names);
    return lever;
}

bool levers_parse(Levers *levers, const char *text, Levers among, Error *error)
{
    static const char *const answers[][2] = {
        {"no", "yes"}, {"false", "true"}, {"off", "on"}, {"none", "all"}};
    for (size_t i = 0; i < COUNT_OF(answers); i++)
        for (size_t yes = 0; yes < 2; yes++)
            if (strcasecmp(text, answers[i][yes]) == 0) {
                *levers = yes ? among : 0;
                return true;
            }

    Levers on = 0, off = 0;
    for (size_t length; *(text += strspn(text, ", ")); text += length) {
        length = strcspn(text, ", ");
        const size_t negation = strncasecmp(text, "no-", 3) == 0 ? 3 : 0;
        const Levers lever = find_lever(text + negation, length - negation) & among;
        if (!lever) {
            char *const known = levers_text(among);
            error_set(error, "'%.*s' is not one of the levers %s", (int)length, text, known);
            free(known);
            return false;
        }
        *(negation ? &off : &on) |= lever;
    }
    if (!on == !off)
        return error_set(error, "write yes, no, the levers to use, or each lever to leave out with "
                                "no- in front");
    *levers = on ? on : among & ~off;
    return true;
}

char *levers_text(Levers levers)
{
    StrVec names = all_names(), chosen = {0};
    for (size_t i = 0; i < names.count; i++)
        if (levers & 1U << i)
            strvec_add(&chosen, "%s", names.items[i]);
    strvec_free(&names);
    return levers ? strvec_join_and_free(&chosen, ",") : mem_strdup("no");
}
