#include "count/counters.h"

#include "options/options.h"

enum { CHUNK = 64 }; /* counters */

static ARRAY(Ledger *) ledgers; /* by number, with gaps */
static ULong last_epoch;
static Bank unread;
static Statement statement;

Ledger *ledger_of(ThreadId tid)
{
    const UInt number = options.separate_threads ? tid : 0;
    while (ledgers.count <= number)
        ARRAY_PUSH(&ledgers, NULL);
    if (!ledgers.items[number]) {
        ledgers.items[number] = NEW(Ledger);
        *ledgers.items[number] = (Ledger){.number = number, .epoch = ++last_epoch};
    }
    return ledgers.items[number];
}

Ledger *ledger_after(const Ledger *ledger)
{
    for (SizeT number = ledger ? ledger->number + 1 : 0; number < ledgers.count; number++)
        if (ledgers.items[number])
            return ledgers.items[number];
    return NULL;
}

ULong *ledger_counters(Ledger *ledger)
{
    Bank *const bank = ledger ? &ledger->bank : &unread;
    if (UNLIKELY(bank->size <= run_count())) {
        const UInt size = VG_ROUNDUP(run_count() + run_count() / 2 + 1, 16 * CHUNK);
        bank->counters = VG_(realloc)("irgrind.bank", bank->counters, size * sizeof(ULong));
        VG_(memset)(bank->counters + bank->size, 0, (size - bank->size) * sizeof(ULong));
        bank->size = size;
    }
    return bank->counters;
}

void ledger_count(Ledger *ledger, Context *context, Run *run, Long amount)
{
    if (!context) {
        ledger_counters(ledger)[run->counter] += amount;
        return;
    }
    Cost *cost = pairmap_find(&ledger->costs_in_context, context, (UWord)run);
    if (!cost) {
        cost = NEW(Cost);
        *cost = (Cost){context, run, 0};
        pairmap_add(&ledger->costs_in_context, context, (UWord)run, cost);
    }
    if (cost->count == 0)
        ARRAY_PUSH(&ledger->changed_costs, cost);
    cost->count += amount;
}

void ledgers_forget_sites(void)
{
    for (Ledger *ledger = ledger_after(NULL); ledger; ledger = ledger_after(ledger))
        ledger->epoch = ++last_epoch;
}

static void state(Cost cost)
{
    ARRAY_PUSH(&statement.costs, cost);
    statement.total += cost.count * run_weight(cost.run);
    statement.blocks += cost.run->count ? cost.count : 0;
}

/* Returns whether the chunk held anything. */
static Bool drain_chunk(const Bank *bank, UInt chunk)
{
    const SizeT before = statement.costs.count;
    for (UInt counter = chunk * CHUNK; counter < (chunk + 1) * CHUNK; counter++) {
        if (LIKELY(bank->counters[counter] == 0))
            continue;
        Run *const run = run_at(counter);
        state((Cost){&run->function->plain, run, bank->counters[counter]});
        bank->counters[counter] = 0;
    }
    return statement.costs.count > before;
}

/* Counters that weigh nothing cannot be missed in the total, so lent code is checked against what
 * was borrowed, and jumps are always searched for. */
static Bool is_complete(const ULong *expected_total)
{
    if (!expected_total || statement.total != *expected_total || options.collect_jumps)
        return False;
    ULong balance = 0;
    for (SizeT i = 0; i < statement.costs.count; i++) {
        const Cost *const cost = &statement.costs.items[i];
        if (cost->run->kind == RUN_BORROWED)
            balance += cost->count;
        else if (cost->run->kind == RUN_LENT)
            balance -= cost->count * cost->run->count;
    }
    return balance == 0;
}

/* A program that dumps often runs much the same code each time. Looking there first, and stopping
 * if the total is all found, makes a dump cost what changed and not what exists. */
static void drain_bank(Ledger *ledger, const ULong *expected_total)
{
    for (SizeT i = 0; i < ledger->busy_chunks.count; i++)
        drain_chunk(&ledger->bank, ledger->busy_chunks.items[i]);
    if (is_complete(expected_total))
        return;

    /* A list that has grown past an eighth of the bank saves too little: start it again. */
    const UInt chunks = ledger->bank.size / CHUNK;
    if (ledger->busy_chunks.count > chunks / 8)
        ledger->busy_chunks.count = 0;
    for (UInt chunk = 0; chunk < chunks; chunk++)
        if (drain_chunk(&ledger->bank, chunk))
            ARRAY_PUSH(&ledger->busy_chunks, chunk);
}

static Int compare_places(const Context *a, const Run *at_a, const Context *b, const Run *at_b)
{
    if (a->function != b->function)
        return COMPARE(a->function->plain.id, b->function->plain.id);
    if (a != b)
        return COMPARE(a->id, b->id);
    if (at_a->offset != at_b->offset)
        return COMPARE(at_a->offset, at_b->offset);
    return at_a->target != at_b->target ? COMPARE(at_a->target, at_b->target)
                                        : COMPARE(at_a->kind, at_b->kind);
}

static Int compare_costs(const void *left, const void *right)
{
    const Cost *const a = left;
    const Cost *const b = right;
    return compare_places(a->context, a->run, b->context, b->run);
}

static Int compare_edges(const void *left, const void *right)
{
    const Edge *const a = left;
    const Edge *const b = right;
    const Int order =
        compare_places(a->site->caller, a->site->borrowed, b->site->caller, b->site->borrowed);
    return order ? order : COMPARE(a->callee->id, b->callee->id);
}

static void drain_edge(Edge *edge)
{
    const Bool hidden = !edge->site || options.record == RECORD_FLAT ||
                        (options.skip_direct_rec && edge->site->caller == edge->callee);
    if (!hidden && (edge->calls || edge->inclusive)) {
        /* Stock callgrind_annotate takes the cost of `calls=0` for the caller's own. */
        edge->calls = MAX(edge->calls, 1);
        ARRAY_PUSH(&statement.edges, *edge);
    }
    edge->calls = edge->inclusive = 0;
    edge->listed = False;
}

const Statement *ledger_drain(Ledger *ledger, const ULong *expected_total)
{
    statement.costs.count = statement.edges.count = 0;
    statement.total = statement.blocks = 0;

    for (SizeT i = 0; i < ledger->changed_costs.count; i++) {
        Cost *const cost = ledger->changed_costs.items[i];
        if (cost->count)
            state(*cost);
        cost->count = 0;
    }
    drain_bank(ledger, expected_total);
    for (SizeT i = 0; i < ledger->changed_edges.count; i++)
        drain_edge(ledger->changed_edges.items[i]);

    ledger->changed_costs.count = ledger->changed_edges.count = 0;
    ledger->epoch = ++last_epoch;
    ledger->blocks += statement.blocks;
    ARRAY_SORT(&statement.costs, compare_costs);
    ARRAY_SORT(&statement.edges, compare_edges);
    return &statement;
}
