/* The call chains through a function: all of its stacks merged, toward callees or callers. */
#ifndef IRGRIND_REPORT_CALL_CHAINS_H
#define IRGRIND_REPORT_CALL_CHAINS_H

#include "report/report.h"

enum { CHAIN_DEEPEST = 255 };

typedef struct {
    uint32_t frame;
    uint32_t depth;         /* 0 next to the function, at most CHAIN_DEEPEST */
    Cost cost;              /* the part of the function's cost that takes this way */
    bool is_first, is_last; /* among its siblings */
} ChainLink;

/* In preorder, the costliest sibling first. */
typedef VEC(ChainLink) Chains;

/* Set the first four fields and zero the rest. */
typedef struct {
    const CallTree *tree;
    ChainOrder order; /* ORDER_CALLER leads to callees, ORDER_CALLEE to callers */
    Cost least;       /* cheaper links are left out */
    bool of_self;     /* divide the nodes' self cost among the chains, not their total */

    Chains chains;
    Cost *sums; /* per frame; zero between uses */
} ChainFinder;

/* The chains that start at these nodes. Unless `of_self`, none may be below another. Good until the
 * next call. */
const Chains *chains_find(ChainFinder *finder, const uint32_t *nodes, size_t count);

/* Releases what the finder holds. */
void chains_free(ChainFinder *finder);

/* Draws the chains as an indented tree that fits the terminal. */
void chains_write_text(const Chains *chains, const Report *report, FILE *out);

/* A new array of objects, one per link. */
json_t *chains_json(const Chains *chains, const CallTree *tree);

#endif
