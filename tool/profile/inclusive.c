/* In irgrind's profiles a call's cost counts outermost activations only, so the calls to a function
 * add up to its inclusive cost. In others, that is its own cost plus its calls' outside a cycle.
 * Inside one, calls nest and their costs overlap, so it is bounded by what the whole cycle cost. */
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
    const Edge *edges; /* between groups */
    Groups calls;      /* edges, by caller */
    uint32_t *low;     /* the earliest arrival in reach; 0 before the visit, NO_ID once placed */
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

/* The profile's edges, with groups in place of functions. */
typedef VEC(Edge) Edges;

static uint32_t *find_cycles(const Edges *edges, size_t groups, size_t *count)
{
    Search search = {.edges = edges->items,
                     .calls = GROUPS_BY(edges, caller, groups),
                     .low = mem_alloc(groups, sizeof(uint32_t)),
                     .cycle = mem_alloc(groups, sizeof(uint32_t))};
    for (FunctionId function = 0; function < groups; function++)
        if (search.low[function] == 0)
            search_from(&search, function);
    groups_free(&search.calls);
    free(search.low);
    free(search.frames.items);
    free(search.unplaced.items);
    *count = search.cycles;
    return search.cycle;
}

typedef struct {
    const Profile *profile;
    Grouping grouping;
    Edges edges;
    size_t cycles;
    Inclusive result;
} Computation;

/* Of one group. Calls within it are left out. */
typedef struct {
    Cost self, root, incoming, outgoing;
    uint32_t functions;
} Sums;

/* `cycle_cost` is NULL outside a cycle. */
static Cost cost_by_edges(Sums sums, uint32_t extension, const Cost *cycle_cost)
{
    const Cost entered = sums.root + sums.incoming;
    const bool is_entered = entered > 0 && entered >= sums.self;
    if (is_entered && extension >= EXTENSION_COMPLETE_STACKS)
        return cycle_cost && sums.functions > 1 ? MIN(entered, *cycle_cost) : entered;
    if (!cycle_cost)
        return sums.self + sums.outgoing;
    /* Version 1 does not say what a root cost, which has nothing incoming to go by. */
    return MIN(is_entered && extension > 0 ? entered : sums.self + sums.outgoing, *cycle_cost);
}

static void compute_from_edges(const Computation *computation, uint32_t event)
{
    const Profile *const profile = computation->profile;
    const uint32_t *const cycle = computation->result.cycle;
    Sums *const sums = mem_alloc(computation->grouping.count, sizeof *sums);
    Cost *const cycle_costs = mem_alloc(computation->cycles, sizeof(Cost));
    for (EdgeId id = 0; id < computation->edges.count; id++) {
        const Edge edge = computation->edges.items[id];
        const Cost cost = cost_row(&profile->edge_costs, id)[event];
        if (edge.caller == edge.callee)
            continue;
        sums[edge.callee].incoming += cost;
        sums[edge.caller].outgoing += cost;
        if (cycle[edge.caller] != NO_ID && cycle[edge.caller] != cycle[edge.callee])
            cycle_costs[cycle[edge.caller]] += cost;
    }
    for (FunctionId function = 0; function < profile->functions.count; function++) {
        const uint32_t group = grouping_of(computation->grouping, function);
        const Cost self = cost_row(&profile->self_costs, function)[event];
        sums[group].functions++;
        sums[group].self += self;
        sums[group].root += cost_row(&profile->root_costs, function)[event];
        if (cycle[group] != NO_ID)
            cycle_costs[cycle[group]] += self;
    }

    const uint32_t extension = profile_extension(profile);
    for (size_t group = 0; group < computation->grouping.count; group++)
        cost_row(&computation->result.costs, group)[event] = cost_by_edges(
            sums[group], extension, cycle[group] == NO_ID ? NULL : &cycle_costs[cycle[group]]);
    free(sums);
    free(cycle_costs);
}

static void compute_from_stacks(const Computation *computation, uint32_t event)
{
    const Profile *const profile = computation->profile;
    uint32_t *const enclosing = stacks_enclosing(profile, computation->grouping);
    Cost *const totals = stacks_totals(profile, event);
    for (size_t i = 0; i < profile->contexts.nodes.count; i++) {
        const FunctionId function = profile->contexts.nodes.items[i].frame;
        const uint32_t group = grouping_of(computation->grouping, function);
        if (enclosing[i] == NO_ID)
            cost_row(&computation->result.costs, group)[event] += totals[i];
    }
    free(totals);
    free(enclosing);
}

/* A file's calls or stacks may claim more than its functions cost. */
static void hold_to_total(const Computation *computation, uint32_t event)
{
    Cost total = 0;
    for (FunctionId function = 0; function < computation->profile->functions.count; function++)
        total += MAX(cost_row(&computation->profile->self_costs, function)[event], 0);
    for (size_t group = 0; group < computation->grouping.count; group++) {
        Cost *const cost = &cost_row(&computation->result.costs, group)[event];
        *cost = MIN(*cost, total);
    }
}

Inclusive inclusive_of_groups(const Profile *profile, Grouping grouping)
{
    Computation computation = {profile, grouping, .result.costs.width = profile->events.count};
    VEC_RESERVE(&computation.edges, profile->edges.count);
    VEC_EACH (edge, &profile->edges)
        VEC_PUSH(&computation.edges, (Edge){grouping_of(grouping, edge->caller),
                                            grouping_of(grouping, edge->callee), edge->calls});
    computation.result.cycle = find_cycles(&computation.edges, grouping.count, &computation.cycles);
    cost_table_extend(&computation.result.costs, grouping.count);
    for (uint32_t event = 0; event < profile->events.count; event++) {
        if (stacks_give_inclusive(profile, event))
            compute_from_stacks(&computation, event);
        else
            compute_from_edges(&computation, event);
        hold_to_total(&computation, event);
    }
    free(computation.edges.items);
    return computation.result;
}

void inclusive_free(Inclusive *inclusive)
{
    cost_table_free(&inclusive->costs);
    free(inclusive->cycle);
}
