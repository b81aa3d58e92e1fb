/* Runs a thread in the cache, and translates what it comes to. */
#ifndef IRGRIND_PLUGIN_ENGINE_DIRECT_DISPATCH_H
#define IRGRIND_PLUGIN_ENGINE_DIRECT_DISPATCH_H

#include "util/common.h"

#include <libvex_guest_amd64.h>

/* How a stay in the cache went. */
typedef struct {
    Bool needs_vex; /* it ended at an instruction that only VEX can run */
    UInt overflows; /* of loops' counters: a rough measure of its length */
} Stay;

/* Call once, first. */
void dispatch_start(void);

/* Runs the thread from `address` until VEX or the core must have it, and leaves its state in
 * `guest`. */
Stay dispatch_run(VexGuestAMD64State *guest, Addr address);

/* Throws away the translations of these addresses, and maybe more. With `spares_checked`, only
 * those that take their code to be fixed. */
void dispatch_discard(Span span, Bool spares_checked);

#endif
