#include "util/notes.h"

static Note *first;

/* Returns whether the note is new. */
static Bool add(const HChar *keyword, const HChar *text)
{
    const Name *const name = name_intern(text);
    Note **link = &first;
    for (; *link; link = &(*link)->next)
        if ((*link)->text == name)
            return False;
    *link = NEW(Note);
    **link = (Note){keyword, name, NULL};
    return True;
}

void note_warning(const HChar *format, ...)
{
    HChar text[512];
    va_list arguments;
    va_start(arguments, format);
    VG_(vsnprintf)(text, sizeof text, format, arguments);
    va_end(arguments);
    if (add("warning", text))
        print_message("warning: %s", text);
}

void note_unpinned(const HChar *reason)
{
    add("inexact", reason);
}

const Note *notes_first(void)
{
    return first;
}
