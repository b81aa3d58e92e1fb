#include "profile/derived_events.h"

#include "profile/builder.h"

/* gungraun's estimate is 1 for a hit at the first level, 5 for one at the last, and 35 for memory.
 * So a miss adds 4, and a second miss 30 more. */
enum { MISS = 5 - 1, SECOND_MISS = 35 - 5 };

/* clang-format off */
static const struct {
    const char *name;
    struct {
        const char *event;
        Cost weight;
    } terms[MAX_TERMS];
} definitions[DERIVED_EVENTS] = {
    {EVENT_CYCLES, {{"Ir", 1}, {"Dr", 1}, {"Dw", 1},
                    {"I1mr", MISS}, {"D1mr", MISS}, {"D1mw", MISS},
                    {"ILmr", SECOND_MISS}, {"DLmr", SECOND_MISS}, {"DLmw", SECOND_MISS}}},
    {EVENT_L1_MISSES, {{"I1mr", 1}, {"D1mr", 1}, {"D1mw", 1}}},
    {EVENT_LL_MISSES, {{"ILmr", 1}, {"DLmr", 1}, {"DLmw", 1}}},
    {EVENT_BRANCH_MISSES, {{"Bcm", 1}, {"Bim", 1}}},
};
/* clang-format on */

static bool find_terms(Formula *formula, size_t definition, const Profile *profile,
                       const uint32_t *columns, uint32_t count)
{
    for (uint32_t term = 0; term < MAX_TERMS && definitions[definition].terms[term].event; term++) {
        const uint32_t event =
            profile_find_event(profile, definitions[definition].terms[term].event);
        uint32_t column = 0;
        while (column < count && columns[column] != event)
            column++;
        if (column == count)
            return false;
        formula->terms[term] = event;
        formula->weights[term] = definitions[definition].terms[term].weight;
        formula->term_count++;
    }
    return true;
}

Formulas derived_events_add(Profile *profile, const uint32_t *columns, uint32_t count)
{
    Formulas formulas = {0};
    for (size_t i = 0; i < DERIVED_EVENTS; i++) {
        Formula formula = {.event = profile_find_event(profile, definitions[i].name)};
        const bool is_available = formula.event == NO_ID
                                      ? profile->events.count < MAX_EVENTS
                                      : profile->events.items[formula.event].is_derived;
        if (!is_available || !find_terms(&formula, i, profile, columns, count))
            continue;
        formula.event = profile_add_event(profile, profile_string(profile, definitions[i].name));
        profile->events.items[formula.event].is_derived = true;
        formulas.items[formulas.count++] = formula;
    }
    return formulas;
}

bool derived_events_compute(const Formulas *formulas, Cost costs[MAX_EVENTS], uint32_t *given)
{
    for (const Formula *formula = formulas->items; formula < formulas->items + formulas->count;
         formula++) {
        __int128 sum = 0;
        for (uint32_t i = 0; i < formula->term_count; i++)
            if (formula->terms[i] < *given)
                sum += (__int128)costs[formula->terms[i]] * formula->weights[i];
        if (sum != (Cost)sum)
            return false;
        while (*given <= formula->event)
            costs[(*given)++] = 0;
        costs[formula->event] = (Cost)sum;
    }
    return true;
}
