/* Adds to a Profile. Each function finds the item with the same key or appends one, and adds the
 * numbers to it; what the profile's Keep flags leave out is dropped. Every string passed in must
 * come from profile_string() of the same profile. A function that can fail does so only when a sum
 * would pass the bound in profile.h, and then the profile is fit only to be freed. */
#ifndef IRGRIND_PROFILE_BUILDER_H
#define IRGRIND_PROFILE_BUILDER_H

#include "base/error.h"
#include "profile/profile.h"

/* The profile's own copy of `text`. */
const char *profile_string(Profile *profile, const char *text);

/* The same for a symbol, demangled if it is mangled. */
const char *profile_demangled(Profile *profile, const char *symbol);

/* The index of the event. A new one costs zero in all that was added before. */
uint32_t profile_add_event(Profile *profile, const char *name);

/* Opens a part with every string "", for the caller to fill in. Self costs count toward the latest
 * part, so one must be open before any are added. The pointer is good until the next call. */
Part *profile_add_part(Profile *profile);

/* The id of the function with that object, file, name and `inlined` flag. */
FunctionId profile_add_function(Profile *profile, Function function);

/* The same, for a function that an `fn=` line names: sets its `record`. */
FunctionId profile_add_record(Profile *profile, Function function);

/* Adds self costs: `costs` holds those of the first `given` events. */
bool profile_add_self(Profile *profile, FunctionId function, Place place, const Cost *costs,
                      uint32_t given, Error *error);

/* Adds `edge.calls` calls made at `place`, and their inclusive costs, to an edge and a site. */
bool profile_add_call(Profile *profile, Edge edge, Place place, const Cost *costs, uint32_t given,
                      Error *error);

/* Adds inclusive costs that the function had with no caller. */
bool profile_add_root(Profile *profile, FunctionId function, const Cost *costs, uint32_t given,
                      Error *error);

/* Adds the note or object, unless the profile has it already. */
void profile_add_note(Profile *profile, Note note);
void profile_add_object(Profile *profile, Object object);

/* The id of the thread. */
ThreadId profile_add_thread(Profile *profile, Thread thread);

/* Add a block, or an instruction's calls, with costs as for profile_add_self. */
bool profile_add_block(Profile *profile, Block block, const Cost *costs, uint32_t given,
                       Error *error);
bool profile_add_call_instruction(Profile *profile, CallInstruction call, const Cost *costs,
                                  uint32_t given, Error *error);

/* Adds a node and its self costs to `tree`, the profile's contexts or its scopes. Sets `*id` to its
 * index, or to NO_ID if it was dropped. */
bool profile_add_context(Profile *profile, ContextTree *tree, Context context, const Cost *costs,
                         uint32_t given, uint32_t *id, Error *error);

/* Leaves the profile without contexts, so that they can be added anew. Their costs still count
 * toward the bound, so write those to the table directly. Call context_tree_free on the result. */
ContextTree profile_take_contexts(Profile *profile);

/* Moves the functions, and all that refers to them, to a new profile that borrows the strings. The
 * total becomes 0, but the parts keep their costs. */
Profile *profile_take_functions(Profile *profile);

#endif
