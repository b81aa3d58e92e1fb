/* Builds a new tree from the old one, from the roots down. A context that is called from several
 * inlined frames is added in as many portions, each taking its share of what is left of it. */
#include "profile/dwarf/inline_frames.h"

#include "profile/builder.h"
#include "profile/dwarf/inline_layout.h"

#include <stdlib.h>

enum { RESOLUTION = 1000000 };

/* What is still to be added of an old context. */
typedef struct {
    Cost self, inclusive;
    int64_t calls;
    uint32_t size; /* of its subtree */
} Remainder;

typedef struct {
    uint32_t context; /* in the old tree */
    uint32_t parent;  /* in the new one */
    Cost inclusive;
    int64_t calls;
} Portion;

typedef struct {
    Layout layout;     /* its frames' costs are those that no context has taken yet */
    Cost self;         /* of all its contexts */
    uint32_t contexts; /* how many it has; one that is added in portions counts as several */
    Cost left;         /* the sum of the frames' costs */
} Symbol;

typedef struct {
    Profile *profile;
    ContextTree old;
    Groups children;
    Remainder *remainders;
    Symbol *symbols;
    LayoutSource source;
    Cost least_share;
    VEC(Portion) pending;
    VEC(uint32_t) nodes; /* of the current portion: each frame's new context, or NO_ID */
    VEC(uint32_t) path;
    bool added, estimated;
} Rebuilder;

/* Divides `amount` among weights that add up to `total`, one weight at a time. */
typedef struct {
    int64_t amount, total;
} Division;

/* The shares add up exactly, and none exceeds its weight unless the amount exceeds the total. */
static int64_t take_share(Division *division, int64_t weight)
{
    const int64_t share = weight >= division->total || division->total == 0
                              ? division->amount
                              : (int64_t)((__int128_t)division->amount * weight / division->total);
    division->amount -= share;
    division->total -= weight;
    return share;
}

static uint32_t add_node(const Rebuilder *rebuilder, Context context)
{
    uint32_t id;
    Error unused; /* the sums are those of the old tree */
    profile_add_context(rebuilder->profile, &rebuilder->profile->contexts, context, NULL, 0, &id,
                        &unused);
    return id;
}

static Cost *self_of(const Rebuilder *rebuilder, const ContextTree *tree, size_t node)
{
    return &cost_row(&tree->self_costs, node)[rebuilder->source.ir];
}

static Symbol *symbol_of(Rebuilder *rebuilder, FunctionId function)
{
    Symbol *const symbol = &rebuilder->symbols[function];
    if (symbol->layout.frames.count)
        return symbol;
    symbol->layout = layout_make(&rebuilder->source, function);
    VEC_EACH (frame, &symbol->layout.frames)
        symbol->left += frame->self;
    if (symbol->left < symbol->self) { /* PLT stubs */
        symbol->layout.frames.items[0].self += symbol->self - symbol->left;
        symbol->left = symbol->self;
    }
    return symbol;
}

/* The new context for a frame of the current portion, made if need be. */
static uint32_t node_of(Rebuilder *rebuilder, const Layout *layout, uint32_t frame)
{
    uint32_t *const nodes = rebuilder->nodes.items;
    for (; nodes[frame] == NO_ID; frame = layout->frames.items[frame].parent)
        VEC_PUSH(&rebuilder->path, frame);
    const ThreadId thread = rebuilder->profile->contexts.nodes.items[nodes[0]].thread;
    while (rebuilder->path.count) {
        const uint32_t parent = nodes[frame];
        frame = rebuilder->path.items[--rebuilder->path.count];
        nodes[frame] =
            add_node(rebuilder, (Context){thread, parent, layout->frames.items[frame].function, 0});
        rebuilder->added = true;
    }
    return nodes[frame];
}

/* Moves shares of `self`, which the symbol's new context holds, to its inlined frames. */
static void spread_self(Rebuilder *rebuilder, Symbol *symbol, Cost self)
{
    Layout *const layout = &symbol->layout;
    Division division = {self, symbol->left};
    symbol->left -= self;
    for (uint32_t frame = 0; frame < layout->frames.count && division.amount; frame++) {
        Cost *const left = &layout->frames.items[frame].self;
        const Cost share = take_share(&division, *left);
        *left -= share;
        if (frame == 0 || share == 0 || share < rebuilder->least_share)
            continue;
        const uint32_t node = node_of(rebuilder, layout, frame);
        *self_of(rebuilder, &rebuilder->profile->contexts, node) += share;
        *self_of(rebuilder, &rebuilder->profile->contexts, rebuilder->nodes.items[0]) -= share;
        rebuilder->estimated |= symbol->contexts > 1;
    }
}

/* Each further portion may copy the whole subtree, so it must be worth the least share per node. */
static void spread_call(Rebuilder *rebuilder, const Symbol *symbol, Portion call)
{
    size_t count;
    const FrameCalls *const sites =
        layout_calls_to(&symbol->layout, rebuilder->old.nodes.items[call.context].frame, &count);
    Division costs = {call.inclusive, 0}, calls = {call.calls, 0};
    size_t heaviest = 0;
    for (size_t i = 0; i < count; i++) {
        costs.total += sites[i].cost;
        calls.total += sites[i].calls;
        heaviest = sites[i].cost > sites[heaviest].cost ? i : heaviest;
    }
    const uint32_t size = rebuilder->remainders[call.context].size;
    bool placed = false;
    for (size_t i = 0; i < count; i++) {
        Portion part = {call.context, NO_ID, take_share(&costs, sites[i].cost),
                        take_share(&calls, sites[i].calls)};
        if ((!part.inclusive && !part.calls) ||
            part.inclusive / (i == heaviest ? 1 : size) < rebuilder->least_share)
            continue;
        part.parent = node_of(rebuilder, &symbol->layout, sites[i].frame);
        VEC_PUSH(&rebuilder->pending, part);
        call.inclusive -= part.inclusive;
        call.calls -= part.calls;
        rebuilder->estimated |= count > 1 && symbol->contexts > 1;
        placed = true;
    }
    if (!placed || call.inclusive || call.calls)
        VEC_PUSH(&rebuilder->pending, call);
}

static void add_children(Rebuilder *rebuilder, const Symbol *symbol, Portion portion,
                         Division division)
{
    const uint32_t node = rebuilder->nodes.items[0];
    const bool is_last = division.amount == division.total;
    GROUP_EACH (child, &rebuilder->children, portion.context) {
        Remainder *const left = &rebuilder->remainders[*child];
        const Cost share = take_share(&division, left->inclusive);
        if (!share && (!is_last || (!left->calls && rebuilder->old.nodes.items[*child].calls)))
            continue;
        Division calls = {left->calls, left->inclusive};
        const Portion call = {*child, node, share, take_share(&calls, share)};
        left->inclusive -= share;
        left->calls -= call.calls;
        if (symbol)
            spread_call(rebuilder, symbol, call);
        else
            VEC_PUSH(&rebuilder->pending, call);
    }
}

static void add_portion(Rebuilder *rebuilder, Portion portion)
{
    const Context *const old = &rebuilder->old.nodes.items[portion.context];
    Remainder *const left = &rebuilder->remainders[portion.context];
    Division division = {portion.inclusive, left->self};
    GROUP_EACH (child, &rebuilder->children, portion.context)
        division.total += rebuilder->remainders[*child].inclusive;
    if (division.amount < division.total) {
        rebuilder->symbols[old->frame].contexts++;
        rebuilder->estimated |= left->size > 1;
    }
    const Cost self = take_share(&division, left->self);
    left->self -= self;

    Symbol *const symbol =
        portion.inclusive >= rebuilder->least_share ? symbol_of(rebuilder, old->frame) : NULL;
    rebuilder->nodes.count = 0;
    VEC_PUSH(&rebuilder->nodes, add_node(rebuilder, (Context){old->thread, portion.parent,
                                                              old->frame, portion.calls}));
    *self_of(rebuilder, &rebuilder->profile->contexts, rebuilder->nodes.items[0]) += self;
    if (symbol) {
        while (rebuilder->nodes.count < symbol->layout.frames.count)
            VEC_PUSH(&rebuilder->nodes, NO_ID);
        spread_self(rebuilder, symbol, self);
    }
    add_children(rebuilder, symbol, portion, division);
}

static void measure_old_tree(Rebuilder *rebuilder)
{
    const size_t count = rebuilder->old.nodes.count;
    rebuilder->children = GROUPS_BY(&rebuilder->old.nodes, parent, count);
    rebuilder->remainders = mem_alloc(count, sizeof *rebuilder->remainders);
    Cost total = 0;
    for (size_t i = count; i-- > 0;) {
        const Context *const context = &rebuilder->old.nodes.items[i];
        const Cost self = *self_of(rebuilder, &rebuilder->old, i);
        Remainder *const left = &rebuilder->remainders[i];
        *left = (Remainder){self, left->inclusive + self, context->calls, left->size + 1};
        if (context->parent != NO_ID) {
            rebuilder->remainders[context->parent].inclusive += left->inclusive;
            rebuilder->remainders[context->parent].size += left->size;
        }
        rebuilder->symbols[context->frame].self += self;
        rebuilder->symbols[context->frame].contexts++;
        total += self;
    }
    rebuilder->least_share = total / RESOLUTION;
}

static bool has_inlined_frames(const Profile *profile)
{
    VEC_EACH (function, &profile->functions)
        if (function->inlined)
            return true;
    return false;
}

InlinedFrames profile_add_inlined_frames(Profile *profile)
{
    if (!profile->blocks.count || !profile->contexts.nodes.count ||
        profile_find_event(profile, "Ir") == NO_ID || has_inlined_frames(profile))
        return INLINED_NONE;
    const size_t functions = profile->functions.count;
    Rebuilder rebuilder = {
        .profile = profile,
        .old = profile_take_contexts(profile),
        .symbols = mem_alloc(functions, sizeof(Symbol)),
    };
    layout_source_open(&rebuilder.source, profile);
    measure_old_tree(&rebuilder);
    for (uint32_t root = 0; root < rebuilder.old.nodes.count; root++) {
        const Remainder *const whole = &rebuilder.remainders[root];
        if (rebuilder.old.nodes.items[root].parent == NO_ID)
            add_portion(&rebuilder, (Portion){root, NO_ID, whole->inclusive, whole->calls});
        while (rebuilder.pending.count)
            add_portion(&rebuilder, rebuilder.pending.items[--rebuilder.pending.count]);
    }

    layout_source_close(&rebuilder.source);
    for (size_t i = 0; i < functions; i++)
        layout_free(&rebuilder.symbols[i].layout);
    free(rebuilder.symbols);
    free(rebuilder.remainders);
    groups_free(&rebuilder.children);
    context_tree_free(&rebuilder.old);
    free(rebuilder.pending.items);
    free(rebuilder.nodes.items);
    free(rebuilder.path.items);
    return !rebuilder.added      ? INLINED_NONE
           : rebuilder.estimated ? INLINED_ESTIMATED
                                 : INLINED_EXACT;
}
