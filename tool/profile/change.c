#include "profile/change.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

Cost cost_delta(Cost base, Cost candidate)
{
    Cost delta;
    if (__builtin_sub_overflow(candidate, base, &delta) || delta == INT64_MIN)
        return candidate > base ? INT64_MAX : -INT64_MAX;
    return delta;
}

double cost_percent(Cost base, Cost candidate)
{
    if (base == candidate)
        return 0;
    return base ? 100 * (double)cost_delta(base, candidate) / fabs((double)base) : INFINITY;
}

Changes changes_for(const Pairing *pairing)
{
    Changes changes = {0};
    VEC_RESERVE(&changes, pairing->functions.count);
    VEC_EACH (function, &pairing->functions)
        VEC_PUSH(&changes, (Change){.function = function});
    return changes;
}

int change_order(const Change *a, const Change *b)
{
    int order = COMPARE(llabs(change_delta(b)), llabs(change_delta(a)));
    if (!order)
        order = COMPARE(change_delta(b), change_delta(a));
    if (!order)
        order = strcmp(a->function->name, b->function->name);
    if (!order)
        order = COMPARE(a->function, b->function);
    if (!order && a->file)
        order = strcmp(a->file, b->file);
    for (Side side = 0; !order && side < SIDES; side++)
        order = COMPARE(a->line[side], b->line[side]);
    return order;
}

static int by_size(const void *left, const void *right)
{
    return change_order(left, right);
}

void changes_rank(Changes *changes)
{
    size_t kept = 0;
    VEC_EACH (change, changes)
        if (change_delta(change) != 0)
            changes->items[kept++] = *change;
    changes->count = kept;
    if (kept)
        qsort(changes->items, kept, sizeof *changes->items, by_size);
}
