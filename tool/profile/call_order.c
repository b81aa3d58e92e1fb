#include "profile/call_order.h"

#include "profile/inclusive.h"

#include <stdlib.h>

/* A function that may be placed next. It is queued again whenever its score rises. */
typedef struct {
    double score;
    uint32_t arrival; /* among equals the earliest wins, which keeps paths short */
    FunctionId function;
} HeapEntry;

typedef struct {
    double weight, placed_weight; /* of the calls to it */
    FunctionId leader;            /* the first function of its cycle, or itself */
    FunctionId next_member;       /* of its cycle, or NO_ID */
    uint32_t waiting;             /* in a leader: the cycle's outside callers still to be placed */
} Progress;

typedef struct {
    const Profile *profile;
    CallOrder order;
    Groups callees; /* the edges, by caller */
    Progress *functions;
    VEC(HeapEntry) heap;
    uint32_t arrivals;
    uint32_t placed;
    VEC(FunctionId) ready; /* leaders with no callers left to wait for */
} Sorter;

static bool has_priority(HeapEntry a, HeapEntry b)
{
    return a.score != b.score ? a.score > b.score : a.arrival < b.arrival;
}

static void enqueue(Sorter *sorter, FunctionId id)
{
    const Progress *const function = &sorter->functions[id];
    const double score = function->weight > 0 ? function->placed_weight / function->weight : 1;
    const HeapEntry item = {score, sorter->arrivals++, id};
    VEC_PUSH(&sorter->heap, item);
    HeapEntry *const heap = sorter->heap.items;
    size_t at = sorter->heap.count - 1;
    for (; at > 0 && has_priority(item, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = item;
}

static FunctionId take_best(Sorter *sorter)
{
    HeapEntry *const heap = sorter->heap.items;
    const FunctionId best = heap[0].function;
    const size_t count = --sorter->heap.count;
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && has_priority(heap[child + 1], heap[child]);
        if (!has_priority(heap[child], heap[count]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return best;
}

static void find_cycles(Sorter *sorter)
{
    const size_t count = sorter->profile->functions.count;
    Inclusive inclusive = inclusive_compute(sorter->profile);
    VEC(FunctionId) leaders = {0};
    for (FunctionId i = 0; i < count; i++) {
        const uint32_t cycle = inclusive.cycle[i];
        sorter->functions[i] = (Progress){.leader = i, .next_member = NO_ID};
        sorter->order.place[i] = NO_ID;
        sorter->order.in_cycle[i] = cycle != NO_ID;
        if (cycle == NO_ID)
            continue;
        while (leaders.count <= cycle)
            VEC_PUSH(&leaders, NO_ID);
        if (leaders.items[cycle] == NO_ID) {
            leaders.items[cycle] = i;
            continue;
        }
        Progress *const leader = &sorter->functions[leaders.items[cycle]];
        sorter->functions[i].leader = leaders.items[cycle];
        sorter->functions[i].next_member = leader->next_member;
        leader->next_member = i;
    }
    free(leaders.items);
    inclusive_free(&inclusive);
}

static void weigh_edges(Sorter *sorter, uint32_t event)
{
    const double epsilon = 1.0 / 1024;
    for (EdgeId i = 0; i < sorter->profile->edges.count; i++) {
        const Edge *const edge = &sorter->profile->edges.items[i];
        const Cost cost = cost_row(&sorter->profile->edge_costs, i)[event];
        sorter->order.weight[i] = cost > 0 ? (double)cost : epsilon;
        Progress *const callee = &sorter->functions[edge->callee];
        if (edge->caller != edge->callee)
            callee->weight += sorter->order.weight[i];
        if (sorter->functions[edge->caller].leader != callee->leader)
            sorter->functions[callee->leader].waiting++;
    }
}

static void place(Sorter *sorter, FunctionId id)
{
    sorter->order.place[id] = sorter->placed;
    sorter->order.functions[sorter->placed++] = id;
    GROUP_EACH (edge, &sorter->callees, id) {
        const FunctionId target = sorter->profile->edges.items[*edge].callee;
        Progress *const callee = &sorter->functions[target];
        callee->placed_weight += sorter->order.weight[*edge];
        if (callee->leader != sorter->functions[id].leader) {
            if (--sorter->functions[callee->leader].waiting == 0)
                VEC_PUSH(&sorter->ready, callee->leader);
        } else if (sorter->order.place[target] == NO_ID) {
            enqueue(sorter, target);
        }
    }
}

static void place_cycle(Sorter *sorter, FunctionId leader)
{
    /* Where no call enters a cycle, its least called member is the likeliest start. */
    FunctionId start = leader;
    for (FunctionId id = leader; id != NO_ID; id = sorter->functions[id].next_member) {
        if (sorter->functions[id].placed_weight > 0)
            enqueue(sorter, id);
        if (sorter->functions[id].weight < sorter->functions[start].weight)
            start = id;
    }
    if (sorter->heap.count == 0)
        enqueue(sorter, start);
    while (sorter->heap.count > 0) {
        const FunctionId best = take_best(sorter);
        if (sorter->order.place[best] == NO_ID)
            place(sorter, best);
    }
}

CallOrder call_order(const Profile *profile, uint32_t event)
{
    const size_t count = profile->functions.count;
    Sorter sorter = {
        .profile = profile,
        .order.functions = mem_alloc(count, sizeof(FunctionId)),
        .order.place = mem_alloc(count, sizeof(uint32_t)),
        .order.in_cycle = mem_alloc(count, sizeof(bool)),
        .order.weight = mem_alloc(profile->edges.count, sizeof(double)),
        .order.callers = GROUPS_BY(&profile->edges, callee, count),
        .callees = GROUPS_BY(&profile->edges, caller, count),
        .functions = mem_alloc(count, sizeof(Progress)),
    };
    find_cycles(&sorter);
    weigh_edges(&sorter, event);
    for (FunctionId i = 0; i < count; i++)
        if (sorter.functions[i].leader == i && sorter.functions[i].waiting == 0)
            VEC_PUSH(&sorter.ready, i);
    for (size_t i = 0; i < sorter.ready.count; i++)
        place_cycle(&sorter, sorter.ready.items[i]);

    free(sorter.ready.items);
    free(sorter.heap.items);
    free(sorter.functions);
    groups_free(&sorter.callees);
    return sorter.order;
}

void call_order_free(CallOrder *order)
{
    free(order->functions);
    free(order->place);
    free(order->in_cycle);
    free(order->weight);
    groups_free(&order->callers);
}
