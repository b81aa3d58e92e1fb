/* Which function holds an address. */
#ifndef IRGRIND_PLUGIN_SYMBOLS_FUNCTIONS_H
#define IRGRIND_PLUGIN_SYMBOLS_FUNCTIONS_H

#include "options/patterns.h"
#include "symbols/go_symbols.h"
#include "symbols/objects.h"

typedef struct Function Function;

/* A function under one name of the profile: its own, or one that --separate-callers and
 * --separate-recs made of it. */
typedef struct {
    Function *function;
    Name *name;
    UInt id; /* dense, from 0 */
    /* Under which its open frames are counted. Symbols that a reader takes for one function, as a
     * C++ class's destructors are, share the first one's id, so that their calls count once. */
    UInt depth_id;
} Context;

struct Function {
    Context plain;
    Object *object;
    Span span;     /* empty where only the entry is known: then it reaches to the next function */
    UInt triggers; /* the Triggers whose patterns match its name */
    Bool is_plt;   /* a PLT section whose cost goes to its callers */
    Bool recurses; /* has been seen to call itself directly, and is not Go */
    Bool has_source;
    UChar go_role;     /* a GoRole */
    SourceLine source; /* of the entry; see function_source */
    KnownRole role;
    PartId part_id;
};

/* The function at a run-time address, or NULL if no code can run there. Its bounds come from a
 * perf map or the symbol table, else from the unwind table, else from the calls seen so far. Never
 * freed. */
Function *function_at(Addr address);

/* As function_at, knowing that a call leads to `address`. */
Function *function_called_at(Addr address);

/* What both of those would return, if a cache has it; else NULL. It calls nothing. */
Function *function_if_cached(Addr address);

/* Whether the run-time `address` is known to lie in the function without asking function_at. */
static inline Bool function_spans(const Function *function, Addr address)
{
    return span_holds(function->span, address - function->object->bias);
}

/* A hash of 29 bits. */
static inline UInt function_hash(const Function *function)
{
    return (UInt)((UWord)function * 0x9e3779b97f4a7c15ULL >> 35);
}

/* Whether its cost goes to its callers. */
static inline Bool function_is_skipped(const Function *function)
{
    return function->is_plt || (function->triggers & TRIGGER_SKIP);
}

/* Whether `steady` has a price in place of the function's instructions. It may be NULL. */
static inline Bool function_is_priced(const Function *function)
{
    return function && function->role.is_priced;
}

/* Whether it allocates or frees. It may be NULL. */
static inline Bool function_is_allocator(const Function *function)
{
    return function && known_is_allocator(function->role.function);
}

/* Where the function's entry is in the source. */
SourceLine function_source(Function *function);

/* A function that holds no code and stands for something else in the profile. */
Function *function_synthetic(const HChar *name);

/* A new context of `function` with that name. */
Context *context_create(Function *function, Name *name);

/* The order of contexts in a profile, as -1, 0 or 1: by object and address, then by creation. When
 * a function is first seen depends on the engine. */
static inline Int context_compare(const Context *a, const Context *b)
{
    const Function *const f = a->function, *const g = b->function;
    if (f == g)
        return COMPARE(a->id, b->id);
    if (f->object->path != g->object->path)
        return COMPARE(f->object->path->serial, g->object->path->serial);
    return f->span.start != g->span.start ? COMPARE(f->span.start, g->span.start)
                                          : COMPARE(f->plain.id, g->plain.id);
}

/* One more than the highest id of a context. */
UInt context_count(void);

/* Looks up the sources of the object's functions while it is mapped, and drops cached addresses. */
void functions_before_unmap(Object *object);

/* Drops cached addresses. Call when code has got another name. */
void functions_drop_cache(void);

/* Whether generated code without a name has been entered at one of these run-time addresses. */
Bool functions_have_unnamed(Span span);

/* Calls `visit` on every function, in no stated order. */
void functions_visit(void (*visit)(const Function *, void *), void *closure);

#endif
