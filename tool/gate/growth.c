#include "gate/growth.h"

#include "profile/code.h"
#include "results/result_profile.h"

#include <stdlib.h>

enum { MOST_FUNCTIONS = 3, MOST_LINES = 8, MOST_BLOCKS = 12 };

/* A function must change by a tenth of the largest, and a line or a block by a twentieth. */
enum { FUNCTION_SHARE = 10, PART_SHARE = 20 };

/* The rows of results know nothing of a profile's pairing. Under a script, a native function's row
 * is only a part of it or has its callees too, and so finds none. */
static void choose(bool *chosen, const Diff *diff, const Change *row)
{
    VEC_EACH (whole, &diff->functions)
        if (change_delta(whole) == change_delta(row) &&
            strcmp(whole->function->name, row->function->name) == 0 &&
            !object_is_script(whole->function->object))
            chosen[whole->function - diff->pairing.functions.items] = true;
}

/* Where the path ends in a library, the line to show is the project's call that led there. */
static void choose_last_in_project(bool *chosen, const Diff *diff, const StrVec *path)
{
    const Profile *const profile = diff->profiles[SIDE_CANDIDATE];
    bool found = false;
    for (size_t depth = path->count; !found && depth-- > 0;) {
        for (FunctionId id = 0; id < profile->functions.count; id++) {
            const uint32_t paired = diff->pairing.ids[SIDE_CANDIDATE][id];
            if (strcmp(diff->pairing.functions.items[paired].name, path->items[depth]) == 0 &&
                profile_find_source(profile, profile->functions.items[id].file) &&
                !object_is_script(profile->functions.items[id].object))
                found = chosen[paired] = true;
        }
    }
}

static bool *choose_functions(const Diff *diff, const Changes *functions, const StrVec *path)
{
    bool *const chosen = mem_alloc(diff->pairing.functions.count, sizeof *chosen);
    choose_last_in_project(chosen, diff, path);
    Cost largest = 0;
    size_t count = 0;
    VEC_EACH (row, functions) {
        const Cost delta = change_delta(row);
        largest = delta > largest ? delta : largest;
        if (delta > 0 && delta >= largest / FUNCTION_SHARE && count++ < MOST_FUNCTIONS)
            choose(chosen, diff, row);
    }
    return chosen;
}

Growth growth_find(const Result *const results[SIDES], const Changes *functions, const StrVec *path,
                   const char *event, const Renames *renames)
{
    Growth growth = {0};
    Error ignored;
    const unsigned keep = DETAILS_NEED | (strcmp(event, "Ir") != 0 ? KEEP_METRICS : 0);
    Profile *profiles[SIDES] = {0};
    bool ok = true;
    for (Side side = 0; ok && side < SIDES; side++) {
        profiles[side] = result_read_profile(results[side], keep, &ignored);
        ok = profiles[side] != NULL;
    }
    Diff diff;
    if (ok && diff_profiles(&diff, profiles[SIDE_BASE], profiles[SIDE_CANDIDATE],
                            (DiffOptions){event, .renames = renames}, &ignored)) {
        bool *const chosen = choose_functions(&diff, functions, path);
        /* Results may come from a pull request, and must not have us quote our other files. */
        const DetailOptions options = {chosen, .blocks = true, .project_only = true};
        growth = (Growth){details_of(&diff, profiles, options), diff.pairing};
        diff.pairing = (Pairing){0};
        diff_free(&diff);
        free(chosen);
    }
    for (Side side = 0; side < SIDES; side++)
        profile_free(profiles[side]);
    return growth;
}

static bool is_notable(const Change *change, const Change *largest)
{
    return llabs(change_delta(change)) >= llabs(change_delta(largest)) / PART_SHARE;
}

size_t growth_count_lines(const Detail *detail)
{
    const Change *const lines = detail->lines.items;
    bool has_line = false;
    size_t count = 0;
    for (; count < detail->lines.count && count < MOST_LINES && is_notable(&lines[count], lines);
         count++)
        has_line |= change_has_line(&lines[count]);
    return has_line ? count : 0;
}

size_t growth_count_blocks(const Detail *detail)
{
    const BlockChange *const blocks = detail->blocks.items;
    size_t count = 0;
    while (count < detail->blocks.count && count < MOST_BLOCKS &&
           is_notable(&blocks[count].change, &blocks->change))
        count++;
    return count;
}

void growth_free(Growth *growth)
{
    details_free(&growth->details);
    pairing_free(&growth->pairing);
}
