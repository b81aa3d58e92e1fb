/* Callgrind's options that the plugin cannot serve. The plugin refuses a command line that asks for
 * one, and the shim passes such a line to the real callgrind. Needs no libc. */
#ifndef IRGRIND_PROTOCOL_UNSUPPORTED_H
#define IRGRIND_PROTOCOL_UNSUPPORTED_H

#include <stdbool.h>

typedef enum {
    FEATURE_RARER_CACHE_MODELS,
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
    {"--cache-sim=no", FEATURE_RARER_CACHE_MODELS, false},
    {"--simulate-cache=no", FEATURE_RARER_CACHE_MODELS, false},
    {"--simulate-wb=*", FEATURE_RARER_CACHE_MODELS, true},
    {"--simulate-hwpref=*", FEATURE_RARER_CACHE_MODELS, true},
    {"--cacheuse=*", FEATURE_RARER_CACHE_MODELS, true},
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
