#include "diff/line_changes.h"

#include <stdlib.h>

static int64_t line_at(LineRun run, size_t index)
{
    return run.items[index].line.place.line;
}

static void add_pair(LinePairs *pairs, const LineCost *base, const LineCost *candidate)
{
    if (!base || !candidate || base->cost != candidate->cost)
        VEC_PUSH(pairs, (LinePair){{base, candidate}});
}

/* Pairs each line of the base with the candidate's that is `shift` lines below where `map` puts
 * it. */
static LinePairs join_lines(LineRun base, LineRun candidate, LineMap map, int64_t shift)
{
    LinePairs pairs = {0};
    bool *const is_taken = mem_alloc(candidate.count, sizeof *is_taken);
    for (size_t b = 0, c; b < base.count; b++) {
        const int64_t line = line_map_apply(map, (uint32_t)line_at(base, b)) + shift;
        BINARY_SEARCH(c, candidate.count, line_at(candidate, c) < line);
        const bool found = c < candidate.count && line_at(candidate, c) == line && !is_taken[c];
        add_pair(&pairs, &base.items[b], found ? &candidate.items[c] : NULL);
        if (found)
            is_taken[c] = true;
    }
    for (size_t c = 0; c < candidate.count; c++)
        if (!is_taken[c])
            add_pair(&pairs, NULL, &candidate.items[c]);
    free(is_taken);
    return pairs;
}

/* Frees the longer list. */
static LinePairs shorter(LinePairs usual, LinePairs other)
{
    free(other.count < usual.count ? usual.items : other.items);
    return other.count < usual.count ? other : usual;
}

/* An edit renumbers the lines below it. Takes the lines at either end that cost the same for the
 * same lines, and shifts the rest as their nearest such neighbour was. If as many are left on each
 * side, there may have been several edits, and they are paired in order where that gives fewer
 * rows. */
static LinePairs join_moved_lines(LineRun base, LineRun candidate)
{
    int64_t shift = line_at(candidate, 0) - line_at(base, 0);
    bool has_head = false;
    for (; base.count && candidate.count && base.items->cost == candidate.items->cost;
         base.items++, base.count--, candidate.items++, candidate.count--, has_head = true)
        shift = line_at(candidate, 0) - line_at(base, 0);
    for (; base.count && candidate.count &&
           base.items[base.count - 1].cost == candidate.items[candidate.count - 1].cost;
         base.count--, candidate.count--)
        if (!has_head)
            shift = line_at(candidate, candidate.count - 1) - line_at(base, base.count - 1);
    const LinePairs shifted = join_lines(base, candidate, (LineMap){0}, shift);
    if (base.count != candidate.count)
        return shifted;
    LinePairs in_order = {0};
    for (size_t i = 0; i < base.count; i++)
        add_pair(&in_order, &base.items[i], &candidate.items[i]);
    return shorter(shifted, in_order);
}

LinePairs lines_changed(LineRun base, LineRun candidate, LineMap map)
{
    const LinePairs pairs = join_lines(base, candidate, map, 0);
    return map.partners || !base.count || !candidate.count
               ? pairs
               : shorter(pairs, join_moved_lines(base, candidate));
}
