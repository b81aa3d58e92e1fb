/* Finds which path of one build is which path of another, wherever each was checked out. */
#ifndef IRGRIND_DIFF_PATH_PAIRING_H
#define IRGRIND_DIFF_PATH_PAIRING_H

#include "base/intern.h"
#include "diff/normalize.h"

typedef enum { SIDE_BASE, SIDE_CANDIDATE, SIDES } Side;

/* As messages and the folders of --keep name it. */
static inline const char *side_name(Side side)
{
    return side == SIDE_BASE ? "base" : "candidate";
}

/* Something that one side has, or both. Once paired, the base's is `same_as` the candidate's. */
typedef struct {
    bool on[SIDES];
    uint32_t same_as; /* its own number at first */
} Match;

typedef VEC(Match) Matches;

#define NO_KEY UINT32_MAX

/* Pairs each two one-sided matches that are alone in having their key. `keys` has an item per
 * match, below `key_count` or NO_KEY. `allowed`, unless NULL, may veto a pair. */
void matches_pair(Matches *matches, const uint32_t *keys, size_t key_count,
                  bool (*allowed)(const void *context, uint32_t base, uint32_t candidate),
                  const void *context);

/* `(Paths){.renames = ...}` is empty. Add all paths, pair them, then ask for their ids. */
typedef struct {
    const Renames *renames; /* may be NULL */
    Interner written, normalized;
    VEC(uint32_t) normalized_of; /* per written path */
    Matches matches;             /* per normalised path */
} Paths;

/* Notes that `side` has `path`. Returns a handle for paths_id. */
uint32_t paths_add(Paths *paths, Side side, const char *path);

/* Pairs the paths that differ, longest common ending first. At least the last step must agree,
 * unless `pair_last_two` and each side has just one path left. */
void paths_pair(Paths *paths, bool pair_last_two);

/* A number that the same file has on both sides. */
uint32_t paths_id(const Paths *paths, uint32_t handle);

/* Frees what `paths` holds. */
void paths_free(Paths *paths);

#endif
