/* What one object's DWARF says about its link-time addresses. A compilation unit is parsed when an
 * address in it is first asked for. Strings live as long as the object. */
#ifndef IRGRIND_PROFILE_DWARF_DEBUG_OBJECT_H
#define IRGRIND_PROFILE_DWARF_DEBUG_OBJECT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct DebugObject DebugObject;

typedef struct {
    const char *file; /* NULL if unknown */
    uint32_t line;    /* 0 if unknown */
} SourceLine;

/* One place where a function was inlined. A place has one number, from 1, in its object. */
typedef uint32_t InlineId;

typedef struct {
    const char *name; /* may be mangled */
    const char *file; /* that declares it; NULL if unknown */
} InlinedFunction;

/* As debug_file_open. NULL if there is no debug information. */
DebugObject *debug_object_open(const char *path, const char *build_id);

/* Whether its file has changed since. If so, it is fit only to be closed. */
bool debug_object_changed(const DebugObject *object);

/* Releases the object, which may be NULL. */
void debug_object_close(DebugObject *object);

/* The line of the instruction at `address`. */
SourceLine debug_line_at(DebugObject *object, uint64_t address);

/* The innermost inlined call that holds `address`, or 0. */
InlineId debug_inline_at(DebugObject *object, uint64_t address);

/* The highest InlineId. This parses all the units. */
InlineId debug_inline_count(DebugObject *object);

/* The inlined call that holds this one, which has a lower number; or 0. */
InlineId debug_inline_parent(const DebugObject *object, InlineId call);

/* What was inlined there. */
InlinedFunction debug_inline_function(DebugObject *object, InlineId call);

/* The name of the function that holds it and was not inlined; may be mangled. */
const char *debug_inline_holder(DebugObject *object, InlineId call);

/* The line that made that call. */
SourceLine debug_inline_site(DebugObject *object, InlineId call);

#endif
