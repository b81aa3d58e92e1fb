/* How a function's own cost and its calls are spread over the frames that were inlined into it. */
#ifndef IRGRIND_PROFILE_DWARF_INLINE_LAYOUT_H
#define IRGRIND_PROFILE_DWARF_INLINE_LAYOUT_H

#include "profile/dwarf/debug_cache.h"

/* Frame 0 is the function itself. A parent comes before its children. */
typedef struct {
    uint32_t parent;
    FunctionId function;
    Cost self;
} InlinedFrame;

/* The calls that one frame made to one function. */
typedef struct {
    FunctionId callee;
    uint32_t frame;
    int64_t calls;
    Cost cost;
} FrameCalls;

typedef struct {
    VEC(InlinedFrame) frames;
    VEC(FrameCalls) calls; /* sorted by callee, then frame */
} Layout;

/* What layouts are made from. */
typedef struct {
    Profile *profile;
    uint32_t ir; /* the event that the costs are of */
    DebugCache cache;
    DebugObjects objects;
    Groups blocks, call_instructions; /* by function */
} LayoutSource;

/* Call layout_source_close, and do not move `source` until then. */
void layout_source_open(LayoutSource *source, Profile *profile);
void layout_source_close(LayoutSource *source);

/* The layout of one of the functions that the profile had at first. Adds the inlined ones to it. */
Layout layout_make(LayoutSource *source, FunctionId function);

/* The first of the `*count` items of `layout->calls` that have that callee. */
const FrameCalls *layout_calls_to(const Layout *layout, FunctionId callee, size_t *count);

/* Releases what layout_make returned. */
void layout_free(Layout *layout);

#endif
