#include "callstack/work.h"

#include "callstack/frames.h"
#include "count/heap_blocks.h"

/* ---- Strings ---- */

static inline UInt character_at(Addr string, SizeT offset, const KnownFunction *known)
{
    if (known->width > 1)
        return *(const UInt *)(string + offset);
    const UChar c = *(const UChar *)(string + offset);
    return known->ignores_case && c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
}

static inline Bool word_stays_in_page(Addr address)
{
    enum { SMALLEST_PAGE = 4096 };
    return address % SMALLEST_PAGE <= SMALLEST_PAGE - sizeof(ULong);
}

/* Its lowest bit that is set lies in the first byte that is 0. */
static inline ULong zero_bytes(ULong word)
{
    return (word - 0x0101010101010101ULL) & ~word & 0x8080808080808080ULL;
}

/* The bytes, up to `limit`, in the characters that `a` and `b` begin with alike. */
static SizeT common_prefix(Addr a, Addr b, SizeT limit, Bool are_strings,
                           const KnownFunction *known)
{
    SizeT at = 0;
    while (at < limit) {
        if (word_stays_in_page(a + at) && word_stays_in_page(b + at)) {
            const ULong word = *(const ULong *)(a + at);
            const ULong ends =
                (word ^ *(const ULong *)(b + at)) | (are_strings ? zero_bytes(word) : 0);
            if (!ends) {
                at += sizeof word;
                continue;
            }
            if (known->width == 1 && !known->ignores_case)
                return MIN(at + (SizeT)__builtin_ctzll(ends) / 8, limit);
        }
        for (const SizeT end = MIN(at + sizeof(ULong), limit); at < end; at += known->width) {
            const UInt c = character_at(a, at, known);
            if (c != character_at(b, at, known) || (are_strings && !c))
                return at;
        }
    }
    return limit;
}

#define UNLIMITED (~(SizeT)0 / 8)

static SizeT length_of(Addr string, const KnownFunction *known)
{
    return common_prefix(string, string, UNLIMITED, True, known);
}

/* Where glibc cannot use vectors, a byte weighs more. So it is for a set that no vector holds, and
 * for checking a match. */
enum { VECTOR_SET = 16, LARGE_SET_WEIGHT = 5, MATCH_WEIGHT = 12 };

static SizeT with_set(SizeT searched, Addr set, const KnownFunction *known)
{
    const SizeT members = length_of(set, known);
    return (searched + members) * (members > VECTOR_SET ? LARGE_SET_WEIGHT : 1);
}

static SizeT bytes_of_strings(const KnownFunction *known, const UWord *arguments, UWord result)
{
    const Addr a = arguments[0], b = arguments[1];
    const SizeT size = MIN(arguments[2], UNLIMITED) * known->width;
    switch (known->work) {
    case WORK_RESULT:
        return result * known->width;
    case WORK_STRING:
        return length_of(a, known);
    case WORK_SEARCH:
        return result ? result - a : size;
    case WORK_SEARCH_BACK:
        return result ? a + size - result : size;
    case WORK_SEARCH_STRING:
        return result ? result - a : length_of(a, known);
    case WORK_SEARCH_PART:
        return result ? result - a + MATCH_WEIGHT * length_of(b, known) : length_of(a, known);
    case WORK_SPAN:
        return with_set(result, b, known);
    case WORK_SEARCH_SET:
        return with_set(result ? result - a : length_of(a, known), b, known);
    case WORK_COMPARE:
    case WORK_COMPARE_PREFIX:
        return common_prefix(a, b, size, known->work == WORK_COMPARE_PREFIX, known);
    case WORK_COMPARE_STRING:
        return common_prefix(a, b, UNLIMITED, True, known);
    default:
        return size;
    }
}

/* ---- The heap ---- */

/* Each address is 0 if there is no such block. */
typedef struct {
    Addr freed, allocated;
    SizeT size;
} HeapChange;

static inline HeapChange heap_change(Work work, const UWord *arguments, UWord result)
{
    const UWord a = arguments[0], b = arguments[1], c = arguments[2];
    switch (work) {
    case WORK_ALLOCATE:
        return (HeapChange){0, result, a};
    case WORK_ALLOCATE_SECOND:
        return (HeapChange){0, result, b};
    case WORK_ALLOCATE_ARRAY:
        return (HeapChange){0, result, a * b};
    case WORK_ALLOCATE_INTO:
        return (HeapChange){0, (Int)result == 0 ? *(const Addr *)a : 0, c};
    case WORK_RESIZE:
        return (HeapChange){result || b == 0 ? a : 0, result, b};
    case WORK_RESIZE_ARRAY:
        return (HeapChange){result || b == 0 || c == 0 ? a : 0, result, b * c};
    default:
        return (HeapChange){.freed = a};
    }
}

/* glibc maps a block from this size on, and then neither clears nor copies it. Freeing such a block
 * raises the size. Whether it really maps one depends on the heap, so this follows the sizes alone.
 */
static SizeT mapped_from = 128 << 10;

enum { MOST_MAPPED_FROM = 32 << 20 };

/* One allocator may call another, as `new` calls malloc. The outermost is the one that is counted.
 * Returns the bytes that the call has added to its block, unless that is mapped. */
static inline SizeT change_heap(Node *node, HeapChange change)
{
    if (node->is_below_allocator)
        return change.allocated && !change.freed && change.size < mapped_from ? change.size : 0;
    const SizeT old_size = change.freed ? heap_blocks_remove(change.freed) : 0;
    if (!change.allocated) {
        if (UNLIKELY(old_size >= mapped_from) && old_size < MOST_MAPPED_FROM)
            mapped_from = old_size + 1;
        return 0;
    }
    const SizeT rise = heap_blocks_add(change.allocated, change.size, active.mask != 0);
    Allocations *const allocations = node_allocations(node);
    allocations->count -= active.mask;
    allocations->bytes += change.size & active.mask;
    allocations->peak += rise;
    return change.size > old_size && change.size < mapped_from ? change.size - old_size : 0;
}

/* ---- Calls ---- */

static inline ULong price_of_bytes(Price price, SizeT bytes)
{
    const SizeT early = MIN(bytes, EARLY_BYTES);
    return early * price.early_byte + (bytes - early) * price.byte;
}

ALWAYS_INLINE Bool measure(UWord result, Bool may_call_core)
{
    Frame *const frame = active.top;
    Node *const node = frame->node;
    const Edge *const edge = frame->flags & FRAME_ON_ARC ? frame->arc->edge : frame->edge;
    const Function *const function = edge->callee->function;
    const KnownFunction *const known = function->role.function;
    SizeT bytes = 0;
    if (UNLIKELY(node->function != function || !known)) {
        /* It is skipped, or merged with others, and so counts as it ran. */
    } else if (known_is_allocator(known)) {
        const HeapChange change = heap_change(known->work, frame->arguments, result);
        if (!may_call_core && change.allocated && !heap_blocks_have_room(change.allocated))
            return False;
        bytes = change_heap(node, change);
    } else if (active.mask) {
        bytes = bytes_of_strings(known, frame->arguments, result);
    }
    if (bytes && options.steady)
        *node_surcharge(node) += (Long)(price_of_bytes(known->price, bytes) & active.mask);
    frame->flags &= ~FRAME_MEASURED;
    return True;
}

void work_measure(UWord result)
{
    measure(result, True);
}

Bool work_measure_quickly(UWord result)
{
    return measure(result, False);
}

/* ---- Prices ---- */

RepeatSurcharge work_of_repeat(const Function *function, Addr start, Addr end)
{
    const Bool is_repriced = options.steady && function && !function_is_priced(function);
    const BlockWrite write = is_repriced ? arch_block_write(start, end) : (BlockWrite){0};
    if (write.width == 0)
        return (RepeatSurcharge){0, 0};
    const Price price = write.is_copy ? copy_price : fill_price;
    const Int element = (Int)(price.byte * write.width);
    return (RepeatSurcharge){element - PRICE_UNIT, (Int)price.call - element};
}

ULong work_steady_cost(const Node *node)
{
    if (node->is_below_priced)
        return 0;
    const ULong base = function_is_priced(node->function)
                           ? node->calls * node->function->role.function->price.call
                           : node->self * PRICE_UNIT;
    return (ULong)MAX((Long)base + *node_surcharge(node), 0) / PRICE_UNIT;
}
