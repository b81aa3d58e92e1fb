/* Puts the functions that the compiler inlined into a profile's call trees. */
#ifndef IRGRIND_PROFILE_DWARF_INLINE_FRAMES_H
#define IRGRIND_PROFILE_DWARF_INLINE_FRAMES_H

#include "profile/profile.h"

typedef enum {
    INLINED_NONE,      /* nothing was added */
    INLINED_EXACT,     /* every cost is one that was counted */
    INLINED_ESTIMATED, /* some were divided in proportion, as said below */
} InlinedFrames;

/* Adds functions with the `inlined` flag, and rebuilds the contexts so that they pass through them.
 * It needs KEEP_BLOCKS and KEEP_STACKS, and quietly leaves alone each object for which this machine
 * has no debug information with the profile's build id.
 *
 * - The contexts keep their costs of Ir alone, as only those can be placed by instruction.
 * - Nothing else changes: self costs, edges and lines still speak of symbols alone.
 * - With the inlined frames taken out again, each path has the costs and calls that it had.
 * - Blocks and call instructions are counted per function, not per context. So where a function has
 *   several contexts, or is called from several inlined frames, costs are divided in proportion.
 * - An inlined frame has 0 calls, and may occur more than once on a path.
 * - A share below a millionth of the total stays with the symbol, which bounds the tree's size. */
InlinedFrames profile_add_inlined_frames(Profile *profile);

#endif
