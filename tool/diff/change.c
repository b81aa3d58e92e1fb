#include "diff/change.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

static bool is_unpaired_address(const Change *change)
{
    return !change->file && change->on[SIDE_BASE] != change->on[SIDE_CANDIDATE] &&
           name_is_address(change->function->name);
}

/* Code without a symbol is named by its address, which any edit above it moves. What left one
 * address and came to another, with the same cost and calls, is taken for the same code. */
static void join_moved_code(Changes *changes)
{
    typedef struct {
        size_t count[SIDES], joined[SIDES];
    } Bucket;
    Interner keys = {0};
    VEC(Bucket) buckets = {0};
    uint32_t *const bucket_of = mem_alloc(changes->count, sizeof *bucket_of);
    for (size_t i = 0; i < changes->count; i++) {
        const Change *const change = &changes->items[i];
        if (!is_unpaired_address(change))
            continue;
        const Side side = change_shown_side(change);
        const int64_t key[] = {change->cost[side], change->calls[side]};
        bucket_of[i] = interned_number(intern(&keys, (const char *)key, sizeof key));
        if (bucket_of[i] >= buckets.count)
            VEC_PUSH(&buckets, (Bucket){0});
        buckets.items[bucket_of[i]].count[side]++;
    }
    for (size_t i = 0; buckets.count && i < changes->count; i++) {
        Change *const change = &changes->items[i];
        if (!is_unpaired_address(change))
            continue;
        const Side side = change_shown_side(change);
        Bucket *const bucket = &buckets.items[bucket_of[i]];
        if (bucket->joined[side]++ < bucket->count[!side])
            change->cost[!side] = change->cost[side];
    }
    free(bucket_of);
    free(buckets.items);
    interner_free(&keys);
}

void changes_rank(Changes *changes)
{
    join_moved_code(changes);
    size_t kept = 0;
    VEC_EACH (change, changes)
        if (change_delta(change) != 0)
            changes->items[kept++] = *change;
    /* A verdict keeps these for every benchmark, and most rows have just been dropped. */
    *changes = (Changes){mem_resize(changes->items, kept, sizeof(Change)), kept, kept};
    VEC_SORT(changes, by_size);
}
