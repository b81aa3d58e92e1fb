/* The fast paths of callstack/transfers.c as machine code. Going to C and back costs more than ten
 * of them. They decide nothing: whatever is not the plainest case goes to the helper. */
#ifndef IRGRIND_PLUGIN_ENGINE_DIRECT_FAST_PATHS_H
#define IRGRIND_PLUGIN_ENGINE_DIRECT_FAST_PATHS_H

#include "engine/direct/assembler.h"
#include "engine/plan.h"

typedef enum {
    PATH_PLAIN,
    PATH_FIXED_CALL, /* the same, but the target is the site's `fixed_target` */
    PATH_GO,         /* frames are kept by the stack pointer of callstack/goroutines.h */
    PATH_NONE,       /* every transfer goes to the helper */
    PATH_VARIANTS
} PathVariant;

/* The variant for transfers out of `function`. */
PathVariant fast_path_variant(const Function *function);

typedef struct {
    ActionKind kind;
    PathVariant variant;
    Bool uses_arcs;
    const UChar *slow_path;
    /* Jumps to the rarer cases, and where those come back. */
    Jump to_rare[6], to_other_frame, to_other_node;
    UInt rare_count;
    const UChar *start, *has_node, *has_arc, *pops, *has_popped;
    const UChar *without_frame; /* where a return goes if it closes none; for the caller to set */
} FastPath;

/* Starts the fast path of an action. It leaves for `slow_path` with RCX as it was, except for a
 * return. */
FastPath fast_path_begin(ActionKind kind, PathVariant variant, const UChar *slow_path);

/* Writes the usual case, which runs on into what is written next. Any but a return takes the site
 * in RCX, and a call its return address in STACK_SLOT. It overwrites RCX, R9, R10 and the flags. A
 * return leaves its frame's `return_code` in R9. */
void fast_path_emit(FastPath *path);

/* Writes code that puts the target in cpu.target, if it is not there. It overwrites R10. */
void fast_path_store_target(const FastPath *path);

/* Writes the rarer cases, where no code runs into them. */
void fast_path_end(FastPath *path);

#endif
