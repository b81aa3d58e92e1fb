/* The parts of the fast paths that keep frames on arcs: see count/arcs.h and frames_settle. As in
 * fast_paths.c, the site is in RCX and a frame in R10. The arc is in R9. */
#ifndef IRGRIND_PLUGIN_ENGINE_DIRECT_ARC_PATHS_H
#define IRGRIND_PLUGIN_ENGINE_DIRECT_ARC_PATHS_H

#include "count/arcs.h"
#include "engine/direct/assembler.h"

/* Whether frames are to be opened on arcs at present. */
Bool arc_paths_are_used(void);

/* Call now and then. Returns whether the answer above has changed. */
Bool arc_paths_review(void);

/* Writes a search of the first slot for a transfer from the top frame to cpu.target, unless the
 * site `has_fixed_target`. It runs on if that holds the arc, and overwrites R10. Else it takes one
 * of at most three jumps, which it puts in `misses`. Returns their number. */
UInt arc_path_find(Bool has_fixed_target, Jump *misses);

/* Writes what those lead to: a search of the other slot, which goes to `found` or runs on. */
void arc_path_find_again(Bool has_fixed_target, const UChar *found);

/* For generated code to call then, with the slot. Returns the arc that it has put there, or NULL if
 * that takes more than lookups. It calls nothing of the core's. */
Arc *arc_path_fill(Site *site, Addr target, Arc *slot);

/* Writes the end of opening a frame, which has its arc, stack pointer, return address and flags. It
 * overwrites RCX. */
void arc_path_push(void);

/* Writes the charging of a frame that closes. It overwrites RCX, and leaves its return code in R9.
 */
void arc_path_charge(void);

#endif
