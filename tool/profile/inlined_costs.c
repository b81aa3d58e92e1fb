#include "profile/inlined_costs.h"

#include "profile/code.h"

#include <stdlib.h>

typedef struct {
    const Profile *profile;
    InlinedFunctionParts parts;
    uint32_t ir;
    uint32_t *copy_of; /* for each inlined call: the outermost copy that it is part of, or NO_ID */
    bool *holders;     /* by FunctionId: a copy ran in it */
    bool *callees;     /* a copy called it */
    InlinedCost result;
} Adder;

/* What ran in the function's own symbols is in their cost already. */
static uint32_t copy_at(const Adder *adder, FunctionId holder, const Instruction *instruction)
{
    return !instruction || instruction->inlined == NO_ID || adder->parts.symbols[holder]
               ? NO_ID
               : adder->copy_of[instruction->inlined];
}

static void add_blocks(Adder *adder)
{
    const Profile *const profile = adder->profile;
    Instructions instructions = {0};
    Cost most = -1;
    for (size_t id = 0; id < profile->blocks.count; id++) {
        const Block *const block = &profile->blocks.items[id];
        block_instructions(&instructions, profile, block);
        size_t count = 0;
        uint32_t last = NO_ID;
        VEC_EACH (instruction, &instructions) {
            const uint32_t copy = copy_at(adder, block->function, *instruction);
            count += copy != NO_ID;
            last = copy != NO_ID ? copy : last;
        }
        if (!count)
            continue;
        /* Not by its executions, which are rounded up where there are iterations. */
        const Cost cost = (Cost)((__int128)cost_row(&profile->block_costs, id)[adder->ir] * count /
                                 instructions.count);
        adder->result.has_run = adder->holders[block->function] = true;
        adder->result.cost += cost;
        if (cost > most) {
            most = cost;
            adder->result.holder = block->function;
            adder->result.call = &profile->inlined_calls.items[last];
        }
    }
    free(instructions.items);
}

static void add_calls(Adder *adder)
{
    const Profile *const profile = adder->profile;
    for (size_t id = 0; id < profile->call_instructions.count; id++) {
        const CallInstruction *const call = &profile->call_instructions.items[id];
        const Instruction *const instruction = profile_find_instruction(
            profile, profile->functions.items[call->caller].object, call->address);
        if (copy_at(adder, call->caller, instruction) == NO_ID ||
            adder->parts.symbols[call->callee])
            continue;
        adder->callees[call->callee] = true;
        adder->result.cost += cost_row(&profile->call_instruction_costs, id)[adder->ir];
    }
}

/* Whether a function of `to` is among those of `from`, or is called from them by any way. */
static bool reaches(const Profile *profile, const Groups *edges, const bool *from, const bool *to)
{
    bool *const seen = mem_alloc(profile->functions.count, sizeof *seen);
    VEC(FunctionId) pending = {0};
    for (FunctionId id = 0; id < profile->functions.count; id++)
        if ((seen[id] = from[id]))
            VEC_PUSH(&pending, id);
    bool found = false;
    while (!found && pending.count) {
        const FunctionId caller = pending.items[--pending.count];
        found = to[caller];
        GROUP_EACH (edge, edges, caller) {
            const FunctionId callee = profile->edges.items[*edge].callee;
            if (!seen[callee])
                VEC_PUSH(&pending, callee);
            seen[callee] = true;
        }
    }
    free(pending.items);
    free(seen);
    return found;
}

InlinedCost inlined_cost_of(const Profile *profile, InlinedFunctionParts parts)
{
    Adder adder = {
        .profile = profile,
        .parts = parts,
        .ir = profile_find_event(profile, "Ir"),
        .copy_of = mem_alloc(profile->inlined_calls.count, sizeof(uint32_t)),
        .holders = mem_alloc(profile->functions.count, sizeof(bool)),
        .callees = mem_alloc(profile->functions.count, sizeof(bool)),
    };
    bool has_copies = false;
    for (uint32_t id = 0; id < profile->inlined_calls.count; id++) {
        const uint32_t outer = profile->inlined_calls.items[id].outer;
        const uint32_t around = outer == NO_ID ? NO_ID : adder.copy_of[outer];
        adder.copy_of[id] = around == NO_ID && parts.calls[id] ? id : around;
        has_copies |= parts.calls[id];
    }
    if (has_copies && adder.ir != NO_ID) {
        add_blocks(&adder);
        add_calls(&adder);
        Groups edges = GROUPS_BY(&profile->edges, caller, profile->functions.count);
        adder.result.may_overlap = reaches(profile, &edges, adder.callees, adder.holders) ||
                                   reaches(profile, &edges, adder.callees, parts.symbols) ||
                                   reaches(profile, &edges, parts.symbols, adder.holders);
        groups_free(&edges);
    }
    free(adder.copy_of);
    free(adder.holders);
    free(adder.callees);
    return adder.result;
}
