/* Self costs by source line, each with the inlined function that the line belongs to. */
#ifndef IRGRIND_PROFILE_LINE_COSTS_H
#define IRGRIND_PROFILE_LINE_COSTS_H

#include "profile/profile.h"

typedef struct {
    Place place;         /* without an address */
    const char *inlined; /* NULL for the function's own line, and without its instructions */
} InlinedLine;

/* The line that an instruction counts toward. With `project_only`, inlined code that has no
 * line in the project counts toward the project's line that called it, if there is any. */
InlinedLine line_of_instruction(const Profile *profile, const Instruction *instruction,
                                bool project_only);

typedef struct {
    FunctionId function;
    InlinedLine line;
    Cost cost;
} LineCost;

typedef VEC(LineCost) LineCosts;

/* The costs of the functions that are `wanted`, by FunctionId. A line may have several, and they
 * add up to the functions' self costs. One that was inlined in several places is divided by the
 * instructions that ran in each, which is exact for Ir. Needs KEEP_LINES. Free `items`. */
LineCosts line_costs_of(const Profile *profile, uint32_t event, const bool *wanted,
                        bool project_only);

#endif
