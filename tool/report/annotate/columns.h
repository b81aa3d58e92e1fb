/* Which events a page shows and sorts by, and how it lays their costs out. */
#ifndef IRGRIND_REPORT_ANNOTATE_COLUMNS_H
#define IRGRIND_REPORT_ANNOTATE_COLUMNS_H

#include "report/annotate/annotate.h"

/* Costs by event. Those from `given` on were never stated, and print as a dot. */
typedef struct {
    const Cost *costs;
    uint32_t given;
} Amount;

/* Adds `amount` to the one made of `sums` and `*given`. */
static inline void amount_add(Cost *sums, uint32_t *given, Amount amount)
{
    costs_add(sums, amount.costs, amount.given);
    if (*given < amount.given)
        *given = amount.given;
}

typedef struct {
    uint32_t event;
    int width;
} Column;

typedef struct {
    uint32_t event;
    double threshold;
    char *threshold_text;
} SortKey;

typedef struct {
    const Profile *profile;
    FILE *stream;
    bool percentages;
    VEC(Column) shown;
    VEC(SortKey) keys;
    bool lists_all; /* whatever the thresholds say */
    Cost *total;    /* per event: what percentages are of */
} Columns;

/* Looks up the events that the options name. Call columns_free whether or not it succeeds. */
bool columns_choose(Columns *columns, const Profile *profile, const AnnotateOptions *options,
                    FILE *stream, Error *error);
void columns_free(Columns *columns);

/* Negative if `a` is listed before `b`, by the sort keys alone. */
int columns_compare(const Columns *columns, Amount a, Amount b);

/* Whether a table may stop, its rows having covered these costs, by event. */
bool columns_reach_thresholds(const Columns *columns, const Cost *covered);

/* Starts a table, with each column as wide as its event's name. */
void columns_reset(Columns *columns);

/* Widens the columns to hold `amount`. */
void columns_fit(Columns *columns, Amount amount);

/* Prints the line of event names, with `title` after them. */
void columns_print_names(const Columns *columns, const char *title);

/* The same between two rules. */
void columns_print_heading(const Columns *columns, const char *title);

/* Prints a row up to where its text starts. No percentage is shown above `ceiling`. */
void columns_print_capped(const Columns *columns, Amount amount, double ceiling);
void columns_print(const Columns *columns, Amount amount);

/* Prints a line of hyphens. */
void print_rule(FILE *stream);

#endif
