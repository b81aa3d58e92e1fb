#include "diff/function_detail.h"

#include "base/glob.h"

#include <stdlib.h>

/* A cost of one side inside a chosen function: of a line in file `key`, or of calls to `key`. */
typedef struct {
    uint32_t detail, key;
    Side side;
    uint32_t line;
    Cost cost;
    int64_t calls;
    const char *file;
} Item;

typedef VEC(Item) Items;

/* The lines that one side of a function has in one file, in order. */
typedef struct {
    const Item *items;
    size_t count;
} Run;

static int by_place(const void *left, const void *right)
{
    const Item *const a = left, *const b = right;
    if (a->detail != b->detail)
        return COMPARE(a->detail, b->detail);
    if (a->key != b->key)
        return COMPARE(a->key, b->key);
    return a->side != b->side ? COMPARE(a->side, b->side) : COMPARE(a->line, b->line);
}

/* Splits off the items that share the function and key of the one at `*next`. */
static const Item *take_runs(const Items *items, size_t *next, Run runs[SIDES])
{
    const Item *const first = &items->items[*next];
    for (Side side = 0; side < SIDES; side++) {
        runs[side] = (Run){&items->items[*next], 0};
        for (const Item *item = runs[side].items;
             *next < items->count && item->detail == first->detail && item->key == first->key &&
             item->side == side;
             item++, ++*next)
            runs[side].count++;
    }
    return first;
}

static void add_row(Changes *rows, const Function *function, const Item *base,
                    const Item *candidate)
{
    const Item *const items[SIDES] = {base, candidate};
    Change row = {.function = function};
    for (Side side = 0; side < SIDES; side++) {
        if (!items[side])
            continue;
        row.on[side] = true;
        row.cost[side] = items[side]->cost;
        row.calls[side] = items[side]->calls;
        row.file = items[side]->file;
        row.line[side] = items[side]->line;
    }
    if (change_delta(&row) != 0)
        VEC_PUSH(rows, row);
}

/* Pairs each line of the base with the candidate's that is `shift` lines further down. */
static void join_lines(Changes *rows, const Function *function, Run base, Run candidate,
                       int64_t shift)
{
    for (size_t b = 0, c = 0; b < base.count || c < candidate.count;) {
        const int64_t base_line = b < base.count ? base.items[b].line + shift : INT64_MAX;
        const int64_t candidate_line = c < candidate.count ? candidate.items[c].line : INT64_MAX;
        const Item *const from = base_line <= candidate_line ? &base.items[b++] : NULL;
        const Item *const to = candidate_line <= base_line ? &candidate.items[c++] : NULL;
        add_row(rows, function, from, to);
    }
}

/* Of two lists of one length. */
static size_t count_differences(Run base, Run candidate)
{
    size_t count = 0;
    for (size_t i = 0; i < base.count; i++)
        count += base.items[i].cost != candidate.items[i].cost;
    return count;
}

/* An edit renumbers the lines below it. Takes the lines at either end that cost the same for the
 * same lines, and shifts the rest as their nearest such neighbour was. If as many are left on each
 * side, there may have been several edits, and they are paired in order where that gives fewer
 * rows. */
static void join_moved_lines(Changes *rows, const Function *function, Run base, Run candidate)
{
    int64_t shift = (int64_t)candidate.items->line - base.items->line;
    bool has_head = false;
    for (; base.count && candidate.count && base.items->cost == candidate.items->cost;
         base.count--, candidate.count--, has_head = true)
        shift = (int64_t)candidate.items++->line - base.items++->line;
    for (; base.count && candidate.count; base.count--, candidate.count--) {
        const Item *const from = &base.items[base.count - 1];
        const Item *const to = &candidate.items[candidate.count - 1];
        if (from->cost != to->cost)
            break;
        if (!has_head)
            shift = (int64_t)to->line - from->line;
    }
    join_lines(rows, function, base, candidate, shift);
    if (base.count != candidate.count || count_differences(base, candidate) >= rows->count)
        return;
    rows->count = 0;
    for (size_t i = 0; i < base.count; i++)
        add_row(rows, function, &base.items[i], &candidate.items[i]);
}

/* Keeps whichever reading of the line numbers needs fewer rows. */
static void compare_lines(Detail *detail, const Run runs[SIDES])
{
    const Function *const function = detail->whole.function;
    const size_t before = detail->lines.count;
    join_lines(&detail->lines, function, runs[SIDE_BASE], runs[SIDE_CANDIDATE], 0);
    if (!runs[SIDE_BASE].count || !runs[SIDE_CANDIDATE].count)
        return;
    Changes moved = {0};
    join_moved_lines(&moved, function, runs[SIDE_BASE], runs[SIDE_CANDIDATE]);
    if (moved.count < detail->lines.count - before) {
        detail->lines.count = before;
        VEC_EACH (row, &moved)
            VEC_PUSH(&detail->lines, *row);
    }
    free(moved.items);
}

static void add_lines(Details *details, const Diff *diff, const uint32_t *detail_of)
{
    Paths files = {.renames = diff->options.renames};
    Items items = {0};
    for (Side side = 0; side < SIDES; side++) {
        const Profile *const profile = diff->profiles[side];
        for (size_t i = 0; i < profile->positions.count; i++) {
            const Position *const position = &profile->positions.items[i];
            const uint32_t detail = detail_of[diff->pairing.ids[side][position->function]];
            if (detail == NO_ID)
                continue;
            const Item item = {
                .detail = detail,
                .key = paths_add(&files, side, position->place.file),
                .side = side,
                .line = position->place.line,
                .cost = cost_row(&profile->position_costs, i)[diff->events[side]],
                .file = position->place.file,
            };
            if (item.cost != 0)
                VEC_PUSH(&items, item);
        }
    }
    paths_pair(&files, false);
    VEC_EACH (item, &items)
        item->key = paths_id(&files, item->key);
    VEC_SORT_AND_SUM(&items, by_place);
    for (size_t next = 0; next < items.count;) {
        Run runs[SIDES];
        const Item *const first = take_runs(&items, &next, runs);
        compare_lines(&details->functions.items[first->detail], runs);
    }
    free(items.items);
    paths_free(&files);
}

static void add_callees(Details *details, const Diff *diff, const uint32_t *detail_of)
{
    Items items = {0};
    for (Side side = 0; side < SIDES; side++) {
        const Profile *const profile = diff->profiles[side];
        const uint32_t *const ids = diff->pairing.ids[side];
        for (size_t i = 0; i < profile->edges.count; i++) {
            const Edge edge = profile->edges.items[i];
            const Item item = {
                .detail = detail_of[ids[edge.caller]],
                .key = ids[edge.callee],
                .side = side,
                .cost = cost_row(&profile->edge_costs, i)[diff->events[side]],
                .calls = edge.calls,
            };
            /* What a function spends in itself is already in its lines and its other callees. */
            if (item.detail != NO_ID && ids[edge.caller] != ids[edge.callee])
                VEC_PUSH(&items, item);
        }
    }
    VEC_SORT_AND_SUM(&items, by_place);
    for (size_t next = 0; next < items.count;) {
        Run runs[SIDES];
        const Item *const first = take_runs(&items, &next, runs);
        add_row(&details->functions.items[first->detail].callees,
                &diff->pairing.functions.items[first->key],
                runs[SIDE_BASE].count ? runs[SIDE_BASE].items : NULL,
                runs[SIDE_CANDIDATE].count ? runs[SIDE_CANDIDATE].items : NULL);
    }
    free(items.items);
}

static int by_whole(const void *left, const void *right)
{
    return change_order(&((const Detail *)left)->whole, &((const Detail *)right)->whole);
}

static void detail_free(Detail *detail)
{
    free(detail->lines.items);
    free(detail->callees.items);
}

Details details_of(const Diff *diff, const char *glob)
{
    Details details = {0};
    uint32_t *const detail_of = mem_alloc(diff->functions.count, sizeof *detail_of);
    VEC_EACH (whole, &diff->functions) {
        uint32_t *const detail = &detail_of[whole->function - diff->pairing.functions.items];
        *detail = NO_ID;
        if (glob_match(glob, whole->function->name)) {
            *detail = (uint32_t)details.matched++;
            VEC_PUSH(&details.functions, (Detail){.whole = *whole});
        }
    }
    if (details.functions.items) {
        add_lines(&details, diff, detail_of);
        add_callees(&details, diff, detail_of);
    }
    free(detail_of);

    size_t kept = 0;
    VEC_EACH (detail, &details.functions) {
        changes_rank(&detail->lines);
        changes_rank(&detail->callees);
        if (detail->lines.count || detail->callees.count || change_delta(&detail->whole))
            details.functions.items[kept++] = *detail;
        else
            detail_free(detail);
    }
    details.functions.count = kept;
    VEC_SORT(&details.functions, by_whole);
    return details;
}

void details_free(Details *details)
{
    VEC_EACH (detail, &details->functions)
        detail_free(detail);
    free(details->functions.items);
}
