/* Sorts the items of a table into numbered groups, in linear time, keeping their order. */
#ifndef IRGRIND_BASE_GROUPS_H
#define IRGRIND_BASE_GROUPS_H

#include <stddef.h>
#include <stdint.h>

/* Group g is items[first[g]] up to items[first[g + 1]]. */
typedef struct {
    uint32_t *first;
    uint32_t *items;
} Groups;

/* Groups the numbers below `item_count`. `group_of` must give the same answer each time it is
 * asked; an item whose group is not below `group_count` is left out. */
Groups groups_make(size_t item_count, size_t group_count,
                   uint32_t (*group_of)(const void *context, uint32_t item), const void *context);

/* groups_make for the items of a VEC, by one of their uint32_t members. */
#define GROUPS_BY(vec, member, group_count)                            \
    groups_by_member((vec)->items, (vec)->count, sizeof *(vec)->items, \
                     offsetof(__typeof__(*(vec)->items), member), group_count)
Groups groups_by_member(const void *items, size_t count, size_t size, size_t offset,
                        size_t group_count);

/* Releases what groups_make returned. */
void groups_free(Groups *groups);

/* Sorts one group. `compare` gets pointers to two item numbers, and `context`. */
void group_sort(Groups *groups, uint32_t group, int (*compare)(const void *, const void *, void *),
                void *context);

/* How many items the group has. */
static inline size_t group_size(const Groups *groups, uint32_t group)
{
    return groups->first[group + 1] - groups->first[group];
}

/* Loops with `item` pointing at the number of each item of the group. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declarator. */
#define GROUP_EACH(item, groups, group)                                   \
    for (const uint32_t *item = (groups)->items + (groups)->first[group]; \
         item != (groups)->items + (groups)->first[(group) + 1]; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
