/* The code cache: its memory, the ways into it, and the links that join them.
 *
 * A *block* is the translation of a stretch of code that ends at its first transfer. An *entry* is
 * a block, or a few instructions that finish one kind of transfer and go on to a block. A *link* is
 * a jump to an entry. Until that exists, the jump goes to a stub that calls the dispatcher.
 *
 * Only code that is about to run is translated, so functions are discovered in the same order as
 * under VEX. A new entry takes the place of the link that led to it, if no code follows that yet.
 * Several such ends are kept open, so the path that ran first lies straight, even across calls. */
#ifndef IRGRIND_PLUGIN_ENGINE_DIRECT_CACHE_H
#define IRGRIND_PLUGIN_ENGINE_DIRECT_CACHE_H

#include "engine/direct/assembler.h"

/* Code is written to many chunks by turns, and in order within each. */
enum { CHUNK_SIZE = 64 << 10, MAX_CHUNKS = 1536 };

enum { CACHE_LINE = 64 }; /* the processor's */

typedef enum {
    ENTRY_BLOCK,
    ENTRY_CALL,          /* stores the program's return address over the cache's */
    ENTRY_INDIRECT_JUMP, /* checks that it is the target, since it was found by a hash */
    ENTRY_INDIRECT_CALL, /* does both */
    ENTRY_RETURN,        /* follows the call, and mends the slot that the return has popped */
    ENTRY_KINDS,
    /* Links of these kinds always go to the dispatcher. */
    EXIT_TO_VEX = ENTRY_KINDS,
    EXIT_STALE, /* the block's code has changed */
    EXIT_POLL,  /* a loop's counter has overflowed */
} LinkKind;

typedef struct Link {
    Addr target;
    Jump jump;
    struct Link *next; /* that goes to the same block */
    LinkKind kind;
    UInt counter; /* for EXIT_POLL: the run's counter that has overflowed, or OWN_COUNTER */
} Link;

#define OWN_COUNTER (~0U)

/* A jump replaces the start of a block that is dropped, so no link may lie in so many bytes. */
enum { JUMP_SIZE = 5 };

typedef struct Entry {
    Addr address;
    UChar *code;     /* NULL once it is dropped */
    UInt older;      /* the next in its bucket */
    UChar kind;      /* a LinkKind */
    Bool is_entered; /* for a block: by a call or a computed target, so it polls */
    UShort size;     /* for a block: of the program's code */
    union {
        struct {
            Link *links;        /* that go to this block */
            struct Entry *next; /* in its region */
        };
        struct {
            const UChar *call; /* for ENTRY_RETURN: the call before it, or NULL */
            Addr callee;       /* 0 if it is computed */
        };
    };
} Entry;

/* Makes the cache, of at most `size` bytes of code, and leaves `here` at the place for routines. */
void cache_start(SizeT size);

/* Throws away all but the routines, which are what was written before the first call. */
void cache_flush(void);

/* Gives its memory back to the kernel. It cannot be used again. */
void cache_release(void);

/* Whether the cache must be flushed before anything more is translated. */
Bool cache_is_full(void);

/* Moves `here` to the area for code that rarely runs, or back. Nothing there may fault. */
void cache_switch_area(void);

/* The number of the chunk that holds `code`, or MAX_CHUNKS if that is in no entry. */
SizeT cache_chunk_of(Addr code);

/* Moves `here` to the place for a new entry, to which `link` leads unless it is NULL. Returns
 * whether that is the place of the link itself, which is then gone. */
Bool cache_place(Link *link);

/* The entry of that kind for `address`, or NULL. */
Entry *cache_find(LinkKind kind, Addr address);

/* Adds an entry whose code starts at `here`, in place of any other of that kind and address. A
 * block keeps that one's `is_entered`. */
Entry *cache_add(LinkKind kind, Addr address);

/* Notes a new block of `size` bytes. A change to any byte of `depends_on` drops it, or if that is
 * empty, a change to its own. */
void cache_watch(Entry *block, UInt size, Span depends_on);

/* Drops the blocks that depend on any of these addresses, but with `spares_checked` not those that
 * check their own code. */
void cache_drop_range(Span span, Bool spares_checked);

/* Drops one block. Whatever led to it leads to the dispatcher again. */
void cache_drop(Entry *block);

/* Links a jump that has just been written. */
Link *link_to(Jump jump, LinkKind kind, Addr target);

/* Writes a stub for one of the exits. */
void link_exit(LinkKind kind, Addr target);

/* Writes a conditional jump to one block, and a jump to another. */
void link_branch(ConditionCode condition, Addr taken, Addr otherwise);

/* Makes the link go straight to the entry. */
void link_connect(Link *link, Entry *entry);

/* A copy of a constant where generated code can read it, until the next flush. */
Operand cache_constant(ULong value);

#endif
