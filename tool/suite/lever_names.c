#include "suite/lever_names.h"

#include "base/strvec.h"

#include <stdlib.h>
#include <string.h>

/* In the order of the bits. */
static const char *const names[] = {"entropy",     "clock",    "stack",     "cpu",    "threads",
                                    "environment", "launcher", "options",   "stdout", "stdin",
                                    "argv",        "tunables", "directory", "pids"};

_Static_assert(ALL_LEVERS == (1 << COUNT_OF(names)) - 1, "each lever has a name");

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && strncasecmp(text, word, length) == 0;
}

static Levers find_lever(const char *text, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_word(text, length, names[i]))
            return 1U << i;
    return 0;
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
    StrVec words = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (levers & 1U << i)
            strvec_add(&words, "%s", names[i]);
    char *const text = levers ? strvec_join(&words, ",") : mem_strdup("no");
    strvec_free(&words);
    return text;
}
