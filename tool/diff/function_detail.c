#include "diff/function_detail.h"

#include "base/glob.h"
#include "diff/line_changes.h"
#include "profile/dwarf/read_code.h"

#include <stdlib.h>

typedef struct {
    const Diff *diff;
    Details *details;
    uint32_t *detail_of; /* by the index of a function in the pairing; NO_ID unless chosen */
    bool *wanted[SIDES]; /* the same choice by FunctionId */
    SourcePairs sources;
    BlockComparison blocks;
} Comparer;

static uint32_t detail_of(const Comparer *comparer, Side side, FunctionId function)
{
    return comparer->detail_of[comparer->diff->pairing.ids[side][function]];
}

/* A cost of one side inside a chosen function: of a line in file `key`, or of calls to `key`. */
typedef struct {
    uint32_t detail, key;
    Side side;
    LineCost at;
    Cost cost;
    int64_t calls;
} Item;

typedef VEC(Item) Items;

static int by_place(const void *left, const void *right)
{
    const Item *const a = left, *const b = right;
    if (a->detail != b->detail)
        return COMPARE(a->detail, b->detail);
    if (a->key != b->key)
        return COMPARE(a->key, b->key);
    return a->side != b->side ? COMPARE(a->side, b->side)
                              : COMPARE(a->at.line.place.line, b->at.line.place.line);
}

/* The index after the last item that shares the function and key of the one at `first`. */
static size_t key_end(const Items *items, size_t first)
{
    size_t end = first;
    while (end < items->count && items->items[end].detail == items->items[first].detail &&
           items->items[end].key == items->items[first].key)
        end++;
    return end;
}

static const char *object_of(const Comparer *comparer, Side side, const LineCost *line)
{
    return line ? comparer->diff->profiles[side]->functions.items[line->function].object : NULL;
}

static void add_line(Comparer *comparer, Detail *detail, LinePair pair)
{
    Change row = {.function = detail->whole.function};
    for (Side side = 0; side < SIDES; side++) {
        row.on[side] = pair.on[side] != NULL;
        row.cost[side] = pair.on[side] ? pair.on[side]->cost : 0;
        row.line[side] = pair.on[side] ? pair.on[side]->line.place.line : 0;
    }
    const Side shown = change_shown_side(&row);
    if (pair.on[shown])
        source_pairs_show(&comparer->sources, &row, shown,
                          object_of(comparer, shown, pair.on[shown]), pair.on[shown]->line,
                          &comparer->details->strings);
    VEC_PUSH(&detail->lines, row);
}

/* The items are those of one function in one file. */
static void compare_file(Comparer *comparer, const Item *items, size_t count)
{
    LineCosts lines[SIDES] = {0};
    for (const Item *item = items; item < items + count; item++)
        if (item->cost != 0)
            VEC_PUSH(&lines[item->side], (LineCost){item->at.function, item->at.line, item->cost});
    const LineRun base = {lines[SIDE_BASE].items, lines[SIDE_BASE].count};
    const LineRun candidate = {lines[SIDE_CANDIDATE].items, lines[SIDE_CANDIDATE].count};
    const char *const objects[] = {object_of(comparer, SIDE_BASE, base.items),
                                   object_of(comparer, SIDE_CANDIDATE, candidate.items)};
    const LinePairs pairs =
        lines_changed(base, candidate, source_pairs_map(&comparer->sources, items->key, objects));
    VEC_EACH (pair, &pairs)
        add_line(comparer, &comparer->details->functions.items[items->detail], *pair);
    free(pairs.items);
    for (Side side = 0; side < SIDES; side++)
        free(lines[side].items);
}

/* Whether each run of each instruction costs 1, unlike under a model or when divided by
 * iterations. */
static bool counts_instructions(const Diff *diff, Side side, const Block *block)
{
    const Profile *const profile = diff->profiles[side];
    const size_t id = (size_t)(block - profile->blocks.items);
    return cost_row(&profile->block_costs, id)[diff->events[side]] ==
           (__int128)block->executions * (__int128)strlen(block->lengths);
}

/* Takes them off both sides, so that neither of their lines seems to have changed. */
static void subtract_moved(LineCosts *costs, const Comparer *comparer, Side side)
{
    VEC_EACH (moved, &comparer->blocks.moved)
        if (counts_instructions(comparer->diff, SIDE_BASE, moved->blocks[SIDE_BASE]) &&
            counts_instructions(comparer->diff, SIDE_CANDIDATE, moved->blocks[SIDE_CANDIDATE]))
            VEC_PUSH(costs, (LineCost){moved->blocks[side]->function, moved->lines[side],
                                       -moved->blocks[side]->executions});
}

static void add_lines(Comparer *comparer)
{
    const Diff *const diff = comparer->diff;
    Items items = {0};
    for (Side side = 0; side < SIDES; side++) {
        LineCosts costs = line_costs_of(diff->profiles[side], diff->events[side],
                                        comparer->wanted[side], comparer->blocks.project_only);
        subtract_moved(&costs, comparer, side);
        VEC_EACH (line, &costs)
            VEC_PUSH(&items,
                     (Item){detail_of(comparer, side, line->function),
                            source_pairs_id(&comparer->sources, side, line->line.place.file), side,
                            *line, .cost = line->cost});
        free(costs.items);
    }
    VEC_SORT_AND_SUM(&items, by_place);
    for (size_t first = 0, end; first < items.count; first = end) {
        end = key_end(&items, first);
        compare_file(comparer, &items.items[first], end - first);
    }
    free(items.items);
}

static void add_callees(const Comparer *comparer)
{
    const Diff *const diff = comparer->diff;
    Items items = {0};
    for (Side side = 0; side < SIDES; side++) {
        const Profile *const profile = diff->profiles[side];
        const uint32_t *const ids = diff->pairing.ids[side];
        for (size_t i = 0; i < profile->edges.count; i++) {
            const Edge edge = profile->edges.items[i];
            const Item item = {
                .detail = detail_of(comparer, side, edge.caller),
                .key = ids[edge.callee],
                .side = side,
                .cost = cost_row(&profile->edge_costs, i)[diff->events[side]],
                .calls = edge.calls,
            };
            /* What a function spends in itself is already in its lines and its other callees. */
            if (item.detail != NO_ID && ids[edge.caller] != ids[edge.callee])
                VEC_PUSH(&items, item);
        }
    }
    VEC_SORT_AND_SUM(&items, by_place);
    for (size_t first = 0, end; first < items.count; first = end) {
        end = key_end(&items, first);
        Change row = {.function = &diff->pairing.functions.items[items.items[first].key]};
        for (const Item *item = &items.items[first]; item < &items.items[end]; item++) {
            row.on[item->side] = true;
            row.cost[item->side] = item->cost;
            row.calls[item->side] = item->calls;
        }
        VEC_PUSH(&comparer->details->functions.items[items.items[first].detail].callees, row);
    }
    free(items.items);
}

static void add_blocks(Comparer *comparer)
{
    Details *const details = comparer->details;
    struct {
        Disassembly sides[SIDES];
    } *const code = mem_alloc(details->functions.count, sizeof *code);
    Disassembler *disassemblers[SIDES];
    for (Side side = 0; side < SIDES; side++) {
        const Profile *const profile = comparer->diff->profiles[side];
        Error error;
        disassemblers[side] = disassembler_open(profile, &error);
        for (FunctionId id = 0; id < profile->functions.count; id++) {
            const uint32_t detail = detail_of(comparer, side, id);
            if (detail != NO_ID &&
                !(disassemblers[side] &&
                  disassemble(&code[detail].sides[side], disassemblers[side], id, &error)))
                details->functions.items[detail].no_code =
                    intern_string(&details->strings, error.message);
        }
    }
    for (size_t i = 0; i < details->functions.count; i++) {
        Detail *const detail = &details->functions.items[i];
        if (!detail->no_code)
            detail->blocks = blocks_pair(&comparer->blocks, detail->whole.function, code[i].sides);
        for (Side side = 0; side < SIDES; side++)
            free(code[i].sides[side].items);
    }
    for (Side side = 0; side < SIDES; side++)
        disassembler_close(disassemblers[side]);
    free(code);
}

static int by_whole(const void *left, const void *right)
{
    return change_order(&((const Detail *)left)->whole, &((const Detail *)right)->whole);
}

static void detail_free(Detail *detail)
{
    free(detail->lines.items);
    free(detail->callees.items);
    block_changes_free(&detail->blocks);
}

static void rank_details(Details *details)
{
    size_t kept = 0;
    VEC_EACH (detail, &details->functions) {
        changes_rank(&detail->lines);
        changes_rank(&detail->callees);
        if (detail->lines.count || detail->callees.count || detail->blocks.count ||
            change_delta(&detail->whole))
            details->functions.items[kept++] = *detail;
        else
            detail_free(detail);
    }
    details->functions.count = kept;
    VEC_SORT(&details->functions, by_whole);
}

bool *details_choose(const Diff *diff, const char *glob)
{
    bool *const chosen = mem_alloc(diff->pairing.functions.count, sizeof *chosen);
    for (size_t i = 0; i < diff->pairing.functions.count; i++)
        chosen[i] = glob_match(glob, diff->pairing.functions.items[i].name);
    return chosen;
}

Details details_of(const Diff *diff, Profile *const profiles[SIDES], DetailOptions options)
{
    Details details = {.has_blocks = options.blocks};
    Comparer comparer = {
        .diff = diff,
        .details = &details,
        .detail_of = mem_alloc(diff->pairing.functions.count, sizeof(uint32_t)),
        .blocks = {&comparer.sources,
                   options.project_only && profiles[SIDE_BASE]->sources.count &&
                       profiles[SIDE_CANDIDATE]->sources.count,
                   .strings = &details.strings},
    };
    memset(comparer.detail_of, 0xff, diff->pairing.functions.count * sizeof(uint32_t));
    VEC_EACH (whole, &diff->functions) {
        const size_t function = (size_t)(whole->function - diff->pairing.functions.items);
        if (options.chosen[function]) {
            comparer.detail_of[function] = (uint32_t)details.matched++;
            VEC_PUSH(&details.functions, (Detail){.whole = *whole});
        }
    }
    for (Side side = 0; side < SIDES; side++) {
        comparer.wanted[side] = mem_alloc(profiles[side]->functions.count, sizeof(bool));
        for (FunctionId id = 0; id < profiles[side]->functions.count; id++)
            comparer.wanted[side][id] = detail_of(&comparer, side, id) != NO_ID;
        profile_read_code(profiles[side], comparer.wanted[side]);
    }
    if (details.functions.items) {
        comparer.sources = source_pairs_of(diff, options.project_only);
        if (options.blocks)
            add_blocks(&comparer);
        add_lines(&comparer);
        add_callees(&comparer);
        free(comparer.blocks.moved.items);
        source_pairs_free(&comparer.sources);
    }
    for (Side side = 0; side < SIDES; side++)
        free(comparer.wanted[side]);
    free(comparer.detail_of);
    rank_details(&details);
    return details;
}

void details_free(Details *details)
{
    VEC_EACH (detail, &details->functions)
        detail_free(detail);
    free(details->functions.items);
    interner_free(&details->strings);
}
