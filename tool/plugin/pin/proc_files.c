/* A stand-in is a memfd whose name holds the path and the process that it describes. So it is still
 * known after dup, fork and exec, however it was opened. */
#include "pin/proc_files.h"

#include "options/options.h"
#include "pin/call_traits.h"
#include "pin/descriptors.h"
#include "pin/host.h"
#include "pin/stand_ins.h"
#include "pin/unpinned.h"

#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_seqmatch.h>

#define OWN_FOLDER "/proc/self/"
#define CPU_FOLDER "/sys/devices/system/cpu"
#define NO_STAND_IN "no file in memory could be made to stand in for one of /proc or /sys"

/* Settings of the machine and of the process, as opposed to measurements. */
static const HChar *const steady_files[] = {
    OWN_FOLDER "comm",
    OWN_FOLDER "fd",
    OWN_FOLDER "mounts",
    OWN_FOLDER "mountinfo",
    OWN_FOLDER "?id_map",
    "/proc/cgroups",
    "/proc/filesystems",
    "/proc/sys/crypto/fips_enabled",
    "/proc/sys/kernel/cap_last_cap",
    "/proc/sys/kernel/ngroups_max",
    "/proc/sys/kernel/ostype",
    "/proc/sys/kernel/pid_max",
    "/proc/sys/kernel/threads-max",
    "/proc/sys/net/core/somaxconn",
    "/proc/sys/vm/max_map_count",
    "/proc/sys/vm/mmap_min_addr",
    "/proc/sys/vm/overcommit_memory",
    CPU_FOLDER,
    CPU_FOLDER "/kernel_max",
    CPU_FOLDER "/cpu*/cache*",
    CPU_FOLDER "/cpu*/topology*",
    CPU_FOLDER "/cpu*/tsc_freq_khz",
    CPU_FOLDER "/cpu*/cpuinfo_m??_freq",
    CPU_FOLDER "/cpu*/scaling_governor",
    "/sys/devices/system/node",
    "/sys/devices/system/node/online",
    "/sys/devices/system/node/node*/cpu*",
    "/sys/fs/cgroup/*.max",
    "/sys/fs/cgroup/*.high",
    "/sys/fs/cgroup/*limit_in_bytes",
    "/sys/fs/cgroup/*cpu.cfs_*_us",
    "/sys/fs/cgroup/cgroup.controllers",
    "/sys/kernel/mm/transparent_hugepage/enabled",
    "/sys/kernel/mm/transparent_hugepage/hpage_pmd_size",
};

/* If `path` is `folder` and then a number, returns the number and moves past it. Else 0. */
static Long take_id(const HChar **path, const HChar *folder)
{
    HChar *end;
    const Long id =
        starts_with(*path, folder) ? VG_(strtoll10)(*path + VG_(strlen)(folder), &end) : 0;
    if (id)
        *path = end;
    return id;
}

/* The path without ids, so that it is the same in every run. Release it with VG_(free). */
static HChar *without_ids(const HChar *path)
{
    const Long pid = take_id(&path, "/proc/");
    if (!pid)
        return format_string("%s", path);
    take_id(&path, "/task/");
    /* /proc may belong to another namespace than getpid does. */
    HChar self[16] = "";
    VG_(readlink)("/proc/self", self, sizeof self - 1);
    return format_string("/proc/%s%s", pid == VG_(strtoll10)(self, NULL) ? "self" : "PID", path);
}

static void note_unless_steady(const HChar *path)
{
    HChar *const name = without_ids(path);
    const StandIn *const stand_in = stand_in_for(name);
    Bool is_steady = stand_in && !(options.levers & stand_in->lever); /* or the user's choice */
    for (SizeT i = 0; i < COUNT_OF(steady_files) && !is_steady; i++)
        is_steady = VG_(string_match)(steady_files[i], name);
    if (!is_steady)
        note_unpinned("the program read %s, which may vary", name);
    VG_(free)(name);
}

/* `name` is what follows STAND_IN_NAME. */
static void refresh(Int fd, const HChar *name)
{
    HChar *rest;
    const Long owner = VG_(strtoll10)(name, &rest);
    HChar *const path = format_string("%s", rest);
    path[VG_(strcspn)(path, " ")] = '\0'; /* the kernel adds " (deleted)" */
    const StandIn *const stand_in = stand_in_for(path);
    VG_(free)(path);
    if (!stand_in || (starts_with(stand_in->path, OWN_FOLDER) && owner != VG_(getpid)()))
        return;
    const Int writable = descriptor_reopen(fd, VKI_O_WRONLY | VKI_O_TRUNC);
    if (writable < 0) {
        note_unpinned(NO_STAND_IN);
        return;
    }
    stand_in->write(writable);
    VG_(close)(writable);
}

/* That is when the kernel would make up the contents anew. */
static Bool reads_from_start(const Syscall *call, Int fd)
{
    const Bool has_offset = call->number == __NR_pread64 || call->number == __NR_preadv ||
                            (call->number == __NR_preadv2 && (Word)call->args[3] != -1);
    return (has_offset ? (Off64T)call->args[3] : VG_(lseek)(fd, 0, VKI_SEEK_CUR)) == 0;
}

void proc_files_before_call(const Syscall *call)
{
    static const HChar prefix[] = "/memfd:" STAND_IN_NAME;
    const Int fd = call_transfer(call).from;
    if (descriptor_kind(fd) != DESCRIPTOR_KERNEL)
        return;
    const HChar *const path = descriptor_path(fd);
    if (!starts_with(path, prefix))
        note_unless_steady(path);
    else if (reads_from_start(call, fd))
        refresh(fd, path + sizeof prefix - 1);
}

/* It is filled at once, for a reader that we do not trace. */
static void replace(Int fd, const StandIn *stand_in)
{
    HChar *const name = format_string(STAND_IN_NAME "%d%s", VG_(getpid)(), stand_in->path);
    const Int writable = (Int)SYSCALL(memfd_create, (Addr)name, 0);
    const Int readable = descriptor_reopen(writable, VKI_O_RDONLY);
    if (readable >= 0) {
        stand_in->write(writable);
        descriptor_replace(fd, readable);
    } else {
        note_unpinned(NO_STAND_IN);
    }
    VG_(close)(readable);
    VG_(close)(writable);
    VG_(free)(name);
}

/* For these two the core has opened a temporary file of its own. */
static Bool is_faked_by_core(const HChar *path)
{
    return path && starts_with(path, "/proc/") &&
           (ends_with(path, "/cmdline") || ends_with(path, "/auxv"));
}

void proc_files_after_call(const Syscall *call, Word fd)
{
    const Long flags = call_open_flags(call);
    if (flags < 0 || (flags & OPEN_PATH_ONLY))
        return;
    descriptor_forget(fd);
    const Bool is_kernels = descriptor_kind(fd) == DESCRIPTOR_KERNEL;
    if (!is_kernels && !is_faked_by_core(call_path(call)) &&
        !call_opens_to_read(call, HOST_NAME_FILE))
        return;
    HChar *const name = without_ids(is_kernels ? descriptor_path(fd) : call_path(call));
    const StandIn *const stand_in = stand_in_for(name);
    if (stand_in && (options.levers & stand_in->lever))
        replace((Int)fd, stand_in);
    VG_(free)(name);
}
