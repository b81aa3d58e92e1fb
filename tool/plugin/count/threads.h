/* Each thread's clock and whether it is collecting. The core runs one thread at a time. */
#ifndef IRGRIND_PLUGIN_COUNT_THREADS_H
#define IRGRIND_PLUGIN_COUNT_THREADS_H

#include "count/context_tree.h"
#include "count/counters.h"
#include "count/engine_interface.h"

/* Between --collect-after and --collect-until. A thread that has met neither, such as one of a
 * pool, is in an interval whenever another is. */
typedef enum { INTERVAL_OF_OTHERS, INTERVAL_OPEN, INTERVAL_CLOSED } Interval;

/* A thread collects while any of these holds. */
typedef struct {
    Bool toggled; /* callgrind's switch */
    Bool started; /* by IRGRIND_START, or by being created inside a region */
    UInt inside;  /* activations of --collect-in functions */
    UInt during;  /* and of --collect-during functions, which keep the interval open */
    Interval interval;
} Collection;

typedef struct Thread {
    ThreadId tid;
    Int kernel_id;
    UInt number; /* from 1, never reused */
    Bool exited;
    EngineState engine_state; /* its clock is stale while the thread is in generated code */
    CounterSet *counter_set;

    Collection collection;
    ULong collected_mask; /* all ones while collecting, else 0 */
    ULong collected_base; /* see thread_collected */
    ULong collected_at_snapshot;
    ULong uncollected_seen; /* by thread_note_work_beside */
    Bool runs_go_program;   /* has a goroutine that is not the runtime's own */

    struct CallStack *stack;     /* the innermost: a signal handler has its own */
    Site *last_site;             /* see callstack/transfers.h */
    struct Goroutine *goroutine; /* whose frames are on the stack, or NULL */
    Tree contexts;
    ARRAY(struct SyscallCount *) syscalls; /* those that are not 0 */
    Tree scopes;
    ARRAY(Node *) open_scopes;
    ULong scope_entered; /* the collected count when the innermost scope last changed */

    HChar name[16]; /* the kernel's limit */
    struct Thread *next;
} Thread;

/* A new thread, created by `parent`, which is NULL for the first. */
Thread *thread_create(const Thread *parent, ThreadId tid);

/* The live thread with that id, or NULL. */
Thread *thread_of(ThreadId tid);

/* The oldest thread; follow `next` for the rest. Exited ones stay until threads_drop_exited. */
Thread *threads_first(void);

/* Marks the thread as ended. Its costs stay. */
void thread_exit(Thread *thread);

/* Drops the exited threads of a set. Call after taking its snapshot. */
void threads_drop_exited(const CounterSet *set);

/* Call as the thread enters generated code. */
void thread_resume(Thread *thread);

/* Call as the thread leaves generated code. */
void thread_pause(Thread *thread);

/* Updates a running thread's counter base. Call after anything that may have made a new run. */
void thread_refresh_counters(Thread *thread);

/* Makes the running thread go back to the core before its next block. */
void thread_stop(Thread *thread);

/* Moves the deadline of a thread that is in generated code, unless it has been stopped. */
void thread_move_deadline(Thread *thread, ULong deadline);

/* Whether generated code must keep the threads' clocks. A flat profile can do without them. */
Bool threads_have_clocks(void);

/* Makes it keep them from now on. Only for client requests. */
void threads_start_clocks(void);

/* The instructions that the thread has executed while there were clocks. */
ULong thread_clock(const Thread *thread);

/* Corrects the thread's clock. */
void thread_add_to_clock(Thread *thread, Long instructions);

/* The sum of all threads' clocks, ended ones included. */
ULong threads_total_clock(void);

/* Work *beside* a region is what a thread executes without collecting, while another collects or a
 * goroutine that would is stopped. That of Go's runtime is none. */

/* Adds up the running thread's so far. Call before a change of its goroutine. */
void thread_note_work_beside(Thread *thread);

/* Call with 1 when a goroutine stops inside a region, and with -1 when it goes on. */
void threads_note_stopped_region(Int change);

/* All of it since the last call. */
ULong threads_take_work_beside(void);

/* The instructions that the thread has executed while collecting. */
static inline ULong thread_collected(const Thread *thread)
{
    return thread->collected_base + (thread_clock(thread) & thread->collected_mask);
}

/* Makes a change to thread->collection, or to whether code is instrumented, take effect. */
void thread_apply_collection(Thread *thread);

/* Opens or closes the thread's interval. True if that may concern other threads too. */
Bool thread_set_interval(Thread *thread, Interval interval);

/* The same for an interval that is no thread's own, and that any may close. */
Bool threads_set_shared_interval(Interval interval);

/* Whether the thread is in a region, to which a process that it starts now belongs too. */
Bool thread_in_region(const Thread *thread);

/* Call in the thread itself, when it starts and after a fork. */
void thread_note_start(Thread *thread);

/* Reads the start of one of the thread's files in /proc, without its last character. */
Bool thread_read_proc(const Thread *thread, const HChar *file, HChar *text, SizeT size);

/* Asks the kernel for the thread's name, which any thread may have changed. */
void thread_fetch_name(Thread *thread);

#endif
