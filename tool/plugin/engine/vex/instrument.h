/* Walks each superblock of VEX IR, reports its instructions and exits to the plan, and copies it
 * with the plan's actions in between. */
#ifndef IRGRIND_PLUGIN_ENGINE_VEX_INSTRUMENT_H
#define IRGRIND_PLUGIN_ENGINE_VEX_INSTRUMENT_H

#include "util/common.h"

#include <pub_tool_tooliface.h>

/* The core's callback. Returns the superblock to run in place of `in`. */
IRSB *instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                 IRType host_word);

#endif
