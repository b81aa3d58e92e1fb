#include "gate/inlining.h"

#include "profile/inclusive.h"
#include "profile/inlined_costs.h"
#include "results/result_profile.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    Profile *profile;          /* NULL without one that holds its code */
    Interner symbols, inlined; /* normalised names */
    uint32_t *symbol_of;       /* by FunctionId */
    uint32_t *inlined_of;      /* by the index of an inlined call */
} Code;

struct Inlining {
    Code sides[SIDES];
};

static uint32_t number_name(Interner *names, const char *name, const Renames *renames)
{
    char *const plain = normalize_function(name, renames);
    const uint32_t number = intern_number(names, plain);
    free(plain);
    return number;
}

static Code read_code(const Result *result, const Renames *renames)
{
    Error ignored;
    Profile *const profile =
        result_read_profile(result, KEEP_BLOCKS | KEEP_CODE | KEEP_STACKS, &ignored);
    if (!profile || !profile->instructions.count) {
        profile_free(profile);
        return (Code){0};
    }
    Code code = {profile, .symbol_of = mem_alloc(profile->functions.count, sizeof(uint32_t)),
                 .inlined_of = mem_alloc(profile->inlined_calls.count, sizeof(uint32_t))};
    for (size_t i = 0; i < profile->functions.count; i++)
        code.symbol_of[i] = number_name(&code.symbols, profile->functions.items[i].name, renames);
    for (size_t i = 0; i < profile->inlined_calls.count; i++)
        code.inlined_of[i] =
            number_name(&code.inlined, profile->inlined_calls.items[i].name, renames);
    return code;
}

Inlining *inlining_read(const Result *const results[SIDES], const Renames *renames)
{
    Inlining *const inlining = mem_alloc(1, sizeof *inlining);
    for (Side side = 0; side < SIDES; side++)
        inlining->sides[side] = read_code(results[side], renames);
    return inlining;
}

void inlining_free(Inlining *inlining)
{
    for (Side side = 0; inlining && side < SIDES; side++) {
        Code *const code = &inlining->sides[side];
        profile_free(code->profile);
        interner_free(&code->symbols);
        interner_free(&code->inlined);
        free(code->symbol_of);
        free(code->inlined_of);
    }
    free(inlining);
}

void inlining_list(const Inlining *inlining, const char *pattern, StrVec *names)
{
    VEC_EACH (name, &inlining->sides[SIDE_CANDIDATE].inlined.strings)
        if (inlined_name_matches(pattern, *name))
            strvec_add(names, "%s", *name);
}

/* For each of `count` items, whether its name is that of the function; for free(). Either name may
 * be one that lacks its scope and parameters. */
static bool *find_parts(const Interner *names, const uint32_t *name_of, size_t count,
                        const char *function)
{
    bool *const matches = mem_alloc(names->strings.count, sizeof *matches);
    for (size_t i = 0; i < names->strings.count; i++)
        matches[i] = name_stands_for(names->strings.items[i], function) ||
                     name_stands_for(function, names->strings.items[i]);
    bool *const parts = mem_alloc(count, sizeof *parts);
    for (size_t i = 0; i < count; i++)
        parts[i] = matches[name_of[i]];
    free(matches);
    return parts;
}

static Cost cost_of_symbols(const Profile *profile, const bool *symbols)
{
    const uint32_t together = (uint32_t)profile->functions.count;
    uint32_t *const groups = mem_alloc(together, sizeof *groups);
    for (FunctionId id = 0; id < together; id++)
        groups[id] = symbols[id] ? together : id;
    Inclusive inclusive = inclusive_of_groups(profile, (Grouping){groups, (size_t)together + 1});
    const Cost cost = *cost_row(&inclusive.costs, together);
    inclusive_free(&inclusive);
    free(groups);
    return cost;
}

static char *describe(const Profile *profile, InlinedCost copies)
{
    const char *const holder = profile->functions.items[copies.holder].name;
    const Place place = copies.call->place;
    return place.line
               ? mem_printf("into %s at %s:%" PRIu32, holder, basename(place.file), place.line)
               : mem_printf("into %s", holder);
}

InlinedChange inlining_compare(const Inlining *inlining, const char *name)
{
    InlinedChange result = {0};
    bool *symbols[SIDES] = {0};
    for (Side side = 0; side < SIDES; side++) {
        const Code *const code = &inlining->sides[side];
        const Profile *const profile = code->profile;
        if (!profile) {
            result.obstacle = "that takes both sides' profiles, from this version of irgrind";
            continue;
        }
        symbols[side] = find_parts(&code->symbols, code->symbol_of, profile->functions.count, name);
        bool *const calls =
            find_parts(&code->inlined, code->inlined_of, profile->inlined_calls.count, name);
        const InlinedCost copies =
            inlined_cost_of(profile, (InlinedFunctionParts){symbols[side], calls});
        free(calls);
        if (!copies.has_run)
            continue;
        free(result.where);
        result.where = describe(profile, copies);
        result.change.cost[side] = copies.cost;
        if (copies.may_overlap)
            result.obstacle = "they may run inside one another";
    }
    for (Side side = 0; side < SIDES; side++) {
        if (result.where && !result.obstacle)
            result.change.cost[side] +=
                cost_of_symbols(inlining->sides[side].profile, symbols[side]);
        result.change.on[side] = result.change.cost[side] != 0;
        free(symbols[side]);
    }
    return result;
}
