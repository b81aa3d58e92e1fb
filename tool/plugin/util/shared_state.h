/* State that all processes of a run share, in a memfd that they inherit. If that cannot be made,
 * each process has values of its own, and no log. The file is kept small, since `ulimit -f` holds
 * for it.
 */
#ifndef IRGRIND_PLUGIN_UTIL_SHARED_STATE_H
#define IRGRIND_PLUGIN_UTIL_SHARED_STATE_H

#include "protocol/cases.h"
#include "util/common.h"

/* Makes the file, with room for that many patterns, or takes over the descriptor, not -1, that
 * survived an exec. */
void shared_state_start(UInt patterns, Int inherited);

/* Says whether the file survives an exec. Returns its descriptor, or -1. */
Int shared_state_keep_across_exec(Bool keep);

/* Publishes that the pattern with that index has matched, or learns whether it has elsewhere. */
void shared_state_sync_match(UInt pattern, Bool *matched);

/* Any process may change these at any time. Those that run at once can lose each other's updates.
 */
typedef struct {
    ULong message_time; /* when a process last sent something */
    ULong clock_uses;   /* see clock_note_use */
    struct {
        ULong count, count_but_output;
        ULong outputs[2]; /* the inodes of the run's standard output and error */
    } changes;            /* to files: see pin/file_races.c */
    struct {
        ULong current, used, logged, real_end;
        Bool any_was_chosen;
    } dates;                          /* see pin/file_dates.c */
    Bool has_untraced_exec;           /* a process went on in a program that is not counted */
    HChar case_label[MAX_CASE_LABEL]; /* see output/cases.h; empty outside a case */
} SharedValues;

extern SharedValues *shared_values;

/* An entry of the log, to which any process may add. */
typedef struct {
    enum { RECORD_TIMES, RECORD_DATE, RECORD_CHOSEN_DATE } kind;
    Int pid;
    union {
        struct {
            ULong time, cpu_time;
        }; /* what the clocks of process `pid` said */
        struct {
            ULong real_date, date;
        };
    };
} SharedRecord;

/* Adds a record. False if there is no room. */
Bool shared_state_append(SharedRecord record);

/* The whole log, oldest first, valid until the next call. */
const SharedRecord *shared_state_log(SizeT *count);

#endif
