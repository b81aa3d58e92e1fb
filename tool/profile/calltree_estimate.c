/* Functions are put in an order, and calls that go backward in it are dropped. Then each function
 * is divided among the stacks of its callers, in proportion to what their calls cost. */
#include "profile/calltree_estimate.h"

#include "profile/call_order.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { NODE_BUDGET = 500000, DEEPEST = 200 };

/* The part of a function that ran under one stack. */
typedef struct {
    uint32_t node; /* its parent, until it has a node of its own */
    double share;
    double calls;
} Piece;

typedef struct {
    double entering;    /* the weight of its forward edges, and `unexplained` */
    double unexplained; /* what it cost without a caller */
    double inclusive;   /* by forward edges alone */
    int64_t calls;
    size_t first_piece, piece_count; /* largest first */
} Estimate;

typedef struct {
    CallTree *tree;
    uint32_t root;
    const Profile *profile;
    uint32_t event;
    CallOrder order;
    Estimate *functions;
    VEC(Piece) pieces;
    double smallest; /* a piece that costs less is left to the function's other pieces */
} Estimator;

static Cost self_cost(const Estimator *estimator, FunctionId function)
{
    return cost_row(&estimator->profile->self_costs, function)[estimator->event];
}

static bool is_forward(const Estimator *estimator, const Edge *edge)
{
    return estimator->order.place[edge->caller] < estimator->order.place[edge->callee];
}

static void weigh_entries(Estimator *estimator)
{
    const Profile *const profile = estimator->profile;
    for (size_t i = 0; i < profile->edges.count; i++) {
        const Edge *const edge = &profile->edges.items[i];
        const double weight = estimator->order.weight[i];
        estimator->functions[edge->callee].calls += edge->calls;
        if (!is_forward(estimator, edge))
            continue;
        estimator->functions[edge->callee].entering += weight;
        estimator->functions[edge->caller].unexplained += floor(weight);
    }
    for (FunctionId i = 0; i < profile->functions.count; i++) {
        Estimate *const function = &estimator->functions[i];
        const double spent = function->unexplained + (double)self_cost(estimator, i);
        /* In a cycle, edges overlap and prove nothing. */
        const bool has_excess = !estimator->order.in_cycle[i] && spent > function->entering;
        function->unexplained = has_excess ? spent - function->entering : 0;
        if (function->entering == 0)
            function->unexplained = 1;
        function->entering += function->unexplained;
    }
}

/* A function's pieces add up to its inclusive cost, so this threshold keeps to the budget. */
static double smallest_piece(Estimator *estimator)
{
    const CallOrder *const order = &estimator->order;
    double sum = 0;
    for (size_t i = estimator->profile->functions.count; i-- > 0;) {
        const FunctionId id = order->functions[i];
        Estimate *const function = &estimator->functions[id];
        function->inclusive += (double)self_cost(estimator, id);
        sum += function->inclusive;
        GROUP_EACH (call, &order->callers, id) {
            const Edge *const edge = &estimator->profile->edges.items[*call];
            if (is_forward(estimator, edge))
                estimator->functions[edge->caller].inclusive +=
                    function->inclusive * order->weight[*call] / function->entering;
        }
    }
    return fmax(sum / NODE_BUDGET, 0.5);
}

/* Keeps the piece if it is large enough, and says so. Either way it may be the largest yet. */
static bool keep_if_large(Estimator *estimator, const Estimate *function, Piece piece,
                          Piece *largest)
{
    if (piece.share > largest->share)
        *largest = piece;
    if (piece.share * function->inclusive < estimator->smallest)
        return false;
    VEC_PUSH(&estimator->pieces, piece);
    return true;
}

static int compare_pieces(const void *left, const void *right)
{
    const Piece *const a = left, *const b = right;
    return a->share != b->share ? COMPARE(b->share, a->share) : COMPARE(a->node, b->node);
}

static void cut_pieces(Estimator *estimator, FunctionId id)
{
    const CallOrder *const order = &estimator->order;
    Estimate *const function = &estimator->functions[id];
    function->first_piece = estimator->pieces.count;
    Piece largest = {.node = estimator->root, .share = DBL_MIN};
    keep_if_large(estimator, function,
                  (Piece){estimator->root, function->unexplained / function->entering, 0},
                  &largest);
    GROUP_EACH (call, &order->callers, id) {
        const Edge *const edge = &estimator->profile->edges.items[*call];
        if (!is_forward(estimator, edge))
            continue;
        const double share = order->weight[*call] / function->entering;
        const Estimate *const caller = &estimator->functions[edge->caller];
        for (size_t i = 0; i < caller->piece_count; i++) {
            const Piece above = estimator->pieces.items[caller->first_piece + i];
            const Piece piece = {above.node, above.share * share,
                                 above.share * (double)edge->calls};
            if (!keep_if_large(estimator, function, piece, &largest))
                break;
        }
    }
    if (estimator->pieces.count == function->first_piece)
        VEC_PUSH(&estimator->pieces, largest);
    function->piece_count = estimator->pieces.count - function->first_piece;
    qsort(estimator->pieces.items + function->first_piece, function->piece_count, sizeof(Piece),
          compare_pieces);
}

/* Past the deepest level, functions stand side by side under one label. */
static uint32_t shallow_parent(CallTree *tree, uint32_t parent)
{
    const TreeNode node = tree->nodes.items[parent];
    if (node.depth < DEEPEST)
        return parent;
    if (node.depth > DEEPEST)
        return node.parent;
    const uint32_t label = calltree_named_frame(tree, FRAME_LABEL, "(deeper calls)");
    return calltree_add(tree, parent, label, (TreeNode){0});
}

/* Takes from `*left` the rounded share that `weight` is of `*weight_left`. */
static int64_t take(int64_t *left, double weight, double *weight_left)
{
    const double exact = weight < *weight_left ? (double)*left * weight / *weight_left : INFINITY;
    const int64_t taken = exact < (double)*left ? llround(exact) : *left;
    *left -= taken;
    *weight_left -= weight;
    return taken;
}

static void add_pieces(Estimator *estimator, FunctionId id)
{
    const Estimate *const function = &estimator->functions[id];
    Piece *const pieces = estimator->pieces.items + function->first_piece;
    Piece sum = {0};
    for (size_t i = 0; i < function->piece_count; i++) {
        sum.share += pieces[i].share;
        sum.calls += pieces[i].calls;
    }
    const double kept = sum.share;
    TreeNode left = {.self = self_cost(estimator, id), .calls = function->calls};
    /* Smallest first, so that what rounding leaves goes to the largest. */
    for (size_t i = function->piece_count; i-- > 0;) {
        TreeNode amounts = left;
        if (i > 0) {
            amounts.self = take(&left.self, pieces[i].share, &sum.share);
            amounts.calls =
                pieces[i].calls > 0 ? take(&left.calls, pieces[i].calls, &sum.calls) : 0;
        }
        CallTree *const tree = estimator->tree;
        pieces[i].node = calltree_add(tree, shallow_parent(tree, pieces[i].node),
                                      tree->frame_of.items[id], amounts);
        pieces[i].share /= kept;
    }
}

void calltree_estimate(CallTree *tree, uint32_t root, const Profile *profile, uint32_t event)
{
    Estimator estimator = {
        .tree = tree,
        .root = root,
        .profile = profile,
        .event = event,
        .order = call_order(profile, event),
        .functions = mem_alloc(profile->functions.count, sizeof(Estimate)),
    };
    weigh_entries(&estimator);
    estimator.smallest = smallest_piece(&estimator);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const FunctionId id = estimator.order.functions[i];
        if (estimator.functions[id].inclusive > 0) {
            cut_pieces(&estimator, id);
            add_pieces(&estimator, id);
        }
    }
    free(estimator.pieces.items);
    free(estimator.functions);
    call_order_free(&estimator.order);
}
