#include "report/annotate/columns.h"

#include "base/number.h"
#include "base/parse_number.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PERCENTAGE_WIDTH = 9 };

static bool find_event(const Profile *profile, const char *option, const char *name,
                       uint32_t *event, Error *error)
{
    *event = profile_find_event(profile, name);
    if (*event != NO_ID)
        return true;
    char *const list = profile_list_events(profile);
    error_set(error, "%s: the profile has no event '%s'; it has %s", option, name, list);
    free(list);
    return false;
}

static bool add_key(Columns *columns, uint32_t event, const char *threshold, Error *error)
{
    double value;
    if (!parse_share(&value, threshold, error))
        return error_set(error, "a threshold is a percentage from 0 to 100, not '%s'", threshold);
    VEC_PUSH(&columns->keys,
             (SortKey){event, value, mem_strndup(threshold, strcspn(threshold, "%"))});
    return true;
}

static bool choose_shown(Columns *columns, char *list, Error *error)
{
    for (const char *name; (name = strsep(&list, ","));) {
        uint32_t event;
        if (*name == '\0')
            continue;
        if (!find_event(columns->profile, "--show", name, &event, error))
            return false;
        VEC_PUSH(&columns->shown, (Column){.event = event});
    }
    if (columns->shown.count == 0)
        for (uint32_t event = 0; event < columns->profile->events.count; event++)
            VEC_PUSH(&columns->shown, (Column){.event = event});
    return true;
}

static bool choose_keys(Columns *columns, char *list, const char *threshold, Error *error)
{
    const Profile *const profile = columns->profile;
    bool has_own_thresholds = false;
    for (char *name; (name = strsep(&list, ","));) {
        uint32_t event;
        if (*name == '\0')
            continue;
        /* An event's name may hold a colon too, as perf's `cycles:u` does. */
        char *const colon = profile_find_event(profile, name) == NO_ID ? strrchr(name, ':') : NULL;
        if (colon)
            *colon = '\0';
        has_own_thresholds |= colon != NULL;
        if (!find_event(profile, "--sort", name, &event, error) ||
            !add_key(columns, event, colon ? colon + 1 : "0", error))
            return false;
    }
    if (columns->keys.count == 0)
        for (uint32_t event = 0; event < profile->events.count; event++)
            add_key(columns, event, "0", error);

    if (!add_key(columns, columns->keys.items[0].event, threshold, error))
        return false;
    SortKey general = columns->keys.items[--columns->keys.count];
    if (has_own_thresholds) {
        free(general.threshold_text);
    } else {
        free(columns->keys.items[0].threshold_text);
        columns->keys.items[0] = general;
        columns->lists_all = general.threshold == 100;
    }
    return true;
}

bool columns_choose(Columns *columns, const Profile *profile, const AnnotateOptions *options,
                    FILE *stream, Error *error)
{
    *columns = (Columns){.profile = profile,
                         .stream = stream,
                         .percentages = options->percentages,
                         .total = mem_alloc(profile->events.count, sizeof(Cost))};
    for (size_t event = 0; event < profile->events.count; event++)
        columns->total[event] = profile_summary(profile, event);
    char *const show = mem_strdup(options->show ? options->show : "");
    char *const sort = mem_strdup(options->sort ? options->sort : "");
    const bool good =
        choose_shown(columns, show, error) && choose_keys(columns, sort, options->threshold, error);
    free(show);
    free(sort);
    return good;
}

void columns_free(Columns *columns)
{
    VEC_EACH (key, &columns->keys)
        free(key->threshold_text);
    free(columns->keys.items);
    free(columns->shown.items);
    free(columns->total);
}

int columns_compare(const Columns *columns, Amount a, Amount b)
{
    VEC_EACH (key, &columns->keys) {
        const Cost left = key->event < a.given ? a.costs[key->event] : -1;
        const Cost right = key->event < b.given ? b.costs[key->event] : -1;
        if (left != right)
            return COMPARE(right, left);
    }
    return 0;
}

bool columns_reach_thresholds(const Columns *columns, const Cost *covered)
{
    VEC_EACH (key, &columns->keys) {
        const Cost total = columns->total[key->event];
        if ((double)covered[key->event] * 100 / (double)(total > 0 ? total : 1) < key->threshold)
            return false;
    }
    return !columns->lists_all;
}

void columns_reset(Columns *columns)
{
    VEC_EACH (column, &columns->shown)
        column->width = (int)strlen(columns->profile->events.items[column->event].name);
}

void columns_fit(Columns *columns, Amount amount)
{
    VEC_EACH (column, &columns->shown) {
        if (column->event >= amount.given)
            continue;
        /* A negative number is given room for commas, though it is printed without. */
        Cost rest = amount.costs[column->event];
        int length = 1 + (rest < 0);
        while ((rest /= 10) != 0)
            length++;
        const int width = length + (length - 1) / 3 + (columns->percentages ? PERCENTAGE_WIDTH : 0);
        if (column->width < width)
            column->width = width;
    }
}

void columns_print_names(const Columns *columns, const char *title)
{
    VEC_EACH (column, &columns->shown)
        fprintf(columns->stream, "%-*s ", column->width,
                columns->profile->events.items[column->event].name);
    fprintf(columns->stream, "%s\n", title);
}

void columns_print_heading(const Columns *columns, const char *title)
{
    print_rule(columns->stream);
    columns_print_names(columns, title);
    print_rule(columns->stream);
}

static void print_spaces(FILE *stream, int count)
{
    for (; count > 0; count--)
        putc_unlocked(' ', stream);
}

static void print_cell(const Columns *columns, Column column, Amount amount, double ceiling)
{
    const Cost cost = column.event < amount.given ? amount.costs[column.event] : 0;
    Number count = {"."};
    if (cost < 0)
        snprintf(count.text, sizeof count.text, "%" PRId64, cost);
    else if (column.event < amount.given)
        count = number_count((uint64_t)cost);

    Number share = {""};
    if (columns->percentages && cost == 0) {
        memset(share.text, ' ', PERCENTAGE_WIDTH);
    } else if (columns->percentages) {
        const Cost total = columns->total[column.event];
        const double percent = total ? fmin((double)cost * 100 / (double)total, ceiling) : 0;
        snprintf(share.text, sizeof share.text, " (%5.*f%%)",
                 percent > -9.995 && percent < 99.995 ? 2 : 1, percent);
    }
    print_spaces(columns->stream, column.width - (int)(strlen(count.text) + strlen(share.text)));
    fputs_unlocked(count.text, columns->stream);
    fputs_unlocked(share.text, columns->stream);
}

void columns_print_capped(const Columns *columns, Amount amount, double ceiling)
{
    VEC_EACH (column, &columns->shown) {
        print_cell(columns, *column, amount, ceiling);
        putc_unlocked(' ', columns->stream);
    }
    putc_unlocked(' ', columns->stream);
}

void columns_print(const Columns *columns, Amount amount)
{
    columns_print_capped(columns, amount, INFINITY);
}

void print_rule(FILE *stream)
{
    fputs("--------------------------------------------------------------------------------\n",
          stream);
}
