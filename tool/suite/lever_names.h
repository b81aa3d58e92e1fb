/* Sets of levers, as suite files, options and results spell them. */
#ifndef IRGRIND_SUITE_LEVER_NAMES_H
#define IRGRIND_SUITE_LEVER_NAMES_H

#include "base/error.h"
#include "protocol/levers.h"

/* Reads "yes", "no", or names between commas or spaces, all of which must be `among` these. Names
 * with "no-" in front stand for all the others. */
bool levers_parse(Levers *levers, const char *text, Levers among, Error *error);

/* The names with commas between them, or "no"; for free(). */
char *levers_text(Levers levers);

#endif
