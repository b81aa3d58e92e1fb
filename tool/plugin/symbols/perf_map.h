/* The names that a runtime has given to its generated code, in lines of `START SIZE NAME`. */
#ifndef IRGRIND_PLUGIN_SYMBOLS_PERF_MAP_H
#define IRGRIND_PLUGIN_SYMBOLS_PERF_MAP_H

#include "symbols/objects.h"

typedef struct {
    Span span;      /* of run-time addresses, which in its object are the offsets too */
    Object *object; /* stands for the language */
    Name *name;     /* the same in each of a JIT's tiers */
    SourceLine source;
    struct Function *function; /* kept by functions.c; NULL until the code is reached */
} NamedCode;

/* Parses a line, which has no newline, and changes it. False if it is malformed. */
Bool perf_map_parse(HChar *line, NamedCode *code);

/* Adds code that overlaps no other. */
void perf_map_add(const NamedCode *code);

/* Drops all code that overlaps the span. Returns the span around what had been reached of it. */
Span perf_map_remove(Span span);

/* The code at `address`, or NULL. Good until it is removed. */
NamedCode *perf_map_find(Addr address);

#endif
