#include "engine/direct/cache.h"

#include "engine/direct/cpu.h"
#include "util/arch.h"

#include <linux/mman.h>

#define PAGE_ALIGNED __attribute__((aligned(VKI_PAGE_SIZE)))

enum {
    MAX_CODE = 96 << 20,
    /* More than one visit to the dispatcher writes to any area. */
    MARGIN = 32 << 10,
    JMP = 0xe9,
    /* Blocks that check themselves are grouped by this many bytes of the program's code. */
    REGION_SIZE = 128 << 10,
};

/* Static, so that it lies within 2 GB of our variables and of most of the program. Stubs are kept
 * apart from the code that runs often, and data from both. A page costs nothing until it is used.
 */
static struct {
    UChar code[MAX_CODE];
    UChar stubs[MAX_CODE / 2];
} PAGE_ALIGNED executable;
static ULong data[MAX_CODE / 4];

static SizeT code_limit;
static UChar *first_block, *next_stub;
static SizeT data_used;
static VgHashTable *entries[ENTRY_KINDS];
static const UChar *link_routine;

/* What the end of the code looks like, for link_survives. */
static Link *last_branch, *last_branch_otherwise;

/* Blocks that are dropped together, or at least searched together. */
typedef struct {
    Span key;  /* the code that all depend on; or an empty span at a multiple of REGION_SIZE */
    Span span; /* covers what any of them depends on */
    Entry *blocks;
} Region;

static ARRAY(Region) regions;

/* ---- Memory ---- */

/* A short run would pay for clearing a whole huge page, and a long one for missing the TLB. */
static void use_huge_pages_after(void *start, SizeT size, SizeT small_part)
{
    const Addr from = VG_PGROUNDUP((Addr)start + small_part);
    SYSCALL(madvise, from, VG_PGROUNDDN((Addr)start + size) - from, MADV_HUGEPAGE);
}

void cache_start(SizeT size)
{
    const Word result = SYSCALL(mprotect, (Addr)&executable, sizeof executable,
                                VKI_PROT_READ | VKI_PROT_WRITE | VKI_PROT_EXEC);
    tl_assert(result == 0);
    use_huge_pages_after(executable.code, sizeof executable.code, 512 << 10);
    use_huge_pages_after(data, sizeof data, 2 << 20);
    code_limit = MIN(size, MAX_CODE - MARGIN);
    here = executable.code;
}

static void *allocate(SizeT size)
{
    void *const start = &data[data_used];
    data_used += VG_ROUNDUP(size, sizeof *data) / sizeof *data;
    return start;
}

static void keep(void *entry)
{
    (void)entry;
}

void cache_flush(void)
{
    if (!first_block) {
        link_routine = here;
        cpu_emit_service(REASON_LINK);
        first_block = here;
    }
    for (UInt kind = 0; kind < ENTRY_KINDS; kind++) {
        if (entries[kind])
            VG_(HT_destruct)(entries[kind], keep);
        entries[kind] = VG_(HT_construct)("irgrind.entries");
    }
    here = first_block;
    last_branch = NULL;
    next_stub = executable.stubs;
    data_used = regions.count = 0;
}

Bool cache_is_full(void)
{
    return (SizeT)(here - first_block) + MARGIN > code_limit ||
           next_stub + MARGIN > executable.stubs + sizeof executable.stubs ||
           data_used + MARGIN > COUNT_OF(data);
}

Bool cache_holds(Addr code)
{
    return span_holds((Span){(Addr)first_block, (Addr)here}, code);
}

Operand cache_constant(ULong value)
{
    ULong *const copy = allocate(sizeof *copy);
    *copy = value;
    return VARIABLE(*copy);
}

/* ---- Entries ---- */

Entry *cache_find(LinkKind kind, Addr address)
{
    return VG_(HT_lookup)(entries[kind], address);
}

Entry *cache_add(LinkKind kind, Addr address)
{
    if (kind == ENTRY_RETURN)
        VG_(HT_remove)(entries[kind], address);
    Entry *const entry = allocate(sizeof *entry);
    *entry = (Entry){.node.key = address, .code = here};
    VG_(HT_add_node)(entries[kind], entry);
    return entry;
}

/* ---- Links ---- */

void cache_switch_area(void)
{
    UChar *const other = next_stub;
    next_stub = here;
    here = other;
}

static void emit_stub(const Link *link)
{
    mov(VARIABLE(cpu.operand), imm((Long)link));
    jmp(link_routine);
}

static void point_at_stub(Link *link)
{
    cache_switch_area();
    land(link->jump);
    emit_stub(link);
    cache_switch_area();
}

void link_exit(LinkKind kind, Addr target)
{
    Link *const link = allocate(sizeof *link);
    *link = (Link){.target = target, .kind = kind};
    emit_stub(link);
}

void link_connect(Link *link, Entry *entry)
{
    retarget(link->jump, entry->code);
    if (link->kind == ENTRY_BLOCK) {
        link->next = entry->links;
        entry->links = link;
    }
}

Link *link_to(Jump jump, LinkKind kind, Addr target)
{
    Link *const link = allocate(sizeof *link);
    *link = (Link){.target = target, .jump = jump, .kind = kind};
    Entry *const entry = kind < ENTRY_KINDS ? cache_find(kind, target) : NULL;
    if (entry)
        link_connect(link, entry);
    else
        point_at_stub(link);
    return link;
}

void link_branch(ConditionCode condition, Addr taken, Addr otherwise)
{
    last_branch = link_to(jcc(condition, NULL), ENTRY_BLOCK, taken);
    last_branch_otherwise = link_to(jmp(NULL), ENTRY_BLOCK, otherwise);
}

/* Gives the conditional jump the other link, and `link` the jump that follows it. */
static void invert_last_branch(Link *link)
{
    Link *const other = last_branch_otherwise;
    Int distance;
    __builtin_memcpy(&distance, other->jump, sizeof distance);
    other->jump = link->jump;
    other->jump[-1] ^= 1;
    retarget(other->jump, here + distance);
    link->jump += JUMP_SIZE;
}

Bool link_survives(Link *link)
{
    if (link == last_branch && link->jump + JUMP_SIZE + 4 == here)
        invert_last_branch(link);
    if (link->jump + 4 != here || link->jump[-1] != JMP)
        return True;
    here -= JUMP_SIZE;
    last_branch = NULL;
    return False;
}

/* ---- Dropping ---- */

static Bool overlap(Span a, Span b)
{
    return a.start < b.end && b.start < a.end;
}

static Span span_of(const Entry *block)
{
    return (Span){block->node.key, block->node.key + block->size};
}

static Region *region_for(Span key)
{
    static SizeT last;
    if (last >= regions.count || regions.items[last].key.start != key.start ||
        regions.items[last].key.end != key.end) {
        for (last = 0; last < regions.count; last++)
            if (regions.items[last].key.start == key.start &&
                regions.items[last].key.end == key.end)
                break;
        if (last == regions.count)
            ARRAY_PUSH(&regions, (Region){key, key, NULL});
    }
    return &regions.items[last];
}

void cache_watch(Entry *block, UInt size, Span depends_on)
{
    block->size = size;
    const Addr start = VG_ROUNDDN(block->node.key, REGION_SIZE);
    Region *const region =
        region_for(depends_on.start < depends_on.end ? depends_on : (Span){start, start});
    region->span.end = MAX(region->span.end, span_of(block).end);
    block->next = region->blocks;
    region->blocks = block;
}

/* A full cache is flushed before it runs again, so it need not be left in order. */
void cache_drop(Entry *block)
{
    UChar *const code = block->code;
    block->code = NULL;
    VG_(HT_remove)(entries[ENTRY_BLOCK], block->node.key);
    for (Link *link = block->links; link && !cache_is_full(); link = link->next)
        point_at_stub(link);
    if (!cache_is_full()) {
        code[0] = JMP; /* for the code that falls into it */
        link_to(code + 1, ENTRY_BLOCK, block->node.key);
    }
    last_branch = NULL;
}

void cache_drop_range(Span span)
{
    for (Region *region = regions.items; region < regions.items + regions.count; region++) {
        if (!overlap(region->span, span))
            continue;
        const Bool drops_all = overlap(region->key, span) && region->key.start < region->key.end;
        for (Entry **link = &region->blocks; *link;) {
            Entry *const block = *link;
            if (block->code && (drops_all || overlap(span_of(block), span)))
                cache_drop(block);
            if (block->code)
                link = &block->next;
            else
                *link = block->next;
        }
    }
}
