/* What the levers know of a thread, and of the system call that it is making. */
#ifndef IRGRIND_PLUGIN_PIN_TASK_H
#define IRGRIND_PLUGIN_PIN_TASK_H

#include "count/threads.h"
#include "pin/linux.h"
#include "protocol/levers.h"
#include "util/client.h"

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

/* One call of the program's may take several trips to the kernel. Between two trips the thread is
 * moved back onto the system call instruction. */
typedef struct {
    Syscall requested; /* by the program */
    Syscall issued;    /* on this trip */
    Timeout timeout;
    struct vki_timespec times[2]; /* for `issued` to point to */

    Bool in_flight;  /* a trip has begun and we have not seen it end */
    Bool repeats;    /* another trip follows this one */
    Bool rewound;    /* between two trips */
    Bool overridden; /* the kernel's result gives way to `result` */
    Word result;

    Bool emulated;      /* we wait in the kernel's stead, so it is for us to handle a signal */
    Bool restartable;   /* under SA_RESTART */
    Bool unblocked;     /* its descriptor is non-blocking for this trip only */
    SizeT done;         /* bytes moved on earlier trips */
    UInt futex_value;   /* what FUTEX_WAKE_OP will compare */
    Thread *new_thread; /* the one that clone has made */

    Bool external;           /* it waits for something beyond this process */
    ULong began, began_real; /* when it began to, by clock_now and clock_real */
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

struct Task {
    Thread *thread;
    SyscallState call;
    CpuSet cpus;
    ULong cpu_time; /* its CPU time, less its clock */
    Addr clear_tid; /* see set_tid_address(2) */

    /* The scheduler's. */
    TaskState state;
    Wait wait;
    Task *next;
    UInt wake_futex;       /* the futex on which the thread sleeps while it is not its turn */
    ULong slice_end;       /* by the thread's clock */
    ULong blocked_in_turn; /* the turn in which it went outside */
};

/* Makes the task of a new thread. It stays valid until another thread gets the same id. */
Task *task_create(Thread *thread);

/* The task of a live thread. */
Task *task_of(ThreadId tid);

/* The task of the thread that is running. */
Task *task_running(void);

/* The live thread of this process with that kernel id, or NULL. */
Task *task_with_kernel_id(Int id);

/* Spares the kernel this trip, and gives the program `result`. */
void call_override(SyscallState *call, Word result);

#endif
