#include "profile/line_costs.h"

#include "profile/code.h"

#include <stdlib.h>

/* An instruction's claim on the cost that the profile has for its own line. */
typedef struct {
    FunctionId function;
    Place own;
    InlinedLine line;
    int64_t executions;
} Share;

typedef VEC(Share) Shares;

InlinedLine line_of_instruction(const Profile *profile, const Instruction *instruction,
                                bool project_only)
{
    const InlinedCall *const calls = profile->inlined_calls.items;
    Place place = instruction->place;
    uint32_t call = instruction->inlined;
    for (; project_only && !(place.line && profile_find_source(profile, place.file));
         call = calls[call].outer) {
        if (call == NO_ID) {
            place = instruction->place;
            call = instruction->inlined;
            break;
        }
        place = calls[call].place;
    }
    return (InlinedLine){{place.file, 0, place.line},
                         call == NO_ID || !place.line ? NULL : calls[call].name};
}

static int compare_lines(const Share *share, FunctionId function, Place place)
{
    if (share->function != function)
        return COMPARE(share->function, function);
    if (share->own.file != place.file)
        return COMPARE(interned_number(share->own.file), interned_number(place.file));
    return COMPARE(share->own.line, place.line);
}

static int compare_shares(const void *left, const void *right)
{
    const Share *const a = left, *const b = right;
    const int order = compare_lines(a, b->function, b->own);
    return order ? order : COMPARE(a->own.address, b->own.address);
}

static Shares shares_of(const Profile *profile, const bool *wanted, bool project_only)
{
    Shares shares = {0};
    Instructions instructions = {0};
    VEC_EACH (block, &profile->blocks) {
        if (!wanted[block->function] || !block->executions)
            continue;
        block_instructions(&instructions, profile, block);
        VEC_EACH (instruction, &instructions)
            VEC_PUSH(&shares, (Share){block->function, (*instruction)->place,
                                      line_of_instruction(profile, *instruction, project_only),
                                      block->executions});
    }
    free(instructions.items);
    VEC_SORT(&shares, compare_shares);
    return shares;
}

static void add_position(LineCosts *costs, const Shares *shares, const Position *position,
                         Cost cost)
{
    const FunctionId function = position->function;
    const Place place = position->place;
    size_t first, end;
    BINARY_SEARCH(first, shares->count, compare_lines(&shares->items[first], function, place) < 0);
    BINARY_SEARCH(end, shares->count, compare_lines(&shares->items[end], function, place) <= 0);
    if (first == end)
        VEC_PUSH(costs, (LineCost){function, {{place.file, 0, place.line}, NULL}, cost});
    __int128 executions = 0;
    for (size_t i = first; i < end; i++)
        executions += shares->items[i].executions;
    for (size_t i = first; i < end && executions > 0; i++) {
        const Share *const share = &shares->items[i];
        const Cost part = (Cost)((__int128)cost * share->executions / executions);
        VEC_PUSH(costs, (LineCost){function, share->line, part});
        cost -= part;
        executions -= share->executions;
    }
}

LineCosts line_costs_of(const Profile *profile, uint32_t event, const bool *wanted,
                        bool project_only)
{
    const Shares shares = shares_of(profile, wanted, project_only);
    LineCosts costs = {0};
    for (size_t i = 0; i < profile->positions.count; i++)
        if (wanted[profile->positions.items[i].function])
            add_position(&costs, &shares, &profile->positions.items[i],
                         cost_row(&profile->position_costs, i)[event]);
    free(shares.items);
    return costs;
}
