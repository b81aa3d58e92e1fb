#include "engine/vex/vex_engine.h"

#include "util/private_core.h"

#include <pub_tool_machine.h>

/* A thread's EngineState is at the start of this shadow of its guest state, one load away from
 * generated code. The core copies the area into signal frames and new threads, which does no harm,
 * since it is loaded afresh before the thread runs. */
enum { SHADOW_AREA = 1 };

static void load_state(ThreadId tid, const EngineState *state)
{
    VG_(set_shadow_regs_area)(tid, SHADOW_AREA, 0, sizeof *state, (const UChar *)state);
}

static ULong read_clock(ThreadId tid)
{
    const PtrdiffT offset = offsetof(EngineState, clock);
    ULong clock;
    VG_(get_shadow_regs_area)(tid, (UChar *)&clock, SHADOW_AREA, offset, sizeof clock);
    return clock;
}

const Engine vex_engine = {load_state, read_clock, core_discard_translations};
