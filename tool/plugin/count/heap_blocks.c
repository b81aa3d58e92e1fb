/* A hash table of blocks would miss the cache at each call. So the sizes lie in pages that mirror
 * the heap, with 2 bytes for every 16, and are as near to each other as the blocks are. A large
 * size goes into the entries after the block's own, which no other block can need. */
#include "count/heap_blocks.h"

#include "util/pairmap.h"

enum {
    GRANULE_BITS = 4,
    PAGE_ENTRIES = 1 << 12,
    IS_COUNTED = 0x8000,
    IS_LARGE = 0x7fff,
    LARGE_ENTRIES = 4, /* each with 15 bits of the size */
};

typedef struct {
    ULong epoch; /* in which its IS_COUNTED bits were set */
    UShort entries[PAGE_ENTRIES + LARGE_ENTRIES];
} Page;

static PairMap pages;
static ULong epoch;
static SizeT live, peak;

/* Some allocators align small blocks to 8 bytes only. The odd ones get pages of their own. */
static inline UWord key_of(Addr block)
{
    return (block >> GRANULE_BITS) / PAGE_ENTRIES << GRANULE_BITS | block % (1 << GRANULE_BITS);
}

static inline Page *find_page(Addr block)
{
    static UWord last_key = ~0UL;
    static Page *last;
    if (UNLIKELY(key_of(block) != last_key)) {
        Page *const page = pairmap_find(&pages, NULL, key_of(block));
        if (!page)
            return NULL;
        last_key = key_of(block);
        last = page;
    }
    return last;
}

static inline UShort *entry_of(Page *page, Addr block)
{
    if (UNLIKELY(page->epoch != epoch)) {
        page->epoch = epoch;
        for (SizeT i = 0; i < PAGE_ENTRIES; i++)
            page->entries[i] &= ~IS_COUNTED;
    }
    return &page->entries[(block >> GRANULE_BITS) % PAGE_ENTRIES];
}

static inline SizeT take(UShort *entry)
{
    SizeT size = *entry & ~IS_COUNTED;
    if (UNLIKELY(size == IS_LARGE)) {
        size = 0;
        for (UInt i = LARGE_ENTRIES; i > 0; i--) {
            size = size << 15 | entry[i];
            entry[i] = 0;
        }
    }
    live -= *entry & IS_COUNTED ? MIN(size, live) : 0;
    *entry = 0;
    return size;
}

Bool heap_blocks_have_room(Addr block)
{
    return find_page(block) != NULL;
}

SizeT heap_blocks_add(Addr block, SizeT size, Bool is_counted)
{
    Page *page = find_page(block);
    if (UNLIKELY(!page)) {
        page = NEW(Page);
        page->epoch = epoch;
        pairmap_add(&pages, NULL, key_of(block), page);
    }
    UShort *const entry = entry_of(page, block);
    take(entry); /* a block that was freed in some way that is not known */
    *entry = (UShort)(MIN(size, IS_LARGE) | (is_counted ? IS_COUNTED : 0));
    for (UInt i = 0; size >= IS_LARGE && i < LARGE_ENTRIES; i++)
        entry[i + 1] = size >> 15 * i & IS_LARGE;

    live += is_counted ? size : 0;
    const SizeT rise = live > peak ? live - peak : 0;
    peak += rise;
    return rise;
}

SizeT heap_blocks_remove(Addr block)
{
    Page *const page = find_page(block);
    return page ? take(entry_of(page, block)) : 0;
}

void heap_blocks_restart_peak(void)
{
    epoch++;
    live = peak = 0;
}
