/* Decides what generated code must do besides running the program: where a run ends, and what
 * counts as a call, a tail call or a return. Every such rule is here, and an engine only emits.
 *
 * An engine walks a block of code, which has one entry, any number of side exits and an end. It
 * reports each step, and at once emits the actions that the step has left in the plan:
 *
 *     plan_begin          at the entry
 *     plan_instruction    before each instruction
 *     plan_branch         before a side exit that is a branch of the program's
 *     plan_split          before any other side exit, except one for a fault
 *     plan_end            after the last instruction's effects, before control leaves
 *
 * A step's *destination* is where control goes from there: the address of the block or of the
 * instruction, or the target of the exit or of the end. */
#ifndef IRGRIND_PLUGIN_ENGINE_PLAN_H
#define IRGRIND_PLUGIN_ENGINE_PLAN_H

#include "count/call_sites.h"

/* The helpers and `last_site` are those of transfer_helpers(), and their target is the destination.
 * Any helper may change the thread's counter base. */
typedef enum {
    ACTION_COUNT,             /* add 1 to the counter of `run` */
    ACTION_COUNT_AT_SITE,     /* add `instructions` to the counter of the site in `last_site` */
    ACTION_CHARGE,            /* call charge_run for `run`, whose counter depends on the stack */
    ACTION_CHARGE_JUMP,       /* call charge_indirect_jump for `site` */
    ACTION_ADVANCE_CLOCK,     /* add `instructions` to the thread's clock */
    ACTION_CALL,              /* call the helper `call` for `site` */
    ACTION_JUMP,              /* call the helper `jump` for `site` */
    ACTION_RECURSE,           /* if collecting, add 1 to the calls of the top frame's node */
    ACTION_RETURN,            /* call the helper `ret` for the instruction at `address` */
    ACTION_STORE_SITE,        /* store `site` in `last_site` */
    ACTION_BIND,              /* call the helper `bind` for the site in `last_site` */
    ACTION_LEAVE_PLT,         /* call the helper `leave_plt` for the site in `last_site` */
    ACTION_STORE_REQUEST_RUN, /* store `run`, which may be NULL, in request_run */
    ACTION_SYSCALL,           /* call pin_before_syscall for `run`, which may be NULL */
    ACTION_SPIN,              /* call scheduler_spin */
    ACTION_PREEMPT,           /* at the deadline, call scheduler_preempt for `address` */
    ACTION_KEEP_ARGUMENTS,    /* copy the arguments to the top frame, and set FRAME_MEASURED */
    ACTION_SURCHARGE,         /* if collecting, add `surcharge` to that of the top frame's node */
    ACTION_YIELD_IF_DUE,      /* go back to the core if the deadline is 0 */
    ACTION_KINDS
} ActionKind;

/* Only counts, charges, surcharges, jumps, returns and preemptions have a condition. */
typedef enum {
    ALWAYS,
    IF_EXIT_TAKEN,
    IF_EXIT_NOT_TAKEN,
    IF_LEAVING,           /* the destination lies outside the span of the plan's `function` */
    IF_LEAVING_OR_POPPING /* that, or the stack pointer has risen to the top frame's */
} Condition;

typedef struct {
    ActionKind kind;
    Condition condition;
    union {
        Run *run;
        Site *site;
        Addr address;
        UInt instructions;
        Int surcharge;
    };
} Action;

typedef enum {
    END_JUMP, /* or simply going on to the next instruction */
    END_CALL,
    END_RETURN,
    END_SYSCALL,
    END_CLIENT_REQUEST,
    END_SPIN_HINT, /* such as PAUSE */
    END_FAULT,     /* the target is the instruction that faults */
    END_OTHER,
} BlockEnd;

/* A branch has the most: three to close its run, two to count it, one to follow it and one to
 * preempt the thread. */
enum { MAX_ACTIONS = 7 };

typedef struct {
    /* For the engine to read. */
    Action actions[MAX_ACTIONS]; /* of the last step, in order */
    UInt action_count;
    Function *function; /* of the current instruction; NULL while instrumentation is off */
    Addr current, next; /* that instruction and the one after it; 0 before the first */

    Bool has_branched; /* the current instruction has had a side exit */
    Run *last_run;

    /* The instructions that have not been counted yet. */
    Addr start;
    UInt count;
    UChar lengths[MAX_RUN_LENGTH];
} Plan;

/* Whether code needs any actions at present. If not, it may run as it is. */
Bool plan_is_needed(void);

/* Starts the plan of a block. */
void plan_begin(Plan *plan);

/* Adds an instruction. Returns whether it begins a run that will be counted. */
Bool plan_instruction(Plan *plan, Addr address, UInt length);

/* The current instruction goes to `target` if the exit is taken, and else to `otherwise`, which is
 * 0 if it is computed. Either of the two may be the way straight on. */
void plan_branch(Plan *plan, Addr target, Addr otherwise);

/* Control may leave after the current instruction, for a reason of the engine's own. */
void plan_split(Plan *plan);

/* The current instruction is a branch, but the engine has proved that it goes straight on. */
void plan_untaken_branch(Plan *plan);

/* Ends the block. `target` is 0 if it is computed. `has_stored` says whether any of the block's
 * instructions writes memory. */
void plan_end(Plan *plan, BlockEnd end, Addr target, Bool has_stored);

#endif
