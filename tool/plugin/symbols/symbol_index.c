#include "symbols/symbol_index.h"

static Int compare_starts(const void *a, const void *b)
{
    return COMPARE(((const ElfFunction *)a)->span.start, ((const ElfFunction *)b)->span.start);
}

SymbolIndex symbol_index_read(const HChar *path, Span code)
{
    const ElfSymbols table = elf_read_symbols(path, SYMBOLS_ALL);
    SymbolIndex index = {0};
    for (SizeT i = 0; i < table.count; i++) {
        const ElfFunction symbol = elf_symbol(&table, i);
        if (span_holds(code, symbol.span.start) && symbol.span.start < symbol.span.end)
            ARRAY_PUSH(&index, symbol);
    }
    VG_(free)(table.symbols);
    ARRAY_SORT(&index, compare_starts);
    return index;
}

/* Of two names for one function: the shorter without its version, then one that has a version. */
static Bool is_preferred(const HChar *name, const HChar *other)
{
    const SizeT length = VG_(strcspn)(name, "@"), other_length = VG_(strcspn)(other, "@");
    if (length != other_length)
        return length < other_length;
    return name[length] != other[length] ? name[length] == '@' : VG_(strcmp)(name, other) < 0;
}

Bool symbol_index_find(const SymbolIndex *index, Addr offset, ElfFunction *found)
{
    const ElfFunction *const symbols = index->items;
    SizeT after;
    BINARY_SEARCH(after, index->count, symbols[after].span.start <= offset);
    const ElfFunction *best = NULL;
    for (SizeT i = after; i-- > 0 && symbols[i].span.start == symbols[after - 1].span.start;)
        if (offset < symbols[i].span.end && (!best || is_preferred(symbols[i].name, best->name)))
            best = &symbols[i];
    if (!best)
        return False;
    *found = *best;
    if (after < index->count)
        found->span.end = MIN(found->span.end, symbols[after].span.start);
    return True;
}
