/* Callgrind's options that the plugin cannot serve. The plugin refuses a command line that asks for
 * one, and the shim passes such a line to the real callgrind. Needs no libc. */
#ifndef IRGRIND_PROTOCOL_UNSUPPORTED_H
#define IRGRIND_PROTOCOL_UNSUPPORTED_H

#include <stdbool.h>

typedef enum {
    FEATURE_CACHE_SIM,
    FEATURE_BRANCH_SIM,
    FEATURE_BUS_EVENTS,
    FEATURE_SYSTIME,
    FEATURE_ALLOC_EVENTS,
    FEATURE_UNKNOWN_OPTION, /* the plugin leaves it for Valgrind's core to refuse */
    UNSUPPORTED_FEATURES
} UnsupportedFeature;

typedef struct {
    const char *glob; /* over the whole argument; only `*` is special */
    UnsupportedFeature feature;
    bool enables;
} UnsupportedOption;

/* The first match says what an argument means, and the last argument on a feature decides. */
static const UnsupportedOption unsupported_options[] = {
    {"--cache-sim=no", FEATURE_CACHE_SIM, false},
    {"--cache-sim=*", FEATURE_CACHE_SIM, true},
    {"--simulate-cache=no", FEATURE_CACHE_SIM, false},
    {"--simulate-cache=*", FEATURE_CACHE_SIM, true},
    {"--simulate-wb=*", FEATURE_CACHE_SIM, true},
    {"--simulate-hwpref=*", FEATURE_CACHE_SIM, true},
    {"--cacheuse=*", FEATURE_CACHE_SIM, true},
    {"--I1=*", FEATURE_CACHE_SIM, true},
    {"--D1=*", FEATURE_CACHE_SIM, true},
    {"--LL=*", FEATURE_CACHE_SIM, true},
    {"--L2=*", FEATURE_CACHE_SIM, true},
    {"--branch-sim=no", FEATURE_BRANCH_SIM, false},
    {"--branch-sim=*", FEATURE_BRANCH_SIM, true},
    {"--collect-bus=no", FEATURE_BUS_EVENTS, false},
    {"--collect-bus=*", FEATURE_BUS_EVENTS, true},
    {"--collect-systime=no", FEATURE_SYSTIME, false},
    {"--collect-systime=*", FEATURE_SYSTIME, true},
    {"--collect-alloc=no", FEATURE_ALLOC_EVENTS, false},
    {"--collect-alloc=*", FEATURE_ALLOC_EVENTS, true},
    {"--compress-mangled=*", FEATURE_UNKNOWN_OPTION, true},
    {"--ct-v*", FEATURE_UNKNOWN_OPTION, true},
    {"--dump-bb*", FEATURE_UNKNOWN_OPTION, true},
    {"--fn-group*", FEATURE_UNKNOWN_OPTION, true},
    {"--mangle-names=*", FEATURE_UNKNOWN_OPTION, true},
    {"--pop-on-jump*", FEATURE_UNKNOWN_OPTION, true},
    {"--separate-callers=auto", FEATURE_UNKNOWN_OPTION, true},
    {"--simulate-sectors=*", FEATURE_UNKNOWN_OPTION, true},
};

#endif
