/* The determinism levers, and the ranges of their settings. docs/determinism.md says what each
 * lever promises. The plugin includes this too, so it needs no libc. */
#ifndef IRGRIND_PROTOCOL_LEVERS_H
#define IRGRIND_PROTOCOL_LEVERS_H

/* A set of LEVER_ bits. */
typedef unsigned Levers;

enum {
    LEVER_ENTROPY = 1 << 0,
    LEVER_CLOCK = 1 << 1,
    LEVER_STACK = 1 << 2,
    LEVER_CPU = 1 << 3,
    LEVER_THREADS = 1 << 4,
    REPEAT_LEVERS = (1 << 5) - 1, /* for what varies from run to run on one machine */

    LEVER_LOADER = 1 << 5,
    LEVER_LIMITS = 1 << 6,
    LEVER_LISTINGS = 1 << 7,
    LEVER_DATES = 1 << 8,
    LEVER_INODES = 1 << 9,
    LEVER_HOST = 1 << 10,
    PLUGIN_LEVERS = (1 << 11) - 1, /* the plugin's --deterministic */

    LEVER_ENVIRONMENT = 1 << 11,
    LEVER_LAUNCHER = 1 << 12,
    LEVER_OPTIONS = 1 << 13,
    LEVER_STDOUT = 1 << 14,
    LEVER_STDIN = 1 << 15,
    LEVER_ARGV = 1 << 16,
    LEVER_TUNABLES = 1 << 17,
    LEVER_DIRECTORY = 1 << 18,
    LEVER_PIDS = 1 << 19,
    LEVER_BINDING = 1 << 20,
    ALL_LEVERS = (1 << 21) - 1,
    RUNNER_LEVERS = ALL_LEVERS & ~PLUGIN_LEVERS, /* applied by `irgrind bench` */
};

/* The names, in the order of the bits. */
#define REPEAT_LEVER_NAMES "entropy,clock,stack,cpu,threads"
#define MACHINE_LEVER_NAMES "loader,limits,listings,dates,inodes,host"
#define PLUGIN_LEVER_NAMES REPEAT_LEVER_NAMES "," MACHINE_LEVER_NAMES
#define LEVER_NAMES    \
    PLUGIN_LEVER_NAMES \
    ",environment,launcher,options,stdout,stdin,argv,tunables,directory,pids,binding"

/* The file that the lever `loader` replaces. */
#define LOADER_CACHE "/etc/ld.so.cache"

/* --start-time, in seconds since 1970. The latest is in 2255: as nanoseconds, it still fits a
 * signed word, with years to spare. */
#define DEFAULT_START_TIME 1893456000LL /* 2030-01-01 */
#define MAX_START_TIME 9000000000LL

/* --cpus. The most is what glibc's cpu_set_t holds. */
enum { DEFAULT_CPUS = 4, MAX_CPUS = 1024 };

#endif
