/* The prices are fitted to glibc 2.36's routines for AVX2; `scripts/determinism prices` compares
 * them with what runs. To change one is to change the counting rules. */
#include "symbols/known_functions.h"

#include "options/options.h"
#include "util/client.h"
#include "util/notes.h"

#include <pub_tool_libcfile.h>

/* clang-format off */
#define PRICE(instructions, early_byte, byte) {(instructions) * PRICE_UNIT, (early_byte), (byte)}
#define UNPRICED(symbol, its_work) {.name = (symbol), .work = (its_work)}
/* clang-format on */

/* These have one rate for all bytes, which an instruction that repeats can then share. */
#define COPY PRICE(10, 28, 28)
#define FILL PRICE(11, 16, 16)

const Price copy_price = COPY, fill_price = FILL;

/* Aliases need no row, except those that some architecture gives code of their own. */
static const KnownFunction string_routines[] = {
    {"memcpy", WORK_SIZE, COPY, 1, False},
    {"memmove", WORK_SIZE, COPY, 1, False},
    {"mempcpy", WORK_SIZE, PRICE(13, 28, 28), 1, False},
    {"memset", WORK_SIZE, FILL, 1, False},
    {"wmemset", WORK_SIZE, PRICE(13, 16, 16), 4, False},
    {"memcmp", WORK_COMPARE, PRICE(15, 32, 35), 1, False},
    {"__memcmpeq", WORK_COMPARE, PRICE(13, 30, 38), 1, False},
    {"wmemcmp", WORK_COMPARE, PRICE(14, 38, 35), 4, False},
    {"memchr", WORK_SEARCH, PRICE(16, 74, 27), 1, False},
    {"wmemchr", WORK_SEARCH, PRICE(16, 79, 27), 4, False},
    {"memrchr", WORK_SEARCH_BACK, PRICE(16, 64, 29), 1, False},
    {"rawmemchr", WORK_SEARCH_STRING, PRICE(13, 52, 24), 1, False},
    {"strlen", WORK_RESULT, PRICE(12, 58, 22), 1, False},
    {"strnlen", WORK_RESULT, PRICE(16, 77, 26), 1, False},
    {"wcslen", WORK_RESULT, PRICE(12, 67, 21), 4, False},
    {"wcsnlen", WORK_RESULT, PRICE(17, 82, 26), 4, False},
    {"strchr", WORK_SEARCH_STRING, PRICE(17, 86, 43), 1, False},
    {"strchrnul", WORK_SEARCH_STRING, PRICE(15, 86, 42), 1, False},
    {"wcschr", WORK_SEARCH_STRING, PRICE(17, 90, 42), 4, False},
    {"strrchr", WORK_STRING, PRICE(16, 97, 47), 1, False},
    {"wcsrchr", WORK_STRING, PRICE(16, 101, 48), 4, False},
    {"strcmp", WORK_COMPARE_STRING, PRICE(18, 86, 57), 1, False},
    {"strncmp", WORK_COMPARE_PREFIX, PRICE(20, 110, 55), 1, False},
    {"wcscmp", WORK_COMPARE_STRING, PRICE(18, 92, 53), 4, False},
    {"wcsncmp", WORK_COMPARE_PREFIX, PRICE(25, 114, 56), 4, False},
    {"strcasecmp", WORK_COMPARE_STRING, PRICE(33, 183, 142), 1, True},
    {"strcasecmp_l", WORK_COMPARE_STRING, PRICE(30, 183, 142), 1, True},
    {"strncasecmp", WORK_COMPARE_PREFIX, PRICE(36, 204, 145), 1, True},
    {"strncasecmp_l", WORK_COMPARE_PREFIX, PRICE(33, 204, 145), 1, True},
    {"strcpy", WORK_STRING, PRICE(24, 73, 42), 1, False},
    {"stpcpy", WORK_SEARCH_STRING, PRICE(24, 73, 42), 1, False},
    {"wcscpy", WORK_STRING, PRICE(12, 262, 80), 4, False},
    {"strncpy", WORK_SIZE, PRICE(35, 89, 51), 1, False},
    {"stpncpy", WORK_SIZE, PRICE(35, 89, 51), 1, False},
    {"strcat", WORK_STRING, PRICE(40, 78, 41), 1, False},
    {"strncat", WORK_STRING, PRICE(51, 104, 48), 1, False},
    {"strspn", WORK_SPAN, PRICE(39, 60, 47), 1, False},
    {"strcspn", WORK_SPAN, PRICE(38, 176, 176), 1, False},
    {"strpbrk", WORK_SEARCH_SET, PRICE(36, 163, 160), 1, False},
    {"strstr", WORK_SEARCH_PART, PRICE(36, 217, 148), 1, False},
};

/* calloc pays for the bytes that it returns, and realloc for those that it adds: however a block
 * grows, a byte is moved a few times at most. */
static const KnownFunction allocators[] = {
    {.name = "malloc", WORK_ALLOCATE, PRICE(105, 0, 0)},
    {.name = "valloc", WORK_ALLOCATE, PRICE(600, 0, 0)},
    {.name = "pvalloc", WORK_ALLOCATE, PRICE(600, 0, 0)},
    {.name = "memalign", WORK_ALLOCATE_SECOND, PRICE(490, 0, 0)},
    {.name = "aligned_alloc", WORK_ALLOCATE_SECOND, PRICE(490, 0, 0)},
    {.name = "posix_memalign", WORK_ALLOCATE_INTO, PRICE(530, 0, 0)},
    {.name = "calloc", WORK_ALLOCATE_ARRAY, PRICE(190, 16, 16)},
    {.name = "realloc", WORK_RESIZE, PRICE(170, 14, 14)},
    {.name = "free", WORK_FREE, PRICE(95, 0, 0)},
    UNPRICED("reallocarray", WORK_RESIZE_ARRAY),
    /* jemalloc's and mimalloc's own */
    UNPRICED("mallocx", WORK_ALLOCATE),
    UNPRICED("rallocx", WORK_RESIZE),
    UNPRICED("dallocx", WORK_FREE),
    UNPRICED("sdallocx", WORK_FREE),
    UNPRICED("zalloc", WORK_ALLOCATE),
    UNPRICED("malloc_small", WORK_ALLOCATE),
    UNPRICED("malloc_aligned", WORK_ALLOCATE),
    UNPRICED("zalloc_aligned", WORK_ALLOCATE),
    UNPRICED("realloc_aligned", WORK_RESIZE),
    UNPRICED("free_size", WORK_FREE),
    UNPRICED("free_aligned", WORK_FREE),
};

/* How many of those have standard names, which need no prefix. */
enum { STANDARD_ALLOCATORS = 10 };

static const KnownFunction operator_new = UNPRICED("operator new", WORK_ALLOCATE);
static const KnownFunction operator_delete = UNPRICED("operator delete", WORK_FREE);

static const KnownFunction *find(const KnownFunction *table, SizeT count, const HChar *name)
{
    for (SizeT i = 0; i < count; i++)
        if (table[i].name[0] == name[0] && VG_(strcmp)(table[i].name, name) == 0)
            return &table[i];
    return NULL;
}

/* The forms for the heap take nothing more than a size and tags of the standard library's. */
static const KnownFunction *find_operator(const HChar *name)
{
    const Bool is_new = starts_with(name, "_Znwm") || starts_with(name, "_Znam");
    if (!is_new && !starts_with(name, "_ZdlPv") && !starts_with(name, "_ZdaPv"))
        return NULL;
    const HChar *const rest = name + (is_new ? 5 : 6 + (name[6] == 'm'));
    if (*rest && !starts_with(rest, "St11align_val_t") && !starts_with(rest, "RKSt9nothrow_t"))
        return NULL;
    return VG_(strchr)(rest, '.') ? NULL : is_new ? &operator_new : &operator_delete;
}

static const KnownFunction *find_allocator(const HChar *name)
{
    static const HChar *const prefixes[] = {"je_", "_rjem_", "mi_", "tc_"};
    if (name[0] == '_' && name[1] == 'Z')
        return name[2] == 'n' || name[2] == 'd' ? find_operator(name) : NULL;
    for (SizeT i = 0; i < COUNT_OF(prefixes); i++)
        if (name[0] == prefixes[i][0] && starts_with(name, prefixes[i]))
            return find(allocators, COUNT_OF(allocators), name + VG_(strlen)(prefixes[i]));
    return find(allocators, ends_with(name, "allocx") ? COUNT_OF(allocators) : STANDARD_ALLOCATORS,
                name);
}

Bool is_system_libc(const HChar *path)
{
    static const HChar *const roots[] = {"/lib/",       "/lib64/",     "/usr/lib/",
                                         "/usr/lib64/", "/nix/store/", "/gnu/store/"};
    const HChar *const name = VG_(basename)(path);
    for (SizeT i = 0; i < COUNT_OF(roots); i++)
        if (starts_with(path, roots[i]))
            return VG_STREQ(name, "libc.so.6") || starts_with(name, "libc-2.");
    return False;
}

/* Which parts of glibc a file holds. A static program may bring an allocator of its own. */
typedef struct {
    Bool strings, allocator;
} GlibcParts;

static GlibcParts find_glibc(const HChar *path, const ElfSymbols *table)
{
    if (is_system_libc(path))
        return (GlibcParts){True, True};
    GlibcParts parts = {False, False};
    ElfFunction symbol;
    for (SizeT i = 0; i < table->count; i++) {
        if (!elf_function_symbol(table, i, &symbol) || symbol.name[0] != '_')
            continue;
        parts.strings |= VG_STREQ(symbol.name, "_dl_non_dynamic_init");
        parts.allocator |= VG_STREQ(symbol.name, "_int_malloc");
    }
    parts.allocator &= parts.strings;
    return parts;
}

static KnownRole role_of(const ElfFunction *symbol, GlibcParts glibc, Bool is_shared_libc)
{
    const KnownFunction *const allocator = find_allocator(symbol->name);
    if (allocator) {
        const Bool is_priced =
            glibc.allocator && VG_STREQ(symbol->name, allocator->name) && allocator->price.call > 0;
        /* glibc's reallocarray only calls realloc, whose price needs it to be the outermost. */
        const Bool is_counted =
            options.allocations && !(glibc.allocator && allocator->work == WORK_RESIZE_ARRAY);
        return (KnownRole){is_priced || is_counted ? allocator : NULL, is_priced};
    }
    /* In a static program, only an indirect function is sure to be the library's. */
    if (!glibc.strings || !(symbol->is_indirect || is_shared_libc))
        return (KnownRole){0};
    return (KnownRole){find(string_routines, COUNT_OF(string_routines), symbol->name), True};
}

/* An indirect function's symbol is a resolver, which picks a version for the processor. It may have
 * run before instrumentation began, so all the versions that its code names are entered. */
static void add_entries(KnownEntries *entries, const ElfFunction *symbol, KnownRole role, Addr bias)
{
    const Span code = {symbol->span.start + bias, symbol->span.end + bias};
    if (!symbol->is_indirect) {
        ARRAY_PUSH(entries, (KnownEntry){symbol->span.start, role});
    } else if (client_can_read(code.start, code.end - code.start)) {
        for (Addr at = code.start; at < code.end; at++) {
            const Addr version = arch_address_loaded(code, at);
            if (version)
                ARRAY_PUSH(entries, (KnownEntry){version - bias, role});
        }
    }
}

KnownEntries known_entries_read(const HChar *path, Addr bias)
{
    KnownEntries entries = {0};
    if (!options.steady && !options.allocations)
        return entries;
    const Bool is_shared_libc = is_system_libc(path);
    ElfSymbols table = elf_read_symbols(path, is_shared_libc ? SYMBOLS_EXPORTED : SYMBOLS_ALL);
    if (table.count == 0) {
        elf_free_symbols(&table);
        table = elf_read_symbols(path, SYMBOLS_EXPORTED);
    }
    const GlibcParts glibc = options.steady ? find_glibc(path, &table) : (GlibcParts){False, False};
    ElfFunction symbol;
    for (SizeT i = 0; i < table.count; i++) {
        if (!elf_function_symbol(&table, i, &symbol))
            continue;
        const KnownRole role = role_of(&symbol, glibc, is_shared_libc);
        if (role.function)
            add_entries(&entries, &symbol, role, bias);
    }
    elf_free_symbols(&table);
    if (glibc.strings)
        note_priced(is_shared_libc ? "shared" : glibc.allocator ? "static" : "static-strings");
    return entries;
}

KnownRole known_role_at(const KnownEntries *entries, Addr offset)
{
    for (SizeT i = 0; i < entries->count; i++)
        if (entries->items[i].offset == offset)
            return entries->items[i].role;
    return (KnownRole){0};
}
