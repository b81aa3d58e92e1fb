/* Hooks the instructions that the levers pin into VEX's IR. VEX implements each by calling a
 * helper, which is recognised by its name. One of pin_hooks_*.c implements it. */
#ifndef IRGRIND_PLUGIN_ENGINE_VEX_PIN_HOOKS_H
#define IRGRIND_PLUGIN_ENGINE_VEX_PIN_HOOKS_H

#include "util/common.h"

#include <libvex_ir.h>

/* Our replacement for VEX's `helper`, if a lever in force pins its instruction; else NULL. */
void *pin_hook_for(const IRCallee *helper);

#endif
