#include "pin/proc_files.h"

#include "options/options.h"
#include "pin/clock.h"
#include "pin/entropy.h"
#include "pin/initial_stack.h"
#include "pin/mappings.h"
#include "util/notes.h"

#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>

static void write_environment(Int fd)
{
    const Span span = initial_stack()->environment;
    VG_(write)(fd, (const void *)span.start, (Int)(span.end - span.start));
}

static void write_cpu_list(Int fd)
{
    if (options.cpus > 1)
        write_format(fd, "0-%lld\n", options.cpus - 1);
    else
        write_format(fd, "0\n");
}

/* A program that is in no control group finds no quota of CPUs. */
static void write_no_groups(Int fd)
{
    (void)fd;
}

static void write_uptime(Int fd)
{
    const ULong now = clock_now();
    write_format(fd, "%llu.%02llu 0.00\n", now / SECOND, now % SECOND / (SECOND / 100));
}

static void write_uuid(Int fd)
{
    const ULong a = entropy_next(), b = entropy_next();
    write_format(fd, "%08llx-%04llx-4%03llx-%04llx-%012llx\n", a >> 32, a >> 16 & 0xffff, a & 0xfff,
                 0x8000 | b >> 50, b & 0xffffffffffff);
}

static const struct {
    const HChar *path;
    Levers lever;
    void (*write)(Int fd); /* NULL for a file that changes from run to run, and that we leave */
} files[] = {
    {"/proc/self/maps", LEVER_STACK, mappings_write},
    {"/proc/self/environ", LEVER_STACK, write_environment},
    {"/proc/self/smaps", LEVER_STACK, NULL},
    {"/proc/self/statm", LEVER_STACK, NULL},
    {"/proc/self/status", LEVER_STACK, NULL},
    {"/sys/devices/system/cpu/online", LEVER_CPU, write_cpu_list},
    {"/sys/devices/system/cpu/possible", LEVER_CPU, write_cpu_list},
    {"/sys/devices/system/cpu/present", LEVER_CPU, write_cpu_list},
    {"/proc/self/cgroup", LEVER_CPU, write_no_groups},
    {"/proc/cpuinfo", LEVER_CPU, NULL},
    {"/proc/uptime", LEVER_CLOCK, write_uptime},
    {"/proc/loadavg", LEVER_CLOCK, NULL},
    {"/proc/stat", LEVER_CLOCK, NULL},
    {"/proc/self/stat", LEVER_CLOCK, NULL},
    {"/proc/sys/kernel/random/uuid", LEVER_ENTROPY, write_uuid},
};

/* What follows the folder of this process in /proc, under any of its names, or NULL. */
static const HChar *within_own_folder(const HChar *path)
{
    if (!starts_with(path, "/proc/"))
        return NULL;
    const HChar *const folder = path + VG_(strlen)("/proc/");
    HChar *end;
    const Bool is_own = starts_with(folder, "self/") || starts_with(folder, "thread-self/") ||
                        (VG_(strtoll10)(folder, &end) == VG_(getpid)() && *end == '/');
    return is_own ? VG_(strchr)(folder, '/') : NULL;
}

static void replace(Int fd, void (*write)(Int fd))
{
    const Word copy = SYSCALL(memfd_create, (Addr) "irgrind", 0);
    if (copy < 0) {
        note_unpinned("no file in memory could be made to stand in for one of /proc or /sys");
        return;
    }
    write((Int)copy);
    VG_(lseek)((Int)copy, 0, VKI_SEEK_SET);
    const Word flags = SYSCALL(fcntl, fd, VKI_F_GETFD);
    SYSCALL(dup3, copy, fd, 0);
    SYSCALL(fcntl, fd, VKI_F_SETFD, flags);
    VG_(close)((Int)copy);
}

void proc_files_after_call(const Syscall *call, Word fd)
{
    if (call->number != NR_OPEN && call->number != __NR_openat && call->number != NR_OPENAT2)
        return;
    const HChar *const path = client_string(call->args[call->number != NR_OPEN]);
    if (!path || !(starts_with(path, "/proc/") || starts_with(path, "/sys/")))
        return;
    const HChar *const own = within_own_folder(path);
    HChar *const name = format_string("%s%s", own ? "/proc/self" : "", own ? own : path);
    for (SizeT i = 0; i < COUNT_OF(files); i++) {
        if (!(options.levers & files[i].lever) || !VG_STREQ(name, files[i].path))
            continue;
        if (files[i].write) {
            replace((Int)fd, files[i].write);
        } else {
            HChar reason[96];
            VG_(snprintf)(reason, sizeof reason, "the program read %s, which varies", name);
            note_unpinned(reason);
        }
    }
    VG_(free)(name);
}
