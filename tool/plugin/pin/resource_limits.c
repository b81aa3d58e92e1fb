#include "pin/resource_limits.h"

#include "pin/unpinned.h"

#include <pub_tool_libcproc.h>

#define UNLIMITED (~0UL)

/* In the order of their numbers. Most are the kernel's defaults. */
static const struct {
    const HChar *name, *unit;
    struct vki_rlimit at_start;
} resources[RESOURCES] = {
    {"cpu time", "seconds", {UNLIMITED, UNLIMITED}},
    {"file size", "bytes", {UNLIMITED, UNLIMITED}},
    {"data size", "bytes", {UNLIMITED, UNLIMITED}},
    {"stack size", "bytes", {8 << 20, UNLIMITED}},
    {"core file size", "bytes", {0, UNLIMITED}},
    {"resident set", "bytes", {UNLIMITED, UNLIMITED}},
    {"processes", "processes", {32768, 32768}},
    {"open files", "files", {1024, 65536}},
    {"locked memory", "bytes", {8 << 20, 8 << 20}},
    {"address space", "bytes", {UNLIMITED, UNLIMITED}},
    {"file locks", "locks", {UNLIMITED, UNLIMITED}},
    {"pending signals", "signals", {32768, 32768}},
    {"msgqueue size", "bytes", {819200, 819200}},
    {"nice priority", "", {0, 0}},
    {"realtime priority", "", {0, 0}},
    {"realtime timeout", "us", {UNLIMITED, UNLIMITED}},
};

static struct vki_rlimit shown[RESOURCES];

/* Whether the core refuses descriptors at the limit that is shown, and not at the real one. */
static Bool files_are_limited;

/* What getrlimit, setrlimit and prlimit have in common. Each address may be 0. */
typedef struct {
    UInt resource;
    Addr wanted, old;
} Request;

void limits_start(const PinState *inherited)
{
    for (UInt i = 0; i < RESOURCES; i++)
        shown[i] = inherited ? inherited->limits[i] : resources[i].at_start;
}

void limits_save(PinState *state)
{
    VG_(memcpy)(state->limits, shown, sizeof shown);
}

/* Zeroed unless the call concerns a limit of this process. */
static Request request_of(const Syscall *call)
{
    const UWord *const args = call->args;
    Request request = {0};
    if (call->number == __NR_getrlimit)
        request = (Request){args[0], .old = args[1]};
    else if (call->number == __NR_setrlimit)
        request = (Request){args[0], .wanted = args[1]};
    else if (call->number == __NR_prlimit64 && (!(Int)args[0] || (Int)args[0] == VG_(getpid)()))
        request = (Request){args[1], args[2], args[3]};
    return request.resource < RESOURCES ? request : (Request){0};
}

/* The core keeps the last descriptors for itself, and lets no other hard limit on them be set. */
static struct vki_rlimit fit(UInt resource, struct vki_rlimit wanted)
{
    struct vki_rlimit real = {0};
    VG_(getrlimit)((Int)resource, &real);
    const UWord most = resource == VKI_RLIMIT_NOFILE ? real.rlim_cur - CORE_DESCRIPTORS
                                                     : MIN(wanted.rlim_max, real.rlim_max);
    return (struct vki_rlimit){MIN(wanted.rlim_cur, most), most};
}

/* The core takes no pointer to our memory here, so the program's own is changed for the moment. */
void limits_before_call(SyscallState *call)
{
    const Request request = request_of(&call->requested);
    struct vki_rlimit *const wanted = &call->wanted_limit;
    if (!request.wanted || !copy_from_client(wanted, request.wanted, sizeof *wanted))
        return;
    if (wanted->rlim_cur > wanted->rlim_max) {
        call_override(call, -EINVAL);
    } else if (wanted->rlim_max > shown[request.resource].rlim_max) {
        call_override(call, -EPERM);
    } else {
        const struct vki_rlimit fitted = fit(request.resource, *wanted);
        call->limit_was_fitted = copy_to_client(request.wanted, &fitted, sizeof fitted);
    }
}

void limits_end_attempt(SyscallState *call)
{
    if (call->limit_was_fitted)
        copy_to_client(request_of(&call->requested).wanted, &call->wanted_limit,
                       sizeof call->wanted_limit);
    call->limit_was_fitted = False;
}

void limits_after_call(const SyscallState *call, Word result)
{
    if (result == -EMFILE && !files_are_limited)
        note_unpinned("the program ran out of descriptors, so its count follows `ulimit -n`");
    const Request request = request_of(&call->requested);
    if (result == 0 && request.old)
        copy_to_client(request.old, &shown[request.resource], sizeof *shown);
    if (result != 0 || !request.wanted)
        return;
    const struct vki_rlimit wanted = call->wanted_limit;
    shown[request.resource] = wanted;
    if (request.resource == VKI_RLIMIT_NOFILE)
        files_are_limited = fit(request.resource, wanted).rlim_cur == wanted.rlim_cur;
}

static void write_column(Int fd, UWord limit)
{
    if (limit == UNLIMITED)
        write_format(fd, "%-20s ", "unlimited");
    else
        write_format(fd, "%-20lu ", limit);
}

void limits_write(Int fd)
{
    write_format(fd, "%-25s %-20s %-20s %-10s\n", "Limit", "Soft Limit", "Hard Limit", "Units");
    for (UInt i = 0; i < RESOURCES; i++) {
        write_format(fd, "Max %-21s ", resources[i].name);
        write_column(fd, shown[i].rlim_cur);
        write_column(fd, shown[i].rlim_max);
        write_format(fd, "%-10s\n", resources[i].unit);
    }
}
