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

typedef struct {
    ULong device, inode;
} FileId;

enum { USUAL_DEVICES = 7 };

/* Any process may change these at any time. Those that run at once can lose each other's updates.
 */
typedef struct {
    ULong message_time; /* when a process last sent something */
    FileId outputs[2];  /* the run's standard output and error */
    struct {
        ULong all, counted;
    } clock_uses; /* see clock_note_use */
    struct {
        ULong count, count_but_output;
    } changes; /* to files: see pin/file_races.c */
    struct {
        ULong current, used, logged, real_start, real_end;
    } dates;                            /* see pin/file_dates.c */
    ULong usual_devices[USUAL_DEVICES]; /* see pin/inodes.c */
    Bool has_untraced_exec;             /* a process went on in a program that is not counted */
    HChar case_label[MAX_CASE_LABEL];   /* see output/cases.h; empty outside a case */
} SharedValues;

extern SharedValues *shared_values;

typedef enum {
    RECORD_TIMES,
    RECORD_DATE,
    RECORD_CHOSEN_DATE,
    RECORD_OLD_DATE,
    RECORD_INODE,
    RECORD_KINDS
} RecordKind;

/* An entry of the log, to which any process may add. */
typedef struct {
    RecordKind kind;
    union {
        Int pid;
        Bool is_removal; /* of that file */
    };
    union {
        struct {
            ULong time, cpu_time;
        }; /* what the clocks of process `pid` said */
        struct {
            ULong real_date, date;
        };
        FileId file;
    };
} SharedRecord;

/* Adds a record. False if there is no room. */
Bool shared_state_append(SharedRecord record);

/* The log's records of one kind, oldest first, valid until the next call. */
const SharedRecord *shared_state_log(RecordKind kind, SizeT *count);

#endif
