/* A function's disassembly, with counts, blocks, jump targets and source lines. */
#ifndef IRGRIND_REPORT_ASSEMBLY_H
#define IRGRIND_REPORT_ASSEMBLY_H

#include "profile/disassembly.h"
#include "profile/sources.h"
#include "render/document.h"

/* The Keep flags with which the profile must be read. */
enum { ASSEMBLY_NEEDS = KEEP_BLOCKS | KEEP_CODE };

/* The table of code from the profile of `sources`, without the blocks that cost less than `least`
 * instructions. For table_free. */
Table *assembly_table(const Disassembly *code, Sources *sources, Cost least);

/* Writes that of each function that matches `glob`, with its clones, the costliest first. One
 * whose code is not to be had gets the reason instead. Fails, before writing, if that leaves none.
 */
bool assembly_write(Document *document, Profile *profile, const char *glob, Error *error);

#endif
