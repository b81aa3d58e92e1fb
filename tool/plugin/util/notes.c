#include "util/notes.h"

static Note *first;

/* The link to the note with that text, or the null one at the end. */
static Note **find(const HChar *text)
{
    const Name *const name = name_intern(text);
    Note **link = &first;
    while (*link && (*link)->text != name)
        link = &(*link)->next;
    return link;
}

static Note *new_note(const HChar *keyword, const HChar *text)
{
    Note *const note = NEW(Note);
    *note = (Note){.keyword = keyword, .text = name_intern(text)};
    return note;
}

void note_warning(const HChar *format, ...)
{
    HChar text[512];
    va_list arguments;
    va_start(arguments, format);
    VG_(vsnprintf)(text, sizeof text, format, arguments);
    va_end(arguments);
    Note **const link = find(text);
    if (!*link) {
        *link = new_note("warning", text);
        print_message("warning: %s", text);
    }
}

void note_reason(const HChar *reason, Bool is_inside)
{
    Note **const link = find(reason);
    if (!*link)
        *link = new_note("inexact", reason);
    (*link)->is_inside |= is_inside;
}

void note_priced(const HChar *form)
{
    Note **const link = find(form);
    if (!*link)
        *link = new_note("priced", form);
}

void notes_zero(void)
{
    for (Note *note = first; note; note = note->next)
        note->is_inside = False;
}

const Note *notes_first(void)
{
    return first;
}
