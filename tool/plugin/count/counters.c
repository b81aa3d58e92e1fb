#include "count/counters.h"

#include "count/arcs.h"
#include "options/options.h"

/* A snapshot searches the array in chunks of this many counters. */
enum { CHUNK = 64 };

static ARRAY(CounterSet *) sets; /* by number, with gaps */
static CounterArray discarded;   /* for threads that are not collecting */
static Snapshot snapshot;
static ARRAY(ULong *) snapshot_vectors; /* which it has taken from the edges */

CounterSet *counter_set_of(ThreadId tid)
{
    const UInt number = options.separate_threads ? tid : 0;
    while (sets.count <= number)
        ARRAY_PUSH(&sets, NULL);
    if (!sets.items[number]) {
        sets.items[number] = NEW(CounterSet);
        *sets.items[number] = (CounterSet){.number = number};
    }
    return sets.items[number];
}

CounterSet *counter_set_after(const CounterSet *set)
{
    for (SizeT number = set ? set->number + 1 : 0; number < sets.count; number++)
        if (sets.items[number])
            return sets.items[number];
    return NULL;
}

ULong *counters_base(CounterSet *set)
{
    CounterArray *const array = set ? &set->array : &discarded;
    if (UNLIKELY(array->size <= run_count())) {
        const UInt size = VG_ROUNDUP(run_count() + run_count() / 2 + 1, 16 * CHUNK);
        array->counters = VG_(realloc)("irgrind.counters", array->counters, size * sizeof(ULong));
        VG_(memset)(array->counters + array->size, 0, (size - array->size) * sizeof(ULong));
        array->size = size;
    }
    return array->counters;
}

void counters_add(CounterSet *set, Context *context, Run *run, Long amount)
{
    if (!context) {
        counters_base(set)[run->counter] += amount;
        return;
    }
    Cost *cost = pairmap_find(&set->costs_in_context, context, (UWord)run);
    if (!cost) {
        cost = NEW(Cost);
        *cost = (Cost){context, run, 0};
        pairmap_add(&set->costs_in_context, context, (UWord)run, cost);
    }
    if (cost->count == 0)
        ARRAY_PUSH(&set->dirty_costs, cost);
    cost->count += amount;
}

static void add_to_snapshot(Cost cost)
{
    ARRAY_PUSH(&snapshot.costs, cost);
    snapshot.total += cost.count * run_weight(cost.run);
    if (cost.run->kind == RUN_EVENT)
        snapshot.events[extra_events.column[cost.run->target]] += cost.count;
    snapshot.blocks += run_ends_block(cost.run) ? cost.count : 0;
}

/* Returns whether the chunk held anything. */
static Bool take_chunk(const CounterArray *array, UInt chunk)
{
    const SizeT before = snapshot.costs.count;
    for (UInt counter = chunk * CHUNK; counter < (chunk + 1) * CHUNK; counter++) {
        if (LIKELY(array->counters[counter] == 0))
            continue;
        Run *const run = run_at(counter);
        add_to_snapshot((Cost){&run->function->plain, run, array->counters[counter]});
        array->counters[counter] = 0;
    }
    return snapshot.costs.count > before;
}

/* The total cannot show that a counter of weight 0 is missing. So skipped code is checked against
 * what the call sites were charged, and jumps and events are always searched for. */
static Bool is_complete(const ULong *expected_total)
{
    if (!expected_total || snapshot.total != *expected_total || options.collect_jumps ||
        extra_events.count)
        return False;
    ULong balance = 0;
    for (SizeT i = 0; i < snapshot.costs.count; i++) {
        const Cost *const cost = &snapshot.costs.items[i];
        if (cost->run->kind == RUN_CALL_SITE)
            balance += cost->count;
        else if (cost->run->kind == RUN_SKIPPED)
            balance -= cost->count * cost->run->count;
    }
    return balance == 0;
}

/* A program that dumps often runs much the same code each time. Looking there first, and stopping
 * if the total is all found, makes a dump cost what changed and not what exists. */
static void take_counters(CounterSet *set, const ULong *expected_total)
{
    for (SizeT i = 0; i < set->hot_chunks.count; i++)
        take_chunk(&set->array, set->hot_chunks.items[i]);
    if (is_complete(expected_total))
        return;

    /* A list that has grown past an eighth of the array saves too little: start it again. */
    const UInt chunks = set->array.size / CHUNK;
    if (set->hot_chunks.count > chunks / 8)
        set->hot_chunks.count = 0;
    for (UInt chunk = 0; chunk < chunks; chunk++)
        if (take_chunk(&set->array, chunk))
            ARRAY_PUSH(&set->hot_chunks, chunk);
}

static Int compare_positions(const Context *a, const Run *at_a, const Context *b, const Run *at_b)
{
    if (a != b)
        return context_compare(a, b);
    if (at_a->offset != at_b->offset)
        return COMPARE(at_a->offset, at_b->offset);
    if ((at_a->kind == RUN_EVENT) != (at_b->kind == RUN_EVENT))
        return COMPARE(at_a->kind, at_b->kind);
    return at_a->target != at_b->target ? COMPARE(at_a->target, at_b->target)
                                        : COMPARE(at_a->kind, at_b->kind);
}

static Int compare_costs(const void *left, const void *right)
{
    const Cost *const a = left;
    const Cost *const b = right;
    return compare_positions(a->context, a->run, b->context, b->run);
}

static Int compare_edges(const void *left, const void *right)
{
    const Edge *const a = left;
    const Edge *const b = right;
    const Int order =
        compare_positions(a->site->caller, a->site->run, b->site->caller, b->site->run);
    return order ? order : context_compare(a->callee, b->callee);
}

static Int compare_roots(const void *left, const void *right)
{
    return context_compare(((const Edge *)left)->callee, ((const Edge *)right)->callee);
}

static void add_recursive_calls(CounterSet *set, const Cost *cost)
{
    Addr call = cost->run->offset;
    for (UInt i = 0; i + 1 < cost->run->count; i++)
        call += cost->run->lengths[i];
    counters_edge(set, site_at(cost->context, call), cost->context)->calls += cost->count;
}

static void take_edge(Edge *edge)
{
    const Bool hidden = !edge->site || options.record == RECORD_FLAT ||
                        (options.skip_direct_rec && edge->site->caller == edge->callee);
    if (!hidden && (edge->calls || edge->inclusive)) {
        /* Stock callgrind_annotate takes the cost of `calls=0` for the caller's own. */
        edge->calls = MAX(edge->calls, 1);
        ARRAY_PUSH(&snapshot.edges, *edge);
    } else if (!edge->site && edge->inclusive && options.record != RECORD_FLAT) {
        ARRAY_PUSH(&snapshot.roots, *edge);
    }
    if (edge->events)
        ARRAY_PUSH(&snapshot_vectors, edge->events);
    edge->events = NULL;
    edge->calls = edge->inclusive = 0;
    edge->dirty = False;
}

const Snapshot *counters_take_snapshot(CounterSet *set, const ULong *expected_total)
{
    snapshot.costs.count = snapshot.edges.count = snapshot.roots.count = 0;
    snapshot.total = snapshot.blocks = 0;
    VG_(memset)(snapshot.events, 0, sizeof snapshot.events);
    while (snapshot_vectors.count > 0)
        VG_(free)(snapshot_vectors.items[--snapshot_vectors.count]);

    for (SizeT i = 0; i < set->dirty_costs.count; i++) {
        Cost *const cost = set->dirty_costs.items[i];
        if (cost->count)
            add_to_snapshot(*cost);
        cost->count = 0;
    }
    take_counters(set, expected_total);
    for (SizeT i = 0; i < snapshot.costs.count; i++)
        if (snapshot.costs.items[i].run->end == RUN_CALLS_ITSELF)
            add_recursive_calls(set, &snapshot.costs.items[i]);
    for (SizeT i = 0; i < set->dirty_edges.count; i++)
        take_edge(set->dirty_edges.items[i]);

    set->dirty_costs.count = set->dirty_edges.count = 0;
    arcs_clear_with_sites();
    set->blocks += snapshot.blocks;
    ARRAY_SORT(&snapshot.costs, compare_costs);
    ARRAY_SORT(&snapshot.edges, compare_edges);
    ARRAY_SORT(&snapshot.roots, compare_roots);
    return &snapshot;
}
