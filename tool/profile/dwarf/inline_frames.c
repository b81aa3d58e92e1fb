/* The old tree is poured into a new one from the roots down. A context that is called from several
 * inlined frames is poured in as many portions, each taking its share of what is left of it. */
#include "profile/dwarf/inline_frames.h"

#include "profile/builder.h"
#include "profile/dwarf/inline_layout.h"

#include <stdlib.h>

enum { GRAINS = 1000000 };

/* What is still to be poured of an old context. */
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
    uint32_t contexts; /* how many it has; one that is poured in portions counts as several */
    Cost left;         /* the sum of the frames' costs */
} Symbol;

typedef struct {
    Profile *profile;
    Contexts old;
    Groups children;
    Remainder *remainders;
    Symbol *symbols;
    LayoutSource source;
    Cost grain;
    VEC(Portion) pending;
    VEC(uint32_t) nodes; /* of the portion in hand: each frame's new context, or NO_ID */
    VEC(uint32_t) path;
    bool added, estimated;
} Pourer;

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

static uint32_t add_node(const Pourer *pourer, Context context)
{
    uint32_t id;
    Error unused; /* the sums are those of the old tree */
    profile_add_context(pourer->profile, context, &id, &unused);
    return id;
}

static Symbol *symbol_of(Pourer *pourer, FunctionId function)
{
    Symbol *const symbol = &pourer->symbols[function];
    if (symbol->layout.frames.count)
        return symbol;
    symbol->layout = layout_make(&pourer->source, function);
    VEC_EACH (frame, &symbol->layout.frames)
        symbol->left += frame->self;
    if (symbol->left < symbol->self) { /* PLT stubs */
        symbol->layout.frames.items[0].self += symbol->self - symbol->left;
        symbol->left = symbol->self;
    }
    return symbol;
}

/* The new context for a frame of the portion in hand, made if need be. */
static uint32_t node_of(Pourer *pourer, const Layout *layout, uint32_t frame)
{
    uint32_t *const nodes = pourer->nodes.items;
    for (; nodes[frame] == NO_ID; frame = layout->frames.items[frame].parent)
        VEC_PUSH(&pourer->path, frame);
    const ThreadId thread = pourer->profile->contexts.items[nodes[0]].thread;
    while (pourer->path.count) {
        const uint32_t parent = nodes[frame];
        frame = pourer->path.items[--pourer->path.count];
        nodes[frame] =
            add_node(pourer, (Context){thread, parent, layout->frames.items[frame].function, 0, 0});
        pourer->added = true;
    }
    return nodes[frame];
}

/* Moves shares of `self`, which the symbol's new context holds, to its inlined frames. */
static void spread_self(Pourer *pourer, Symbol *symbol, Cost self)
{
    Layout *const layout = &symbol->layout;
    Division division = {self, symbol->left};
    symbol->left -= self;
    for (uint32_t frame = 0; frame < layout->frames.count && division.amount; frame++) {
        Cost *const left = &layout->frames.items[frame].self;
        const Cost share = take_share(&division, *left);
        *left -= share;
        if (frame == 0 || share == 0 || share < pourer->grain)
            continue;
        const uint32_t node = node_of(pourer, layout, frame);
        pourer->profile->contexts.items[node].self += share;
        pourer->profile->contexts.items[pourer->nodes.items[0]].self -= share;
        pourer->estimated |= symbol->contexts > 1;
    }
}

/* Each further portion may copy the whole subtree, so it must be worth a grain per node. */
static void spread_call(Pourer *pourer, const Symbol *symbol, Portion call)
{
    size_t count;
    const FrameCalls *const sites =
        layout_calls_to(&symbol->layout, pourer->old.items[call.context].function, &count);
    Division costs = {call.inclusive, 0}, calls = {call.calls, 0};
    size_t heaviest = 0;
    for (size_t i = 0; i < count; i++) {
        costs.total += sites[i].cost;
        calls.total += sites[i].calls;
        heaviest = sites[i].cost > sites[heaviest].cost ? i : heaviest;
    }
    const uint32_t size = pourer->remainders[call.context].size;
    bool placed = false;
    for (size_t i = 0; i < count; i++) {
        Portion part = {call.context, NO_ID, take_share(&costs, sites[i].cost),
                        take_share(&calls, sites[i].calls)};
        if ((!part.inclusive && !part.calls) ||
            part.inclusive / (i == heaviest ? 1 : size) < pourer->grain)
            continue;
        part.parent = node_of(pourer, &symbol->layout, sites[i].frame);
        VEC_PUSH(&pourer->pending, part);
        call.inclusive -= part.inclusive;
        call.calls -= part.calls;
        pourer->estimated |= count > 1 && symbol->contexts > 1;
        placed = true;
    }
    if (!placed || call.inclusive || call.calls)
        VEC_PUSH(&pourer->pending, call);
}

static void pour_children(Pourer *pourer, const Symbol *symbol, Portion portion, Division division)
{
    const uint32_t node = pourer->nodes.items[0];
    const bool is_last = division.amount == division.total;
    GROUP_EACH (child, &pourer->children, portion.context) {
        Remainder *const left = &pourer->remainders[*child];
        const Cost share = take_share(&division, left->inclusive);
        if (!share && (!is_last || (!left->calls && pourer->old.items[*child].calls)))
            continue;
        Division calls = {left->calls, left->inclusive};
        const Portion call = {*child, node, share, take_share(&calls, share)};
        left->inclusive -= share;
        left->calls -= call.calls;
        if (symbol)
            spread_call(pourer, symbol, call);
        else
            VEC_PUSH(&pourer->pending, call);
    }
}

static void pour(Pourer *pourer, Portion portion)
{
    const Context *const old = &pourer->old.items[portion.context];
    Remainder *const left = &pourer->remainders[portion.context];
    Division division = {portion.inclusive, left->self};
    GROUP_EACH (child, &pourer->children, portion.context)
        division.total += pourer->remainders[*child].inclusive;
    if (division.amount < division.total) {
        pourer->symbols[old->function].contexts++;
        pourer->estimated |= left->size > 1;
    }
    const Cost self = take_share(&division, left->self);
    left->self -= self;

    Symbol *const symbol =
        portion.inclusive >= pourer->grain ? symbol_of(pourer, old->function) : NULL;
    pourer->nodes.count = 0;
    VEC_PUSH(&pourer->nodes, add_node(pourer, (Context){old->thread, portion.parent, old->function,
                                                        portion.calls, self}));
    if (symbol) {
        while (pourer->nodes.count < symbol->layout.frames.count)
            VEC_PUSH(&pourer->nodes, NO_ID);
        spread_self(pourer, symbol, self);
    }
    pour_children(pourer, symbol, portion, division);
}

static uint32_t parent_of(const void *contexts, uint32_t context)
{
    return ((const Context *)contexts)[context].parent;
}

static void measure_old_tree(Pourer *pourer)
{
    const size_t count = pourer->old.count;
    pourer->children = groups_make(count, count, parent_of, pourer->old.items);
    pourer->remainders = mem_alloc(count, sizeof *pourer->remainders);
    Cost total = 0;
    for (size_t i = count; i-- > 0;) {
        const Context *const context = &pourer->old.items[i];
        Remainder *const left = &pourer->remainders[i];
        *left = (Remainder){context->self, left->inclusive + context->self, context->calls,
                            left->size + 1};
        if (context->parent != NO_ID) {
            pourer->remainders[context->parent].inclusive += left->inclusive;
            pourer->remainders[context->parent].size += left->size;
        }
        pourer->symbols[context->function].self += context->self;
        pourer->symbols[context->function].contexts++;
        total += context->self;
    }
    pourer->grain = total / GRAINS;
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
    if (!profile->blocks.count || !profile->contexts.count || has_inlined_frames(profile))
        return INLINED_NONE;
    const size_t functions = profile->functions.count;
    Pourer pourer = {
        .profile = profile,
        .old = profile_take_contexts(profile),
        .symbols = mem_alloc(functions, sizeof(Symbol)),
    };
    layout_source_open(&pourer.source, profile);
    measure_old_tree(&pourer);
    for (uint32_t root = 0; root < pourer.old.count; root++) {
        const Remainder *const whole = &pourer.remainders[root];
        if (pourer.old.items[root].parent == NO_ID)
            pour(&pourer, (Portion){root, NO_ID, whole->inclusive, whole->calls});
        while (pourer.pending.count)
            pour(&pourer, pourer.pending.items[--pourer.pending.count]);
    }

    layout_source_close(&pourer.source);
    for (size_t i = 0; i < functions; i++)
        layout_free(&pourer.symbols[i].layout);
    free(pourer.symbols);
    free(pourer.remainders);
    groups_free(&pourer.children);
    free(pourer.old.items);
    free(pourer.pending.items);
    free(pourer.nodes.items);
    free(pourer.path.items);
    return !pourer.added ? INLINED_NONE : pourer.estimated ? INLINED_ESTIMATED : INLINED_EXACT;
}
