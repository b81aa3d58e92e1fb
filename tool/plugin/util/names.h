/* Interned names of objects, files and functions. */
#ifndef IRGRIND_PLUGIN_UTIL_NAMES_H
#define IRGRIND_PLUGIN_UTIL_NAMES_H

#include "util/common.h"

/* The id that a thing has in one numbering of the part being written. Zeroed, it has none. */
typedef struct {
    UInt part;
    UInt id;
} PartId;

/* The callgrind format numbers the first three apart. */
typedef enum { AS_OBJECT, AS_FILE, AS_FUNCTION, AS_EXTENSION_FILE, NAME_ROLES } NameRole;

typedef struct {
    PartId part_ids[NAME_ROLES];
    UInt serial; /* from 0, in order of first use */
    HChar text[];
} Name;

/* A newline in a path or a symbol would otherwise write lines of its own into the profile. */
static inline HChar name_printable(HChar c)
{
    return (HChar)((UChar)c < ' ' ? '?' : c);
}

/* The one Name for `text`, in which control characters have become '?'. It is never freed. */
Name *name_intern(const HChar *text);

/* The name with that serial. */
Name *name_at(UInt serial);

/* `???`, which stands for an unknown object or file. */
Name *name_unknown(void);

#endif
