/* A compiler reorders, splits and joins blocks at the least change, so they are not paired whole.
 * Instructions are, by several keys in turn, and the blocks follow from them. */
#include "diff/block_pairing.h"

#include <stdlib.h>

/* What two instructions may have to agree in. */
typedef enum {
    BY_COUNT,
    BY_LINE,
    BY_BLOCK,      /* the shapes of all in its block, and its place among them */
    BY_NEIGHBOURS, /* the shapes of those on either side */
    BY_SHAPE,
    BY_MNEMONIC,
    TRAITS
} Trait;

#define KEY(trait) (1U << (trait))

/* The surest first. */
static const unsigned keys[] = {
    KEY(BY_COUNT) | KEY(BY_LINE) | KEY(BY_BLOCK),
    KEY(BY_COUNT) | KEY(BY_LINE) | KEY(BY_SHAPE) | KEY(BY_NEIGHBOURS),
    KEY(BY_COUNT) | KEY(BY_LINE) | KEY(BY_SHAPE),
    KEY(BY_COUNT) | KEY(BY_BLOCK),
    KEY(BY_COUNT) | KEY(BY_SHAPE) | KEY(BY_NEIGHBOURS),
    KEY(BY_COUNT) | KEY(BY_LINE) | KEY(BY_MNEMONIC),
    KEY(BY_LINE) | KEY(BY_BLOCK),
    KEY(BY_COUNT) | KEY(BY_SHAPE),
    KEY(BY_LINE) | KEY(BY_SHAPE),
    KEY(BY_BLOCK),
};

typedef struct {
    uint64_t traits[TRAITS]; /* hashes */
    uint32_t partner;        /* or NO_ID */
} Item;

typedef struct {
    const Function *function;
    const Disassembly *code; /* of each side */
    Item *items[SIDES];
    BlockComparison *shared;
} Pairer;

/* The index after the last instruction of the block that holds the one at `first`. */
static size_t block_end(const Disassembly *code, size_t first)
{
    size_t end = first;
    while (end < code->count && code->items[end].block == code->items[first].block)
        end++;
    return end;
}

/* A line as the candidate would number it. */
typedef struct {
    uint32_t file, line;
    bool is_sure; /* else it has the base's number, as the file's two versions are not known */
} Origin;

static Origin origin_of(const Pairer *pairer, Side side, Place place)
{
    const uint32_t file = source_pairs_id(pairer->shared->pairs, side, place.file);
    const Disassembly *const code = pairer->code;
    if (side == SIDE_CANDIDATE || !code[SIDE_CANDIDATE].count)
        return (Origin){file, place.line, true};
    const char *const objects[] = {code[SIDE_BASE].items->instruction->object,
                                   code[SIDE_CANDIDATE].items->instruction->object};
    const LineMap map = source_pairs_map(pairer->shared->pairs, file, objects);
    return (Origin){file, line_map_apply(map, place.line), map.partners != NULL};
}

static InlinedLine line_at(const Pairer *pairer, Side side, uint32_t index)
{
    return line_of_instruction(pairer->shared->pairs->sources[side].profile,
                               pairer->code[side].items[index].instruction,
                               pairer->shared->project_only);
}

static void describe_block(const Pairer *pairer, Side side, size_t first, size_t end)
{
    Item *const items = pairer->items[side];
    uint64_t whole = 0;
    for (size_t i = first; i < end; i++) {
        const Decoded *const decoded = &pairer->code[side].items[i];
        const Origin origin = origin_of(pairer, side, line_at(pairer, side, (uint32_t)i).place);
        uint64_t *const traits = items[i].traits;
        traits[BY_COUNT] = (uint64_t)decoded->block->executions;
        traits[BY_LINE] = hash_mix(origin.file, origin.line);
        traits[BY_SHAPE] = hash_bytes(decoded->shape, strlen(decoded->shape));
        traits[BY_MNEMONIC] = hash_bytes(decoded->shape, strcspn(decoded->shape, " "));
        items[i].partner = NO_ID;
        whole = hash_mix(whole, items[i].traits[BY_SHAPE]);
    }
    for (size_t i = first; i < end; i++) {
        items[i].traits[BY_BLOCK] = hash_mix(whole, i - first);
        items[i].traits[BY_NEIGHBOURS] = hash_mix(i > first ? items[i - 1].traits[BY_SHAPE] : 0,
                                                  i + 1 < end ? items[i + 1].traits[BY_SHAPE] : 0);
    }
}

typedef struct {
    uint64_t key;
    uint32_t index;
} Keyed;

typedef VEC(Keyed) KeyedList;

static int by_key(const void *left, const void *right)
{
    const Keyed *const a = left, *const b = right;
    return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->index, b->index);
}

static KeyedList list_unpaired(const Pairer *pairer, Side side, unsigned traits)
{
    KeyedList list = {0};
    for (uint32_t i = 0; i < pairer->code[side].count; i++) {
        const Item *const item = &pairer->items[side][i];
        uint64_t key = 0;
        for (Trait trait = 0; trait < TRAITS; trait++)
            key = traits & KEY(trait) ? hash_mix(key, item->traits[trait]) : key;
        if (item->partner == NO_ID)
            VEC_PUSH(&list, (Keyed){key, i});
    }
    VEC_SORT(&list, by_key);
    return list;
}

/* Those that share a key are paired in the order of their addresses. */
static void pair_by(const Pairer *pairer, unsigned traits)
{
    const KeyedList base = list_unpaired(pairer, SIDE_BASE, traits);
    const KeyedList candidate = list_unpaired(pairer, SIDE_CANDIDATE, traits);
    for (size_t b = 0, c = 0; b < base.count && c < candidate.count;) {
        const Keyed from = base.items[b], to = candidate.items[c];
        if (from.key == to.key) {
            pairer->items[SIDE_BASE][from.index].partner = to.index;
            pairer->items[SIDE_CANDIDATE][to.index].partner = from.index;
        }
        b += from.key <= to.key;
        c += to.key <= from.key;
    }
    free(base.items);
    free(candidate.items);
}

static void add_instruction(const Pairer *pairer, BlockChange *block, Side shown, uint32_t index)
{
    InstructionChange row = {.change.function = pairer->function};
    for (Side side = 0; side < SIDES; side++) {
        const uint32_t own = side == shown ? index : pairer->items[shown][index].partner;
        if (own == NO_ID)
            continue;
        const Decoded *const decoded = &pairer->code[side].items[own];
        const InlinedLine line = line_at(pairer, side, own);
        row.change.on[side] = true;
        row.change.cost[side] = decoded->block->executions;
        row.change.line[side] = line.place.line;
        if (!block->change.on[side])
            block->address[side] = decoded->block->place.address;
        block->change.on[side] = true;
        change_add_cost(&block->change, side, decoded->block->executions);
        if (side != shown)
            continue;
        source_pairs_show(pairer->shared->pairs, &row.change, side, decoded->instruction->object,
                          line, pairer->shared->strings);
        row.address = decoded->instruction->place.address;
        row.text = intern_string(pairer->shared->strings, decoded->text);
    }
    VEC_PUSH(&block->instructions, row);
}

static void add_block(BlockChanges *blocks, BlockChange block)
{
    if (change_delta(&block.change) != 0)
        VEC_PUSH(blocks, block);
    else
        free(block.instructions.items);
}

/* Adds the base's instructions from `first` on, as long as they were removed from one block. */
static void add_removed(const Pairer *pairer, BlockChange *block, uint32_t first,
                        const Block *origin)
{
    const Disassembly *const base = &pairer->code[SIDE_BASE];
    for (uint32_t i = first; i < base->count && base->items[i].block == origin &&
                             pairer->items[SIDE_BASE][i].partner == NO_ID;
         i++)
        add_instruction(pairer, block, SIDE_BASE, i);
}

/* What was removed stays beside the instruction that it followed, or that it led up to. */
static void add_with_removed(const Pairer *pairer, BlockChange *block, uint32_t index)
{
    const uint32_t partner = pairer->items[SIDE_CANDIDATE][index].partner;
    if (partner == NO_ID) {
        add_instruction(pairer, block, SIDE_CANDIDATE, index);
        return;
    }
    const Decoded *const base = pairer->code[SIDE_BASE].items;
    uint32_t first = partner;
    while (first > 0 && base[first - 1].block == base[partner].block &&
           pairer->items[SIDE_BASE][first - 1].partner == NO_ID)
        first--;
    if (first == 0 || base[first - 1].block != base[partner].block)
        add_removed(pairer, block, first, base[partner].block);
    add_instruction(pairer, block, SIDE_CANDIDATE, index);
    add_removed(pairer, block, partner + 1, base[partner].block);
}

static void add_blocks(const Pairer *pairer, BlockChanges *blocks, Side side)
{
    const Disassembly *const code = &pairer->code[side];
    for (size_t first = 0, end; first < code->count; first = end) {
        end = block_end(code, first);
        BlockChange block = {.change.function = pairer->function};
        bool is_gone = side == SIDE_BASE;
        for (size_t i = first; i < end; i++) {
            is_gone &= pairer->items[side][i].partner == NO_ID;
            if (side == SIDE_CANDIDATE)
                add_with_removed(pairer, &block, (uint32_t)i);
        }
        if (is_gone)
            add_removed(pairer, &block, (uint32_t)first, code->items[first].block);
        add_block(blocks, block);
    }
}

/* A compiler that merges the like ends of two branches keeps the lines of either. */
static void add_moved(const Pairer *pairer)
{
    for (uint32_t b = 0; b < pairer->code[SIDE_BASE].count; b++) {
        const uint32_t c = pairer->items[SIDE_BASE][b].partner;
        if (c == NO_ID)
            continue;
        const MovedInstruction moved = {
            {pairer->code[SIDE_BASE].items[b].block, pairer->code[SIDE_CANDIDATE].items[c].block},
            {line_at(pairer, SIDE_BASE, b), line_at(pairer, SIDE_CANDIDATE, c)}};
        const Origin was = origin_of(pairer, SIDE_BASE, moved.lines[SIDE_BASE].place);
        const Origin is = origin_of(pairer, SIDE_CANDIDATE, moved.lines[SIDE_CANDIDATE].place);
        if (was.is_sure && was.line != NO_ID && (was.file != is.file || was.line != is.line) &&
            moved.blocks[SIDE_BASE]->executions == moved.blocks[SIDE_CANDIDATE]->executions)
            VEC_PUSH(&pairer->shared->moved, moved);
    }
}

static int by_size(const void *left, const void *right)
{
    const BlockChange *const a = left, *const b = right;
    int order = change_order(&a->change, &b->change);
    for (Side side = 0; !order && side < SIDES; side++)
        order = COMPARE(a->address[side], b->address[side]);
    return order;
}

BlockChanges blocks_pair(BlockComparison *comparison, const Function *function,
                         const Disassembly sides[SIDES])
{
    Pairer pairer = {function, sides, .shared = comparison};
    for (Side side = 0; side < SIDES; side++) {
        pairer.items[side] = mem_alloc(sides[side].count, sizeof(Item));
        for (size_t first = 0, end; first < sides[side].count; first = end) {
            end = block_end(&sides[side], first);
            describe_block(&pairer, side, first, end);
        }
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        pair_by(&pairer, keys[i]);
    add_moved(&pairer);
    BlockChanges blocks = {0};
    for (Side side = 0; side < SIDES; side++)
        add_blocks(&pairer, &blocks, side);
    VEC_SORT(&blocks, by_size);
    for (Side side = 0; side < SIDES; side++)
        free(pairer.items[side]);
    return blocks;
}

void block_changes_free(BlockChanges *blocks)
{
    VEC_EACH (block, blocks)
        free(block->instructions.items);
    free(blocks->items);
}
