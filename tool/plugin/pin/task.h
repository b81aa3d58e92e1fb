/* What the levers know of a thread, and of the system call that it is making. */
#ifndef IRGRIND_PLUGIN_PIN_TASK_H
#define IRGRIND_PLUGIN_PIN_TASK_H

#include "count/threads.h"
#include "pin/linux.h"
#include "protocol/levers.h"
#include "util/client.h"
#include "util/shared_state.h"

#define NEVER (~0ULL)

typedef enum { IN_MILLISECONDS, IN_TIMESPEC, IN_TIMEVAL } TimeFormat;

typedef struct {
    ULong deadline; /* by clock_now, or NEVER */
    Bool is_invalid;
    Bool is_absolute;
    Int clock; /* of an absolute one */
    UInt argument;
    TimeFormat format;
    Word expired;   /* the call's result when the time is up */
    Addr remainder; /* where the call reports the time that was left, or 0 */
} Timeout;

/* A descriptor that was closed while a call waited on it, and our copy of it. */
typedef struct {
    Int closed, copy;
} Held;

/* A system call of the program's, which may take several attempts: see syscalls.c. */
typedef struct {
    Syscall requested; /* by the program */
    Syscall issued;    /* to the kernel, in this attempt */
    Timeout timeout;
    struct vki_timespec times[2]; /* for `issued` to point to */

    Bool in_flight;  /* an attempt has begun and we have not seen it end */
    Bool repeats;    /* another attempt follows this one */
    Bool rewound;    /* between two attempts */
    Bool overridden; /* `result` replaces the kernel's */
    Word result;

    Bool emulated;      /* the scheduler does the waiting, so we must handle an interruption */
    Bool restartable;   /* under SA_RESTART */
    Bool unblocked;     /* its descriptor is non-blocking for this attempt only */
    SizeT done;         /* bytes moved in earlier attempts */
    UInt futex_value;   /* what FUTEX_WAKE_OP will compare */
    ULong timer_span;   /* until the timer that it sets expires */
    Thread *new_thread; /* the one that clone has made */
    ARRAY(Held) held;
    FileId removes; /* the file whose last name it would remove, or zeroed */

    struct vki_rlimit wanted_limit;
    Bool limit_was_fitted; /* in the program's memory, for this attempt only */

    Bool external;           /* it waits for an event outside this process */
    ULong began, began_real; /* when the wait began, by clock_now and clock_real */
} SyscallState;

typedef enum {
    TASK_RUNNING, /* holds the token, or there is no token */
    TASK_READY,
    TASK_WAITING,   /* in an emulated wait */
    TASK_IN_KERNEL, /* blocked in the kernel */
} TaskState;

typedef enum { WAIT_NONE, WAIT_WOKEN, WAIT_TIMED_OUT } WaitOutcome;

typedef struct Task Task;

/* Asks, without blocking, whether what the task waits for has happened. */
typedef Bool Probe(const Task *task);

typedef struct {
    WaitOutcome outcome;
    Probe *probe; /* or NULL */
    Addr futex;   /* or 0 */
    UInt bitset;
} Wait;

typedef struct {
    ULong words[MAX_CPUS / 64];
} CpuSet;

/* A .py file: a hash of its module's name, and its dates in seconds. */
typedef struct {
    ULong module;
    UInt real, shown;
} PythonSource;

struct Task {
    Thread *thread;
    SyscallState call;
    CpuSet cpus;
    ULong cpu_time;      /* its CPU time, less its clock */
    Addr clear_tid;      /* see set_tid_address(2) */
    PythonSource source; /* the last one that it looked at */
    Bool is_counted;     /* as regions.c last heard */

    /* The scheduler's. */
    TaskState state;
    Wait wait;
    Task *next;
    UInt wake_futex;       /* the futex on which the thread sleeps while it is not its turn */
    ULong slice_end;       /* by the thread's clock */
    ULong other_slice;     /* what is left of it: see scheduler_swap_slices */
    Bool may_switch;       /* it has stopped at a place where a slice may end */
    ULong blocked_in_turn; /* the turn in which it blocked in the kernel */
};

/* Makes the task of a new thread. It stays valid until another thread gets the same id. */
Task *task_create(Thread *thread);

/* The task of a live thread. */
Task *task_of(ThreadId tid);

/* The task of the thread that is running. */
Task *task_running(void);

/* The live thread of this process with that kernel id, or NULL. */
Task *task_with_kernel_id(Int id);

/* The descriptor that stands for one in the call's arguments: our copy, if it has been closed. */
Int call_descriptor(const SyscallState *call, UWord argument);

/* The requested call, with its first argument replaced likewise. */
Syscall call_on_held(const SyscallState *call);

/* Replaces this attempt with a call that does nothing, and gives the program `result`. */
void call_override(SyscallState *call, Word result);

#endif
