/* Address ranges that may nest, each with a number. */
#ifndef IRGRIND_PROFILE_DWARF_RANGES_H
#define IRGRIND_PROFILE_DWARF_RANGES_H

#include "base/vec.h"

#include <elfutils/libdw.h>
#include <stdbool.h>

typedef struct {
    uint64_t start, end;
    uint32_t number;
    uint32_t outer; /* 1 more than the index of the range that was open at `start`, or 0 */
} Range;

/* Zeroed, it is empty. Add, then sort, then find; free(ranges.items) releases it. */
typedef VEC(Range) Ranges;

/* Adds a range, unless it is empty or of code that the linker discarded. */
void ranges_add(Ranges *ranges, uint64_t start, uint64_t end, uint32_t number);

/* Adds those of a debug entry. Returns whether there were any. */
bool ranges_add_entry(Ranges *ranges, Dwarf_Die *entry, uint32_t number);

/* Of two ranges that start together, the one with the higher number counts as the inner. */
void ranges_sort(Ranges *ranges);

/* Gives the number of the innermost range that holds `address`. */
bool ranges_find(const Ranges *ranges, uint64_t address, uint32_t *number);

#endif
