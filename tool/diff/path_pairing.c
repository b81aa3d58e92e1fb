#include "diff/path_pairing.h"

#include <stdlib.h>
#include <string.h>

/* Paths that agree in this many last steps are not told apart by earlier ones. */
enum { MAX_STEPS = 16 };

static bool is_one_sided(const Match *match)
{
    return match->on[SIDE_BASE] != match->on[SIDE_CANDIDATE];
}

void matches_pair(Matches *matches, const uint32_t *keys, size_t key_count,
                  bool (*allowed)(const void *context, uint32_t base, uint32_t candidate),
                  const void *context)
{
    struct {
        uint32_t count[SIDES], last[SIDES];
    } *const holders = mem_alloc(key_count, sizeof *holders);
    for (uint32_t i = 0; i < matches->count; i++) {
        const Match *const match = &matches->items[i];
        if (keys[i] == NO_KEY || match->same_as != i || !is_one_sided(match))
            continue;
        const Side side = match->on[SIDE_BASE] ? SIDE_BASE : SIDE_CANDIDATE;
        holders[keys[i]].count[side]++;
        holders[keys[i]].last[side] = i;
    }
    for (size_t key = 0; key < key_count; key++) {
        const uint32_t base = holders[key].last[SIDE_BASE];
        const uint32_t candidate = holders[key].last[SIDE_CANDIDATE];
        if (holders[key].count[SIDE_BASE] == 1 && holders[key].count[SIDE_CANDIDATE] == 1 &&
            (!allowed || allowed(context, base, candidate))) {
            matches->items[base].same_as = candidate;
            matches->items[candidate].on[SIDE_BASE] = true;
        }
    }
    free(holders);
}

uint32_t paths_add(Paths *paths, Side side, const char *path)
{
    const uint32_t written = intern_number(&paths->written, path);
    if (written == paths->normalized_of.count) {
        char *const text = normalize_path(path, paths->renames);
        const uint32_t normalized = intern_number(&paths->normalized, text);
        free(text);
        VEC_PUSH(&paths->normalized_of, normalized);
        if (normalized == paths->matches.count)
            VEC_PUSH(&paths->matches, (Match){.same_as = normalized});
    }
    const uint32_t handle = paths->normalized_of.items[written];
    paths->matches.items[handle].on[side] = true;
    return handle;
}

/* The last `steps` steps of `path`, or NULL if it has fewer. */
static const char *ending(const char *path, unsigned steps)
{
    const char *at = path + strlen(path);
    for (; steps && at > path; at--)
        if (at[-1] == '/' && --steps == 0)
            break;
    return steps > 1 ? NULL : at;
}

void paths_pair(Paths *paths, bool pair_last_two)
{
    uint32_t *const keys = mem_alloc(paths->matches.count, sizeof *keys);
    for (int steps = MAX_STEPS; steps >= (pair_last_two ? 0 : 1); steps--) {
        Interner endings = {0};
        for (uint32_t i = 0; i < paths->matches.count; i++) {
            const char *const text =
                is_one_sided(&paths->matches.items[i])
                    ? ending(paths->normalized.strings.items[i], (unsigned)steps)
                    : NULL;
            keys[i] = text ? intern_number(&endings, text) : NO_KEY;
        }
        matches_pair(&paths->matches, keys, endings.strings.count, NULL, NULL);
        interner_free(&endings);
    }
    free(keys);
}

uint32_t paths_id(const Paths *paths, uint32_t handle)
{
    return paths->matches.items[handle].same_as;
}

void paths_free(Paths *paths)
{
    interner_free(&paths->written);
    interner_free(&paths->normalized);
    free(paths->normalized_of.items);
    free(paths->matches.items);
}
