/* Writes the cache's entries. */
#ifndef IRGRIND_PLUGIN_ENGINE_DIRECT_TRANSLATE_H
#define IRGRIND_PLUGIN_ENGINE_DIRECT_TRANSLATE_H

#include "engine/direct/cache.h"

/* Writes, at `here`, the entry of that kind for `address`, which must be about to run. It may make
 * new runs. The cache must not be full. */
Entry *translate(LinkKind kind, Addr address);

#endif
