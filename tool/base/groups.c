#include "base/groups.h"

#include "base/memory.h"

#include <stdlib.h>

Groups groups_make(size_t item_count, size_t group_count,
                   uint32_t (*group_of)(const void *context, uint32_t item), const void *context)
{
    /* The counts start two places up, so that filling the groups leaves each start in its place. */
    uint32_t *const first = mem_alloc(group_count + 2, sizeof *first);
    for (uint32_t item = 0; item < item_count; item++) {
        const size_t group = group_of(context, item);
        if (group < group_count)
            first[group + 2]++;
    }
    for (size_t i = 2; i < group_count + 2; i++)
        first[i] += first[i - 1];
    uint32_t *const items = mem_alloc(first[group_count + 1], sizeof *items);
    for (uint32_t item = 0; item < item_count; item++) {
        const size_t group = group_of(context, item);
        if (group < group_count)
            items[first[group + 1]++] = item;
    }
    return (Groups){first, items};
}

typedef struct {
    const char *items;
    size_t size, offset;
} Member;

static uint32_t member_of(const void *context, uint32_t item)
{
    const Member *const member = context;
    return *(const uint32_t *)(member->items + item * member->size + member->offset);
}

Groups groups_by_member(const void *items, size_t count, size_t size, size_t offset,
                        size_t group_count)
{
    return groups_make(count, group_count, member_of, &(Member){items, size, offset});
}

void group_sort(Groups *groups, uint32_t group, int (*compare)(const void *, const void *, void *),
                void *context)
{
    qsort_r(groups->items + groups->first[group], group_size(groups, group), sizeof *groups->items,
            compare, context);
}

void groups_free(Groups *groups)
{
    free(groups->first);
    free(groups->items);
}
