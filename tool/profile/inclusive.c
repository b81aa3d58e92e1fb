/* Outside a cycle, a function's inclusive cost is its own plus that of its calls. Inside one, calls
 * nest and their costs overlap, so it is bounded by what the cycle as a whole cost. */
#include "profile/inclusive.h"

#include <stdlib.h>
#include <sys/param.h>

typedef struct {
    FunctionId function;
    uint32_t next_call;
    uint32_t order;
} Frame;

/* Tarjan's search for strongly connected components, with its recursion on the heap. */
typedef struct {
    const Edge *edges;
    Groups calls;  /* edges, by caller */
    uint32_t *low; /* the earliest arrival in reach; 0 before the visit, NO_ID once placed */
    uint32_t visited;
    VEC(Frame) frames;
    VEC(FunctionId) unplaced;
    uint32_t *cycle;
    uint32_t cycles;
} Search;

static void visit(Search *search, FunctionId function)
{
    const uint32_t order = search->low[function] = ++search->visited;
    VEC_PUSH(&search->frames, (Frame){function, search->calls.first[function], order});
    VEC_PUSH(&search->unplaced, function);
}

static void place_component(Search *search, FunctionId root)
{
    const bool alone = search->unplaced.items[search->unplaced.count - 1] == root;
    const uint32_t cycle = alone ? NO_ID : search->cycles++;
    FunctionId member;
    do {
        member = search->unplaced.items[--search->unplaced.count];
        search->low[member] = NO_ID;
        search->cycle[member] = cycle;
    } while (member != root);
}

static void search_from(Search *search, FunctionId start)
{
    uint32_t *const low = search->low;
    visit(search, start);
    while (search->frames.count > 0) {
        Frame *const frame = &search->frames.items[search->frames.count - 1];
        const FunctionId function = frame->function;
        if (frame->next_call == search->calls.first[function + 1]) {
            if (low[function] == frame->order)
                place_component(search, function);
            search->frames.count--;
            continue;
        }
        /* An edge to a new function is looked at twice: before its search, and after. */
        const FunctionId callee = search->edges[search->calls.items[frame->next_call]].callee;
        if (low[callee] == 0) {
            visit(search, callee);
            continue;
        }
        if (low[callee] < low[function])
            low[function] = low[callee];
        frame->next_call++;
    }
}

static uint32_t *find_cycles(const Profile *profile, size_t *count)
{
    Search search = {.edges = profile->edges.items,
                     .calls = GROUPS_BY(&profile->edges, caller, profile->functions.count),
                     .low = mem_alloc(profile->functions.count, sizeof(uint32_t)),
                     .cycle = mem_alloc(profile->functions.count, sizeof(uint32_t))};
    for (FunctionId function = 0; function < profile->functions.count; function++)
        if (search.low[function] == 0)
            search_from(&search, function);
    groups_free(&search.calls);
    free(search.low);
    free(search.frames.items);
    free(search.unplaced.items);
    *count = search.cycles;
    return search.cycle;
}

static bool counts_outermost_only(const Profile *profile)
{
    VEC_EACH (part, &profile->parts)
        if (!part->is_irgrind)
            return false;
    return true;
}

static void compute_event(const Profile *profile, size_t event, size_t cycles, Inclusive *result)
{
    const size_t count = profile->functions.count;
    const uint32_t *const cycle = result->cycle;
    Cost *const incoming = mem_alloc(count, sizeof(Cost));
    Cost *const outgoing = mem_alloc(count, sizeof(Cost));
    Cost *const cycle_costs = mem_alloc(cycles, sizeof(Cost));
    for (EdgeId id = 0; id < profile->edges.count; id++) {
        const Edge edge = profile->edges.items[id];
        const Cost cost = cost_row(&profile->edge_costs, id)[event];
        if (edge.caller == edge.callee)
            continue;
        incoming[edge.callee] += cost;
        outgoing[edge.caller] += cost;
        if (cycle[edge.caller] != NO_ID && cycle[edge.caller] != cycle[edge.callee])
            cycle_costs[cycle[edge.caller]] += cost;
    }
    Cost ceiling = 0;
    for (FunctionId function = 0; function < count; function++) {
        const Cost self = cost_row(&profile->self_costs, function)[event];
        ceiling += MAX(self, 0);
        if (cycle[function] != NO_ID)
            cycle_costs[cycle[function]] += self;
    }

    const bool incoming_is_exact = counts_outermost_only(profile);
    for (FunctionId function = 0; function < count; function++) {
        const Cost self = cost_row(&profile->self_costs, function)[event];
        Cost cost = self + outgoing[function];
        if (cycle[function] != NO_ID) {
            /* A root, such as a thread's first function, has nothing incoming to go by. */
            if (incoming_is_exact && incoming[function] >= self && incoming[function] > 0)
                cost = incoming[function];
            cost = MIN(cost, cycle_costs[cycle[function]]);
        }
        cost_row(&result->costs, function)[event] = MIN(cost, ceiling);
    }
    free(incoming);
    free(outgoing);
    free(cycle_costs);
}

Inclusive inclusive_compute(const Profile *profile)
{
    size_t cycles;
    Inclusive result = {.costs = {.width = profile->events.count},
                        .cycle = find_cycles(profile, &cycles)};
    cost_table_extend(&result.costs, profile->functions.count);
    for (size_t event = 0; event < profile->events.count; event++)
        compute_event(profile, event, cycles, &result);
    return result;
}

void inclusive_free(Inclusive *inclusive)
{
    cost_table_free(&inclusive->costs);
    free(inclusive->cycle);
}
