#include "profile/divide.h"

#include <stdlib.h>
#include <string.h>

static int64_t divide_up(int64_t count, int64_t divisor)
{
    return count / divisor + (count % divisor > 0);
}

/* What is left over goes to the next cost that shares the `remainder`. */
static void divide_carrying(Cost *cost, Cost *remainder, int64_t divisor)
{
    *remainder += *cost % divisor;
    *cost = *cost / divisor + *remainder / divisor;
    *remainder %= divisor;
}

/* For a table of self costs whose rows each belong to a function. Starting from the remainder that
 * the function itself started from, its rows add up to what it came to. */
#define DIVIDE_BY_FUNCTION(rows, member, table)                              \
    do {                                                                     \
        memcpy(remainders, starts, count * sizeof *starts);                  \
        for (size_t row = 0; row < (rows).count; row++)                      \
            divide_carrying(&cost_row(&(table), row)[event],                 \
                            &remainders[(rows).items[row].member], divisor); \
    } while (0)

static void divide_self_costs(Profile *profile, size_t event, int64_t divisor)
{
    const size_t count = profile->functions.count;
    Cost *const starts = mem_alloc(count, sizeof *starts);
    Cost *const remainders = mem_alloc(count, sizeof *remainders);
    const Cost first = profile->total[event] < divisor ? divisor - 1 : divisor / 2;
    Cost remainder = first;
    for (FunctionId id = 0; id < count; id++) {
        starts[id] = remainder;
        divide_carrying(&cost_row(&profile->self_costs, id)[event], &remainder, divisor);
    }
    DIVIDE_BY_FUNCTION(profile->positions, function, profile->position_costs);
    DIVIDE_BY_FUNCTION(profile->blocks, function, profile->block_costs);
    DIVIDE_BY_FUNCTION(profile->contexts.nodes, frame, profile->contexts.self_costs);
    free(remainders);
    free(starts);

    CostTable total = {profile->total, profile->events.count, .rows = 1};
    CostTable *const shares[] = {&total, &profile->part_costs, &profile->part_summaries,
                                 &profile->scopes.self_costs};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        remainder = first;
        for (size_t row = 0; row < shares[i]->rows; row++)
            divide_carrying(&cost_row(shares[i], row)[event], &remainder, divisor);
    }
}

static void divide_inclusive_costs(Profile *profile, size_t event, int64_t divisor)
{
    CostTable *const tables[] = {&profile->root_costs, &profile->edge_costs, &profile->site_costs,
                                 &profile->call_instruction_costs};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (size_t row = 0; row < tables[i]->rows; row++)
            divide_carrying(&cost_row(tables[i], row)[event], &(Cost){divisor / 2}, divisor);
}

void profile_divide(Profile *profile, int64_t iterations)
{
    if (iterations == 1)
        return;
    for (size_t event = 0; event < profile->events.count; event++) {
        if (!event_adds_up(&profile->events.items[event]))
            continue;
        divide_self_costs(profile, event, iterations);
        divide_inclusive_costs(profile, event, iterations);
    }
    VEC_EACH (edge, &profile->edges)
        edge->calls = divide_up(edge->calls, iterations);
    VEC_EACH (site, &profile->sites)
        site->calls = divide_up(site->calls, iterations);
    VEC_EACH (block, &profile->blocks)
        block->executions = divide_up(block->executions, iterations);
    VEC_EACH (call, &profile->call_instructions)
        call->calls = divide_up(call->calls, iterations);
    VEC_EACH (node, &profile->contexts.nodes)
        node->calls = divide_up(node->calls, iterations);
    VEC_EACH (node, &profile->scopes.nodes)
        node->calls = divide_up(node->calls, iterations);
}
