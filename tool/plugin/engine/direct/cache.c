#include "engine/direct/cache.h"

#include "engine/direct/cpu.h"
#include "util/arch.h"

#include <linux/mman.h>

#define PAGE_ALIGNED __attribute__((aligned(VKI_PAGE_SIZE)))

enum {
    MAX_CODE = CHUNK_SIZE * MAX_CHUNKS,
    /* More than one visit to the dispatcher writes to any area. */
    MARGIN = 12 << 10,
    /* As many unfinished paths as the calls that are usually open, and then some. */
    LANES = 16,
    JMP = 0xe9,
    /* Blocks that check themselves are grouped by this many bytes of the program's code. */
    REGION_SIZE = 128 << 10,
};

/* Static, so that all lies within 2 GB of our variables and of most of the program. What is used
 * often is kept apart from what is not. A page costs nothing until it is touched. */
static struct {
    UChar code[MAX_CODE];
    UChar stubs[MAX_CODE];
} PAGE_ALIGNED executable;
static ULong constants[MAX_CODE / 32];
static ULong PAGE_ALIGNED records[MAX_CODE / 4];

static SizeT chunk_limit, chunks_used, constants_used, records_used;
static UChar *first_stub, *next_stub;
static UInt buckets[CODE_BUCKETS]; /* of entries, whose addresses fit */
static const UChar *link_routine;

/* The last link that an entry has replaced, with its stub, for the next to use. */
static struct {
    Link *link;
    const UChar *stub;
} spare;

/* A place where code is being added: the end of a chunk's. */
typedef struct {
    UChar *end;
    Link *branch, *otherwise; /* of the last link_branch */
    ULong used_at;
} Lane;

static Lane lanes[LANES];
static Lane *lane; /* whose `end` is in `here` */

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
    use_huge_pages_after(executable.code, sizeof executable.code, 2 * LANES * CHUNK_SIZE);
    use_huge_pages_after(records, sizeof records, 2 << 20);
    chunk_limit = MIN(size / CHUNK_SIZE + 1, MAX_CHUNKS);
    here = executable.stubs;
}

static void *allocate(SizeT size)
{
    void *const start = &records[records_used];
    records_used += VG_ROUNDUP(size, sizeof *records) / sizeof *records;
    return start;
}

void cache_flush(void)
{
    if (!first_stub) {
        link_routine = here;
        cpu_emit_service(REASON_LINK);
        first_stub = here;
    }
    if (records_used > 0)
        VG_(memset)(buckets, 0, sizeof buckets);
    VG_(memset)(lanes, 0, sizeof lanes);
    lane = lanes;
    here = NULL;
    spare.link = NULL;
    next_stub = first_stub;
    chunks_used = constants_used = records_used = regions.count = 0;
}

void cache_release(void)
{
    SYSCALL(madvise, (Addr)&executable, sizeof executable, MADV_DONTNEED);
    SYSCALL(madvise, (Addr)records, sizeof records, MADV_DONTNEED);
}

Bool cache_is_full(void)
{
    return chunks_used == chunk_limit || next_stub + MARGIN > executable.stubs + MAX_CODE ||
           constants_used + MARGIN > COUNT_OF(constants) ||
           records_used + MARGIN > COUNT_OF(records);
}

SizeT cache_chunk_of(Addr code)
{
    return MIN((code - (Addr)executable.code) / CHUNK_SIZE, MAX_CHUNKS);
}

Operand cache_constant(ULong value)
{
    ULong *const copy = &constants[constants_used++];
    *copy = value;
    return VARIABLE(*copy);
}

/* ---- Entries ---- */

/* What points to the entry, or else to the end of its bucket. */
static UInt *find(LinkKind kind, Addr address)
{
    UInt *link = &buckets[code_bucket(address)];
    for (Entry *entry; (entry = (Entry *)(Addr)*link); link = &entry->older)
        if (entry->address == address && entry->kind == kind)
            break;
    return link;
}

Entry *cache_find(LinkKind kind, Addr address)
{
    Entry *const entry = (Entry *)(Addr)*find(kind, address);
    return entry && entry->code ? entry : NULL;
}

Entry *cache_add(LinkKind kind, Addr address)
{
    UInt *const link = find(kind, address);
    const Entry *const old = (const Entry *)(Addr)*link;
    Entry *const entry = allocate(sizeof *entry);
    *entry = (Entry){.address = address,
                     .code = here,
                     .older = old ? old->older : 0,
                     .kind = kind,
                     .is_entered = old && old->is_entered};
    *link = (UInt)(Addr)entry;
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
    Entry *const entry = kind < ENTRY_KINDS ? cache_find(kind, target) : NULL;
    const Bool is_spare = !entry && spare.link;
    Link *const link = is_spare ? spare.link : allocate(sizeof *link);
    *link = (Link){.target = target, .kind = kind};
    link->jump = jump;
    if (entry) {
        link_connect(link, entry);
    } else if (is_spare) {
        retarget(jump, spare.stub);
        spare.link = NULL;
    } else {
        point_at_stub(link);
    }
    return link;
}

void link_branch(ConditionCode condition, Addr taken, Addr otherwise)
{
    lane->branch = link_to(jcc(condition, NULL), ENTRY_BLOCK, taken);
    lane->otherwise = link_to(jmp(NULL), ENTRY_BLOCK, otherwise);
}

/* ---- Placing code ---- */

static Bool has_room(const Lane *candidate)
{
    const SizeT used = (SizeT)(candidate->end - executable.code) % CHUNK_SIZE;
    return candidate->end && used + MARGIN < CHUNK_SIZE;
}

static Bool ends_with_jump(const Lane *candidate, const Link *link)
{
    return link->jump + 4 == candidate->end && link->jump[-1] == JMP;
}

static Bool ends_with_branch(const Lane *candidate, const Link *link)
{
    return link == candidate->branch && link->jump + 4 + JUMP_SIZE == candidate->end;
}

/* Gives the conditional jump the other link, which leaves the last jump free. */
static void invert_branch(const Link *link)
{
    Link *const other = lane->otherwise;
    const UChar *const target = target_of(other->jump);
    other->jump = link->jump;
    other->jump[-1] ^= 1;
    retarget(other->jump, target);
}

Bool cache_place(Link *link)
{
    static ULong placings;
    lane->end = here;
    Bool replaces_link = False;
    for (Lane *other = lanes; other < lanes + LANES && !replaces_link; other++) {
        replaces_link = link && (ends_with_jump(other, link) || ends_with_branch(other, link)) &&
                        has_room(other);
        if (replaces_link || other->used_at < lane->used_at)
            lane = other;
    }
    if (replaces_link) {
        spare.link = link;
        spare.stub = target_of(link->jump);
    }
    if (replaces_link && link == lane->branch)
        invert_branch(link);
    if (replaces_link)
        lane->end -= JUMP_SIZE;
    else if (!has_room(lane))
        lane->end = executable.code + CHUNK_SIZE * chunks_used++;
    /* What is reached only by a jump starts a cache line, so that one fetch gets more of it. */
    here = replaces_link ? lane->end : (UChar *)VG_ROUNDUP(lane->end, CACHE_LINE);
    *lane = (Lane){.used_at = ++placings};
    return replaces_link;
}

/* ---- Dropping ---- */

static Span span_of(const Entry *block)
{
    return (Span){block->address, block->address + block->size};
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
    block->size = (UShort)size;
    const Addr start = VG_ROUNDDN(block->address, REGION_SIZE);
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
    for (Link *link = block->links; link && !cache_is_full(); link = link->next)
        point_at_stub(link);
    if (!cache_is_full()) {
        code[0] = JMP; /* for the code that falls into it */
        link_to(code + 1, ENTRY_BLOCK, block->address);
    }
}

void cache_drop_range(Span span, Bool spares_checked)
{
    for (Region *region = regions.items; region < regions.items + regions.count; region++) {
        const Bool is_checked = region->key.start == region->key.end;
        if (!spans_overlap(region->span, span) || (is_checked && spares_checked))
            continue;
        for (Entry **link = &region->blocks; *link;) {
            Entry *const block = *link;
            if (block->code && (!is_checked || spans_overlap(span_of(block), span)))
                cache_drop(block);
            if (block->code)
                link = &block->next;
            else
                *link = block->next;
        }
    }
}
