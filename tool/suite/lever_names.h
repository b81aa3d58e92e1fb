/* The means by which a run is made repeatable, each of which can be turned off. */
#ifndef IRGRIND_SUITE_LEVER_NAMES_H
#define IRGRIND_SUITE_LEVER_NAMES_H

#include "base/error.h"

/* A set of LEVER_ bits. */
typedef unsigned Levers;

enum {
    LEVER_ENTROPY = 1 << 0,
    LEVER_CLOCK = 1 << 1,
    LEVER_STACK = 1 << 2,
    LEVER_CPU = 1 << 3,
    LEVER_THREADS = 1 << 4,
    PLUGIN_LEVERS = (1 << 5) - 1, /* the plugin's --deterministic */

    LEVER_ENVIRONMENT = 1 << 5,
    LEVER_LAUNCHER = 1 << 6,
    LEVER_OPTIONS = 1 << 7,
    LEVER_STDOUT = 1 << 8,
    LEVER_STDIN = 1 << 9,
    LEVER_ARGV = 1 << 10,
    LEVER_TUNABLES = 1 << 11,
    LEVER_DIRECTORY = 1 << 12,
    LEVER_PIDS = 1 << 13,
    ALL_LEVERS = (1 << 14) - 1,
    RUNNER_LEVERS = ALL_LEVERS & ~PLUGIN_LEVERS,
};

/* Reads "yes", "no", or names between commas or spaces, all of which must be `among` these. Names
 * with "no-" in front stand for all the others. */
bool levers_parse(Levers *levers, const char *text, Levers among, Error *error);

/* The names with commas between them, or "no"; for free(). */
char *levers_text(Levers levers);

#endif
