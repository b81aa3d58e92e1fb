#include "profile/dwarf/inline_layout.h"

#include "profile/builder.h"
#include "profile/code.h"

#include <stdlib.h>

typedef struct {
    Profile *profile;
    DebugObject *object;
    Layout layout;
    Index by_function; /* frames, by parent and function */
    Index by_call;     /* items of `seen`, by their call */
    VEC(struct SeenCall) seen;
    VEC(InlineId) path;
} Maker;

typedef struct SeenCall {
    InlineId call;
    uint32_t frame;
} SeenCall;

void layout_source_open(LayoutSource *source, Profile *profile)
{
    const size_t functions = profile->functions.count;
    *source = (LayoutSource){
        .profile = profile,
        .ir = profile_find_event(profile, "Ir"),
        .blocks = GROUPS_BY(&profile->blocks, function, functions),
        .call_instructions = GROUPS_BY(&profile->call_instructions, caller, functions),
    };
    source->objects = debug_objects_begin(&source->cache, profile, (PathMap){0}, false);
}

void layout_source_close(LayoutSource *source)
{
    debug_objects_end(&source->objects);
    debug_cache_free(&source->cache);
    groups_free(&source->blocks);
    groups_free(&source->call_instructions);
}

static FunctionId add_function(const Maker *maker, InlineId call)
{
    Profile *const profile = maker->profile;
    const InlinedFunction inlined = debug_inline_function(maker->object, call);
    const Function function = {
        .object = profile->functions.items[maker->layout.frames.items[0].function].object,
        .file = profile_string(profile, inlined.file ? inlined.file : UNKNOWN_NAME),
        .name = profile_demangled(profile, inlined.name),
        .inlined = true,
    };
    return profile_add_function(profile, function);
}

/* One frame serves all the places where a parent has the same function inlined. */
static uint32_t add_frame(Maker *maker, uint32_t parent, FunctionId function)
{
    uint32_t id;
    INDEX_FIND_OR_APPEND(id, &maker->by_function, &maker->layout.frames, hash_mix(parent, function),
                         known->parent == parent && known->function == function,
                         (InlinedFrame){parent, function, 0});
    return id;
}

static bool find_seen(const Maker *maker, InlineId call, uint32_t *frame)
{
    uint32_t id;
    for (IndexProbe probe = index_probe(&maker->by_call, hash_mix(call, 0));
         index_next(&probe, &id);) {
        if (maker->seen.items[id].call == call) {
            *frame = maker->seen.items[id].frame;
            return true;
        }
    }
    return false;
}

static uint32_t frame_at(Maker *maker, uint64_t address)
{
    uint32_t frame = 0;
    for (InlineId call = debug_inline_at(maker->object, address);
         call && !find_seen(maker, call, &frame); call = debug_inline_parent(maker->object, call))
        VEC_PUSH(&maker->path, call);
    while (maker->path.count) {
        const InlineId call = maker->path.items[--maker->path.count];
        frame = add_frame(maker, frame, add_function(maker, call));
        index_add(&maker->by_call, hash_mix(call, 0), maker->seen.count);
        VEC_PUSH(&maker->seen, (SeenCall){call, frame});
    }
    return frame;
}

static void add_block(Maker *maker, const Block *block, Cost left)
{
    uint64_t address = block->place.address;
    for (const char *digit = block->lengths; *digit && left >= block->executions; digit++) {
        const uint32_t frame = frame_at(maker, address);
        maker->layout.frames.items[frame].self += block->executions;
        left -= block->executions;
        address += length_of_digit(*digit);
    }
}

static int compare_calls(const void *left, const void *right)
{
    const FrameCalls *const a = left, *const b = right;
    return a->callee != b->callee ? COMPARE(a->callee, b->callee) : COMPARE(a->frame, b->frame);
}

Layout layout_make(LayoutSource *source, FunctionId function)
{
    Profile *const profile = source->profile;
    Maker maker = {
        .profile = profile,
        .object = debug_objects_get(&source->objects, profile->functions.items[function].object),
    };
    VEC_PUSH(&maker.layout.frames, (InlinedFrame){NO_ID, function, 0});
    if (!maker.object)
        return maker.layout;

    GROUP_EACH (at, &source->blocks, function)
        add_block(&maker, &profile->blocks.items[*at],
                  cost_row(&profile->block_costs, *at)[source->ir]);
    GROUP_EACH (at, &source->call_instructions, function) {
        const CallInstruction *const call = &profile->call_instructions.items[*at];
        const uint32_t frame = frame_at(&maker, call->address);
        VEC_PUSH(&maker.layout.calls,
                 (FrameCalls){call->callee, frame, call->calls,
                              cost_row(&profile->call_instruction_costs, *at)[source->ir]});
    }
    VEC_SORT_AND_SUM(&maker.layout.calls, compare_calls);
    index_free(&maker.by_function);
    index_free(&maker.by_call);
    free(maker.seen.items);
    free(maker.path.items);
    return maker.layout;
}

const FrameCalls *layout_calls_to(const Layout *layout, FunctionId callee, size_t *count)
{
    size_t first;
    BINARY_SEARCH(first, layout->calls.count, layout->calls.items[first].callee < callee);
    *count = 0;
    while (first + *count < layout->calls.count &&
           layout->calls.items[first + *count].callee == callee)
        ++*count;
    return *count ? &layout->calls.items[first] : NULL;
}

void layout_free(Layout *layout)
{
    free(layout->frames.items);
    free(layout->calls.items);
    *layout = (Layout){0};
}
