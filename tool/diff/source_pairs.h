/* The source files of two profiles, paired, and the lines in them. */
#ifndef IRGRIND_DIFF_SOURCE_PAIRS_H
#define IRGRIND_DIFF_SOURCE_PAIRS_H

#include "diff/diff.h"
#include "profile/line_costs.h"
#include "profile/sources.h"

typedef struct {
    Sources sources[SIDES];
    Paths paths;
    uint32_t *handles[SIDES]; /* in `paths`, by the interned number of a side's file */
    struct FilePair *files;   /* by paths_id */
} SourcePairs;

/* Reads no file yet. The profiles must not change until source_pairs_free. `kept_only` is as in
 * Sources. */
SourcePairs source_pairs_of(const Diff *diff, bool kept_only);
void source_pairs_free(SourcePairs *pairs);

/* A number that the file, a string of that side's profile, has on both sides. */
uint32_t source_pairs_id(const SourcePairs *pairs, Side side, const char *file);

/* What a file's lines have become. */
typedef struct {
    const uint32_t *partners; /* as lines_pair gives them; NULL without both versions' text */
    size_t count;
} LineMap;

/* For the file with that number, whose code is in these objects. */
LineMap source_pairs_map(SourcePairs *pairs, uint32_t id, const char *const objects[SIDES]);

/* The candidate's line for one of the base, or NO_ID if it is gone. Line 0 stays 0. */
static inline uint32_t line_map_apply(LineMap map, uint32_t line)
{
    if (!line || !map.partners)
        return line;
    return line > map.count || map.partners[line - 1] == NO_ID ? NO_ID : map.partners[line - 1] + 1;
}

/* Gives a row the file, text and inlined function of a line of that side's `object`, as copies in
 * `strings`. */
void source_pairs_show(SourcePairs *pairs, Change *row, Side side, const char *object,
                       InlinedLine line, Interner *strings);

#endif
