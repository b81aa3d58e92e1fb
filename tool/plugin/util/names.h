/* Interned names of objects, files and functions. */
#ifndef IRGRIND_PLUGIN_UTIL_NAMES_H
#define IRGRIND_PLUGIN_UTIL_NAMES_H

#include "util/common.h"

/* The id of a name, object or function in one part of the profile. Zeroed, it has none. */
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

/* `c`, or '?' for a control character: a newline in a name would add lines to the profile. */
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
