/* What the levers put in place of some files of /proc and /sys. */
#ifndef IRGRIND_PLUGIN_PIN_STAND_INS_H
#define IRGRIND_PLUGIN_PIN_STAND_INS_H

#include "protocol/levers.h"
#include "util/common.h"

typedef struct {
    const HChar *path;
    Levers lever; /* any of which puts it in place */
    void (*write)(Int fd);
} StandIn;

/* The one for a path, in which this process is `self`, or NULL. */
const StandIn *stand_in_for(const HChar *path);

/* Replaces what varies in the kernel's account of memory and processes, as /proc/meminfo has it. */
void stand_ins_pin_memory(struct vki_sysinfo *info);

#endif
