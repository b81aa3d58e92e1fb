/* The reader's state, shared by the files that each parse one kind of line. Their messages give the
 * cause; reader.c adds the file and the line. */
#ifndef IRGRIND_PROFILE_CALLGRIND_PARSER_H
#define IRGRIND_PROFILE_CALLGRIND_PARSER_H

#include "base/lines.h"
#include "profile/builder.h"
#include "profile/callgrind/name_table.h"
#include "profile/derived_events.h"

typedef enum { COLUMN_INSTR, COLUMN_BB, COLUMN_LINE, COLUMN_KINDS } Column;

/* What the columns of a cost line mean. */
typedef struct {
    Column positions[COLUMN_KINDS];
    uint32_t position_count;
    uint32_t events[MAX_EVENTS]; /* the profile's index of each cost column's event */
    uint32_t event_count;
    bool reordered; /* some column's event has another index than the column */
    Formulas formulas;
} Layout;

/* A `summary:` or `totals:` line, by column. */
typedef struct {
    bool seen;
    uint32_t count;
    Cost values[MAX_EVENTS];
    bool wrapped[MAX_EVENTS]; /* 2^63 or more */
} Sums;

typedef struct {
    bool has_positions;
    bool has_events;
    bool has_body; /* so the next header line opens a new part */
    bool by_callgrind;
    Sums summary;
    Sums totals;
    VEC(Event) labels;
} Header;

typedef enum { NEXT_IS_SELF, NEXT_IS_CALL_SITE, NEXT_IS_JUMP_SOURCE } NextLine;

typedef struct {
    const char *object;
    const char *file;
    FunctionId function;
    Function called; /* from cob=, cfi= and cfn=; NULL where unsaid */
    Edge call;       /* of the latest calls= */
    NextLine next;
    bool next_inlined; /* `#:inlined` stands before the next function to be named */
    uint64_t base[COLUMN_KINDS];
} Body;

typedef VEC(uint32_t) NodeIds;

/* The events that one part's `#:event` lines declare, and the current thread's costs in them. */
typedef struct {
    uint32_t ids[MAX_EVENTS]; /* the profile's index of each */
    uint32_t count;
    ContextTree tree;
    NodeIds numbered; /* the tree's node of each `#:node` line */
    NodeIds kept;     /* the profile's context of each of the tree's nodes, or NO_ID */
} StackEvents;

/* The ids of one part's extension lines. */
typedef struct {
    Names names;              /* of objects, files and inlined functions */
    Index functions;          /* from an id to its FunctionId */
    NodeIds contexts, scopes; /* of the thread's nodes, in the order of their lines */
    NodeIds inlined_calls;    /* likewise */
    Cost costs[MAX_EVENTS];   /* of the current line: all zero but that of Ir */
    uint32_t given;           /* 1 more than the index of Ir; 0 if the profile lacks it */
    Thread process;           /* the command and pid of the threads to come */
    bool has_all_events;
    ThreadId thread;
    StackEvents stack_events;
} Extension;

typedef struct {
    Profile *profile;
    Error *error;
    const char *path;
    Lines lines;
    Names names;
    Layout layout;
    Part *part;
    Header header;
    Body body;
    Extension extension;
} Parser;

/* read_header.c: `key: value` lines, and the parts that they delimit. */
void part_open(Parser *parser);
bool part_close(Parser *parser);
bool header_parse(Parser *parser, const char *key, size_t key_length, const char *value);

/* read_body.c: lines of positions and costs, and `key=value` lines. */
bool body_parse_costs(Parser *parser, const char *line);
bool body_parse_key(Parser *parser, const char *key, size_t key_length, const char *value);

/* Reads the costs that end a line, by column, into `costs`, by event. */
bool body_parse_columns(const Parser *parser, const char *text, Cost costs[MAX_EVENTS],
                        uint32_t *given);

/* Whether `#:inlined` stood before the function being named. It holds for one only. */
bool body_take_inlined(Body *body);

/* read_extension.c: what follows `#:`. */
bool extension_parse(Parser *parser, const char *text);
void extension_free(Extension *extension);

/* read_stack_events.c. `parent` and `number` count a thread's `#:node` lines from 1, and `kept` is
 * the context that such a line went to. The costs of `by_column` are in the order of declaration.
 */
bool stack_events_declare(Parser *parser, const char *name, bool starts_as_ir);
bool stack_events_add_node(Parser *parser, uint32_t parent, FunctionId function, uint32_t kept,
                           Cost ir);
bool stack_events_add_extra(Parser *parser, uint32_t number, const Cost *by_column);
bool stack_events_add_syscalls(Parser *parser, uint32_t number, const char *name, Cost count);
bool stack_events_end_thread(Parser *parser);
void stack_events_free(StackEvents *stack_events);

#endif
