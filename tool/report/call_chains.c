#include "report/call_chains.h"

#include "base/escape.h"
#include "base/number.h"
#include "base/text.h"

#include <stdlib.h>

/* A stack being followed. */
typedef struct {
    uint32_t node;
    uint32_t frame;
    Cost cost;
    Cost link_cost; /* of all the walkers that have reached the same frame */
} Walker;

typedef VEC(Walker) Walkers;

static Walkers step(const ChainFinder *finder, const Walker *walkers, size_t count)
{
    const CallTree *const tree = finder->tree;
    const TreeNode *const nodes = tree->nodes.items;
    Walkers next = {0};
    for (size_t i = 0; i < count; i++) {
        const uint32_t parent = nodes[walkers[i].node].parent;
        if (finder->order == ORDER_CALLER) {
            TREE_EACH_CHILD (child, tree, walkers[i].node)
                VEC_PUSH(&next, (Walker){child, nodes[child].frame, nodes[child].total, 0});
        } else if (parent != TREE_ROOT && calltree_frame_at(tree, parent)->kind != FRAME_THREAD) {
            VEC_PUSH(&next, (Walker){parent, nodes[parent].frame, walkers[i].cost, 0});
        }
    }
    return next;
}

static int compare_walkers(const void *left, const void *right)
{
    const Walker *const a = left, *const b = right;
    return a->link_cost != b->link_cost ? COMPARE(b->link_cost, a->link_cost)
                                        : COMPARE(a->frame, b->frame);
}

/* Drops the walkers of cheap links, and brings those of each other link together. */
static void gather(ChainFinder *finder, Walkers *walkers)
{
    VEC_EACH (walker, walkers)
        finder->sums[walker->frame] += walker->cost;
    VEC_EACH (walker, walkers)
        walker->link_cost = finder->sums[walker->frame];
    size_t kept = 0;
    VEC_EACH (walker, walkers) {
        finder->sums[walker->frame] = 0;
        if (walker->link_cost > 0 && walker->link_cost >= finder->least)
            walkers->items[kept++] = *walker;
    }
    walkers->count = kept;
    VEC_SORT(walkers, compare_walkers);
}

static void follow(ChainFinder *finder, const Walker *walkers, size_t count, uint32_t depth)
{
    Walkers next = step(finder, walkers, count);
    gather(finder, &next);
    for (size_t first = 0, end = 0; first < next.count; first = end) {
        const Walker *const group = &next.items[first];
        while (end < next.count && next.items[end].frame == group->frame)
            end++;
        VEC_PUSH(&finder->chains,
                 (ChainLink){group->frame, depth, group->link_cost, first == 0, end == next.count});
        if (depth < CHAIN_DEEPEST)
            follow(finder, group, end - first, depth + 1);
    }
    free(next.items);
}

const Chains *chains_find(ChainFinder *finder, const uint32_t *nodes, size_t count)
{
    if (!finder->sums)
        finder->sums = mem_alloc(finder->tree->frames.count, sizeof *finder->sums);
    Walker *const walkers = mem_alloc(count, sizeof *walkers);
    for (size_t i = 0; i < count; i++) {
        const TreeNode *const node = &finder->tree->nodes.items[nodes[i]];
        walkers[i] = (Walker){.node = nodes[i], .cost = finder->of_self ? node->self : node->total};
    }
    finder->chains.count = 0;
    follow(finder, walkers, count, 0);
    free(walkers);
    return &finder->chains;
}

void chains_free(ChainFinder *finder)
{
    free(finder->chains.items);
    free(finder->sums);
}

enum { MARGIN = 4, INDENT = 2, PERCENT_WIDTH = 9, NARROWEST_NAME = 24 };

/* `continues` says, for each fork above the link, whether a later branch hangs from it. */
static void write_link(const ChainLink *link, const bool *continues, size_t forks,
                       bool opens_branch, const Report *report, FILE *out)
{
    const Terminal terminal = report->options->terminal;
    const size_t width = terminal.width ? terminal.width : SIZE_MAX;
    size_t first = 0, used = MARGIN + forks * INDENT + PERCENT_WIDTH;
    for (; first + 1 < forks && used + NARROWEST_NAME > width; first++)
        used -= INDENT;

    fprintf(out, "%s%*s%s", tone_begin(terminal, TONE_DIM), MARGIN - 1, "", first ? "…" : " ");
    for (size_t i = first; i < forks; i++) {
        if (opens_branch && i + 1 == forks)
            fputs(continues[i] ? "├─" : "└─", out);
        else
            fputs(continues[i] ? "│ " : "  ", out);
    }
    char *const title = frame_title(&report->tree.frames.items[link->frame]);
    char *const safe = escape_copy(ESCAPE_TERMINAL, title);
    char *const name = text_shorten_name(safe, width > used ? width - used : 1);
    fprintf(out, "%s%7s  %s\n", tone_end(terminal, TONE_DIM),
            number_percent(number_share((uint64_t)link->cost, (uint64_t)report->total)).text, name);
    free(name);
    free(safe);
    free(title);
}

/* As in perf, a link with no sibling stays in line with its parent, so only forks indent. */
void chains_write_text(const Chains *chains, const Report *report, FILE *out)
{
    bool continues[CHAIN_DEEPEST + 1] = {0};
    size_t forks_at[CHAIN_DEEPEST + 1] = {0};
    VEC_EACH (link, chains) {
        const bool opens_branch = link->depth == 0 || !link->is_first || !link->is_last;
        size_t forks = link->depth ? forks_at[link->depth - 1] : 0;
        if (opens_branch)
            continues[forks++] = !link->is_last;
        forks_at[link->depth] = forks;
        write_link(link, continues, forks, opens_branch, report, out);
    }
    if (chains->count)
        putc('\n', out);
}

json_t *chains_json(const Chains *chains, const CallTree *tree)
{
    json_t *const links = json_array();
    VEC_EACH (link, chains) {
        const Frame *const frame = &tree->frames.items[link->frame];
        json_array_append_new(
            links, json_pack("{si sI so so sb}", "depth", (int)link->depth + 1, "cost",
                             (json_int_t)link->cost, "dso", escape_json(frame->object), "symbol",
                             escape_json(frame->name), "inlined", frame->kind == FRAME_INLINED));
    }
    return links;
}
