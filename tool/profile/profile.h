/* The model: what one or more profiles say, added up. reader.h fills it from files, and builder.h
 * from code; everything else only looks at it.
 *
 * - Strings are interned: within one Profile, equal strings are equal pointers. None is NULL; what
 *   is unknown is "". They are bytes, not necessarily UTF-8.
 * - Things refer to each other by their index in a table. Tables are in order of first appearance,
 *   and hold each key once.
 * - For each event, the magnitudes of all self, root and call costs add up to less than 2^63. So do
 * all call counts, and all numbers of blocks, call instructions, contexts and scopes. A sum that
 * takes each at most once cannot overflow. */
#ifndef IRGRIND_PROFILE_PROFILE_H
#define IRGRIND_PROFILE_PROFILE_H

#include "base/groups.h"
#include "base/intern.h"
#include "base/text.h"
#include "base/vec.h"
#include "profile/costs.h"
#include "protocol/extension.h"
#include "protocol/scripts.h"

#include <stdbool.h>

#define NO_ID UINT32_MAX

enum { MAX_EVENTS = 128 };

/* What callgrind files call a file, object or function that is not known. */
#define UNKNOWN_NAME "???"

/* The object of the functions that stand for system calls, and have no cost but their number. */
#define OBJECT_KERNEL "[kernel]"

typedef uint32_t FunctionId;
typedef uint32_t EdgeId;
typedef uint32_t ThreadId;

typedef struct {
    const char *name;
    const char *label; /* the long name of an `event:` line */
    bool in_extension; /* roots, call instructions and contexts hold it too */
    bool is_derived;   /* see derived_events.h */
    /* Contexts alone hold it. Functions and calls have what follows from those, but on no line. */
    bool of_stacks;
    bool starts_as_ir; /* a file gives such an event as its difference from Ir */
} Event;

/* Whether a file's `events:` line names it. */
static inline bool event_is_column(const Event *event)
{
    return !event->of_stacks && !event->is_derived;
}

/* Whether blocks and scopes hold it too. */
static inline bool event_is_in_blocks(const Event *event)
{
    return event->in_extension && strcmp(event->name, "Ir") == 0;
}

/* Whether doing the same twice would double it. */
static inline bool event_adds_up(const Event *event)
{
    return strcmp(event->name, EVENT_PEAK_BYTES) != 0;
}

/* Keyed by all but `record` and `line`. */
typedef struct {
    const char *object;
    const char *file;
    const char *name;
    uint32_t
        record;    /* which `fn=` line, from 1, last named it; 0 if none did, as for some callees */
    bool inlined;  /* a frame that the compiler inlined, not a symbol */
    uint32_t line; /* where a script function is defined; else 0. Read it with function_line. */
} Function;

/* In place of the line of functions that count as one, but are defined apart. */
#define SEVERAL_LINES UINT32_MAX

/* The line of two functions that count as one. */
static inline uint32_t line_merge(uint32_t a, uint32_t b)
{
    return !a || a == b ? b : !b ? a : SEVERAL_LINES;
}

/* The one line where it is defined, or 0. */
static inline uint32_t function_line(const Function *function)
{
    return function->line == SEVERAL_LINES ? 0 : function->line;
}

/* Whether an object stands for the functions of Python or JavaScript. */
static inline bool object_is_script(const char *object)
{
    return strcmp(object, OBJECT_PYTHON) == 0 || strcmp(object, OBJECT_JAVASCRIPT) == 0;
}

/* Whether a file or object is not known, in either spelling. */
static inline bool name_is_unknown(const char *name)
{
    return !*name || strcmp(name, UNKNOWN_NAME) == 0;
}

/* Whether a function has no symbol, and so goes by its address. */
static inline bool name_is_address(const char *name)
{
    return starts_with(name, "0x");
}

/* A place in the code. `file` differs from the function's own where code was inlined. */
typedef struct {
    const char *file;
    uint64_t address; /* 0 unless known and kept */
    uint32_t line;    /* 0 if unknown */
} Place;

/* Where a function has self cost. */
typedef struct {
    Place place;
    FunctionId function;
    uint32_t given; /* the input left the costs of events from this one on unsaid, and so zero */
} Position;

/* All calls from one function to another. Its costs are inclusive. */
typedef struct {
    FunctionId caller;
    FunctionId callee;
    int64_t calls; /* may be 0 while the costs are not */
} Edge;

/* The share of an edge that starts at one place. */
typedef struct {
    Place place;
    EdgeId edge;
    uint32_t given; /* as in Position */
    int64_t calls;
} Site;

typedef enum { CALLS_NONE, CALLS_EDGES, CALLS_STACKS } CallDetail;

/* One dump of one process. A profile of several files or dumps has several. */
typedef struct {
    const char *path; /* of the file that held it */
    const char *creator;
    const char *command;
    const char *pid; /* these three are as written, and "" when absent */
    const char *number;
    const char *thread;
    const char *trigger;            /* what follows `desc: Trigger: ` */
    VEC(const char *) descriptions; /* every `desc:` value */
    CallDetail detail;
    /* The version of its extension lines, or 0 for another producer's part. Where there are any, a
     * call's cost counts outermost activations only. */
    uint32_t extension;
    uint32_t stated; /* like Position.given, for `summary:` or else `totals:`; 0 if all is zero */
} Part;

/* The rest of the types come from irgrind's extension lines (docs/profile-format.md). */

typedef enum {
    NOTE_VALGRIND,
    NOTE_CPU,
    NOTE_LEVERS,
    NOTE_UNPINNED,
    NOTE_INSIDE,    /* that reason came up while instructions were being counted */
    NOTE_UNMATCHED, /* in one process: see profile_pattern_missed */
    NOTE_MATCHED,
    NOTE_WARNING,
    NOTE_LINES,  /* "deferred" */
    NOTE_PRICED, /* a form of the C library in which `steady` has found routines */
    NOTE_BESIDE, /* starts with what other threads ran uncounted while one was counted */
    NOTE_KINDS
} NoteKind;

typedef struct {
    NoteKind kind;
    const char *text; /* all that follows the keyword */
} Note;

typedef struct {
    const char *path;
    const char *build_id; /* hex, or "" */
} Object;

/* A basic block, keyed by function, address and size. */
typedef struct {
    Place place; /* of the first instruction; always has the address */
    FunctionId function;
    uint32_t size;
    const char *lengths; /* a base-36 digit per instruction */
    int64_t executions;
} Block;

/* A `#:site` line: the calls that one instruction made to one function. Its costs are inclusive. */
typedef struct {
    FunctionId caller;
    FunctionId callee;
    uint64_t address;
    int64_t calls;
} CallInstruction;

/* A call that the compiler replaced with the callee's code. */
typedef struct {
    uint32_t outer;   /* the earlier inlined call that holds this one, or NO_ID */
    const char *name; /* of the callee */
    Place place;      /* of the call, without an address */
} InlinedCall;

enum { LONGEST_INSTRUCTION = 35 }; /* what a digit of Block.lengths can say */

/* An instruction of a block, keyed by object and address. */
typedef struct {
    const char *object;
    Place place;
    const char *bytes; /* in hex */
    uint32_t inlined;  /* the innermost inlined call that holds it, or NO_ID */
} Instruction;

/* A source file of the project that was counted, keyed by its path. */
typedef struct {
    const char *path; /* as in a Place */
    const char *name; /* from the project's root */
    const char *copy; /* the name of a file beside the profile, made from its text; or "" */
} SourceFile;

/* Keyed by command, pid and number, so that a thread's dumps add up. It keeps its latest name. */
typedef struct {
    const char *command;
    const char *pid;
    const char *name;
    uint32_t number;
} Thread;

/* A node of a thread's tree of calls, or of its tree of named scopes. */
typedef struct {
    ThreadId thread;
    uint32_t parent; /* NO_ID for a root */
    uint32_t frame;  /* a FunctionId; in a tree of scopes, the interned number of the name */
    int64_t calls;
} Context;

/* The trees of all threads. A parent comes before its children. */
typedef struct {
    VEC(Context) nodes;
    CostTable self_costs;
    Index index; /* the builder's */
} ContextTree;

/* What a profile keeps beyond functions, edges, parts, notes, objects, source files, threads and
 * scopes. */
typedef enum {
    KEEP_LINES = 1,     /* positions and sites */
    KEEP_ADDRESSES = 2, /* positions and sites, one per instruction */
    KEEP_BLOCKS = 4,    /* blocks and call instructions */
    KEEP_STACKS = 8,    /* contexts */
    KEEP_CODE = 16,     /* instructions and inlined calls */
    KEEP_METRICS = 32,  /* the events that are no columns of a file */
    KEEP_ALL = 63
} Keep;

typedef struct {
    unsigned keep; /* Keep flags */
    Interner strings;
    VEC(Event) events;
    Cost *total; /* per event: the sum of all self costs */

    /* Each CostTable has a row per item of the table above it: cost_row(&p->self_costs, id)[event].
     */
    VEC(Function) functions;
    CostTable self_costs;
    CostTable root_costs; /* inclusive, while it had no caller, as in a thread or signal handler */
    VEC(Position) positions;
    CostTable position_costs;
    VEC(Edge) edges;
    CostTable edge_costs;
    VEC(Site) sites;
    CostTable site_costs;
    VEC(Part) parts;
    CostTable part_costs;     /* the sum of its self costs: the number to trust */
    CostTable part_summaries; /* its `summary:` where that is believable, else the same sum */

    VEC(Note) notes;
    VEC(Object) objects;
    VEC(Block) blocks;
    CostTable block_costs;
    VEC(CallInstruction) call_instructions;
    CostTable call_instruction_costs;
    VEC(InlinedCall) inlined_calls;
    VEC(Instruction) instructions; /* of some functions; see dwarf/read_code.h */
    VEC(SourceFile) sources;
    VEC(Thread) threads;
    ContextTree contexts, scopes;

    struct ProfileKeys *keys; /* the builder's */
} Profile;

/* An empty profile that will keep what the Keep flags say. */
Profile *profile_new(unsigned keep);

/* Releases the profile, which may be NULL, and its strings. */
void profile_free(Profile *profile);

/* Releases what the tree holds. */
void context_tree_free(ContextTree *tree);

/* The index of the event called `name`, or NO_ID. */
uint32_t profile_find_event(const Profile *profile, const char *name);

/* The names of the events, with commas between, for a message; for free(). */
char *profile_list_events(const Profile *profile);

/* The event's total as the parts' summaries have it, which may be above the sum of self costs. */
Cost profile_summary(const Profile *profile, size_t event);

/* CALLS_STACKS if contexts were kept and every part has them; CALLS_NONE if no part has calls. */
CallDetail profile_call_detail(const Profile *profile);

/* The lowest version of the parts' extension lines: 0 if any part has none. */
uint32_t profile_extension(const Profile *profile);

/* The word that names the kind in a file, as in `#:inexact`. */
const char *note_keyword(NoteKind kind);

/* The word for it in `--record=` and `#:record`: flat, graph or stacks. */
const char *call_detail_keyword(CallDetail detail);

/* The text of the first note of that kind, or NULL. */
const char *profile_note(const Profile *profile, NoteKind kind);

/* Whether `note` names a function pattern that matched in none of the profile's processes. */
bool profile_pattern_missed(const Profile *profile, const Note *note);

#endif
