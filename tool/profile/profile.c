#include "profile/profile.h"

#include "base/strvec.h"
#include "profile/builder_state.h"

#include <stdlib.h>
#include <string.h>

Profile *profile_new(unsigned keep)
{
    Profile *const profile = mem_alloc(1, sizeof *profile);
    profile->keep = keep & KEEP_ADDRESSES ? keep | KEEP_LINES : keep;
    profile->keys = mem_alloc(1, sizeof *profile->keys);
    return profile;
}

void context_tree_free(ContextTree *tree)
{
    free(tree->nodes.items);
    cost_table_free(&tree->self_costs);
    index_free(&tree->index);
}

void profile_free(Profile *profile)
{
    if (!profile)
        return;
    VEC_EACH (part, &profile->parts)
        free(part->descriptions.items);
    for (size_t kind = 0; kind < KEY_KINDS; kind++)
        index_free(&profile->keys->index[kind]);
    interner_free(&profile->strings);
    context_tree_free(&profile->contexts);
    context_tree_free(&profile->scopes);
    void *const owned[] = {
        profile->events.items,
        profile->total,
        profile->functions.items,
        profile->self_costs.values,
        profile->root_costs.values,
        profile->positions.items,
        profile->position_costs.values,
        profile->edges.items,
        profile->edge_costs.values,
        profile->sites.items,
        profile->site_costs.values,
        profile->parts.items,
        profile->part_costs.values,
        profile->part_summaries.values,
        profile->notes.items,
        profile->objects.items,
        profile->blocks.items,
        profile->call_instructions.items,
        profile->inlined_calls.items,
        profile->instructions.items,
        profile->sources.items,
        profile->threads.items,
        profile->block_costs.values,
        profile->call_instruction_costs.values,
        profile->keys->event_magnitudes,
        profile->keys,
        profile,
    };
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
}

uint32_t profile_find_event(const Profile *profile, const char *name)
{
    for (uint32_t event = 0; event < profile->events.count; event++)
        if (strcmp(profile->events.items[event].name, name) == 0)
            return event;
    return NO_ID;
}

char *profile_list_events(const Profile *profile)
{
    StrVec names = {0};
    VEC_EACH (event, &profile->events)
        strvec_add(&names, "%s", event->name);
    return strvec_join_and_free(&names, ", ");
}

Cost profile_summary(const Profile *profile, size_t event)
{
    Cost sum = 0;
    for (size_t part = 0; part < profile->parts.count; part++)
        if (__builtin_add_overflow(sum, cost_row(&profile->part_summaries, part)[event], &sum))
            return profile->total[event];
    return sum > profile->total[event] ? sum : profile->total[event];
}

CallDetail profile_call_detail(const Profile *profile)
{
    bool any_calls = profile->edges.count > 0;
    bool all_stacks = profile->keep & KEEP_STACKS;
    VEC_EACH (part, &profile->parts) {
        any_calls |= part->detail != CALLS_NONE;
        all_stacks &= part->detail == CALLS_STACKS;
    }
    if (!any_calls)
        return CALLS_NONE;
    return all_stacks ? CALLS_STACKS : CALLS_EDGES;
}

uint32_t profile_extension(const Profile *profile)
{
    uint32_t lowest = EXTENSION_VERSION;
    VEC_EACH (part, &profile->parts)
        if (part->extension < lowest)
            lowest = part->extension;
    return lowest;
}

const char *note_keyword(NoteKind kind)
{
    static const char *const keywords[NOTE_KINDS] = {
        [NOTE_VALGRIND] = "valgrind",   [NOTE_CPU] = "cpu",
        [NOTE_LEVERS] = "levers",       [NOTE_UNPINNED] = "inexact",
        [NOTE_UNMATCHED] = "unmatched", [NOTE_MATCHED] = "matched",
        [NOTE_WARNING] = "warning",     [NOTE_LINES] = "lines",
        [NOTE_INSIDE] = "inside",       [NOTE_PRICED] = "priced",
        [NOTE_BESIDE] = "beside",
    };
    return keywords[kind];
}

const char *call_detail_keyword(CallDetail detail)
{
    static const char *const keywords[] = {
        [CALLS_NONE] = "flat", [CALLS_EDGES] = "graph", [CALLS_STACKS] = "stacks"};
    return keywords[detail];
}

const char *profile_note(const Profile *profile, NoteKind kind)
{
    VEC_EACH (note, &profile->notes)
        if (note->kind == kind)
            return note->text;
    return NULL;
}

bool profile_pattern_missed(const Profile *profile, const Note *note)
{
    if (note->kind != NOTE_UNMATCHED)
        return false;
    VEC_EACH (other, &profile->notes)
        if (other->kind == NOTE_MATCHED && other->text == note->text)
            return false;
    return true;
}
