#include "profile/dwarf/ranges.h"

#include <stdlib.h>

void ranges_add(Ranges *ranges, uint64_t start, uint64_t end, uint32_t number)
{
    /* Linkers move discarded code to 0 or 1, where a long piece would overlap live code. */
    if (start > 1 && start < end)
        VEC_PUSH(ranges, (Range){start, end, number, 0});
}

bool ranges_add_entry(Ranges *ranges, Dwarf_Die *entry, uint32_t number)
{
    const size_t before = ranges->count;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &start, &end)) > 0;)
        ranges_add(ranges, start, end, number);
    return ranges->count > before;
}

static int compare_ranges(const void *left, const void *right)
{
    const Range *const a = left, *const b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->number, b->number);
}

/* The innermost of the first `count` ranges that reaches past `address`, counting from 1; or 0. */
static uint32_t open_at(const Ranges *ranges, size_t count, uint64_t address)
{
    while (count && ranges->items[count - 1].end <= address)
        count = ranges->items[count - 1].outer;
    return (uint32_t)count;
}

void ranges_sort(Ranges *ranges)
{
    VEC_SORT(ranges, compare_ranges);
    for (size_t i = 0; i < ranges->count; i++)
        ranges->items[i].outer = open_at(ranges, i, ranges->items[i].start);
}

bool ranges_find(const Ranges *ranges, uint64_t address, uint32_t *number)
{
    size_t started;
    BINARY_SEARCH(started, ranges->count, ranges->items[started].start <= address);
    const uint32_t found = open_at(ranges, started, address);
    if (found)
        *number = ranges->items[found - 1].number;
    return found != 0;
}
