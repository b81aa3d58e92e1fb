/* The string routines and allocators whose arguments the plugin understands. They are found by
 * their symbols, which a stripped library still exports. */
#ifndef IRGRIND_PLUGIN_SYMBOLS_KNOWN_FUNCTIONS_H
#define IRGRIND_PLUGIN_SYMBOLS_KNOWN_FUNCTIONS_H

#include "symbols/elf_file.h"

/* How much a call has done, by its arguments a, b and c and its result. */
typedef enum {
    WORK_SIZE,            /* c characters */
    WORK_RESULT,          /* as many as it returns */
    WORK_STRING,          /* the string at a */
    WORK_SEARCH,          /* from a to the result, or else c characters */
    WORK_SEARCH_BACK,     /* from a + c down to the result, or else c characters */
    WORK_SEARCH_STRING,   /* from a to the result, or else the string at a */
    WORK_SEARCH_PART,     /* the same, and the string at b, which it looks for */
    WORK_SPAN,            /* as many as it returns, and the set at b */
    WORK_SEARCH_SET,      /* as WORK_SEARCH_STRING, and the set at b */
    WORK_COMPARE,         /* as many of c characters as a and b have in common */
    WORK_COMPARE_STRING,  /* as many as those strings have in common */
    WORK_COMPARE_PREFIX,  /* the same, up to c */
    WORK_ALLOCATE,        /* returns a bytes */
    WORK_ALLOCATE_SECOND, /* returns b bytes */
    WORK_ALLOCATE_ARRAY,  /* returns a * b bytes */
    WORK_ALLOCATE_INTO,   /* stores c bytes at a, and returns 0 */
    WORK_RESIZE,          /* returns a, with b bytes */
    WORK_RESIZE_ARRAY,    /* the same with b * c */
    WORK_FREE,            /* frees a */
} Work;

/* Prices are in these parts of an instruction. */
enum { PRICE_UNIT = 256 };

/* The routines take so many bytes one vector at a time, before they enter their unrolled loop. */
enum { EARLY_BYTES = 160 };

typedef struct {
    UInt call, early_byte, byte;
} Price;

/* Those of the C library's memcpy and memset. */
extern const Price copy_price, fill_price;

typedef struct {
    const HChar *name;
    Work work;
    Price price; /* zero if it is never priced */
    UChar width; /* of a character, in bytes */
    Bool ignores_case;
} KnownFunction;

/* What a function is, if it is known. */
typedef struct {
    const KnownFunction *function; /* or NULL */
    Bool is_priced;
} KnownRole;

typedef struct {
    Addr offset;
    KnownRole role;
} KnownEntry;

typedef ARRAY(KnownEntry) KnownEntries;

/* The entries of the functions in that file that the options need. It must be mapped, with that
 * bias. Only the system's C library has prices, whether it is shared or linked in. */
KnownEntries known_entries_read(const HChar *path, Addr bias);

/* The role of the function that starts at `offset`. */
KnownRole known_role_at(const KnownEntries *entries, Addr offset);

/* Whether it allocates or frees. */
static inline Bool known_is_allocator(const KnownFunction *function)
{
    return function && function->work >= WORK_ALLOCATE;
}

/* Whether the file is the system's shared glibc, going by its path. */
Bool is_system_libc(const HChar *path);

#endif
