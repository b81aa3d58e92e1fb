/* What the reader of a verdict should know of how its two sides came about. */
#ifndef IRGRIND_HISTORY_SIDE_NOTES_H
#define IRGRIND_HISTORY_SIDE_NOTES_H

#include "history/revision.h"

/* Sentences about measured sides, whose trees differ in the paths `changed`. */
StrVec side_notes(const Revision *base, const Revision *candidate, const StrVec *changed);

#endif
