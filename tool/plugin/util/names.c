#include "util/names.h"

#include "util/pairmap.h"

static PairMap by_hash;
static ARRAY(Name *) by_serial;

static Bool has_text(const Name *name, const HChar *text)
{
    const HChar *known = name->text;
    while (*text && *known == name_printable(*text))
        known++, text++;
    return !*known && !*text;
}

Name *name_intern(const HChar *text)
{
    static const ULong fnv_prime = 0x100000001b3;
    UWord hash = 0;
    SizeT length = 0;
    for (; text[length]; length++)
        hash = (hash ^ (UChar)name_printable(text[length])) * fnv_prime;

    Name *name;
    for (; (name = pairmap_find(&by_hash, NULL, hash)); hash++)
        if (has_text(name, text))
            return name;

    name = allocate_permanent(sizeof *name + length + 1);
    for (SizeT i = 0; i < length; i++)
        name->text[i] = name_printable(text[i]);
    name->serial = (UInt)by_serial.count;
    ARRAY_PUSH(&by_serial, name);
    pairmap_add(&by_hash, NULL, hash, name);
    return name;
}

Name *name_at(UInt serial)
{
    return by_serial.items[serial];
}

Name *name_unknown(void)
{
    static Name *unknown;
    if (!unknown)
        unknown = name_intern("???");
    return unknown;
}
