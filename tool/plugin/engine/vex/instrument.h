/* Adds the counting to each superblock: per run, one increment of its counter and one of the
 * thread's clock, both inline; per transfer between functions, one helper call. */
#ifndef IRGRIND_PLUGIN_ENGINE_VEX_INSTRUMENT_H
#define IRGRIND_PLUGIN_ENGINE_VEX_INSTRUMENT_H

#include "util/common.h"

#include <pub_tool_tooliface.h>

/* The core's callback. */
IRSB *instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                 IRType host_word);

#endif
