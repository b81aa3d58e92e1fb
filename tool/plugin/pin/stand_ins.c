#include "pin/stand_ins.h"

#include "options/options.h"
#include "pin/clock.h"
#include "pin/entropy.h"
#include "pin/host.h"
#include "pin/initial_stack.h"
#include "pin/mappings.h"
#include "pin/processor.h"
#include "pin/resource_limits.h"

#include <pub_tool_libcfile.h>

/* Programs size their heaps by it. */
#define MEMORY_SIZE (8UL << 30)

static void write_span(Int fd, Span span)
{
    VG_(write)(fd, (const void *)span.start, (Int)(span.end - span.start));
}

static void write_arguments(Int fd)
{
    write_span(fd, initial_stack()->arguments);
}

static void write_environment(Int fd)
{
    write_span(fd, initial_stack()->environment);
}

static void write_auxiliaries(Int fd)
{
    write_span(fd, initial_stack()->auxiliaries);
}

static void write_processors(Int fd)
{
    for (UInt cpu = 0; cpu < options.cpus; cpu++)
        processor_write_info(fd, cpu);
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

static void write_load(Int fd)
{
    write_format(fd, "0.00 0.00 0.00 1/1 1\n");
}

void stand_ins_pin_memory(struct vki_sysinfo *info)
{
    if (options.levers & LEVER_LIMITS) {
        info->totalram = MEMORY_SIZE;
        info->totalswap = info->totalhigh = 0;
        info->mem_unit = 1;
    }
    info->freeram = info->totalram / 2;
    info->freeswap = info->totalswap;
    info->sharedram = info->bufferram = info->freehigh = 0;
    info->procs = 1;
}

static void write_memory(Int fd)
{
    struct vki_sysinfo info = {0};
    SYSCALL(sysinfo, (Addr)&info);
    stand_ins_pin_memory(&info);
    const struct {
        const HChar *name;
        ULong units;
    } lines[] = {
        {"MemTotal:", info.totalram},
        {"MemFree:", info.freeram},
        {"MemAvailable:", info.freeram},
        {"Buffers:", 0},
        {"Cached:", 0},
        {"SwapCached:", 0},
        {"Active:", 0},
        {"Inactive:", 0},
        {"SwapTotal:", info.totalswap},
        {"SwapFree:", info.freeswap},
        {"Shmem:", 0},
        {"Slab:", 0},
        {"SReclaimable:", 0},
    };
    for (SizeT i = 0; i < COUNT_OF(lines); i++)
        write_format(fd, "%-15s %8llu kB\n", lines[i].name, lines[i].units * info.mem_unit / 1024);
    write_format(fd, "Hugepagesize:       2048 kB\n");
}

static void write_host_name(Int fd)
{
    write_format(fd, HOST_NAME "\n");
}

static void write_domain(Int fd)
{
    write_format(fd, HOST_DOMAIN "\n");
}

static void write_release(Int fd)
{
    write_format(fd, KERNEL_RELEASE "\n");
}

static void write_version(Int fd)
{
    write_format(fd, KERNEL_VERSION "\n");
}

static void write_banner(Int fd)
{
    write_format(fd, "Linux version " KERNEL_RELEASE " " KERNEL_VERSION "\n");
}

static const StandIn stand_ins[] = {
    {"/proc/self/maps", LEVER_STACK, mappings_write},
    {"/proc/self/cmdline", LEVER_STACK, write_arguments},
    {"/proc/self/environ", LEVER_STACK, write_environment},
    {"/proc/self/auxv", LEVER_STACK, write_auxiliaries},
    {"/sys/devices/system/cpu/online", LEVER_CPU, write_cpu_list},
    {"/sys/devices/system/cpu/possible", LEVER_CPU, write_cpu_list},
    {"/sys/devices/system/cpu/present", LEVER_CPU, write_cpu_list},
    {"/proc/self/cgroup", LEVER_CPU, write_no_groups},
    {"/proc/cpuinfo", LEVER_CPU, write_processors},
    {"/proc/uptime", LEVER_CLOCK, write_uptime},
    {"/proc/loadavg", LEVER_CLOCK, write_load},
    {"/proc/meminfo", LEVER_CLOCK | LEVER_LIMITS, write_memory},
    {"/proc/sys/kernel/random/uuid", LEVER_ENTROPY, write_uuid},
    {"/proc/self/limits", LEVER_LIMITS, limits_write},
    {HOST_NAME_FILE, LEVER_HOST, write_host_name},
    {"/proc/sys/kernel/hostname", LEVER_HOST, write_host_name},
    {"/proc/sys/kernel/domainname", LEVER_HOST, write_domain},
    {"/proc/sys/kernel/osrelease", LEVER_HOST, write_release},
    {"/proc/sys/kernel/version", LEVER_HOST, write_version},
    {"/proc/version", LEVER_HOST, write_banner},
};

const StandIn *stand_in_for(const HChar *path)
{
    for (SizeT i = 0; i < COUNT_OF(stand_ins); i++)
        if (VG_STREQ(path, stand_ins[i].path))
            return &stand_ins[i];
    return NULL;
}
