/* Turns a plan's actions into VEX IR. */
#ifndef IRGRIND_PLUGIN_ENGINE_VEX_EMIT_H
#define IRGRIND_PLUGIN_ENGINE_VEX_EMIT_H

#include "engine/plan.h"

#include <pub_tool_tooliface.h>

/* Set the first two, and zero the rest. */
typedef struct {
    IRSB *out;
    const VexGuestLayout *layout;
    IRExpr *counters, *clock; /* the fields of the EngineState, once loaded */
    IRConst *open_run;        /* to be filled in when the run that has begun is known */
} Emitter;

/* Appends the actions of the plan's last step. Both expressions are atoms; `exit_guard` is NULL
 * unless the step was a branch. */
void emit_actions(Emitter *e, const Plan *plan, IRExpr *destination, IRExpr *exit_guard);

/* Appends a call, if `guard` holds or is NULL, of a helper that may change the counter base. */
void emit_helper_call(Emitter *e, const HChar *name, void *helper, IRExpr **arguments,
                      IRExpr *guard);

/* Appends code that adds 1 to the run's counter. */
void emit_increment(Emitter *e, const Run *run);

/* Appends a store that keeps the run that begins here in faults_open_run until it is counted. */
void emit_open_run(Emitter *e);

#endif
