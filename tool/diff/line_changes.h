/* Compares the costs of one function's lines in one source file. */
#ifndef IRGRIND_DIFF_LINE_CHANGES_H
#define IRGRIND_DIFF_LINE_CHANGES_H

#include "diff/source_pairs.h"

/* The lines that have a cost on one side, in order, each once. */
typedef struct {
    const LineCost *items;
    size_t count;
} LineRun;

/* A line whose cost changed. It is NULL on a side where it has none. */
typedef struct {
    const LineCost *on[SIDES];
} LinePair;

typedef VEC(LinePair) LinePairs;

/* Pairs the lines by `map`, or if that is not known, by their costs. Free `items`. */
LinePairs lines_changed(LineRun base, LineRun candidate, LineMap map);

#endif
